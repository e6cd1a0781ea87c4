"""Finds the dates on which an act and its articles take effect, as far as the act states them.

No jurisdiction's default rule is applied, and a sentence that cannot be parsed exactly makes a date unknown.
"""

import datetime
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from legislation.amendments.model import Effect
from legislation.amendments.own_provisions import NumberPath, parse_own_provisions, to_number_path
from legislation.citations.date_parser import DateParser
from legislation.citations.grammar import find_citations, fold_to_single_line
from legislation.language import Language, get_official_language
from legislation.language_data import read_language_data
from legislation.model import Act, Address
from legislation.text.quotations import QuotationIndex

# The clause on the act as a whole is within this many articles of its end, or of its start if `may_be_first` is set.
_MAX_CLAUSE_DISTANCE = 4
_MAX_CONDITION_LENGTH = 400
_SENTENCE_END = re.compile(r"(?:(?<=[^\W\d]{4})|(?<=\d{4})|(?<=[)»]))\.\s+(?=[A-ZΑ-ΩΆ-Ώ])|\.\n|\.»\s")
_TIME_KINDS = ("date", "same_day", "days_after", "month_start_after")


@dataclass(frozen=True)
class Commencement:
    """When an act takes effect.

    Attributes:
        effect: The entry into force of the act as a whole.
        address: The provision that states `effect`, or () if there is none.
        default: When the articles that are not in `exceptions` apply. It differs from `effect` if the act states a
            date of application, or makes an exception for provisions that could not be identified.
        exceptions: The effect of each article that has its own, by the article's name.
        part_exceptions: The effect of each paragraph or point that has its own.
    """

    effect: Effect = Effect()  # noqa: RUF009
    address: Address = ()
    default: Effect = Effect()  # noqa: RUF009
    exceptions: Mapping[str, Effect] = field(default_factory=dict)
    part_exceptions: Mapping[NumberPath, Effect] = field(default_factory=dict)

    def get_effect(self, address: Address) -> Effect:
        """Return when the provision at `address` applies."""
        if not address or address[0][0] != "article":
            return self.default
        numbers = to_number_path(address)
        stated = (self.part_exceptions.get(numbers[:length]) for length in range(len(numbers), 0, -1))
        return next(filter(None, stated), None) or self.exceptions.get(address[0][1], self.default)


class _Sentence(NamedTuple):
    """A sentence with a verb of commencement. `verb` is the first one, and is matched in `folded`."""

    address: Address
    text: str
    folded: str
    verb: re.Match[str]

    @property
    def subject(self) -> str:
        return self.folded[: self.verb.start()].strip()

    def to_condition(self) -> Effect:
        text = " ".join(self.text.split())
        return Effect(condition=text if len(text) <= _MAX_CONDITION_LENGTH else f"{text[:_MAX_CONDITION_LENGTH]}…")


def find_commencement(act: Act) -> Commencement:
    """Return the dates of effect that `act` states. A consolidated text states none of its own."""
    grammar = _load_grammar(get_official_language(act.language))
    return grammar.parse_act(act) if grammar and not act.version else Commencement()


@cache
def _load_grammar(language: Language) -> _Grammar | None:
    return _Grammar(language) if read_language_data(language.code, "commencement") else None


