"""The `consolidate` command."""

import sys
from typing import Annotated, Literal

from typer import Argument, Option

import kg
from kg.cli.console import print_message, print_warning
from kg.cli.options import FORMAT, GraphOption
from kg.core.types import DEFAULT_GRAPH_DIRECTORY


def consolidate_act(
    base: Annotated[str, Argument(help="The act's file, or its key or IRI in the graph.")],
    amending: Annotated[
        list[str] | None, Argument(help="Files or keys of amending acts. Default: all that are in the graph.")
    ] = None,
    date: Annotated[
        str | None, Option("--date", metavar="DATE", help="Date of the text. Default: apply every amendment.")
    ] = None,
    output_format: Annotated[Literal["text", "json", "html", "akn"], FORMAT] = "text",
    act: Annotated[str | None, Option(metavar="KEY", help="Act to amend, if the file has several.")] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="Language version, if the graph has several.")] = None,
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
) -> None:
    """Compute the text of an act after its amendments."""
    consolidated = kg.consolidate(base, amending or (), date=date, act=act, language=language, graph=graph)
    sys.stdout.write(kg.format_consolidation(consolidated, output_format))
    for warning in consolidated.warnings:
        print_warning(warning)
    print_message(consolidated.notice)
