"""Detects the citations of foreign and regional acts, which have the same form as those of national acts."""

import re
from dataclasses import replace
from functools import cache

from legislation.citations.keywords import get_keywords
from legislation.citations.model import Citation
from legislation.language import Language
from legislation.language_data import read_language_data

_CLAUSE_WINDOW_LENGTH = 250
_CLAUSE_BOUNDARY = re.compile(r"[;:]|(?<=[^\W\d]{5}|.\d{4})\. ")


class ForeignActFilter:
    """The filter of one language. Use `get_foreign_act_filter`, which caches it."""

    def __init__(self, language: Language) -> None:
        keywords = get_keywords(language)
        countries = read_language_data(language.code, "entities").get("countries", "")
        names = [re.escape(language.fold_text(" ".join(name.split()))) for name in countries.split(",") if name]
        state = rf"(?:(?!{keywords['home']})(?:{'|'.join([keywords['foreign_state'], *names])})(?![\w-]))"
        adjective = rf"(?:{keywords['foreign_adjective']}(?![\w-]))"

        def expand_placeholders(key: str) -> str:
            pattern = keywords[key].replace(language.fold_text("{state}"), state)
            return pattern.replace(language.fold_text("{adjective}"), adjective)

        self._frame = re.compile(rf"(?<!\w){expand_placeholders('foreign_frame')}")
        self._prefix = re.compile(rf"(?<!\w){adjective} \Z")
        self._title_start = re.compile(adjective)
        self._suffix = re.compile(rf"(?: ?\([^()]{{1,40}}\))?,? {expand_placeholders('foreign_after')}")
        self._home = re.compile(rf"(?<!\w){keywords['home']}")

    def remove_foreign_id(self, citation: Citation, text: str) -> Citation:
        """Return `citation`, without its identifiers if the folded `text` attributes it to another legislature."""
        is_national = citation.form == "title" or any(act.jurisdiction != "EU" for act in citation.acts)
        if is_national and self._is_foreign(citation, text):
            return replace(citation, form="number", acts=(), name="")
        return citation

    def _is_foreign(self, citation: Citation, text: str) -> bool:
        start, end = citation.start, citation.end
        if self._suffix.match(text, end) or self._title_start.match(text, start):
            return True
        if self._prefix.search(text, max(0, start - 25), start):
            return True
        clause = _CLAUSE_BOUNDARY.split(text[max(0, start - _CLAUSE_WINDOW_LENGTH) : start])[-1].lstrip()
        frame = self._frame.search(clause)
        return bool(frame and not self._home.search(f"{clause[frame.end() :]} {text[start : end + 30]}"))


get_foreign_act_filter = cache(ForeignActFilter)
