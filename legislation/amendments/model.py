"""The data types of amending operations and of their results."""

import datetime
from dataclasses import dataclass
from typing import Literal, NamedTuple

from legislation.model import Act, Address, Provision

# "repeal" removes a whole act or a whole article, and "delete" removes anything less.
# "amend" is a change of unknown type, from an instruction that could not be parsed.
type OperationType = Literal["replace", "insert", "delete", "repeal", "renumber", "amend"]
type Position = Literal["", "before", "after", "start", "end"]


class Step(NamedTuple):
    """One level of a target's path.

    Attributes:
        kind: "article", "paragraph", "point", "subparagraph", "indent", "sentence", "definition", "introduction",
            "heading", "annex", "division" (such as a chapter), or "other" (such as a table or a recital).
        name: The number as spelled in an `Address`, such as "4A"; for a definition, its term; or "".
        ordinal: The 1-based index of a unit that is cited by position, negative if counted from the end; or 0.
        label: The number as the instruction prints it, such as "4 bis".
        last_name: For a range that was not expanded, such as "Articles 4a to 4f", the name or ordinal of its last unit.
        includes_suffixed: True inside an expanded range: "Articles 4 to 9" includes an Article 5a after Article 5.
    """

    kind: str
    name: str = ""
    ordinal: int = 0
    label: str = ""
    last_name: str = ""
    includes_suffixed: bool = False


type Path = tuple[Step, ...]


class TextSpan(NamedTuple):
    """The span from `start` to `end` in the passage at `address` of the amending act, and its `text`."""

    address: Address
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Target:
    """What an operation changes.

    Attributes:
        path: The steps from the outermost unit inwards. It is empty for the act itself. If the operation inserts
            a provision, the last step is the new provision.
        words: The quoted words within `path` that are replaced or deleted, or beside which others are inserted.
        every_occurrence: Whether the instruction applies to each occurrence of `words`.
        is_resolved: False if the instruction names a part that could not be parsed. `path` then contains that part.
        citation: The words that name the act, possibly in an earlier passage or a heading; or None.
        act_key: The key of the act, or "" if it is unknown. The parser sets it if the citation alone determines it.
        next_words: For an insertion between two quotations, the second one.
        act_iri: The IRI of the act, or "" until it is resolved.
    """

    path: Path = ()
    words: str = ""
    every_occurrence: bool = False
    is_resolved: bool = True
    citation: TextSpan | None = None
    act_key: str = ""
    act_iri: str = ""
    next_words: str = ""

    @property
    def article(self) -> Step | None:
        """The step of `path` that is an article, or None."""
        return self.path[0] if self.path and self.path[0].kind == "article" else None

    @property
    def is_whole_act(self) -> bool:
        return self.is_resolved and not self.path and not self.words

    def format_path(self) -> str:
        """Return `path` for display, such as "article 4, paragraph 2, last sentence"."""
        return ", ".join(map(_format_step, self.path))


def _format_step(step: Step) -> str:
    if step.ordinal == -1:
        return f"last {step.kind}"
    if step.ordinal < 0:
        return f"{step.kind} {-step.ordinal} from the end"
    number = step.label or step.name or str(step.ordinal or "")
    return f"{step.kind} {number}".strip() + (f" to {step.last_name}" if step.last_name else "")


@dataclass(frozen=True, slots=True)
class Effect:
    """When an act or an operation takes effect.

    Attributes:
        date: The date, or None if the text does not determine it.
        condition: The words that make the effect depend on an event, such as a commencement order; or "".
        earliest_date: If `date` is unknown, the date of the amending act.
        is_commencement: True if `condition` is the commencement clause of the amending act. Such an operation is
            applied, with an unknown date. One whose instruction has a condition of its own is not.
    """

    date: datetime.date | None = None
    condition: str = ""
    earliest_date: datetime.date | None = None
    is_commencement: bool = False


@dataclass(frozen=True, slots=True)
class Operation:
    """One change that an instruction makes to one target.

    Attributes:
        type: The type of the change.
        target: What is changed.
        evidence: The instruction in the amending act, without a block of new wording.
        source_key: The key of the amending act, or "" for a text that belongs to no act.
        wording: The new wording without its outer quotation marks, or "".
        provisions: The new wording as provisions, with addresses in the target act. Empty for words and sentences.
        position: Where an insertion goes: "before" or "after" `anchor` or `target.words`, at the "start" or "end" of
            the enclosing unit, or "" if the new provision's number determines it.
        anchor: The path of the provision that `position` refers to.
        new_number: For "renumber", the new last step of the path.
        exceptions: The paths that the instruction excludes from `target`.
        effect: The date of effect or the condition.
        is_inline: True if `wording` is words inside the unit at `target.path`, and not a unit of its own.
        problem: Why the operation cannot be applied to any text, or "".
    """

    type: OperationType
    target: Target
    evidence: TextSpan
    source_key: str = ""
    wording: str = ""
    provisions: tuple[Provision, ...] = ()
    position: Position = ""
    anchor: Path = ()
    new_number: Step | None = None
    exceptions: tuple[Path, ...] = ()
    effect: Effect = Effect()
    is_inline: bool = False
    problem: str = ""


@dataclass(frozen=True, slots=True)
class OperationResult:
    """The outcome of one operation.

    Attributes:
        operation: The operation.
        applied: Whether the text was changed as the operation specifies.
        reason: If `applied` is false, why.
        articles: The names of the articles that the operation changed, or would have changed.
        is_pending: True if the operation was not applied only because it takes effect after the requested date.
    """

    operation: Operation
    applied: bool
    reason: str = ""
    articles: tuple[str, ...] = ()
    is_pending: bool = False


@dataclass(frozen=True, slots=True)
class Consolidation:
    """An act after operations were applied to it.

    Attributes:
        act: The amended act. A repealed article keeps its label, and has no heading, text or children.
        results: One result for each operation, in the order of application.
    """

    act: Act
    results: tuple[OperationResult, ...]

    @property
    def marked_articles(self) -> frozenset[str]:
        """The names of the articles whose text may be outdated, because an operation on them was not applied."""
        failed = (result for result in self.results if not result.applied and not result.is_pending)
        return frozenset(name for result in failed for name in result.articles)
