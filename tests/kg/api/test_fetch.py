"""Tests of `fetch` against a mock server on loopback that imitates the publishers' reported behaviour."""

import csv
import json
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from pyoxigraph import QueryResultsFormat, RdfFormat, Store

import kg
from kg.downloads import retry_policy

ACT_PATH = "/resource/celex/32031L0077"
ERROR_PAGE = b"<html><head><title>Error</title></head><body>Try later.</body></html>"


class MockRequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        route = self.server.routes.get(urlsplit(self.path).path, lambda _: (404, b""))
        status, body, *headers = route(self)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | dict(*headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def portal(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), MockRequestHandler)
    server.routes, server.requests, server.handle_error = {}, [], lambda *_: None
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.fetch = lambda *acts, **options: kg.fetch(
        *acts, service=server.url, output=tmp_path / "out", cache=tmp_path / "cache", **options
    )
    monkeypatch.setattr(retry_policy, "INITIAL_DELAY_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def respond_to_media_type(media_type, *response):
    return lambda request: response if request.headers["Accept"] == media_type else (404, b"")


def test_status_300_streams_are_saved_as_one_act_and_cached(portal, read_sample, nomokg, tmp_path):
    names = ["formex-descriptor.xml", "formex-act.xml", "formex-annex.xml"]
    items = "".join(
        f'<li title="item"><a href="http://publications.europa.eu/resource/cellar/x/DOC_{n}">x</a><ul><li title="stream_name">../{name}</li></ul></li>'
        for n, name in enumerate(names, 1)
    )
    portal.routes[ACT_PATH] = lambda _: (303, b"", {"Location": "/resource/cellar/x"})
    portal.routes["/resource/cellar/x"] = respond_to_media_type(
        "application/xml;type=fmx4", 300, f'<ul><li title="manifestation"><ul>{items}</ul></li></ul>'.encode()
    )
    for n, name in enumerate(names, 1):
        portal.routes[f"/resource/cellar/x/DOC_{n}"] = lambda _, name=name: (200, read_sample(name))

    command = ("fetch", "32031l0077", "--language", "fr", "--service", portal.url, "--cache", tmp_path / "cache")
    status, stdout, _ = nomokg(*command)
    assert status == 0
    assert stdout.strip() == "downloads/32031L0077.fr.zip"
    assert portal.requests[0].headers["Accept-Language"] == "fra"
    (act,) = kg.read(stdout.strip())
    assert act.key == "32031L0077"
    assert act.gaps == ()
    assert act.provisions[-2].kind == "annex"

    portal.requests.clear()
    assert "1 from the cache" in nomokg(*command)[2]
    assert not portal.requests
    nomokg(*command, "--refresh")
    assert portal.requests


@pytest.mark.parametrize(
    "name",
    [
        "Directive (EU) 2031/77",
        "http://data.europa.eu/eli/dir_impl/2031/77/oj",
        "https://eur-lex.europa.eu/x?uri=CELEX%3A32031L0077&a=b",
    ],
)
def test_falls_back_to_html_without_formex(portal, read_sample, name):
    portal.routes[ACT_PATH] = respond_to_media_type("application/xhtml+xml", 200, read_sample("eurlex.xhtml"))
    (file,) = portal.fetch(name).files
    assert file.name == "32031L0077.en.html"
    assert file.read_bytes() == read_sample("eurlex.xhtml")


def test_downloads_irish_and_luxembourg_acts(portal, read_sample):
    eli = "eli/etat/leg/loi/2031/05/02/a12/jo"
    listing = f'<RDF xmlns:r="urn:r"><isExemplifiedBy r:resource="http://data.legilux.public.lu/filestore/{eli}/fr/xml/other.xml"/></RDF>'
    portal.routes["/eli/2031/act/8/enacted/en/print"] = lambda _: (200, read_sample("irish.html"))
    portal.routes[f"/{eli}"] = respond_to_media_type("application/rdf+xml", 200, listing.encode())
    portal.routes[f"/filestore/{eli}/fr/xml/other.xml"] = lambda _: (200, read_sample("legilux.xml"))
    elis = ["http://www.irishstatutebook.ie/eli/2031/act/8", f"http://data.legilux.public.lu/{eli}"]
    assert [kg.read(file)[0].iri for file in portal.fetch(elis).files] == elis


@pytest.mark.parametrize(
    ("response", "cause", "request_count"),
    [
        ((404, b""), "does not have it", 10),
        ((200, ERROR_PAGE), "error page", 10),
        ((202, b"", {"x-amzn-waf-action": "challenge"}), "bot challenge", 1),
        ((200, b"<html><script>awswaf</script></html>"), "bot challenge", 1),
        ((200, b"<ACT><TITLE>", {"Content-Length": 5000}), "was interrupted, in each of 3 attempts", 3),
        ((503, b""), "status 503, in each of 3 attempts", 3),
        ((302, b"", {"Location": ACT_PATH}), "more than 10 redirects", 10),
        ((302, b"", {"Location": "file:///act.xml"}), "not the publisher's", 1),
    ],
)
def test_failed_download_writes_no_file(portal, tmp_path, response, cause, request_count):
    portal.routes[ACT_PATH] = lambda _: response
    (failure,) = portal.fetch("32031L0077").failures
    assert failure.startswith("32031L0077.en: ")
    assert cause in failure
    assert len(portal.requests) == request_count
    assert not list(tmp_path.iterdir())


def test_retries_transient_errors_and_reports_timeout(portal, read_sample):
    responses = iter(
        [(429, b"", {"Retry-After": "0"}), (200, b"<AC", {"Content-Length": 9}), (200, read_sample("formex-act.xml"))]
    )
    portal.routes[ACT_PATH] = lambda _: next(responses)
    portal.routes["/resource/celex/32031L0078"] = lambda _: time.sleep(2) or (404, b"")
    summary = portal.fetch(["32031L0078", "32031L0077"], timeout=0.5)
    assert [file.name for file in summary.files] == ["32031L0077.en.xml"]
    assert "did not respond within 0.5 s" in summary.failures[0]


def test_retry_delay_uses_backoff_and_capped_retry_after(portal, monkeypatch):
    delays = []
    monkeypatch.setattr(retry_policy, "INITIAL_DELAY_SECONDS", 1.0)
    monkeypatch.setattr(time, "sleep", delays.append)
    responses = iter([(429, b"", {"Retry-After": "600"}), (503, b""), (503, b"")])
    portal.routes[ACT_PATH] = lambda _: next(responses)
    assert not portal.fetch("32031L0077").ok
    assert delays == [30, 2]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("7", 7),
        (formatdate(1_000_000_012, usegmt=True), 12),
        ("Sunday, 09-Sep-01 01:46:52 GMT", 12),
        ("Sun Sep  9 01:46:52 2001", 12),
        (formatdate(1_000_009_000, usegmt=True), 30),
        (formatdate(999_999_000, usegmt=True), 0),
        ("Sun, 09 Sep 99999 01:46:52 GMT", 0),
        ("soon", 0),
    ],
)
def test_retry_after_is_a_number_or_a_date(monkeypatch, value, expected):
    monkeypatch.setattr(time, "time", lambda: 1_000_000_000)
    assert retry_policy.TransientError("", value).delay_seconds == expected


