"""Determines the roles of mentions in an act: the place of a dateline, a signer, or a person named with an office."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from legislation.language import load_languages
from legislation.language_data import read_language_data
from legislation.model import Mention, Passage
from legislation.text.normalization import fold_pattern, fold_text
from linking.greek_names.normalization import normalize_name

type Role = Literal["dateline", "signer", "official"]

# Ministers who sign side by side have all their portfolios printed before the first name.
_MAX_SIGNER_DISTANCE = 400
_MAX_TITLE_LENGTH = 120
_MAX_DATELINE_LENGTH = 50
_MAX_LOWERCASE_WORDS_IN_CAPTION = 2
_DATE_PREFIX = r"[,\s]*(?:[^\W\d]{1,5}\s){0,2}"
_NUMERIC_DATE = r"\d\d?[./-] ?\d\d?[./-] ?\d{4}"
_SENTENCE_END = re.compile(r"(?:\A|[.»\n])\s*\Z")
_TOKEN = re.compile(r"\w+|[;:()«»]")


class _RolePatterns:
    """The patterns of a language's `roles.toml`, which match folded text. A missing pattern never matches."""

    def __init__(self, language_code: str) -> None:
        data = read_language_data(language_code, "roles")
        office, article, modifier, apposition, signature_title = (
            f"(?:{fold_pattern(data.get(key, '(?!)'), language_code)})"
            for key in ("office", "article", "modifier", "apposition", "signature_title")
        )
        self.office = re.compile(rf"\b{office}\b")
        self.trailing_office = re.compile(rf"{apposition}(?:{modifier} ){{0,2}}{office}\b")
        self.signature_title = re.compile(rf"(?:\A|(?<=[.\n\d]))\s*{article} {signature_title}\b")
        self.joining_words, self.honorifics = (
            frozenset(fold_text(data.get(key, ""), language_code).split()) for key in ("joining_words", "honorifics")
        )
        language = load_languages().get(language_code)
        date = language.date_pattern.pattern if language else "(?!)"
        self.dateline_date = re.compile(rf"{_DATE_PREFIX}(?:(?P<numeric>{_NUMERIC_DATE})|{date})")


_load_patterns = cache(_RolePatterns)


def assign_roles(passages: Sequence[tuple[Passage, Sequence[Mention]]], language: str) -> list[dict[int, Role]]:
    """Return the roles in each of an act's `passages`, by the start offset of the mention. Most mentions have none."""
    # An act without a recognized signature may still end with its signers.
    main_passages = [passage for passage, _ in passages if passage.address[0][0] not in ("annex", "note")]
    signed_passages = [passage for passage in main_passages if passage.kind == "signature"] or main_passages[-1:]
    signed_addresses = {passage.address for passage in signed_passages}
    roles_by_passage = [
        dict(_PassageRoles(passage, language).iter_roles(mentions, passage.address in signed_addresses))
        if any(mention.type in ("person", "gpe") for mention in mentions)
        else {}
        for passage, mentions in passages
    ]
    persons = [
        (normalize_name(passage.text[mention.start : mention.end]), mention.start, roles)
        for (passage, mentions), roles in zip(passages, roles_by_passage, strict=True)
        for mention in mentions
        if mention.type == "person"
    ]
    # An act gives a person's office once, and may repeat the full name without it.
    public_names = {name for name, start, roles in persons if start in roles and " " in name}
    for name, start, roles in persons:
        if name in public_names:
            roles.setdefault(start, "official")
    return roles_by_passage


