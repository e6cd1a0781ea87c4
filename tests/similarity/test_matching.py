from dataclasses import replace

import pytest

import kg
from legislation.errors import InputError
from similarity.matching import is_probably_unrelated, match_provisions
from similarity.scorer import Scorer


@pytest.fixture(scope="module")
def pair(example):
    return kg.read(example("directive.en"))[0], kg.read(example("irish"))[0]


def format_labels(matches):
    return " ".join(f"{match.directive.label}>{match.national.label}" for match in matches)


@pytest.mark.parametrize(
    ("level", "expected"), [("paragraph", "1>2 2.1>3.1 2.2>3.2 3.1>4.1 3.2>4.2 4>5"), ("article", "1>2 2>3 3>4 4>5")]
)
def test_matches_provisions_at_each_level(pair, level, expected):
    assert format_labels(match_provisions(*pair, level)) == expected


@pytest.mark.parametrize("name", ["tfidf", "lsa", "usm-chars", "usm-tokens"])
def test_lexical_baselines_rank_gold_provision_first(pair, name):
    scores = Scorer(name).compute_scores(*pair, "paragraph")
    assert scores.argmax(axis=1)[:6].tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("heading", ["SCHEDULE\n", "## FIRST SCHEDULE Council Directive 2023/9901\n"])
def test_ignores_directive_reprinted_in_schedule(pair, example, read_text_acts, heading):
    reprint = example("directive.en").read_text(encoding="utf-8")
    (act,) = read_text_acts(f"Number 9 of 2024\nRoads Act\n1. Tolls are payable.\n\n{heading}{reprint}")
    assert match_provisions(pair[0], act) == []


def test_declarations_do_not_change_scores(pair):
    directive, act = pair
    provisions = tuple(
        replace(provision, heading=f"{provision.heading} (Article 5 of Directive (EU) 2023/9901)")
        if provision.kind == "article"
        else provision
        for provision in act.provisions
    )
    scores = Scorer().compute_scores(directive, replace(act, provisions=provisions), "paragraph")
    assert scores.tolist() == Scorer().compute_scores(directive, act, "paragraph").tolist()


@pytest.mark.parametrize("name", ["aligned", "tfidf", "lsa", "lda", "usm-chars"])
@pytest.mark.parametrize("text", ["1. Of the.", "1. Tolls."])
def test_scores_act_with_one_short_provision(pair, read_text_acts, name, text):
    (act,) = read_text_acts(f"Number 9 of 2024\nRoads Act\n{text}")
    assert match_provisions(pair[0], act, "paragraph", Scorer(name)) == []


def test_baseline_rejects_two_languages(pair, example):
    with pytest.raises(InputError, match=r"in English and .* in French"):
        match_provisions(pair[0], kg.read(example("luxembourg"))[0], "article", Scorer("tfidf"))


@pytest.mark.parametrize(
    ("probabilities", "expected"), [([], True), ([0.6, 0.7], True), ([0.9], False), ([0.6] * 9, False)]
)
def test_few_low_probability_matches_indicate_unrelated_act(probabilities, expected):
    assert is_probably_unrelated(probabilities) is expected
