"""A rebuild without source files after the code has changed."""

import pytest

import kg
from kg.pipeline import builder, matching_tasks, read_tasks, updater
from kg.storage.graph_directory import GraphDirectory
from similarity.matching import match_provisions


def test_derives_entries_again_from_stored_records(tmp_path, example, export_text, monkeypatch):
    graph, citing_path = tmp_path / "graph", tmp_path / "citing.txt"
    citing_path.write_text(
        "Loi du 9 juillet 2025 relative aux puits.\n\nArt. 1er. La loi du 23 juin 2024 est abrogée.\n"
    )
    paths = [citing_path, example("luxembourg")]
    kg.build(paths, graph=tmp_path / "fresh")
    with monkeypatch.context() as patch:
        patch.setattr(read_tasks, "collect_lookup_keys", lambda act: [])
        patch.setattr(updater, "get_reading_fingerprint", lambda: "earlier")
        kg.build(paths, graph=graph)
    assert export_text(graph) != export_text(tmp_path / "fresh")
    citing_path.unlink()
    kg.build([], graph=graph)
    assert export_text(graph) == export_text(tmp_path / "fresh")


@pytest.fixture
def bilingual_graph(tmp_path, example, monkeypatch):
    """A graph with matches between two languages, built while a stand-in for the encoder was installed."""
    matches = match_provisions(kg.read(example("directive.en"))[0], kg.read(example("irish"))[0])[:1]
    with monkeypatch.context() as patch:
        patch.setattr(builder, "find_local_encoder", lambda: tmp_path)
        patch.setattr(matching_tasks, "compare_provisions", lambda directive, act: (matches, []))
        assert kg.build([example("directive.en"), example("issue-2024")], graph=tmp_path / "graph").matches == 1
    return tmp_path / "graph"


def test_keeps_cross_language_matches_without_encoder(bilingual_graph, export_text, monkeypatch):
    expected_dump = export_text(bilingual_graph)
    for fingerprint in ("second", "third"):
        monkeypatch.setattr(builder, "get_matching_fingerprint", lambda fingerprint=fingerprint: fingerprint)
        summary = kg.build([], graph=bilingual_graph)
        assert summary.matches == 1
        assert "kept the earlier matches of 1 pair" in summary.notes[0]
        assert export_text(bilingual_graph) == expected_dump
    version = GraphDirectory(bilingual_graph).get_current_version()
    assert kg.build([], graph=bilingual_graph).notes == []
    assert GraphDirectory(bilingual_graph).get_current_version() == version


def test_reports_cross_language_matches_that_cannot_be_kept(bilingual_graph):
    summary = kg.build([], graph=bilingual_graph, base_iri="https://example.org/")
    assert summary.matches == 0
    assert "dropped the outdated matches of gr/law/2024/9901 with 32023L9901" in summary.notes[0]
