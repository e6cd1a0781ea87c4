"""Finds the headings that declare which articles of a directive a national provision transposes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import OSA

from legislation.citations.grammar import find_citations
from legislation.citations.model import Citation
from legislation.citations.numbered_acts import compile_act_type_pattern, find_numbered_citations
from legislation.language import Language, get_official_language
from legislation.model import Act, Address, Passage
from linking.citations.declarations import extract_declarations
from ontology.identifiers import ActId

TRANSPOSES = "transposes"

# The parser cannot always separate a heading from the text, so the start of the text is searched too.
_TEXT_BEFORE_PARENTHESIS = re.compile(r"[^.:«»\"“]{0,150}?(?=\()")
_PARENTHESIZED_TEXT = re.compile(r"\((?:[^()]|\([^()]{0,30}\)){5,500}\)?")
_DIRECTIVE_NUMBER = re.compile(r"[^\w)]{0,3}(?:\w\w\W{1,3})?\d")
_WORD = re.compile(r"[^\W\d]{4}")


class DeclaringHeading(NamedTuple):
    """A `citation` of `directive` in the passage at `address`. A heading with a `warning` is not a declaration."""

    address: Address
    citation: Citation
    directive: ActId
    warning: str = ""


def find_declaring_headings(act: Act) -> list[DeclaringHeading]:
    """Return the headings of `act` such as "Ορισμοί (άρθρο 3 της Οδηγίας 2013/36/ΕΕ)"."""
    language = get_official_language(act.language)
    if act.jurisdiction == "EU" or not language.citations:
        return []
    occurrences = [
        (passage.address, citation)
        for passage in act.passages()
        for citation in _find_declaring_citations(passage, language)
    ]
    if not occurrences:
        return []
    declared = [act_id for key in extract_declarations(act).transposed if (act_id := ActId.parse(key))]
    cited = {citation.acts[0] for _, citation in occurrences if citation.acts}
    warnings = _detect_mistyped_directives(act, cited.difference(declared), declared)
    # "(άρθρο 3 της Οδηγίας)" has no number, so it resolves only if the act transposes exactly one directive.
    default_directives = declared if len(declared) == 1 and cited <= {*declared, *warnings} else []
    return [
        DeclaringHeading(address, citation, directive, warnings.get(directive, ""))
        for address, citation in occurrences
        for directive in citation.acts[:1] or default_directives
    ]


def _find_declaring_citations(passage: Passage, language: Language) -> Iterator[Citation]:
    """Yield the citations of directive articles in each heading or parenthesis that starts with such a citation."""
    if passage.address[0][0] != "article":
        return
    if passage.kind == "heading":
        spans = [*(match.span() for match in _PARENTHESIZED_TEXT.finditer(passage.text)), (0, len(passage.text))]
    elif (prefix := _TEXT_BEFORE_PARENTHESIS.match(passage.text)) and (
        parenthesis := _PARENTHESIZED_TEXT.match(passage.text, prefix.end())
    ):
        is_heading = not prefix[0] or (passage.kind == "article" and prefix[0][0].isupper())
        spans = [parenthesis.span()] if is_heading else []
    else:
        return
    text = passage.text[: max((end for _, end in spans), default=0)]
    folded = language.fold_text(text)
    if not (words := list(compile_act_type_pattern("dir", language).finditer(folded))):
        return
    unnumbered = [
        Citation(*word.span(), "short", kind="dir")
        for word in words
        if not _DIRECTIVE_NUMBER.match(folded, word.end()) and not folded[word.end() :][:1].isalpha()
    ]
    articles = [
        citation
        for citation in find_citations(text, language, unnumbered)
        if citation.provision_references
        and citation.provision_references[0].article
        and _is_directive_citation(citation)
    ]
    for start, end in spans:
        contained = [citation for citation in articles if start <= citation.full_start < end]
        if contained and not _WORD.search(text, start, contained[0].full_start):
            yield from contained
            articles = [citation for citation in articles if citation not in contained]


def _is_directive_citation(citation: Citation) -> bool:
    return (citation.acts[0].type if citation.acts else citation.kind) == "dir"


def _detect_mistyped_directives(act: Act, undeclared: set[ActId], declared: list[ActId]) -> dict[ActId, str]:
    """Return a warning for each `undeclared` directive that is one edit from a `declared` one and not in the text."""
    corrections = {
        directive: intended
        for directive in undeclared
        for intended in declared
        if OSA.distance(_format_number(directive), _format_number(intended)) == 1
    }
    language = get_official_language(act.language)
    texts = (item.text for item in act.passages() if item.kind != "heading" and item.address[0][0] != "contents")
    cited_in_text = {
        act_id
        for text in (texts if corrections else ())
        for citation in find_numbered_citations(text, language)
        for act_id in citation.acts
    }
    # This wording is stored in graphs as nk:doubt, so changing it changes dumps.
    return {
        directive: f"Directive {_format_number(directive)} looks like a slip for {_format_number(intended)}"
        for directive, intended in corrections.items()
        if directive not in cited_in_text
    }


def _format_number(directive: ActId) -> str:
    return f"{directive.year}/{directive.number}"


def format_heading_warnings(headings: Iterable[DeclaringHeading]) -> list[str]:
    """Return the distinct warnings of `headings`, each prefixed with its article."""
    return list(dict.fromkeys(f"article {item.address[0][1]}: {item.warning}" for item in headings if item.warning))
