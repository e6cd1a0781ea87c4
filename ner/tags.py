"""Typed spans and their IOB2 tags: 0 is outside, followed by a begin tag and an inside tag for each type."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

OUTSIDE_TAG = 0


class Span(NamedTuple):
    """A range of code points, with `end` exclusive. A model can define any `type`."""

    start: int
    end: int
    type: str


def count_tags(type_count: int) -> int:
    return 1 + 2 * type_count


def get_begin_tag(type_index: int) -> int:
    """Return the tag of a span's first token. Its other tokens have this tag plus 1."""
    return 1 + 2 * type_index


def decode_spans(
    tags: NDArray[np.intp], lengths: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Return the first token index, last token index and type index of each span in concatenated sequences.

    An inside tag that does not follow a tag of the same type begins a span.
    """
    type_indices = (tags - 1) // 2
    is_inside = tags != OUTSIDE_TAG
    is_continuation = is_inside & (tags % 2 == 0) & (type_indices == np.roll(type_indices, 1))
    is_continuation[(np.cumsum(lengths) - lengths)[lengths > 0]] = False
    first = np.flatnonzero(is_inside & ~is_continuation)
    return first, np.flatnonzero(is_inside & ~np.roll(is_continuation, -1)), type_indices[first]
