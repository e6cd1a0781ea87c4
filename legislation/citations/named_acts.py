"""Parses citations by name, date or protocol number, and anaphors such as "that Directive"."""

import re
from collections.abc import Iterator
from functools import cache

from legislation.citations.date_parser import DateParser
from legislation.citations.keywords import get_keywords
from legislation.citations.lookahead import build_lookahead
from legislation.citations.model import Citation
from legislation.citations.numbered_acts import list_act_type_patterns
from legislation.jurisdiction import UNKNOWN_JURISDICTION
from legislation.language import Language
from legislation.language_jurisdictions import list_jurisdictions
from ontology.identifiers import ActId

# A short number is ambiguous: many authorities issue a decision "145" every year.
_MIN_PROTOCOL_LENGTH = 4
_DATE_WINDOW_LENGTH = 140
_FULL_DATE_OR_YEAR = re.compile(r"\d ?[-./] ?\d|\d{4}")


class NamedActParser:
    """The parser of one language. Use `get_named_act_parser`, which caches it. Its methods take folded text."""

    def __init__(self, language: Language) -> None:
        keywords = get_keywords(language)
        self._date_parser = DateParser(language)
        self._named_acts = [
            (ActId.parse(f"{code}/{name}") or ActId(code, "code", 0, name=name), entry)
            for jurisdiction in list_jurisdictions(language)
            if (code := jurisdiction.code)
            for name, entry in jurisdiction.named_acts.items()
            if language.code in entry
        ]
        name_patterns = [language.fold_pattern(entry[language.code]) for _, entry in self._named_acts]
        names = "|".join(f"({name})" for name in name_patterns)
        self._name_pattern = re.compile(rf"(?<![\w.]){build_lookahead(name_patterns)}(?:{names})(?!\w)")

        self._kind_patterns = [(kind, word) for _, kind, word in list_act_type_patterns(language)]
        self._kind_patterns += [
            (kind, language.fold_pattern(word)) for kind, word in language.act_noun_patterns.items()
        ]
        kinds = "|".join(f"(?P<k{index}>{word})" for index, (_, word) in enumerate(self._kind_patterns))
        postposed_determiner = rf" (?:(?P<either>{keywords['this_or_that']})|{keywords['that_after']})(?!\w)"
        lookahead = build_lookahead([keywords["this"], keywords["that"], *(word for _, word in self._kind_patterns)])
        self._anaphor_pattern = re.compile(
            rf"(?<![\w.]){lookahead}(?:(?P<self>{keywords['this']}) ?|(?P<back>{keywords['that']}) )?"
            rf"(?:{kinds})(?:(?<=\.)|(?!\w))(?(self)|(?(back)|{postposed_determiner}))"
        )

        dated_jurisdictions = (j for j in list_jurisdictions(language) if j.dated_citation_patterns)
        jurisdiction = next(dated_jurisdictions, UNKNOWN_JURISDICTION)
        self._jurisdiction_code, date = jurisdiction.code or "", f"(?P<date>{self._date_parser.pattern})"
        self._dated_keyword = re.compile(language.fold_pattern(jurisdiction.dated_citation_keyword_pattern))
        self._dated_patterns = [
            (kind.partition("_")[0], re.compile(language.fold_pattern(pattern).replace("{DATE}", date)))
            for kind, pattern in jurisdiction.dated_citation_patterns.items()
        ]

    def find_citations(self, text: str, original: str) -> Iterator[Citation]:
        """Yield the citations in `text`, grouped by form; they can overlap. `original` is the text before folding."""
        yield from self.find_dated_citations(text)
        for match in self._name_pattern.finditer(text):
            act = self._named_acts[(match.lastindex or 0) - 1][0]
            if act.type == "code" or original[match.start()].isupper():
                yield Citation(*match.span(), "name", (act,), act.type)
        for match in self._anaphor_pattern.finditer(text):
            kind = next(kind for index, (kind, _) in enumerate(self._kind_patterns) if match[f"k{index}"])
            # "του νόμου αυτού" means the current act in a law, and the last cited law in a decree.
            name = "either" if match["either"] else ""
            yield Citation(*match.span(), "self" if match["self"] else "back", (), kind, name)

    def find_dated_citations(self, text: str) -> Iterator[Citation]:
        """Yield the citations in `text` that identify an act by its date or protocol number."""
        for keyword in self._dated_keyword.finditer(text):
            start, end = max(0, keyword.start() - _DATE_WINDOW_LENGTH), keyword.end() + _DATE_WINDOW_LENGTH
            if _FULL_DATE_OR_YEAR.search(text, start, end):
                for kind, pattern in self._dated_patterns:
                    for match in pattern.finditer(text, start, end):
                        contains_keyword = match.start() <= keyword.start() < match.end()
                        if contains_keyword and (citation := self._build_dated_citation(match, kind)):
                            yield citation

    def _build_dated_citation(self, match: re.Match[str], kind: str) -> Citation | None:
        groups = match.groupdict()
        date = self._date_parser.parse_date(groups.get("date") or "")
        if "protocol" not in groups:
            key = f"{self._jurisdiction_code.lower()}/{kind}/{date}"
            return Citation(*match.span(), "date", (), kind, key) if date else None
        year = date.year if date else int(groups["year"] or 0)
        protocol = normalize_protocol_number(groups["protocol"])
        is_distinct = year and len(protocol) >= _MIN_PROTOCOL_LENGTH - (not protocol.isdigit())
        acts = (ActId(self._jurisdiction_code, kind, year, name=protocol),) if is_distinct else ()
        return Citation(*match.span(), "number", acts, kind)


def normalize_protocol_number(folded_number: str) -> str:
    """Return the canonical form of a decision's protocol number, which is the same for all of its spellings.

    >>> normalize_protocol_number("ΟΙΚ. 4889/Δ 15"), normalize_protocol_number("ΟΙΚ.4889 / Δ15")
    ('4889-Δ15', '4889-Δ15')
    """
    segments = (re.sub(r"\W|^\W*ΟΙΚ\b", "", segment) for segment in re.split(r"[/-]", folded_number))
    return "-".join(filter(None, segments))


get_named_act_parser = cache(NamedActParser)
