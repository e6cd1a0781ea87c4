"""Attribute each annex of an act to the provision that gives it force."""

import re
from collections.abc import Sequence

from legislation.citations.grammar import find_citations
from legislation.language import Language, get_official_language
from legislation.model import Act, Provision
from similarity.language_patterns import load_language_patterns

# The number of characters at the start of an annex in which the title of a reprinted directive is expected.
_TITLE_WINDOW_LENGTH = 300
_MIN_REPRINTED_ARTICLE_COUNT = 3


def select_enacting_annexes(act: Act) -> list[Provision]:
    """Return the annexes of `act`, except those that reprint a directive, which transpose nothing."""
    language = get_official_language(act.language)
    annexes = (provision for provision in act.provisions if provision.kind == "annex" and provision.text)
    return [annex for annex in annexes if not _is_reprinted_directive(annex, language)]


def assign_annex_texts(act: Act, texts: Sequence[str]) -> list[str]:
    """Return, for each of the provision `texts` of `act`, the text of the annexes that it is the first to refer to."""
    annex_texts = [""] * len(texts)
    if annexes := select_enacting_annexes(act):
        language = get_official_language(act.language)
        references = [_find_annex_references(text, language) for text in texts]
        for annex in annexes:
            # An act with a single annex often refers to it without its number.
            labels = {language.fold_text(annex.label), *([""] if len(annexes) == 1 else [])}
            if (index := next((i for i, cited in enumerate(references) if cited & labels), None)) is not None:
                annex_texts[index] += f"\n{annex.text}"
    return annex_texts


def _find_annex_references(text: str, language: Language) -> set[str]:
    """Return the folded label of each annex of the same act that `text` refers to; "" if it gives no label."""
    patterns = load_language_patterns(language)
    label = language.fold_pattern(r"\b(?:[IVX]{1,5}|\d{1,2}|[A-H])\b")
    labels = set()
    label_list = rf" ?{label}(?:(?:,| {patterns.joiner}) {label})*"
    reference = rf"\b{patterns.annex}\b(?P<labels>{label_list})?(?P<other_act> {patterns.of_other_act})?"
    for match in re.finditer(reference, language.fold_text(text)):
        if not match["other_act"]:
            labels.update(re.findall(label, match["labels"] or "") or [""])
    return labels


def _is_reprinted_directive(annex: Provision, language: Language) -> bool:
    title = f"{annex.heading}\n{annex.text[:_TITLE_WINDOW_LENGTH]}"
    if not any(act.type == "dir" for citation in find_citations(title, language) for act in citation.acts):
        return False
    article_heading = rf"(?m)^\W*{language.fold_pattern(language.structure['article'])} ?\d+\b"
    return len(re.findall(article_heading, language.fold_text(annex.text))) >= _MIN_REPRINTED_ARTICLE_COUNT
