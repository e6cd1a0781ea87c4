"""Argument types and defaults that the API functions share."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

type PathArgument = str | os.PathLike[str]
type PathArguments = PathArgument | Iterable[PathArgument]
# Called with the name of the stage, the completed count, and the total count or None if it is unknown.
type ProgressCallback = Callable[[str, int, int | None], None]

DEFAULT_GRAPH_DIRECTORY = Path("graph")


def to_paths(paths: PathArguments) -> list[Path]:
    """Convert one path, or an iterable of paths, to a list."""
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def ignore_progress(stage: str, done: int, total: int | None) -> None:
    """Do nothing. This is the default `ProgressCallback`."""
