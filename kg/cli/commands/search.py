"""The `search` command."""

import json
from typing import Annotated, Literal

from typer import Argument, Option

import kg
from kg.cli.console import print_message, show_progress
from kg.cli.options import FORMAT, GraphOption
from kg.cli.table_renderer import print_rows, truncate_text
from kg.core.types import DEFAULT_GRAPH_DIRECTORY


def search_acts(
    directive: Annotated[str, Argument(help="The directive's file, or its key or IRI in the graph.")],
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    limit: Annotated[int, Option(metavar="N", help="Maximum number of acts per language.")] = 10,
    output_format: Annotated[Literal["table", "csv", "json"], FORMAT] = "table",
) -> None:
    """Rank the graph's national acts that may transpose a directive."""
    with show_progress() as progress:
        hits = kg.search(directive, graph=graph, limit=limit, progress=progress, report=print_message)
    if output_format == "json":
        print(json.dumps([hit._asdict() for hit in hits], ensure_ascii=False))
    else:
        rows = hits if output_format == "csv" else [hit._replace(title=truncate_text(hit.title)) for hit in hits]
        print_rows(kg.Hit._fields, rows, output_format)
