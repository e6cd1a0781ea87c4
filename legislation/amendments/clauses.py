"""Groups tokens into clauses, and finds the block of new wording that follows a clause."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from legislation.amendments.source_text import OPENING_MARKS
from legislation.amendments.tokenizer import Token, Tokenizer, skip_spaces
from legislation.structure.enumerators import ENUMERATOR

_ITEM_NUMBER = re.compile(rf"\s*({ENUMERATOR}|\d{{1,3}}[ -]?[^\W\d]{{1,9}}[.)°]|[-–—•](?= ))(?:\s+|(?<=\))(?=\w))")
_WHITESPACE = re.compile(r"\s*")
_TRAILING_PUNCTUATION = re.compile(r"(?:\s*[»”]|(?<=[.;])\s*[’\"])[\s.;,]*\Z|(?<=[.;,])\s+[.;]\s*\Z")
_MAX_LOOKAHEAD_TOKEN_COUNT = 150
_SEPARATORS = ("comma", "and")
_PROSE_KINDS = ("word", "other_verb", "date", "subject", "aside", "this_act", "of", "relative")


@dataclass(frozen=True, slots=True)
class Clause:
    """A sentence or a list item.

    Attributes:
        numbers: The enumerators that precede the clause.
        tokens: The tokens. New wording is one token: "block" if it is quoted, "unclosed_block" if its closing mark is
            missing, and "unquoted_block" otherwise.
        is_introduction: Whether the clause ends with a colon that no quotation follows.
    """

    numbers: list[str]
    tokens: list[Token]
    is_introduction: bool


class ClauseReader:
    """Reads the clauses of the text of `tokenizer`."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer, self._source, self._text = tokenizer, tokenizer.source, tokenizer.source.text

    def iterate_clauses(self) -> Iterator[Clause]:
        offset, numbers = 0, list[str]()
        while offset < len(self._text):
            offset = self._read_numbers(offset, numbers)
            tokens, offset, is_introduction = self._read_clause(offset)
            if any(token.kind not in _SEPARATORS for token in tokens):
                yield Clause(numbers, tokens, is_introduction)
                numbers = []

    def _read_numbers(self, offset: int, numbers: list[str]) -> int:
        """Append the enumerators at `offset` to `numbers`, and return the offset after them."""
        while (match := _ITEM_NUMBER.match(self._text, offset)) and not self._source.get_citation(match.start(1)):
            numbers.append(match[1])
            offset = match.end()
        return offset

    def _read_clause(self, offset: int) -> tuple[list[Token], int, bool]:
        tokens: list[Token] = []
        stream = self._tokenizer.iterate_tokens(offset)
        while token := next(stream, None):
            if token.kind == "enumerator" and tokens and tokens[-1].kind in _SEPARATORS:
                # "In Article 5, (a) ..." introduces a list without a colon.
                is_location = tokens[0].kind == "in" and not any(item.kind == "verb" for item in tokens)
                return tokens, token.start, is_location
            if token.kind not in ("stop", "colon"):
                tokens.append(token)
                continue
            lacks_colon = token.value == "\n" and bool(tokens) and tokens[-1].kind in ("new", "text", "as_follows")
            if token.kind == "stop" and not lacks_colon:
                return tokens, token.end, False
            block = self._read_block(tokens, self._skip_whitespace(token.end), token.start)
            if not block:
                return tokens, token.end, self._skip_whitespace(token.end) < len(self._text)
            tokens.append(block)
            following = self._text[skip_spaces(self._text, block.end) :][:1] if block.kind == "block" else "A"
            if following.isupper() or following.isdigit():
                return tokens, block.end, block.kind == "unquoted_block"
            stream = self._tokenizer.iterate_tokens(block.end)
        return tokens, len(self._text), False

    def _skip_whitespace(self, offset: int) -> int:
        match = _WHITESPACE.match(self._text, offset)
        return match.end() if match else offset

    def _read_block(self, tokens: list[Token], start: int, colon_offset: int) -> Token | None:
        """Return the new wording that starts at `start`, or None if a list of instructions starts there."""
        if start == len(self._text):
            return None
        depth = self._source.get_depth(colon_offset)
        if self._text[start] in OPENING_MARKS:
            end = self._source.quotation_ends.get(start, len(self._text))
            sibling_start = self._find_sibling_instruction(start, end, depth)
            if sibling_start is None and end < len(self._text):
                return Token("block", start, end + 1, self._text[start + 1 : end].strip())
            return self._read_open_block("unclosed_block", start + 1, depth)
        verbs = [token.value for token in tokens if token.kind == "verb"]
        announces_list = not verbs or verbs[-1] in ("delete", "renumber") or tokens[-1].kind == "of"
        if announces_list or self._starts_instruction(start):
            return None
        names_unit = any(token.kind in ("unit", "words") for token in tokens)
        return self._read_open_block("unquoted_block", start, 0) if names_unit else None

    def _find_sibling_instruction(self, start: int, end: int, depth: int) -> int | None:
        """Return the offset of the first provision from `start` to `end` that is an instruction at `depth` or above."""
        source = self._source
        for index in range(source.get_provision_index(start) + 1, source.get_provision_index(end) + 1):
            provision, offset = source.provisions[index], source.starts[index]
            if provision.number and len(provision.address) <= depth and self._starts_instruction(offset):
                return offset
        return None

    def _read_open_block(self, kind: str, start: int, depth: int) -> Token:
        """Return the wording from `start` to the next instruction, or to the next provision at `depth` or above."""
        source, end = self._source, start
        while (end := self._text.index("\n", end) + 1) < len(self._text):
            index = source.get_provision_index(end)
            provision = source.provisions[index]
            is_sibling = source.starts[index] == end and provision.number and len(provision.address) <= depth
            if is_sibling or self._starts_instruction(end):
                break
        wording = self._text[start:end].strip()
        # A closing mark without an opening mark in the wording is the block's own.
        trailing = _TRAILING_PUNCTUATION.search(wording, max(0, len(wording) - 12))
        is_balanced = wording.count("«") + wording.count("“") >= wording.count("»") + wording.count("”")
        if trailing and not (is_balanced and trailing[0].lstrip()[0] in "»”"):
            wording = wording[: trailing.start()]
        return Token(kind, start, end, wording)

    def _starts_instruction(self, offset: int) -> bool:
        """Return whether the clause at `offset` has an amending verb, or is a location such as "in Article 5:"."""
        kinds: list[str] = []
        stream = self._tokenizer.iterate_tokens(self._read_numbers(offset, []))
        for token in islice(stream, _MAX_LOOKAHEAD_TOKEN_COUNT):
            if token.kind == "verb":
                return kinds[-1:] not in (["relative"], ["negation"])
            if token.kind == "colon" and kinds[-1:] != ["words"]:
                return kinds[:1] == ["in"] and {"unit", "act"} & {*kinds} != set() and "word" not in kinds
            is_first = all(kind in ("determiner", "in", "filler") for kind in kinds)
            is_other_verb = token.kind == "other_verb" and "relative" not in kinds
            if token.kind == "stop" or is_other_verb or (is_first and token.kind in _PROSE_KINDS):
                return False
            kinds.append(token.kind)
        return False
