import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import httpx
import pytest

import kg
from kg.api.demo import EXAMPLES_DIRECTORY


@contextmanager
def _run_server(graph, *options):
    """Run `nomokg serve` and yield an HTTP client for it, which sends the token.

    Its `process` attribute is the server process, and `printed_url` is the URL with the token.
    """
    command = [sys.executable, "-c", "from kg.cli.main import main; main()", "serve"]
    command += ["--graph", graph, "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url_match = re.search(r"(http://\S+/)(?:\?token=(\S+))?", line := process.stderr.readline())
            assert url_match, line + process.stderr.read()
            headers = {"authorization": f"Bearer {url_match[2]}"}
            with httpx.Client(base_url=url_match[1], headers=headers, timeout=120, trust_env=False) as client:
                client.process, client.printed_url = process, url_match[0]
                yield client
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


@pytest.fixture
def start_server():
    with ExitStack() as stack:
        yield lambda graph, *options: stack.enter_context(_run_server(graph, *options))


@pytest.fixture(scope="session")
def run_server():
    """The context manager that runs a server, for fixtures with a wider scope than `start_server`."""
    return _run_server


@pytest.fixture(scope="session")
def server(demo_graph):
    """A shared server with the default settings. Tests that review start their own."""
    with _run_server(demo_graph) as client:
        yield client


@pytest.fixture
def acts_directory(tmp_path):
    """A copy of the example acts that a test may modify."""
    return shutil.copytree(EXAMPLES_DIRECTORY / "acts", tmp_path / "acts")


@pytest.fixture
def graph(tmp_path, acts_directory, example_targets):
    kg.build(acts_directory, graph=tmp_path / "graph", targets=example_targets)
    return tmp_path / "graph"
