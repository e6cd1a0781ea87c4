"""Score the flags on the labelled matches of pairs of acts: on the unchanged acts, and with planted changes.

A change is planted in the national text where it repeats the directive's words. The words that are changed and
inserted are listed here, apart from the cues that the flags use.

Usage: python benchmarks/score_flags.py PAIR_DIRECTORY... [--misses] [--sample 40]
"""

import argparse
import random
import re
from collections import Counter
from typing import NamedTuple

from kg.inputs.gold_pairs import read_gold_pairs
from legislation.language import get_official_language
from similarity.flags.detection import find_flags
from similarity.flags.model import FLAG_KINDS
from similarity.quantities import extract_quantities
from similarity.units import extract_units

CONTEXT_WORD_COUNT = 2
MAX_CHANGES_PER_KIND = 2
ENUMERATOR = r"(?:\(\w{1,4}\)|\w{1,2}[).°]) "
CLAUSE = r"[^,;.:\n]{15,}(?=[,;.])"
# For each language and kind, the patterns to replace and their replacements.
REPLACEMENTS = {
    "en": {
        "negation": [(r"\b(shall|may|is|are|does|has) not\b", r"\1"), (r"\b(shall|is|are)\b(?! not)", r"\1 not")],
        "modality": [(r"\bshall\b(?! not)", "may"), (r"\bmay\b(?! not)", "shall")],
        "connective": [(r"\band(?=\s)", "or"), (r"(?<=\s)or\b", "and")],
        "quantity": [(r"\b(?:\d+|two|three|four|five|six|ten)(?= (?:\w+ )?(?:hour|day|week|month|year)s\b)", "45")],
        "omission": [(rf",? (?:if|unless|provided that|where|except) {CLAUSE}", ""), (rf"\n{ENUMERATOR}.+", "")],
        "addition": [
            (r"(?<=[a-z]{3})(?=\.(?:\n|$))", ", provided that the applicant has paid the prescribed fee"),
            (r"(?<=[a-z]{3}\.)(?=\n|$)", " A register of stamped receipts shall be kept at the head office."),
        ],
    },
    "fr": {
        "negation": [
            (r"\bn(?:e |['’])(\w+) pas\b", r"\1"),
            (r"(?<!ne )\b(sont|doit|doivent|peut|peuvent)\b", r"ne \1 pas"),
        ],
        "modality": [
            (r"(?<!ne )\bdoi(t|vent)\b", r"peu\1"),
            (r"(?<!ne )\bpeu(t|vent)\b", r"doi\1"),
            (r"(?<!ne )\bsont(?= \w+ée?s\b)", "peuvent être"),
        ],
        "connective": [(r"\bet(?=\s)", "ou"), (r"(?<=\s)ou\b", "et")],
        "quantity": [(r"\b(?:\d+|deux|trois|six|sept|dix)(?= (?:heures|jours|semaines|mois|ans)\b)", "45")],
        "omission": [(rf",? (?:si|sauf|lorsque|à condition|pour autant) {CLAUSE}", ""), (rf"\n{ENUMERATOR}.+", "")],
        "addition": [
            (r"(?<=[a-zé]{3})(?=\.(?:\n|$))", ", à condition que le demandeur ait acquitté la taxe prescrite"),
            (r"(?<=[a-zé]{3}\.)(?=\n|$)", " Un registre des quittances timbrées est tenu au siège."),
        ],
    },
}  # fmt: skip


class GoldMatch(NamedTuple):
    name: str
    languages: tuple
    directive_text: str
    national_text: str
    other_directive_texts: list
    other_national_texts: list

    def find_flags(self, national_text):
        other_texts = self.other_directive_texts, self.other_national_texts
        return find_flags(self.directive_text, national_text, self.languages, *other_texts)


def iter_matches(pair):
    left, right = (
        {unit.label: unit.text for unit in extract_units(act, pair.level)} for act in (pair.directive, pair.act)
    )
    languages = get_official_language(pair.directive.language), get_official_language(pair.act.language)
    links = sorted(link for link in pair.links if link[0] in left and link[1] in right)
    for source, target in links:
        sources = [left[item] for item, other in links if other == target and item != source]
        targets = [right[item] for other, item in links if other == source and item != target]
        yield GoldMatch(f"{pair.name} {source} > {target}", languages, left[source], right[target], sources, targets)


