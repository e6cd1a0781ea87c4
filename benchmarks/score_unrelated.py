"""Measure how often the default method distinguishes an unrelated act from one that transposes the directive.

Usage: python benchmarks/score_unrelated.py DATA/transposition

Each act is compared with its own directive, and with another directive that it was not paired with in training.
Declarations, which `transpose` also checks, are ignored.
"""

import sys
from collections import Counter, defaultdict

from kg.core.types import ignore_progress
from kg.inputs.gold_pairs import read_gold_pairs
from similarity.matching import is_probably_unrelated, match_provisions
from similarity.scorer import Scorer
from similarity.training import sample_unrelated_directives

if __name__ == "__main__":
    pairs = read_gold_pairs(sys.argv[1], lambda warning: None, ignore_progress)
    counts, scorer = defaultdict(Counter), Scorer()
    for pair in pairs:
        for kind, directive in (("own", pair.directive), ("other", sample_unrelated_directives(pair, pairs)[-1])):
            probabilities = [match.score for match in match_provisions(directive, pair.act, pair.level, scorer)]
            counts[pair.set_name, kind].update(pairs=1, unrelated=is_probably_unrelated(probabilities))
    for (name, kind), count in sorted(counts.items()):
        print(f"{name}, {kind} directive: {count['unrelated']} of {count['pairs']} classified as unrelated")
