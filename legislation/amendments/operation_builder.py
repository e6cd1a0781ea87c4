"""Converts one predicate to drafts of operations."""

from collections.abc import Callable, Iterator

from legislation.amendments.drafts import UNPARSED, Draft, locate_list, locate_phrases
from legislation.amendments.insertions import draft_insertions
from legislation.amendments.paths import contains_path, join_paths
from legislation.amendments.phrases import Reference
from legislation.amendments.predicates import Predicate
from legislation.amendments.replacements import draft_replacements, draft_restatement
from legislation.amendments.wording import WordingParser


def draft_operations(predicate: Predicate, location: Reference, parser: WordingParser) -> list[Draft]:
    """Return what `predicate` does at `location`. If any of its words is not understood, the type is "amend"."""
    blocking_roles = ["unknown", "partly", "other_verb", *["partly_in_aside"] * (predicate.verb == "delete")]
    is_understood = not any(predicate.phrases[role] for role in blocking_roles)
    # "In Annex I to Regulation A, Directive B is deleted" changes only Regulation A.
    names_other_act = any(_is_other_act(item, location) for item in predicate.get_references("object", "for"))
    function = _FUNCTIONS_BY_VERB.get(predicate.verb) if is_understood and not names_other_act else None
    drafts = list(function(predicate, location, parser)) if function else []
    return drafts or _draft_unparsed(predicate, location, names_other_act=names_other_act)


def _is_other_act(reference: Reference, location: Reference) -> bool:
    if not reference.act or not location.act or not location.path or reference.act_kind != "act":
        return False
    return reference.act.key != location.act.key and reference.act.is_cited and location.act_kind == "act"


def _draft_unparsed(predicate: Predicate, location: Reference, *, names_other_act: bool) -> list[Draft]:
    """Return an operation of unknown type on each unit that `predicate` names."""
    phrases = predicate.phrases
    subjects = locate_list(location, phrases["for"] or phrases["object"])
    subjects = subjects or locate_list(location, phrases["after"] + phrases["before"])
    if names_other_act or (location.act and predicate.names_words("object")):
        subjects = []
    return [Draft("amend", subject, problem=UNPARSED) for subject in subjects or [location]]


def _draft_deletions(predicate: Predicate, location: Reference, _: WordingParser) -> Iterator[Draft]:
    subjects = locate_list(location, predicate.phrases["object"])
    if quotes := predicate.get_quotes("object"):
        for subject in subjects or [location]:
            # One quotation can be part of another, so the longest is deleted first.
            for words in sorted(quotes, key=len, reverse=True):
                yield Draft("delete", subject, "", words, predicate.get_edge())
        return
    excepted = predicate.get_references("except")
    if predicate.get_position() or predicate.names_words("object") or not all(item.path for item in excepted):
        return
    if len(predicate.phrases["except"]) > len(excepted):
        return
    for subject in subjects:
        # In "Articles 1 to 9, except Article 4(2)", the exception concerns only Article 4.
        paths = (join_paths(subject.path, item.path) for item in excepted)
        exceptions = tuple(path for path in paths if contains_path(subject.path, path))
        if all(len(path) > len(subject.path) for path in exceptions):
            is_whole = not exceptions and [step.kind for step in subject.path] in ([], ["article"])
            yield Draft("repeal" if is_whole else "delete", subject, exceptions=exceptions)


def _draft_renumberings(predicate: Predicate, location: Reference, _: WordingParser) -> Iterator[Draft]:
    phrases = [*predicate.phrases["object"], *predicate.phrases["by"]]
    if not phrases or predicate.block or any(phrase.names_words for phrase in phrases):
        return
    subjects = locate_phrases([location], phrases[:-1])
    new_steps = [reference.path[-1] for reference in phrases[-1].references if reference.path]
    if len(subjects) == len(new_steps) and all(subject.path for subject in subjects):
        for subject, step in zip(subjects, new_steps, strict=True):
            yield Draft("renumber", subject, new_number=step)


_FUNCTIONS_BY_VERB: dict[str, Callable[[Predicate, Reference, WordingParser], Iterator[Draft]]] = {
    "amend": draft_restatement,
    "complete": draft_insertions,
    "delete": _draft_deletions,
    "insert": draft_insertions,
    "renumber": _draft_renumberings,
    "replace": draft_replacements,
    "restate": draft_replacements,
}
