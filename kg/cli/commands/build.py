"""The `build` and `remove` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import kg
from kg.cli import options
from kg.cli.console import print_build_summary, show_progress
from kg.core.types import DEFAULT_GRAPH_DIRECTORY


def expand_pair_options(arguments: list[str]) -> list[str]:
    """Rewrite `--pair A B` as `--pair A --pair B`, because Typer has no repeatable option with two values."""
    expanded = []
    for index, argument in enumerate(arguments):
        is_second_value = index >= 2 and arguments[index - 2] == "--pair" and not argument.startswith("--")
        expanded += ["--pair", argument] if is_second_value else [argument]
    return expanded


def build_graph(
    paths: Annotated[list[Path] | None, Argument(help="Files, directories or archives.")] = None,
    graph: options.GraphOption = DEFAULT_GRAPH_DIRECTORY,
    targets: options.TargetsOption = None,
    pair: Annotated[
        list[str] | None, Option(metavar="DIRECTIVE ACT", help="Acts to compare, by key, IRI or file; repeatable.")
    ] = None,
    base_iri: Annotated[str | None, Option(metavar="IRI", help="Base of the IRIs that the graph creates.")] = None,
    matcher: options.MatcherOption = None,
    models: options.ModelsOption = None,
    private_persons: Annotated[
        bool | None,
        Option(
            "--private-persons/--no-private-persons", help="Give private persons entities and references. Default: no."
        ),
    ] = None,
    language: options.LanguageOption = None,
    jurisdiction: options.JurisdictionOption = None,
    key: options.KeyOption = None,
    jobs: Annotated[int | None, Option(metavar="N", help="Number of processes. Default: one per core.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Dask scheduler to run the tasks on.")] = None,
    repair: Annotated[bool, Option("--repair", help="Check every stored file, and recreate the damaged ones.")] = False,
) -> None:
    """Add acts to a graph, or replace them."""
    if not (paths or targets or pair or base_iri or matcher or models or repair or private_persons is not None):
        raise kg.UsageError("specify the files, directories or archives to build from")
    pairs = _group_pairs(pair or [])
    with show_progress() as progress:
        summary = kg.build(
            paths or [],
            graph=graph,
            targets=targets or [],
            pairs=pairs,
            base_iri=base_iri,
            matcher=matcher,
            models=models or [],
            private_persons=private_persons,
            language=language,
            jurisdiction=jurisdiction,
            key=key,
            jobs=jobs,
            scheduler=scheduler,
            repair=repair,
            progress=progress,
        )
    print_build_summary(summary)
    raise Exit(0 if summary.ok else 1)


def remove_acts(
    acts: Annotated[list[str] | None, Argument(help="Keys or IRIs.")] = None,
    graph: options.GraphOption = DEFAULT_GRAPH_DIRECTORY,
    targets: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Target file to remove, by path or name; repeatable.")
    ] = None,
    pair: Annotated[
        list[str] | None, Option(metavar="DIRECTIVE ACT", help="Acts to stop comparing; repeatable.")
    ] = None,
) -> None:
    """Remove acts, target files or pairs from a graph."""
    if not (acts or targets or pair):
        raise kg.UsageError("specify the acts, --targets or --pair to remove")
    pairs = _group_pairs(pair or [])
    with show_progress() as progress:
        summary = kg.remove(acts or [], graph=graph, targets=targets or [], pairs=pairs, progress=progress)
    print_build_summary(summary)
    raise Exit(0 if summary.ok else 1)


def _group_pairs(values: list[str]) -> list[tuple[str, str]]:
    if len(values) % 2:
        raise kg.UsageError(f"--pair takes a directive and an act, got {' '.join(values)}")
    return list(zip(values[::2], values[1::2], strict=True))
