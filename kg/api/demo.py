"""`demo`: build the invented example acts and run some queries on them."""

from pathlib import Path
from typing import NamedTuple

from kg.api.build import build
from kg.api.query import Answer, query
from kg.core.types import PathArgument, ProgressCallback, ignore_progress
from kg.pipeline.summary import BuildSummary
from kg.storage.graph_directory import GraphDirectory
from legislation.errors import InputError
from queries import named_queries

# Differs from the default graph directory, so that invented acts are not added to a real graph.
DEMO_GRAPH_DIRECTORY = Path("demo-graph")
# A wheel contains the examples inside the `kg` package; a checkout has them in the repository root.
_PACKAGED_EXAMPLES = Path(__file__).parents[1] / "examples"
EXAMPLES_DIRECTORY = _PACKAGED_EXAMPLES if _PACKAGED_EXAMPLES.is_dir() else Path(__file__).parents[2] / "examples"
_DEMO_QUERIES = ("acts", "cited-by", "acts-by-municipality", "correlation-table", "unmatched-articles")


class DemoResult(NamedTuple):
    """The result of `demo`.

    Attributes:
        summary: The summary of the build.
        answers: The answer to each query, by the query's name.
    """

    summary: BuildSummary
    answers: dict[str, Answer]


def demo(*, graph: PathArgument = DEMO_GRAPH_DIRECTORY, progress: ProgressCallback = ignore_progress) -> DemoResult:
    """Build the invented example acts, and run some named queries with their example parameters.

    Args:
        graph: The directory in which to build the graph.
        progress: Called with the stage, the completed count, and the total count or None.

    Returns:
        The build's `summary`, and the `answers` by query name.

    Raises:
        InputError: `graph` contains acts other than the examples.
    """
    acts = sorted((EXAMPLES_DIRECTORY / "acts").iterdir())
    source_names = {Path(source_path).name for source_path in GraphDirectory(Path(graph)).read_manifest().sources}
    if not source_names <= {path.name for path in acts}:
        raise InputError(f"{graph}: contains real acts, and the demo's are invented; specify another directory")
    targets = sorted((EXAMPLES_DIRECTORY / "targets").iterdir())
    summary = build(acts, graph=graph, targets=targets, progress=progress)
    answers = {name: query(name, named_queries()[name].example, graph=graph) for name in _DEMO_QUERIES}
    return DemoResult(summary, answers)
