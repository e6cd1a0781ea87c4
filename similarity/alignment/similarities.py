"""Similarity matrices between the units of a directive and those of a national act.

Stored format: the keys of the matrices become feature names in models. Do not rename or reorder them.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from similarity.alignment.act_features import ActFeatures
from similarity.alignment.glossary import build_glossary
from similarity.alignment.passages import split_passages
from similarity.encoder.sentence_encoder import Encoder
from similarity.terms import (
    Documents,
    Matrix,
    SparseMatrix,
    compute_dot_products,
    compute_idf,
    compute_tfidf,
    count_terms,
    normalize_rows,
)

# Encoding is the slowest step, and the beginning of a long article is its most informative part.
_MAX_PASSAGE_COUNT = 3
# A directive with few units, such as an amending one, has long ones. Its units share this many passages.
_DIRECTIVE_PASSAGE_BUDGET = 200
_LINE_SIMILARITY_NAMES = ("directive's lines", "national lines", "best lines")


@dataclass(frozen=True)
class Similarities:
    """A matrix for each measure; and for each act, the cosines between its own units and their TF-IDF vectors.

    In `annex_matrices`, each unit includes the annexes to which it gives force.
    """

    matrices: dict[str, Matrix]
    annex_matrices: dict[str, Matrix]
    self_similarities: tuple[Matrix, Matrix]
    vectors: tuple[SparseMatrix, SparseMatrix]


def compute_similarities(directive: ActFeatures, national: ActFeatures, encoder: Encoder | None) -> Similarities:
    glossary = {}
    if encoder and directive.language != national.language:
        glossary = build_glossary(directive.words_by_stem, national.words_by_stem, encoder)

    def join_documents(left: Documents, right: Documents) -> Documents:
        """Concatenate the two lists, translating the terms of `right` to the directive's language."""
        return [*left, *([glossary.get(term, term) for term in terms] for terms in right)]

    split_index = len(directive.units)
    documents = join_documents(directive.heading_and_body_terms, national.heading_and_body_terms)
    vocabulary = dict.fromkeys(chain(*documents))
    counts = count_terms(documents, vocabulary)
    idf_weights = compute_idf(counts, 1)

    def vectorize_documents(left: Documents, right: Documents) -> SparseMatrix:
        return compute_tfidf(count_terms(join_documents(left, right), vocabulary), idf_weights, sublinear_tf=True)

    unit_vectors = compute_tfidf(counts, idf_weights, sublinear_tf=True)
    heading_vectors = vectorize_documents(directive.heading_terms, national.heading_terms)
    defined_term_vectors = vectorize_documents(directive.defined_terms, national.defined_terms)
    sentence_vectors = vectorize_documents(*(list(chain(*act.sentence_terms)) for act in (directive, national)))
    sentence_counts = [list(map(len, act.sentence_terms)) for act in (directive, national)]
    bigrams = [list(pairwise(terms)) for terms in join_documents(directive.terms, national.terms)]
    matrices = {
        "words": compute_dot_products(unit_vectors, split_index),
        "phrases": _compute_cosines(bigrams, split_index),
        "headings": compute_dot_products(heading_vectors, split_index),
        "defined terms": compute_dot_products(defined_term_vectors, split_index),
        "numbers": _compute_cosines([*directive.numbers, *national.numbers], split_index),
        "articles": _compute_article_cosines(counts, idf_weights, directive, national),
        **_compute_coverage(counts, idf_weights, split_index),
        **_compare_segments("lines", sentence_vectors, *sentence_counts),
    }
    if encoder:
        matrices |= _compare_embeddings(directive, national, encoder)
    annex_matrices = {name: matrices[name] for name in _LINE_SIMILARITY_NAMES}
    if any(directive.annex_texts) or any(national.annex_texts):
        lines = [
            [
                body + list(filter(None, annex))
                for body, annex in zip(act.sentence_terms, act.annex_sentence_terms, strict=True)
            ]
            for act in (directive, national)
        ]
        line_counts = count_terms(join_documents(*(list(chain(*units)) for units in lines)))
        line_vectors = compute_tfidf(line_counts, compute_idf(line_counts, 1), sublinear_tf=True)
        extended = _compare_segments("lines", line_vectors, *(list(map(len, units)) for units in lines))
        has_annex = np.logical_or.outer(*(np.array(list(map(bool, act.annex_texts))) for act in (directive, national)))
        annex_matrices = {
            name: np.where(has_annex, np.maximum(extended[name], matrix), matrix)
            for name, matrix in annex_matrices.items()
        }
    if encoder:
        annex_matrices |= _compare_long_passages(directive, national, encoder)
    left, right = unit_vectors[:split_index], unit_vectors[split_index:]
    return Similarities(
        matrices, annex_matrices, ((left @ left.T).toarray(), (right @ right.T).toarray()), (left, right)
    )


def _compute_cosines(documents: Sequence[Sequence[Hashable]], split_index: int) -> Matrix:
    counts = count_terms(documents)
    return compute_dot_products(compute_tfidf(counts, compute_idf(counts, 1), sublinear_tf=True), split_index)