@pytest.mark.parametrize("profile", ["pdfa1a", "pdfa2a", "pdf1x"])
def test_requests_each_pdf_profile(portal, read_sample, profile):
    portal.routes[ACT_PATH] = respond_to_media_type(f"application/pdf;type={profile}", 200, read_sample("eurlex.xhtml"))
    assert portal.fetch("32031L0077", form="pdf").ok


def test_default_cache_follows_environment_variable(portal, read_sample, monkeypatch, tmp_path):
    monkeypatch.setenv("NOMOKG_CACHE", str(tmp_path / "cache"))
    portal.routes[ACT_PATH] = lambda _: (200, read_sample("formex-act.xml"))
    kg.fetch("32031L0077", service=portal.url, output=tmp_path / "out")
    assert len(list((tmp_path / "cache" / "downloads").iterdir())) == 1


def test_rejects_invalid_arguments_before_any_request(portal):
    for acts, options in (
        (["32031L0077", "gr/law/2014/4261"], {}),
        ("32031L0077", {"languages": "xx"}),
        ((), {"measures": "32031R0001"}),
    ):
        with pytest.raises(kg.UsageError):
            portal.fetch(acts, **options)
    assert not portal.requests


def make_measures_endpoint(row_limit):
    store = Store()
    measure = """<urn:m:{0}> cdm:measure_national_implementing_implements_resource_legal <urn:d> ; cdm:work_title "=Νόμος {0}" ;
      cdm:measure_national_implementing_implemented_by_country <http://publications.europa.eu/resource/authority/country/GRC> ;
      cdm:resource_legal_id_celex "72031L0077GRC_{0}", "72029L0005GRC_{0}" ."""
    turtle = '@prefix cdm: <http://publications.europa.eu/ontology/cdm#> . <urn:d> cdm:resource_legal_id_celex "32031L0077" .'
    store.load(turtle + "".join(map(measure.format, range(5))), RdfFormat.TURTLE)
    return make_endpoint(store, row_limit)


