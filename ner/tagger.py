"""Runs an NER model on texts with ONNX Runtime."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legislation.files import read_bytes
from ner import model_file
from ner.boundaries import adjust_span_boundaries
from ner.features import FeatureEncoder
from ner.tags import Span, count_tags, decode_spans
from ner.tokenizer import compile_token_pattern
from ner.viterbi import decode_pruned_paths

GREEK_MODEL_PATH = Path(__file__).parent / "models" / "el-gazette.onnx"

# Lengths in characters. A long text is tagged in chunks, each with a margin of context on both sides.
CHUNK_LENGTH = 20_000
CHUNK_MARGIN = 1_000
BATCH_LENGTH = 100_000
# The number of tokens per inference call, small enough for the activations to stay in the CPU cache.
_TOKENS_PER_RUN = 1024


class _Chunk(NamedTuple):
    """The substring of text `text_index` at `offset`. Only its spans that start in `owned_range` are kept."""

    text: str
    text_index: int
    offset: int
    owned_range: range


class Tagger:
    def __init__(self, model: bytes, source_name: object) -> None:
        """Load `model`, the content of a model file. `source_name` identifies the file in error messages."""
        self._session, self.metadata = model_file.load_model(model, source_name)
        self.language = self.metadata.language
        self.encoder = FeatureEncoder(self.language, self.metadata.vocabularies)
        self.token_pattern = compile_token_pattern(self.metadata.punctuated)

    @classmethod
    def from_file(cls, path: Path) -> Tagger:
        return cls(read_bytes(path, model_file.MAX_MODEL_BYTES), path)

    def tag_texts(self, texts: Sequence[str]) -> list[list[Span]]:
        """Return the spans of each text, in order. The spans of one text do not depend on the other texts."""
        spans_by_text: list[list[Span]] = [[] for _ in texts]
        for batch in _split_into_batches(texts):
            for chunk, (start, end, entity_type) in self._predict_spans(batch):
                spans, start = spans_by_text[chunk.text_index], start + chunk.offset
                if start in chunk.owned_range and not (spans and start < spans[-1].end):
                    spans.append(Span(start, end + chunk.offset, entity_type))
        return spans_by_text

    def compute_tag_scores(
        self, rows: NDArray[np.int32], row_indices: NDArray[np.int32], lengths: NDArray[np.intp]
    ) -> NDArray[np.float32]:
        """Return the tag scores of each token, given the output of `FeatureEncoder.encode_distinct_tokens`."""
        result = np.empty((len(row_indices), count_tags(len(self.metadata.types))), dtype=np.float32)
        ends = np.cumsum(lengths)
        group_starts = np.flatnonzero(np.diff(ends // _TOKENS_PER_RUN)) + 1
        start = 0
        for group in np.split(lengths, group_starts):
            end = start + int(group.sum())
            if end > start:
                used_rows, local_indices = np.unique(row_indices[start:end], return_inverse=True)
                inputs = {
                    model_file.FEATURES_INPUT: rows[used_rows],
                    model_file.TOKENS_INPUT: local_indices.astype(np.int32),
                    model_file.LENGTHS_INPUT: group[group > 0].astype(np.int64),
                }
                (result[start:end],) = self._session.run(None, inputs)
            start = end
        return result

    def predict_tags(self, tokens: Sequence[str], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return a tag for each of `tokens`, the concatenated tokens of texts with the given `lengths`."""
        scores = self.compute_tag_scores(*self.encoder.encode_distinct_tokens(tokens), lengths)
        if self.metadata.transitions is None:
            return np.asarray(scores.argmax(axis=1))
        return decode_pruned_paths(scores, lengths, np.array(self.metadata.transitions, np.float32))

    def _predict_spans(self, batch: list[_Chunk]) -> Iterator[tuple[_Chunk, Span]]:
        # Tokenizing the joined chunks once is much faster than tokenizing each chunk.
        parts = self.token_pattern.split("\n".join(chunk.text for chunk in batch))
        part_ends = np.cumsum(np.fromiter(map(len, parts), np.intp, len(parts)))
        starts, ends = part_ends[:-1:2], part_ends[1::2]
        offsets = np.cumsum([0, *(len(chunk.text) + 1 for chunk in batch)])
        lengths = np.diff(np.searchsorted(starts, offsets))
        tags = self.predict_tags(parts[1::2], lengths)

        first, last, type_indices = decode_spans(tags, lengths)
        chunk_indices = np.searchsorted(offsets, starts[first], side="right") - 1
        chunk_offsets = offsets[chunk_indices]
        columns = (chunk_indices, starts[first] - chunk_offsets, ends[last] - chunk_offsets, type_indices)
        types = self.metadata.types
        for chunk_index, start, end, type_index in zip(*(column.tolist() for column in columns), strict=True):
            chunk = batch[chunk_index]
            for span in adjust_span_boundaries(chunk.text, Span(start, end, types[type_index]), self.metadata):
                yield chunk, span


@cache
def load_greek_tagger() -> Tagger:
    """Load the bundled Greek model, once per process."""
    return Tagger.from_file(GREEK_MODEL_PATH)


def _split_into_batches(texts: Sequence[str]) -> Iterator[list[_Chunk]]:
    batch: list[_Chunk] = []
    batch_length = 0
    for text_index, text in enumerate(texts):
        for start in range(0, len(text), CHUNK_LENGTH):
            offset, owned_range = max(0, start - CHUNK_MARGIN), range(start, start + CHUNK_LENGTH)
            batch.append(_Chunk(text[offset : owned_range.stop + CHUNK_MARGIN], text_index, offset, owned_range))
            batch_length += len(batch[-1].text)
            if batch_length >= BATCH_LENGTH:
                yield batch
                batch, batch_length = [], 0
    if batch:
        yield batch
