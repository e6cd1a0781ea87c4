"""The words of amending instructions in one language, compiled from `languages/CODE/amendments.toml`."""

import re
from functools import cache

from legislation.article_numbers import LATIN_SUFFIX, get_article_number_parser
from legislation.citations.date_parser import DateParser
from legislation.language import Language
from legislation.language_data import read_language_data

_WORD_END = r"(?:(?<!\w)|(?!\w))"


class Lexicon:
    """The compiled patterns of one language. They match folded text. Use `get_lexicon`, which caches them."""

    def __init__(self, language: Language) -> None:
        data = read_language_data(language.code, "amendments")
        self.language = language
        self.allows_unquoted_words: bool = data.get("unquoted_words", False)
        self.ordinal_units: list[str] = data.get("ordinal_units", [])
        # These three patterns match the text as written.
        self.wrapped_line_break: re.Pattern[str] = re.compile(data.get("wrapped_line_break", "(?!)"))
        self.missing_line_break: re.Pattern[str] = re.compile(data.get("missing_line_break", "(?!)"))
        self.unmarked_sentence_start = re.compile(data.get("unmarked_sentence_start", "(?!)"))
        self.date_parser = DateParser(language)
        self._words = {kind: language.fold_pattern(pattern) for kind, pattern in data.get("words", {}).items()}

        # The first entry that matches determines the (kind, value) of a token.
        entries = [("verb", name, pattern) for name, pattern in data.get("verbs", {}).items()]
        verbs = "|".join(language.fold_pattern(pattern) for _, _, pattern in entries) or "(?!)"
        entries += [(kind, "", pattern) for kind, pattern in data.get("idioms", {}).items()]
        entries += [("unit", name, pattern) for name, pattern in data.get("units", {}).items()]
        entries += [("ordinal", str(value), pattern) for pattern, value in data.get("ordinals", {}).items()]
        entries += [(kind, "", pattern) for kind, pattern in data.get("words", {}).items()]
        self.token_types = {f"t{index}": entry[:2] for index, entry in enumerate(entries)}
        groups = [f"(?P<t{index}>{language.fold_pattern(entry[2])})" for index, entry in enumerate(entries)]
        self.token = re.compile(rf"(?:(?P<date>{self.date_parser.pattern})|{'|'.join(groups)}){_WORD_END}")

        self.verb = re.compile(rf"(?<!\w)(?:{verbs}){_WORD_END}")
        self._patterns = {name: language.fold_pattern(pattern) for name, pattern in data.get("patterns", {}).items()}
        self.act_noun = re.compile(rf"(?<!\w){self.get_pattern('act')}(?!\w)")
        self.number_ending = language.fold_pattern(language.structure.get("number_ending", "(?!)"))
        self.latin_suffix = rf"[ -]?{language.fold_pattern(LATIN_SUFFIX)}"
        self.ordinal_article_number = get_article_number_parser(language).ordinal_pattern

        conjunction, determiner = self.get_pattern("and"), self.get_pattern("determiner")
        self.trailing_separator = re.compile(rf"(?:,| {conjunction}) \Z")
        link = "|".join(map(self.get_pattern, ("and", "after", "before")))
        next_words = rf"(?:,| (?:{link}))(?: {self.get_pattern('of')})? (?:{determiner} ?)?{self.get_pattern('words')} "
        self.unquoted_words_end = re.compile(
            rf" (?:{verbs}){_WORD_END}|{next_words}| ?;(?=\S)| ?[;.]?(?:(?<=;) {conjunction})?$", re.MULTILINE
        )

    def repair_line_breaks(self, text: str) -> str:
        """Return `text` with a line break before each list item and none inside a sentence. Offsets are unchanged."""
        return self.missing_line_break.sub("\n", self.wrapped_line_break.sub(" ", text))

    def get_pattern(self, name: str) -> str:
        """Return the entry `name` of the table `words` or `patterns`, or a pattern that matches nothing."""
        return self._words.get(name) or self._patterns.get(name, "(?!)")


get_lexicon = cache(Lexicon)
