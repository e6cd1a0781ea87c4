"""The `validate` command."""

from typer import Exit

import kg
from kg.cli.console import print_message, show_progress
from kg.cli.options import GraphOption
from kg.core.types import DEFAULT_GRAPH_DIRECTORY

_MAX_PROBLEM_COUNT = 100


def validate_graph(graph: GraphOption = DEFAULT_GRAPH_DIRECTORY) -> None:
    """Check a graph against the SHACL shapes, and check its references' offsets."""
    with show_progress() as progress:
        validation = kg.validate(graph=graph, progress=progress)
    for problem in validation.problems[:_MAX_PROBLEM_COUNT]:
        print(problem)
    if len(validation.problems) > _MAX_PROBLEM_COUNT:
        print_message(f"Only the first {_MAX_PROBLEM_COUNT} problems are shown.")
    print_message(validation)
    raise Exit(0 if validation.ok else 1)
