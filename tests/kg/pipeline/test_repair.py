"""Each kind of damage to each kind of file: no command gives a wrong result, and a build repairs the graph."""

import os
import shutil
from pathlib import Path

import pytest

import kg
from kg.storage.graph_directory import GraphDirectory
from kg.storage.integrity import find_storage_problems

PAIR = ("32023L9901", "ie/si/2024/9901")
VERSION_PATTERNS = ["manifest.json", "manifest.backup.gz", "checksums.json.gz", "decided.nt"]
VERSION_PATTERNS += [f"store/{name}" for name in ("*.sst", "CURRENT", "MANIFEST-*", "OPTIONS-*")]
PATTERNS = [
    "nomokg.json",
    *(f"objects/{kind}-*" for kind in ("text", "act", "pair", "places", "targets")),
    *(f"versions/000002/{pattern}" for pattern in VERSION_PATTERNS),
]


@pytest.fixture(scope="module")
def original_graph(tmp_path_factory, example, example_targets):
    graph = tmp_path_factory.mktemp("original") / "graph"
    kg.build([example("directive.en"), example("irish")], graph=graph, targets=example_targets[0])
    kg.review(*PAIR, "1", "1", verdict="accepted", graph=graph)
    return graph


@pytest.fixture
def graph(original_graph, tmp_path):
    return shutil.copytree(original_graph, tmp_path / "graph")


def find_largest_file(graph, pattern):
    return max(graph.glob(pattern), key=lambda path: path.stat().st_size)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_commands_on_damaged_graph(nomokg, graph, example, export_text, damage_file, pattern):
    expected_dump, expected_log = export_text(graph), (graph / "reviews.jsonl").read_bytes()
    query = ("query", "SELECT * { ?s ?p ?o }", "--format", "csv")
    expected_rows = nomokg(*query)[1]
    damage_file(path := find_largest_file(graph, pattern))

    status, output, messages = nomokg("validate")
    assert status == 1
    assert f"{path.name}: missing or corrupt; run `nomokg build --repair`" in output + messages

    status, output, messages = nomokg(*query)
    assert "build --repair" in messages if status else output == expected_rows
    status, _, messages = nomokg("export", "out.nt")
    assert "build --repair" in messages if status else Path("out.nt").read_text(encoding="utf-8") == expected_dump

    reviewed_graph = shutil.copytree(graph, graph.with_name("reviewed"))
    status, _, messages = nomokg("review", *PAIR, "2", "1", "--verdict", "accepted", "--graph", reviewed_graph)
    assert not status or "build --repair" in messages
    assert ((reviewed_graph / "reviews.jsonl").read_bytes() == expected_log) == bool(status)
    assert nomokg("validate", "--graph", reviewed_graph)[0] == 1

    assert nomokg("build", example("directive.en"), example("irish"))[0] == 0
    assert export_text(graph) == expected_dump
    assert (graph / "reviews.jsonl").read_bytes() == expected_log
    assert not find_storage_problems(GraphDirectory(graph), GraphDirectory(graph).get_current_version())


@pytest.mark.parametrize(
    "pattern", ["objects/text-*", "objects/act-*", "objects/targets-*", "versions/000002/store/*.sst"]
)
def test_repair_finds_damage_that_kept_modification_time(nomokg, graph, export_text, damage_file, pattern):
    expected_dump = export_text(graph)
    damage_file(path := find_largest_file(graph, pattern))
    if path.exists():
        os.utime(path, (0, 0))
    assert nomokg("build", "--repair")[0] == 0
    assert export_text(graph) == expected_dump
    assert not find_storage_problems(GraphDirectory(graph), GraphDirectory(graph).get_current_version())


def test_removal_keeps_shared_triples_of_damaged_part(tmp_path, example, export_text, damage_file):
    graph = tmp_path / "graph"
    kg.build(example("irish"), graph=graph)
    expected_dump, path = export_text(graph), find_largest_file(graph, "objects/act-*")
    kg.build(example("directive.en"), graph=graph)
    damage_file(path)
    if path.exists():
        os.utime(path, (0, 0))
    kg.remove(PAIR[0], graph=graph)
    assert export_text(graph) == expected_dump


def test_explains_damaged_record_without_source_file(nomokg, tmp_path, write_act, damage_file):
    nomokg("build", path := write_act(tmp_path / "act.txt"))
    path.unlink()
    damage_file(find_largest_file(tmp_path / "graph", "objects/text-*"))
    for arguments in (["--repair"], ["--base-iri", "https://example.org/"]):
        status, _, messages = nomokg("build", *arguments)
        assert status == 1
        assert f"build {path} again, or run `nomokg remove ie/act/2024/9`" in messages
    assert nomokg("remove", "ie/act/2024/9")[0] == 0
    assert nomokg("validate")[0] == 0


def test_interrupted_build_does_not_reuse_damaged_objects(tmp_path, example, export_text, damage_file):
    def raise_interrupt(stage, completed_count, total):
        if stage.startswith("Recognising"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kg.build(example("irish"), graph=tmp_path / "graph", progress=raise_interrupt)
    for pattern in ("objects/text-*", "objects/act-*"):
        damage_file(find_largest_file(tmp_path / "graph", pattern))
    for name in ("graph", "fresh"):
        assert kg.build(example("irish"), graph=tmp_path / name).ok
    assert export_text(tmp_path / "graph") == export_text(tmp_path / "fresh")
