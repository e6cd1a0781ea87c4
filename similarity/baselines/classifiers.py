"""The classifiers of section 5 of the paper. All are linear, so a model is one row of weights for each learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from similarity.baselines.topic_models import build_lda_input, fit_lda, fit_lsa, infer_topic_distributions
from similarity.model_file import LANGUAGES_KEY, VOCABULARY_KEY, ModelArrays, ModelFile
from similarity.terms import (
    Documents,
    Matrix,
    SparseMatrix,
    Terms,
    compute_idf,
    compute_tfidf,
    count_terms,
    normalize_rows,
)

# Stored format: the array names in a model.
_IDF_KEY, _LSA_KEY, _LDA_KEY, _WEIGHTS_KEY = "idf", "lsa", "lda", "weights"


@dataclass(frozen=True)
class LabeledPair:
    """The lemmas of a directive unit and of a national unit, and whether they match."""

    directive: Terms
    national: Terms
    is_match: bool


class ClassifierTrainer:
    """Trains classifiers on balanced `examples`. The IDF weights, LSA and LDA are fitted once for all of them."""

    def __init__(self, examples: Sequence[LabeledPair], languages: Sequence[str]) -> None:
        self._examples, self._languages = examples, languages
        documents = list(dict.fromkeys(terms for pair in examples for terms in (pair.directive, pair.national)))
        self._vocabulary = list(dict.fromkeys(chain(*documents)))
        self._counts = count_terms(documents)
        self._idf_weights = compute_idf(self._counts)
        self._features: dict[str, SparseMatrix] = {}
        self.train_classifier = cache(self._train_classifier)

    def _train_classifier(self, method: str) -> ModelFile:
        """Train `method`, which is LEARNER-FEATURE_SPACE, such as `svm-lsa+lda`."""
        learner, _, feature_space = method.rpartition("-")
        arrays = {_IDF_KEY: self._idf_weights}
        if "lsa" in feature_space:
            arrays[_LSA_KEY] = self._lsa_projection
        if "lda" in feature_space:
            arrays[_LDA_KEY] = self._lda_topics
        if feature_space not in self._features:
            self._features[feature_space] = _build_pair_features(self._examples, self._vocabulary, arrays)
        labels = [example.is_match for example in self._examples]
        learners = ("bayes", "logistic", "svm") if learner == "voting" else (learner,)
        weights = [_fit_weights(name, self._features[feature_space], labels) for name in learners]
        arrays[_WEIGHTS_KEY] = np.array(weights)
        return ModelFile(method, {LANGUAGES_KEY: self._languages, VOCABULARY_KEY: self._vocabulary}, arrays)

    @cached_property
    def _lsa_projection(self) -> Matrix:
        return fit_lsa(compute_tfidf(self._counts, self._idf_weights))

    @cached_property
    def _lda_topics(self) -> Matrix:
        return fit_lda(build_lda_input(self._counts, self._idf_weights))


def score_all_pairs(model: ModelFile, left: Documents, right: Documents) -> Matrix:
    """Score each document of `left` with each of `right`. A score of at least 0.5 classifies the pair as a match."""
    vectors = _vectorize_documents([*left, *right], model.metadata[VOCABULARY_KEY], model.arrays)
    left_vectors, right_vectors = vectors[: len(left)], vectors[len(left) :]
    left_roots, right_roots = _compute_signed_sqrt(left_vectors), _compute_signed_sqrt(right_vectors)
    margins = []
    for weights in model.arrays[_WEIGHTS_KEY]:
        mean_weights, overlap_weights = np.split(weights[:-1], 2)
        means = np.add.outer(left_vectors @ mean_weights, right_vectors @ mean_weights) / 2
        overlaps = (SparseMatrix(left_roots.multiply(overlap_weights)) @ right_roots.T).toarray()
        margins.append(means + overlaps + weights[-1])
    # The median of three margins is positive if and only if the majority is positive.
    return np.asarray(expit(np.median(margins, axis=0)), np.float32)


def predict_labels(model: ModelFile, examples: Sequence[LabeledPair]) -> NDArray[np.bool_]:
    features = _build_pair_features(examples, model.metadata[VOCABULARY_KEY], model.arrays)
    weights = model.arrays[_WEIGHTS_KEY]
    return np.asarray(np.median(features @ weights[:, :-1].T + weights[:, -1], axis=1) >= 0)


def _vectorize_documents(documents: Documents, vocabulary: list[str], arrays: ModelArrays) -> SparseMatrix:
    counts = count_terms(documents, vocabulary)
    vectors = compute_tfidf(counts, arrays[_IDF_KEY])
    projections = [vectors @ arrays[_LSA_KEY]] if _LSA_KEY in arrays else []
    if _LDA_KEY in arrays:
        projections.append(infer_topic_distributions(build_lda_input(counts, arrays[_IDF_KEY]), arrays[_LDA_KEY]))
    return SparseMatrix(np.hstack(list(map(normalize_rows, projections)))) if projections else vectors


def _build_pair_features(examples: Sequence[LabeledPair], vocabulary: list[str], arrays: ModelArrays) -> SparseMatrix:
    """Concatenate the mean of the two vectors and their geometric mean, which lets a linear model detect overlap."""
    documents = [example.directive for example in examples] + [example.national for example in examples]
    vectors = _vectorize_documents(documents, vocabulary, arrays)
    left, right = vectors[: len(examples)], vectors[len(examples) :]
    geometric_means = _compute_signed_sqrt(left).multiply(_compute_signed_sqrt(right))
    return SparseMatrix(sparse.hstack([(left + right) / 2, geometric_means]))


def _compute_signed_sqrt(vectors: SparseMatrix) -> SparseMatrix:
    roots = vectors.copy()
    roots.data = np.sign(vectors.data) * np.sqrt(np.abs(vectors.data))
    return roots


def _fit_weights(learner: str, features: SparseMatrix, labels: list[bool]) -> Matrix:
    """Return the coefficients of the decision function, followed by its intercept."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC

    if learner == "bayes":
        # Multinomial naive Bayes needs non-negative features, and LSA coordinates can be negative.
        shift = max(0.0, -float(features.min()))
        bayes = MultinomialNB().fit(features.toarray() + shift if shift else features, labels)
        weights = np.diff(bayes.feature_log_prob_, axis=0)[0]
        intercept = np.diff(bayes.class_log_prior_)[0] + shift * weights.sum()
        return np.append(weights, intercept).astype(np.float32)
    model = LinearSVC(random_state=1) if learner == "svm" else LogisticRegression(max_iter=1000)
    model.fit(features, labels)
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)
