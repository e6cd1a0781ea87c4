import numpy as np

from ner.metrics import find_span_errors, score_spans
from ner.tags import Span

GOLD = [Span(0, 5, "a"), Span(10, 15, "a"), Span(20, 25, "a"), Span(30, 35, "b")]
PREDICTED = [Span(0, 5, "a"), Span(12, 15, "a"), Span(30, 35, "a"), Span(40, 45, "a"), Span(50, 55, "c")]


def test_computes_overlap_and_strict_scores():
    overlap, strict = score_spans([(GOLD, PREDICTED)])
    assert np.allclose(overlap.by_type["a"], (2 / 4, 2 / 3, 4 / 7))
    assert np.allclose(overlap.macro, (1 / 4, 1 / 3, 2 / 7))
    assert np.allclose(strict.micro, (1 / 5, 1 / 4, 2 / 9))
    assert score_spans([]).overlap.macro == (0, 0, 0)


def test_classifies_span_errors():
    kinds = [error.kind for error in find_span_errors(GOLD, PREDICTED)]
    assert kinds == ["boundary", "missed", "type", "spurious", "spurious"]
