"""Provision references in the form that the comparison of two acts needs. `legislation.citations` parses them."""

import re
from collections.abc import Iterator
from itertools import chain

from legislation.citations.grammar import find_citations
from legislation.citations.model import Citation
from legislation.citations.numbered_acts import compile_act_type_pattern
from legislation.citations.provision_parser import get_provision_parser
from legislation.language import Language


def find_internal_references(text: str, language: Language) -> Iterator[tuple[str, str]]:
    """Yield (article, paragraph) for each reference to the act that contains `text`. Either may be empty.

    An article range yields only its endpoints: "Articles 1 to 10" is weak evidence about the articles between them,
    and including those lowers the aligner's F-score.
    """
    # The full grammar is slower than this check, and most provisions contain no reference.
    if not any(find_reference_spans(language.fold_text(text), language)):
        return
    for citation in find_citations(text, language):
        if citation.form not in ("bare", "self"):
            continue
        written_numbers = re.findall(r"\d+", text[citation.full_start : citation.full_end])
        for reference in citation.provision_references:
            article = reference.article.name if reference.article else ""
            if not article.isdigit() or article in written_numbers:
                yield from ((article, paragraph) for paragraph in dict(reference.parts) or [""])


def find_reference_spans(folded_text: str, language: Language) -> Iterator[tuple[int, int]]:
    """Yield the span of each reference to articles or paragraphs."""
    if language.citations:
        parser = get_provision_parser(language)
        for phrase in chain(parser.find_article_phrases(folded_text), parser.find_paragraph_phrases(folded_text)):
            yield phrase.start, phrase.end


def remove_declarations(text: str, language: Language) -> str:
    """Remove references to a directive's provisions, such as "(Article 5 of Directive 2013/36/EU)", from `text`.

    An act's own declarations are reported separately, so a computed match must depend on other evidence.
    """
    words = compile_act_type_pattern("dir", language).finditer(language.fold_text(text)) if language.citations else ()
    # The word alone also counts as a citation, for "Article 5 of the Directive".
    if not (unnumbered_citations := [Citation(*word.span(), "short", kind="dir") for word in words]):
        return text
    for citation in reversed(find_citations(text, language, unnumbered_citations)):
        act_type = citation.acts[0].type if citation.acts else citation.kind
        if act_type == "dir" and citation.provision_references and citation.form != "self":
            text = text[: citation.full_start].removesuffix("(") + text[citation.full_end :].removeprefix(")")
    return text
