"""`evaluate transposition`: score the similarity methods on gold pairs, and compare two gold files."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kg.core.types import PathArgument, PathArguments, ProgressCallback, ignore_progress, to_paths
from legislation.errors import InputError, UsageError
from similarity import registry

if TYPE_CHECKING:
    from similarity.evaluation.results import Evaluation


def evaluate_transposition(
    data: PathArguments,
    *,
    methods: Sequence[str] = (registry.DEFAULT_METHOD,),
    sets: Sequence[str] = (),
    models: PathArguments = (),
    cross_validate: bool = True,
    map_of: str | None = None,
    words: Sequence[str] = (),
    progress: ProgressCallback = ignore_progress,
) -> Evaluation:
    """Score transposition methods on gold pairs.

    Args:
        data: Gold files, pair directories with `directive.*`, `act.*` and `gold.tsv`, or their parent directories.
        methods: The names of the methods to score; "all" selects every method.
        sets: The sets of the index file to score, or empty for all. The other pairs are still used for training.
        models: Model files from `train_transposition` or `train_embeddings`.
        cross_validate: If False, score the models and thresholds that `transpose` uses, without training or tuning.
        map_of: The name of a pair for which to compute a t-SNE map of the provisions.
        words: Words whose nearest neighbours in the embedding models are listed.
        progress: Called with the stage, the completed count, and the total count or None.

    Returns:
        The `scores`, `balanced`, `calibration`, `thresholds`, `mistakes`, `maps`, `nearest` and `notes`.

    Raises:
        UsageError: A method, set or pair name is unknown, or `words` is set without an embedding model.
        InputError: The gold data or a model is invalid, or no method can be scored.
    """
    use_all = "all" in map(str.lower, methods)
    method_names = registry.METHOD_NAMES if use_all else list(dict.fromkeys(map(registry.resolve_method_name, methods)))
    from kg.inputs.gold_pairs import read_gold_pairs
    from similarity.encoder.sentence_encoder import load_or_download_encoder
    from similarity.evaluation.evaluator import Evaluator
    from similarity.model_file import ModelFile

    model_files = [ModelFile.from_path(path) for path in to_paths(models)]
    notes: list[str] = []
    pairs = read_gold_pairs(data, notes.append, progress)
    set_names = dict.fromkeys(pair.set_name for pair in pairs)
    if unknown := [name for name in sets if name not in set_names]:
        raise UsageError(f"no set is named {unknown[0]!r}; the sets are {', '.join(set_names)}")
    if map_of and map_of not in (pair.name for pair in pairs):
        raise UsageError(f"no pair is named {map_of!r}")
    if words and not any(file.method in registry.EMBEDDING_MODELS for file in model_files):
        raise UsageError("nearest words require a --model from `train embeddings --method`")
    evaluator = Evaluator(pairs, model_files, partial(load_or_download_encoder, progress), progress)
    scored_pairs = [pair for pair in pairs if pair.set_name in sets or not sets]
    result = evaluator.evaluate_methods(method_names, scored_pairs, cross_validate=cross_validate)
    if not result.scores:
        raise InputError(result.notes[0])
    result.notes[:0] = notes
    result.maps += [item for pair in pairs if pair.name == map_of for item in evaluator.build_provision_maps(pair)]
    result.nearest += evaluator.find_nearest_words(words)
    return result


def agreement(first: PathArgument, second: PathArgument, *, warn: Callable[[str], None] = print) -> float:
    """Compute the agreement between two gold files for the same directive and act.

    Args:
        first: A gold file or a pair directory. If the directory lacks the two texts, only the provisions that
            either file lists are counted.
        second: The second gold file.
        warn: Called with each warning about the gold data.

    Returns:
        Cohen's kappa over all combinations of a directive provision and a national provision.

    Raises:
        UsageError: `first` contains more than one pair.
        InputError: A gold file is invalid or has no matches.
    """
    from kg.inputs.gold_pairs import read_gold_pairs
    from similarity.evaluation.metrics import compute_cohen_kappa
    from similarity.gold import parse_gold_rows, validate_links

    rows = parse_gold_rows(Path(second).read_bytes(), second)
    if Path(first).is_dir() or any(Path(first).parent.glob("directive.*")):
        pair, *others = read_gold_pairs(first, warn, ignore_progress)
        if others:
            raise UsageError(f"{first}: contains {len(others) + 1} pairs; kappa compares one")
        first_links, second_links = pair.links, validate_links(rows, pair.valid_labels, second, warn)
        labels = [set(side) for side in pair.labels]
    else:
        warn("the texts are not in the gold file's directory, so only the provisions that the files list are counted")
        first_links = frozenset(link for _, link in parse_gold_rows(Path(first).read_bytes(), first))
        second_links, labels = frozenset(link for _, link in rows), [set(), set()]
    if not first_links or not second_links:
        raise InputError(f"{second if first_links else first}: has no matches")
    counts = [len(labels[side] | {link[side] for link in first_links | second_links}) for side in (0, 1)]
    return compute_cohen_kappa(first_links, second_links, counts[0] * counts[1])
