"""Result types of the link evaluations, and the reader of their labelled JSON lines."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from kg.inputs.json_lines import JsonObject, is_json_lines, parse_json_lines
from legislation.errors import InputError
from legislation.files import read_bytes

# A spreadsheet cell is limited to 32,767 characters.
_MAX_TEXT_LENGTH = 5000


class Counts(NamedTuple):
    """The counts behind one score, with the properties `precision`, `recall` and `f1`.

    Attributes:
        right: The number of true positives.
        wrong: The number of false positives, or None if the labels are too incomplete to count them.
        missed: The number of false negatives.
    """

    right: int = 0
    wrong: int | None = 0
    missed: int = 0

    def plus(self, other: Counts) -> Counts:
        wrong = None if self.wrong is None or other.wrong is None else self.wrong + other.wrong
        return Counts(self.right + other.right, wrong, self.missed + other.missed)

    @property
    def precision(self) -> float | None:
        return None if self.wrong is None else self.right / max(self.right + self.wrong, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.right + self.missed, 1)

    @property
    def f1(self) -> float | None:
        if self.wrong is None:
            return None
        return 2 * self.right / max(2 * self.right + self.wrong + self.missed, 1)


class LinkError(NamedTuple):
    """One false positive or false negative.

    Attributes:
        score: The name of the score that the error counts against.
        kind: "wrong" for a false positive, or "missed" for a false negative.
        where: The file and line number of the labelled line.
        answer: The link that is wrong or was missed.
        text: The text of the line, or an excerpt of it.
    """

    score: str
    kind: str
    where: str
    answer: str
    text: str


@dataclass
class Evaluation:
    """The result of `evaluate_citations` or `evaluate_linking`.

    Attributes:
        scores: The counts by score name, such as "acts" or "gpe, default".
        errors: Every false positive and false negative.
        thresholds: The best threshold on all the lines, for each score whose threshold was cross-validated.
    """

    scores: dict[str, Counts] = field(default_factory=dict)
    errors: list[LinkError] = field(default_factory=list)
    thresholds: dict[str, float] = field(default_factory=dict)

    def count(self, name: str, counts: Counts) -> None:
        """Add `counts` to the score `name`."""
        self.scores[name] = self.scores.get(name, Counts()).plus(counts)

    def compare(self, names: Sequence[str], gold: set[str], predicted: set[str], line: JsonObject) -> None:
        """Add the counts of `line` to each score in `names`, and record its errors under the first."""
        for name in names:
            self.count(name, Counts(len(gold & predicted), len(predicted - gold), len(gold - predicted)))
        self.note(names[0], "wrong", predicted - gold, line)
        self.note(names[0], "missed", gold - predicted, line)

    def note(self, name: str, kind: str, answers: Iterable[str], line: JsonObject) -> None:
        """Record an error of `kind` under the score `name` for each of `answers`."""
        text = line["text"][:_MAX_TEXT_LENGTH]
        self.errors += (LinkError(name, kind, line["where"], answer, text) for answer in sorted(answers))

    def to_json(self) -> dict[str, Any]:
        """Return the scores, without the errors, as a JSON-serializable dictionary."""
        return {
            name: {
                **counts._asdict(),
                "precision": counts.precision,
                "recall": counts.recall,
                "f1": counts.f1,
                "threshold": self.thresholds.get(name),
            }
            for name, counts in self.scores.items()
        }


def read_labelled_lines(paths: Iterable[Path]) -> Iterator[JsonObject]:
    """Yield the objects in JSON Lines files or directories, with their location in "where" and name in "file"."""
    for path in paths:
        files = sorted(filter(is_json_lines, path.iterdir())) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: the directory has no .jsonl file")
        for file in files:
            for location, line in parse_json_lines(read_bytes(file), file):
                yield line | {"where": location, "file": file.name}
