import socket

import pytest


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> { ?s ?p ?o }",
        "sErViCe SILENT<URL>{ ?s ?p ?o }",
        "SERVICESILENT:x{ ?s ?p ?o }",
        "service:x { ?s ?p ?o }",
        "OPTIONAL { ?a ?b 1SERVICE#\n<URL>{ ?s ?p ?o } }",
        "?a ?b trueSERVICE:x{ ?s ?p ?o }",
        "FILTER(1<2)SERVICE:x#>\n{ ?s ?p ?o }",
        "FILTER EXISTS { BIND(<URL> AS ?u) SERVICE ?u { ?s ?p ?o } }",
        "\\u0053ERVICE <URL> { ?s ?p ?o }",
        "SERVIC\\U00000045 <URL> { ?s ?p ?o }",
    ],
)
def test_rejects_every_spelling_of_service_without_connecting(server, pattern):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        query = f"PREFIX : <URL> PREFIX service: <URL> ASK {{ {pattern} }}"
        query = query.replace("URL", f"http://127.0.0.1:{listener.getsockname()[1]}/")
        for path in ("/sparql", "/query", "/query.csv"):
            response = server.get(path, params={"query": query})
            assert response.status_code == 400
            assert "SERVICE is not allowed" in response.text
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_allows_service_in_names_strings_and_comments(server):
    query = """PREFIX service: <urn:service:> # SERVICE <urn:x> {}
        SELECT ?service ?Service { BIND("SERVICE <urn:x> {}" AS ?service) BIND(service:service AS ?Service) }"""
    response = server.post("/sparql", data={"query": query}, headers={"accept": "text/csv"})
    assert response.text.splitlines()[1] == "SERVICE <urn:x> {},urn:service:service"
