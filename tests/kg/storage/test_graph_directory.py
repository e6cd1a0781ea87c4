import json

import pytest

import kg
from kg.api.demo import EXAMPLES_DIRECTORY
from kg.storage.graph_directory import GraphDirectory

ACT_PATHS = sorted((EXAMPLES_DIRECTORY / "acts").iterdir())


@pytest.fixture
def graph(tmp_path):
    return tmp_path / "graph"


def test_open_store_is_unchanged_by_new_version(graph, example):
    kg.build(example("irish"), graph=graph)
    reader = GraphDirectory(graph).open_store()
    triple_count = len(reader)
    kg.build(example("2023"), graph=graph)
    assert len(reader) == triple_count < len(GraphDirectory(graph).open_store())


def test_rejects_concurrent_writer(graph, example):
    with GraphDirectory(graph).acquire_write_lock(), pytest.raises(kg.InputError, match="another build"):
        kg.build(example("irish"), graph=graph)


def test_does_not_modify_foreign_directory_or_newer_format(graph, example):
    graph.mkdir()
    (graph / "thesis.txt").write_text("mine")
    with pytest.raises(kg.InputError, match="not a nomokg graph"):
        kg.build(example("irish"), graph=graph)
    assert [path.name for path in graph.iterdir()] == ["thesis.txt"]

    (graph / "nomokg.json").write_text(json.dumps({"format": 99, "version": 1}))
    with pytest.raises(kg.InputError, match="newer nomokg"):
        kg.build(example("irish"), graph=graph)
    assert len(list(graph.iterdir())) == 2


def test_deletes_old_versions_after_lease_ends(tmp_path):
    directory = GraphDirectory(tmp_path / "graph")
    kg.build(ACT_PATHS[0], graph=directory.path)
    (directory.objects_path / "user-file.tar.gz").write_text("not the graph's")
    with directory.lease_current_version() as leased_version:
        for path in ACT_PATHS[1:4]:
            kg.build(path, graph=directory.path)
        assert len(directory.open_store(leased_version))
    kg.build(ACT_PATHS[4], graph=directory.path)
    assert len(list(directory.versions_path.glob("0*"))) == 2
    assert directory.has_object("user-file.tar")


@pytest.mark.parametrize("content", ["{}", "[]", "{", '{"sources": {"a.txt": {"acts": []}}}'])
def test_rejects_corrupt_manifest_without_backup(graph, example, content):
    kg.build(example("irish"), graph=graph)
    for path in GraphDirectory(graph).get_current_version().glob("manifest.*"):
        path.write_text(content)
    with pytest.raises(kg.InputError, match="missing or corrupt, and has no intact backup"):
        kg.build([], graph=graph)
