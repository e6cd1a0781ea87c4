import pytest
import rdflib

import kg
from kg.api.query import bind_parameters
from kg.storage.graph_directory import GraphDirectory
from queries import named_queries

DIRECTIVE = {"directive": "32023L9901"}
EXPECTED_RESULTS = [
    ("acts-by-municipality", {"region": "μυθική χώρα"}, "municipality_name key",
     ["ΔΗΜΟΣ ΛΕΥΚΟΠΕΤΡΑΣ gr/law/2023/9900", "ΔΗΜΟΣ ΛΕΥΚΟΠΕΤΡΑΣ gr/pd/2024/901", "ΔΗΜΟΣ ΜΕΛΙΣΣΟΧΩΡΙΟΥ gr/pd/2024/901"]),
    ("acts-by-birthplace", {"place": "ANEMONI"}, "person_name key",
     ["Νίκος Πλασματάκης gr/law/2023/9900", "Νίκος Πλασματάκης gr/law/2024/9901"]),
    ("cited-acts", {"act": "gr/law/2024/9901"}, "key", ["32023L9901", "gr/law/2023/9900", "32021R9902", "gr/law/2015/9800"]),
    ("cited-acts", {"act": "gr/pd/2024/901"}, "written", ["ν. 9901/2024"]),
    ("amendments", {"act": "gr/law/2023/9900"}, "by article", ["gr/law/2024/9901 http://legislation.di.uoa.gr/eli/law/2023/9900/article/1"]),
    ("repeals", {"act": "gr/law/2015/9800"}, "by article", ["gr/law/2024/9901 http://legislation.di.uoa.gr/eli/law/2015/9800/article/7"]),
    ("repeals", {"act": "gr/law/2023/9900"}, "by", []),
    ("cites", {"act": "gr/pd/2024/901"}, "kind cited_article",
     ["preamble http://legislation.di.uoa.gr/eli/law/2024/9901/article/2"]),
    ("cited-by", {"act": "gr/law/2023/9900/article/2"}, "key number", ["gr/law/2024/9901 1.1"]),
    ("cited-by", {"act": "gr/law/2023/9900/article/9"}, "key", []),
    ("cited-by", {"act": "gr/law/1999/1"}, "key", []),
    ("cited-by", {"act": "32023L9901"}, "key", ["gr/law/2024/9901", "gr/law/2024/9901", "ie/si/2024/9901", "lu/loi/2024-06-23"]),
    ("citation-chains", {"act": "gr/law/2023/9900"}, "citing_key cited_key", ["gr/law/2023/9900 gr/law/2015/9800"]),
    ("mentions", {"entity": "http://example.org/place/lefkopetra"}, "key number", ["gr/law/2023/9900 2.2", "gr/pd/2024/901 μόνο"]),
    ("mentions", {"entity": "ελένη υποθετίδου"}, "key kind", ["gr/pd/2024/901 signature"]),
    ("signers", {"act": "gr/law/2023/9900"}, "name", ["Νίκος Πλασματάκης"]),
    ("correlation-table", DIRECTIVE | {"act": "lu/loi/2024-06-23"}, "directive_provision national_provision",
     ["1 1", "2.1 2.1", "2.2 2.2", "3.1 3"]),
    ("unmatched-articles", DIRECTIVE, "article", ["5", "6"]),
    ("unmatched-articles", DIRECTIVE | {"act": "lu/loi/2024-06-23"}, "article", ["4", "5", "6"]),
    ("transposition-by-country", {}, "country acts declaring_acts matched_articles articles",
     ["Greece 1 1 1 6", "Ireland 1 1 4 6", "Luxembourg 1 1 3 6"]),
]  # fmt: skip


@pytest.mark.parametrize(("name", "params", "columns", "expected"), EXPECTED_RESULTS)
def test_returns_expected_rows_on_demo_graph(demo_graph, name, params, columns, expected):
    rows = kg.query(name, params, graph=demo_graph).rows
    assert [" ".join(str(row[column]) for column in columns.split()) for row in rows] == expected


def test_citation_chains_are_transitive(demo_graph):
    chain = kg.query("citation-chains", {"act": "gr/pd/2024/901"}, graph=demo_graph).rows
    assert "gr/law/2015/9800" in [row["cited_key"] for row in chain]


def test_most_cited_act_is_first(demo_graph):
    first = kg.query("most-cited", graph=demo_graph).rows[0]
    assert first["key"] == "32023L9901"
    assert first["citing_acts"] == 3


@pytest.mark.parametrize("name", named_queries())
def test_example_result_equals_rdflib_result(demo_graph, tmp_path, name):
    query = named_queries()[name]
    rows = kg.query(name, query.example, graph=demo_graph).rows
    assert query.description
    assert bool(rows) == (name not in ("incomplete-acts", "doubtful-headings"))

    store = GraphDirectory(demo_graph).open_store()
    text = bind_parameters(store, query, query.example)
    dump = rdflib.Graph().parse(kg.export(tmp_path / "dump.nt", graph=demo_graph))
    rdflib_rows = [[None if cell is None else str(cell) for cell in row] for row in dump.query(text)]
    assert rdflib_rows == [[None if value is None else str(value) for value in row.values()] for row in rows]
