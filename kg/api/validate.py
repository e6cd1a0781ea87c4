"""The `validate` command."""

from dataclasses import dataclass
from functools import partial
from itertools import batched
from pathlib import Path

from pyoxigraph import NamedNode

from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument, ProgressCallback, ignore_progress
from kg.executors.protocol import SharedFiles
from kg.executors.task_runner import TaskRunner
from kg.storage.graph_directory import GraphDirectory
from kg.storage.integrity import find_storage_problems
from legislation.text.messages import format_count
from ontology.namespaces import RDF

# pySHACL holds its input in memory, so resources are validated in batches.
_BATCH_SIZE = 4000
_MIN_PARALLEL_RESOURCE_COUNT = 40_000


@dataclass(frozen=True)
class Validation:
    """The result of `validate`.

    Attributes:
        resources: The number of resources that were checked.
        problems: A message for each problem, sorted. Each starts with the resource's IRI or the damaged file's path.
    """

    resources: int
    problems: list[str]

    @property
    def ok(self) -> bool:
        """True if there are no problems."""
        return not self.problems

    def __str__(self) -> str:
        outcome = "Valid" if self.ok else format_count(len(self.problems), "problem")
        if not (self.ok or self.resources):
            return f"{outcome} in the graph's files; shapes and offsets were not checked."
        return f"{outcome}: shapes and offsets checked on {format_count(self.resources, 'resource')}."


def validate(
    *, graph: PathArgument = DEFAULT_GRAPH_DIRECTORY, progress: ProgressCallback = ignore_progress
) -> Validation:
    """Check a graph's files for damage, its triples against the SHACL shapes, and its references' offsets.

    If a file is damaged, the triples are not checked.

    Args:
        graph: The graph directory.
        progress: Called with the stage name, the number of resources checked, and their total.

    Returns:
        The number of resources checked and the problems found. An invalid graph raises no exception.

    Raises:
        InputError: `graph` does not contain a readable graph.
    """
    directory, resource_count, problems = GraphDirectory(Path(graph)), 0, set[str]()
    with directory.lease_current_version() as version, TaskRunner() as runner:
        if storage_problems := find_storage_problems(directory, version):
            return Validation(0, sorted(storage_problems))
        type_quads = directory.open_store(version).quads_for_pattern(None, NamedNode(RDF + "type"), None)
        iris = dict.fromkeys(quad.subject.value for quad in type_quads if isinstance(quad.subject, NamedNode))
        batches = map(list, batched(iris, _BATCH_SIZE, strict=False))
        tasks = ((len(batch), partial(_validate_batch, str(version / "store"), batch)) for batch in batches)
        for batch_count, batch_problems in runner.run_tasks(tasks, _MIN_PARALLEL_RESOURCE_COUNT):
            resource_count += batch_count
            problems.update(batch_problems)
            progress("Validating", resource_count, len(iris))
    return Validation(resource_count, sorted(problems))


def _validate_batch(store_path: str, iris: list[str], _: SharedFiles) -> tuple[int, list[str]]:
    # Imported here because pySHACL and rdflib are slow to load.
    from kg.rdf.validation import validate_resources

    return validate_resources(store_path, iris)
