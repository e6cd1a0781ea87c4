import errno
import os
import shutil

import pytest

import kg
from kg.storage import version_publisher
from kg.storage.graph_directory import GraphDirectory

PAIR = ("32023L9901", "ie/si/2024/9901")


def test_flushes_all_files_before_switching_pointer(tmp_path, example, monkeypatch):
    graph, synced_inodes, unsynced_paths = tmp_path / "graph", set(), []
    fsync, set_current_version = os.fsync, GraphDirectory.set_current_version

    def record_fsync(descriptor):
        fsync(descriptor)
        synced_inodes.add(os.fstat(descriptor).st_ino)

    def record_switch(directory, version):
        if version:
            version_path = graph / "versions" / f"{version:06}"
            paths = [*map(directory.get_object_path, directory.read_manifest(version_path).object_names)]
            paths += [graph / "objects", graph / "versions", version_path, *version_path.rglob("*")]
            unsynced_paths.append([path for path in paths if path.stat().st_ino not in synced_inodes])
        synced_inodes.discard(graph.stat().st_ino)
        set_current_version(directory, version)
        assert graph.stat().st_ino in synced_inodes

    monkeypatch.setattr(os, "fsync", record_fsync)
    monkeypatch.setattr(GraphDirectory, "set_current_version", record_switch)
    kg.build(example("irish"), graph=graph)
    kg.build(example("directive.en"), graph=graph)
    kg.review(*PAIR, "1", "1", verdict="accepted", graph=graph)
    assert unsynced_paths == [[], [], []]


@pytest.mark.parametrize("has_log", [False, True])
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("failing_function", ["_copy_without_decisions", "_promote_version"])
def test_failed_review_saves_nothing(demo_graph, tmp_path, export_text, monkeypatch, failing_function, error, has_log):
    def raise_error(*arguments):
        raise error

    graph = shutil.copytree(demo_graph, tmp_path / "graph")
    if has_log:
        kg.review(*PAIR, "1", "1", verdict="accepted", graph=graph)
    expected_reviews, expected_dump = kg.reviews(graph=graph), export_text(graph)
    monkeypatch.setattr(version_publisher, failing_function, raise_error)
    with pytest.raises(type(error)):
        kg.review(*PAIR, "2", "1", verdict="accepted", note="Checked.", graph=graph)
    assert kg.reviews(graph=graph) == expected_reviews
    assert export_text(graph) == expected_dump
