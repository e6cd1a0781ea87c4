from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from linking.string_matching.measures import DEFAULT_MEASURES, Measure
from linking.string_matching.name_index import NameIndex

NAMES = st.text("ΑΒΓΔ ", min_size=1, max_size=24)


def test_match_reports_its_measure():
    names = ["ΜΕΛΙΣΣΟΧΩΡ", "ΒΑΡ ΒΟΥΛ ΒΟΥΛΙΑΓΜΕΝ"]
    assert NameIndex(names, DEFAULT_MEASURES).find_similar("ΜΕΛΙΣΟΧΩΡ")[0][:2] == (names[0], "levenshtein")
    assert NameIndex(names, DEFAULT_MEASURES).find_similar("ΒΟΥΛ ΒΑΡ ΒΟΥΛΙΑΓΜΕΝ")[0][:2] == (names[1], "substring")
    assert not NameIndex(names, DEFAULT_MEASURES[:1]).find_similar("ΒΟΥΛ ΒΑΡ ΒΟΥΛΙΑΓΜΕΝ")


@given(st.lists(NAMES, max_size=40), NAMES, st.sampled_from([0.5, 0.7, 0.8, 0.9, 1]), st.data())
def test_index_equals_exhaustive_comparison(names, mention, threshold, data):
    for _ in range(6):
        index = data.draw(st.integers(0, len(mention)))
        base_name = names[-1] if names and data.draw(st.booleans()) else mention
        names.append(base_name[:index] + data.draw(st.text("ΑΩ", max_size=2)) + base_name[index + 1 :])
    expected = {name for name in names if Levenshtein.normalized_similarity(mention, name) >= threshold - 1e-9}
    matches = NameIndex(names, [Measure("levenshtein", threshold)]).find_similar(mention)
    assert {match.name for match in matches} == expected