class _PassageRoles:
    """Determines the roles that follow from one passage."""

    def __init__(self, passage: Passage, language: str) -> None:
        self._text, self._folded = passage.text, fold_text(passage.text, language)
        self._is_signature = passage.kind == "signature"
        self._patterns = _load_patterns(language)

    def iter_roles(self, mentions: Sequence[Mention], can_have_signers: bool) -> Iterator[tuple[int, Role]]:
        """Yield the start offset and role of each of `mentions` that has a role."""
        # `block_end` is the end of the last dateline or name of a signature block. Text before `consumed_end`
        # describes an earlier person.
        block_end: int | None = 0 if self._is_signature else None
        consumed_end, signer_end = 0, None
        # The signature of a quoted act is not that of the act that quotes it.
        quotation_end = 0 if self._is_signature else self._text.rfind("»")
        for mention in mentions:
            if mention.type == "gpe" and (date_end := self._find_dateline_end(mention)):
                block_end = date_end if self._is_signature else block_end
                yield mention.start, "dateline"
            # A mention before `consumed_end` is the patronymic between a name and its office.
            if mention.type != "person" or mention.start < consumed_end:
                continue
            trailing_office = self._patterns.trailing_office.match(self._folded, mention.end)
            if self._is_in_signature_block(mention, consumed_end, block_end):
                block_end = consumed_end = mention.end
                is_adjacent = signer_end is None or mention.start - signer_end <= _MAX_SIGNER_DISTANCE
                is_signer = can_have_signers and is_adjacent and mention.start >= quotation_end
                signer_end = mention.end if is_signer else signer_end
                yield mention.start, "signer" if is_signer else "official"
                continue
            if trailing_office or self._has_leading_office(mention, consumed_end):
                yield mention.start, "official"
            consumed_end = trailing_office.end() if trailing_office else mention.end

    def _find_dateline_end(self, place: Mention) -> int | None:
        """Return the end offset of the date if `place` starts a dateline, such as "Αθήνα, 4 Μαρτίου 2025"."""
        date = self._patterns.dateline_date.match(self._folded, place.end, place.end + _MAX_DATELINE_LENGTH)
        if not date or self._is_signature:
            return date.end() if date else None
        starts_sentence = _SENTENCE_END.search(self._text[max(0, place.start - 4) : place.start])
        # A row of a table can also have a place and a date, but no comma or signer's title.
        has_comma = self._text.startswith(",", place.end) and not date["numeric"]
        has_title = self._patterns.signature_title.match(self._folded, date.end())
        return date.end() if has_title or (starts_sentence and has_comma) else None

    def _is_in_signature_block(self, person: Mention, consumed_end: int, block_end: int | None) -> bool:
        """Return whether only a caption separates `person` from `block_end` or from a signer's title."""
        if not (self._is_signature or self._text[person.start : person.end].isupper()):
            return False
        window_start = max(consumed_end, person.start - _MAX_SIGNER_DISTANCE)
        pattern = self._patterns.office if self._is_signature else self._patterns.signature_title
        anchors = [match.end() for match in pattern.finditer(self._folded, window_start, person.start)]
        anchors += [block_end] if block_end is not None and block_end >= window_start else []
        if not anchors:
            return False
        tokens = _TOKEN.findall(self._text, max(anchors), person.start)
        lowercase_words = [token for token in tokens if token.islower() and len(token) > 3]
        max_word_count = _MAX_LOWERCASE_WORDS_IN_CAPTION if self._is_signature else 0
        is_enclosed = tokens[-1:] in (["("], ["«"])
        return len(lowercase_words) <= max_word_count and not (is_enclosed or any(map(str.isdigit, tokens)))

    def _has_leading_office(self, person: Mention, consumed_end: int) -> bool:
        """Return whether an office precedes `person` on its line, with only a portfolio or an honorific between."""
        window_start = max(consumed_end, person.start - _MAX_TITLE_LENGTH)
        window_start = max(window_start, self._text.rfind("\n", window_start, person.start))
        if not (offices := list(self._patterns.office.finditer(self._folded, window_start, person.start))):
            return False
        tokens = list(_TOKEN.finditer(self._text, offices[-1].end(), person.start))
        words = [self._folded[token.start() : token.end()] for token in tokens]
        if words and words[-1] in self._patterns.honorifics:
            del tokens[-1], words[-1]
        elif "." in self._text[offices[-1].end() : person.start]:
            return False
        joining_words = self._patterns.joining_words
        return joining_words.isdisjoint(words[-1:]) and all(
            token[0].istitle() or word in joining_words for token, word in zip(tokens, words, strict=True)
        )
