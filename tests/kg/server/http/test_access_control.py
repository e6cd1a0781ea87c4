from pathlib import Path

import pytest
import rdflib
from rdflib.namespace import DCTERMS, FOAF, VOID

import kg
from kg.server.http.access_control import ClientAccess
from kg.server.settings import ServerSettings, generate_token

ASK_PARAMS = {"query": "ASK {}"}
PAIR_PARAMS = {"directive": "32023L9901", "act": "ie/si/2024/9901"}
DECISION_FORM = PAIR_PARAMS | {"directive_provision": "2.1", "national_provision": "3.1", "verdict": "accepted"}
ORIGIN_HEADER = {"origin": "https://other.example"}
PREFLIGHT_HEADERS = ORIGIN_HEADER | {
    "access-control-request-method": "POST",
    "access-control-request-headers": "content-type",
}
NAVIGATION_HEADERS = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
CROSS_ORIGIN_HEADERS = [
    {"host": "rebound.example:8000"},
    {"host": "127.0.0.1.example"},
    ORIGIN_HEADER,
    {"origin": "http://127.0.0.1:1"},
    {"origin": "null"},
    {"sec-fetch-site": "cross-site", "sec-fetch-dest": "script"},
    {"sec-fetch-site": "same-site", "sec-fetch-dest": "iframe"},
]
INVALID_TOKEN_HEADERS = [{"authorization": value} for value in ("", "Bearer", "Bearer wrong", "Bearer é".encode())]


@pytest.mark.parametrize("headers", CROSS_ORIGIN_HEADERS)
def test_rejects_cross_origin_reads(server, headers):
    for path in ("/sparql", "/", "/dump.nt.gz", "/static/explorer.js"):
        response = server.get(path, params=ASK_PARAMS, headers=headers)
        assert response.status_code == 403
        assert "access-control-allow-origin" not in response.headers


def test_allows_cross_site_navigation_but_not_framing(server):
    # The second response comes from the cache.
    for _ in range(2):
        response = server.get("/", headers=NAVIGATION_HEADERS)
        assert response.status_code == 200
        (policy,) = response.headers.get_list("content-security-policy")
        assert "frame-ancestors 'none'" in policy


def test_only_same_origin_requests_with_token_can_review_and_read_notes(start_server, graph):
    server = start_server(graph, "--cors", ORIGIN_HEADER["origin"])
    for headers in (*CROSS_ORIGIN_HEADERS, *INVALID_TOKEN_HEADERS, NAVIGATION_HEADERS):
        assert server.post("/review", data=DECISION_FORM, headers=headers).status_code == 403, headers
    assert server.get("/review", params=DECISION_FORM).status_code == 405
    assert kg.reviews(graph=graph) == []

    assert server.post("/review", data=DECISION_FORM | {"note": "confidential"}).status_code == 204
    for path in ("/table", "/table.csv", "/table.html"):
        assert "confidential" in server.get(path, params=PAIR_PARAMS).text
        assert "confidential" not in server.get(path, params=PAIR_PARAMS, headers=INVALID_TOKEN_HEADERS[0]).text


@pytest.mark.parametrize("allowed_origin", [ORIGIN_HEADER["origin"], "*"])
def test_cors_applies_to_the_endpoint_but_not_to_tables(start_server, demo_graph, allowed_origin):
    server = start_server(demo_graph, "--cors", allowed_origin)
    for response, expected_status in (
        (server.get("/sparql", params=ASK_PARAMS, headers=ORIGIN_HEADER), 200),
        (server.options("/sparql", headers=PREFLIGHT_HEADERS), 200),
        (server.get("/sparql", params={"query": "ASK"}, headers=ORIGIN_HEADER), 400),
    ):
        assert response.status_code == expected_status
        assert response.headers["access-control-allow-origin"] == allowed_origin
    assert "access-control-allow-origin" not in server.get("/sparql", params=ASK_PARAMS).headers
    assert server.get("/table.csv", params=PAIR_PARAMS, headers=ORIGIN_HEADER).status_code == 403


@pytest.mark.parametrize(("host", "expected"), [("127.0.0.1", True), ("::1", True), ("0.0.0.0", False), ("::", False)])
def test_reviewing_requires_loopback(host, expected):
    settings = ServerSettings(Path("graph"), host, token=generate_token())
    assert ClientAccess(settings, {"host": "localhost:8000"}, 8000, settings.token).can_review == expected


def test_printed_url_sets_cookie_and_token_stays_out_of_pages_and_log(start_server, demo_graph):
    server = start_server(demo_graph, "--access-log")
    token = server.headers.pop("authorization").split()[1]
    assert server.get("/sparql", params=ASK_PARAMS).status_code == 200
    assert "Accept" not in server.get("/table", params=PAIR_PARAMS | {"token": "wrong"}).text
    assert not server.cookies

    response = server.get(server.printed_url, headers=NAVIGATION_HEADERS)
    assert response.headers["location"] == server.base_url
    assert "HttpOnly" in response.headers["set-cookie"]
    for params in (PAIR_PARAMS, PAIR_PARAMS | {"token": token}):
        page = server.get("/table", params=params).text
        assert "Accept" in page
        assert token not in page
    server.process.terminate()
    assert token not in server.process.stderr.read()


def test_published_server_is_read_only_and_dereferences_its_iris(start_server, graph):
    base_iri, licence, publisher = "https://example.org/law/", "https://example.org/licence", 'The "Open" Office'
    kg.build([], graph=graph, base_iri=base_iri)
    options = "--public-url", base_iri, "--publisher", publisher, "--licence", licence, "--cors", "https://a.example"
    server = start_server(graph, *options)
    assert server.post("/review", data=DECISION_FORM).status_code == 403
    table = server.get("/law/table", params=PAIR_PARAMS, headers={"origin": "https://a.example"})
    assert "read-only" in table.text
    assert "Accept" not in table.text
    assert 'href="/law/static/' in table.text
    assert "access-control-allow-origin" not in table.headers
    assert "access-control-allow-origin" not in server.get("/sparql", params=ASK_PARAMS, headers=ORIGIN_HEADER).headers
    for path in ("/law", "/law/static/explorer.css", "/static/explorer.css"):
        assert server.get(path).status_code == 200, path

    public_headers = {"host": "example.org", "accept": "text/turtle"}
    void = rdflib.Graph().parse(data=server.get("/dataset", headers=public_headers).text)
    dataset = void.value(None, VOID.sparqlEndpoint, rdflib.URIRef(f"{base_iri}sparql"))
    assert void.value(dataset, DCTERMS.license) == rdflib.URIRef(licence)
    assert void.value(void.value(dataset, DCTERMS.publisher), FOAF.name).value == publisher

    article_path = "eli/law/2023/9900/article/2"
    description = rdflib.Graph().parse(data=server.get(article_path, headers=public_headers).text)
    assert set(description.subjects()) == {rdflib.URIRef(base_iri + article_path)}
    assert server.get(article_path).headers["location"] == "/law/act/gr/law/2023/9900#article/2"
