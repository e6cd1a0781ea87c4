"""Finds the names that are similar to a query without scoring most of them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from linking.string_matching.measures import LEVENSHTEIN, Measure, compute_substring_similarity

_SHORTLIST_LENGTH = 12
_MIN_DICE_COEFFICIENT = 0.3
_BUCKET_COUNT = 2**18
# A hash collision between trigrams only adds candidates.
_HASH_MULTIPLIERS = (40_503, 199)
# Floating-point error must not reject a score that equals the threshold.
_SCORE_TOLERANCE = 1e-6


class NameMatch(NamedTuple):
    """An indexed `name`, with the measure that matched it and its score."""

    name: str
    method: str
    score: float


class NameIndex:
    """An inverted index from trigrams to names. Name IDs are assigned in order of increasing length."""

    def __init__(self, names: Iterable[str], measures: Sequence[Measure]) -> None:
        self._measures = measures
        sorted_names = sorted(dict.fromkeys(filter(None, names)), key=len)
        self._names = np.array(sorted_names, dtype=object)
        self._lengths = np.fromiter(map(len, sorted_names), np.int32, len(sorted_names))
        code_points = _encode_code_points(f" {'  '.join(sorted_names)} " if sorted_names else "")
        name_ids = np.repeat(np.arange(len(sorted_names), dtype=np.int64), self._lengths + 2)
        pairs = (_hash_trigrams(code_points) << 32 | name_ids[2:])[name_ids[2:] == name_ids[:-2]]
        pairs.sort()
        self._postings = pairs.astype(np.int32)
        self._bucket_starts = np.searchsorted(pairs, np.arange(_BUCKET_COUNT + 1) << 32)
        self._bucket_sizes = np.diff(self._bucket_starts)
        self._letter_masks = _compute_letter_masks(code_points, name_ids, len(sorted_names))
        self.find_similar = lru_cache(maxsize=100_000)(self._find_similar)

    def _find_similar(self, name: str) -> tuple[NameMatch, ...]:
        """Return the matches for `name`, best first. A later measure is tried only if the earlier one finds none."""
        if not name or not len(self._names):
            return ()
        trigrams = _hash_trigrams(_encode_code_points(f" {name} "))
        for method, threshold in self._measures:
            search = self._search_by_edits if method == LEVENSHTEIN else self._search_by_substrings
            if scores := search(name, trigrams, threshold - _SCORE_TOLERANCE):
                matches = (NameMatch(other, method, score) for other, score in scores.items())
                return tuple(sorted(matches, key=lambda match: (-match.score, match.name)))
        return ()

    def _search_by_edits(self, name: str, trigrams: NDArray[np.int64], threshold: float) -> dict[str, float]:
        """Return every name whose Levenshtein similarity to `name` is at least `threshold`, with its score.

        Longer names may differ by more edits, so each band of lengths is searched separately.
        """
        buckets, counts = trigrams.tolist(), self._bucket_sizes[trigrams].tolist()
        mask, candidate_ids = np.uint64(_compute_letter_mask(name)), []
        lengths = range(ceil(len(name) * threshold), int(len(name) / threshold) + 1)
        for max_edits, band in groupby(lengths, lambda length: int(max(length, len(name)) * (1 - threshold))):
            band_lengths = list(band)
            bounds = self._lengths.searchsorted(np.array([band_lengths[0], band_lengths[-1] + 1], np.int32))
            # Among k + 1 non-overlapping trigrams, k edits leave at least one unchanged.
            if positions := _select_rarest_trigrams(counts, max_edits + 1):
                name_ids = self._read_postings((buckets[position] for position in positions), bounds.astype(np.int32))
            else:
                name_ids = np.arange(*bounds)
            # An edit removes at most one bit from the letter mask and adds at most one.
            masks = self._letter_masks.take(name_ids)
            is_feasible = np.bitwise_count(~masks & mask) <= max_edits - max(0, band_lengths[0] - len(name))
            name_ids, masks = name_ids[is_feasible], masks[is_feasible]
            extra_lengths = self._lengths.take(name_ids) - len(name)
            is_feasible = np.bitwise_count(~masks & mask) + extra_lengths <= max_edits
            is_feasible &= np.bitwise_count(masks & ~mask) - np.minimum(extra_lengths, 0) <= max_edits
            candidate_ids.append(name_ids[is_feasible])
        matches = process.extract(
            name,
            self._names.take(np.concatenate(candidate_ids)).tolist(),
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=threshold,
            limit=None,
        )
        return {other: score for other, score, _ in matches}

    def _search_by_substrings(self, name: str, trigrams: NDArray[np.int64], threshold: float) -> dict[str, float]:
        """Score only the names that share the most trigrams with `name`, and return those that reach `threshold`."""
        name_ids, shared_counts = np.unique(self._read_postings(set(trigrams.tolist())), return_counts=True)
        dice = 2 * shared_counts / (self._lengths[name_ids] + len(name))
        similar = np.flatnonzero(dice >= _MIN_DICE_COEFFICIENT)
        shortlist = self._names[name_ids[similar[np.argsort(-dice[similar], kind="stable")[:_SHORTLIST_LENGTH]]]]
        scores = ((other, compute_substring_similarity(name, other)) for other in shortlist)
        return {other: score for other, score in scores if score >= threshold}

    def _read_postings(self, buckets: Iterable[int], bounds: NDArray[np.int32] | None = None) -> NDArray[np.intp]:
        """Return the IDs of the names in `buckets`, restricted to the half-open range `bounds` if it is given."""
        postings = [self._postings[self._bucket_starts[bucket] : self._bucket_starts[bucket + 1]] for bucket in buckets]
        if bounds is not None:
            postings = [name_ids[slice(*name_ids.searchsorted(bounds))] for name_ids in postings]
        return np.concatenate(postings, dtype=np.intp)


def _select_rarest_trigrams(counts: list[int], trigram_count: int) -> tuple[int, ...]:
    """Return the positions of `trigram_count` non-overlapping trigrams with the minimum sum of `counts`."""
    spare_count = len(counts) + 2 - 3 * trigram_count
    if spare_count < 0:
        return ()
    # Dynamic programming: the best (total, positions) for each number of letters skipped so far.
    best: list[tuple[int, tuple[int, ...]]] = [(0, ())] * (spare_count + 1)
    for first in range(0, 3 * trigram_count, 3):
        extended = (
            (total + counts[position], (*positions, position))
            for position, (total, positions) in enumerate(best, first)
        )
        best = list(accumulate(extended, min))
    return best[-1][1]


def _encode_code_points(text: str) -> NDArray[np.int64]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64)


def _hash_trigrams(code_points: NDArray[np.int64]) -> NDArray[np.int64]:
    return (code_points[:-2] * _HASH_MULTIPLIERS[0] + code_points[1:-1] * _HASH_MULTIPLIERS[1] + code_points[2:]) & (
        _BUCKET_COUNT - 1
    )


def _compute_letter_mask(name: str) -> int:
    """Return a mask with one bit for each letter class that occurs, and another for each that occurs at least twice."""
    once = twice = 0
    for letter in f" {name} ":
        bit = 1 << (ord(letter) & 31)
        twice |= once & bit
        once |= bit
    return twice << 32 | once


def _compute_letter_masks(
    code_points: NDArray[np.int64], name_ids: NDArray[np.int64], name_count: int
) -> NDArray[np.uint64]:
    """Return `_compute_letter_mask` of every name, vectorized."""
    letter_counts = np.bincount(name_ids << 5 | code_points & 31, minlength=name_count * 32).reshape(name_count, 32)
    bits = np.packbits(np.hstack([letter_counts > 0, letter_counts > 1]), axis=1, bitorder="little")
    return bits.view("<u8").ravel()
