import shutil
import tarfile
import zipfile

import pytest

import kg
from kg.api.demo import EXAMPLES_DIRECTORY
from kg.pipeline import builder, source_scanner
from kg.storage import bulk_loader
from kg.storage.graph_directory import GraphDirectory

ACT_PATHS = sorted((EXAMPLES_DIRECTORY / "acts").iterdir())


@pytest.fixture
def graph(tmp_path):
    return tmp_path / "graph"


def export_dump(graph):
    return kg.export(graph.parent / "dump.nt", graph=graph).read_bytes()


def ask_query(graph, pattern):
    return kg.query(f"ASK {{ {pattern} }}", graph=graph).boolean


def list_act_keys(graph):
    return [row["key"] for row in kg.query("acts", graph=graph).rows]


@pytest.mark.parametrize("order", [ACT_PATHS, ACT_PATHS[::-1]])
def test_incremental_builds_in_any_order_produce_same_dump(graph, demo_graph, example_targets, order):
    for path in order[:3]:
        kg.build(path, graph=graph)
    # Targets that are added later must also be linked from the acts already in the graph.
    kg.build(order[3], graph=graph, targets=example_targets)
    kg.build(order[4:], graph=graph)
    assert export_dump(graph) == export_dump(demo_graph)


def test_worker_processes_produce_same_dump(graph, demo_graph, example_targets, monkeypatch):
    monkeypatch.setattr(source_scanner, "_MIN_PARALLEL_BYTES", 1)
    monkeypatch.setattr(builder, "_MIN_PARALLEL_CHARACTER_COUNT", 1)
    kg.build(EXAMPLES_DIRECTORY / "acts", graph=graph, targets=example_targets, jobs=2)
    assert export_dump(graph) == export_dump(demo_graph)


@pytest.mark.parametrize("name", ["acts.zip", "acts.tar.xz"])
def test_archive_produces_same_dump_as_its_files(graph, demo_graph, example_targets, tmp_path, name):
    is_zip = name.endswith("zip")
    with (zipfile.ZipFile if is_zip else tarfile.open)(tmp_path / name, "w") as archive:
        for path in ACT_PATHS:
            (archive.write if is_zip else archive.add)(path, f"laws/{path.name}")
    kg.build(tmp_path / name, graph=graph, targets=example_targets)
    assert export_dump(graph) == export_dump(demo_graph)


def test_changed_file_replaces_previous_entry(graph, example, tmp_path):
    path = shutil.copy(example("irish"), tmp_path / "act.md")
    kg.build([path, example("directive.en")], graph=graph)
    text = path.read_text(encoding="utf-8")
    path.write_text(text[: text.index("*Register.*")], encoding="utf-8")
    summary = kg.build([path, example("directive.en")], graph=graph)
    assert summary.files_read == 1
    assert summary.files_unchanged == 1
    assert summary.matches == 5
    kg.build([path, example("directive.en")], graph=tmp_path / "fresh")
    assert export_dump(graph) == export_dump(tmp_path / "fresh")


def test_unchanged_build_publishes_no_version(graph, example):
    kg.build(example("irish"), graph=graph)
    version = GraphDirectory(graph).find_current_version()
    assert kg.build(example("irish"), graph=graph).files_unchanged == 1
    assert GraphDirectory(graph).find_current_version() == version


def test_selects_longer_of_two_copies(graph, example, tmp_path):
    short_path = tmp_path / "short.md"
    short_path.write_text(example("irish").read_text(encoding="utf-8")[:600], encoding="utf-8")
    kg.build(example("irish"), graph=graph)
    expected_dump = export_dump(graph)
    assert "the longest is used" in kg.build(short_path, graph=graph).notes[0]
    assert export_dump(graph) == expected_dump


def test_remove_keeps_citations_from_other_acts(graph, example, tmp_path):
    kg.build([example("2023"), example("issue-2024")], graph=graph)
    kg.remove("GR/LAW/2023/9900", graph=graph)
    kg.build(example("issue-2024"), graph=tmp_path / "fresh")
    assert export_dump(graph) == export_dump(tmp_path / "fresh")
    with pytest.raises(kg.InputError, match="no act with this key"):
        kg.remove("gr/law/2023/9900", graph=graph)


