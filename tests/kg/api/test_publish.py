"""Tests of `publish` against a mock Graph Store on loopback. `test_external_services.py` uses real stores."""

import base64
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import kg
from kg.downloads import retry_policy
from ontology.namespaces import ELI, NK

OWN_LINES = [f'<urn:x:{index}> <{NK}has_text> "{"text " * 200}" .\n'.encode() for index in range(1500)]
CHUNK_MEGABYTES = 0.05


class GraphStoreHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        store, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        store.requests.append((self.command, len(body)))
        status = store.get_error_status(self)
        if not status and self.command != "GET":
            store.lines = (store.lines if self.command == "POST" else []) + body.splitlines(keepends=True)
        self.send_response(status or 200)
        self.end_headers()
        self.wfile.write(b"".join(store.lines) if self.command == "GET" and not status else b"")

    do_PUT = do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def store(monkeypatch, demo_graph):
    server = HTTPServer(("127.0.0.1", 0), GraphStoreHandler)
    server.lines, server.requests, server.get_error_status = [], [], lambda _: None
    server.url = f"http://127.0.0.1:{server.server_port}/store"
    server.publish = lambda **options: kg.publish(server.url, graph=demo_graph, chunk_size=CHUNK_MEGABYTES, **options)
    monkeypatch.setattr(retry_policy, "INITIAL_DELAY_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_sends_all_triples_in_chunks_and_retries_a_chunk(store, demo_graph, tmp_path):
    store.get_error_status = lambda _: 503 if len(store.requests) == 3 else None
    store.publish()
    assert b"".join(store.lines) == kg.export(tmp_path / "dump.nt", graph=demo_graph).read_bytes()
    assert [method for method, _ in store.requests[:4]] == ["GET", "PUT", "POST", "POST"]
    assert max(size for _, size in store.requests) <= CHUNK_MEGABYTES * 2**20 + 1


@pytest.mark.parametrize(
    ("statuses", "message", "is_empty"),
    [
        ({"POST": 500}, "status 500.*incomplete remote graph was deleted", True),
        ({"POST": 400, "DELETE": 405}, "is incomplete and could not be deleted", False),
        ({"PUT": 500}, "may be incomplete", False),
        ({"PUT": 413}, "smaller --chunk-size$", False),
    ],
)
def test_failed_upload_states_what_the_remote_graph_contains(store, statuses, message, is_empty):
    store.lines, store.get_error_status = OWN_LINES[:1], lambda request: statuses.get(request.command)
    with pytest.raises(kg.InputError, match=message):
        store.publish()
    assert (not store.lines) == is_empty


def test_interrupted_upload_deletes_the_partial_graph(store):
    def interrupt_upload(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.publish(progress=interrupt_upload)
    assert [method for method, _ in store.requests] == ["GET", "PUT", "DELETE"]


@pytest.mark.parametrize(
    "lines",
    [
        [*OWN_LINES, b'<urn:x:a> <urn:x:price> "1" .\n'],
        [*OWN_LINES[:1], f'_:a <{ELI}number> "1" .\n'.encode()],
        [f'<urn:x:a> <{ELI}number> "1" .\n'.encode()],
        [b"not RDF"],
    ],
    ids=["after the first megabyte", "blank node", "other ELI data", "not RDF"],
)
def test_refuses_to_replace_other_data(store, lines):
    store.lines = lines
    with pytest.raises(kg.InputError, match="--replace"):
        store.publish()
    assert store.lines == lines


def test_replaces_own_graph_whose_first_megabyte_has_no_own_term(store):
    store.lines = [line.replace(f"{NK}has_text".encode(), f"{ELI}title".encode()) for line in OWN_LINES] + OWN_LINES[:1]
    store.publish()
    assert OWN_LINES[0] not in store.lines


@pytest.mark.parametrize("chunk_size", [0, -1, float("nan"), float("inf")])
def test_rejects_invalid_chunk_size(store, demo_graph, chunk_size):
    with pytest.raises(kg.UsageError, match="chunk_size"):
        kg.publish(store.url, graph=demo_graph, chunk_size=chunk_size)


def test_reads_credentials_from_environment_and_does_not_print_them(store, nomokg, demo_graph, monkeypatch):
    accepted_headers = ("Bearer t", f"Basic {base64.b64encode(b'me:pw').decode()}")
    store.get_error_status = lambda request: None if request.headers["Authorization"] in accepted_headers else 401
    statuses = []
    for name, value in (("USER", "me"), ("PASSWORD", "pw"), ("TOKEN", "wrong"), ("TOKEN", "t")):
        monkeypatch.setenv(f"NOMOKG_{name}", value)
        statuses.append(nomokg("publish", store.url, "--graph", demo_graph)[0])
    assert statuses == [1, 0, 1, 0]
    status, _, stderr = nomokg("publish", store.url.replace("//", "//me:hidden@"), "--graph", demo_graph)
    assert status == 2
    assert "hidden" not in stderr
