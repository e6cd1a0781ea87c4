import pytest

import kg


@pytest.mark.parametrize(
    "name",
    [
        "http://legislation.di.uoa.gr/eli/law/2023/9900",
        "<http://legislation.di.uoa.gr/eli/law/2023/9900>",
        "GR/Law/2023/9900",
        "Ν. 9900/2023",
        "ΠΡΟΣΤΑΣΙΑ ΤΩΝ ΠΗΓΩΝ ΚΑΙ ΤΩΝ ΔΗΜΟΣΙΩΝ ΚΡΗΝΩΝ (επινοημένο παράδειγμα)",
    ],
)
def test_resolves_act_by_iri_key_citation_or_title(demo_graph, name):
    (row,) = kg.query("cited-acts", {"act": name}, graph=demo_graph).rows
    assert row["key"] == "gr/law/2015/9800"


@pytest.mark.parametrize("value", ['x" } ?s ?p ?o . #', "line\nbreak \\u0022 {}", "Φλώρινα"])
def test_binds_parameter_as_literal(demo_graph, value):
    assert kg.query("SELECT ?x {}", {"x": value}, graph=demo_graph).rows == [{"x": value}]


@pytest.mark.parametrize(
    ("question", "params", "error", "message"),
    [
        ("cited-bye", {}, kg.UsageError, "did you mean cited-by"),
        ("cited-by", {}, kg.UsageError, "needs the parameter act"),
        ("most-cited", {"act": "x"}, kg.UsageError, "no parameter 'act'"),
        ("cited-by", {"act": "Atlantis"}, kg.InputError, "nothing in the graph"),
        ("cited-by", {"act": "<urn:a> } ?s ?p <urn:b>"}, kg.InputError, "not a valid IRI"),
        ("SELECT *\nWHERE { ?s ?p }", {}, kg.InputError, "line 2, column"),
        ("SELECT ?s { ?s ?p ?o ?o }", {"s": "1"}, kg.InputError, "line 1, column 2"),
        ("DELETE WHERE { ?s ?p ?o }", {}, kg.InputError, "line 1"),
        ("absent.rq", {}, kg.InputError, "no such file"),
    ],
)
def test_rejects_invalid_query_or_parameter(demo_graph, question, params, error, message):
    with pytest.raises(error, match=message):
        kg.query(question, params, graph=demo_graph)


def test_resolves_declared_parameter_of_query_file(demo_graph, tmp_path):
    path = tmp_path / "mine.rq"
    text = "# param unit: a unit\nSELECT ?type { ?unit nk:unit_type ?type }"
    path.write_text(text, encoding="utf-16", newline="\r\n")
    rows = kg.query(path, {"unit": "περιφερειακή ενότητα ανεμόνης"}, graph=demo_graph).rows
    assert rows == [{"type": "regional unit"}]
