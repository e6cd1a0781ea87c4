"""The `publish` command."""

from typing import Annotated

from typer import Argument, Option

import kg
from kg.api.publish import DEFAULT_CHUNK_MEGABYTES
from kg.cli.console import print_message, show_progress
from kg.cli.options import GraphOption
from kg.core.types import DEFAULT_GRAPH_DIRECTORY


def publish_graph(
    url: Annotated[str, Argument(help="URL of a SPARQL Graph Store, such as http://host:7878/store.")],
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    named_graph: Annotated[str | None, Option(metavar="IRI", help="Write to this graph, not the default one.")] = None,
    replace: Annotated[bool, Option("--replace", help="Also replace triples that nomokg did not write.")] = False,
    chunk_size: Annotated[float, Option(metavar="MB", help="Maximum size of one request.")] = DEFAULT_CHUNK_MEGABYTES,
) -> None:
    """Upload the graph to another server, replacing its previous version."""
    with show_progress() as progress:
        graph_url = kg.publish(
            url, graph=graph, named_graph=named_graph, replace=replace, chunk_size=chunk_size, progress=progress
        )
    print_message(f"Published to {graph_url}.")
