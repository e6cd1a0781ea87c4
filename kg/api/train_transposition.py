"""`train transposition`, and the embeddings that the transposition methods use."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from kg.core.atomic_write import open_atomic_writer, validate_output_path
from kg.core.types import PathArgument, PathArguments, ProgressCallback, ignore_progress, to_paths
from kg.inputs.act_files import iterate_acts
from legislation.errors import InputError, UsageError
from legislation.language import get_official_language, get_supported_language
from legislation.reader.overrides import Overrides
from legislation.text.messages import format_count
from similarity import registry

# gensim ignores every word of a text after the first 10,000, so long provisions are split into chunks.
_MAX_CHUNK_LENGTH = 1000


def train_transposition(
    data: PathArguments,
    output: PathArgument,
    *,
    method: str = registry.DEFAULT_METHOD,
    report: Callable[[str], None] = print,
    progress: ProgressCallback = ignore_progress,
) -> int:
    """Train the aligner or a classifier on gold pairs, and write the model for `transpose`.

    Args:
        data: Gold files, pair directories with `directive.*`, `act.*` and `gold.tsv`, or their parent directories.
        output: The path of the model file.
        method: The name of an aligner or a classifier method.
        report: Called with each warning about the gold data.
        progress: Called with the stage, the completed count, and the total count or None.

    Returns:
        The number of pairs used for training. A classifier skips the pairs whose acts differ in language.

    Raises:
        UsageError: `method` is not trainable on gold pairs, or `output` is one of the inputs.
        InputError: The gold data is missing, invalid or insufficient.
    """
    method = registry.resolve_method_name(method)
    if method not in (*registry.ALIGNER_METHODS, *registry.CLASSIFIER_METHODS):
        raise UsageError(f"{method} does not learn from gold data; use {registry.DEFAULT_METHOD} or a classifier")
    from kg.inputs.gold_pairs import read_gold_pairs
    from similarity.encoder.sentence_encoder import load_or_download_encoder
    from similarity.scorer import Scorer
    from similarity.training import ModelTrainer

    _validate_model_path(Path(output), to_paths(data))
    pairs = read_gold_pairs(data, report, progress)
    trainer = ModelTrainer(pairs, partial(load_or_download_encoder, progress))
    if method in registry.CLASSIFIER_METHODS:
        monolingual_pairs = [pair for pair in pairs if pair.is_monolingual]
        if skipped_count := len(pairs) - len(monolingual_pairs):
            report(f"{format_count(skipped_count, 'pair')} in two languages skipped")
        pairs, model = monolingual_pairs, trainer.create_classifier_trainer(monolingual_pairs).train_classifier(method)
    else:
        variants = {Scorer(method).select_aligner_variant(pair.directive, pair.act) for pair in pairs}
        model = trainer.train_aligner(pairs, sorted(variants))
    with open_atomic_writer(Path(output)) as file:
        file.write(model.to_bytes())
    return len(pairs)


def train_provision_vectors(
    corpus: PathArguments,
    output: PathArgument,
    *,
    method: str,
    language: str | None = None,
    report: Callable[[str], None] = print,
    **options: int | None,
) -> int:
    """Train embeddings on the acts in `corpus`, write the model to `output`, and return the vocabulary size.

    `options` are `dimensions`, `epochs`, `seed` and `jobs`; None selects the paper's setting.
    """
    if (model_name := registry.get_model_name(registry.resolve_method_name(method))) not in registry.EMBEDDING_MODELS:
        raise UsageError(f"{method} is not an embedding method; use {', '.join(registry.EMBEDDING_MODELS)}")
    from similarity.baselines.embeddings import train_embeddings
    from similarity.stems import extract_lemmas

    _validate_model_path(Path(output), to_paths(corpus))
    selected_language = get_supported_language(language).code if language else None
    texts: dict[str, list[list[str]]] = defaultdict(list)
    for path in to_paths(corpus):
        for act in iterate_acts(path, Overrides(), report):
            for provision in act.with_points_inline() if selected_language in (None, act.language) else ():
                terms = extract_lemmas(f"{provision.heading} {provision.text}", get_official_language(act.language))
                starts = range(0, len(terms), _MAX_CHUNK_LENGTH)
                texts[act.language] += [terms[start : start + _MAX_CHUNK_LENGTH] for start in starts]
    if not texts:
        raise InputError(f"the corpus has no acts{f' in {selected_language}' if selected_language else ''}")
    sizes = Counter({code: sum(map(len, chunks)) for code, chunks in texts.items()})
    (code, size), *others = sizes.most_common()
    if others:
        report(f"skipped the acts in {', '.join(other for other, _ in others)}; --language selects the language")
    report(f"training {model_name} on {size:,} lemmas of {get_official_language(code).name}")
    settings = {name: value for name, value in options.items() if value is not None}
    model = train_embeddings(model_name, texts[code], code, **settings)
    with open_atomic_writer(Path(output)) as file:
        file.write(model.to_bytes())
    return len(model.metadata["words"])


def _validate_model_path(output: Path, inputs: list[Path]) -> None:
    """Reject an `output` that is an input or a file in an input directory, except for an earlier model."""
    contained_paths = (path for directory in inputs if directory.is_dir() for path in directory.rglob("*"))
    validate_output_path(output, [*inputs, *(path for path in contained_paths if path.suffix != ".npz")])
