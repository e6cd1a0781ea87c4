import pytest

from kg.correlation.coverage import combine_states, select_match_state


@pytest.mark.parametrize(
    ("paragraph_states", "expected"),
    [
        (["accepted", "accepted"], "accepted"),
        (["accepted", "exempt"], "accepted"),
        (["accepted", "suggested"], "suggested"),
        (["accepted", "needs another look"], "needs another look"),
        (["accepted", "no match"], "partly"),
        (["declared", "not compared"], "partly"),
        (["accepted", "partly"], "partly"),
        (["exempt", "no match"], "no match"),
        (["no match", "not compared"], "not compared"),
        (["exempt", "exempt"], "exempt"),
    ],
)
def test_article_is_never_more_certain_than_its_paragraphs(paragraph_states, expected):
    assert combine_states(paragraph_states) == expected


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [(["accepted", "suggested"], "suggested"), (["accepted", "rejected"], "accepted"), (["rejected", "noted"], None)],
)
def test_provision_with_open_match_is_not_accepted(statuses, expected):
    assert select_match_state(statuses) == expected
