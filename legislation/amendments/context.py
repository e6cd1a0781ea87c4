"""What an instruction inherits from the introduction of its list, from headings, and from earlier instructions."""

import re
from dataclasses import dataclass, field

from legislation.amendments.lexicon import Lexicon
from legislation.amendments.model import Effect, Path, TextSpan
from legislation.amendments.paths import get_rank
from legislation.amendments.phrases import Reference
from legislation.amendments.source_text import CitationFinder
from legislation.amendments.tokenizer import ActName
from legislation.model import Passage, Provision, get_heading_address
from legislation.structure.enumerators import parse_enumerator
from legislation.structure.lines import DIVISION_KINDS


@dataclass(frozen=True, slots=True)
class Scope:
    """The `locations`, `verb` and `effect` that apply to the items of a list. `is_amending` is false in other lists."""

    locations: tuple[Reference, ...] = (Reference(),)
    verb: str = ""
    effect: Effect = field(default_factory=Effect)
    is_amending: bool = False


@dataclass(slots=True)
class _OpenList:
    """A list, with the possible `values` of its last number by style, and the `depth` of that item's provision."""

    scope: Scope
    values: dict[str, int] = field(default_factory=dict)
    depth: int = 0
    has_items: bool = False


class ListContext:
    """The nested lists that are open at a clause. It follows their numbers, because readers can misjudge nesting."""

    def __init__(self) -> None:
        self._lists = [_OpenList(Scope())]

    def open_list(self, scope: Scope) -> None:
        self._lists.append(_OpenList(scope))

    def enter_item(self, numbers: list[str], depth: int) -> Scope:
        """Return the scope of a clause that has the enumerators `numbers`, in a provision at `depth`."""
        for position, number in enumerate(numbers):
            stem = re.sub(r"(?<=\d)[ -]?[^\W\d]+", "", number)
            values = {item.style: item.value for item in parse_enumerator(stem)} or {number: 0}
            index = None if position else self._find_list(values, depth)
            if index is None:
                self._lists.append(_OpenList(self._lists[-1].scope))
            else:
                del self._lists[index + 1 :]
            current = self._lists[-1]
            continued = {style: value for style, value in values.items() if style in current.values}
            first = {style: value for style, value in values.items() if value == 1}
            current.values, current.depth = continued or first or values, depth
        self._lists[-1].has_items = True
        return self._lists[-1].scope

    def _find_list(self, values: dict[str, int], depth: int) -> int | None:
        """Return the index of the list that an item with `values` belongs to, or None if it starts a new list."""
        innermost = len(self._lists) - 1
        if not self._lists[-1].has_items and min(values.values()) <= 1:
            return innermost
        candidates = [
            (abs(value - open_list.values[style] - 1), open_list.depth != depth, -index)
            for index, open_list in enumerate(self._lists)
            for style, value in values.items()
            if style in open_list.values and (value >= open_list.values[style])
        ]
        if candidates:
            return -min(candidates)[2]
        if not self._lists[-1].has_items:
            return innermost
        return None if min(values.values()) <= 1 else 0


class ActContext:
    """Supplies the act and the article of a reference that names neither."""

    def __init__(self, lexicon: Lexicon, find_citations: CitationFinder) -> None:
        self._lexicon, self._find_citations = lexicon, find_citations
        self._amending_word = re.compile(rf"(?<!\w){lexicon.get_pattern('amending')}(?!\w)")
        # The title, then the heading of each enclosing division, then that of the article; by rank.
        self._headings: dict[int, Passage] = {}
        self._acts_by_heading: dict[Passage, list[ActName]] = {}
        self._last_act: ActName | None = None
        self._last_acts_by_noun: dict[str, ActName] = {}
        self._previous = Reference()
        self._mentioned_act: ActName | None = None

    def enter_provision(self, provision: Provision) -> None:
        """Start a top-level provision. Call this for each one, in document order."""
        self._previous, self._mentioned_act = Reference(), None
        kinds = ("title", *DIVISION_KINDS)
        rank = kinds.index(provision.kind) if provision.kind in kinds else len(kinds)
        self._headings = {other: heading for other, heading in self._headings.items() if other < rank}
        if provision.kind == "title":
            self._headings[rank] = Passage(provision.address, provision.text, provision.links)
        elif provision.heading:
            self._headings[rank] = Passage(get_heading_address(provision), provision.heading)

    def record_acts(self, acts: list[ActName]) -> None:
        """Record the `acts` that a sentence without an instruction cites, as antecedents of "that Directive"."""
        if acts:
            self._mentioned_act = acts[0] if len({act.key for act in acts}) == 1 else None

    def resolve_reference(self, reference: Reference) -> Reference:
        """Return `reference` with its act and, if it lacks one, the article of the previous instruction."""
        if reference.act_kind == "this_act":
            return reference
        if reference.act_kind == "same_act" and reference.act:
            act = self._last_acts_by_noun.get(reference.act.noun)
            if self._last_act and not (self._last_act.noun and reference.act.noun):
                act = self._last_act
            if self._mentioned_act and not self._previous.act and self._mentioned_act.noun in ("", reference.act.noun):
                act = self._mentioned_act
            reference = Reference(reference.path, act or self._find_heading_act() or reference.act, "act")
        elif not reference.act:
            act = self._previous.act or self._find_heading_act()
            reference = Reference(self._complete_path(reference.path), act, "act" if act else "")
        if reference.act:
            self._last_act = self._last_acts_by_noun[reference.act.noun] = reference.act
        self._previous = reference
        return reference

    def _complete_path(self, path: Path) -> Path:
        previous = self._previous.path
        if path and previous and get_rank(path[0]) > get_rank(previous[0]) and previous[0].kind == "article":
            return (*(step for step in previous[:2] if get_rank(step) < min(4, get_rank(path[0]))), *path)
        return path

    def _find_heading_act(self) -> ActName | None:
        """Return the act that the innermost heading about amendments names, if it names exactly one."""
        for heading in reversed(self._headings.values()):
            if heading not in self._acts_by_heading:
                self._acts_by_heading[heading] = self._list_amended_acts(heading)
            if acts := self._acts_by_heading[heading]:
                return acts[0] if len({act.key or act.span.text for act in acts}) == 1 else None
        return None

    def _list_amended_acts(self, heading: Passage) -> list[ActName]:
        folded = self._lexicon.language.fold_text(heading.text)
        if not (word := self._amending_word.search(folded)):
            return []
        return [
            ActName(TextSpan(heading.address, start, end, heading.text[start:end]), key, noun[0][:3] if noun else "")
            for citation in self._find_citations(heading)
            for start, end in [(citation.start, citation.end)]
            if start > word.start() and citation.form not in ("bare", "back", "self")
            for noun in [self._lexicon.act_noun.search(folded, start, end)]
            for key in [act.key for act in citation.acts] or [""]
        ]
