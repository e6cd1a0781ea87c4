import pytest
from pyoxigraph import NamedNode, Store

from queries.binding import bind_variables


@pytest.mark.parametrize(
    "text",
    [
        "SELECT ?x WHERE { }",
        "select ?x { }",
        '# WHERE {\nSELECT ?x ("WHERE {" AS ?y) { }',
        "SELECT ?x (EXISTS { ?a ?b ?c } AS ?y) { }",
        "SELECT * { SELECT ?x { } }",
        "CONSTRUCT { ?x ?x ?x } { }",
        "CONSTRUCT { ?x ?x ?x } WHERE { }",
    ],
)
def test_binds_parameter_in_every_query_form(text):
    term = NamedNode("urn:x:value")
    assert [row[0] for row in Store().query(bind_variables(text, {"x": [term]}))] == [term]
