import shutil

import pytest

import kg

KEY = "ie/act/2024/9"
KITE_SECTIONS = ("A flyer shall hold the line.", "No kite may pass over an airport.", "Wind is free of charge.")


@pytest.fixture
def graph(tmp_path):
    return tmp_path / "graph"


@pytest.mark.parametrize("new_name", ["acts/renamed.txt", "other/act.txt"])
def test_renamed_and_shortened_file_replaces_old_text(graph, tmp_path, write_act, export_text, new_name):
    kg.build(old_path := write_act(tmp_path / "acts/act.txt"), graph=graph)
    old_path.unlink()
    path = write_act(tmp_path / new_name, sections=["Water is tested monthly."])
    assert "was replaced" in " ".join(kg.build(path.parent, graph=graph).notes)
    kg.build(path, graph=tmp_path / "fresh")
    assert export_text(graph) == export_text(tmp_path / "fresh")


def test_deleting_longer_copy_selects_existing_one(graph, tmp_path, write_act, export_text):
    paths = write_act(tmp_path / "long.txt"), write_act(tmp_path / "short.txt", sections=["Water is tested monthly."])
    kg.build(paths, graph=graph)
    assert "Wells" in export_text(graph)
    paths[0].unlink()
    kg.build([], graph=graph)
    assert "Wells" not in export_text(graph)


def test_renamed_archive_member_replaces_old_text(graph, tmp_path, write_act, create_zip, export_text):
    text = write_act(tmp_path / "act.txt").read_text()
    for members in ({"a.txt": text}, {"b.txt": text[: text.index("2. Wells")]}):
        (tmp_path / "acts.zip").write_bytes(create_zip(members))
        kg.build(tmp_path / "acts.zip", graph=graph)
    assert "Wells" not in export_text(graph)


def test_act_of_deleted_file_stays(graph, tmp_path, write_act, list_keys):
    kg.build(path := write_act(tmp_path / "act.txt"), graph=graph)
    path.unlink()
    kg.build(write_act(tmp_path / "kites.txt", 10, "Kites", KITE_SECTIONS), graph=graph)
    assert list_keys(graph) == ["ie/act/2024/10", KEY]


@pytest.mark.parametrize(("new_name", "builds_between"), [("act.txt", False), ("new.txt", False), ("new.txt", True)])
@pytest.mark.parametrize("uses_key_option", [False, True])
def test_corrected_number_leaves_no_old_act(
    graph, tmp_path, write_act, list_keys, new_name, builds_between, uses_key_option
):
    kg.build(path := write_act(tmp_path / "act.txt"), graph=graph)
    path = path.rename(tmp_path / new_name)
    if builds_between:
        kg.build(path, graph=graph)
    if uses_key_option:
        kg.build(path, graph=graph, key="ie/act/2024/19")
    else:
        kg.build(write_act(path, 19), graph=graph)
    assert list_keys(graph) == ["ie/act/2024/19"]


def test_pair_follows_corrected_number(graph, tmp_path, write_act, example):
    path = write_act(tmp_path / "act.txt")
    kg.build([path, example("directive.en")], graph=graph, pairs=[("32023L9901", KEY)])
    assert kg.build(write_act(path, 19), graph=graph).pairs == 1


@pytest.mark.parametrize("step", [1, -1])
def test_keeps_different_acts_with_one_number(graph, tmp_path, write_act, export_text, list_keys, step):
    paths = [write_act(tmp_path / "water.txt"), write_act(tmp_path / "kites.txt", 9, "Kites", KITE_SECTIONS)]
    for path in paths[::step]:
        summary = kg.build(path, graph=graph)
    assert summary.acts == 2
    assert f"different acts have the number of {KEY}" in summary.notes[0]
    assert all(word in export_text(graph) for word in ("Wells", "airport"))
    assert kg.validate(graph=graph).ok
    kg.build(paths, graph=tmp_path / "fresh")
    assert export_text(graph) == export_text(tmp_path / "fresh")
    assert kg.build(paths, graph=graph).notes == []

    kg.build(paths[1], graph=graph, key="ie/act/2024/10")
    assert list_keys(graph) == ["ie/act/2024/10", KEY]


def test_removes_only_one_of_two_acts_with_one_number(graph, tmp_path, write_act, export_text, list_keys):
    write_act(tmp_path / "acts/water.txt")
    write_act(tmp_path / "acts/kites.txt", 9, "Kites", KITE_SECTIONS)
    kg.build(tmp_path / "acts", graph=graph)
    kg.remove(KEY, graph=graph)
    kg.build(shutil.move(tmp_path / "acts", tmp_path / "moved"), graph=graph)
    assert list_keys(graph) == [KEY]
    assert "airport" not in export_text(graph)
