"""Links a name to the single target with the most similar label, as the paper does."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from legislation.model import Link
from legislation.text.normalization import fold_text
from linking.greek_names.unit_words import BARE_NAME_TYPES, expand_mention, parse_place_phrases, split_label
from linking.string_matching.measures import Measure
from linking.string_matching.name_index import NameIndex
from linking.targets.target_set import Target, TargetSet


def normalize_label(name: str) -> str:
    """Fold the case and accents of `name` and collapse its whitespace."""
    return " ".join(fold_text(name, "el").split())


class LabelLinker:
    """Links names to the `targets` of the given `kinds`. Names and labels are compared after `normalize`."""

    def __init__(
        self,
        targets: TargetSet,
        kinds: Iterable[str],
        measures: Sequence[Measure],
        normalize: Callable[[str], str] = normalize_label,
    ) -> None:
        self._targets, self._normalize = targets, normalize
        self._targets_by_key: dict[str, list[Target]] = defaultdict(list)
        for target in targets.filter_by_kind(*kinds):
            for key in dict.fromkeys(normalize(label.value) for label in target.labels):
                self._targets_by_key[key].append(target)
        self._index = NameIndex(self._targets_by_key, measures)

    def link_name(self, name: str, kinds: Sequence[str] = ()) -> tuple[Link, ...]:
        """Return a link to the best target for `name`, or nothing if there is no match or a tie.

        If `kinds` is not empty, it lists the accepted target kinds in order of preference.
        """
        candidates = [
            (match, target)
            for match in (self._index.find_similar(self._normalize(name)) if self._targets_by_key else ())
            for target in self._targets_by_key[match.name]
            if not kinds or target.kind in kinds
        ]
        if not candidates:
            return ()
        match = candidates[0][0]
        best_targets = {target.iri: target for other, target in candidates if other.score == match.score}
        winner = min(best_targets.values(), key=lambda target: kinds.index(str(target.kind)) if kinds else 0)
        # Nested units with the same name do not make the match ambiguous.
        lineage = {winner.iri, *(ancestor.iri for ancestor in self._targets.get_ancestors(winner))}
        for iri, competitor in best_targets.items():
            if iri not in lineage and winner not in self._targets.get_ancestors(competitor):
                return ()
        return (Link(winner.iri, match.method, round(match.score, 3)),)


class UnitLabelLinker:
    """A label linker for places, in which a unit word such as "Δήμος" restricts the type of the target."""

    def __init__(self, targets: TargetSet, kinds: Sequence[str], measure: Measure) -> None:
        self._other_kinds = [kind for kind in kinds if kind not in BARE_NAME_TYPES]
        self._label_linker = LabelLinker(targets, kinds, [measure], _remove_unit_word)

    def link_span(self, text: str, start: int, end: int) -> tuple[Link, ...]:
        phrase = next(parse_place_phrases(expand_mention(text, start, end)[0]), None)
        if not phrase or not phrase.types:
            return ()
        return self._label_linker.link_name(phrase.name, [*phrase.types, *self._other_kinds])


def _remove_unit_word(label: str) -> str:
    return " ".join(split_label(label)[1].split())
