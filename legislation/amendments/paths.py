"""Building, comparing and combining the paths of targets."""

import re

from legislation.amendments.model import Path, Step
from legislation.language import Language
from legislation.structure.labels import parse_article_number, parse_item_number
from legislation.text.normalization import fold_text

NUMBERED_KINDS = ("article", "paragraph", "point")
# The other kinds can contain each other in any order: a point can have subparagraphs, and a subparagraph points.
_RANKS = {"annex": 0, "division": 1, "article": 2, "paragraph": 3, "sentence": 5}
_INNER_RANK = 4


def create_step(kind: str, printed_number: str, language: Language) -> Step:
    """Return the step for the unit of `kind` that has `printed_number`."""
    if kind == "article":
        _, label, name = parse_article_number(printed_number, language)
    else:
        number_suffix = language.structure.get("number_ending", "(?!)")
        _, label, name = parse_item_number(kind, re.sub(rf"(?<=[\dI])(?:{number_suffix})\b", "", printed_number))
    return Step(kind, name, label=label)


def normalize_name(name: str) -> str:
    """Return a key under which spellings of one number are equal: "2-bis" and "2 BIS", but not "13-2" and "132"."""
    return re.sub(r"[^\w.-]|(?<!\d)[.-]|[.-](?!\d)", "", fold_text(name))


def get_rank(step: Step) -> int:
    """Return a number that is lower for a unit that contains others."""
    return _RANKS.get(step.kind, _INNER_RANK)


def sort_path(path: Path) -> Path:
    """Return `path` from the outermost unit inwards. An article's number is unique, so its division is omitted."""
    has_article = any(step.kind == "article" for step in path)
    return tuple(sorted((step for step in path if not (has_article and step.kind == "division")), key=get_rank))


def join_paths(outer: Path, inner: Path) -> Path:
    """Return `inner` within `outer`. If `inner` names a level again, it replaces that level and those below it."""
    if not inner:
        return outer
    first = inner[0]
    for index, step in enumerate(outer):
        is_same_level = step.kind == first.kind and (step.kind not in ("point", "division") or step == first)
        if is_same_level or get_rank(step) > get_rank(first):
            return sort_path(outer[:index] + inner)
    return sort_path(outer + inner)


def contains_path(outer: Path, inner: Path) -> bool:
    """Return whether the unit at `outer` is, or contains, the unit at `inner`."""
    return [step[:3] for step in outer] == [step[:3] for step in inner[: len(outer)]]
