import csv
import datetime
import json
import os
import shutil
import tarfile
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kg
from kg.storage.search_terms import SearchText, format_terms
from kg.storage.snapshot import open_snapshot
from kg.storage.text_index import ensure_text_index
from kg.storage.text_search import SearchFilters, query_text_index

GREEK_LAW = """ΝΟΜΟΣ ΥΠ’ ΑΡΙΘ. 9950/2020
Προμήθειες κρηνών.
Άρθρο 1
1. Η ανάθεση δημοσίων συμβάσεων γίνεται με διαγωνισμό.
2. Η σύμβαση αναρτάται σε δημόσιο χώρο από τον ανάδοχο.
"""
SECTIONS = (
    "Water is tested monthly.",
    "Wells are kept covered.",
    "A test of the well is not a test of water.",
)


@pytest.fixture(scope="module")
def graph(tmp_path_factory, write_act):
    directory = tmp_path_factory.mktemp("find")
    write_act(directory / "acts/water.txt", sections=SECTIONS)
    (directory / "acts/greek.txt").write_text(GREEK_LAW, encoding="utf-8")
    kg.build(directory / "acts", graph=directory / "graph", jobs=1)
    return directory / "graph"


@pytest.fixture
def graph_copy(graph, tmp_path):
    return shutil.copytree(graph, tmp_path / "graph", ignore=shutil.ignore_patterns("search"))


def find_labels(text, graph):
    return [hit.provision for hit in kg.find(text, graph=graph)]


@pytest.mark.parametrize(
    ("text", "expected_labels"),
    [
        ("δημόσια σύμβαση", ["1.1", "1.2"]),
        ("ΔΗΜΟΣΙΕΣ ΣΥΜΒΑΣΕΙΣ", ["1.1", "1.2"]),
        (unicodedata.normalize("NFD", "«δημόσια σύμβαση»"), ["1.1"]),
        ('"σύμβαση δημόσια"', []),
        ("της συμβασης αναδοχος", ["1.2"]),
        ('"WELL is not"', ["3"]),
        ('"well is not', ["3"]),
        ("covering the well", ["2"]),
        ("covered monthly", []),
        ("covered OR monthly", []),
        ("(covered*) ^wells:\0", ["2"]),
        ("NEAR(wells covered)", []),
    ],
)
def test_find_matches_words_and_phrases(graph, text, expected_labels):
    assert find_labels(text, graph) == expected_labels


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("el", "δημόσια δημόσιος ΔΗΜΟΣΙΩΝ δημοσιες"),
        ("el", "προϊόντων προιοντα ΠΡΟΪΟΝΤΟΣ"),
        ("fr", "autorité autorites AUTORITÉS"),
        ("fr", "délégué deleguee déléguées"),
        ("it", "contratto contratti"),
        ("de", "Straße STRASSEN"),
    ],
)
def test_forms_of_a_word_have_one_term(language, forms):
    assert len(set(format_terms(forms, language).split())) == 1


@given(st.lists(st.sampled_from(["water", "(of)", "x,\n", "—"]), max_size=60), st.integers(0, 60))
def test_snippet_highlights_the_match(words, index):
    words.insert(index, "Wells")
    snippet = SearchText.parse("well").extract_snippet(" ".join(words), "en")
    assert [snippet.text[start:end] for start, end in snippet.highlights] == ["Wells"]
    assert snippet.text.strip("…") in " ".join(" ".join(words).split())


@pytest.mark.parametrize(
    ("filters", "expected_keys"),
    [
        ({"jurisdiction": "ie"}, {"ie/si/2024/9901"}),
        ({"type": "SI"}, {"ie/si/2024/9901"}),
        ({"jurisdiction": "EU", "until": "2023"}, {"32023L9901"}),
        ({"jurisdiction": "EU", "since": datetime.date(2024, 1, 1)}, set()),
        ({"jurisdiction": "IE", "since": "2024", "until": "31/12/2024"}, {"ie/si/2024/9901"}),
        ({"jurisdiction": "IE", "until": "2023"}, set()),
    ],
)
def test_filters_select_acts(demo_graph, filters, expected_keys):
    assert {hit.act for hit in kg.find("2023", graph=demo_graph, limit=100, **filters)} == expected_keys


