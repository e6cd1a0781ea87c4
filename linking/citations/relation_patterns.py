"""The relations between acts, and the patterns that express them in each language."""

import re
from collections import defaultdict
from functools import cache

from legislation.citations.keywords import get_keywords
from legislation.citations.numbered_acts import list_act_type_patterns
from legislation.language import Language

AMENDS, REPEALS, BASED_ON = "amends", "repeals", "based_on"
NOMINAL_RELATIONS = {"amending": AMENDS, "repealing": REPEALS, "basing": BASED_ON}
PASSIVE_RELATIONS = {"amended_by": AMENDS, "repealed_by": REPEALS, "based_by": BASED_ON, "enacted_by": ""}
CUE_WINDOW_LENGTH = 120
PARENTHESIZED_TEXT = re.compile(r"\([^()]{0,120}\)")
# A number, letter or Roman numeral, as used in the labels of paragraphs and points.
_NUMERAL = re.compile(r"\d\w*|\w{1,2}|[IVXΙΧ]+|BIS|TER|QUATER")


class RelationPatterns:
    """The compiled relation patterns of `language`. They match folded text."""

    def __init__(self, language: Language) -> None:
        cues = defaultdict(
            lambda: "(?!)", {name: language.fold_pattern(word) for name, word in language.relations.items()}
        )
        citation_words = get_keywords(language)

        def join_alternatives(names: dict[str, str]) -> str:
            return "|".join(f"(?P<{name}>{cues[name]})" for name in names)

        self.nominal = re.compile(rf"\b(?:{join_alternatives(NOMINAL_RELATIONS)})\b")
        self.passive = re.compile(rf"\b(?:{join_alternatives(PASSIVE_RELATIONS)})(?: \w+){{0,3}}?,? {cues['by']}(?!\w)")
        # Matches the second sentence of a footnote such as "… p. 27). Directive as last amended by".
        act_types = "|".join(word for _, _, word in list_act_type_patterns(language))
        self.resumed_passive = re.compile(rf" *(?:{act_types})(?: \w+){{0,3}}? {self.passive.pattern}")
        self.separator = re.compile(rf"(?:[,;:]| {citation_words['and']}| -|[ (]\w{{1,3}}[)°.])(?![\w.])")
        subdivision_words = "|".join(citation_words[name] for name in ("paragraph", "point", "subdivision"))
        self.subdivision = re.compile(rf"(?<!\w)(?:{subdivision_words})(?!\w)")
        self.partly = re.compile(rf"(?<!\w){cues['partly']}(?!\w)")
        self.provisions_of = re.compile(rf"\b{cues['provisions_of']}\b")
        self.within = re.compile(rf"(?<!\w){cues['within']}(?!\w)")
        self.basis = re.compile(cues["basis"])
        self.title_start = re.compile(rf",? {citation_words['subject']}(?!\w)")
        self.ordinal = re.compile(citation_words["ordinal"])
        self.filler_words = frozenset(language.fold_text(language.relations.get("provision_words", "")).split())

    def is_filler(self, gap: str) -> bool:
        """Return whether `gap` contains only words that introduce a provision, such as "at the end of the"."""
        remainder = self.within.sub(" ", self.subdivision.sub(" ", PARENTHESIZED_TEXT.sub(" ", gap)))
        return len(gap) < 2 * CUE_WINDOW_LENGTH and all(
            word in self.filler_words or _NUMERAL.fullmatch(word) or self.ordinal.fullmatch(word)
            for word in re.findall(r"\w+", remainder)
        )


get_relation_patterns = cache(RelationPatterns)