def split_words(text):
    return re.findall(r"\w+", re.sub(rf"(?m)^{ENUMERATOR}", "", text).lower())


def is_repeated(match, start, end):
    """Return whether the directive has the words of a national span, with the words around it."""
    text = match.national_text
    before, inside, after = map(split_words, (text[:start], text[start:end], text[end:]))
    if not inside:
        words = before[-3 * CONTEXT_WORD_COUNT :]
    elif text[start] == "\n":
        words = inside
    else:
        words = before[-CONTEXT_WORD_COUNT:] + inside + after[:CONTEXT_WORD_COUNT]
    return f" {' '.join(words)} " in f" {' '.join(split_words(match.directive_text))} "


def iter_replacements(match, kind):
    """Yield the span and the new text of each change. Across languages, only shared time limits are changed."""
    directive_language, language = match.languages
    if directive_language == language:
        for pattern, template in REPLACEMENTS[language.code][kind]:
            for occurrence in re.finditer(pattern, match.national_text):
                if is_repeated(match, *occurrence.span()):
                    yield *occurrence.span(), occurrence.expand(template)
    elif kind == "quantity":
        originals = extract_quantities(match.directive_text, directive_language)
        for quantity in extract_quantities(match.national_text, language):
            if quantity in originals and quantity.unit in ("hour", "month") and " " in quantity.text:
                yield quantity.start, quantity.end, f"45 {quantity.text.split()[-1]}"


def plant_changes(match, kind):
    """Return some changed national texts, each with the span of its change."""
    text = match.national_text
    changes = [
        (text[:start] + replacement + text[end:], (start, start + len(replacement)))
        for start, end, replacement in iter_replacements(match, kind)
    ]
    return random.Random(match.name).sample(changes, min(len(changes), MAX_CHANGES_PER_KIND))


def count_flags(flags, kind):
    """Count the flags of `kind` by a key that a change elsewhere in the national text does not affect."""
    return Counter(
        (flag.message, flag.national_span[1] - flag.national_span[0] if kind == "addition" else flag.directive_span)
        for flag in flags
        if flag.kind == kind
    )


def format_span(text, span):
    start, end = span
    return " ".join(f"{text[max(0, start - 90) : start]}[[{text[start:end][:300]}]]{text[end : end + 90]}".split())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+")
    parser.add_argument("--misses", action="store_true", help="print the planted changes that were not flagged")
    parser.add_argument("--sample", type=int, default=0, help="print this many random flags of the unchanged acts")
    arguments = parser.parse_args()
    pairs = read_gold_pairs(arguments.pairs, lambda message: None, lambda *progress: None)
    matches = [match for pair in pairs for match in iter_matches(pair)]
    planted, detected, flagged, unchanged_flags = Counter(), Counter(), Counter(), []
    for match in matches:
        flags = match.find_flags(match.national_text)
        unchanged_flags += [(match, flag) for flag in flags]
        kinds = {flag.kind for flag in flags}
        flagged.update(
            [*kinds, *["negation or modality"] * bool(kinds & {"negation", "modality"}), *["any"] * bool(kinds)]
        )
        for kind in FLAG_KINDS:
            old_flags = count_flags(flags, kind)
            for text, span in plant_changes(match, kind):
                # A flag that the unchanged text also has does not count.
                is_detected = bool(count_flags(match.find_flags(text), kind) - old_flags)
                planted[kind] += 1
                detected[kind] += is_detected
                if arguments.misses and not is_detected:
                    print(f"missed {kind}, {match.name}: {format_span(text, span)}")
    for match, flag in random.Random(0).sample(unchanged_flags, min(arguments.sample, len(unchanged_flags))):
        print(f"{flag.kind}, {match.name}")
        print(f"  directive: {format_span(match.directive_text, flag.directive_span)}")
        print(f"  act: {format_span(match.national_text, flag.national_span)}")
    print(f"| Kind | Planted | Flagged | Of {len(matches)} unchanged matches |\n|---|---|---|---|")
    for kind in (*FLAG_KINDS, "negation or modality"):
        print(f"| {kind} | {planted[kind]} | {detected[kind]} | {flagged[kind]} |")
    print(f"| any | {planted.total()} | {detected.total()} | {flagged['any']} |")


if __name__ == "__main__":
    main()
