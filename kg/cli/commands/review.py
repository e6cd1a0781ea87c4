"""The `review` and `reviews` commands."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import kg
from kg.cli.console import print_message
from kg.cli.options import FORMAT, GraphOption
from kg.cli.table_renderer import print_rows
from kg.core.types import DEFAULT_GRAPH_DIRECTORY
from legislation.text.messages import format_count


def review_match(
    directive: Annotated[str, Argument(help="Key or IRI of the directive.")],
    act: Annotated[str, Argument(help="Key or IRI of the national act.")],
    directive_provision: Annotated[str, Argument(help="Provision label, such as 4.2.")],
    national_provision: Annotated[str | None, Argument(help="Provision label; optional for a note.")] = None,
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    verdict: Annotated[str | None, Option(metavar="WORD", help="accepted, rejected or undecided.")] = None,
    note: Annotated[str | None, Option(metavar="TEXT", help="Text that replaces the current note.")] = None,
) -> None:
    """Accept, reject, add or annotate a transposition match."""
    review = kg.review(directive, act, directive_provision, national_provision, verdict=verdict, note=note, graph=graph)
    print_message(f"Saved: {review.status}.")


def import_workbook(
    file: Annotated[Path, Argument(help="An XLSX table from `conformity`, `transpose` or the explorer.")],
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
) -> None:
    """Save the decisions, assessments and comments that were edited in a spreadsheet."""
    try:
        result = kg.import_reviews(file, graph=graph)
    except kg.ConflictError as error:
        remedy = "enter the saved value, or export the table again"
        raise kg.InputError(f"{file}: nothing was imported: {error}; {remedy}") from error
    decisions = format_count(result.decision_count, "decision")
    print_message(
        f"Saved {decisions}, and the assessment or comment of {format_count(result.assessment_count, 'provision')}."
    )


def list_reviews(
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    output_format: Annotated[Literal["table", "csv"], FORMAT] = "table",
    gold: Annotated[Path | None, Option(metavar="DIR", help="Also write the accepted matches, for training.")] = None,
) -> None:
    """List the review decisions on matches."""
    print_rows(kg.Review._fields, kg.reviews(gold=gold, graph=graph), output_format)
