"""The `evaluate linking` command: scores the links from labelled mentions to their targets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import compress
from typing import NamedTuple

from kg.api.annotate import annotate_lines
from kg.api.evaluate.scores import Counts, Evaluation, read_labelled_lines
from kg.core.types import PathArguments, to_paths
from kg.inputs.json_lines import JsonObject
from legislation.errors import InputError, UsageError
from linking.string_matching.measures import MATCHERS, MIN_THRESHOLD, parse_matcher

_FOLD_COUNT = 5
_THRESHOLDS = [step / 100 for step in range(round(100 * MIN_THRESHOLD), 101)]
_TYPES_BY_FILE_NAME_WORD = {"person": "person", "place": "gpe", "gpe": "gpe", "org": "organization"}


class _Example(NamedTuple):
    line: JsonObject
    scores: dict[str, float]

    def select_links(self, threshold: float) -> set[str]:
        return {iri for iri, score in self.scores.items() if score >= threshold}

    def count_links(self, threshold: float) -> Counts:
        """Count the example as missed only if none of its gold targets is linked."""
        gold, predicted = set(self.line["targets"]), self.select_links(threshold)
        return Counts(len(predicted & gold), len(predicted - gold), bool(gold) and not predicted & gold)


def evaluate_linking(files: PathArguments, *, targets: PathArguments, matchers: Iterable[str] = MATCHERS) -> Evaluation:
    """Score how each matcher links labelled mentions to their targets.

    Args:
        files: JSON Lines files or directories of them. Each line has a `text`, the `start` and `end` of a mention,
            the IRIs of its correct `targets`, and a `type` unless the file name has "places" or "persons".
        targets: The target files that the labels refer to.
        matchers: The names of the matchers to score. If one of the paper's matchers is named without a threshold,
            the threshold is cross-validated, with folds grouped by each line's `issue`.

    Returns:
        The counts, errors and selected thresholds, for each entity type and matcher.

    Raises:
        InputError: A file cannot be read, or a line has no valid labels.
        UsageError: `targets` is empty, or a matcher is unknown.
    """
    if not to_paths(targets):
        raise UsageError("no targets were given; specify the target files that the labels refer to")
    lines, evaluation = list(read_labelled_lines(to_paths(files))), Evaluation()
    requests = list(map(_build_request, lines))
    for matcher in [matchers] if isinstance(matchers, str) else matchers:
        is_tuned = bool(parse_matcher(matcher)) and ":" not in matcher
        matcher_name = f"{matcher}:{MIN_THRESHOLD}" if is_tuned else matcher
        examples_by_type = defaultdict(list)
        for line, response in zip(lines, annotate_lines(requests, targets=targets, matcher=matcher_name), strict=True):
            (mention,) = response["mentions"]
            scores = {link["iri"]: link["score"] for link in mention["links"]}
            examples_by_type[mention["type"]].append(_Example(line, scores))
        for entity_type, examples in examples_by_type.items():
            name = f"{entity_type}, {matcher}"
            thresholds = _cross_validate_thresholds(examples) if is_tuned else [0.0] * len(examples)
            for example, threshold in zip(examples, thresholds, strict=True):
                _record_example(evaluation, name, example, threshold)
            if is_tuned:
                evaluation.thresholds[name] = _find_best_threshold(examples)
    evaluation.scores = dict(sorted(evaluation.scores.items(), key=lambda item: item[0].partition(",")[0]))
    return evaluation


def _build_request(line: JsonObject) -> JsonObject:
    file_name = line["file"].lower()
    inferred_types = (entity_type for word, entity_type in _TYPES_BY_FILE_NAME_WORD.items() if word in file_name)
    match {"type": next(inferred_types, None)} | line:
        case {"start": int(start), "end": int(end), "type": str(entity_type), "targets": list()} if (
            0 <= start < end <= len(line["text"])
        ):
            fields = {"text": line["text"], "language": line.get("language"), "date": line.get("date")}
            return fields | {"mentions": [{"start": start, "end": end, "type": entity_type}]}
    raise InputError(
        f'{line["where"]}: expected "start", "end", "targets" and, unless the file\'s name has '
        '"places" or "persons", "type"'
    )


def _record_example(evaluation: Evaluation, name: str, example: _Example, threshold: float) -> None:
    line, gold, predicted = example.line, set(example.line["targets"]), example.select_links(threshold)
    start, end, text = line["start"], line["end"], line["text"]
    excerpt = line | {"text": f"{text[max(0, start - 60) : start]}[{text[start:end]}]{text[end:][:60]}"}
    evaluation.count(name, example.count_links(threshold))
    evaluation.note(name, "wrong", predicted - gold, excerpt)
    evaluation.note(name, "missed", [" or ".join(sorted(gold))] * example.count_links(threshold).missed, excerpt)
    # Several person targets of one span are distinct signatories, whereas several place targets can be one town.
    if name.startswith("person") and len(gold) > 1:
        evaluation.count(f"{name}, each signer", Counts(len(predicted & gold), None, len(gold - predicted)))


def _cross_validate_thresholds(examples: Sequence[_Example]) -> list[float]:
    """Return for each example the best threshold on the folds that do not contain its issue."""
    issues = [str(example.line.get("issue", index)) for index, example in enumerate(examples)]
    issue_indices = {issue: index for index, issue in enumerate(sorted(set(issues)))}
    folds = [issue_indices[issue] % _FOLD_COUNT for issue in issues]
    training_masks = ([example_fold != fold for example_fold in folds] for fold in range(_FOLD_COUNT))
    fold_thresholds = [_find_best_threshold(list(compress(examples, mask))) for mask in training_masks]
    return [fold_thresholds[fold] for fold in folds]


def _find_best_threshold(examples: Sequence[_Example]) -> float:
    """Return the highest threshold that maximizes F1."""

    def rank_threshold(threshold: float) -> tuple[float, float]:
        total = reduce(Counts.plus, (example.count_links(threshold) for example in examples), Counts())
        return total.f1 or 0, threshold

    return max(_THRESHOLDS, key=rank_threshold)
