"""Converts labelled documents to tagged token sequences, and those to padded batches."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ner.datasets.documents import Document
from ner.features import FEATURE_EXTRACTORS
from ner.tags import get_begin_tag
from ner.token_forms import normalize_tokens
from ner.tokenizer import compile_token_pattern


@dataclass(frozen=True)
class TaggedSentence:
    tokens: list[str]
    tags: NDArray[np.int32]


class Batch(NamedTuple):
    """Arrays indexed by sequence and position. A weight of zero marks padding."""

    features: NDArray[np.int32]
    # The one-hot tag of each token or, in distillation, the teachers' scores.
    targets: NDArray[np.float32]
    weights: NDArray[np.float32]


def extract_tagged_sentences(document: Document, types: Sequence[str], punctuated: bool) -> list[TaggedSentence]:
    sentences = []
    for line in document.split_sentences():
        tokens = list(compile_token_pattern(punctuated).finditer(line.text))
        starts, ends = [token.start() for token in tokens], [token.end() for token in tokens]
        tags = np.zeros(len(tokens), dtype=np.int32)
        for span in line.spans:
            first, last = bisect_right(ends, span.start), bisect_left(starts, span.end)
            if first < last and span.type in types:
                tags[first] = get_begin_tag(types.index(span.type))
                tags[first + 1 : last] = tags[first] + 1
        if tokens:
            sentences.append(TaggedSentence([token[0] for token in tokens], tags))
    return sentences


def build_vocabulary(feature: str, tokens: Counter[str], language: str, min_count: int) -> list[str]:
    """Return the values of `feature` that occur at least `min_count` times, by descending frequency."""
    counts = Counter[str]()
    values = FEATURE_EXTRACTORS[feature](list(tokens), normalize_tokens(list(tokens), language))
    for value, count in zip(values, tokens.values(), strict=True):
        counts[value] += count
    return [value for value, count in counts.most_common() if count >= min_count]


def build_sequence(rows: NDArray[np.int32], tags: NDArray[np.int32], tag_count: int) -> Batch:
    """Return one sequence, as a `Batch` without the first axis."""
    return Batch(rows, np.eye(tag_count, dtype=np.float32)[tags], np.ones(len(tags), np.float32))


def build_batches(sequences: Sequence[Batch], batch_size: int, rng: np.random.Generator) -> list[Batch]:
    """Group sequences of similar length, which avoids most padding, and shuffle the batches."""
    lengths = np.array([len(sequence.weights) for sequence in sequences])
    order = np.argsort(lengths * rng.uniform(0.9, 1.1, len(lengths)))
    groups = [order[start : start + batch_size].tolist() for start in range(0, len(order), batch_size)]
    shuffled_groups = (groups[index] for index in rng.permutation(len(groups)).tolist())
    return [_pad_sequences((sequences[index] for index in group), max(lengths[group])) for group in shuffled_groups]


def _pad_sequences(sequences: Iterable[Batch], length: int) -> Batch:
    padded_arrays = []
    for arrays in zip(*sequences, strict=True):
        padded = np.zeros((len(arrays), length, *arrays[0].shape[1:]), dtype=arrays[0].dtype)
        for index, array in enumerate(arrays):
            padded[index, : len(array)] = array
        padded_arrays.append(padded)
    return Batch(*padded_arrays)
