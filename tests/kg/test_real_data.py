"""End-to-end tests on real legislation. They are skipped if the public data sets are absent."""

import json

import pytest
import rdflib

import kg
from kg.api.query import bind_parameters
from kg.storage.graph_directory import GraphDirectory

QUERY_PARAMETERS = {
    "cited-acts": {"act": "gr/law/2014/4261"},
    "acts-by-municipality": {"region": "Περιφερειακή Ενότητα Φλώρινας"},
    "correlation-table": {"directive": "32001L0095"},
}


@pytest.fixture(scope="module")
def graph(data, tmp_path_factory):
    graph = tmp_path_factory.mktemp("real") / "graph"
    sources = [data / "gazette/text/fek-a-named-laws.tar.xz", data / "transposition/32001L0095-IE"]
    summary = kg.build(sources, graph=graph, targets=sorted((data / "linking").glob("*.ttl")))
    assert summary.failures == []
    assert summary.acts == 10
    assert summary.pairs == 1
    return graph


def query_columns(graph, name, *columns):
    rows = kg.query(name, QUERY_PARAMETERS[name], graph=graph).rows
    return {tuple(row[column] for column in columns) for row in rows}


def test_paper_query_3_finds_cited_acts(graph):
    laws = ["2007/3556", "2007/3606", "2008/3691", "1920/2190", "2006/3455"]
    assert {(f"gr/law/{law}",) for law in laws} <= query_columns(graph, "cited-acts", "key")


def test_paper_query_1_finds_acts_by_municipality(graph):
    expected = {(f"ΔΗΜΟΣ {name}", "gr/law/2010/3852") for name in ("ΠΡΕΣΠΩΝ", "ΑΜΥΝΤΑΙΟΥ", "ΦΛΩΡΙΝΑΣ")}
    assert expected <= query_columns(graph, "acts-by-municipality", "municipality_name", "key")


def test_correlation_table_contains_expected_matches(graph):
    table = query_columns(graph, "correlation-table", "directive_provision", "national_provision")
    assert {("1.2", "3.3"), ("2", "2.1")} <= table


def test_graph_is_valid(graph):
    assert kg.validate(graph=graph).problems == []


def test_rdflib_returns_same_results_from_dump(graph, tmp_path):
    dump = rdflib.Graph().parse(kg.export(tmp_path / "dump.nt", graph=graph))
    store = GraphDirectory(graph).open_store()
    for name, params in QUERY_PARAMETERS.items():
        rdflib_rows = dump.query(bind_parameters(store, kg.named_queries()[name], params))
        nomokg_rows = kg.query(name, params, graph=graph).rows
        assert [list(map(str, row)) for row in rdflib_rows] == [list(map(str, r.values())) for r in nomokg_rows]


def test_reads_exactly_the_articles_in_transposition_gold(data):
    for provisions_path in data.glob("transposition/*/provisions.jsonl"):
        units = [json.loads(line) for line in provisions_path.read_text(encoding="utf-8").splitlines()]
        for side in ("directive", "act"):
            (act,) = kg.read(next(provisions_path.parent.glob(f"{side}.*")))
            labels = (unit["label"] for unit in units if (unit["side"] == "directive") == (side != "act"))
            article_labels = {p.label for p in act.provisions if p.kind == "article"}
            assert article_labels == {label.partition(".")[0] for label in labels}, provisions_path.parent.name
