"""An incremental build must produce the same dump as a single build of the same acts."""

import random
import shutil

import pytest

import kg
from kg.api.demo import EXAMPLES_DIRECTORY
from kg.core import code_fingerprints
from kg.pipeline import builder
from kg.storage import bulk_loader
from kg.storage.graph_directory import GraphDirectory

ACT_PATHS = sorted((EXAMPLES_DIRECTORY / "acts").iterdir())
CITING_ACT_TEXT = """Loi du 9 juillet 2025 relative aux puits.

Art. 1er. L’article 2 de la loi du 23 juin 2024 est abrogé.

Art. 2. La présente loi entre en vigueur le 1er janvier 2026.
"""


def export_dump(graph):
    return kg.export(graph.parent / "dump.nt", graph=graph).read_bytes()


@pytest.fixture
def loaded_part_kinds(monkeypatch):
    """The name prefix (act, pair or places) of each part that was loaded into a store."""
    kinds, enqueue_part = [], bulk_loader._PartStream.enqueue_part

    def record_part(self, part):
        kinds.extend([part.partition("-")[0]] if part else [])
        enqueue_part(self, part)

    monkeypatch.setattr(bulk_loader._PartStream, "enqueue_part", record_part)
    return kinds


@pytest.mark.parametrize("seed", range(3))
def test_random_additions_and_removals_leave_no_stale_triples(tmp_path, example_targets, seed):
    rng, built_paths = random.Random(seed), set(ACT_PATHS)
    kg.build(ACT_PATHS, graph=tmp_path / "graph", targets=example_targets)
    iris = {path: {act.iri for act in kg.read(path)} for path in ACT_PATHS}
    for step in range(5):
        if (path := rng.choice(ACT_PATHS)) in built_paths:
            kg.remove(iris[path], graph=tmp_path / "graph")
            built_paths -= {other for other in ACT_PATHS if iris[other] == iris[path]}
        else:
            kg.build(path, graph=tmp_path / "graph")
            built_paths.add(path)
        if built_paths:
            kg.build(built_paths, graph=tmp_path / f"{step}", targets=example_targets)
            assert export_dump(tmp_path / "graph") == export_dump(tmp_path / f"{step}")


def test_citation_by_date_is_relinked_when_cited_act_is_added_or_removed(tmp_path, example, loaded_part_kinds):
    graph, citing_path = tmp_path / "graph", tmp_path / "citing.txt"
    citing_path.write_text(CITING_ACT_TEXT)
    kg.build([citing_path, example("irish")], graph=graph)
    expected_dump = export_dump(graph)
    loaded_part_kinds.clear()
    kg.build(example("luxembourg"), graph=graph)
    assert loaded_part_kinds == ["act", "act"]
    (row,) = kg.query("repeals", {"act": "lu/loi/2024-06-23"}, graph=graph).rows
    assert row["article"].startswith(kg.read(example("luxembourg"))[0].iri.removesuffix("/jo"))
    kg.remove("lu/loi/2024-06-23", graph=graph)
    assert export_dump(graph) == expected_dump


def test_reruns_only_stage_with_changed_fingerprint(tmp_path, demo_graph, loaded_part_kinds, monkeypatch):
    graph = shutil.copytree(demo_graph, tmp_path / "graph")
    monkeypatch.setattr(builder, "get_matching_fingerprint", lambda: "other")
    assert kg.build(ACT_PATHS, graph=graph).files_read == 0
    assert set(loaded_part_kinds) == {"pair"}
    assert export_dump(graph) == export_dump(demo_graph)
    assert code_fingerprints.get_matching_fingerprint() != code_fingerprints.get_annotation_fingerprint()


def test_moved_source_directory_leaves_no_duplicate_entries(tmp_path, example, example_targets):
    old_directory, graph = tmp_path / "first", tmp_path / "graph"
    old_directory.mkdir()
    act, targets_path = (shutil.copy(path, old_directory) for path in (example("2023"), example_targets[0]))
    kg.build(act, graph=graph, targets=targets_path)
    new_directory = old_directory.rename(tmp_path / "second")
    act, targets_path = new_directory / example("2023").name, new_directory / example_targets[0].name
    act.write_text(act.read_text().replace("Λευκοπέτρας", "Σύρου"))
    targets_path.write_text(targets_path.read_text().replace("ΑΝΕΜΟΝΗΣ", "ΑΥΡΑΣ"))
    for directory in (graph, tmp_path / "fresh"):
        kg.build(act, graph=directory, targets=targets_path)
    assert export_dump(graph) == export_dump(tmp_path / "fresh")


@pytest.mark.parametrize(("stage", "stored_part_count"), [("Reading", 0), ("Recognising", 3)])
def test_resumes_interrupted_build(tmp_path, demo_graph, example_targets, monkeypatch, stage, stored_part_count):
    def raise_interrupt(current_stage, completed_count, total):
        if current_stage.startswith(stage) and completed_count == 3:
            raise KeyboardInterrupt

    graph, written_names, write_object = tmp_path / "graph", [], GraphDirectory.write_compressed_object

    def record_write(directory, name, content):
        written_names.append(name)
        write_object(directory, name, content)

    with pytest.raises(KeyboardInterrupt):
        kg.build(ACT_PATHS, graph=graph, targets=example_targets, progress=raise_interrupt)
    monkeypatch.setattr(builder, "_MIN_PARALLEL_CHARACTER_COUNT", 10**9)
    monkeypatch.setattr(GraphDirectory, "write_compressed_object", record_write)
    kg.build(ACT_PATHS, graph=graph, targets=example_targets)
    assert sum(name.startswith("read-") for name in written_names) == (0 if stored_part_count else len(ACT_PATHS) - 3)
    assert (
        sum(name.endswith(".nt") for name in written_names)
        == len(GraphDirectory(graph).read_manifest().parts) - stored_part_count
    )
    assert export_dump(graph) == export_dump(demo_graph)