class _Grammar:
    def __init__(self, language: Language) -> None:
        data = read_language_data(language.code, "commencement")
        self._language, self._date_parser = language, DateParser(language)
        self._may_be_first: bool = data.get("may_be_first", False)
        self._numbers: dict[str, int] = {language.fold_text(word): value for word, value in data["numbers"].items()}
        fold = language.fold_pattern
        self._verb = re.compile(rf"\b(?:(?P<force>{fold(data['enters_into_force'])})|{fold(data['applies'])})(?!\w)")
        self._exception = re.compile(rf"\b{fold(data['exception'])}\b")
        self._subject = re.compile(rf"{fold(data['subject'])}(?=,| \(|$| {self._exception.pattern})")
        self._pronoun = re.compile(fold(data["pronoun"]))
        self._this_article = re.compile(fold(data["this_article"]))
        self._citation_frame = re.compile(fold(data["citation_frame"]))
        self._division = re.compile(rf"\b{fold(data['division'])}\b")
        self._next_paragraph = re.compile(rf"{self._exception.pattern} {fold(data['next_paragraph'])}")
        self._provision = re.compile(fold(data["provision"]))
        self._verb_or_date = re.compile(f"{self._verb.pattern}|{self._date_parser.pattern}")
        fragments = {
            "{date}": self._date_parser.pattern,
            "{publication}": fold(data["publication"]),
            "{count}": rf"(\d{{1,3}}|{'|'.join(sorted(self._numbers, key=len, reverse=True))})(?:TH|RD|E|Η)?",
        }
        self._times: dict[str, re.Pattern[str]] = {}
        for kind in filter(data.__contains__, _TIME_KINDS):
            pattern = fold(data[kind])
            for placeholder, fragment in fragments.items():
                pattern = pattern.replace(language.fold_text(placeholder), f"(?:{fragment})")
            self._times[kind] = re.compile(rf",? {pattern}")

    def parse_act(self, act: Act) -> Commencement:
        units = list(dict.fromkeys(p.address[:1] for p in act.provisions if p.address[0][0] in ("article", "body")))
        allowed_units = {*units[-_MAX_CLAUSE_DISTANCE:], *units[: _MAX_CLAUSE_DISTANCE * self._may_be_first]}
        sentences = list(self._find_sentences(act, self._verb))
        clauses = [s for s in sentences if s.address[:1] in allowed_units and self._subject.match(s.subject)]
        # A law can ratify a text that has its own clause, so the last one counts.
        clause = next(reversed([s for s in clauses if s.verb["force"]] or clauses), None)
        if clause:
            # Beside the clause, any other date may be an exception in words that the grammar does not have.
            known = {(sentence.address, sentence.text) for sentence in sentences}
            article = replace(act, provisions=tuple(p for p in act.provisions if p.address[:1] == clause.address[:1]))
            dated = self._find_sentences(article, self._verb_or_date) if clause.address[0][0] == "article" else ()
            sentences += [sentence for sentence in dated if (sentence.address, sentence.text) not in known]
        effect = default = self._parse_effect(clause, act) if clause else Effect()
        exceptions: dict[str, Effect] = {}
        part_exceptions: dict[NumberPath, Effect] = {}
        unidentified: Effect | None = None
        for sentence in sentences:
            is_final = sentence in clauses or (clause and sentence.address[:1] == clause.address[:1])
            is_general = self._subject.match(sentence.subject) or self._pronoun.fullmatch(sentence.subject)
            if is_final and is_general:
                if clause and sentence.address[:1] != clause.address[:1]:
                    exceptions[sentence.address[0][1]] = sentence.to_condition()
                    continue
                if not sentence.verb["force"]:
                    default = self._parse_effect(sentence, act)
                if not (offset := self._find_exception_offset(sentence)):
                    continue
                articles = dict.fromkeys(self._find_own_articles(sentence.text[offset:]), False)
                if not articles and sentence is not sentences[-1] and self._next_paragraph.search(sentence.folded):
                    # "Subject to paragraph 2" only announces the sentences that follow.
                    continue
            elif self._this_article.fullmatch(sentence.subject):
                articles = {sentence.address[0][1]: True}
            elif parts := self._find_own_parts(sentence, act):
                part_exceptions |= dict.fromkeys(parts, self._parse_effect(sentence, act))
                continue
            else:
                articles = self._find_own_articles(
                    sentence.text if is_final else sentence.text[: sentence.verb.start()]
                )
            is_about_provisions = self._provision.match(sentence.subject)
            if not articles and (is_final or (is_about_provisions and self._division.search(sentence.subject))):
                unidentified = sentence.to_condition()
            elif not articles and is_about_provisions:
                articles = {sentence.address[0][1]: False}
            is_simple = not self._find_exception_offset(sentence) and self._is_subject_a_citation(sentence)
            for name, is_whole in articles.items():
                is_exact = is_whole and is_simple and name not in exceptions
                exceptions[name] = self._parse_effect(sentence, act) if is_exact else sentence.to_condition()
        address = clause.address if clause else ()
        return Commencement(effect, address, unidentified or default, exceptions, part_exceptions)

    def _find_own_parts(self, sentence: _Sentence, act: Act) -> list[NumberPath]:
        """Return the provisions that are the subject of `sentence`, if some are less than an article and all exist."""
        parts = parse_own_provisions(sentence.text[: sentence.verb.start()], act)
        if self._find_exception_offset(sentence) or all(len(part) == 1 for part in parts):
            return []
        existing = {to_number_path(item.address) for item in act.provisions if item.address[0][0] == "article"}
        return parts if existing.issuperset(parts) else []

    def _find_sentences(self, act: Act, verb_pattern: re.Pattern[str]) -> Iterator[_Sentence]:
        """Yield the sentences that match `verb_pattern` outside quotation marks."""
        for provision in act.with_points_inline():
            if provision.address[0][0] not in ("article", "body"):
                continue
            text, folded = provision.text, fold_to_single_line(provision.text, self._language)
            if not verb_pattern.search(folded):
                continue
            quotations, start = QuotationIndex(text), 0
            for end in (*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)):
                verb = verb_pattern.search(folded[start:end])
                if verb and start + verb.start() not in quotations:
                    yield _Sentence(provision.address, text[start:end], folded[start:end], verb)
                start = end

    def _find_exception_offset(self, sentence: _Sentence) -> int:
        """Return the offset of an exception, or of the text after a first date if there are several; otherwise 0."""
        if exception := self._exception.search(sentence.folded, 1):
            return exception.start()
        dates = re.findall(self._date_parser.pattern, sentence.folded[sentence.verb.end() :])
        has_date = bool(self._times["date"].match(sentence.folded, sentence.verb.end()))
        has_second_verb = self._verb.search(sentence.folded, sentence.verb.end())
        return sentence.verb.end() if has_second_verb or len(dates) > has_date else 0

    def _is_subject_a_citation(self, sentence: _Sentence) -> bool:
        """Return whether the subject is only the articles, and not a noun phrase such as "the fee in Article 3"."""
        if self._this_article.fullmatch(sentence.subject):
            return True
        citations = find_citations(sentence.text[: sentence.verb.start()], self._language)
        if len(citations) != 1:
            return False
        remainder = sentence.subject[: citations[0].full_start] + sentence.subject[citations[0].full_end :]
        return bool(self._citation_frame.fullmatch(" ".join(remainder.replace(",", " ").split())))

    def _find_own_articles(self, text: str) -> dict[str, bool]:
        """Map each article of the act that `text` cites to whether it is cited as a whole.

        The result is empty if `text` also names a division or a paragraph without its article.
        """
        citations = [c for c in find_citations(text, self._language) if c.form in ("bare", "self")]
        references = [reference for citation in citations for reference in citation.provision_references]
        if self._division.search(self._language.fold_text(text)) or not all(r.article for r in references):
            return {}
        return {r.article.name: r.is_whole_article and not r.parts for r in references if r.article}

    def _parse_effect(self, sentence: _Sentence, act: Act) -> Effect:
        for kind, pattern in self._times.items():
            if not (match := pattern.match(sentence.folded, sentence.verb.end())):
                continue
            if kind == "date":
                date = self._date_parser.parse_date(re.findall(self._date_parser.pattern, match[0])[0])
                return Effect(date) if date else sentence.to_condition()
            word = next(filter(None, match.groups()), "1")
            count = 0 if kind == "same_day" else self._numbers.get(word) or int(word)
            return Effect(act.published and _add_period(act.published, kind, count))
        return sentence.to_condition()


def _add_period(published: datetime.date, kind: str, count: int) -> datetime.date | None:
    with suppress(OverflowError, ValueError):
        if kind != "month_start_after":
            return published + datetime.timedelta(days=count)
        years, month_index = divmod(published.month - 1 + count, 12)
        return datetime.date(published.year + years, month_index + 1, 1)
    return None
