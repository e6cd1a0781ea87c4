"""Benchmarks the server on the gazette's graph, and compares it with Oxigraph's own server."""

import json
import random
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from figures import Figure, time_call
from server_client import Client, run_server

import kg
from kg.api.query import bind_parameters
from kg.storage.graph_directory import GraphDirectory
from kg.storage.snapshot import open_snapshot

PARAMS = {
    "region": "Αττική",
    "place": "Athens",
    "act": "gr/law/2014/4261",
    "entity": "Δήμος Βέροιας",
    "directive": "32020L1828",
}
PAPER_QUERY_NAMES = ("acts-by-municipality", "acts-by-birthplace", "cited-acts")
LOOKUP_QUERY = "SELECT ?p ?o {{ <{}> ?p ?o }}"
_query_counter = count()


def bind_named_query(store, name, **params):
    named_query = kg.named_queries()[name]
    required_params = {key: PARAMS[key] for key, parameter in named_query.parameters.items() if parameter.is_required}
    return bind_parameters(store, named_query, required_params | params)


def make_uncached(query):
    """Append a unique comment, so that the query misses every cache."""
    return f"{query}\n# {next(_query_counter)}"


def parse_rows(body):
    return sorted(json.dumps(row, sort_keys=True) for row in json.loads(body)["results"]["bindings"])


def find_most_frequent_object(snapshot, predicate, pattern):
    """Return the most frequent object of `predicate` among the resources that match `pattern`."""
    query = f"""SELECT ?o {{ {{ SELECT ?o (COUNT(*) AS ?n) {{ ?s {predicate} ?o }} GROUP BY ?o }}
                FILTER EXISTS {{ ?o {pattern} }} }} ORDER BY DESC(?n) LIMIT 1"""
    return snapshot.select_rows(query)[0][0]


def measure_pages(graph):
    """Time each kind of page and each named query, with the largest cases that the graph has."""
    with open_snapshot(graph) as snapshot:
        entity = find_most_frequent_object(snapshot, "nk:relevant_for", "a nk:Organization")
        cited_iri = find_most_frequent_object(snapshot, "eli:cites", "eli:id_local ?key")
        stored_act_key = snapshot.get_value(
            find_most_frequent_object(snapshot, "eli:cites", "eli:is_realized_by ?e"), "eli:id_local"
        )
        longest_act_key = snapshot.get_value(
            find_most_frequent_object(snapshot, "nk:in_act", "eli:id_local ?key"), "eli:id_local"
        )
        queries = {name: bind_named_query(snapshot.store, name) for name in kg.named_queries()}
        queries["cited-by, the most cited act"] = bind_named_query(snapshot.store, "cited-by", act=cited_iri)
        queries["mentions, the most mentioned"] = bind_named_query(snapshot.store, "mentions", entity=entity)
    pair = f"directive={PARAMS['directive']}&act=ie/act/2023/22"
    paths = [
        *("/", "/search?kind=act", "/search?" + urlencode({"q": "υπουργειο"})),
        *(f"/act/{PARAMS['act']}", f"/act/{stored_act_key}", f"/act/{longest_act_key}", f"/network/{stored_act_key}"),
        *(f"/citations?iri={cited_iri}", f"/resource?iri={entity}", "/directives"),
        *(f"/directive/{PARAMS['directive']}", f"/table?{pair}", f"/table.xlsx?{pair}"),
        *(f"/query?name=cited-by&act={PARAMS['act']}", "/dataset"),
    ]
    with run_server(graph) as (_, port):
        client = Client(port)
        for path in ("/search", "/dataset", "/dump.nt.gz"):
            yield Figure(f"The first `{path}` after a build", f"{time_call(client.get_page, path)[0]:.1f} s")
        durations = {}
        for path in paths:
            uncached_paths = (f"{path}{'&' if '?' in path else '?'}n={n}" for n in range(5))
            durations[path] = median(time_call(client.get_page, p)[0] for p in uncached_paths)
        for name, text in queries.items():
            durations[name] = median(time_call(client.execute_query, make_uncached(text))[0] for _ in range(5))
    for description, names in (("pages", paths), ("named queries", list(queries))):
        slowest = sorted(names, key=durations.get, reverse=True)[:3]
        slowest_text = "; ".join(f"`{name.partition('?')[0]}` {durations[name]:.2f} s" for name in slowest)
        median_milliseconds = 1000 * median(map(durations.get, names))
        yield Figure(
            f"{len(names)} {description}, uncached", f"Median {median_milliseconds:.0f} ms. Slowest: {slowest_text}"
        )