def make_endpoint(store, row_limit):
    def handle_query(request):
        results = json.loads(
            store.query(parse_qs(urlsplit(request.path).query)["query"][0]).serialize(format=QueryResultsFormat.JSON)
        )
        del results["results"]["bindings"][row_limit:]
        return 200, json.dumps(results).encode(), {"X-SPARQL-MaxRows": row_limit}

    return handle_query


def test_downloads_all_measures_from_endpoint_with_row_limit(portal):
    portal.routes["/webapi/rdf/sparql"] = make_measures_endpoint(row_limit=3)
    (file,) = portal.fetch(measures="32031L0077").files
    rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
    assert [(r["country"], r["celex"], r["title"]) for r in rows] == [
        ("GRC", f"72031L0077GRC_{n}", f"'=Νόμος {n}") for n in range(5)
    ]


@pytest.mark.parametrize(
    "response",
    [(200, b"Virtuoso 42000 Error"), (200, b'{"results": {"bindings": []}}', {"X-SQL-State": "S1TAT"}), (500, b"")],
)
def test_rejects_error_or_partial_measures_response(portal, tmp_path, response):
    portal.routes["/webapi/rdf/sparql"] = lambda _: response
    assert not portal.fetch(measures="32031L0077").ok
    assert not list(tmp_path.iterdir())


def test_downloads_target_file_and_rejects_invalid_responses(portal, example_targets):
    turtle = example_targets[0].read_bytes()
    portal.routes |= {
        "/moved/places.ttl": lambda _: (302, b"", {"Location": "/places"}),
        "/places": lambda _: (200, turtle),
        "/page.ttl": lambda _: (200, ERROR_PAGE),
        "/truncated.ttl": lambda _: (200, turtle[:-30], {"Content-Length": len(turtle)}),
        "/redirected.ttl": lambda _: (302, b"", {"Location": "file:///places.ttl"}),
    }
    names = ("moved/places", "page", "truncated", "redirected")
    summary = portal.fetch(targets=[f"{portal.url}/{name}.ttl" for name in names])
    assert [(file.name, file.read_bytes()) for file in summary.files] == [("places.ttl", turtle)]
    assert [failure.partition(":")[0] for failure in summary.failures] == ["page", "truncated", "redirected"]


