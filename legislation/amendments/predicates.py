"""Divides the phrases of a clause among its verbs, and completes each list of references."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise

from legislation.amendments.model import Effect, Position
from legislation.amendments.paths import get_rank
from legislation.amendments.phrases import BLOCK_KINDS, Phrase, Reference
from legislation.amendments.tokenizer import Token

_SEPARATORS = ("comma", "and")
_NOUN_ROLES = ("object", "in", "by", "for", "after", "before", "between", "except")


@dataclass(slots=True)
class Predicate:
    """A verb, which is "" if there is none, and its phrases by role. Each list such as "A and B" is one phrase."""

    verb: str = ""
    phrases: dict[str, list[Phrase]] = field(default_factory=lambda: defaultdict(list))
    block: Token | None = None

    def get_references(self, *roles: str) -> list[Reference]:
        return [reference for role in roles for phrase in self.phrases[role] for reference in phrase.references]

    def get_quotes(self, *roles: str) -> list[str]:
        return [quote for role in roles for phrase in self.phrases[role] for quote in phrase.quotes]

    def names_words(self, role: str) -> bool:
        return any(phrase.names_words for phrase in self.phrases[role])

    def names_object(self) -> bool:
        """Return whether there is an object other than "the following provisions", which announces a list."""
        return any(
            phrase.quotes or any(item.path or not phrase.is_new for item in phrase.references)
            for phrase in self.phrases["object"]
        )

    def get_position(self) -> Position:
        if self.phrases["before"]:
            return "before"
        return "after" if self.phrases["after"] or self.phrases["between"] else self.get_edge()

    def get_edge(self) -> Position:
        """Return "start" or "end" for words such as "at the end", and otherwise ""."""
        return "start" if self.phrases["start"] else "end" if self.phrases["end"] else ""

    def demote_subject(self) -> None:
        """Make the subject the outermost location: "Article 5 is amended in paragraph 2".

        With another verb, as in "Article 5 is deleted in its last sentence", the predicate is not understood.
        """
        objects = self.phrases["object"]
        outer = [get_rank(item.path[0]) if item.path else -1 for phrase in objects[:1] for item in phrase.references]
        inner = [get_rank(item.path[0]) for item in self.get_references("in") if item.path]
        if not outer or not inner or outer[0] >= min(inner) or objects[0].is_new:
            return
        if self.verb in ("", "amend", "complete"):
            self.phrases["in"].insert(0, objects.pop(0))
        elif self.verb in ("delete", "replace") and self.phrases["in"][0].token.start > objects[0].token.start:
            self.phrases["unknown"].append(objects[0])

    def promote_subject(self) -> None:
        """Make the end of a location the object, if there is none: "in Article 8, paragraph 3 is deleted"."""
        locations = self.phrases["in"]
        if self.phrases["object"] or self.phrases["for"] or not locations or not locations[-1].references:
            return
        first, *_ = references = locations[-1].references
        if all(reference.path[1:] for reference in references):
            self.phrases["object"].append(replace(locations[-1], role="object"))
            locations[-1] = replace(locations[-1], references=[first._replace(path=first.path[:1])])

    def get_effect(self) -> Effect | None:
        effects = [phrase.effect for phrase in self.phrases["effect"] if phrase.effect]
        return max(effects, key=lambda effect: bool(effect.condition), default=None)


def split_predicates(phrases: list[Phrase]) -> list[Predicate]:
    """Return one predicate for each verb in `phrases`, or a single predicate if there is no verb."""
    verb_indexes = [index for index, phrase in enumerate(phrases) if phrase.role == "verb"]
    boundaries = [_find_boundary(phrases, first, second) for first, second in pairwise(verb_indexes)]
    spans = pairwise([0, *boundaries, len(phrases)])
    return [_build_predicate(phrases[start:end]) for start, end in spans]


def _find_boundary(phrases: list[Phrase], first_verb: int, second_verb: int) -> int:
    """Return the index of the first phrase that belongs to the verb at index `second_verb`."""
    between = range(first_verb + 1, second_verb)
    separators = [index for index in between if phrases[index].role in _SEPARATORS]
    conjunctions = [index for index in separators if phrases[index].role == "and"]
    if phrases[first_verb].token.value == "amend" and not conjunctions:
        return first_verb + 1
    if conjunctions and not any(phrases[index].role == "object" for index in range(conjunctions[-1], second_verb)):
        return conjunctions[-1]
    complements = [index for index in between if phrases[index].role in ("by", "for")]
    candidates = [index for index in separators if not complements or index > complements[0]]
    return candidates[0] if candidates else second_verb


def _build_predicate(phrases: list[Phrase]) -> Predicate:
    predicate = Predicate()
    previous: Phrase | None = None
    separator = ""
    for phrase in phrases:
        if phrase.role in _SEPARATORS:
            separator = phrase.role
            continue
        if phrase.role == "of":
            # "The deletion of X" has the object X, "and of Article 5" continues a list, and otherwise it is "in".
            follows_verb = predicate.verb and not predicate.phrases["object"] and predicate.verb != "amend"
            continues_list = previous and separator == "and" and previous.role in _NOUN_ROLES
            role = previous.role if previous and continues_list else "object" if follows_verb else "in"
            phrase = replace(phrase, role=role)
        if phrase.role == "verb":
            predicate.verb = phrase.token.value
        elif phrase.role in BLOCK_KINDS:
            predicate.block = phrase.token
        elif previous and _continues_list(previous, phrase, separator):
            _extend_list(previous, phrase)
            separator = ""
            continue
        else:
            phrase = replace(phrase, references=[*phrase.references], quotes=[*phrase.quotes])
            predicate.phrases[phrase.role].append(phrase)
        previous, separator = phrase, ""
    return predicate


def _continues_list(previous: Phrase, phrase: Phrase, separator: str) -> bool:
    if not separator or previous.role not in _NOUN_ROLES or phrase.role not in ("object", previous.role):
        return False
    if previous.names_words != phrase.names_words:
        return False
    if separator == "and" or previous.role in ("object", "except"):
        return True
    # "In Article 4, in Article 5" is a list, and "in Article 4, in paragraph 2" is one location.
    first_steps = [item.references[0].path[:1] for item in (previous, phrase) if item.references]
    kinds = [step.kind for steps in first_steps for step in steps]
    return phrase.role == previous.role and len(kinds) == 2 and kinds[0] == kinds[1] != "point"


def _extend_list(first: Phrase, second: Phrase) -> None:
    """Append `second` to `first`. Items of one list share the act and the outer units that only one of them names."""
    earlier, later = first.references, second.references
    if earlier and later:
        if later[0].path and (second.is_inverted or later[0].act_kind):
            earlier = [item if item.act_kind else _inherit_outer(item, later[0]) for item in earlier]
        if earlier[-1].path and not later[0].act_kind:
            later = [_inherit_outer(item, earlier[-1]) for item in later]
    first.references = earlier + later
    first.quotes += second.quotes
    first.is_new |= second.is_new


def _inherit_outer(reference: Reference, donor: Reference) -> Reference:
    """Return `reference` with the act of `donor`, and with its units above the first unit of `reference`."""
    if not reference.path:
        return reference
    first = reference.path[0]
    outer = tuple(step for step in donor.path[:-1] if get_rank(step) < get_rank(first))
    return donor._replace(path=outer + reference.path)
