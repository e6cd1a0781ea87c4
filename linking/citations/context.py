"""Resolves "that Directive" and a bare "Article 5" from the earlier citations in the same act."""

import re
from collections import deque
from typing import NamedTuple

from legislation.citations.keywords import get_keywords
from legislation.citations.model import Citation
from legislation.jurisdiction import get_jurisdiction
from legislation.language import Language
from legislation.model import Act, Address, Passage
from linking.citations.cited_act import SAME_ACT, CitedAct, is_compatible_type

_MAX_ANTECEDENT_COUNT = 60
_TREATY_WINDOW_LENGTH = 150
_NOUN_STEM_LENGTH = 3
_NAME_WINDOW_LENGTH = 2000
_TITLE = re.compile(r"\([^()]{15,300}\)|«[^«»]{1,500}»|“[^“”]{1,500}”")


class _Antecedent(NamedTuple):
    """An act that was cited in the passage at `address`, by a citation that ends at the offset `end`."""

    address: Address
    end: int
    act: CitedAct
    is_incidental: bool


class CitationContext:
    """The state that earlier passages of an act leave for the resolution of later citations."""

    def __init__(self, language: Language, act: Act | None) -> None:
        self._language, self._act = language, act
        self._treaty_pattern = re.compile(get_keywords(language)["treaty"])
        self._antecedents: deque[_Antecedent] = deque(maxlen=_MAX_ANTECEDENT_COUNT)
        self._recent_passages: deque[tuple[Passage, list[Citation]]] = deque(maxlen=_MAX_ANTECEDENT_COUNT)
        self._unnumbered_act = re.compile(language.citations.get("unnumbered_act", "(?!)"))
        self._amended_act: CitedAct | None = None

    def enter_passage(self, passage: Passage, citations: list[Citation]) -> None:
        """Start `passage`. Call this for every passage, in document order."""
        self._recent_passages.append((passage, citations))

    def record_citation(
        self, passage: Passage, citation: Citation, acts: list[CitedAct], *, is_incidental: bool, is_amended: bool
    ) -> None:
        """Record `acts` as possible antecedents. Call this in order for each citation that refers to an act."""
        self._antecedents.append(_Antecedent(passage.address, citation.end, acts[-1], is_incidental))
        if is_amended:
            self._amended_act = None if acts[1:] else acts[0]

    def infer_acts(self, citation: Citation, passage: Passage, *, is_quoted: bool, is_amending: bool) -> list[CitedAct]:
        """Infer the act of a `citation` that does not name one. An empty list means that the citation is discarded.

        `is_amending` is true in an article that amends other acts, where a bare "Article 5" can be one of theirs.
        """
        act = self._act
        is_same_type = bool(act and is_compatible_type(citation.kind, act.type or ""))
        can_be_self = citation.name == "either" and (is_same_type or citation.kind == "law")
        if citation.form == "back" and not can_be_self:
            return [self._find_antecedent(citation, passage, is_quoted)]
        if is_quoted or (citation.form == "bare" and is_amending):
            return []
        if not act or passage.address[0][0] not in ("article", "body", "recital"):
            return []
        if not is_same_type or not self._has_own_keyword(citation, act):
            return []
        return [CitedAct(act.key, act.iri, act.type or "", act.jurisdiction, SAME_ACT)]

    def _has_own_keyword(self, citation: Citation, act: Act) -> bool:
        """Return whether `act` can call its own articles by the keyword of `citation`, such as "section" or "§"."""
        is_section = citation.name == "section"
        if "national_article" not in self._language.citations:
            return not is_section or bool(get_jurisdiction(act.jurisdiction).heading_above)
        cites_article = any(reference.article for reference in citation.provision_references)
        return not cites_article or is_section == (act.jurisdiction != "EU")

    def _find_antecedent(self, citation: Citation, passage: Passage, is_quoted: bool) -> CitedAct:
        """Return the last cited act of a compatible type in this article, or else the act that is being amended."""
        start = citation.full_start
        preceding_text = self._language.fold_text(passage.text[max(0, start - _TREATY_WINDOW_LENGTH) : start])
        if not citation.kind and self._treaty_pattern.search(re.split(r"\d/\d", preceding_text)[-1]):
            return CitedAct()
        scope = passage.address if not citation.kind or is_quoted else passage.address[:1]
        for antecedent in reversed(self._antecedents):
            if antecedent.address[: len(scope)] != scope:
                break
            kind = antecedent.act.kind
            is_compatible = is_compatible_type(citation.kind, kind) and kind != "constitution"
            if antecedent.is_incidental == is_quoted and is_compatible:
                if self._has_unnumbered_act_after(antecedent, citation, passage):
                    return CitedAct(kind=citation.kind)
                return antecedent.act.replace_method("back-reference")
        amended = self._amended_act
        if amended and citation.kind and not is_quoted and is_compatible_type(citation.kind, amended.kind):
            return amended.replace_method("back-reference")
        return CitedAct(kind=citation.kind)

    def _has_unnumbered_act_after(self, antecedent: _Antecedent, citation: Citation, passage: Passage) -> bool:
        """Return whether a name such as "the Financial Regulation" is between `antecedent` and `citation`.

        The back-reference `citation` then refers to that act. Names in parentheses or quotation marks are
        ignored, because they are titles of other citations.
        """
        fold_text = self._language.fold_text
        anaphor = fold_text(passage.text[citation.start : citation.end]) if citation.kind else ""
        for (address, text, _), citations in reversed(self._recent_passages):
            start = antecedent.end if address == antecedent.address else 0
            end = citation.full_start if address == passage.address else len(text)
            start = max(start, end - _NAME_WINDOW_LENGTH)
            for name in self._unnumbered_act.finditer(_TITLE.sub(_mask_match, text[start:end])):
                is_cited = any(other.start <= start + name.start("noun") < other.end for other in citations)
                if not is_cited and (not anaphor or fold_text(name["noun"])[:_NOUN_STEM_LENGTH] in anaphor):
                    return True
            if address == antecedent.address:
                break
        return False


def _mask_match(match: re.Match[str]) -> str:
    return " " * len(match[0])
