import gzip
import json
import shutil
import subprocess

import pytest
import rdflib
import SPARQLWrapper
from rdflib.compare import isomorphic
from rdflib.namespace import VOID
from rdflib.plugins.stores.sparqlstore import SPARQLStore

import kg

KEYS_QUERY = "SELECT ?key { ?act eli:is_realized_by ?e ; eli:id_local ?key } GROUP BY ?key ORDER BY ?key"
TITLES_QUERY = "CONSTRUCT WHERE { ?expression eli:title ?title }"
DIRECT_POST_HEADERS = {"content-type": "application/sparql-query"}
FORM_HEADERS = {"content-type": "application/x-www-form-urlencoded"}


@pytest.fixture(scope="module")
def expected_keys(demo_graph):
    return [row["key"] for row in kg.query(KEYS_QUERY, graph=demo_graph).rows]


@pytest.fixture
def endpoint_url(server):
    return str(server.base_url.join("/sparql"))


def post_query(server, query, accept="*/*"):
    return server.post("/sparql", content=query.encode(), headers=DIRECT_POST_HEADERS | {"accept": accept})


@pytest.mark.parametrize("request_style", ["GET", "form", "direct"])
@pytest.mark.parametrize("result_format", ["json", "xml", "csv", "tsv"])
def test_sparqlwrapper_reads_every_format_with_every_request_style(
    endpoint_url, expected_keys, request_style, result_format
):
    client = SPARQLWrapper.SPARQLWrapper(endpoint_url, returnFormat=result_format)
    client.setMethod("GET" if request_style == "GET" else "POST")
    client.setRequestMethod("postdirectly" if request_style == "direct" else "urlencoded")
    client.setQuery(KEYS_QUERY)
    result = rdflib.query.Result.parse(client.query().response, format=result_format)
    assert [str(row.key) for row in result] == expected_keys


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_uses_endpoint_as_store(endpoint_url, expected_keys, method):
    remote_graph = rdflib.Graph(SPARQLStore(endpoint_url, method=method))
    assert [str(row.key) for row in remote_graph.query(KEYS_QUERY)] == expected_keys
    assert remote_graph.query("ASK { ?s ?p ?o }").askAnswer
    assert len(remote_graph.query(TITLES_QUERY).graph) >= len(expected_keys)
    assert (None, None, rdflib.Literal(expected_keys[0])) in remote_graph


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_curl_posts_form_query(endpoint_url, expected_keys):
    command = ["curl", "-sf", "--noproxy", "*", endpoint_url, "--data-urlencode", f"query={KEYS_QUERY}"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [row["key"]["value"] for row in result["results"]["bindings"]] == expected_keys


@pytest.mark.parametrize(
    "accept", ["text/turtle", "application/n-triples", "application/ld+json", "application/rdf+xml"]
)
def test_negotiates_each_rdf_format(server, demo_graph, accept):
    response = post_query(server, TITLES_QUERY, f"image/png, */*;q=0.1, {accept};q=0.5")
    assert response.headers["content-type"].startswith(accept)
    expected = rdflib.Graph().parse(data=kg.query(TITLES_QUERY, graph=demo_graph).triples, format="nt")
    assert isomorphic(rdflib.Graph().parse(data=response.content, format=accept), expected)


@pytest.mark.parametrize(
    ("method", "options", "expected_status", "expected_message"),
    [
        ("GET", {"params": {"query": "SELECT *\n{ ?s ?p }"}}, 400, "line 2, column"),
        ("GET", {"params": {"query": "SELECT * { ?service ?p }"}}, 400, "line 1, column"),
        ("GET", {"params": {"query": ""}}, 400, "line 1"),
        ("GET", {"params": [("query", KEYS_QUERY), ("query", KEYS_QUERY)]}, 400, "exactly one"),
        ("GET", {"params": {"query": KEYS_QUERY, "default-graph-uri": "no iri"}}, 400, "not an IRI"),
        ("GET", {"params": {"query": KEYS_QUERY}, "headers": {"accept": "image/png"}}, 406, "text/csv"),
        ("GET", {"params": {"query": KEYS_QUERY}, "headers": {"x-padding": "x" * 70_000}}, 414, "by POST"),
        ("POST", {"content": b"ASK {} # \xff", "headers": DIRECT_POST_HEADERS}, 400, "UTF-8"),
        ("POST", {"content": "ASK {}" + " " * 200_000, "headers": DIRECT_POST_HEADERS}, 413, "200,000 bytes"),
        ("POST", {"content": " " * 700_000, "headers": DIRECT_POST_HEADERS}, 413, "200,000 bytes"),
        ("POST", {"content": "ASK " + "{" * 90_000 + "}" * 90_000, "headers": DIRECT_POST_HEADERS}, 422, "nested"),
        ("POST", {"content": b"query=%FF", "headers": FORM_HEADERS}, 400, "UTF-8"),
        ("POST", {"content": KEYS_QUERY}, 415, "application/sparql-query"),
        ("POST", {"data": {"update": "CLEAR ALL"}}, 403, "no updates"),
        ("POST", {"data": {"query": "PREFIX a: <urn:a> DELETE WHERE { ?s ?p ?o }"}}, 400, "no updates"),
        ("POST", {"content": "CLEAR ALL", "headers": {"content-type": "application/sparql-update"}}, 403, "no updates"),
        ("DELETE", {}, 405, "Not Allowed"),
    ],
)
def test_rejects_invalid_request_with_reason(server, method, options, expected_status, expected_message):
    response = server.request(method, "/sparql", **options)
    assert response.status_code == expected_status
    assert expected_message in response.text
    assert post_query(server, "ASK { ?s ?p ?o }").json()["boolean"]


def test_applies_default_graph_uri(server):
    params = {"query": "ASK { ?s ?p ?o }", "default-graph-uri": "urn:x:none"}
    assert server.get("/sparql", params=params).json()["boolean"] is False


def test_does_not_cache_nondeterministic_query(server):
    assert len({post_query(server, "SELECT (STRUUID () AS ?id) {}").text for _ in range(3)}) == 3


def test_serves_service_description_void_and_dump(server, endpoint_url, demo_graph, tmp_path):
    service = rdflib.Graph().parse(data=server.get("/sparql").text, format="turtle")
    sd = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
    assert list(service.objects(None, sd.endpoint)) == [rdflib.URIRef(endpoint_url)]

    void = rdflib.Graph().parse(data=server.get("/.well-known/void").text, format="turtle")
    dataset, dump_url = next(void.subject_objects(VOID.dataDump))
    dump = gzip.decompress(server.get(str(dump_url)).content)
    assert dump == kg.export(tmp_path / "dump.nt", graph=demo_graph).read_bytes()
    assert void.value(dataset, VOID.triples).value == dump.count(b"\n")


@pytest.mark.parametrize(
    ("query", "expected_iri"),
    [
        ("SELECT (<act> AS ?iri) {}", "{base_url}act"),
        ("SELECT (<#service> AS ?iri) {}", "{base_url}sparql#service"),
        ("BASE <http://example.org/law/> SELECT (<act> AS ?iri) {}", "http://example.org/law/act"),
    ],
)
def test_resolves_relative_iri(server, query, expected_iri):
    (row,) = server.get("/sparql", params={"query": query}).json()["results"]["bindings"]
    assert row["iri"]["value"] == expected_iri.format(base_url=server.base_url)


def test_rejects_service_with_relative_iri(server):
    response = server.get("/sparql", params={"query": "ASK { SERVICE <sparql> { ?s ?p ?o } }"})
    assert "SERVICE is not allowed" in response.text


@pytest.mark.parametrize("name", ["default-graph-uri", "named-graph-uri"])
def test_ignores_empty_graph_parameter(server, name):
    assert server.get("/sparql", params={"query": "ASK { ?s ?p ?o }", name: ""}).json()["boolean"] is True
