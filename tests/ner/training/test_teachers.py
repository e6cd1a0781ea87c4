import numpy as np
import pytest

from ner.tagger import load_greek_tagger
from ner.training.examples import build_batches, build_sequence


@pytest.mark.training
def test_ensemble_returns_mean_scores_per_sequence(sample_tokens, keras):
    from ner.training.teachers import TeacherEnsemble

    tagger = load_greek_tagger()
    texts = [sample_tokens, sample_tokens[3:5]]
    sequences = [build_sequence(tagger.encoder.encode_tokens(text), np.zeros(len(text), int), 13) for text in texts]
    (batch,) = build_batches(sequences, 2, np.random.default_rng(0))
    scores = TeacherEnsemble([tagger] * 2).compute_tag_scores(batch)
    expected = tagger.compute_tag_scores(*tagger.encoder.encode_distinct_tokens(texts[1]), np.array([2]))
    assert np.allclose(scores[0, :2], expected, atol=1e-5)
    assert not scores[0, 2:].any()
