"""Finds the short names that an act defines, as in “Act of 1993” means ..., or (εφεξής «Κανονισμός»)."""

import re
from collections.abc import Iterator
from functools import cache

from legislation.citations.grammar import fold_to_single_line
from legislation.citations.keywords import get_keywords
from legislation.citations.model import Citation
from legislation.citations.numbered_acts import list_act_type_patterns
from legislation.language import Language
from legislation.text.quotations import QuotationIndex

_DEFINITION_WINDOW_LENGTH = 140
_TITLE_WINDOW_LENGTH = 500
_QUOTED = r"""["'«] ?(?P<quoted>[^"'«»]{2,60}?(?:'[^"'«» ]{2}[^"'«»]{0,40}?)?) ?["'»]"""
_NAME = rf"""(?:{_QUOTED}|(?P<bare>[^"'«»(),;]{{2,40}})(?=\)))"""
_CLAUSE_END = re.compile(r";|\w{5}\. ")
_GREEK_SUFFIX = r"(?:ΟΣ|ΑΣ|ΗΣ|ΟΥ|[ΑΗΟ])"


class _DefinitionPatterns:
    """The compiled patterns for short-name definitions in `language`. They match folded text."""

    def __init__(self, language: Language) -> None:
        words = get_keywords(language)
        determiners = rf"(?:(?:{words['definite']}|{words['filler']}) ){{0,4}}"
        self.name_before = re.compile(rf"{_NAME}{words['means']} {determiners}\Z")
        self.name_after = re.compile(rf"{words['defines']}{determiners}{_NAME}")
        self.article = re.compile(rf"^{words['definite']} ")
        # Abbreviations such as "ν." are excluded, because they would match inside any acronym.
        act_types = [word for _, _, word in list_act_type_patterns(language) if "\\." not in word[:6]]
        act_types += [*map(language.fold_pattern, language.act_noun_patterns.values()), words["act_names"]]
        self.act_word = re.compile(rf"(?<!\w)(?:{'|'.join(act_types)})(?!\w)")
        articles = language.fold_text(language.citations.get("definite", "(?!)")).split("|")
        self.after_article = "(?:" + "|".join(f"(?<={word} )" for word in articles) + ")"
        self.no_qualifier = rf"(?! ?[(\d]| {words['of']} )"


_get_patterns = cache(_DefinitionPatterns)


def can_contain_definition(text: str, language: Language) -> bool:
    """Apply the fast prefilter of `language` to `text`. Return True if the language has no prefilter."""
    return bool(re.search(language.citations.get("explaining", ""), text))


def find_definitions(text: str, citations: list[Citation], language: Language) -> Iterator[tuple[str, int]]:
    """Yield each short name that `text` defines, with the index in `citations` of the act that it denotes."""
    full_citations = [
        (index, citation)
        for index, citation in enumerate(citations)
        if citation.form in ("number", "title", "date") and not citation.provision_references
    ]
    if not full_citations:
        return
    patterns, folded = _get_patterns(language), fold_to_single_line(text, language)
    quotes, last_end = QuotationIndex(text), 0
    for index, citation in full_citations:
        start = max(last_end, citation.start - _DEFINITION_WINDOW_LENGTH)
        # The name can follow the full title, which may cite other acts.
        match = patterns.name_before.search(folded, start, citation.start)
        match = match or patterns.name_after.search(folded, citation.end, citation.end + _TITLE_WINDOW_LENGTH)
        if not match or match.start() < last_end or citation.start in quotes:
            continue
        group = "quoted" if match["quoted"] else "bare"
        original_name = text[match.start(group) : match.end(group)]
        # An acronym after a title usually abbreviates an organization or a term in the title, not the act.
        is_acronym = match.start() < citation.start and re.fullmatch(r"[A-ZΑ-Ω.]{3,10}", original_name)
        is_same_clause = not _CLAUSE_END.search(folded, citation.end, match.start())
        if is_same_clause and (patterns.act_word.search(match[group]) or is_acronym):
            last_end = match.end()
            yield patterns.article.sub("", match[group].strip()), index


def compile_name_pattern(names: list[str], language: Language) -> re.Pattern[str] | None:
    """Return a pattern that matches `names` in folded text. The group `n{index}` captures `names[index]`."""
    patterns, alternatives = _get_patterns(language), []
    for index, name in sorted(enumerate(names), key=lambda item: -len(item[1])):
        inflected = re.sub(rf"(?<=[Α-Ω]{{3}}){_GREEK_SUFFIX}\b", _GREEK_SUFFIX, re.escape(name))
        alternative = f"(?P<n{index}>{inflected})"
        # "Directive" is a short name only after a definite article, and "the Directive of 1993" is a different name.
        if patterns.act_word.fullmatch(name):
            alternative = patterns.after_article + alternative + patterns.no_qualifier
        alternatives.append(alternative)
    return re.compile(rf"(?<!\w)(?:{'|'.join(alternatives)})(?!\w)") if alternatives else None
