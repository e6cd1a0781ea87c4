import pytest

from linking.string_matching.measures import compute_substring_similarity


def test_substring_similarity_equals_manual_calculation():
    # Commonality is 2·4/12, the unmatched fraction of each string is 2/6, and the common prefix has four letters.
    commonality, unmatched = 2 / 3, 1 / 3
    difference = unmatched**2 / (0.6 + 0.4 * (2 * unmatched - unmatched**2))
    expected = (1 + commonality - difference + 0.4 * (1 - commonality)) / 2
    assert compute_substring_similarity("ABCDXX", "ABCDYY") == pytest.approx(expected)
    assert compute_substring_similarity("AB", "AB") == 1
    assert compute_substring_similarity("ABC", "XYZ") == 0
