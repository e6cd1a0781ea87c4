import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from ontology.identifiers import ActId, encode_iri_segment

years, numbers = st.integers(1950, 2049), st.integers(1, 9999)
act_ids = (
    st.builds(ActId, st.just("EU"), st.sampled_from(["dir", "reg", "dec", "dec_framw"]), years, numbers)
    | st.builds(ActId, st.just("GR"), st.sampled_from(["law", "pd"]), years, numbers)
    | st.builds(ActId, st.just("LU"), st.just("loi"), years, st.just(0), st.just("06-28"))
)


@given(act_ids)
def test_key_round_trips_in_any_letter_case(act):
    assert ActId.parse(act.key) == act
    assert ActId.parse(act.key.swapcase()) == act


@pytest.mark.parametrize("text", ["", "4261/2014", "32013X0036", "gr/law/14/4261"])
def test_parse_returns_none_for_invalid_key(text):
    assert ActId.parse(text) is None


@given(st.text())
def test_encodes_any_text_as_one_iri_segment(text):
    segment = encode_iri_segment(text)
    assert NamedNode(f"http://example.org/{segment}").value.count("/") == 3
