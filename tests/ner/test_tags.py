import numpy as np

from ner.tags import decode_spans


def test_span_ends_at_begin_tag_type_change_or_sequence_end():
    tags = np.array([1, 2, 1, 4, 0, 2, 2, 2])
    spans = zip(*decode_spans(tags, np.array([7, 0, 1])), strict=True)
    assert list(spans) == [(0, 1, 0), (2, 2, 0), (3, 3, 1), (5, 6, 0), (7, 7, 0)]
