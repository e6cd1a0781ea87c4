from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ner.viterbi import PRUNING_MARGIN, decode_best_paths, decode_pruned_paths


@given(st.lists(st.integers(0, 4), max_size=5), st.integers(0, 1000))
def test_viterbi_matches_exhaustive_search(lengths, seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(sum(lengths), 3)).astype(np.float32)
    transitions = rng.normal(size=(4, 4)).astype(np.float32)
    expected = []
    for start, end in pairwise(np.cumsum([0, *lengths])):
        totals = {
            path: sum(scores[start + index, tag] for index, tag in enumerate(path))
            + sum(transitions[pair] for pair in pairwise([3, *path, 3]))
            for path in product(range(3), repeat=end - start)
        }
        expected += max(totals, key=totals.get)
    assert decode_best_paths(scores, np.array(lengths, dtype=int), transitions).tolist() == expected


@given(st.lists(st.integers(0, 12), max_size=5), st.integers(0, 1000))
def test_pruned_decoding_matches_full_decoding(lengths, seed):
    rng, lengths = np.random.default_rng(seed), np.array(lengths, dtype=int)
    scores = rng.uniform(-1, 1, size=(lengths.sum(), 3)).astype(np.float32)
    scores[rng.random(len(scores)) < 0.6, 0] = PRUNING_MARGIN + 2
    transitions = rng.uniform(-1, 1, size=(4, 4)).astype(np.float32)
    expected = decode_best_paths(scores, lengths, transitions)
    assert decode_pruned_paths(scores, lengths, transitions).tolist() == expected.tolist()
