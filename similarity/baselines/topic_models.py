"""TF-IDF vectors, and their dimensionality reduction by LSA and LDA (sections 4.1.1 to 4.1.3 of the paper)."""

from typing import Any

import numpy as np

from similarity.terms import (
    Documents,
    Matrix,
    SparseMatrix,
    compute_dot_products,
    compute_idf,
    compute_tfidf,
    count_terms,
)

LSA_DIMENSIONS = 50
LDA_TOPIC_COUNT = 500
_LDA_OPTIONS = {"max_iter": 5, "max_doc_update_iter": 50}
_MIN_TOPIC_MASS = 0.01
_SEED = 1


def vectorize_documents(documents: Documents) -> SparseMatrix:
    counts = count_terms(documents)
    return compute_tfidf(counts, compute_idf(counts))


def compute_tfidf_cosines(left: Documents, right: Documents) -> Matrix:
    return compute_dot_products(vectorize_documents([*left, *right]), len(left))


def compute_lsa_vectors(documents: Documents) -> Matrix:
    vectors = vectorize_documents(documents)
    return np.asarray(vectors @ fit_lsa(vectors))


def compute_lda_vectors(documents: Documents) -> Matrix:
    counts = count_terms(documents)
    vectors = build_lda_input(counts, compute_idf(counts))
    return infer_topic_distributions(vectors, fit_lda(vectors))


def fit_lsa(vectors: SparseMatrix) -> Matrix:
    """Return the projection matrix, which has a row for each term and a column for each latent dimension."""
    from sklearn.utils.extmath import randomized_svd

    _, _, components = randomized_svd(vectors, min(LSA_DIMENSIONS, *vectors.shape), random_state=_SEED)
    return np.asarray(components.T, np.float32)


def build_lda_input(counts: SparseMatrix, weights: Matrix) -> SparseMatrix:
    """Return unnormalized TF-IDF vectors. Normalized ones have too little mass for 500 topics."""
    return SparseMatrix(counts.multiply(weights).astype(np.float32))


def fit_lda(vectors: SparseMatrix) -> Matrix:
    """Return exp(E[log beta]), a row of term weights for each topic. Models trained with gensim store the same."""
    # `fit` also computes the perplexity, which is not used and overflows for a very small corpus.
    with np.errstate(all="ignore"):
        return np.asarray(_create_lda().fit(vectors).exp_dirichlet_component_, np.float32)


def infer_topic_distributions(vectors: SparseMatrix, topics: Matrix) -> Matrix:
    """Return each document's distribution over `topics`, without the prior, which is the same for all documents."""
    model = _create_lda()
    # Inference reads only the shape of `components_`.
    model.components_ = model.exp_dirichlet_component_ = topics
    model.doc_topic_prior_ = 1 / LDA_TOPIC_COUNT
    mass = model.transform(vectors, normalize=False) - model.doc_topic_prior_
    mass[mass < _MIN_TOPIC_MASS] = 0
    return np.asarray(mass / np.maximum(mass.sum(axis=1, keepdims=True), _MIN_TOPIC_MASS))


def _create_lda() -> Any:
    from sklearn.decomposition import LatentDirichletAllocation

    return LatentDirichletAllocation(LDA_TOPIC_COUNT, **_LDA_OPTIONS, random_state=_SEED)
