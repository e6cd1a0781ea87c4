"""Reads the acts in a file, directory or archive."""

from collections.abc import Callable, Iterator
from pathlib import Path

from kg.core.types import PathArgument
from legislation.errors import InputError, UsageError
from legislation.model import Act
from legislation.reader.acts import read_acts
from legislation.reader.overrides import Overrides
from legislation.reader.sources import SourceFinder


def read_act_files(
    path: PathArgument,
    *,
    language: str | None = None,
    jurisdiction: str | None = None,
    key: str | None = None,
    on_failure: Callable[[str], None] | None = None,
) -> list[Act]:
    """Return the acts in `path`. The options are those of `kg.read`."""
    return list(iterate_acts(path, Overrides(language, jurisdiction, key), on_failure))


def iterate_acts(path: PathArgument, overrides: Overrides, on_failure: Callable[[str], None] | None) -> Iterator[Act]:
    """Yield the acts in `path`, then pass each error message to `on_failure`, or raise `InputError` at the first."""
    finder = SourceFinder()
    for index, source in enumerate(finder.find_sources([Path(path)])):
        if overrides.key and index:
            raise UsageError(f"key {overrides.key!r} identifies one act, but {path} contains more than one file")
        try:
            yield from read_acts(source.data, source.display_path, overrides, source.companions)
        except InputError as error:
            finder.failures.append(str(error))
        if finder.failures and not on_failure:
            break
    for failure in finder.failures:
        if not on_failure:
            raise InputError(failure)
        on_failure(failure)
