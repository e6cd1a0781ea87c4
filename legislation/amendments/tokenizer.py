"""Splits the text of an amending article into tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from legislation.amendments.lexicon import Lexicon
from legislation.amendments.model import Path, Step, TextSpan
from legislation.amendments.number_lists import get_number_list_parser
from legislation.amendments.source_text import OPENING_MARKS, SourceText
from legislation.structure.enumerators import ENUMERATOR

_SPACES = re.compile(r"[^\S\n]*")
_PARENTHESIS = re.compile(r"\((?:[^()\n]|\([^()\n]{0,80}\)){1,400}\)|\^\S+|\[\d{1,3}\]")
_ABBREVIATION = re.compile(r"[^\s\d(),]{2,20},\s")
_ACRONYM = re.compile(r"(?:[A-ZΑ-Ω][^\W\d]{0,3}\.){2,}(?:[A-ZΑ-Ω]+\b)?")
_ENUMERATOR = re.compile(rf"{ENUMERATOR}(?= )")
# A full stop inside a word, or after an initial, does not end a sentence.
_WORD = re.compile(r"(?:[^\W\d]\.)+(?= \w)|\w+(?:[./-]\w+)*|.")
# A full stop before a lower-case word, or before an act's number such as 4128/9, belongs to an abbreviation.
_SENTENCE_END = re.compile(r"\.(?! ?(?:[a-zà-ÿά-ώ,]|[^\s/]{0,12}\d ?/ ?\w))")
_INTRODUCTION_END = re.compile(r":|-(?= ?\n)")
_MAX_INLINE_QUOTATION_LENGTH = 3000


class ActName(NamedTuple):
    """The words that name an act. `key` is "" if they do not identify it, and `noun` is a stem such as "LOI"."""

    span: TextSpan
    key: str = ""
    noun: str = ""
    is_cited: bool = True


class Token(NamedTuple):
    """A token. Its `kind` is a key of the lexicon, a punctuation class, "quote", "date", "act" or "word"."""

    kind: str
    start: int
    end: int
    value: str = ""
    paths: tuple[Path, ...] = ()
    act: ActName | None = None


class Tokenizer:
    """Tokenizes one `source`. `has_sections` is true if a "section" is an article, as in Ireland."""

    def __init__(self, source: SourceText, lexicon: Lexicon, *, has_sections: bool) -> None:
        self.source, self.lexicon, self._has_sections = source, lexicon, has_sections
        self._number_parser = get_number_list_parser(lexicon)

    def iterate_tokens(self, offset: int) -> Iterator[Token]:
        """Yield the tokens from `offset` to the end of the text."""
        text, start, has_unquoted_words = self.source.text, skip_spaces(self.source.text, offset), False
        while (offset := skip_spaces(text, offset)) < len(text):
            if offset > start and self.lexicon.unmarked_sentence_start.match(text, offset):
                yield Token("stop", offset, offset)
            token = self._read_token(offset)
            yield token
            offset = token.end
            is_followed_by_words = token.kind == "words" or (token.kind == "by" and has_unquoted_words)
            if is_followed_by_words and (words := self._read_unquoted_words(offset, token.kind)):
                yield words
                offset, has_unquoted_words = words.end, True

    def _read_token(self, offset: int) -> Token:
        text, folded = self.source.text, self.source.folded
        character = text[offset]
        if character in "\n;·" or _SENTENCE_END.match(text, offset):
            return Token("stop", offset, offset + 1, character)
        if _INTRODUCTION_END.match(folded, offset):
            return Token("colon", offset, offset + 1)
        if character == ",":
            return Token("comma", offset, offset + 1)
        if character in OPENING_MARKS:
            end = self.source.quotation_ends.get(offset, offset)
            if 0 < end - offset < _MAX_INLINE_QUOTATION_LENGTH:
                return Token("quote", offset, end + 1, text[offset + 1 : end].strip())
        if act := self._read_act(offset):
            return act
        if (match := _ENUMERATOR.match(text, offset)) and self._is_item_number(match):
            return Token("enumerator", offset, match.end(), match[0])
        if match := _PARENTHESIS.match(text, offset):
            return self._read_parenthesis(offset, match.end())
        if match := _ACRONYM.match(text, offset):
            return Token("word", offset, match.end())
        if character == ")":
            return Token("parenthesis", offset, offset + 1)
        if match := self.lexicon.token.match(folded, offset):
            kind, value = self.lexicon.token_types.get(str(match.lastgroup), ("date", match[0]))
            if kind == "unit":
                return self._read_unit(offset, match.end(), value)
            is_act = kind in ("act", "same_act")
            act_name = self._create_act_name(offset, match.end(), "", is_cited=False) if is_act else None
            return Token(kind, offset, match.end(), value, act=act_name)
        word = _WORD.match(text, offset)
        return Token("word", offset, word.end() if word else offset + 1)

    def _is_item_number(self, enumerator: re.Match[str]) -> bool:
        """Return whether `enumerator` numbers a list item. One with a full stop needs a separator before it."""
        if enumerator[0].endswith((")", "°")):
            return True
        start, folded = enumerator.start(), self.source.folded
        is_separated = self.lexicon.trailing_separator.search(folded, max(0, start - 12), start)
        following = is_separated and enumerator[0].islower() and self.lexicon.token.match(folded, enumerator.end() + 1)
        return bool(following) and self._read_token(enumerator.end() + 1).kind in ("determiner", "in", "of")

    def _read_act(self, offset: int) -> Token | None:
        if not (citation := self.source.get_citation(offset)):
            return None
        end = offset + citation.end - citation.start
        key = citation.acts[0].key if citation.acts else ""
        others = " ".join(act.key for act in citation.acts[1:])
        return Token("act", offset, end, others, act=self._create_act_name(offset, end, key, is_cited=True))

    def _create_act_name(self, start: int, end: int, key: str, *, is_cited: bool) -> ActName:
        noun = self.lexicon.act_noun.search(self.source.folded, start, end)
        return ActName(self.source.get_span(start, end), key, noun[0][:3] if noun else "", is_cited)

    def _read_parenthesis(self, start: int, end: int) -> Token:
        """Return a token for the whole parenthesis, or only for "(" if its content limits the instruction."""
        first = self.lexicon.token.match(self.source.folded, start + 1)
        if first and self.lexicon.token_types.get(str(first.lastgroup), ("",))[0] in ("except", "partly"):
            return Token("parenthesis", start, start + 1)
        # The number can follow an abbreviation of the name: "(Κ.Φ.Ε., ν. 4172/2013)".
        abbreviation = _ABBREVIATION.match(self.source.text, start + 1)
        act = (abbreviation and self._read_act(abbreviation.end())) or self._read_act(start + 1)
        return Token("parenthesis", start, end, act=act.act if act else None)

    def _read_unit(self, start: int, keyword_end: int, kind: str) -> Token:
        if kind == "section":
            kind = "article" if self._has_sections else "division"
        paths, end = self._number_parser.parse_numbers(self.source, keyword_end, kind)
        if kind == "division":
            keyword = self.source.text[start:keyword_end]
            paths = [(path[0]._replace(label=f"{keyword} {path[0].label}"), *path[1:]) for path in paths]
        if kind == "definition" and (term_end := self.source.quotation_ends.get(skip_spaces(self.source.text, end))):
            term = self.source.text[skip_spaces(self.source.text, end) + 1 : term_end].strip()
            paths, end = [(Step(kind, term),)], term_end + 1
        return Token("unit", start, end, kind, tuple(paths))

    def _read_unquoted_words(self, offset: int, previous_kind: str) -> Token | None:
        """Return a "quote" token for the text at `offset`, in a copy that has lost its quotation marks."""
        text, start = self.source.text, skip_spaces(self.source.text, offset)
        if not self.lexicon.allows_unquoted_words or text[start] in f"{OPENING_MARKS}:\n":
            return None
        kind = self._read_token(start).kind
        if kind in ("new", "verb") or (previous_kind == "by" and kind in ("determiner", "words", "filler")):
            return None
        match = self.lexicon.unquoted_words_end.search(self.source.folded, start + 1)
        end = match.start() if match else len(text)
        return Token("quote", start, end, text[start:end].strip())


def skip_spaces(text: str, offset: int) -> int:
    """Return the offset of the first character from `offset` on that is not a space. A line break is not skipped."""
    match = _SPACES.match(text, offset)
    return match.end() if match else offset