def _compute_article_cosines(
    counts: SparseMatrix, idf_weights: Matrix, directive: ActFeatures, national: ActFeatures
) -> Matrix:
    """Return, for each pair of units, the cosine of the two articles that contain them."""
    rows, columns = directive.article_indices, national.article_indices
    split_index = rows[-1] + 1
    memberships = count_terms([[index] for index in (*rows, *(columns + split_index))])
    vectors = compute_tfidf(SparseMatrix(memberships.T @ counts), idf_weights, sublinear_tf=True)
    return compute_dot_products(vectors, split_index)[np.ix_(rows, columns)]


def _compute_coverage(counts: SparseMatrix, idf_weights: Matrix, split_index: int) -> dict[str, Matrix]:
    """Return the IDF-weighted fraction of each unit's terms that the other has. Extra text does not lower it."""
    vectors = counts.copy()
    vectors.data = np.sqrt(idf_weights[counts.indices])
    totals = np.maximum(vectors.multiply(vectors).sum(axis=1), 1e-9)
    overlap = compute_dot_products(vectors, split_index)
    return {
        "directive's words": overlap / totals[:split_index, np.newaxis],
        "national words": overlap / totals[split_index:],
    }


def _compare_segments(
    name: str, vectors: SparseMatrix | Matrix, directive_counts: list[int], national_counts: list[int]
) -> dict[str, Matrix]:
    """Match each segment (sentence or passage) with the most similar one in the other unit.

    Return the mean cosine in each direction, and the maximum. The lists contain the segment count of each unit.
    """
    row_offsets, column_offsets = np.cumsum([0, *directive_counts]), np.cumsum([0, *national_counts])[:-1]
    national_vectors = vectors[row_offsets[-1] :].T
    forward, backward, maxima = np.zeros((3, len(directive_counts), len(national_counts)))
    for row, (start, end) in enumerate(pairwise(row_offsets)):
        products = vectors[start:end] @ national_vectors
        cosines = products if isinstance(products, np.ndarray) else products.toarray()
        unit_maxima = np.maximum.reduceat(cosines, column_offsets, axis=1)
        forward[row], maxima[row] = unit_maxima.mean(axis=0), unit_maxima.max(axis=0)
        backward[row] = np.add.reduceat(cosines.max(axis=0), column_offsets) / national_counts
    return {f"directive's {name}": forward, f"national {name}": backward, f"best {name}": maxima}


def _compare_embeddings(directive: ActFeatures, national: ActFeatures, encoder: Encoder) -> dict[str, Matrix]:
    passage_counts, passage_vectors, unit_vectors, heading_vectors = [], [], [], []
    for act in (directive, national):
        passages = [split_passages(unit.text, _MAX_PASSAGE_COUNT) or [unit.heading] for unit in act.units]
        passage_counts.append(list(map(len, passages)))
        passage_vectors.append(_center_vectors(encoder.encode_texts(list(chain(*passages)))))
        unit_offsets = np.cumsum([0, *passage_counts[-1][:-1]])
        unit_vectors.append(normalize_rows(np.add.reduceat(passage_vectors[-1], unit_offsets)))
        headings = [unit.heading for unit in act.units]
        has_heading = np.array([bool(heading) for heading in headings])
        heading_vectors.append(np.zeros_like(unit_vectors[-1]))
        heading_vectors[-1][has_heading] = _center_vectors(encoder.encode_texts(list(filter(None, headings))))
    return {
        "meaning": unit_vectors[0] @ unit_vectors[1].T,
        "meaning of headings": heading_vectors[0] @ heading_vectors[1].T,
        **_compare_segments("passages", np.concatenate(passage_vectors), *passage_counts),
    }


def _compare_long_passages(directive: ActFeatures, national: ActFeatures, encoder: Encoder) -> dict[str, Matrix]:
    """Compare the national passages with more of each unit of the directive, including its annexes."""
    passage_limit = max(_MAX_PASSAGE_COUNT, _DIRECTIVE_PASSAGE_BUDGET // len(directive.units))
    left = [
        split_passages(unit.text, passage_limit) + split_passages(annex_text, passage_limit) or [unit.heading]
        for unit, annex_text in zip(directive.units, directive.annex_texts, strict=True)
    ]
    right = [split_passages(unit.text, _MAX_PASSAGE_COUNT) or [unit.heading] for unit in national.units]
    vectors = [_center_vectors(encoder.encode_texts(list(chain(*passages)))) for passages in (left, right)]
    return _compare_segments("passages", np.concatenate(vectors), list(map(len, left)), list(map(len, right)))


def _center_vectors(vectors: Matrix) -> Matrix:
    """Subtract the act's mean vector, which encodes its language and subject, and normalize."""
    vectors = normalize_rows(vectors)
    # The mean is shrunk towards zero, because with very few vectors it would cancel them almost entirely.
    return normalize_rows(vectors - vectors.sum(axis=0) / (len(vectors) + 2))
