from pathlib import Path

import pytest

import kg
from kg.pipeline import read_tasks


@pytest.fixture
def graph(tmp_path):
    return tmp_path / "graph"


@pytest.mark.parametrize(("option", "value"), [("key", "ie/act/2024/19"), ("language", "fr"), ("jurisdiction", "LU")])
@pytest.mark.parametrize("change", ["none", "content", "name", "code"])
def test_stores_options_for_their_file(graph, tmp_path, write_act, export_text, monkeypatch, option, value, change):
    path = write_act(tmp_path / "acts/act.txt")
    path.write_text(path.read_text() + "Article 1\nLes puits sont couverts.\n")
    assert kg.build(path, graph=graph, **{option: value}).ok
    if change == "content":
        path.write_text(path.read_text().replace("monthly", "weekly"))
    elif change == "name":
        path = path.rename(path.with_name("renamed.txt"))
    elif change == "code":
        monkeypatch.setattr(read_tasks, "get_reading_fingerprint", lambda: "other")
    kg.build(path.parent, graph=graph)
    kg.build(path, graph=tmp_path / "fresh", **{option: value})
    assert export_text(graph) == export_text(tmp_path / "fresh")


def test_auto_deletes_stored_option(graph, tmp_path, write_act, list_keys):
    kg.build(path := write_act(tmp_path / "act.txt"), graph=graph, key="ie/act/2024/19")
    kg.build(path, graph=graph, key="auto")
    assert list_keys(graph) == ["ie/act/2024/9"]


def test_new_jurisdiction_replaces_contradicting_key(graph, tmp_path, write_act, list_keys):
    kg.build(path := write_act(tmp_path / "act.txt"), graph=graph, key="32024L0019")
    kg.build(path, graph=graph, jurisdiction="IE")
    assert list_keys(graph) == ["ie/act/2024/9"]


def test_current_directory_build_skips_graph_directories(nomokg, write_act):
    write_act(Path("act.txt"))
    for arguments in ((), ("--graph", "other/graph"), ()):
        status, _, messages = nomokg("build", ".", *arguments)
        assert status == 0
        assert messages.count("\n") == 1
        assert "has 1 act," in messages
