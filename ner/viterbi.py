"""Batched Viterbi decoding."""

import numpy as np
from numpy.typing import NDArray

from ner.tags import OUTSIDE_TAG

# A token whose "outside" score exceeds all its other scores by this margin is almost never in a span.
PRUNING_MARGIN = 5.0


def decode_pruned_paths(
    scores: NDArray[np.float32], lengths: NDArray[np.intp], transitions: NDArray[np.float32]
) -> NDArray[np.intp]:
    """Decode like `decode_best_paths`, but search only the segments that may contain a span.

    Each search step is one iteration of a Python loop, and these segments are short in any text.
    """
    scores_by_tag = np.ascontiguousarray(scores.T)
    is_candidate = scores_by_tag[OUTSIDE_TAG] - scores_by_tag[OUTSIDE_TAG + 1 :].max(axis=0) < PRUNING_MARGIN
    has_predecessor = np.ones(len(scores), dtype=bool)
    has_predecessor[(np.cumsum(lengths) - lengths)[lengths > 0]] = False
    # Keep one pruned token on each side, so that a segment has its transitions from and to "outside".
    is_kept = is_candidate | (np.roll(is_candidate, 1) & has_predecessor) | np.roll(is_candidate & has_predecessor, -1)
    continues_segment = has_predecessor & (is_candidate | np.roll(is_candidate, 1))
    kept_indices = np.flatnonzero(is_kept)
    segment_lengths = np.diff(np.flatnonzero(~continues_segment[kept_indices]), append=len(kept_indices))
    tags = np.full(len(scores), OUTSIDE_TAG, dtype=np.intp)
    tags[kept_indices] = decode_best_paths(scores[kept_indices], segment_lengths, transitions)
    return tags


def decode_best_paths(
    scores: NDArray[np.float32], lengths: NDArray[np.intp], transitions: NDArray[np.float32]
) -> NDArray[np.intp]:
    """Run the Viterbi algorithm on the concatenated sequences in `scores`, which has one row per token.

    `transitions[i, j]` is the score of tag `j` after tag `i`. Its last row has the scores of a sequence's first
    tag, and its last column those of the last tag.
    """
    tags = np.zeros(len(scores), dtype=np.intp)
    # Sort by descending length, so that the active sequences at each step are a prefix.
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    starts = (np.cumsum(lengths) - lengths)[order]
    active_counts = np.searchsorted(-lengths[order], -np.arange(lengths.max(initial=0))).tolist()
    pair_scores = transitions[:-1, :-1]

    # Axis 0 is the tag and axis 1 the sequence, which is the fastest layout for numpy's reductions.
    totals = [(scores[starts] + transitions[-1, :-1]).T]
    for step, count in enumerate(active_counts[1:], 1):
        best_totals = (totals[-1][:, None, :count] + pair_scores[:, :, None]).max(axis=0)
        totals.append(best_totals + scores[starts[:count] + step].T)
    next_tags = np.full(len(starts), len(pair_scores))
    for step, count in reversed(list(enumerate(active_counts))):
        next_tags[:count] = (totals[step] + transitions[:-1, next_tags[:count]]).argmax(axis=0)
        tags[starts[:count] + step] = next_tags[:count]
    return tags
