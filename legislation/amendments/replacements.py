"""Converts a predicate such as "X is replaced by Y" to drafts of operations."""

import re
from collections.abc import Iterator

from legislation.amendments.drafts import NO_WORDING, NUMBER_MISMATCH, Draft, locate_list
from legislation.amendments.model import Step
from legislation.amendments.paths import NUMBERED_KINDS, normalize_name
from legislation.amendments.phrases import Reference
from legislation.amendments.predicates import Predicate
from legislation.amendments.wording import WordingItem, WordingParser


def draft_replacements(predicate: Predicate, location: Reference, parser: WordingParser) -> Iterator[Draft]:
    # "The substitution of Y for X" names the new text first.
    old_role, new_role = ("for", "object") if predicate.phrases["for"] else ("object", "by")
    old_quotes = predicate.get_quotes(old_role)
    new_quotes = predicate.get_quotes(new_role) or ([predicate.block.value] if predicate.block else [])
    subjects = locate_list(location, predicate.phrases[old_role]) or [location]
    if predicate.phrases["except"]:
        return
    if old_quotes and len(new_quotes) in (1, len(old_quotes)):
        for subject in subjects:
            for old, new in zip(old_quotes, new_quotes * len(old_quotes), strict=False):
                yield Draft("replace", subject, new, old, predicate.get_edge(), is_inline=True)
    elif not predicate.names_words(old_role) and not predicate.get_position() and len(new_quotes) < 2:
        if not new_quotes:
            yield from (Draft("replace", subject, problem=NO_WORDING) for subject in subjects)
        elif predicate.get_references(old_role) or not predicate.phrases["in"]:
            yield from _replace_provisions(subjects, new_quotes[0], parser)


def draft_restatement(predicate: Predicate, location: Reference, parser: WordingParser) -> Iterator[Draft]:
    """Treat "is amended as follows" as a replacement, if the provision's new wording follows."""
    block, subjects = predicate.block, locate_list(location, predicate.phrases["object"])
    if block and subjects and all(subject.path for subject in subjects):
        items = parser.split_items(block.value, subjects[0].path[-1].kind)
        if block.kind != "unquoted_block" or (items and items[0].step):
            yield from _replace_provisions(subjects, block.value, parser)


def _replace_provisions(subjects: list[Reference], wording: str, parser: WordingParser) -> Iterator[Draft]:
    subjects = _merge_consecutive(subjects)
    last = subjects[-1].path[-1] if subjects[-1].path else Step("")
    if last.kind == "division" and len(subjects) == 1:
        yield Draft("replace", subjects[0], wording)
        return
    items = parser.split_items(wording, last.kind) if last.kind in NUMBERED_KINDS and last.name else []
    subjects_by_name = {normalize_name(subject.path[-1].name): subject for subject in subjects if subject.path}
    if last.kind == "article" and items[1:] and not items[0].step:
        # A division's heading precedes the first article.
        del items[0]
    if len(subjects) == 1 and not (items and items[0].step):
        yield Draft("replace", subjects[0], wording)
    elif len(subjects_by_name) == len(subjects) and _can_pair_items(subjects_by_name, items, wording):
        yield from _pair_items(subjects_by_name, items)
    else:
        yield from (Draft("replace", subject, wording, problem=NUMBER_MISMATCH) for subject in subjects)


def _get_name(item: WordingItem) -> str:
    return normalize_name(item.step.name) if item.step else ""


def _can_pair_items(subjects_by_name: dict[str, Reference], items: list[WordingItem], wording: str) -> bool:
    """Return whether `items` start with a subject, and no other subject's number is inside a line of `wording`.

    Such a number shows that the copy lost a line break, and not that the subject is removed.
    """
    names = [_get_name(item) for item in items]
    missing = "|".join(re.escape(name) for name in subjects_by_name if name not in names) or "(?!)"
    is_inline = re.search(rf"(?i)[.;] (?:[^\s\d]{{1,9}} )?\(?(?:{missing})[.)] ", wording)
    return bool(names) and names[0] in subjects_by_name and not is_inline


def _pair_items(subjects_by_name: dict[str, Reference], items: list[WordingItem]) -> Iterator[Draft]:
    """Replace each subject by the item with its number. Other items are inserted, and other subjects removed."""
    previous = next(iter(subjects_by_name.values()))
    for item in items:
        if subject := subjects_by_name.pop(_get_name(item), None):
            yield Draft("replace", subject, item.text)
            previous = subject
        elif item.step:
            subject = previous._replace(path=(*previous.path[:-1], item.step))
            yield Draft("insert", subject, item.text, position="after", anchor=previous.path)
            previous = subject
    for subject in subjects_by_name.values():
        yield Draft("repeal" if subject.path[-1].kind == "article" else "delete", subject)


def _merge_consecutive(subjects: list[Reference]) -> list[Reference]:
    """Return "the second and third subparagraphs" as one range, because their new wording cannot be divided."""
    if len(subjects) < 2 or not all(subject.path and subject.path[-1].ordinal for subject in subjects):
        return subjects
    *parent, first = subjects[0].path
    expected = [(*parent, first._replace(ordinal=first.ordinal + index)) for index in range(len(subjects))]
    if [subject.path for subject in subjects] != expected:
        return subjects
    return [subjects[0]._replace(path=(*parent, first._replace(last_name=str(expected[-1][-1].ordinal))))]