@contextmanager
def run_oxigraph_server(graph, executable):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    store = GraphDirectory(graph).get_current_version() / "store"
    command = [executable, "serve-read-only", "--location", store, "--bind", f"127.0.0.1:{port}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            process.stderr.readline()
            yield port
        finally:
            process.terminate()


def generate_workload(graph, size=2000):
    """Return lookups and named queries on 500 acts, whose popularity follows a Zipf distribution."""
    with open_snapshot(graph) as snapshot:
        generator = random.Random(0)
        acts = generator.sample(sorted(snapshot.act_index.entries_by_iri), 500)
        kinds = ("cited-by", "cited-acts", "cites")
        texts = [[LOOKUP_QUERY.format(a), *(bind_named_query(snapshot.store, k, act=a) for k in kinds)] for a in acts]
        general_queries = [
            bind_named_query(snapshot.store, name) for name in (*PAPER_QUERY_NAMES, "most-cited", "mentions")
        ]
    sampled_texts = generator.choices(texts, [1 / rank for rank in range(1, 501)], k=size)
    return [
        generator.choice(general_queries if generator.random() < 0.1 else act_queries) for act_queries in sampled_texts
    ]


def measure_throughput(port, path, queries, client_count=4):
    def execute_batch(batch):
        client = Client(port, path)
        for query in batch:
            client.execute_query(query)

    batches = [queries[n::client_count] for n in range(client_count)]
    with ThreadPoolExecutor(client_count) as executor:
        return len(queries) / time_call(lambda: list(executor.map(execute_batch, batches)))[0]


def compare_with_oxigraph(graph, executable):
    store = GraphDirectory(graph).open_store()
    act = "http://legislation.di.uoa.gr/eli/law/2014/4261/article/2"
    queries = {"one triple": "SELECT * { ?s ?p ?o } LIMIT 1", "a lookup": LOOKUP_QUERY.format(act)}
    queries |= {name: bind_named_query(store, name) for name in kg.named_queries()}
    with run_server(graph) as (_, port), run_oxigraph_server(graph, executable) as oxigraph_port:
        client, oxigraph_client = Client(port), Client(oxigraph_port, "/query")
        client.get_page("/search")
        durations = {}
        for name, text in queries.items():
            assert parse_rows(client.execute_query(text)) == parse_rows(oxigraph_client.execute_query(text)), name
            samples, start_time = [], time.monotonic()
            while len(samples) < 9 or time.monotonic() - start_time < 3:
                query = make_uncached(text)
                samples.append([time_call(c.execute_query, query)[0] for c in (client, oxigraph_client)])
            durations[name] = [1000 * median(column) for column in zip(*samples, strict=True)]
        target_ratios = {
            name: nomokg_time / (1.3 * oxigraph_time + 0.3) for name, (nomokg_time, oxigraph_time) in durations.items()
        }
        worst = max(target_ratios, key=target_ratios.get)
        yield Figure(
            f"{len(durations)} uncached queries; the worst relative to the target is `{worst}`",
            f"{durations[worst][0]:.2f} ms",
            f"`oxigraph serve-read-only`: {durations[worst][1]:.2f} ms",
            f"{sum(ratio <= 1 for ratio in target_ratios.values())} of {len(durations)} within the target",
            "1.3 times its time, plus 0.3 ms",
        )
        workload = generate_workload(graph)
        # Alternate between the servers, so that background load affects both equally.
        batches = [workload[start : start + 200] for start in range(0, len(workload), 200)]
        rates = [
            (measure_throughput(port, "/sparql", batch), measure_throughput(oxigraph_port, "/query", batch))
            for batch in batches
        ]
        nomokg_rate, oxigraph_rate = (len(column) / sum(1 / r for r in column) for column in zip(*rates, strict=True))
        description = f"{len(workload):,} requests, {len(set(workload))} distinct, from an empty cache"
        yield Figure(
            description, f"{nomokg_rate:.0f}/s", f"{oxigraph_rate:.0f}/s", f"{nomokg_rate / oxigraph_rate:.1f}", "2"
        )


def add_transposition_pair(context):
    """Add a directive and its act: the gazette has no directive, so the transposition pages would be empty."""
    pair = context.data_directory / "transposition" / "32020L1828-IE"
    kg.build([pair / "directive.en.txt", pair / "act.en.md"], graph=context.graph_directory)
    return context.graph_directory


def run_benchmark(context):
    graph = add_transposition_pair(context)
    yield from compare_with_oxigraph(graph, Path(sys.executable).with_name("oxigraph"))
    yield from measure_pages(graph)
