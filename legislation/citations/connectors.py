"""Decides which act a cited article belongs to, by the words between them."""

import re
from collections.abc import Sequence
from functools import cache

from legislation.citations.keywords import NOTE_MARK, get_keywords
from legislation.citations.model import Citation, CitationForm, ProvisionPhrase
from legislation.language import Language

_CONNECTOR_WINDOW_LENGTH = 500
_MAX_INTERVENING_ACT_COUNT = 3
_PREFIX_WINDOW_LENGTH = 50
_DOCUMENT_WINDOW_LENGTH = 100
_TITLE_WINDOW_LENGTH = 300
_SENTENCE_END = re.compile(r";|(?<=[^\W\d]{6})\. ")
_BRACKETED = r"\((?:[^()]|\([^()]{0,60}\)){1,200}\)"
_QUOTED = r"«[^«»]{1,250}»"


class ConnectorParser:
    """The parser of one language. Use `get_connector_parser`, which caches it. Its methods take folded text."""

    def __init__(self, language: Language) -> None:
        keywords = get_keywords(language)
        determiners = rf"(?:(?:{keywords['determiner']}|{keywords['filler']})(?: |(?<='))){{0,5}}"
        of = rf"{keywords['of']}(?: |(?<='))"
        subject = rf"(?:{keywords['subject_clause']}(?= {of}))"
        companions = rf"{keywords['companion_item']}{{1,3}}(?: {keywords['annexed_to']}(?!\w))?"
        # A heading, a parenthesis, a subject or a chapter can intervene: "άρθρο 5 «Σκοπός» του Μέρους Α΄ του".
        aside = (
            rf"(?: ?(?:{_BRACKETED}|{_QUOTED}))?"
            rf"(?P<aside>{companions}|,? ?{keywords['aside']}|{subject}|, {keywords['parenthetical']},)?"
        )
        divisions = rf"(?:{determiners}{keywords['division']} \w{{1,8}}'?,? ){{0,3}}"
        self._act_connector = re.compile(rf"{aside}(?P<tail>[ ,;]{{0,3}}{divisions}{determiners})")
        self._equivalence_connector = re.compile(
            rf"{subject}?[ ,]{{0,3}}{determiners}{keywords['equates']}{determiners}"
        )
        act_suffix = rf"{NOTE_MARK}(?: ?\([^()]{{1,30}}\))?(?: ?{_QUOTED})?(?: ?\([^()]{{1,30}}\))?"
        self._is_act_first = language.citations.get("act_order") == "before"
        if self._is_act_first:
            # The closing parenthesis, case ending or title of the act can intervene: "(2001/95/EY) 2 artikla".
            title = rf"(?:,? {keywords['trailing_title']}(?:(?!{keywords['other_document']})[^;:.()]){{0,300}}?)?"
            act_suffix = rf"(?: ?\)|:\w{{1,4}})?{title}(?: ?{_BRACKETED})?"
        self._after_act_connector = re.compile(rf"{act_suffix}[ ,(:]{{1,3}}")
        self._lists_other_documents = "other_document" in language.citations
        self._other_document = re.compile(keywords["other_document"])
        self._abbreviated_act = re.compile(rf" {keywords['abbreviated_act']}(?!\w)")
        self._self_reference_before = re.compile(rf"(?<!\w){keywords['this_alone']} \Z")
        self._changing = re.compile(language.fold_pattern(language.transposition.get("changing", "(?!)")))
        self._exception_connector = re.compile(
            rf"(?:{_BRACKETED}|{_QUOTED}|[^\W\d]{{1,3}}\.|[^.;:()«»])*?[ (]{keywords['exception']} ?"
            rf"(?:(?:{keywords['determiner']}|{keywords['definite']}) ?){{0,3}}"
        )
        self._of_word = re.compile(rf"(?<!\w){of}")
        self._plain_determiner = re.compile(rf"(?! {keywords['inside']} )[ ,;]*{keywords['determiner']}(?: |(?<='))")
        self._preposition = re.compile(rf"(?<!\w){keywords['preposition']} \Z")
        self._possessive = re.compile(rf"{subject}?[ ,]{{1,3}}{of}")
        self._self_reference = re.compile(rf"{subject}?[ ,]{{1,3}}{determiners}{keywords['this_alone']}(?!\w)")
        self._thereof = re.compile(rf",? {keywords['thereof']}(?!\w)")
        self._possessive_pronoun = re.compile(rf"{keywords['its']} ?(?:{keywords['determiner']} ?){{0,2}}\Z")

    def find_act_index(
        self, text: str, phrase: ProvisionPhrase, acts: Sequence[Citation], next_index: int
    ) -> int | None:
        """Return the index in `acts` of the act that follows `phrase`, or else of the one that directly precedes it."""
        for connector in () if self._is_act_first else (self._equivalence_connector, self._act_connector):
            if not (longest := connector.match(text, phrase.end, phrase.end + _CONNECTOR_WINDOW_LENGTH)):
                continue
            for index in range(next_index, min(next_index + _MAX_INTERVENING_ACT_COUNT + 1, len(acts))):
                start = acts[index].start
                match = connector.fullmatch(text, phrase.end, start) if start < longest.end() else longest
                if match and match.end() == start and not self._is_new_subject(match, phrase):
                    return index
        if next_index and not self._possessive.match(text, phrase.end):
            act = acts[next_index - 1]
            if not act.provision_references and self._after_act_connector.fullmatch(text, act.end, phrase.start):
                return None if self._is_in_title(text, act) else next_index - 1
        return None

    def _is_in_title(self, text: str, act: Citation) -> bool:
        """Return whether `act` ends the title of the act whose article follows: "Regulation A repealing B"."""
        window_start = max(0, act.start - _DOCUMENT_WINDOW_LENGTH)
        return self._is_act_first and bool(self._changing.search(text, window_start, act.start))

    def _is_new_subject(self, connector: re.Match[str], phrase: ProvisionPhrase) -> bool:
        """Return whether the act after `connector` starts the main clause: "Subject to Article 5, Directive X"."""
        if connector.re is not self._act_connector or self._of_word.search(tail := connector["tail"]):
            return False
        if self._lists_other_documents and re.search("[,;]", tail):
            return True
        if connector["aside"] and not connector["aside"].startswith(","):
            return False
        window_start = max(0, phrase.start - _PREFIX_WINDOW_LENGTH)
        is_adverbial = "," in tail and self._preposition.search(connector.string, window_start, phrase.start)
        return bool(is_adverbial or (not connector["aside"] and self._plain_determiner.match(tail)))

    def classify_phrase(self, text: str, phrase: ProvisionPhrase, previous_act_end: int | None) -> CitationForm | None:
        """Return the form of a `phrase` without an act, or None if it cites an unknown document such as a treaty."""
        start, end, references, _ = phrase
        if self._self_reference.match(text, end):
            return "self"
        if self._lists_other_documents:
            if self._self_reference_before.search(text, max(0, start - _PREFIX_WINDOW_LENGTH), start):
                return "self"
            if self._can_cite_other_document(text, phrase):
                return None
        if self._thereof.match(text, end):
            return "back" if references[0].article else None
        if self._possessive.match(text, end):
            return None
        if not references[0].article:
            return "bare"
        # In "Directive X, except Article 4, is repealed", the article is one of the directive.
        is_exception = (
            previous_act_end is not None
            and start - previous_act_end < _CONNECTOR_WINDOW_LENGTH
            and self._exception_connector.fullmatch(text, previous_act_end, start)
        )
        has_pronoun = self._possessive_pronoun.search(text, max(0, start - _PREFIX_WINDOW_LENGTH), start)
        return "back" if is_exception or has_pronoun else "bare"

    def _can_cite_other_document(self, text: str, phrase: ProvisionPhrase) -> bool:
        """Return whether the sentence names a document near `phrase`, in a language that needs no "of" between them."""
        length = _TITLE_WINDOW_LENGTH if self._is_act_first else _PREFIX_WINDOW_LENGTH // 2
        before = _SENTENCE_END.split(text[max(0, phrase.start - length) : phrase.start])[-1]
        after = _SENTENCE_END.split(text[phrase.end : phrase.end + _DOCUMENT_WINDOW_LENGTH])[0]
        window = before if self._is_act_first else f"{before} {after}"
        return bool(self._other_document.search(window) or self._abbreviated_act.match(text, phrase.end))


get_connector_parser = cache(ConnectorParser)
