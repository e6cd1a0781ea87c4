"""Training options. This module imports no machine learning library."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Literal, get_args

from legislation.errors import UsageError

Architecture = Literal["cnn-crf", "bilstm-lr", "bilstm-bilstm-lr", "bilstm-crf"]
ShapeEncoding = Literal["fine", "seven"]
DEFAULT_ARCHITECTURE: Architecture = "cnn-crf"

DEFAULT_VECTOR_DIMENSIONS = 100
DEFAULT_VECTOR_EPOCHS = 8

# For each shape encoding: (feature name, embedding dimensions).
SHAPE_FEATURES = {"fine": ("shape", 25), "seven": ("shape_class", 5)}
# The paper's grid: LSTM units, batch sizes and dropout rates.
HYPERPARAMETER_GRID = ((100, 150), (16, 24, 32), (0.4, 0.5))


@dataclass(frozen=True)
class TrainingOptions:
    architecture: Architecture
    shapes: ShapeEncoding
    units: int
    batch_size: int
    dropout: float
    epochs: int
    seed: int

    def __post_init__(self) -> None:
        for name, choices in (("architecture", Architecture), ("shapes", ShapeEncoding)):
            if (value := getattr(self, name)) not in get_args(choices):
                raise UsageError(f"{name} must be one of {', '.join(get_args(choices))}, got {value!r}")
        validate_seed_and_counts(self.seed, units=self.units, batch_size=self.batch_size, epochs=self.epochs)
        if not 0 <= self.dropout < 1:
            raise UsageError(f"dropout must be at least 0 and less than 1, got {self.dropout}")

    @classmethod
    def from_defaults(
        cls, architecture: Architecture, shapes: ShapeEncoding, seed: int, **overrides: float | None
    ) -> TrainingOptions:
        """Return the defaults of `architecture`, replaced by the `overrides` that are not None."""
        defaults = (128, 24, 0.35, 14) if architecture == DEFAULT_ARCHITECTURE else (100, 32, 0.4, 30)
        values = {name: value for name, value in overrides.items() if value is not None}
        return replace(cls(architecture, shapes, *defaults, seed), **values)  # type: ignore[arg-type]

    @property
    def is_paper_architecture(self) -> bool:
        return self.architecture != DEFAULT_ARCHITECTURE

    def expand_grid(self) -> list[TrainingOptions]:
        return [
            replace(self, units=units, batch_size=size, dropout=rate)
            for units, size, rate in product(*HYPERPARAMETER_GRID)
        ]


def validate_seed_and_counts(seed: int, **counts: int) -> None:
    if not 0 <= seed < 2**31:
        raise UsageError(f"seed must be at least 0 and less than 2**31, got {seed}")
    for name, count in counts.items():
        if count < 1:
            raise UsageError(f"{name.replace('_', ' ')} must be 1 or more, got {count}")
