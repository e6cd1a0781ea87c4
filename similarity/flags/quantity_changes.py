"""Flag the time limits, amounts and numbers that differ between aligned sentences."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import partial
from heapq import nsmallest

from similarity.exemptions import find_exemption_reason
from similarity.flags.alignment import DIRECTIVE, NATIONAL, SIDES, SentencePair, Side, get_other_side, order_by_side
from similarity.flags.model import Flag
from similarity.flags.sentences import Sentence
from similarity.quantities import Quantity

type QuantityValue = tuple[float, str]

_MIN_AGE_YEARS = 10
_MAX_WORD_DISTANCE = 2
_MIN_SHARED_STEM_SHARE = 0.2
_MIN_COPY_SIMILARITY = 0.7
_MAX_LENGTH_RATIO = 2.5
_MAX_CANDIDATE_COUNT = 20


def collect_values(quantities: Iterable[Quantity]) -> set[QuantityValue]:
    """Return the (value, unit) pairs of `quantities`. An age may omit its unit: "the age of 15" equals "15 years"."""
    values = set()
    for quantity in quantities:
        years = quantity.value / 12 if quantity.unit == "month" else quantity.value
        is_age = quantity.unit in ("", "month") and years >= _MIN_AGE_YEARS
        values.update([(years, ""), (years * 12, "month")] if is_age else [(quantity.value, quantity.unit)])
    return values


def find_quantity_changes(
    sentences: Sequence[Sequence[Sentence]], pairs: Sequence[SentencePair], values: Sequence[Set[QuantityValue]]
) -> Iterator[Flag]:
    """Flag each quantity at most once. `values` has, for each side, the values in all of that side's matches."""
    flagged: tuple[set[int], set[int]] = set(), set()
    for flag in _iter_candidate_flags(sentences, pairs, values):
        starts = flag.directive_span[0], flag.national_span[0]
        if not any(starts[side] in flagged[side] for side in SIDES):
            yield flag
            for side in SIDES:
                flagged[side].add(starts[side])


def _iter_candidate_flags(
    sentences: Sequence[Sequence[Sentence]], pairs: Sequence[SentencePair], values: Sequence[Set[QuantityValue]]
) -> Iterator[Flag]:
    """Yield flags in order of decreasing evidence."""

    def list_absent(side: Side, sentence: Sentence) -> list[Quantity]:
        return _subtract_values(sentence.quantities, values[get_other_side(side)])

    for pair in pairs:
        yield from _find_replacements(pair, values)
    absent = [
        [(sentence, quantity) for sentence in sentences[side] for quantity in list_absent(side, sentence)]
        for side in SIDES
    ]
    aligned_sentences = {pair.sentences for pair in pairs}
    is_single_pair = all(len(items) == 1 for items in sentences)
    for left_sentence, left in absent[DIRECTIVE]:
        # The dates and periods of the transposition itself and of the Commission's duties have no counterpart.
        if find_exemption_reason(left_sentence.text, left_sentence.language):
            continue
        position = left.start / len(left_sentence.provision_text)
        for right_sentence, right in nsmallest(
            _MAX_CANDIDATE_COUNT, absent[NATIONAL], partial(_get_distance, position)
        ):
            is_aligned = is_single_pair or (left_sentence, right_sentence) in aligned_sentences
            is_related = left.kind != "number" and _are_related(left_sentence, right_sentence)
            if _is_same_dimension(left, right) and (is_aligned or is_related):
                yield _build_flag(left, right)
    for pair in pairs:
        for side in SIDES:
            for quantity in list_absent(side, pair.sentences[side]):
                # A unitless number on one side, as in "the two conditions", seldom changes the rule.
                if quantity.kind != "number" and _is_in_aligned_text(pair, side, quantity):
                    gap_index = pair.find_gap_index(side, quantity.start)
                    context_span = pair.get_context_span(get_other_side(side), gap_index)
                    spans = order_by_side(side, (quantity.start, quantity.end), context_span)
                    yield Flag("quantity", *spans, _format_message(*order_by_side(side, quantity.text, "none")))


def _get_distance(position: float, item: tuple[Sentence, Quantity]) -> float:
    """Return how far a quantity is from `position`, as a share of its provision's length."""
    return abs(item[1].start / len(item[0].provision_text) - position)


def _find_replacements(pair: SentencePair, values: Sequence[Set[QuantityValue]]) -> Iterator[Flag]:
    """Flag different quantities in one gap, unless loosely aligned texts have both values elsewhere."""
    gaps: list[dict[int, list[Quantity]]] = [{}, {}]
    for side in SIDES:
        for quantity in pair.sentences[side].quantities:
            if _is_in_aligned_text(pair, side, quantity):
                gaps[side].setdefault(pair.find_gap_index(side, quantity.start), []).append(quantity)
    for gap_index, left in gaps[DIRECTIVE].items():
        right = gaps[NATIONAL].get(gap_index, [])
        missing, added = _subtract_values(left, collect_values(right)), _subtract_values(right, collect_values(left))
        for old, new in zip(missing, added, strict=False):
            is_absent = _subtract_values([old], values[NATIONAL]) or _subtract_values([new], values[DIRECTIVE])
            if is_absent or pair.similarity >= _MIN_COPY_SIMILARITY:
                yield _build_flag(old, new)


def _is_in_aligned_text(pair: SentencePair, side: Side, quantity: Quantity) -> bool:
    gap_index = pair.find_gap_index(side, quantity.start)
    words = pair.get_gap_words(side, gap_index)
    words_before = sum(word.start < quantity.start for word in words)
    follows_anchor = gap_index > 0 and words_before <= _MAX_WORD_DISTANCE
    return follows_anchor or (gap_index < pair.anchor_count and len(words) - words_before <= _MAX_WORD_DISTANCE)


def _are_related(left: Sentence, right: Sentence) -> bool:
    """Return whether two sentences share some stems or, across languages, have similar lengths."""
    if left.language != right.language:
        shorter_length, longer_length = sorted((len(left.text), len(right.text)))
        return longer_length <= _MAX_LENGTH_RATIO * shorter_length
    left_stems, right_stems = ({word.stem for word in sentence.words} for sentence in (left, right))
    return 2 * len(left_stems & right_stems) >= _MIN_SHARED_STEM_SHARE * (len(left_stems) + len(right_stems))


def _is_same_dimension(left: Quantity, right: Quantity) -> bool:
    return left.kind == right.kind and all((left.unit == unit) == (right.unit == unit) for unit in ("date", "%"))


def _subtract_values(quantities: Iterable[Quantity], values: Set[QuantityValue]) -> list[Quantity]:
    return [quantity for quantity in quantities if (quantity.value, quantity.unit) not in values]


def _build_flag(left: Quantity, right: Quantity) -> Flag:
    return Flag("quantity", (left.start, left.end), (right.start, right.end), _format_message(left.text, right.text))


def _format_message(directive_text: str, national_text: str) -> str:
    return f"{directive_text} in the directive, {national_text} in the act"
