"""Align the Dutch and English versions of directives with the Dutch article numbers hidden.

Usage: python benchmarks/score_parallel_directives.py DIRECTORY

DIRECTORY has `CELEX.nl.txt` and `CELEX.en.txt`. The sample is 10 of the shorter half of the directives, with a fixed
seed. Each is scored with its Dutch articles in their own order, and shuffled.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from legislation.language import get_supported_language
from legislation.reader.acts import read_acts
from similarity.exemptions import find_exemption_reason
from similarity.matching import match_provisions
from similarity.units import extract_units

SAMPLE_SIZE = 10
FIRST_HIDDEN_NUMBER = 501
ARTICLE_REFERENCE = re.compile(r"(?i)(?<=artikel)(en)? \d+(?:(?:,| en| of| tot en met) \d+)*")


def hide_article_numbers(act, *, is_shuffled):
    """Return the articles of `act` renumbered and without cited article numbers, and each one's original number."""
    groups = defaultdict(list)
    for provision in act.provisions:
        if provision.address[0][0] == "article":
            groups[provision.address[0][1]].append(provision)
    names = random.Random(0).sample(list(groups), len(groups)) if is_shuffled else list(groups)
    original_names = {str(number): name for number, name in enumerate(names, FIRST_HIDDEN_NUMBER)}
    provisions = tuple(
        replace(
            provision,
            address=(("article", new_name), *provision.address[1:]),
            label=provision.label.replace(name, new_name, 1),
            number="" if provision.kind == "article" else provision.number,
            text=ARTICLE_REFERENCE.sub("", provision.text),
            links=(),
        )
        for new_name, name in original_names.items()
        for provision in groups[name]
    )
    return replace(act, provisions=provisions), original_names


def count_matches(english, dutch, *, is_shuffled):
    hidden, original_names = hide_article_numbers(dutch, is_shuffled=is_shuffled)
    matches = match_provisions(english, hidden, "article")
    counts = Counter()
    for unit in extract_units(english, "article"):
        if unit.label in original_names.values():
            predicted = [
                original_names.get(match.national.label) for match in matches if match.directive.label == unit.label
            ]
            # A correlation table gives no match for an article that needs no transposition.
            is_exempt = find_exemption_reason(unit.text, get_supported_language("en"))
            for scope in ("all",) if is_exempt else ("all", "not exempt"):
                counts.update({(scope, "correct"): int(unit.label in predicted), (scope, "found"): len(predicted)})
                counts[scope, "expected"] += 1
    return counts


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*.nl.txt"), key=lambda path: (path.stat().st_size, path.name))
    totals = defaultdict(Counter)
    for dutch_path in random.Random(0).sample(paths[: len(paths) // 2], SAMPLE_SIZE):
        english_path = dutch_path.with_name(dutch_path.name.replace(".nl.", ".en."))
        versions = [read_acts(path.read_bytes(), path.name)[0] for path in (english_path, dutch_path)]
        print(dutch_path.name, [sum(item.kind == "article" for item in act.provisions) for act in versions])
        for order in ("original", "shuffled"):
            totals[order] += count_matches(*versions, is_shuffled=order == "shuffled")
    for order, total in totals.items():
        for scope in ("all", "not exempt"):
            correct, predicted, expected = (total[scope, name] for name in ("correct", "found", "expected"))
            f_score = 2 * correct / (predicted + expected)
            print(f"{order}, {scope}: {correct} of {predicted} found, {expected} expected, F {f_score:.3f}")
