import re

import pytest


@pytest.mark.parametrize(
    ("options", "expected_status", "expected_message"),
    [
        (["--timeout", "0"], 2, "timeout must be"),
        (["--timeout", "nan"], 2, "timeout must be"),
        (["--port", "70000"], 2, "port must be"),
        (["--cors", "example.org"], 2, "an origin such as"),
        (["--licence", "CC BY"], 2, "licence must be"),
        (["--public-url", "example.org"], 2, "public-url must be"),
        (["--graph", "nowhere"], 1, "no graph"),
    ],
)
def test_rejects_invalid_option(nomokg, demo_graph, options, expected_status, expected_message):
    status, _, stderr = nomokg("serve", "--graph", demo_graph, *options)
    assert status == expected_status
    assert expected_message in stderr


def test_reports_port_in_use(nomokg, server, demo_graph):
    status, _, stderr = nomokg("serve", "--graph", demo_graph, "--port", server.base_url.port)
    assert status == 1
    assert "address already in use" in stderr


@pytest.mark.parametrize(
    ("options", "expected_pattern"),
    [([], ""), (["--access-log"], r'\d{4}-\S+ 127\.0\.0\.1:\d+ - "GET /missing\?page=2 HTTP/1\.1" 404\n')],
)
def test_writes_access_log_only_on_request(start_server, demo_graph, options, expected_pattern):
    server = start_server(demo_graph, *options)
    server.get("/missing?page=2")
    server.process.terminate()
    assert re.fullmatch(expected_pattern, server.process.stderr.read())
