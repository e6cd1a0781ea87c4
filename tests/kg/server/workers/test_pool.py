import socket
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import psutil

import kg

UNBOUNDED_QUERY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
ACT_COUNT_QUERY = "SELECT (COUNT(DISTINCT ?act) AS ?n) { ?act eli:is_realized_by ?expression }"


def post_query(server, query):
    return server.post("/sparql", data={"query": query})


def count_acts(server):
    return int(post_query(server, ACT_COUNT_QUERY).json()["results"]["bindings"][0]["n"]["value"])


def wait_until(predicate):
    deadline = time.monotonic() + 60
    while not predicate():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def find_low_priority_workers(server):
    parent = psutil.Process(server.process.pid)
    try:
        return [worker for worker in parent.children() if worker.nice() != parent.nice()]
    except psutil.NoSuchProcess:
        return []


def test_timeout_returns_504_and_preserves_the_query_form(start_server, demo_graph):
    server = start_server(demo_graph, "--timeout", 0.3)
    response = post_query(server, UNBOUNDED_QUERY)
    assert response.status_code == 504
    assert response.text == "The query exceeded the time limit of 0.3 s.\n"
    page = server.get("/query", params={"query": UNBOUNDED_QUERY})
    assert page.status_code == 504
    assert "time limit" in page.text
    assert UNBOUNDED_QUERY in page.text


def test_size_and_memory_limits_return_422(start_server, demo_graph):
    server = start_server(demo_graph, "--max-result", 0.1, "--max-memory", 50)
    for query, expected_message in [
        ("SELECT * { ?a ?b ?c . ?d ?e ?f }", "size limit of 0.1 MB"),
        ("CONSTRUCT { ?a ?b ?f } { ?a ?b ?c . ?d ?e ?f }", "size limit of 0.1 MB"),
        ("SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l } ORDER BY ?c", "memory limit of 50 MB"),
    ]:
        response = post_query(server, query)
        assert response.status_code == 422
        assert expected_message in response.text
    assert count_acts(server) == 6


def test_transfers_a_query_and_a_result_larger_than_the_pipe_buffer(server):
    query = "SELECT * { ?a ?b ?c . ?d ?e ?f } LIMIT 10000 #".ljust(200_000, "x")
    assert len(post_query(server, query).json()["results"]["bindings"]) == 10_000
    assert count_acts(server) == 6


def test_slow_query_does_not_block_others_and_ends_on_disconnect(start_server, demo_graph):
    server = start_server(demo_graph, "--workers", 1, "--timeout", 600)
    server.get("/search")
    url = server.build_request("GET", "/sparql", params={"query": UNBOUNDED_QUERY}).url
    with socket.create_connection((url.host, url.port)) as connection:
        connection.sendall(b"GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n" % url.raw_path)
        wait_until(lambda: find_low_priority_workers(server))
        (slow_worker,) = find_low_priority_workers(server)
        assert count_acts(server) == 6
        assert slow_worker.is_running()
    wait_until(lambda: not slow_worker.is_running())


def test_full_queue_returns_503_and_shutdown_terminates_workers(start_server, demo_graph):
    server = start_server(demo_graph, "--workers", 1, "--max-waiting", 0, "--timeout", 600)
    with ThreadPoolExecutor(2) as executor:
        futures = [executor.submit(post_query, server, UNBOUNDED_QUERY) for _ in range(2)]
        first_response = next(as_completed(futures)).result()
        assert first_response.status_code == 503
        assert first_response.headers["retry-after"] == "5"
        workers = psutil.Process(server.process.pid).children()
        server.process.terminate()
        assert [future.result().status_code for future in futures] == [503, 503]
    server.process.wait()
    assert not any(worker.is_running() for worker in workers)


def test_each_response_reads_one_version_during_builds(start_server, graph, acts_directory):
    server = start_server(graph)
    query = "SELECT ?kind (COUNT(*) AS ?n) { ?part nk:kind ?kind } GROUP BY ?kind ORDER BY ?kind"
    valid_results, results = [kg.query(query, graph=graph).json], []

    def modify_graph():
        for _ in range(2):
            kg.remove("gr/law/2023/9900", graph=graph)
            valid_results.append(kg.query(query, graph=graph).json)
            assert post_query(server, query).text == valid_results[-1]
            kg.build(acts_directory / "invented-greek-issue-2023.txt", graph=graph)
            assert post_query(server, query).text == valid_results[0]

    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(modify_graph)
        while not future.done():
            results.append(post_query(server, f"{query} # {len(results)}").text)
            assert server.get("/act/gr/law/2024/9901", params={"n": len(results)}).status_code == 200
        future.result()
    assert valid_results[0] != valid_results[1]
    assert set(results) <= set(valid_results)
