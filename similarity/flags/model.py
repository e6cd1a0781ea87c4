"""The class of a directive's provision, and a flag for a possible change of meaning."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

ProvisionClass = Literal["obligation", "option", "definition", "no-transposition"]
FlagKind = Literal["negation", "modality", "quantity", "connective", "omission", "addition"]
FLAG_KINDS: tuple[FlagKind, ...] = get_args(FlagKind)


class Flag(NamedTuple):
    """A possible change of meaning between the two texts of a match.

    If only one text has the words in question, the other span marks the wording beside which they would stand.

    Attributes:
        kind: "negation", "modality", "quantity", "connective", "omission" or "addition".
        directive_span: The start and end offsets in the row's `directive_text`.
        national_span: The start and end offsets in the row's `national_text`.
        message: The difference in words, such as '"shall" in the directive, "may" in the act'.
    """

    kind: FlagKind
    directive_span: tuple[int, int]
    national_span: tuple[int, int]
    message: str


def format_flag_kinds(flags: Iterable[Flag]) -> str:
    """Return the distinct kinds of `flags` in the order of `FLAG_KINDS`, separated by spaces."""
    kinds = {flag.kind for flag in flags}
    return " ".join(kind for kind in FLAG_KINDS if kind in kinds)


def format_flag_messages(flags: Iterable[Flag]) -> str:
    """Return the distinct messages of `flags`, each preceded by its kind."""
    return "; ".join(dict.fromkeys(f"{flag.kind}: {flag.message}" for flag in flags))
