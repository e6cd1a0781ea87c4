"""Extracts the directives that a national act declares that it transposes, or that it defines or reprints."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from legislation.citations.model import MAX_LISTED_ACT_COUNT, Citation
from legislation.citations.numbered_acts import compile_act_type_pattern, find_numbered_citations
from legislation.language import Language, get_official_language
from legislation.model import Act, Provision
from legislation.text.quotations import QuotationIndex
from linking.citations.statements import find_stated_directives

# The maximum distance, in characters, from the declaring words to the first directive and between listed directives.
_FIRST_CITATION_WINDOW_LENGTH = 260
_LIST_WINDOW_LENGTH = 900
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{5})\.\s|[»)\d]\.\s+(?=[^\W\d]{1,12} )")
_ANNEX_PREFIX_LENGTH = 300
_SKIPPED_KINDS = ("contents", "note", "preface")


@dataclass(frozen=True)
class Declarations:
    """The CELEX numbers of directives. `adopted` ones are defined or reprinted, but not declared as transposed."""

    transposed: tuple[str, ...] = ()
    adopted: tuple[str, ...] = ()


def extract_declarations(act: Act) -> Declarations:
    """Return the directives that `act` transposes or adopts. The result is empty for an EU act."""
    if act.jurisdiction == "EU":
        return Declarations()
    language = get_official_language(act.language)
    transposed = set(find_stated_directives(act, language))
    adopted: set[str] = set()
    for provision in act.with_points_inline():
        if provision.kind == "annex":
            annex_prefix = f"{provision.heading} {provision.text}"[:_ANNEX_PREFIX_LENGTH]
            adopted.update(_find_reprinted_directives(annex_prefix, language))
        elif provision.kind not in _SKIPPED_KINDS and (citations := _find_directives(provision.text, language)):
            transposed.update(_find_transposed_directives(provision, citations, language))
            adopted.update(_find_defined_directives(provision.text, citations, language))
    return Declarations(tuple(sorted(transposed)), tuple(sorted(adopted - transposed)))


@cache
def _compile_cue(language: Language, cue_name: str) -> re.Pattern[str]:
    return re.compile(language.fold_pattern(language.transposition.get(cue_name, "(?!)")))


def _find_directives(text: str, language: Language) -> list[Citation]:
    has_word = compile_act_type_pattern("dir", language).search(language.fold_text(text))
    citations = find_numbered_citations(text, language) if has_word else ()
    return [citation for citation in citations if citation.acts[0].type == "dir"]


def _find_reprinted_directives(annex_prefix: str, language: Language) -> list[str]:
    """Return the keys of the directives whose title starts an annex. A citation inside a sentence is not a reprint."""
    for citation in _find_directives(annex_prefix, language)[:1]:
        if not re.search(r"\b[a-zà-ÿά-ώ]{2,}\b.*\b[a-zà-ÿά-ώ]{5,}", annex_prefix[: citation.start]):
            return [act.key for act in citation.acts]
    return []


def _find_defined_directives(text: str, citations: list[Citation], language: Language) -> Iterator[str]:
    for citation in citations:
        preceding_text = language.fold_text(text[max(0, citation.start - 120) : citation.start])
        if _compile_cue(language, "definition").search(preceding_text):
            yield from (act.key for act in citation.acts)


def _find_transposed_directives(provision: Provision, citations: list[Citation], language: Language) -> Iterator[str]:
    folded = language.fold_text(provision.text)
    quotes = QuotationIndex(provision.text.removeprefix("«").rjust(len(provision.text)))
    for cue_name in ("purpose", "naming"):
        for cue in _compile_cue(language, cue_name).finditer(folded):
            if cue.start() not in quotes and _is_own_cue(provision, folded, cue, cue_name, language):
                yield from _find_listed_directives(folded, cue.end(), citations, quotes, language)


def _is_own_cue(provision: Provision, folded: str, cue: re.Match[str], cue_name: str, language: Language) -> bool:
    """Return whether `cue` says that the citing act transposes, rather than an act that it amends or empowers."""
    clause = _SENTENCE_END.split(folded[max(0, cue.start() - 400) : cue.start()])[-1]
    if provision.kind == "title":
        item = re.split(r";| - ", clause)[-1]
        is_coordinated = re.search(rf"\b{language.folded_citations['and']} (?:\w+ )?$", item)
        # Skip the first character of the title, because the title starts with the name of the citing act.
        names_other_act = _compile_cue(language, "other_act").search(item, int(folded.startswith(item)))
        return cue_name == "purpose" or not names_other_act or bool(is_coordinated)
    if provision.kind == "preamble" and _compile_cue(language, "enacting").match(cue[0]):
        return True
    # "The purposes of this law are: (a) ..., (b) to transpose ..."
    introduction, colon, _ = folded[: min(cue.start(), _FIRST_CITATION_WINDOW_LENGTH)].partition(":\n")
    if colon:
        clause = f"{introduction}\n{clause}"
    return provision.kind != "preamble" and bool(
        _compile_cue(language, "this_act").search(clause)
        and not _compile_cue(language, "delegating").search(clause)
        and not _compile_cue(language, "other_act").search(clause[-80:])
    )


def _find_listed_directives(
    folded: str, position: int, citations: list[Citation], quotes: QuotationIndex, language: Language
) -> Iterator[str]:
    """Yield the keys of the directives listed from `position` on, until one that a listed title amends or repeals."""
    separator = re.compile(rf"(?:\b{language.folded_citations['and']}|[,;]|\w\)) (?:[\w']+ ){{0,4}}$")
    is_first = True
    # A cue can end with the word "Directive" itself.
    first_index = bisect_left(citations, position - 12, key=lambda citation: citation.start)
    for citation in citations[first_index : first_index + MAX_LISTED_ACT_COUNT]:
        if citation.start in quotes and not is_first:
            continue
        if citation.start - position > (_FIRST_CITATION_WINDOW_LENGTH if is_first else _LIST_WINDOW_LENGTH):
            return
        gap = "".join(folded[offset] for offset in range(position, citation.start) if offset not in quotes)
        if _SENTENCE_END.search(gap) or _compile_cue(language, "changing").search(gap):
            return
        if not is_first and not separator.search(gap):
            return
        yield from (act.key for act in citation.acts)
        position, is_first = citation.end, False
