import shutil
from pathlib import Path

import pytest

import kg
from kg.pipeline import read_tasks

REMOVED_KEY, KEPT_KEY = "gr/law/2024/9901", "gr/pd/2024/901"


@pytest.fixture
def graph(tmp_path):
    return tmp_path / "graph"


@pytest.mark.parametrize(
    ("change", "returns"), [("none", False), ("name", False), ("code", False), ("content", True), ("named", True)]
)
@pytest.mark.parametrize("removed_keys", [[REMOVED_KEY], [REMOVED_KEY, KEPT_KEY]])
def test_removed_act_stays_out(graph, tmp_path, example, list_keys, monkeypatch, removed_keys, change, returns):
    (directory := tmp_path / "acts").mkdir()
    path = shutil.copy(example("issue-2024"), directory / "issue.txt")
    kg.build(directory, graph=graph)
    kg.remove(removed_keys, graph=graph)
    if change == "name":
        path.rename(directory / "renamed.txt")
    elif change == "code":
        monkeypatch.setattr(read_tasks, "get_reading_fingerprint", lambda: "other")
    elif change == "content":
        path.write_bytes(path.read_bytes() + b"\n")
    summary = kg.build(path if change == "named" else directory, graph=graph)
    assert list_keys(graph) == [key for key in (REMOVED_KEY, KEPT_KEY) if returns or key not in removed_keys]
    assert any("stay out" in note for note in summary.notes) != returns


def test_removes_deleted_target_file_by_name(nomokg, graph, tmp_path, example, example_targets, export_text):
    path = Path(shutil.copy(example_targets[0], shutil.copytree(example_targets[0].parent, tmp_path / "targets")))
    kg.build(example("2023"), graph=graph, targets=[path, example_targets[1]])
    path.unlink()
    assert nomokg("remove", "--targets", path.name)[0] == 0
    kg.build(example("2023"), graph=tmp_path / "fresh", targets=example_targets[1])
    assert export_text(graph) == export_text(tmp_path / "fresh")
    assert example_targets[1].name in nomokg("remove", "--targets", path.name)[2]


@pytest.mark.parametrize("is_declared", [False, True])
def test_removed_pair_stays_out_until_added(nomokg, graph, tmp_path, example, write_act, is_declared):
    paths = [example("directive.en"), example("irish") if is_declared else write_act(tmp_path / "act.txt")]
    pair = ("32023L9901", "ie/si/2024/9901" if is_declared else "ie/act/2024/9")
    assert kg.build(paths, graph=graph, pairs=[] if is_declared else [pair]).pairs == 1
    assert nomokg("remove", "--pair", *pair)[0] == 0
    assert kg.build(paths, graph=graph).pairs == 0
    assert "no such pair" in nomokg("remove", "--pair", *pair)[2]
    assert kg.build([], graph=graph, pairs=[pair]).pairs == 1


def test_requires_an_argument(nomokg):
    assert nomokg("remove")[0] == 2
