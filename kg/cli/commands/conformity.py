"""The `assess`, `assessments` and `conformity` commands."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import kg
from kg.cli.commands.transpose import OutputFormatOption, resolve_format, write_table
from kg.cli.console import print_message
from kg.cli.options import FORMAT, GraphOption
from kg.cli.table_renderer import print_rows
from kg.core.atomic_write import validate_output_path
from kg.core.types import DEFAULT_GRAPH_DIRECTORY

_DIRECTIVE = Argument(help="Key or IRI of the directive.")
_COUNTRY = Argument(help="Code or name of the country, or the key of one of its acts.")
_ASSESSMENT_HELP = "full, partial, incorrect, not-transposed, option-not-used, not-applicable or undecided."


def assess_provision(
    directive: Annotated[str, _DIRECTIVE],
    country: Annotated[str, _COUNTRY],
    directive_provision: Annotated[str, Argument(help="Provision label, such as 4.2.")],
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    assessment: Annotated[str | None, Option(metavar="WORD", help=_ASSESSMENT_HELP)] = None,
    comment: Annotated[str | None, Option(metavar="TEXT", help="Text that replaces the current comment.")] = None,
) -> None:
    """Record how a country transposes a provision of a directive."""
    result = kg.assess(directive, country, directive_provision, assessment=assessment, comment=comment, graph=graph)
    print_message(f"Saved: {result.assessment if result.assessed_by.startswith('person') else 'not assessed'}.")


def list_assessments(
    directive: Annotated[str, _DIRECTIVE],
    country: Annotated[str | None, _COUNTRY] = None,
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    output_format: Annotated[Literal["table", "csv"], FORMAT] = "table",
) -> None:
    """List the coverage and the assessment of a directive's provisions in each country."""
    print_rows(kg.Assessment._fields, kg.assessments(directive, country, graph=graph), output_format)


def write_conformity_table(
    directive: Annotated[str, _DIRECTIVE],
    country: Annotated[str, _COUNTRY],
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    output_format: OutputFormatOption = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Output file.")] = None,
) -> None:
    """Write the reviewed table of a directive and all of a country's acts."""
    output_format = resolve_format(output_format, output)
    if output:
        validate_output_path(output, [])
    write_table(kg.conformity(directive, country, graph=graph), output_format, output)
