"""The citation keywords of a language, and the pattern fragments that several parsers build from them."""

from collections import defaultdict
from functools import cache

from legislation.language import Language

# `grammar.fold_to_single_line` converts each superscript digit to an asterisk.
NOTE_MARK = r"\*{0,3}"


@cache
def get_keywords(language: Language) -> dict[str, str]:
    """Return the folded patterns of `language.citations`. A key that the language omits matches nothing.

    Two keys are derived: `subject_clause` matches ", concerning fees," and `companion_item` matches "and recital 32".
    """
    keywords = defaultdict(lambda: "(?:(?!))", language.folded_citations)
    other_citation = rf"(?<!\w)(?:{keywords['article']}|{keywords['this']}(?!\w))"
    keywords["subject_clause"] = rf"(?:, {keywords['subject']} (?:(?!{other_citation})[^;:]){{1,300}}?,)"
    separator = rf"(?:,? (?:{keywords['and']}|{keywords['to']}) |, )"
    label = r"(?:\(?(?:\d{1,3}\w?|[IVXΙΧ]{1,5}\w?|\w)(?!\w)[')]?)"
    keywords["companion_item"] = (
        rf"(?:(?:,? {keywords['and']}|,) ?(?:(?:{keywords['determiner']}|{keywords['definite']})(?: |(?<='))){{0,2}}"
        rf"(?:{keywords['ordinal']} )?{keywords['companion']}(?!\w)(?: {label}(?:{separator}{label}){{0,8}})?)"
    )
    return keywords
