import re
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest

import kg


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return tmp_path_factory.mktemp("upload") / "graph"


@pytest.fixture(scope="module")
def server(run_server, graph):
    with run_server(graph, "--create", "--workers", 1) as client:
        yield client


@pytest.fixture
def directive(example):
    return example("directive.en").read_bytes()


@pytest.fixture
def act(example):
    return example("irish").read_bytes()


def upload_files(server, directive, act, act_name="act.md"):
    """Return the page that follows the progress page."""
    files = [("directive", ("directive.txt", directive)), ("acts", (act_name, act))]
    response = server.post("/upload", files=files, follow_redirects=True)
    while 'http-equiv="refresh"' in response.text:
        time.sleep(0.1)
        response = server.get(response.url, follow_redirects=True)
    return response


def test_created_graph_links_to_upload_page(server):
    for path in ("/", "/directives"):
        assert 'href="/upload"' in server.get(path).text


def test_upload_leads_to_table_and_second_upload_replaces_act(server, graph, directive, act):
    # The act does not declare the directive, so only the upload pairs them.
    act = re.sub(rb"for the purpose .*? 2023,", b"", act, flags=re.DOTALL)
    response = upload_files(server, directive, act)
    assert response.url.path == "/table"
    assert "2.1 and 3.1: suggested" in response.text
    upload_files(server, directive, act.replace(b"every 6 months", b"yearly"), "../corrected <act>.md")
    assert "yearly" in kg.conformity("32023L9901", "IE", graph=graph)[1].national_text
    assert sorted(path.name for path in graph.glob("uploads/*/*")) == ["corrected -act-.md", "directive.txt"]


def test_invalid_upload_names_file_and_leaves_graph_unchanged(server, graph, directive, act):
    paths = set(graph.rglob("*"))
    for files, expected_message in (((act, directive), "directive.txt: ie/si/"), ((directive, b""), "act.md: ")):
        response = upload_files(server, *files)
        assert response.status_code == 400
        assert f'role="alert">{expected_message}' in response.text
    assert server.post("/upload", files={"directive": ("directive.txt", directive)}).status_code == 400
    assert set(graph.rglob("*")) == paths


def test_rejects_oversized_upload_without_reading_it(server):
    connection = HTTPConnection(server.base_url.host, server.base_url.port)
    headers = {"authorization": server.headers["authorization"], "content-length": str(2**30)}
    with closing(connection):
        connection.request("POST", "/upload", headers=headers)
        assert connection.getresponse().status == 413


@pytest.mark.parametrize("headers", [{"authorization": ""}, {"origin": "https://other.example"}])
def test_upload_requires_token_and_same_origin(server, directive, act, headers):
    files = {"directive": ("directive.txt", directive), "acts": ("act.md", act)}
    assert server.post("/upload", files=files, headers=headers).status_code == 403
    assert server.get("/upload", headers=headers).status_code == 403
