import errno
import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

import kg
from kg.api.demo import EXAMPLES_DIRECTORY
from kg.core.types import ignore_progress
from kg.inputs.gold_pairs import read_gold_pairs
from kg.storage.graph_directory import GraphDirectory
from similarity.units import extract_units

PAIR = ("32023L9901", "ie/si/2024/9901")
PARAMS = {"directive": PAIR[0], "act": PAIR[1]}
TRANSPOSITIONS_QUERY = """SELECT ?a ?b { ?act eli:id_local "ie/si/2024/9901" .
  ?national nk:in_act ?act ; eli:transposes ?source ; eli:number ?b . ?source eli:number ?a } ORDER BY ?a ?b"""


@pytest.fixture
def acts_directory(tmp_path):
    return shutil.copytree(EXAMPLES_DIRECTORY / "acts", tmp_path / "acts")


@pytest.fixture
def graph(tmp_path, acts_directory, example_targets):
    kg.build(acts_directory, graph=tmp_path / "graph", targets=example_targets)
    return tmp_path / "graph"


def query_transpositions(graph):
    return [tuple(row.values()) for row in kg.query(TRANSPOSITIONS_QUERY, graph=graph).rows]


def query_matches(graph):
    rows = kg.query("correlation-table", PARAMS, graph=graph).rows
    return {(row["directive_provision"], row["national_provision"]) for row in rows}


def export_triples(graph):
    return set(kg.export(graph.parent / "dump.nt", graph=graph).read_text("utf-8").splitlines())


def edit_irish_act(acts_directory, old, new):
    path = acts_directory / "invented-irish-regulations.md"
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_decisions_change_graph_and_withdrawal_restores_it(graph):
    original_dump, suggested_matches = export_triples(graph), query_matches(graph)
    decisions = [("2(1)", "3.1", "Accepted"), ("4", "5", "rejected"), ("5", "6", "accepted")]
    for directive_label, national_label, verdict in decisions:
        kg.review(*PAIR, directive_label, national_label, verdict=verdict, note="confidential", graph=graph)
    assert query_transpositions(graph) == [("2.1", "3.1"), ("5", "6")]
    assert query_matches(graph) - suggested_matches == {("5", "6")}
    assert suggested_matches - query_matches(graph) == {("4", "5")}
    assert [row["article"] for row in kg.query("unmatched-articles", PARAMS, graph=graph).rows] == ["4", "6"]
    assert "confidential" not in "".join(export_triples(graph))
    assert kg.validate(graph=graph).problems == []

    for directive_label, national_label, _ in decisions:
        assert (
            kg.review(*PAIR, directive_label, national_label, verdict="undecided", graph=graph).note == "confidential"
        )
    assert export_triples(graph) == original_dump


def test_decisions_survive_every_kind_of_build(graph, acts_directory, tmp_path, example_targets):
    kg.review(*PAIR, "5", "6", verdict="accepted", graph=graph)
    decisions, reviewed_dump = (graph / "reviews.jsonl").read_bytes(), export_triples(graph)
    kg.remove(PAIR[1], graph=graph)
    assert query_transpositions(graph) == []
    assert kg.reviews(graph=graph)[0].status == "needs another look"
    kg.build(acts_directory / "invented-irish-regulations.md", graph=graph)
    assert export_triples(graph) == reviewed_dump
    shutil.rmtree(GraphDirectory(graph).get_current_version() / "store")
    kg.build([], graph=graph, base_iri="https://example.org/law/")
    assert query_transpositions(graph) == [("5", "6")]
    assert (graph / "reviews.jsonl").read_bytes() == decisions

    (new_graph := tmp_path / "fresh").mkdir()
    shutil.copy(graph / "reviews.jsonl", new_graph)
    kg.build(acts_directory, graph=new_graph, targets=example_targets)
    assert export_triples(new_graph) == reviewed_dump
    (new_graph / "reviews.jsonl").unlink()
    kg.build(acts_directory, graph=new_graph)
    assert query_transpositions(new_graph) == []


