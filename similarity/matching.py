"""Match the provisions of a directive with those of a national act."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from legislation.model import Act
from similarity.registry import DEFAULT_METHOD
from similarity.units import Level, Unit, extract_units

if TYPE_CHECKING:
    from similarity.scorer import Scorer

BUILD_METHOD = DEFAULT_METHOD
MAX_CANDIDATE_COUNT = 3
# A candidate needs this score unless it is the best unit for its directive unit.
_MIN_CANDIDATE_SCORE = 0.02
_MIN_RELATED_MATCH_COUNT = 4
_MIN_CONFIDENT_PROBABILITY = 0.8


@dataclass(frozen=True, slots=True)
class Match:
    """A directive unit, a national unit that may transpose it, and their score."""

    directive: Unit
    national: Unit
    score: float


class Comparison(NamedTuple):
    """The `matches` of two acts, and the best `candidates` of each directive unit that score below the threshold."""

    matches: list[Match]
    candidates: list[Match]


def match_provisions(
    directive: Act, act: Act, level: Level = "paragraph", method: Scorer | None = None, threshold: float | None = None
) -> list[Match]:
    """Return only the matches of `compare_provisions`."""
    return compare_provisions(directive, act, level, method, threshold).matches


def compare_provisions(
    directive: Act, act: Act, level: Level = "paragraph", method: Scorer | None = None, threshold: float | None = None
) -> Comparison:
    """Return the matches and the candidates, sorted by position in the directive and then by descending score.

    If `method` is None, use the default method and download nothing.
    """
    # Imported lazily, because importing SciPy takes longer than running a query.
    from similarity.encoder.sentence_encoder import require_local_encoder
    from similarity.scorer import Scorer

    scorer = method or Scorer(load_encoder=require_local_encoder)
    # Rounding to three decimals removes the floating-point differences between processors.
    scores = scorer.compute_scores(directive, act, level).astype(float).round(3)
    directive_units, national_units = extract_units(directive, level), extract_units(act, level)
    min_score, comparison = scorer.threshold if threshold is None else threshold, Comparison([], [])
    for unit, row in zip(directive_units, scores, strict=True):
        match_count = int((row >= min_score).sum())
        for rank, column in enumerate(np.argsort(-row, stable=True)[: match_count + MAX_CANDIDATE_COUNT]):
            match = Match(unit, national_units[column], float(row[column]))
            if rank < match_count:
                comparison.matches.append(match)
            elif match.score >= _MIN_CANDIDATE_SCORE or (rank == 0 and match.score > 0):
                comparison.candidates.append(match)
    return comparison


def is_probably_unrelated(probabilities: Collection[float]) -> bool:
    """Return whether the default method's matches are as few and as weak as those of two unrelated acts."""
    return len(probabilities) < _MIN_RELATED_MATCH_COUNT and max(probabilities, default=0) < _MIN_CONFIDENT_PROBABILITY
