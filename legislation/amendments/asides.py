"""Removes the asides that interrupt a reference or precede an instruction, so that the phrase grammar needs none.

"Articles 4, on fees, and 9, on fines, of Law 1/2000" becomes "Articles 4 and Article 9 of Law 1/2000".
"""

from bisect import bisect_left
from itertools import pairwise

from legislation.amendments.number_lists import get_number_list_parser
from legislation.amendments.tokenizer import ActName, Token, Tokenizer

_MAX_ASIDE_TOKEN_COUNT = 80
_ASIDE_KINDS = ("subject", "aside")
_ACT_KINDS = ("act", "same_act", "this_act")
_UNKNOWN_KINDS = ("word", "by", "effect", "date")
_END_KINDS = ("verb", "block", "unclosed_block", "unquoted_block", "")


def remove_asides(tokens: list[Token], tokenizer: Tokenizer) -> list[Token]:
    """Return the `tokens` of a clause without a leading reservation, and without the asides after units."""
    tokens = _merge_leading_condition(_remove_trailing_prose(tokens), tokenizer.source.text)
    return _AsideRemover(tokens, tokenizer).remove_all()


def _merge_leading_condition(tokens: list[Token], text: str) -> list[Token]:
    """Return `tokens` with one token for all words before the verb in "Once X, on fees, is issued, are repealed:"."""
    kinds = [token.kind for token in tokens]
    is_introduction = kinds[-1] == "verb" and text.startswith(":", tokens[-1].end) and tokens[-1].value == "delete"
    if kinds[0] != "condition" or not is_introduction or ("comma", "in") in pairwise(kinds):
        return tokens
    return [tokens[0]._replace(end=tokens[-2].end), tokens[-1]]


def _remove_trailing_prose(tokens: list[Token]) -> list[Token]:
    """Return `tokens` without the prose after the new wording, such as a heading that the reader did not separate."""
    kinds = [token.kind for token in tokens]
    end = kinds.index("block") + 1 if "block" in kinds else len(kinds)
    return tokens[:end] if "verb" in kinds[:end] and "verb" not in kinds[end:] and "word" in kinds[end:] else tokens


class _AsideRemover:
    def __init__(self, tokens: list[Token], tokenizer: Tokenizer) -> None:
        self._tokens, self._tokenizer = tokens, tokenizer

    def remove_all(self) -> list[Token]:
        kept: list[Token] = []
        index = self._skip_reservation()
        while index < len(self._tokens):
            kept.append(token := self._tokens[index])
            index += 1
            if token.kind == "act" and self._has_limiting_subject(index - 1):
                kept.append(Token("partly", token.end, token.end))
            while token.kind == "unit" and (end := self._find_aside_end(index)):
                number_index = self._skip_kinds(end, "comma", "and")
                if not (numbers := self._read_numbers(number_index, token.value)):
                    index = end
                    break
                kept += [Token("and", numbers.start, numbers.start), token := numbers]
                index = bisect_left(self._tokens, numbers.end, key=lambda item: item.start)
            if token.kind == "unit" and (act := self._find_unknown_act(token, index)):
                kept.append(act)
        return kept

    def _get_kind(self, index: int) -> str:
        return self._tokens[index].kind if index < len(self._tokens) else ""

    def _skip_kinds(self, index: int, *kinds: str) -> int:
        while self._get_kind(index) in kinds:
            index += 1
        return index

    def _has_limiting_subject(self, act_index: int) -> bool:
        """Return whether the act is in "the provisions of Law 1/2000 on fees", which may mean only some of them."""
        preceding_kinds = [token.kind for token in self._tokens[max(0, act_index - 2) : act_index]]
        following_kind = self._get_kind(self._skip_kinds(act_index + 1, "comma", "parenthesis", "filler", "quote"))
        return preceding_kinds == ["text", "of"] and following_kind == "subject"

    def _find_unknown_act(self, unit: Token, index: int) -> Token | None:
        """Return a token for an act that follows the article `unit` at `index` in words that are not understood.

        Without it, the article would be taken for one of the act that the previous instruction changed.
        """
        start = self._skip_kinds(index, "comma", "parenthesis")
        head = self._skip_kinds(start + 1, "determiner", "filler", "new")
        if unit.value != "article" or self._get_kind(start) != "of" or self._get_kind(head) not in _UNKNOWN_KINDS:
            return None
        word = self._tokens[head]
        act = ActName(self._tokenizer.source.get_span(word.start, word.end))
        return Token("act", word.start, word.end, act=act)

    def _skip_reservation(self) -> int:
        """Return the index after a leading "Subject to Article 5,", whose citations are not targets."""
        if self._get_kind(0) != "reservation":
            return 0
        ends = (index for index, token in enumerate(self._tokens) if token.kind in ("comma", "verb"))
        end = next(ends, 0)
        return end + (self._get_kind(end) == "comma")

    def _find_aside_end(self, index: int) -> int:
        """Return the index of the token after an aside at `index` that the reference continues beyond, or 0."""
        start = self._skip_kinds(index, "comma", "parenthesis", "quote")
        if self._get_kind(start) not in _ASIDE_KINDS:
            is_heading = start > index and self._get_kind(start) == "of" and self._get_kind(index) == "quote"
            return start if is_heading else 0
        is_subject, unpunctuated_end = self._get_kind(start) == "subject", 0
        for end in range(start + 1, start + _MAX_ASIDE_TOKEN_COUNT):
            kind = self._get_kind(end)
            if kind in _END_KINDS:
                break
            if kind == "comma" and (self._names_act(end + 1) or (is_subject and self._continues_list(end))):
                return unpunctuated_end if unpunctuated_end and not self._names_act(end + 1) else end
            if is_subject and kind == "comma" and self._get_kind(end + 1) == "of" and not unpunctuated_end:
                unpunctuated_end = end
            if is_subject and kind == "and" and self._continues_list(end):
                return unpunctuated_end or end
            # Without a comma, the first act ends a subject, unless the subject cites a provision of it.
            is_subject &= not (kind == "unit" and self._tokens[end].value != "division" and not unpunctuated_end)
            if is_subject and not unpunctuated_end and self._names_act(end, is_cited=True):
                unpunctuated_end = end
        return unpunctuated_end

    def _names_act(self, index: int, *, is_cited: bool = False) -> bool:
        """Return whether "of" and an act, or an enclosing unit after a comma, start at `index`."""
        head = self._skip_kinds(index + 1, "determiner", "filler")
        if self._get_kind(index) != "of":
            return False
        if not is_cited:
            return self._get_kind(head) in (*_ACT_KINDS, "unit")
        return self._get_kind(head) == "act" and bool((act := self._tokens[head].act) and act.is_cited)

    def _continues_list(self, index: int) -> bool:
        start = self._skip_kinds(index, "comma", "and")
        head = self._skip_kinds(start, "determiner", "ordinal")
        return (head > start and self._get_kind(head) == "unit") or bool(self._read_numbers(start, "article"))

    def _read_numbers(self, index: int, kind: str) -> Token | None:
        """Return a unit token for the numbers without a keyword at `index`, if a reference continues after them."""
        source = self._tokenizer.source
        if self._get_kind(index) != "word" or not source.text[start := self._tokens[index].start].isdigit():
            return None
        paths, end = get_number_list_parser(self._tokenizer.lexicon).parse_numbers(source, start, kind)
        following = next((token.kind for token in self._tokens[index : index + 60] if token.start >= end), "")
        is_reference = paths and following in ("comma", "subject", "of")
        return Token("unit", start, end, kind, tuple(paths)) if is_reference else None
