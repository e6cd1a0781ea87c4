"""The `query` command."""

from typing import Annotated, Literal

from typer import Argument, Option

import kg
from kg.cli.options import FORMAT, GraphOption
from kg.cli.table_renderer import print_rows
from kg.core.types import DEFAULT_GRAPH_DIRECTORY


def run_query(
    question: Annotated[str | None, Argument(help="Name of a query, path of a query file, or SPARQL text.")] = None,
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    param: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="An IRI, key or label; repeatable.")] = None,
    output_format: Annotated[Literal["table", "csv", "json"], FORMAT] = "table",
    list_names: Annotated[bool, Option("--list", help="List the named queries.")] = False,
) -> None:
    """Run a named query, or your own SPARQL."""
    if list_names:
        return _print_named_queries()
    if question is None:
        raise kg.UsageError("specify a query; `nomokg query --list` lists the names")
    params: dict[str, str] = {}
    for assignment in param or []:
        name, separator, value = assignment.partition("=")
        if not separator or name.lstrip("?$") in params:
            raise kg.UsageError(f"--param {assignment}: expected NAME=VALUE, once for each name")
        params[name.lstrip("?$")] = value
    return print_answer(kg.query(question, params, graph=graph), output_format)


def _print_named_queries() -> None:
    for name, definition in kg.named_queries().items():
        print(f"{name}\n    {definition.description}")
        for parameter in definition.parameters.values():
            suffix = "" if parameter.is_required else " (optional)"
            print(f"    --param {parameter.name}=...  {parameter.description}{suffix}")


def print_answer(answer: kg.Answer, output_format: str) -> None:
    if answer.triples is not None:
        print(answer.triples, end="")
    elif output_format == "json":
        print(answer.json)
    elif answer.boolean is not None:
        print(str(answer.boolean).lower())
    else:
        print_rows(answer.variables, ([*row.values()] for row in answer.rows), output_format)
