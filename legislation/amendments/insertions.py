"""Converts a predicate such as "X is inserted after Y" to drafts of operations."""

from collections.abc import Iterator

from legislation.amendments.drafts import NO_WORDING, NUMBER_MISMATCH, Draft, join_references, locate_list
from legislation.amendments.model import Path, Step
from legislation.amendments.paths import NUMBERED_KINDS, get_rank, normalize_name
from legislation.amendments.phrases import Phrase, Reference
from legislation.amendments.predicates import Predicate
from legislation.amendments.wording import WordingItem, WordingParser, split_item_number

_ANCHOR_ROLES = ("after", "before", "between")


def draft_insertions(predicate: Predicate, location: Reference, parser: WordingParser) -> Iterator[Draft]:
    container_phrases, new_phrases = _split_objects(predicate)
    quotes = [quote for phrase in new_phrases for quote in phrase.quotes]
    wording = predicate.block.value if predicate.block else quotes[0] if len(quotes) == 1 else ""
    anchor_quotes = predicate.get_quotes(*_ANCHOR_ROLES)
    new_references = [reference for phrase in new_phrases for reference in phrase.references]
    names_words = any(phrase.names_words for phrase in new_phrases)
    for container in locate_list(location, container_phrases) or [location]:
        if not wording:
            anchors = predicate.get_references(*_ANCHOR_ROLES)
            outer = join_references(container, anchors[0]) if anchors else container
            sibling = outer._replace(path=(*outer.path[:-1], *(Step(step.kind) for step in outer.path[-1:])))
            targets = locate_list(outer, new_phrases) or [sibling] * bool(anchors)
            yield from (Draft("insert", item, problem=NO_WORDING) for item in targets)
        elif anchor_quotes:
            next_words = anchor_quotes[-1] if predicate.phrases["between"] and anchor_quotes[1:] else ""
            for words in anchor_quotes[: 1 if next_words else None]:
                position = predicate.get_position()
                yield Draft("insert", container, wording, words, position, is_inline=True, next_words=next_words)
        elif names_words or (quotes and not new_references):
            if predicate.get_edge() or predicate.verb == "complete":
                yield Draft("insert", container, wording, position=predicate.get_edge() or "end", is_inline=True)
        else:
            yield from _insert_provisions(predicate, container, new_references, wording, parser)


def _split_objects(predicate: Predicate) -> tuple[list[Phrase], list[Phrase]]:
    """Return the phrases that name where the text goes, and those that name the new text."""
    objects = predicate.phrases["object"]
    if predicate.verb != "complete":
        return [], objects
    # In "Article 5 is supplemented by a paragraph", the subject is the location.
    if predicate.phrases["by"]:
        return objects, predicate.phrases["by"]
    return ([], objects) if len(objects) == 1 and objects[0].is_new else (objects[:1], objects[1:])


def _insert_provisions(
    predicate: Predicate, container: Reference, new_references: list[Reference], wording: str, parser: WordingParser
) -> Iterator[Draft]:
    anchors = predicate.get_references(*_ANCHOR_ROLES)
    anchor = join_references(container, anchors[0]) if anchors else Reference()
    named = new_references[0] if new_references else Reference()
    step = named.path[-1] if named.path else _infer_step(wording, anchor.path, predicate.verb, parser)
    number = split_item_number(wording)[0]
    if step.kind in ("paragraph", "subparagraph") and not step.name and number.lstrip("(")[:1].isalpha():
        # In Irish and British acts, "the following paragraph" can be a point.
        step = Step("point")
    if anchor.path:
        container = anchor._replace(path=anchor.path[:-1]) if _is_sibling(step, anchor.path[-1]) else anchor
    parent = join_references(container, named._replace(path=named.path[:-1]))
    position, anchor_path = predicate.get_position(), anchor.path

    if step.kind == "division":
        yield Draft("insert", parent._replace(path=(step,)), wording.partition("\n")[0])
        items, stated_names = [item for item in parser.split_items(wording, "article") if item.step], set()
    else:
        items = _split_new_items(wording, step.kind, parser)
        stated_names = {normalize_name(item.path[-1].name) for item in new_references if item.path} - {""}
    first_name = normalize_name((items[0].step or step).name) if items else ""
    is_mismatch = stated_names and (first_name not in stated_names or len(items) < len(stated_names))
    for item in items:
        path = _append_step(parent.path, item.step or step)
        problem = NUMBER_MISMATCH if is_mismatch else ""
        yield Draft("insert", parent._replace(path=path), item.text, "", position, anchor_path, problem=problem)
        position, anchor_path = "after", path


def _is_sibling(step: Step, anchor: Step) -> bool:
    return step.kind == anchor.kind or (get_rank(step) <= get_rank(anchor) and step.kind != "sentence")


def _append_step(parent: Path, step: Step) -> Path:
    """Return `step` within `parent`. An article or a paragraph follows another of its kind, and is never inside it."""
    if step.kind in ("article", "paragraph") and step.name:
        parent = tuple(other for other in parent if get_rank(other) < get_rank(step) and other.kind != "division")
    return (*parent, step)


def _split_new_items(wording: str, kind: str, parser: WordingParser) -> list[WordingItem]:
    items = parser.split_items(wording, kind) if kind in NUMBERED_KINDS else []
    if kind == "article" and items[1:] and not items[0].step:
        return items[1:]
    return items if items and items[0].step else [WordingItem(None, wording)]


def _infer_step(wording: str, anchor: Path, verb: str, parser: WordingParser) -> Step:
    """Return the kind of unit that "the following" denotes, from the form of `wording`."""
    if any(item.step for item in parser.split_items(wording, "article")[:2]):
        return Step("article")
    if anchor:
        return Step(anchor[-1].kind)
    if number := split_item_number(wording)[0]:
        return Step("paragraph" if number.lstrip("(")[0].isdigit() and number[-1] != "°" else "point")
    if not wording[0].isupper():
        return Step("indent" if wording[0] in "-–—" else "other")
    return Step("sentence" if verb == "complete" and "\n" not in wording else "subparagraph")
