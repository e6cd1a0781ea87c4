import numpy as np

from similarity.alignment.term_translation import compute_translated_cosines
from similarity.terms import count_terms

DIRECTIVE = ["authority inspects", "authority fines", "authority reports", "authority appeals", "owner pays"]
ACT = ["director inspects", "director fines", "director reports", "director reviews", "keeper owes"]


def compute_cosines(probabilities):
    counts = count_terms([text.split() for text in DIRECTIVE + ACT])
    return compute_translated_cosines(counts[:5], counts[5:], np.diag(probabilities))


def test_translation_from_other_matches_supports_a_candidate():
    assert compute_cosines([1.0, 1, 1, 0, 0])[3, 3] > 0


def test_match_is_not_evidence_for_itself():
    assert compute_cosines([0.0, 0, 0, 0, 1])[4, 4] == 0