def test_changed_text_invalidates_decision_until_new_verdict(graph, acts_directory):
    for labels in (("2.1", "3.1"), ("2.2", "3.2"), ("5", "6")):
        kg.review(*PAIR, *labels, verdict="accepted", graph=graph)
    edit_irish_act(acts_directory, "every 6 months", "every 9 months")
    edit_irish_act(acts_directory, "laboratory reports", "laboratory\nreports")
    edit_irish_act(acts_directory, "*Offences.*\n\n6. A person", "A person")
    kg.build(acts_directory, graph=graph)
    assert [r.status for r in kg.reviews(graph=graph)] == [
        "needs another look",
        "accepted",
        "needs another look",
    ]
    assert kg.review(*PAIR, "2.1", "3.1", note="later", graph=graph).status == "needs another look"
    assert query_transpositions(graph) == [("2.2", "3.2")]

    kg.review(*PAIR, "2.1", "3.1", verdict="accepted", graph=graph)
    with pytest.raises(kg.InputError, match="no provision"):
        kg.review(*PAIR, "5", "6", verdict="accepted", graph=graph)
    kg.review(*PAIR, "5", "6", verdict="undecided", graph=graph)
    assert query_transpositions(graph) == [("2.1", "3.1"), ("2.2", "3.2")]
    assert len(kg.reviews(graph=graph)) == 2


def test_rejection_survives_changed_text_and_is_marked(graph, acts_directory):
    kg.review(*PAIR, "4", "5", verdict="rejected", graph=graph)
    edit_irish_act(acts_directory, "every fountain and", "every fountain, and")
    (note,) = (note for note in kg.build(acts_directory, graph=graph).notes if "another look" in note)
    assert note.startswith("1 review decision (1 rejected) needs another look")
    assert [(r.verdict, r.status) for r in kg.reviews(graph=graph)] == [("rejected", "needs another look")]
    assert ("4", "5") not in query_matches(graph)
    (row,) = (row for row in kg.conformity(*PAIR, graph=graph) if row.directive_provision == "4")
    assert (row.status, row.remarks) == ("no match", "rejected 5 (needs another look)")


@pytest.mark.parametrize(
    ("changes", "expected", "expected_values"),
    [
        ({"note": "mine"}, {"note": ""}, {"note": ("theirs", "mine")}),
        ({"note": ""}, {"note": "older"}, {"note": ("theirs", "")}),
        ({"verdict": "accepted"}, {"verdict": "undecided", "note": ""}, {"verdict": ("rejected", "accepted")}),
    ],
)
def test_stale_write_raises_conflict_with_both_values(graph, changes, expected, expected_values):
    saved = kg.review(*PAIR, "4", "5", verdict="rejected", note="theirs", graph=graph)
    with pytest.raises(kg.ConflictError) as error:
        kg.review(*PAIR, "4", "5", **changes, expected=expected, graph=graph)
    assert error.value.values == expected_values
    assert kg.reviews(graph=graph) == [saved]


def test_gold_has_only_provisions_whose_matches_are_all_decided(graph, tmp_path):
    kg.review(*PAIR, "2.1", "6", verdict="accepted", graph=graph)
    with pytest.raises(kg.InputError, match="no gold data"):
        kg.reviews(gold=tmp_path / "gold", graph=graph)
    kg.review(*PAIR, "4", "5", verdict="accepted", graph=graph)
    kg.review(*PAIR, "1", "2", verdict="rejected", graph=graph)
    kg.reviews(gold=tmp_path / "gold", graph=graph)
    (pair,) = read_gold_pairs(tmp_path / "gold" / "32023L9901-ie-si-2024-9901", pytest.fail, ignore_progress)
    assert pair.links == {("4", "5")}
    assert pair.reviewed_labels == {"1", "4"}
    evaluation = kg.evaluate_transposition(tmp_path / "gold")
    assert [mistake[2:5] for mistake in evaluation.mistakes] == [("wrong", "1", "2")]
    assert [(score.precision, score.recall) for score in evaluation.scores] == [(0.5, 1)]


