"""An operation before its act is known, and the locating of a predicate's references."""

from typing import NamedTuple

from legislation.amendments.model import OperationType, Path, Position, Step
from legislation.amendments.paths import get_rank, join_paths
from legislation.amendments.phrases import Phrase, Reference

UNPARSED = "the instruction could not be parsed"
NO_WORDING = "the new wording is not in the instruction"
NUMBER_MISMATCH = "the numbers in the new wording differ from those in the instruction"
_MAX_LOCATION_COUNT = 1000
_ARTICLE_RANK = get_rank(Step("article"))


class Draft(NamedTuple):
    """The fields of an `Operation` and its `Target` that one predicate determines."""

    type: OperationType
    reference: Reference
    wording: str = ""
    words: str = ""
    position: Position = ""
    anchor: Path = ()
    new_number: Step | None = None
    exceptions: tuple[Path, ...] = ()
    is_inline: bool = False
    problem: str = ""
    next_words: str = ""


def join_references(outer: Reference, inner: Reference) -> Reference:
    """Return `inner` within `outer`."""
    if not inner.act_kind:
        return outer._replace(path=join_paths(outer.path, inner.path))
    if outer.act_kind and (not inner.path or get_rank(inner.path[0]) <= _ARTICLE_RANK):
        return inner
    return inner._replace(path=join_paths(outer.path, inner.path))


def locate_phrases(locations: list[Reference], phrases: list[Phrase]) -> list[Reference]:
    """Return each combination of one of `locations` with one reference of each of `phrases`, outermost first."""
    for phrase in sorted((phrase for phrase in phrases if phrase.references), key=_get_phrase_rank):
        combinations = (join_references(outer, inner) for outer in locations for inner in phrase.references)
        locations = list(combinations)[:_MAX_LOCATION_COUNT]
    return locations


def locate_list(location: Reference, phrases: list[Phrase]) -> list[Reference]:
    """Return each reference of `phrases` within `location`."""
    return [join_references(location, reference) for phrase in phrases for reference in phrase.references]


def _get_phrase_rank(phrase: Phrase) -> int:
    path = phrase.references[0].path
    return get_rank(path[0]) if path else -1
