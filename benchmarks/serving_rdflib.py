"""Compares the paper's three queries over HTTP with rdflib on the same dump. It needs 10 GB of memory."""

from statistics import median

import rdflib
from figures import Figure, time_call
from server_client import Client, run_server
from serving import PAPER_QUERY_NAMES, bind_named_query, make_uncached, parse_rows

import kg
from kg.storage.graph_directory import GraphDirectory


def run_benchmark(context):
    store = GraphDirectory(context.graph_directory).open_store()
    dump = kg.export(context.work_directory / "rdflib.nt", graph=context.graph_directory)
    rdflib_graph = rdflib.Graph().parse(dump)
    dump.unlink()
    with run_server(context.graph_directory) as (_, port):
        Client(port).get_page("/search")
        for name in PAPER_QUERY_NAMES:
            client, text, samples = Client(port), bind_named_query(store, name), []
            client.execute_query(text)
            while len(samples) < 7 and sum(sample[2] for sample in samples) < 30:
                rdflib_time, rdflib_rows = time_call(lambda t=text: list(rdflib_graph.query(t)))
                # The server closes a connection that is idle for as long as rdflib can take.
                client = Client(port)
                cached_time, _ = time_call(client.execute_query, text)
                uncached_time, body = time_call(client.execute_query, make_uncached(text))
                assert len(parse_rows(body)) == len(rdflib_rows), name
                samples.append((uncached_time, cached_time, rdflib_time))
            uncached_time, cached_time, rdflib_time = (1000 * median(column) for column in zip(*samples, strict=True))
            yield Figure(
                f"`{name}`, {len(rdflib_rows):,} rows",
                f"{uncached_time:.1f} ms; {cached_time:.1f} ms when cached",
                f"rdflib, in memory: {rdflib_time:,.0f} ms",
                f"{rdflib_time / uncached_time:.0f}; {rdflib_time / cached_time:,.0f}",
                "20",
            )