def test_entity_filter_selects_the_acts_that_mention_it(demo_graph):
    expected_keys = {hit.act for hit in kg.find("Λευκοπέτρας", graph=demo_graph)}
    assert {hit.act for hit in kg.find("του", graph=demo_graph, entity="Δήμος Λευκοπέτρας", limit=99)} == expected_keys
    assert expected_keys
    assert kg.find("fountain", graph=demo_graph, entity="Δήμος Λευκοπέτρας") == []


@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_message"),
    [
        (['"*"'], 2, "1 to 64 words, got 0"),
        (["a " * 65], 2, "1 to 64 words, got 65"),
        (["a" * 2001], 2, "at most 2,000 characters"),
        (["water", "--limit", "0"], 2, "limit must be at least 1"),
        (["water", "--state", "XX"], 2, "unknown jurisdiction"),
        (["water", "--type", "statute"], 2, "its types are: act, law"),
        (["water", "--since", "2024", "--until", "2023"], 2, "must not be after"),
        (["water", "--since", "soon"], 1, "cannot be read"),
        (["water", "--entity", "Atlantis"], 1, "nothing in the graph"),
    ],
)
def test_invalid_arguments_are_reported(nomokg, graph, arguments, expected_status, expected_message):
    status, _, messages = nomokg("find", *arguments, "--graph", graph)
    assert status == expected_status
    assert expected_message in messages


def test_every_format_names_the_act_and_the_provision(nomokg, graph):
    table, csv_text, json_text = (
        nomokg("find", "cover", "--graph", graph, "--format", name)[1] for name in ("table", "csv", "json")
    )
    expected = {"act": "ie/act/2024/9", "provision": "2", "snippet": "Wells are kept covered."}
    assert table.splitlines()[2].split(maxsplit=2) == list(expected.values())
    assert next(csv.DictReader(csv_text.splitlines())).items() >= expected.items()
    assert json.loads(json_text)[0].items() >= expected.items()


def test_update_indexes_only_changed_acts_and_equals_a_new_index(graph_copy, write_act, tmp_path):
    assert find_labels("covered", graph_copy) == ["2"]
    with open_snapshot(graph_copy) as old_snapshot:
        kg.remove("ie/act/2024/9", graph=graph_copy)
        kg.build(write_act(tmp_path / "new.txt", 10, sections=["Pipes are covered."]), graph=graph_copy, jobs=1)
        totals = []
        hits = kg.find("covered", graph=graph_copy, progress=lambda stage, done, total: totals.append(total))
        old_index = ensure_text_index(old_snapshot, tmp_path)
        (old_match,) = query_text_index(old_index, old_snapshot, SearchText.parse("covered"), SearchFilters())
    assert old_match.provision_iri.endswith("/2024/act/9/section/2")
    assert totals == [1]
    assert [hit.act for hit in hits] == ["ie/act/2024/10"]
    shutil.rmtree(graph_copy / "search")
    assert kg.find("covered", graph=graph_copy) == hits


def test_damaged_index_is_recreated(graph_copy, damage_file):
    expected = kg.find("water", graph=graph_copy)
    (path,) = (graph_copy / "search").iterdir()
    content = path.read_bytes()
    damage_file(path)
    assert kg.find("water", graph=graph_copy) == expected
    assert path.read_bytes() == content


def test_validate_ignores_the_index(nomokg, graph_copy):
    kg.find("water", graph=graph_copy)
    next((graph_copy / "search").iterdir()).write_bytes(b"damaged")
    assert nomokg("validate", "--graph", graph_copy)[0] == 0


def test_read_only_graph_is_indexed_in_the_cache(graph_copy, tmp_path, monkeypatch):
    # The permission bits do not restrict the root user.
    monkeypatch.setattr(os, "access", lambda path, mode: not Path(path).is_relative_to(graph_copy))
    monkeypatch.setenv("NOMOKG_CACHE", str(tmp_path / "cache"))
    assert find_labels("covered", graph_copy) == ["2"]
    assert not (graph_copy / "search").exists()
    assert len(list((tmp_path / "cache").rglob("*.sqlite"))) == 1


def test_released_graph_is_searchable(tmp_path):
    with tarfile.open(Path(__file__).parents[2] / "compatibility/release-0.1.0/graph.tar.xz") as archive:
        archive.extractall(tmp_path)
    hit = kg.find("fountain", graph=tmp_path / "graph", jurisdiction="IE")[0]
    assert hit.act == "ie/si/2024/9901"
    assert kg.query(f"ASK {{ <{hit.iri}> nk:in_act ?act }}", graph=tmp_path / "graph").boolean
