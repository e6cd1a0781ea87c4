from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import log_softmax


@pytest.mark.training
@pytest.mark.parametrize("lengths", [(1,), (4, 2, 1)])
def test_crf_matches_exhaustive_enumeration(keras, lengths):
    from ner.training.crf import CRF

    rng = np.random.default_rng(1)
    scores = 3 * rng.normal(size=(len(lengths), max(lengths), 3)).astype(np.float32)
    tags = rng.integers(3, size=scores.shape[:2])
    mask = np.float32(np.arange(max(lengths)) < np.array(lengths)[:, None])
    crf = CRF()
    crf(scores)
    (transitions,) = crf.get_weights()

    def score_path(row, path, emissions=scores):
        emitted = sum(emissions[row, index, tag] for index, tag in enumerate(path))
        return emitted + sum(transitions[pair] for pair in pairwise([3, *path, 3]))

    expected = [
        score_path(row, tags[row, :length])
        - np.logaddexp.reduce([score_path(row, path) for path in product(range(3), repeat=length)])
        for row, length in enumerate(lengths)
    ]
    actual = crf.compute_log_likelihood(scores, np.eye(3, dtype=np.float32)[tags], mask)
    assert actual.numpy() == pytest.approx(expected, abs=1e-4)

    teacher_scores = rng.normal(size=scores.shape).astype(np.float32)
    divergence = 0
    for row, length in enumerate(lengths):
        student, teacher = (
            log_softmax([score_path(row, path, emissions) for path in product(range(3), repeat=length)])
            for emissions in (scores, teacher_scores)
        )
        divergence += np.exp(teacher) @ (teacher - student)
    actual = crf.compute_divergence(scores, keras.ops.convert_to_tensor(teacher_scores), mask)
    assert float(actual) == pytest.approx(divergence, abs=1e-3)
