"""Rank acts by how well their provisions cover those of a directive."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from legislation.model import Act
from similarity.alignment.act_features import get_act_features
from similarity.alignment.glossary import build_glossary
from similarity.encoder.sentence_encoder import Encoder
from similarity.model_file import ModelFile
from similarity.terms import Matrix, SparseMatrix, compute_idf, compute_tfidf, count_terms

# The scores of a batch fit in the CPU cache, and batching bounds the memory use for a long directive.
_QUERY_BATCH_SIZE = 64


@dataclass(frozen=True)
class SearchIndex:
    """Term counts of the paragraphs of acts in one language. `act_offsets` has each act's first row, then the end."""

    words_by_stem: Mapping[str, str]
    counts: SparseMatrix
    act_offsets: NDArray[np.int64]

    @classmethod
    def from_acts(cls, acts: Iterable[Act]) -> SearchIndex:
        words_by_stem: dict[str, str] = {}
        documents: list[list[str]] = []
        act_offsets = [0]
        for act in acts:
            features = get_act_features(act, "paragraph")
            for stem, word in features.words_by_stem.items():
                words_by_stem.setdefault(stem, word)
            # An act without articles gets an empty row, so that a maximum exists for every act.
            documents += features.heading_and_body_terms or [[]]
            act_offsets.append(len(documents))
        return cls(words_by_stem, count_terms(documents, words_by_stem), np.array(act_offsets))

    def to_model_file(self, name: str) -> ModelFile:
        arrays = {"data": self.counts.data, "indices": self.counts.indices, "indptr": self.counts.indptr}
        return ModelFile(name, self.words_by_stem, {"starts": self.act_offsets, **arrays})

    @classmethod
    def from_model_file(cls, model_file: ModelFile) -> SearchIndex:
        data, indices, indptr = (model_file.arrays[name] for name in ("data", "indices", "indptr"))
        counts = SparseMatrix((data, indices, indptr), (len(indptr) - 1, len(model_file.metadata)))
        return cls(model_file.metadata, counts, model_file.arrays["starts"])

    @cached_property
    def idf_weights(self) -> Matrix:
        return compute_idf(self.counts, 1)

    @cached_property
    def vectors(self) -> SparseMatrix:
        return self._vectorize_counts(self.counts)

    def build_queries(self, directive: Act, encoder: Encoder | None = None) -> SparseMatrix:
        """Return a vector for each non-exempt paragraph of `directive`. `encoder`, if given, translates its terms."""
        features = get_act_features(directive, "paragraph")
        glossary = build_glossary(self.words_by_stem, features.words_by_stem, encoder) if encoder else {}
        indices = np.flatnonzero((features.exemption_flags == 0) | features.exemption_flags.all())
        documents = [[glossary.get(term, term) for term in features.heading_and_body_terms[index]] for index in indices]
        return self._vectorize_counts(count_terms(documents, self.words_by_stem))

    def compute_cosines(self, queries: SparseMatrix) -> Matrix:
        """Return a matrix with a row for each indexed paragraph and a column for each query."""
        # Nearly every pair shares a term, so a dense product is faster than a sparse one.
        columns: NDArray[np.int32] = np.unique(queries.indices)
        return np.asarray(self.vectors[:, columns] @ queries[:, columns].T.toarray(order="C"))

    def score_acts(self, queries: SparseMatrix) -> Matrix:
        """Return, for each act, the root mean square over the queries of its highest cosine."""
        offsets = range(0, queries.shape[0], _QUERY_BATCH_SIZE)
        batches = (self.compute_cosines(queries[offset : offset + _QUERY_BATCH_SIZE]) for offset in offsets)
        max_cosines = np.hstack([np.maximum.reduceat(cosines, self.act_offsets[:-1]) for cosines in batches])
        # Squaring gives one verbatim provision more weight than many weak similarities.
        return np.asarray(np.sqrt(np.mean(max_cosines**2, axis=1)), np.float32)

    def _vectorize_counts(self, counts: SparseMatrix) -> SparseMatrix:
        # Single precision is sufficient for a ranking, and makes the products twice as fast.
        return SparseMatrix(compute_tfidf(counts, self.idf_weights, sublinear_tf=True).astype(np.float32))
