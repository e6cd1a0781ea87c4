"""The results of an evaluation. The field names are JSON keys and CSV columns, so they must not change."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from similarity.evaluation.metrics import CalibrationBin
from similarity.evaluation.projection import ProvisionMap


class Score(NamedTuple):
    """Metrics on all pairs of units: with one threshold, and (`oracle_`) with the best threshold for each pair."""

    method: str
    set: str
    country: str
    pairs: int
    setting: str
    precision: float
    recall: float
    f: float
    f_low: float | None
    f_high: float | None
    oracle_precision: float
    oracle_recall: float
    oracle_f: float


class BalancedScore(NamedTuple):
    """The class-weighted metrics of a classifier on balanced examples."""

    method: str
    country: str
    protocol: str
    examples: int
    precision: float
    recall: float
    f: float


class Misclassification(NamedTuple):
    """An error. `kind` is "wrong" (a false positive), "missed" (a false negative) or "unknown label"."""

    method: str
    pair: str
    kind: str
    directive_provision: str
    national_provision: str
    score: float | None


class NearestWords(NamedTuple):
    model: str
    word: str
    nearest: list[str]


@dataclass
class Evaluation:
    """The result of `kg.evaluate_transposition`.

    Attributes:
        scores: Precision, recall and F-score for each method, set and country.
        balanced: The metrics of the classifiers on balanced examples.
        calibration: The calibration bins of the aligners, by "METHOD, SET".
        thresholds: The best threshold of each method on all evaluated pairs, for `transpose --threshold`.
        mistakes: The false positives and false negatives, up to 500 for each pair and method.
        maps: The t-SNE projections of the pair that `map_of` names.
        nearest: The nearest words of each of `words` in each embedding model.
        notes: Warnings about the input.
    """

    scores: list[Score] = field(default_factory=list)
    balanced: list[BalancedScore] = field(default_factory=list)
    calibration: dict[str, list[CalibrationBin]] = field(default_factory=dict)
    thresholds: dict[str, float] = field(default_factory=dict)
    mistakes: list[Misclassification] = field(default_factory=list)
    maps: list[ProvisionMap] = field(default_factory=list)
    nearest: list[NearestWords] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        tables: dict[str, Any] = {
            name: [row._asdict() for row in getattr(self, name)] for name in ("scores", "balanced", "maps", "nearest")
        }
        calibration = {name: [row._asdict() for row in bins] for name, bins in self.calibration.items()}
        return tables | {"calibration": calibration, "thresholds": self.thresholds, "notes": self.notes}