def test_downloads_all_targets_from_endpoint_with_row_limit(portal, example, example_targets):
    store = Store()
    for path in example_targets:
        store.load(path=path)

    def collect_person_links(targets):
        lines = kg.annotate(example("2023"), targets=targets)
        return [m["links"] for line in lines for m in line["mentions"] if m["type"] == "person"]

    portal.routes["/sparql"] = make_endpoint(store, row_limit=4)
    (file,) = portal.fetch(endpoint=f"{portal.url}/sparql").files
    assert collect_person_links(file) == collect_person_links(example_targets) != collect_person_links(())
    assert not portal.fetch(endpoint=f"{portal.url}/sparql", classes="dbo:Ship").ok


WIKIDATA = """@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix : <urn:x:> .
wd:Q41 wdt:P31 wd:Q6256 ; wdt:P297 "GR" ; rdfs:label "Ελλάδα"@el , "Griechenland"@de .
:town wdt:P31 wd:Q1349648 ; rdfs:label "Δήμος Λευκόπετρας"@el , "Lefkopetra Municipality"@en .
:dissolved wdt:P31 wd:Q1349648 ; wdt:P576 "2019" ; rdfs:label "Δήμος Λευκόπετρας"@el .
:hill wdt:P1116 "99010101" ; wdt:P131 :town ; rdfs:label "Κοινότητα Αγίου Μηνά"@el , "Agios Minas"@en .
:shore wdt:P1116 "99020101" ; rdfs:label "Κοινότητα Αγίου Μηνά"@el .
:elder wdt:P31 wd:Q5 ; wdt:P27 wd:Q41 ; p:P39 :term1 ; rdfs:label "Νίκος Πλασματάκης"@el .
:younger wdt:P31 wd:Q5 ; wdt:P27 wd:Q41 ; p:P39 :term2 ; wdt:P19 :town ; rdfs:label "Νίκος Πλασματάκης"@el .
:term1 ps:P39 :minister ; pq:P580 "1981-01-01T00:00:00Z" ; pq:P582 "1985-01-01T00:00:00Z" .
:term2 ps:P39 :minister ; pq:P580 "2023-07-01T00:00:00Z" .
:minister rdfs:label "Υπουργός"@el .
"""


def test_downloads_named_targets_that_link(portal, nomokg, example, tmp_path):
    store = Store()
    store.load(WIKIDATA, RdfFormat.TURTLE)
    portal.routes["/sparql"] = make_endpoint(store, row_limit=7)
    files = portal.fetch(targets=["greek-units", "Greek-Politicians"]).files
    assert [file.name for file in files] == ["greek-units.nt", "greek-politicians.nt"]
    assert "Griechenland" not in files[0].read_text("utf-8")
    for kind, text, expected in (
        ("gpe", "Ελλάδας", "http://www.wikidata.org/entity/Q41"),
        ("gpe", "Δήμου Λευκόπετρας", "urn:x:town"),
        ("gpe", "Τ.Κ. Αγίου Μηνά του Δήμου Λευκόπετρας", "urn:x:hill"),
        ("person", "Ν. ΠΛΑΣΜΑΤΑΚΗΣ", "urn:x:younger"),
    ):
        line = {"text": text, "date": "2024-01-01", "mentions": [{"start": 0, "end": len(text), "type": kind}]}
        (tmp_path / "in.jsonl").write_text(json.dumps(line | {"language": "el"}))
        (result,) = kg.annotate(tmp_path / "in.jsonl", targets=files)
        assert [link["iri"] for link in result["mentions"][0]["links"]] == [expected]
    assert kg.build(example("2023"), targets=files, jobs=1).ok
    assert kg.query("acts-by-birthplace", {"place": "Lefkopetra Municipality"}).rows
    assert portal.fetch(endpoint=f"{portal.url}/sparql", classes="wd:Q5").ok
    status, _, stderr = nomokg("fetch", "--targets", "greek-unit", "--service", portal.url)
    assert status == 2
    assert "greek-units, greek-politicians" in stderr
