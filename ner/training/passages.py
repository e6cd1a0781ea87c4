"""Training passages for the default network, and their augmentation into random windows in each epoch."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ner.features import PADDING_INDEX, UNKNOWN_INDEX, FeatureEncoder
from ner.tags import OUTSIDE_TAG, decode_spans, get_begin_tag
from ner.training.examples import TaggedSentence

# Inputs range from one heading to several pages, so half of the windows have one sentence and half have several.
_SINGLE_SENTENCE_RATE = 0.5
_WINDOW_LENGTH_RANGE = (20, 70)
_MAX_WINDOW_LENGTH = 120
_ENTITY_REPLACEMENT_RATE = 0.3
# The shape feature follows the word feature, for either shape encoding.
SHAPE_COLUMN = 1


class Passage(NamedTuple):
    """A feature row and a tag for each token. `sentence_offsets` has the token indices of the sentence boundaries."""

    rows: NDArray[np.int32]
    tags: NDArray[np.int32]
    sentence_offsets: NDArray[np.intp]


def encode_passage(sentences: Sequence[TaggedSentence], encoder: FeatureEncoder, punctuated: bool) -> Passage:
    tokens = [token for sentence in sentences for token in sentence.tokens]
    tags = np.concatenate([sentence.tags for sentence in sentences])
    sentence_offsets = np.cumsum([0, *(len(sentence.tags) for sentence in sentences)])
    if not punctuated:
        _repair_period_tags(tokens, tags, sentence_offsets)
    return Passage(encoder.encode_tokens(tokens), tags, sentence_offsets)


def _repair_period_tags(tokens: list[str], tags: NDArray[np.int32], sentence_offsets: NDArray[np.intp]) -> None:
    """Repair two errors of unpunctuated data: a final period inside a span, and a span split at a period."""
    for _, last, _ in iterate_token_spans(tags):
        if tokens[last] == ".":
            tags[last] = OUTSIDE_TAG
    for offset in sentence_offsets[1:-1]:
        tag = tags[offset]
        if offset > 1 and tokens[offset - 1] == "." and tag % 2 and tags[offset - 2] in (tag, tag + 1):
            tags[offset - 1 : offset + 1] = tag + 1


def iterate_token_spans(tags: NDArray[np.int32]) -> Iterator[tuple[int, int, int]]:
    """Yield the first token index, last token index and type index of each span in one sequence."""
    columns = decode_spans(tags.astype(np.intp), np.array([len(tags)]))
    return zip(*(column.tolist() for column in columns), strict=True)


class Augmenter:
    def __init__(self, labelled: Sequence[Passage], encoder: FeatureEncoder, rng: np.random.Generator) -> None:
        self._rng = rng
        self._columns = list(encoder.vocabularies)
        # A replacement whose first token has the same shape and suffix keeps the sentence grammatical.
        self._key_columns = [SHAPE_COLUMN, self._columns.index("ending")]
        self._entities_by_key = defaultdict(list)
        for rows, tags, _ in labelled:
            for first, last, type_index in iterate_token_spans(tags):
                self._entities_by_key[type_index, *rows[first, self._key_columns]].append(rows[first : last + 1])

    def sample_windows(self, passage: Passage) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int32]]]:
        """Yield the rows and tags of windows of consecutive sentences, with some entities replaced."""
        rows, tags, sentence_offsets = self._replace_entities(passage)
        for start, end in pairwise(self._sample_window_offsets(sentence_offsets.tolist())):
            window = tags[start:end].copy()
            if window[0] != OUTSIDE_TAG and window[0] % 2 == 0:
                window[0] -= 1
            yield rows[start:end], window

    def mask_features(self, rows: NDArray[np.int32], rate: float) -> NDArray[np.int32]:
        """Replace a fraction `rate` of the features with `UNKNOWN_INDEX`, to train for out-of-vocabulary tokens."""
        draws = self._rng.random(rows.shape)
        word, stem = self._columns.index("word"), self._columns.index("stem")
        # As for real out-of-vocabulary words, the stem is sometimes known and the shape is always known.
        draws[..., stem] = draws[..., word] / 0.6
        draws[..., SHAPE_COLUMN] = 1
        return np.where((draws < rate) & (rows != PADDING_INDEX), UNKNOWN_INDEX, rows)

    def _sample_window_offsets(self, sentence_offsets: list[int]) -> list[int]:
        window_offsets, target_length = [0], 0
        for offset, next_offset in pairwise([*sentence_offsets[1:], sys.maxsize]):
            if not target_length:
                is_single = self._rng.random() < _SINGLE_SENTENCE_RATE
                target_length = 1 if is_single else int(self._rng.integers(*_WINDOW_LENGTH_RANGE))
            if next_offset - window_offsets[-1] > target_length:
                window_offsets += [*range(window_offsets[-1] + _MAX_WINDOW_LENGTH, offset, _MAX_WINDOW_LENGTH), offset]
                target_length = 0
        return window_offsets

    def _replace_entities(self, passage: Passage) -> Passage:
        rows, tags, sentence_offsets = passage
        new_rows, new_tags = [], []
        length_changes = np.zeros(len(tags) + 1, dtype=np.intp)
        boundaries, copied_count = set(sentence_offsets.tolist()), 0
        for first, last, type_index in iterate_token_spans(tags):
            if self._rng.random() >= _ENTITY_REPLACEMENT_RATE or boundaries.intersection(range(first + 1, last + 1)):
                continue
            if candidates := self._entities_by_key.get((type_index, *rows[first, self._key_columns])):
                entity = candidates[self._rng.integers(len(candidates))]
                entity_tags = np.full(len(entity), get_begin_tag(type_index) + 1, dtype=np.int32)
                entity_tags[0] -= 1
                new_rows += [rows[copied_count:first], entity]
                new_tags += [tags[copied_count:first], entity_tags]
                copied_count = last + 1
                length_changes[copied_count] = len(entity) - (copied_count - first)
        return Passage(
            np.concatenate([*new_rows, rows[copied_count:]]),
            np.concatenate([*new_tags, tags[copied_count:]]),
            sentence_offsets + np.cumsum(length_changes)[sentence_offsets],
        )