def test_failed_gold_export_leaves_no_file(graph, tmp_path, monkeypatch):
    kg.review(*PAIR, "4", "5", verdict="accepted", graph=graph)
    (output_directory := tmp_path / "export" / "gold").mkdir(parents=True)
    monkeypatch.setattr("os.fsync", Mock(side_effect=[None, OSError(errno.ENOSPC, "No space left on device")]))
    with pytest.raises(OSError, match="No space"):
        kg.reviews(gold=output_directory, graph=graph)
    assert list((tmp_path / "export").rglob("*")) == [output_directory]


def test_keeps_concurrent_decisions_made_during_build(graph, acts_directory):
    labels = [("1", "2"), ("2.1", "3.1"), ("2.2", "3.2"), ("3.1", "4.1"), ("4", "5")]
    edit_irish_act(acts_directory, "class A", "class B")

    def review_during_build(stage, done, total):
        if (stage, done) == ("Recognising, linking and matching", 1):
            kg.review(*PAIR, *labels[0], verdict="accepted", graph=graph)

    with ThreadPoolExecutor() as executor:
        futures = [executor.submit(kg.review, *PAIR, *pair, verdict="accepted", graph=graph) for pair in labels[1:]]
        kg.build(acts_directory, graph=graph, progress=review_during_build)
    assert [future.result().status for future in futures] == ["accepted"] * 4
    assert query_transpositions(graph) == labels


@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_message"),
    [
        ([*PAIR[::-1], "3.1", "2.1", "--verdict", "accepted"], 1, "a directive and then a national act"),
        ([PAIR[0], "ie/si/2024/1", "1", "1", "--verdict", "accepted"], 1, "no act with this key"),
        ([*PAIR, "1", "99", "--verdict", "accepted"], 1, "has no provision '99'"),
        ([*PAIR, "1", "2", "--verdict", "maybe"], 2, "unknown verdict"),
        ([*PAIR, "1", "--verdict", "accepted"], 2, "name the national provision"),
        ([*PAIR, "1", "2"], 2, "a verdict, a note or both"),
        ([*PAIR, "1", "2", "--note", "x" * 10_001], 2, "at most 10,000"),
    ],
)
def test_rejects_invalid_decision(nomokg, demo_graph, arguments, expected_status, expected_message):
    status, _, stderr = nomokg("review", *arguments, "--graph", demo_graph)
    assert status == expected_status
    assert expected_message in stderr
    assert not (demo_graph / "reviews.jsonl").exists()


def test_reports_corrupt_log_line_without_modifying_log(graph):
    kg.review(*PAIR, "5", note="nothing yet", graph=graph)
    (file := graph / "reviews.jsonl").write_bytes(corrupt_content := file.read_bytes() + b"<<<<<<< ours\n")
    with pytest.raises(kg.InputError, match=r"reviews\.jsonl: line 2"):
        kg.review(*PAIR, "1", "2", verdict="accepted", graph=graph)
    assert file.read_bytes() == corrupt_content


def test_exports_accepted_matches_as_readable_gold_data(nomokg, graph, tmp_path, example):
    for *labels, verdict in (("4", "5", "accepted"), ("2.1", "3.1", "accepted"), ("1", "2", "rejected")):
        kg.review(*PAIR, *labels, verdict=verdict, note="=1+1", graph=graph)
    status, stdout, _ = nomokg("reviews", "--gold", "gold", "--format", "csv", "--graph", graph)
    assert status == 0
    assert stdout.count(",'=1+1,") == 3
    gold_directory = tmp_path / "gold" / "32023L9901-ie-si-2024-9901"
    assert (gold_directory / "gold.tsv").read_text() == "directive_provision\tnational_provision\n2.1\t3.1\n4\t5\n"
    for name, word in (("directive", "directive.en"), ("act", "irish")):
        written, source = (
            extract_units(kg.read(path)[0], "paragraph") for path in (gold_directory / f"{name}.en.xml", example(word))
        )
        assert written == source
    assert nomokg("reviews", "--gold", "gold", "--graph", graph)[0] == 1
    (pair,) = read_gold_pairs(tmp_path / "gold", pytest.fail, ignore_progress)
    assert pair.level == "paragraph"
    assert pair.links == {("2.1", "3.1"), ("4", "5")}
