"""A load test: 16 clients for a minute, some with runaway queries, while builds modify the graph.

Invented acts are added and then removed. Every result is checked against the store.
"""

import json
import random
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import quantiles

import psutil
from commands import NOMOKG
from figures import Figure
from pyoxigraph import QueryResultsFormat
from server_client import Client, run_server
from serving import generate_workload, make_uncached, parse_rows

import kg
from kg.api.demo import EXAMPLES_DIRECTORY
from kg.storage.graph_directory import GraphDirectory

DURATION_SECONDS = 60
CLIENT_COUNT = 16
# These exceed the limits on time, memory and result size.
RUNAWAY_QUERIES = (
    "ASK { ?a ?b ?c FILTER EXISTS { ?d ?e ?f FILTER (STRLEN(STR(?f)) < 0) } }",
    "SELECT * { ?a ?b ?c . ?d ?e ?f } ORDER BY ?c ?f",
    "SELECT * { ?a ?b ?c }",
)
INVENTED_ACT_PATH = next(EXAMPLES_DIRECTORY.glob("acts/*2023*"))
ACT_NUMBERS = range(9701, 9704)
# In a consistent graph version, each invented act has all of its provisions or none.
PROVISION_COUNT_QUERY = f"""SELECT ?key (COUNT(?part) AS ?n) {{
  VALUES ?key {{ {" ".join(f'"gr/law/2023/{n}"' for n in ACT_NUMBERS)} }}
  ?act eli:id_local ?key . ?part nk:in_act ?act ; nk:kind ?kind
}} GROUP BY ?key"""


def compute_expected_results(graph):
    """Return the expected result of each query that the invented acts cannot affect."""
    queries = [query for query in generate_workload(graph, 300) if "VALUES ?act" in query or "?p ?o" in query]
    store = GraphDirectory(graph).open_store()
    return {q: store.query(q).serialize(format=QueryResultsFormat.JSON) for q in set(queries)}


def modify_graph(graph, output_directory):
    text = INVENTED_ACT_PATH.read_text(encoding="utf-8")
    for number in ACT_NUMBERS:
        (path := output_directory / f"{number}.txt").write_text(text.replace("9900", str(number)), "utf-8")
        subprocess.run([*NOMOKG, "build", path, "--graph", graph], check=True, capture_output=True)
    keys = [f"gr/law/2023/{number}" for number in ACT_NUMBERS]
    subprocess.run([*NOMOKG, "remove", *keys, "--graph", graph], check=True, capture_output=True)


def run_client(port, expected, seed, deadline):
    """Return (outcome, seconds) for each request."""
    client, generator, log = Client(port), random.Random(seed), []
    (act,) = kg.read(INVENTED_ACT_PATH)
    expected_count = str(len(act.provisions) + sum(bool(p.heading) for p in act.provisions))
    while (start_time := time.monotonic()) < deadline:
        query = PROVISION_COUNT_QUERY if generator.random() < 0.1 else generator.choice(list(expected))
        status, body = client.post_query(make_uncached(query) if generator.random() < 0.5 else query)
        if status != 200:
            outcome = f"status {status}"
        elif query == PROVISION_COUNT_QUERY:
            rows = json.loads(body)["results"]["bindings"]
            outcome = "correct" if all(row["n"]["value"] == expected_count for row in rows) else "PARTIAL"
        else:
            is_correct = body == expected[query] or parse_rows(body) == parse_rows(expected[query])
            outcome = "correct" if is_correct else "WRONG"
        log.append((outcome, time.monotonic() - start_time))
    return log


def run_runaway_client(port, query, deadline):
    client, log = Client(port), []
    while time.monotonic() < deadline:
        log.append(f"runaway with status {client.post_query(make_uncached(query))[0]}")
    return log


def measure_memory_megabytes(process):
    total = 0
    for member in (process, *process.children()):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total // 10**6


def run_benchmark(context):
    graph = context.graph_directory
    expected = compute_expected_results(graph)
    with run_server(graph) as (process, port), ThreadPoolExecutor(CLIENT_COUNT + 1) as executor:
        Client(port).get_page("/search")
        server, deadline = psutil.Process(process.pid), time.monotonic() + DURATION_SECONDS
        build_future = executor.submit(modify_graph, graph, context.work_directory)
        runaway_futures = [executor.submit(run_runaway_client, port, query, deadline) for query in RUNAWAY_QUERIES]
        client_futures = [
            executor.submit(run_client, port, expected, n, deadline) for n in range(CLIENT_COUNT - len(runaway_futures))
        ]
        memory = []
        while time.monotonic() < deadline:
            memory.append((server.memory_info().rss // 10**6, measure_memory_megabytes(server)))
            time.sleep(0.5)
        log = [entry for client in client_futures for entry in client.result()]
        outcomes = Counter([*(o for o, _ in log), *(o for client in runaway_futures for o in client.result())])
        build_future.result()
        final_megabytes = measure_memory_megabytes(server)
    percentiles = quantiles([seconds for _, seconds in log], n=100)
    yield Figure(
        f"{CLIENT_COUNT} clients for {DURATION_SECONDS} s, {len(runaway_futures)} of them runaways, "
        "while builds publish",
        "; ".join(f"{number:,} {outcome}" for outcome, number in sorted(outcomes.items())),
        target="none wrong or partial",
    )
    yield Figure(
        "The other clients' latency",
        f"Median {1000 * percentiles[49]:.0f} ms, 99% within {percentiles[98]:.1f} s",
    )
    first_half, second_half = memory[: len(memory) // 2], memory[len(memory) // 2 :]
    yield Figure(
        "The server's memory meanwhile",
        f"{max(first_half)[0]} MB in the first half, {max(second_half)[0]} MB in the second. With its workers, "
        f"at most {max(total for _, total in memory):,} MB, and {final_megabytes} MB afterwards",
        target="constant",
    )
