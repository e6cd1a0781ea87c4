"""Convert terms to TF-IDF vectors."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

# Counts and the values derived from them use double precision. Processors round differently, and in single precision
# that would change the third decimal of a stored score.
type Matrix = NDArray[np.floating]
type Terms = tuple[str, ...]
type Documents = Sequence[Sequence[str]]
SparseMatrix = sparse.csr_array


def count_terms(documents: Sequence[Sequence[Hashable]], vocabulary: Iterable[Hashable] | None = None) -> SparseMatrix:
    """Return a row of counts for each document. The columns are `vocabulary`, or all terms in order of first use."""
    unique_terms = dict.fromkeys(chain(*documents) if vocabulary is None else vocabulary)
    columns = {term: column for column, term in enumerate(unique_terms)}
    rows = [[columns[term] for term in terms if term in columns] for terms in documents]
    row_offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    indices = np.fromiter(chain(*rows), np.int32, row_offsets[-1])
    counts = SparseMatrix((np.ones(len(indices)), indices, row_offsets), (len(rows), len(columns)))
    counts.sum_duplicates()
    return counts


def compute_idf(counts: SparseMatrix, smoothing: float = 0) -> Matrix:
    """Return log((N + smoothing) / df) for each term. Smoothing gives a term in every document a positive weight."""
    document_frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(np.log(max(counts.shape[0] + smoothing, 1) / np.maximum(document_frequencies, 1)))


def compute_tfidf(counts: SparseMatrix, idf_weights: Matrix, *, sublinear_tf: bool = False) -> SparseMatrix:
    """Return L2-normalized TF-IDF vectors. `sublinear_tf` replaces each count with 1 + log(count)."""
    vectors = counts.copy()
    vectors.data = (1 + np.log(counts.data) if sublinear_tf else counts.data) * idf_weights[counts.indices]
    norms = np.sqrt(vectors.multiply(vectors).sum(axis=1))
    vectors.data /= np.repeat(np.maximum(norms, 1e-9), np.diff(vectors.indptr))
    return vectors


def compute_dot_products(rows: SparseMatrix, split_index: int) -> Matrix:
    """Return the dot product of each row in `rows[:split_index]` with each row in `rows[split_index:]`."""
    return np.asarray((rows[:split_index] @ rows[split_index:].T).toarray())


def normalize_rows(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