@pytest.mark.parametrize(
    ("provision_text", "pairs", "is_compared"),
    [
        ("Water is tested under Directive (EU) 2023/9901.", [], False),
        ("“Directive” means Directive (EU) 2023/9901.", [], True),
        ("Water is tested.", [("32023l9901", "ie/act/2024/9")], True),
    ],
)
def test_pairs_acts_without_declaration(graph, example, tmp_path, provision_text, pairs, is_compared):
    act = tmp_path / "act.txt"
    act.write_text(
        f"Number 9 of 2024\nWater Act\n1. {provision_text}\n"
        "2. New installations shall have a spout that can be reached from a wheelchair.",
        encoding="utf-8",
    )
    assert kg.build([act, example("directive.en")], graph=graph, pairs=pairs).ok
    kg.build(example("2023"), graph=graph)
    assert ask_query(graph, "?match a nk:Match") == is_compared
    assert not ask_query(graph, "?act eli:transposes ?directive")


def test_cross_language_declaration_is_stored_but_not_matched(graph, example):
    summary = kg.build([example("issue-2024"), example("directive.en")], graph=graph)
    assert "gr/law/2024/9901 with 32023L9901, add the directive's text" in summary.notes[0]
    assert ask_query(graph, "?act eli:transposes <http://data.europa.eu/eli/dir/2023/9901/oj>")
    assert not ask_query(graph, "?match a nk:Match")


def test_base_iri_applies_to_all_minted_iris(graph, example_targets):
    kg.build(ACT_PATHS, graph=graph, targets=example_targets, base_iri="https://law.example.org/id")
    canonical_iri = "http://legislation.di.uoa.gr/eli/law/2023/9900"
    assert ask_query(graph, f"<https://law.example.org/id/eli/law/2023/9900> owl:sameAs <{canonical_iri}>")
    assert not ask_query(graph, '?s ?p ?o FILTER REGEX(STR(?s), "w3id.org|di.uoa.gr")')
    for name, count in ((canonical_iri, 2), ("gr/law/2023/9900/article/2", 1), ("ν. 9900/2023", 2)):
        assert len(kg.query("cited-by", {"act": name}, graph=graph).rows) == count
    assert kg.validate(graph=graph).ok


def test_landmark_belongs_to_following_unit(demo_graph):
    unit = "<http://example.org/place/lefkopetra>"
    assert ask_query(demo_graph, f"?landmark a nk:Landmark ; nk:belongs_to/owl:sameAs {unit}")


def test_landmark_export_contains_only_landmarks_and_units(demo_graph, tmp_path):
    text = kg.export(tmp_path / "l.ttl", graph=demo_graph, only="landmarks").read_text()
    assert all(word in text for word in ("nk:Area", "Κρυονέρι", "nk:belongs_to", "ΑΝΕΜΟΝΗΣ"))
    assert not any(word in text for word in ("nk:has_text", "nk:Person", "ΜΕΛΙΣΣΟΧΩΡΙΟΥ"))


def test_load_error_keeps_previous_version(graph, example, monkeypatch):
    kg.build(example("irish"), graph=graph)
    expected_dump = export_dump(graph)

    def raise_disk_full(*arguments):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(bulk_loader, "_load_store", raise_disk_full)
        kg.build(example("2023"), graph=graph)
    assert export_dump(graph) == expected_dump
    assert kg.build(example("2023"), graph=graph).references > 5
    assert list_act_keys(graph) == ["gr/law/2023/9900", "ie/si/2024/9901"]


def test_keyboard_interrupt_during_load_propagates(graph, example):
    def raise_interrupt(stage, completed_count, total):
        if stage.startswith("Loading"):
            raise KeyboardInterrupt

    kg.build(example("irish"), graph=graph)
    with pytest.raises(KeyboardInterrupt):
        kg.build(example("2023"), graph=graph, progress=raise_interrupt)
    assert list_act_keys(graph) == ["ie/si/2024/9901"]


def test_rebuilds_deleted_store_without_source_files(graph, demo_graph):
    shutil.copytree(demo_graph, graph)
    shutil.rmtree(GraphDirectory(graph).get_current_version() / "store")
    kg.build([], graph=graph)
    assert export_dump(graph) == export_dump(demo_graph)


def test_rejects_invalid_targets_before_writing(graph, example, tmp_path):
    (tmp_path / "places.ttl").write_text("<a> <b>")
    with pytest.raises(kg.InputError, match=r"places\.ttl"):
        kg.build(example("irish"), graph=graph, targets=tmp_path / "places.ttl")
    assert not graph.exists()


def test_demo_rejects_graph_with_real_acts(graph, example, tmp_path):
    kg.build(shutil.copy(example("irish"), tmp_path / "real.md"), graph=graph)
    with pytest.raises(kg.InputError, match="contains real acts"):
        kg.demo(graph=graph)
