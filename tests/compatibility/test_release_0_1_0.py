"""Graphs and models that version 0.1.0 wrote open, answer and rebuild without their source files."""

import gzip
import json
import shutil
import tarfile
from pathlib import Path

import pytest

import kg

FIXTURES = Path(__file__).parent / "release-0.1.0"
ACT_KEYS = {
    "32023L9901",
    "gr/law/2023/9900",
    "gr/law/2024/9901",
    "gr/pd/2024/901",
    "ie/si/2024/9901",
    "it/legge/2024/9901",
    "lu/loi/2024-06-23",
}


@pytest.fixture
def graph(tmp_path):
    with tarfile.open(FIXTURES / "graph.tar.xz") as archive:
        archive.extractall(tmp_path)
    return tmp_path / "graph"


def export_triples(graph):
    return set(kg.export(graph.parent / "dump.nt", graph=graph).read_text(encoding="utf-8").splitlines())


def read_released_triples():
    return set(gzip.decompress((FIXTURES / "dump.nt.gz").read_bytes()).decode().splitlines())


def select_triples(triples, *terms):
    return {triple for triple in triples if any(term in triple for term in terms)}


def assert_user_data_intact(graph):
    """Check the texts, decisions, notes, targets, model and base IRI. Computed links and scores may change."""
    terms = ("#has_text>", "#verdict>", "#transposes>", "#source_checksum>", "#unit_type>")
    assert select_triples(export_triples(graph), *terms) >= select_triples(read_released_triples(), *terms)
    assert [(review.directive_provision, review.status, review.note) for review in kg.reviews(graph=graph)] == [
        ("2.1", "accepted", "Checked against the printed text."),
        ("2.2", "rejected", ""),
        ("3", "undecided", "Ask the ministry."),
    ]
    assert kg.query('ASK { ?reference a nk:Reference ; rdfs:label "Lucia Neri"@it }', graph=graph).boolean
    assert kg.validate(graph=graph).ok


def test_graph_exports_the_released_dump(graph):
    assert export_triples(graph) == read_released_triples()


def test_graph_answers_queries_and_searches(graph):
    assert {row["key"] for row in kg.query("acts", graph=graph).rows} == ACT_KEYS
    assert kg.query("cited-by", {"act": "gr/law/2023/9900"}, graph=graph).rows
    assert "ie/si/2024/9901" in [hit.act for hit in kg.search("32023L9901", graph=graph)]
    assert_user_data_intact(graph)


@pytest.mark.parametrize("deleted_patterns", [(), ("versions/*/store",)], ids=["intact", "without-store"])
def test_graph_rebuilds_without_source_files(graph, deleted_patterns):
    for pattern in deleted_patterns:
        for directory in graph.glob(pattern):
            shutil.rmtree(directory)
    assert kg.build([], graph=graph, private_persons=True).ok
    assert {row["key"] for row in kg.query("acts", graph=graph).rows} == ACT_KEYS
    assert_user_data_intact(graph)


def test_graph_accepts_a_new_act_and_a_new_decision(graph):
    assert kg.build(FIXTURES / "act.txt", graph=graph, private_persons=True).ok
    assert {row["key"] for row in kg.query("acts", graph=graph).rows} == {*ACT_KEYS, "ie/act/2024/1"}
    assert_user_data_intact(graph)
    kg.review("32023L9901", "ie/si/2024/9901", "3.1", "4.1", verdict="accepted", graph=graph)
    assert len(kg.reviews(graph=graph)) == 4


def test_public_server_warns_until_a_rebuild_omits_private_persons(graph, caplog, monkeypatch):
    monkeypatch.setattr("kg.server.runner.run_server", lambda *_: None)
    kg.serve(graph=graph)
    assert "needs a rebuild" not in caplog.text
    kg.serve(graph=graph, public_url="http://localhost/law/")
    assert "needs a rebuild" in caplog.text
    caplog.clear()
    assert kg.build([], graph=graph).ok
    kg.serve(graph=graph, public_url="http://localhost/law/")
    assert "needs a rebuild" not in caplog.text
    assert not kg.query('ASK { ?resource rdfs:label "Lucia Neri"@it }', graph=graph).boolean


def test_publish_warns_before_uploading(graph, caplog, monkeypatch):
    monkeypatch.setattr("kg.downloads.graph_store.RemoteGraph.replace_triples", lambda *_: None)
    kg.publish("http://localhost/store", graph=graph, replace=True)
    assert "needs a rebuild" in caplog.text


def test_tagger_annotates():
    text = "Lucia Neri ha comprato per la casa pera."
    (line,) = kg.annotate_lines([{"text": text}], models=FIXTURES / "tagger.onnx")
    mentions = [(text[mention["start"] : mention["end"]], mention["type"]) for mention in line["mentions"]]
    assert mentions == [("Lucia Neri", "person"), ("pera", "FRUIT")]


@pytest.mark.parametrize("method", ["aligned", "logistic-lsa+lda", "word2vec-skipgram-idf"])
def test_transposition_model_gives_the_released_scores(method):
    table = kg.transpose(
        FIXTURES / "directive.txt", FIXTURES / "act.txt", method=method, model=FIXTURES / f"{method}.npz"
    )
    scores = {(row.directive_provision, row.national_provision): row.score for row in table if row.national_provision}
    expected_rows = json.loads((FIXTURES / "scores.json").read_text(encoding="utf-8"))[method]
    assert scores == pytest.approx(
        {(directive, national): score for directive, national, score in expected_rows}, abs=0.002
    )
