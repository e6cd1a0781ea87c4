"""The `find` command."""

import json
from typing import Annotated, Literal

from typer import Argument, Option

import kg
from kg.cli.console import print_message, show_progress
from kg.cli.options import FORMAT, GraphOption
from kg.cli.table_renderer import print_rows
from kg.core.types import DEFAULT_GRAPH_DIRECTORY

_COLUMNS = {
    "table": ("act", "provision", "snippet"),
    "csv": ("act", "provision", "language", "date", "score", "snippet", "iri"),
}


def find_provisions(
    text: Annotated[str, Argument(help="The words to find. Put a phrase in double quotes.")],
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    jurisdiction: Annotated[
        str | None, Option("--jurisdiction", "--state", metavar="CODE", help="Only acts of this state, or of the EU.")
    ] = None,
    act_type: Annotated[str | None, Option("--type", metavar="TYPE", help="Only acts of this type, as in law.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="Only acts of this date or year, or later.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Only acts of this date or year, or earlier.")] = None,
    entity: Annotated[str | None, Option(metavar="NAME", help="Only acts that mention this name or IRI.")] = None,
    limit: Annotated[int, Option(metavar="N", help="Maximum number of provisions.")] = 20,
    output_format: Annotated[Literal["table", "csv", "json"], FORMAT] = "table",
) -> None:
    """Search the text of the graph's provisions."""
    with show_progress() as progress:
        hits = kg.find(
            text,
            graph=graph,
            jurisdiction=jurisdiction,
            type=act_type,
            since=since,
            until=until,
            entity=entity,
            limit=limit,
            progress=progress,
        )
    if output_format == "json":
        print(json.dumps([hit._asdict() for hit in hits], ensure_ascii=False))
    else:
        columns = _COLUMNS[output_format]
        print_rows(columns, ([getattr(hit, name) for name in columns] for hit in hits), output_format)
    if len(hits) == limit:
        print_message(f"note: the result is limited to {limit}; a larger --limit may show more provisions")
