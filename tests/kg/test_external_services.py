"""Integration tests with a Dask cluster, Oxigraph and Virtuoso, each run as real processes on loopback."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

import kg
from kg.api.demo import EXAMPLES_DIRECTORY
from kg.executors import dask_executor
from kg.storage.graph_directory import GraphDirectory
from ontology.namespaces import NK

BIN_DIRECTORY = Path(sys.executable).parent


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def start_process(tmp_path, monkeypatch):
    """A function that starts a program in a separate working directory and waits until `port` accepts connections."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (working_directory := tmp_path / "working_directory").mkdir()

    def run_program(program, *arguments, port=None):
        process = subprocess.Popen([BIN_DIRECTORY / program, *arguments], cwd=working_directory)
        stack.enter_context(process)
        stack.callback(process.kill)
        while port and process.poll() is None:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.05)
        return process

    with ExitStack() as stack:
        yield run_program


def test_dask_build_with_lost_worker_matches_local_dump(
    start_process, tmp_path, demo_graph, example_targets, monkeypatch
):
    from distributed import Client

    port = find_free_port()
    loopback_options = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    address = f"tcp://127.0.0.1:{port}"
    start_process("dask", "scheduler", "--port", str(port), *loopback_options, port=port)
    options = {"targets": example_targets, "scheduler": address, "graph": "graph"}
    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(kg.InputError, match="no workers"):
        patch.setattr(dask_executor, "NO_WORKERS_TIMEOUT_SECONDS", 1)
        kg.build(EXAMPLES_DIRECTORY / "acts", **options)

    workers = [
        start_process("dask", "worker", address, "--no-nanny", "--nthreads", "1", *loopback_options) for _ in "ab"
    ]
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    with monkeypatch.context() as patch, pytest.raises(kg.InputError, match="different version"):
        patch.setattr(dask_executor, "get_build_fingerprint", lambda: "other")
        kg.build(EXAMPLES_DIRECTORY / "acts", **options)

    def kill_first_worker(stage, completed_count, total):
        if stage.startswith("Recognising"):
            workers[0].kill()

    assert kg.build(EXAMPLES_DIRECTORY / "acts", progress=kill_first_worker, **options).ok
    assert workers[0].poll() is not None
    actual, expected = (kg.export("dump.nt", graph=g).read_bytes() for g in ("graph", demo_graph))
    assert actual == expected


def test_unreachable_scheduler_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(dask_executor, "CONNECT_TIMEOUT_SECONDS", 0.2)
    with socket.socket() as reserved_socket, pytest.raises(kg.InputError, match="cannot connect to a Dask scheduler"):
        # A port that is bound but not listening refuses connections.
        reserved_socket.bind(("127.0.0.1", 0))
        kg.build(
            EXAMPLES_DIRECTORY / "acts", graph=tmp_path / "g", scheduler=f"127.0.0.1:{reserved_socket.getsockname()[1]}"
        )
    assert not list(tmp_path.iterdir())


def test_publish_replaces_only_nomokg_graph(start_process, nomokg, demo_graph, example):
    port = find_free_port()
    start_process("oxigraph", "serve", "--bind", f"127.0.0.1:{port}", port=port)
    server = f"http://127.0.0.1:{port}"

    def count_triples(pattern="?s ?p ?o"):
        query = {"query": f"SELECT (COUNT(*) AS ?n) {{ {pattern} }}"}
        return int(httpx.get(f"{server}/query", params=query, headers={"Accept": "text/csv"}).text.split()[1])

    httpx.post(f"{server}/update", data={"update": "INSERT DATA { <urn:a> <urn:b> 1 }"})
    status, _, stderr = nomokg("publish", f"{server}/store", "--graph", demo_graph)
    assert status == 1
    assert count_triples() == 1
    assert "not nomokg's" in stderr

    triple_count = len(GraphDirectory(demo_graph).open_store())
    kg.publish(f"{server}/store", graph=demo_graph, named_graph="urn:x:law?a&b")
    assert count_triples("GRAPH <urn:x:law?a&b> { ?s ?p ?o }") == triple_count
    assert count_triples() == 1
    kg.publish(f"{server}/store", graph=demo_graph, replace=True)
    assert count_triples() == triple_count
    kg.build(example("irish"))
    assert nomokg("publish", f"{server}/store")[0] == 0
    assert count_triples() == len(GraphDirectory(Path("graph")).open_store()) < triple_count
    with pytest.raises(kg.InputError):
        kg.publish(server)


@pytest.mark.skipif(not shutil.which("virtuoso-t"), reason="Virtuoso is not installed")
def test_publish_to_virtuoso_in_chunks_with_digest_authentication(
    start_process, nomokg, demo_graph, example, tmp_path, monkeypatch
):
    port, configuration_path = find_free_port(), tmp_path / "virtuoso.ini"
    configuration_path.write_text(
        f"[Database]\nDatabaseFile = test.db\n[Parameters]\nServerPort = 127.0.0.1:{find_free_port()}\n"
        f"DisableUnixSocket = 1\n[HTTPServer]\nServerPort = 127.0.0.1:{port}\nServerThreads = 4\n"
        "[SPARQL]\nResultSetMaxRows = 10000\n"
    )
    start_process(shutil.which("virtuoso-t"), "+foreground", "+configfile", configuration_path, port=port)
    server = f"http://127.0.0.1:{port}"
    command = ("publish", f"{server}/sparql-graph-crud-auth", "--named-graph", "urn:x:law", "--chunk-size", "0.05")

    def select_values(variables, pattern):
        query = {"query": f"SELECT {variables} FROM <urn:x:law> {{ {pattern} }}", "format": "json"}
        rows = httpx.get(f"{server}/sparql", params=query, timeout=60).json()["results"]["bindings"]
        return [term["value"] for row in rows for term in row.values()]

    monkeypatch.setenv("NOMOKG_USER", "dba")
    monkeypatch.setenv("NOMOKG_PASSWORD", "wrong")
    status, _, stderr = nomokg(*command, "--graph", demo_graph)
    assert status == 1
    assert "status 401" in stderr

    # A new database has this password.
    monkeypatch.setenv("NOMOKG_PASSWORD", "dba")
    kg.build(example("irish"))
    for graph, options in ((demo_graph, ["--replace"]), (Path("graph"), []), (demo_graph, [])):
        assert nomokg(*command, "--graph", graph, *options)[0] == 0
        assert select_values("(COUNT(*) AS ?n)", "?s ?p ?o") == [str(len(GraphDirectory(graph).open_store()))]
    expected_texts = [row["text"] for row in kg.query("SELECT ?text { ?s nk:has_text ?text }", graph=demo_graph).rows]
    assert sorted(select_values("?text", f"?s <{NK}has_text> ?text")) == sorted(expected_texts)

    status, _, stderr = nomokg(*command[:2], "--graph", demo_graph)
    assert status == 1
    assert "--named-graph" in stderr
