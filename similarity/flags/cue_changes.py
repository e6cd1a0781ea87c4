"""Flag the negations, modal verbs and connectives that differ between two aligned sentences."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from similarity.flags.alignment import DIRECTIVE, NATIONAL, SIDES, SentencePair, Side, get_other_side, order_by_side
from similarity.flags.cues import CueKind, contains_cue
from similarity.flags.model import Flag, FlagKind
from similarity.shared_wording import Span

# Two cues correspond if at most this many anchors separate them.
_MAX_ANCHOR_DISTANCE = 2
# A cue is compared only if at most this many unaligned words separate it from an anchor.
_MAX_WORD_DISTANCE = 1
_MIN_SIMILARITY = 0.4


class _LocatedCue(NamedTuple):
    """A cue with its gap, and the numbers of unaligned words before and after it in that gap."""

    kind: CueKind
    span: Span
    gap_index: int
    words_before: int
    words_after: int


def find_cue_changes(pair: SentencePair) -> Iterator[Flag]:
    yield from _find_connective_changes(pair)
    yield from _find_negation_changes(pair)
    yield from _find_modality_changes(pair)


def _find_negation_changes(pair: SentencePair) -> Iterator[Flag]:
    negations = _locate_cues(pair, "negation")
    unpaired = _remove_paired_cues(negations, _MAX_ANCHOR_DISTANCE)
    for side in SIDES:
        other_side = get_other_side(side)
        # The other sentence may negate in another position: "no person in charge shall" equals "... shall not".
        if any(_precedes_anchor(pair, cue) for cue in unpaired[other_side]):
            continue
        for cue in filter(partial(_precedes_anchor, pair), unpaired[side]):
            counts = [_count_implicit_negations(pair, item, cue.gap_index) for item in SIDES]
            is_gap_negated = any(other.gap_index == cue.gap_index for other in negations[other_side])
            if not is_gap_negated and counts[other_side] <= counts[side]:
                yield _build_one_sided_flag("negation", pair, side, cue)


def _count_implicit_negations(pair: SentencePair, side: Side, gap_index: int) -> int:
    """Count the words such as "prohibited" or "unless" near a gap. Some of them are also cues of a condition."""
    sentence = pair.sentences[side]
    return sum(
        contains_cue(sentence.provision_text[cue.start : cue.end], sentence.language, "implicit_negation")
        for cue in sentence.cues
        if abs(pair.find_gap_index(side, cue.start) - gap_index) <= _MAX_ANCHOR_DISTANCE
    )


def _find_modality_changes(pair: SentencePair) -> Iterator[Flag]:
    permissions = _remove_paired_cues(_locate_cues(pair, "permission", "state_option"), _MAX_ANCHOR_DISTANCE)
    obligations = _remove_paired_cues(_locate_cues(pair, "obligation"), 0)
    negations = _locate_cues(pair, "negation")
    for side in SIDES:
        other_side = get_other_side(side)
        for cue in permissions[side]:
            # A national duty can exercise an option, and "may not" equals "shall not".
            is_negated = all(any(item.gap_index == cue.gap_index for item in items) for items in negations)
            if cue.kind == "state_option" or is_negated or not _is_beside_anchor(pair, cue):
                continue
            if obligation := next((item for item in obligations[other_side] if item.gap_index == cue.gap_index), None):
                yield _build_flag("modality", pair, order_by_side(side, cue.span, obligation.span))
            elif not permissions[other_side] and not cue.words_after and _precedes_anchor(pair, cue):
                # The present indicative states a duty in most languages.
                yield _build_one_sided_flag("modality", pair, side, cue)


def _find_connective_changes(pair: SentencePair) -> Iterator[Flag]:
    directive_cues, national_cues = _remove_paired_cues(_locate_cues(pair, "conjunction", "disjunction"), 0, True)
    for left in directive_cues:
        for right in national_cues:
            if left.gap_index != right.gap_index:
                continue
            is_after_anchor = left.gap_index > 0 and not (left.words_before or right.words_before)
            is_before_anchor = left.gap_index < pair.anchor_count and not (left.words_after or right.words_after)
            distances = (left.words_before, left.words_after, right.words_before, right.words_after)
            if (is_after_anchor or is_before_anchor) and max(distances) <= 2 * _MAX_WORD_DISTANCE:
                yield _build_flag("connective", pair, (left.span, right.span))
                break


def _locate_cues(pair: SentencePair, *kinds: CueKind) -> list[list[_LocatedCue]]:
    located: list[list[_LocatedCue]] = [[], []]
    for side in SIDES:
        for cue in pair.sentences[side].cues:
            if cue.kind in kinds:
                gap_index = pair.find_gap_index(side, cue.start)
                words = pair.get_gap_words(side, gap_index)
                before = sum(word.start < cue.start for word in words)
                located[side].append(_LocatedCue(cue.kind, cue[1:], gap_index, before, len(words) - before))
    return located


def _remove_paired_cues(
    cues: Sequence[Sequence[_LocatedCue]], max_distance: int, require_same_kind: bool = False
) -> list[list[_LocatedCue]]:
    """Return the cues of each side that have no counterpart within `max_distance` anchors. The nearest pair first."""
    left, right = list(cues[DIRECTIVE]), list(cues[NATIONAL])
    for distance in range(max_distance + 1):
        for cue in list(left):
            for other in right:
                is_same_kind = cue.kind == other.kind or not require_same_kind
                if is_same_kind and abs(cue.gap_index - other.gap_index) == distance:
                    left.remove(cue)
                    right.remove(other)
                    break
    return [left, right]


def _precedes_anchor(pair: SentencePair, cue: _LocatedCue) -> bool:
    """Return whether the word that `cue` governs is aligned, in sentences that are similar as a whole or around it."""
    if cue.gap_index == pair.anchor_count or cue.words_after > _MAX_WORD_DISTANCE:
        return False
    gap_lengths = [len(pair.get_gap_words(side, cue.gap_index)) for side in SIDES]
    if cue.words_after > min(gap_lengths):
        return False
    return pair.similarity >= _MIN_SIMILARITY or max(gap_lengths) <= _MAX_WORD_DISTANCE


def _is_beside_anchor(pair: SentencePair, cue: _LocatedCue) -> bool:
    follows_anchor = cue.gap_index > 0 and cue.words_before <= _MAX_WORD_DISTANCE
    return follows_anchor or (cue.gap_index < pair.anchor_count and cue.words_after <= _MAX_WORD_DISTANCE)


def _build_flag(kind: FlagKind, pair: SentencePair, spans: tuple[Span, Span]) -> Flag:
    left, right = (pair.sentences[side].quote_span(spans[side]) for side in SIDES)
    return Flag(kind, *spans, f"{left} in the directive, {right} in the act")


def _build_one_sided_flag(kind: FlagKind, pair: SentencePair, side: Side, cue: _LocatedCue) -> Flag:
    """Mark each side from the cue, or from the end of the gap's unaligned words, to the next anchor."""
    other_side = get_other_side(side)
    own_end, other_end = (pair.get_context_span(item, cue.gap_index)[1] for item in (side, other_side))
    modals = _locate_cues(pair, "obligation", "permission")
    own_start, other_start = (
        min([start, *(modal.span[0] for modal in modals[item] if modal.gap_index == cue.gap_index)])
        for item, start in ((side, cue.span[0]), (other_side, pair.get_gap_span(other_side, cue.gap_index)[1]))
    )
    return _build_flag(kind, pair, order_by_side(side, (own_start, own_end), (other_start, other_end)))
