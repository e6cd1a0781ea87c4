import math

import numpy as np
import pytest

from similarity.baselines.topic_models import (
    compute_tfidf_cosines,
    infer_topic_distributions,
)
from similarity.terms import SparseMatrix


def test_computes_tfidf_cosines():
    scores = compute_tfidf_cosines([["fountain", "well"]], [["fountain"], ["road"], []])
    fountain, well = math.log(4 / 2), math.log(4 / 1)
    assert scores[0] == pytest.approx([fountain / math.hypot(fountain, well), 0, 0])


def test_infers_topics_from_stored_term_weights():
    topics = np.zeros((500, 3), np.float32)
    topics[7, 0] = topics[9, 1] = 1
    distributions = infer_topic_distributions(SparseMatrix(np.array([[6, 2, 0], [0, 0, 0]], np.float32)), topics)
    assert distributions[0, [7, 9]] == pytest.approx([0.75, 0.25], abs=1e-4)
    assert not distributions[1].any()
