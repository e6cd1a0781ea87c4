"""Encodes each token as the network's input: one vocabulary index for each feature."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, filterfalse, repeat

import numpy as np
from numpy.typing import NDArray

from ner.token_forms import classify_shape, compute_shapes, normalize_tokens

PADDING_INDEX, UNKNOWN_INDEX, FIRST_KNOWN_INDEX = 0, 1, 2
STEM_LENGTH = 6
_MAX_CACHED_TOKEN_COUNT = 100_000

# Each takes tokens and their normalized forms. Model files store these keys: do not change a key or its meaning.
FEATURE_EXTRACTORS: dict[str, Callable[[Sequence[str], Sequence[str]], Iterable[str]]] = {
    "word": lambda tokens, words: words,
    "shape": lambda tokens, words: compute_shapes(tokens),
    "shape_class": lambda tokens, words: map(classify_shape, tokens),
    "stem": lambda tokens, words: [word[:STEM_LENGTH] for word in words],
    "prefix": lambda tokens, words: [word[:4] for word in words],
    "suffix": lambda tokens, words: [word[-4:] for word in words],
    "ending": lambda tokens, words: [word[-2:] for word in words],
}


class FeatureEncoder:
    """Encodes tokens as rows of embedding indices, with one column for each feature in `vocabularies`."""

    def __init__(self, language: str, vocabularies: Mapping[str, Sequence[str]]) -> None:
        self.language = language
        self.vocabularies = vocabularies
        self._columns = [
            (FEATURE_EXTRACTORS[name], dict(zip(values, count(FIRST_KNOWN_INDEX))))
            for name, values in vocabularies.items()
        ]
        # Extracting a token's features is slower than looking up its cached row.
        self._row_cache: dict[str, bytes] = {}

    def encode_tokens(self, tokens: Sequence[str]) -> NDArray[np.int32]:
        rows, row_indices = self.encode_distinct_tokens(tokens)
        return rows[row_indices]

    def encode_distinct_tokens(self, tokens: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Return one row for each distinct token, and the row index of each item of `tokens`."""
        token_indices = dict(zip(dict.fromkeys(tokens), count()))
        cache = self._row_cache
        if uncached := list(filterfalse(cache.__contains__, token_indices)):
            cache.update(zip(uncached, map(np.ndarray.tobytes, self._compute_rows(uncached)), strict=True))
        if len(cache) > _MAX_CACHED_TOKEN_COUNT:
            # Replace the cache instead of clearing it, because another thread may be reading it.
            self._row_cache = {}
        rows = np.frombuffer(b"".join(map(cache.__getitem__, token_indices)), dtype=np.int32)
        row_indices = np.fromiter(map(token_indices.__getitem__, tokens), np.int32, len(tokens))
        return rows.reshape(-1, len(self._columns)), row_indices

    def _compute_rows(self, tokens: Sequence[str]) -> NDArray[np.int32]:
        words = normalize_tokens(tokens, self.language)
        rows = np.empty((len(tokens), len(self._columns)), dtype=np.int32)
        for column, (extract, value_indices) in enumerate(self._columns):
            rows[:, column] = list(map(value_indices.get, extract(tokens, words), repeat(UNKNOWN_INDEX)))
        return rows
