"""Precision, recall and F1 of predicted spans, and the classification of their errors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

from ner.tags import Span


class Metrics(NamedTuple):
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class SpanCounts:
    """Span counts by entity type.

    Attributes:
        gold: The number of gold spans.
        found: The number of gold spans that a prediction matches (the numerator of recall).
        predicted: The number of predicted spans.
        right: The number of predicted spans that match a gold span (the numerator of precision).
    """

    gold: Counter[str]
    found: Counter[str]
    predicted: Counter[str]
    right: Counter[str]

    @property
    def by_type(self) -> dict[str, Metrics]:
        """The metrics of each entity type that occurs in the gold or the predicted spans."""
        counters = (self.right, self.predicted, self.found, self.gold)
        entity_types = sorted(self.gold + self.predicted)
        return {name: _compute_metrics(*(counter[name] for counter in counters)) for name in entity_types}

    @property
    def micro(self) -> Metrics:
        """The metrics of all spans, pooled over the entity types."""
        counts = (self.right, self.predicted, self.found, self.gold)
        return _compute_metrics(*(count.total() for count in counts))

    @property
    def macro(self) -> Metrics:
        """The mean of each metric over the entity types of the gold spans."""
        rows = [metrics for entity_type, metrics in self.by_type.items() if self.gold[entity_type]]
        return Metrics(*map(fmean, zip(*rows or [Metrics(0, 0, 0)], strict=True)))


class NerScores(NamedTuple):
    """Span counts under two matching criteria.

    Attributes:
        overlap: Two spans match if they have the same type and share a character.
        strict: Two spans match if they have the same type and the same boundaries.
    """

    overlap: SpanCounts
    strict: SpanCounts


class SpanError(NamedTuple):
    kind: Literal["missed", "spurious", "type", "boundary"]
    gold: Span | None
    predicted: Span | None


def score_spans(pairs: Iterable[tuple[Sequence[Span], Sequence[Span]]]) -> NerScores:
    """Score `pairs`, which has the (gold, predicted) spans of each sentence."""
    gold_counts, predicted_counts, recalled, correct, exact = (Counter[str]() for _ in range(5))
    for gold, predicted in pairs:
        gold_counts.update(span.type for span in gold)
        predicted_counts.update(span.type for span in predicted)
        recalled.update(span.type for span in gold if _has_overlap_match(span, predicted))
        correct.update(span.type for span in predicted if _has_overlap_match(span, gold))
        exact.update(span.type for span in set(gold) & set(predicted))
    overlap = SpanCounts(gold_counts, recalled, predicted_counts, correct)
    return NerScores(overlap, strict=SpanCounts(gold_counts, exact, predicted_counts, exact))


def find_span_errors(gold: Sequence[Span], predicted: Sequence[Span]) -> Iterator[SpanError]:
    """Yield the errors of one sentence. Every span without a strict match is in at least one error."""
    for span in gold:
        overlapping = _find_overlapping(span, predicted)
        if not overlapping:
            yield SpanError("missed", span, None)
        for other in overlapping:
            if other != span:
                yield SpanError("boundary" if other.type == span.type else "type", span, other)
    yield from (SpanError("spurious", None, span) for span in predicted if not _find_overlapping(span, gold))


def _find_overlapping(span: Span, others: Sequence[Span]) -> list[Span]:
    return [other for other in others if other.start < span.end and span.start < other.end]


def _has_overlap_match(span: Span, others: Sequence[Span]) -> bool:
    return any(other.type == span.type for other in _find_overlapping(span, others))


def _compute_metrics(correct_count: int, predicted_count: int, recalled_count: int, gold_count: int) -> Metrics:
    if not correct_count:
        return Metrics(0.0, 0.0, 0.0)
    precision, recall = correct_count / predicted_count, recalled_count / gold_count
    return Metrics(precision, recall, 2 * precision * recall / (precision + recall))
