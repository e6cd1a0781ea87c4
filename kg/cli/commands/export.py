"""The `export` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg.api.export import Subset, export
from kg.cli.console import print_message
from kg.cli.options import GraphOption
from kg.core.types import DEFAULT_GRAPH_DIRECTORY


def export_graph(
    file: Annotated[Path, Argument(help="Output file: .nt, .nq, .ttl, .jsonld or .rdf, optionally with .gz.")],
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    only: Annotated[Subset | None, Option(case_sensitive=False, help="Export only this data set.")] = None,
) -> None:
    """Write the graph as one RDF file."""
    print_message(f"Wrote {export(file, graph=graph, only=only)}.")
