"""Samples the unlabelled passages that are most informative for distillation."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from ner.features import UNKNOWN_INDEX
from ner.tagger import Tagger
from ner.training.passages import Passage, iterate_token_spans

MAX_PASSAGE_COUNT = 40_000
_PASSAGE_LENGTH = 100
_MIN_SENTENCE_LENGTH = 6
# The sampling weight of a passage without entities. Each new entity adds 1.
_BASE_WEIGHT = 0.15
# Tables and text with a wrong font encoding have a lower ratio of known suffixes, and yield false entities.
_MIN_KNOWN_SUFFIX_RATIO = 0.75
_TEXTS_PER_REPORT = 500


def label_passages(text: str, tagger: Tagger) -> Iterator[Passage]:
    tokens = tagger.token_pattern.findall(text)
    if not tokens:
        return
    passage_offsets, sentence_offsets = _segment_tokens(tokens)
    rows = tagger.encoder.encode_tokens(tokens)
    tags = tagger.predict_tags(tokens, np.diff(passage_offsets)).astype(np.int32)
    for start, end in pairwise(passage_offsets):
        first, last = np.searchsorted(sentence_offsets, [start, end + 1])
        # Copy the slices, so that a sampled passage does not keep the arrays of its whole text in memory.
        yield Passage(rows[start:end].copy(), tags[start:end].copy(), sentence_offsets[first:last] - start)


def sample_passages(texts: Iterable[str], tagger: Tagger, seed: int, report: Callable[[str], None]) -> list[Passage]:
    """Label `texts` with `tagger` and return a shuffled sample of passages, weighted toward new entities."""
    rng = np.random.default_rng(seed)
    suffix_column = list(tagger.encoder.vocabularies).index("suffix")
    entity_counts = Counter[bytes]()
    reservoir: list[tuple[float, int, Passage]] = []
    tie_breakers = count()
    for text_count, text in enumerate(texts, 1):
        for passage in label_passages(text, tagger):
            weight = _BASE_WEIGHT
            if np.mean(passage.rows[:, suffix_column] != UNKNOWN_INDEX) >= _MIN_KNOWN_SUFFIX_RATIO:
                weight += _update_novelty(passage, entity_counts)
            # The items with the largest keys are a weighted sample without replacement.
            push = heapq.heappush if len(reservoir) < MAX_PASSAGE_COUNT else heapq.heappushpop
            push(reservoir, (rng.random() ** (1 / weight), next(tie_breakers), passage))
        if text_count % _TEXTS_PER_REPORT == 0:
            report(f"labelling: {text_count:,} texts")
    return [reservoir[index][2] for index in rng.permutation(len(reservoir))]


def _update_novelty(passage: Passage, entity_counts: Counter[bytes]) -> float:
    """Add the entities of `passage` to `entity_counts`, and return a score that is higher for rarer entities."""
    entities = {passage.rows[first : last + 1].tobytes(): None for first, last, _ in iterate_token_spans(passage.tags)}
    entity_counts.update(entities.keys())
    return float(sum(entity_counts[entity] ** -0.5 for entity in entities))


def _segment_tokens(tokens: Sequence[str]) -> tuple[list[int], NDArray[np.intp]]:
    """Return the token indices of the passage boundaries and of the sentence boundaries."""
    passage_offsets, sentence_offsets = [0], [0]
    for end, token in enumerate(tokens, 1):
        length = end - sentence_offsets[-1]
        if (token == "." and length >= _MIN_SENTENCE_LENGTH) or length > _PASSAGE_LENGTH or end == len(tokens):
            sentence_offsets.append(end)
            if end - passage_offsets[-1] >= _PASSAGE_LENGTH or end == len(tokens):
                passage_offsets.append(end)
    return passage_offsets, np.array(sentence_offsets)
