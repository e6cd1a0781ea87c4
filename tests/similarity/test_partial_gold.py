from unittest.mock import Mock

import numpy as np
import pytest

import kg
from similarity.alignment import aligner
from similarity.gold import GoldPair
from similarity.training import ModelTrainer, sample_balanced_examples


@pytest.fixture
def pair(example):
    directive, act = (kg.read(example(word))[0] for word in ("directive.en", "irish"))
    links = frozenset({("2.1", "3.1"), ("4", "5")})
    return GoldPair("pair", "all", directive, act, "paragraph", links, frozenset({"2.1", "4"}))


def test_article_is_reviewed_only_if_all_its_paragraphs_are(pair):
    assert pair.to_article_level().reviewed_labels == {"4"}
    assert pair.to_article_level().links == {("4", "5")}


def test_classifiers_sample_non_matches_only_from_reviewed_provisions(pair):
    examples = sample_balanced_examples(pair)
    reviewed_units = [example.directive for example in examples if example.is_match]
    assert [example.directive in reviewed_units for example in examples] == [True] * 4


def test_aligner_trains_only_on_reviewed_provisions(pair, monkeypatch):
    train_aligner, fit_network = Mock(wraps=aligner.train_aligner), Mock(side_effect=InterruptedError)
    monkeypatch.setattr("similarity.training.MIN_GOLD_MATCH_COUNT", 1)
    monkeypatch.setattr("similarity.training.train_aligner", train_aligner)
    monkeypatch.setattr(aligner, "fit_network", fit_network)
    with pytest.raises(InterruptedError):
        ModelTrainer([pair], pytest.fail).train_aligner([pair], ["lexical"])
    # The directive has 8 paragraphs in 6 articles.
    reviewed_indexes_by_unit_count = {8: [1, 5], 6: [3]}
    expected_count = sum(
        np.isin(example.candidates.cells[0], reviewed_indexes_by_unit_count[example.candidates.shape[0]]).sum()
        for example in train_aligner.call_args.args[0]
    )
    assert len(fit_network.call_args.args[1]) == expected_count
