"""The t-SNE projection of the provisions of one pair of acts (figure 5 of Nanda et al.)."""

from typing import NamedTuple

import numpy as np

from similarity.gold import GoldPair
from similarity.scorer import Scorer
from similarity.terms import normalize_rows


class ProvisionMap(NamedTuple):
    """A point in the unit square for each unit: the directive's (labelled A), then the act's (labelled P).

    `links` are the gold matches, as pairs of indices into `points`. The field names are JSON keys.
    """

    title: str
    labels: list[str]
    points: list[list[float]]
    links: list[tuple[int, int]]


def build_provision_map(scorer: Scorer, pair: GoldPair) -> ProvisionMap:
    from sklearn.manifold import TSNE

    vectors = normalize_rows(scorer.compute_vectors(pair.directive, pair.act, pair.level))
    points = TSNE(perplexity=min(10, len(vectors) - 1), init="random", random_state=1).fit_transform(vectors)
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    directive_labels, national_labels = pair.labels
    labels = [f"A{label}" for label in directive_labels] + [f"P{label}" for label in national_labels]
    links = [(int(row), len(directive_labels) + int(column)) for row, column in np.argwhere(pair.gold_matrix)]
    return ProvisionMap(f"{pair.name}, {scorer.name}", labels, points.tolist(), links)
