"""Selects the numbers of an act's provisions from all the candidates in its text.

Tables of contents, quoted amendments, cross-references and annexes also start lines with "Article 5" or "2.". The act's
provisions are the increasing sequence of candidates with the highest score.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

# A marker with this weight is added to a sequence only if it fills a gap.
GAP_FILLER_WEIGHT = -0.05
_GAP_COST = 0.6
MAX_GAP_LENGTH = 3
_REPEAT_COST = 2.2
_JUMP_COST = 2.5
NESTED_WEIGHT_FACTOR = 0.3


@dataclass(frozen=True, slots=True)
class Marker:
    """A span of text that may start a numbered provision. `name` is `value` with its suffix, if any."""

    start: int
    end: int
    label: str
    name: str
    value: int
    weight: float


@dataclass(frozen=True, slots=True)
class _ScoredSequence:
    """A linked list of markers. `segment_index` is the number of boundaries before `last_marker`."""

    score: float
    last_marker: Marker
    segment_index: int
    previous: _ScoredSequence | None


def find_best_sequence(markers: Sequence[Marker], boundaries: Sequence[int] = ()) -> list[Marker]:
    """Return the increasing sequence of `markers` with the highest score.

    `boundaries` are offsets at which the sequence may end, such as those of signatures. It continues past a boundary
    only with the next number, and only if the markers after the boundary have not already counted up to that number.
    """
    best_by_last_value: dict[int, _ScoredSequence] = {}
    best: _ScoredSequence | None = None
    for marker, weight in zip(markers, _compute_weights(markers), strict=True):
        segment_index = bisect_left(boundaries, marker.start)
        candidates: list[tuple[float, _ScoredSequence | None]] = []
        if segment_index == 0:
            candidates.append((0.0 if marker.value <= 1 else -_GAP_COST, None))
        for step in range(MAX_GAP_LENGTH + 2):
            sequence = best_by_last_value.get(marker.value - step)
            if sequence and (sequence.segment_index == segment_index or step == 1):
                candidates.append((sequence.score - _compute_step_cost(sequence.last_marker, marker), sequence))
        if best and best.segment_index == segment_index and best.last_marker.value < marker.value:
            candidates.append((best.score - _JUMP_COST, best))

        existing = best_by_last_value.get(marker.value)
        if not candidates:
            if existing and existing.segment_index < segment_index and marker.weight > 0:
                del best_by_last_value[marker.value]
            continue
        score, previous = max(candidates, key=lambda candidate: candidate[0])
        sequence = _ScoredSequence(score + weight, marker, segment_index, previous)
        if not existing or sequence.score > existing.score:
            best_by_last_value[marker.value] = sequence
        if sequence.score > (best.score if best else 0):
            best = sequence

    selected_markers = []
    while best:
        selected_markers.append(best.last_marker)
        best = best.previous
    return selected_markers[::-1]


def _compute_step_cost(last_marker: Marker, marker: Marker) -> float:
    step = marker.value - last_marker.value
    has_no_suffix = marker.name == str(marker.value) or not marker.name[0].isdigit()
    if step == 0:
        return _REPEAT_COST if has_no_suffix or marker.name == last_marker.name else 0.0
    return _GAP_COST * (step - has_no_suffix)


def _compute_weights(markers: Sequence[Marker]) -> list[float]:
    """Return the weights of `markers`, reduced within a nested sequence that restarts at 1."""
    weights = []
    nested_value = None
    has_started = False
    for marker in markers:
        continues_nested = nested_value is not None and marker.value == nested_value + 1
        nested_value = marker.value if continues_nested or (has_started and marker.name == "1") else None
        weights.append(min(marker.weight, marker.weight * NESTED_WEIGHT_FACTOR) if nested_value else marker.weight)
        has_started = has_started or (marker.weight >= 1 and marker.value > 0)
    return weights
