from legislation.language import get_official_language
from similarity.shared_wording import find_shared_wording


def test_shared_wording_ignores_inflection_and_order():
    left = "The operator keeps laboratory reports. Each fountain is closed."
    right = "Closed roads; laboratory report for operators keeping it"
    left_spans, right_spans = find_shared_wording(left, right, get_official_language("en"))
    assert [left[start:end] for start, end in left_spans] == ["operator keeps", "laboratory reports"]
    assert [right[start:end] for start, end in right_spans] == ["laboratory report", "operators keeping"]
