"""Gold data: a directive and an act with their correct matches."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from legislation.csv_reader import read_csv_rows
from legislation.errors import InputError
from legislation.model import Act
from legislation.text.messages import format_truncated_list
from similarity.terms import Matrix
from similarity.units import Level, Unit, extract_units

GOLD_COLUMNS = ("directive_provision", "national_provision")
# Beside a gold file, lists the only provisions of the directive whose matches are known.
REVIEWED_FILE_NAME = "reviewed.tsv"
type LabelPair = tuple[str, str]

_LABEL = re.compile(r"(?:art(?:icle|\.)?|section|regulation|άρθρο)? ?(\w[\w-]*)(?: ?[.,(](\w+)\)?)?\.?", re.I)
_POINT_LABEL = re.compile(r"\d[\w-]*\.[\w-]+\(\w+\)|\d[\w.-]* “.+”|.*, item .+")


@dataclass(frozen=True, eq=False)
class GoldPair:
    """A labelled pair of acts. `links` can contain labels that are not in the texts; they count as false negatives.

    If `reviewed_labels` is not None, only those units of the directive are labelled.
    """

    name: str
    set_name: str
    directive: Act
    act: Act
    level: Level
    links: frozenset[LabelPair]
    reviewed_labels: frozenset[str] | None = None

    @property
    def is_monolingual(self) -> bool:
        return self.directive.language == self.act.language

    @property
    def country(self) -> str:
        return self.act.jurisdiction or "unknown"

    @cached_property
    def labels(self) -> tuple[list[str], list[str]]:
        """The unit labels of the directive and of the act."""
        return [unit.label for unit in self._units[0]], [unit.label for unit in self._units[1]]

    @cached_property
    def valid_labels(self) -> tuple[set[str], set[str]]:
        """The labels that gold can name in the directive and in the act."""
        return list_valid_labels(self.directive, self.level), list_valid_labels(self.act, self.level)

    @cached_property
    def gold_matrix(self) -> NDArray[np.bool_]:
        """Whether each directive unit (row) matches each national unit (column), for training.

        Where gold names an amending provision, the match is the unit of it that shares the most words with the row.
        """
        matrix = self._build_label_matrix()
        for row, columns in self._iter_amending_links():
            words = set(self._units[0][row].text.casefold().split())
            candidates = [set(self._units[1][column].text.casefold().split()) for column in columns]
            matrix[row, columns] = False
            matrix[row, columns[np.argmax([len(words & other) / len(words | other) for other in candidates])]] = True
        return matrix

    @cached_property
    def known_matrix(self) -> NDArray[np.bool_]:
        """Whether each cell of `gold_matrix` is labelled. Training must ignore the other cells."""
        matrix = self.reviewed_matrix.copy()
        for row, columns in self._iter_amending_links():
            # Shared words do not identify the unit if the acts are in different languages.
            matrix[row, columns] = self.gold_matrix[row, columns] & (self.is_monolingual or len(columns) == 1)
        return matrix

    @cached_property
    def reviewed_matrix(self) -> NDArray[np.bool_]:
        """Whether each cell is in a labelled row. Scoring must ignore the other cells."""
        rows = [self.reviewed_labels is None or label in self.reviewed_labels for label in self.labels[0]]
        return np.broadcast_to(np.array(rows, np.bool_)[:, np.newaxis], (len(rows), len(self.labels[1])))

    def merge_insertions(self, scores: Matrix) -> tuple[Matrix, NDArray[np.bool_]]:
        """Return the scores and the gold matrix to evaluate, with one cell in a row for each amending provision.

        That cell is the provision's best unit, and the scores of the others become 0. If gold names any inserted unit,
        this applies only where it names the amending provision.
        """
        scores, gold_matrix = scores.copy(), self._build_label_matrix()
        named_labels = {right for _, right in self.links}
        names_insertions = any(unit.amending_label and unit.label in named_labels for unit in self._units[1])
        for amending_label, columns in self._amending_columns.items():
            for row, label in enumerate(self.labels[0]):
                if (is_match := (label, amending_label) in self.links) or not names_insertions:
                    best = columns[np.argmax(scores[row, columns])]
                    best_score = scores[row, best]
                    scores[row, columns], gold_matrix[row, columns] = 0, False
                    scores[row, best], gold_matrix[row, best] = best_score, is_match
        return scores, gold_matrix

    def to_article_level(self) -> GoldPair:
        """Convert a pair at paragraph level. An inserted provision becomes the article that inserts it."""
        amending_labels = {unit.label: unit.amending_label for units in self._units for unit in units}

        def get_article(label: str) -> str:
            return (amending_labels.get(label) or label).partition(".")[0]

        links = frozenset((get_article(left), get_article(right)) for left, right in self.links)
        if self.reviewed_labels is None:
            return replace(self, level="article", links=links)
        open_articles = {get_article(label) for label in self.labels[0] if label not in self.reviewed_labels}
        reviewed_labels = frozenset(map(get_article, self.reviewed_labels)) - open_articles
        links = frozenset(link for link in links if link[0] in reviewed_labels)
        return replace(self, level="article", links=links, reviewed_labels=reviewed_labels)

    @cached_property
    def _units(self) -> tuple[list[Unit], list[Unit]]:
        return extract_units(self.directive, self.level), extract_units(self.act, self.level)

    @cached_property
    def _amending_columns(self) -> dict[str, list[int]]:
        """The columns of each amending provision: those of its insertions and of its remaining text."""
        columns: dict[str, list[int]] = {unit.amending_label: [] for unit in self._units[1] if unit.amending_label}
        for column, unit in enumerate(self._units[1]):
            columns.get(unit.amending_label or unit.label, []).append(column)
        return columns

    def _iter_amending_links(self) -> Iterator[tuple[int, list[int]]]:
        for amending_label, columns in self._amending_columns.items():
            yield from (
                (row, columns) for row, name in enumerate(self.labels[0]) if (name, amending_label) in self.links
            )

    def _build_label_matrix(self) -> NDArray[np.bool_]:
        row_labels, column_labels = self.labels
        cells = [(row, column) in self.links for row in row_labels for column in column_labels]
        return np.array(cells, np.bool_).reshape(len(row_labels), len(column_labels))


def list_valid_labels(act: Act, level: Level) -> set[str]:
    """Return the labels of the units of `act`, and of its amending provisions."""
    return {label for unit in extract_units(act, level) for label in (unit.label, unit.amending_label) if label}


def parse_gold_rows(data: bytes, source_name: object) -> list[tuple[int, LabelPair]]:
    """Return each match with its line number. A row with an empty cell states that there is no match."""
    rows = [
        (line_number, (_normalize_label(row[GOLD_COLUMNS[0]]), _normalize_label(row[GOLD_COLUMNS[1]])))
        for line_number, row in read_csv_rows(data, source_name, GOLD_COLUMNS)
    ]
    # A sheet that was paginated or concatenated with another repeats its header.
    return [(line_number, labels) for line_number, labels in rows if all(labels) and labels != GOLD_COLUMNS]


def parse_reviewed_labels(data: bytes, source_name: object, links: Iterable[LabelPair]) -> frozenset[str]:
    """Return the labels in a `REVIEWED_FILE_NAME` file, and those of the directive in `links`."""
    rows = read_csv_rows(data, source_name, GOLD_COLUMNS[:1])
    return frozenset({_normalize_label(row[GOLD_COLUMNS[0]]) for _, row in rows} | {left for left, _ in links})


def infer_level(rows: Iterable[tuple[int, LabelPair]]) -> Level:
    """Return the coarsest level whose labels can be those in `rows`."""
    labels = [label for _, pair in rows for label in pair]
    if any(_POINT_LABEL.fullmatch(label) for label in labels):
        return "point"
    return "paragraph" if any("." in label or " by " in label for label in labels) else "article"


def validate_links(
    rows: list[tuple[int, LabelPair]],
    known_labels: tuple[Collection[str], Collection[str]],
    source_name: object,
    warn: Callable[[str], None],
) -> frozenset[LabelPair]:
    """Return the matches with labels spelled as in `known_labels`, and warn of the rows with unknown labels."""
    # The point 5(1) has the spelling 5.1 after `_normalize_label`.
    spellings = [
        {spell(label).casefold(): label for spell in (_normalize_label, str) for label in labels}
        for labels in known_labels
    ]
    links: set[LabelPair] = set()
    invalid_rows = []
    for line_number, labels in rows:
        left, right = map(_resolve_label, labels, spellings, strict=True)
        errors = [
            f"the {role} has no {label}"
            for role, label, valid_labels in zip(("directive", "act"), (left, right), known_labels, strict=True)
            if label not in valid_labels
        ]
        if errors:
            invalid_rows.append(f"line {line_number} ({' and '.join(errors)})")
        elif (left, right) in links and (f"{left}0" in known_labels[0] or f"{right}0" in known_labels[1]):
            warn(f"{source_name}, line {line_number}: duplicate row; a spreadsheet may have converted 4.10 to 4.1")
        links.add((left, right))
    if len(invalid_rows) == len(rows):
        reason = format_truncated_list(invalid_rows, 5) if rows else "it has no rows"
        raise InputError(f"{source_name}: contains no valid match: {reason}")
    if invalid_rows:
        warn(f"{source_name}: unknown labels, which count as missed: {format_truncated_list(invalid_rows, 50)}")
    return frozenset(links)


def _normalize_label(cell: str) -> str:
    """Convert "Article 4(2)" and "4,2" to "4.2", and "4.0" to "4"."""
    if not (match := _LABEL.fullmatch(unicodedata.normalize("NFKC", cell).lstrip("'"))):
        return cell
    article, paragraph = match.groups("")
    return f"{article}.{paragraph}" if paragraph.strip("0") else article


def _resolve_label(label: str, spellings: dict[str, str]) -> str:
    # A column formatted with two decimal places shows 4.2 as 4.20.
    unpadded_label = label.rstrip("0") if "." in label else label
    return spellings.get(label.casefold()) or spellings.get(unpadded_label.casefold(), label)
