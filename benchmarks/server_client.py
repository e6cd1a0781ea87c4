"""Runs the server in a subprocess, and provides a low-overhead HTTP client for it."""

import re
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection

from commands import NOMOKG

_HEADERS = {"Content-Type": "application/sparql-query", "Accept": "application/sparql-results+json"}


@contextmanager
def run_server(graph, *options):
    """Yield the server process and its port."""
    command = [*NOMOKG, "serve", "--graph", graph, "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, int(re.search(r":(\d+)/", process.stderr.readline())[1])
        finally:
            process.terminate()
            print(process.stderr.read(), end="", file=sys.stderr)


class Client:
    def __init__(self, port, path="/sparql"):
        self._connection, self._path = HTTPConnection("127.0.0.1", port), path

    def send_request(self, method, path, body=None, headers=()):
        """Return the status and the body. Reconnect once if the server has closed the idle connection."""
        try:
            self._connection.request(method, path, body, dict(headers))
            response = self._connection.getresponse()
        except ConnectionError:
            self._connection.close()
            self._connection.request(method, path, body, dict(headers))
            response = self._connection.getresponse()
        return response.status, response.read()

    def post_query(self, query):
        return self.send_request("POST", self._path, query.encode(), _HEADERS)

    def execute_query(self, query):
        return _require_success(*self.post_query(query))

    def get_page(self, path):
        return _require_success(*self.send_request("GET", path))


def _require_success(status, body):
    assert status == 200, (status, body[:200])
    return body
