"""Find the provision that a row of an exported table shows, from its label and the digest of its text."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import get_args

from kg.storage.act_text import ActText, format_provision_path
from legislation.errors import InputError
from similarity.units import Level, Unit, extract_units


class ProvisionResolver:
    """Resolves the rows of one act. The digest distinguishes provisions with equal labels, and detects a change."""

    def __init__(self, text: ActText, compute_digest: Callable[[str], str]) -> None:
        self._text, self._compute_digest = text, compute_digest

    def resolve_path(self, label: str, digest: str) -> str:
        """Return the path of the provision, or raise `InputError`. An empty `digest` accepts any text."""
        text = self._text
        if not digest:
            return text.resolve_path(label)
        for path in self._paths_by_label.get(label, ()):
            if self._compute_digest(text.get_full_text(path)) == digest:
                return path
        # `transpose` shows the text of a unit, which can include an annex or omit inserted text.
        for unit in self._units_by_label.get(label, ()):
            if self._compute_digest(unit.text) == digest:
                if (path := format_provision_path(unit.address)) in text:
                    return path
                raise InputError(
                    f"a graph cannot record a review of the point {label!r}; export the table by paragraph"
                )
        raise InputError(f"{text.act.key} no longer has the exported text of {label!r}; export the table again")

    @cached_property
    def _paths_by_label(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in (*self._text.index_by_path, *self._text.insertions):
            paths[self._text.get_label(path)].append(path)
        return paths

    @cached_property
    def _units_by_label(self) -> dict[str, list[Unit]]:
        units = defaultdict(list)
        for level in get_args(Level):
            for unit in extract_units(self._text.act, level):
                units[unit.label].append(unit)
        return units
