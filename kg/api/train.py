"""The `train ner` and `train embeddings` commands."""

import gzip
import logging
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from kg.core.atomic_write import open_atomic_writer, validate_output_path
from kg.core.types import PathArgument, PathArguments, to_paths
from kg.inputs.ner_models import resolve_text_language
from legislation.errors import UsageError
from legislation.optional_dependencies import require_extra, require_gensim
from ner.datasets.files import has_suffix, read_labelled_documents
from ner.datasets.label_mapping import collect_labels, map_labels_to_types, relabel_documents
from ner.metrics import NerScores
from ner.training.corpus import Corpus
from ner.training.options import (
    DEFAULT_ARCHITECTURE,
    DEFAULT_VECTOR_DIMENSIONS,
    DEFAULT_VECTOR_EPOCHS,
    Architecture,
    ShapeEncoding,
    TrainingOptions,
    validate_seed_and_counts,
)
from ner.training.training_data import TrainingData, split_held_out
from ner.training.vectors import read_vectors, serialize_vectors

logger = logging.getLogger(__name__)


def train_embeddings(
    corpus: PathArguments,
    output: PathArgument,
    *,
    method: str | None = None,
    language: str | None = None,
    dimensions: int | None = None,
    epochs: int | None = None,
    seed: int = 1,
    jobs: int = 1,
    report: Callable[[str], None] = logger.info,
) -> int:
    """Train word vectors and write them to a file. Requires gensim.

    Args:
        corpus: Text files, CoNLL files, or directories of either. With `method`, files or directories of acts.
        output: The file to write, in the word2vec text format, and gzipped if its name ends in `.gz`. With `method`,
            the model file for `transpose`.
        method: An embedding method of `transpose` to train for. By default, train skip-gram vectors for `train_ner`.
        language: The language code of the corpus. Detected by default.
        dimensions: The size of each vector. The default is 100, or that of `method`.
        epochs: The number of passes over the corpus. The default is 8, or that of `method`.
        seed: The random seed.
        jobs: The number of threads. The result is reproducible only with 1.
        report: A function that is called with each progress message. By default, messages are only logged.

    Returns:
        The number of words that have a vector.

    Raises:
        InputError: gensim is not installed, the corpus is unreadable or too small, or `output` cannot be written.
        UsageError: An option has an invalid value, or the language cannot be detected.
    """
    counts = {"dimensions": dimensions, "epochs": epochs, "jobs": jobs}
    validate_seed_and_counts(seed, **{name: count for name, count in counts.items() if count is not None})
    if method:
        from kg.api.train_transposition import train_provision_vectors

        return train_provision_vectors(
            corpus, output, method=method, language=language, report=report, seed=seed, **counts
        )
    dimensions, epochs = dimensions or DEFAULT_VECTOR_DIMENSIONS, epochs or DEFAULT_VECTOR_EPOCHS
    path, texts = Path(output), Corpus(to_paths(corpus))
    if has_suffix(path, (".bin",)):
        raise UsageError(f"{path}: vectors are written as text; use a name such as words.vec")
    validate_output_path(path, texts.files)
    require_gensim("train embeddings")
    from ner.training.embeddings import train_word_vectors

    language_code = resolve_text_language(texts, language)
    report(f"files: {len(texts.files):,}; language: {language_code}")
    vectors = train_word_vectors(texts, language_code, seed, report, dimensions=dimensions, epochs=epochs, jobs=jobs)
    with open_atomic_writer(path) as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as gzip_file:
                gzip_file.writelines(serialize_vectors(vectors))
        else:
            file.writelines(serialize_vectors(vectors))
    return len(vectors.words)


def train_ner(
    files: PathArguments,
    output: PathArgument,
    *,
    language: str | None = None,
    types: Mapping[str, str] | None = None,
    held_out: PathArguments = (),
    related: PathArguments = (),
    vectors: PathArgument | None = None,
    unlabelled: PathArguments = (),
    partly_labelled: bool = False,
    learn_held_out: bool = False,
    architecture: Architecture = DEFAULT_ARCHITECTURE,
    shapes: ShapeEncoding = "fine",
    units: int | None = None,
    batch_size: int | None = None,
    dropout: float | None = None,
    epochs: int | None = None,
    grid_search: bool = False,
    seed: int = 1,
    report: Callable[[str], None] = logger.info,
) -> NerScores:
    """Train an NER model on labelled files and write it as one ONNX file.

    Requires the `train` extra. Without `vectors`, it also requires gensim.

    Args:
        files: CoNLL files, brat files, or directories of either.
        output: The model file to write.
        language: The language code of the text. Detected by default, for the supported languages.
        types: A mapping from labels to entity types that overrides the default one. The type "O" drops a label.
        held_out: Labelled files for early stopping and for the returned scores. By default, an eighth of `files`.
        related: Labelled files from another domain, which "cnn-crf" trains on in its early epochs.
        vectors: A word vector file (word2vec, GloVe or fastText `.vec`). By default, vectors are trained on the text.
        unlabelled: Plain text for training the vectors and, with "cnn-crf", for distillation.
        partly_labelled: Detect and exclude the passages that the annotators skipped.
        learn_held_out: Also train "cnn-crf" on the held-out text. The scores then overestimate the accuracy.
        architecture: "cnn-crf", or one of the paper's "bilstm-lr", "bilstm-bilstm-lr" and "bilstm-crf".
        shapes: The encoding of token shapes: "fine" or "seven".
        units: The size of the hidden layers. The default is 128 for "cnn-crf" and 100 otherwise.
        batch_size: The number of sequences per batch. The default is 24 for "cnn-crf" and 32 otherwise.
        dropout: The dropout rate. The default is 0.35 for "cnn-crf" and 0.4 otherwise.
        epochs: The number of epochs. The default is 14 for "cnn-crf" and at most 30 otherwise.
        grid_search: Select `units`, `batch_size` and `dropout` of a bilstm architecture by held-out loss.
        seed: The random seed.
        report: A function that is called with each progress message. By default, messages are only logged.

    Returns:
        The `overlap` and `strict` scores of the model on the held-out text.

    Raises:
        InputError: A required library is not installed, an input is invalid or too small, or `output` cannot be
            written.
        UsageError: An option has an invalid value or conflicts with another, or the language cannot be detected.
    """
    options = TrainingOptions.from_defaults(
        architecture, shapes, seed, units=units, batch_size=batch_size, dropout=dropout, epochs=epochs
    )
    if grid_search and not (options.is_paper_architecture and units is batch_size is dropout is None):
        raise UsageError("grid search requires a bilstm architecture, and excludes units, batch size and dropout")
    training_paths, held_out_paths, related_paths = to_paths(files), to_paths(held_out), to_paths(related)
    if related_paths and options.is_paper_architecture:
        raise UsageError(f"related text requires the architecture {DEFAULT_ARCHITECTURE}, got {architecture}")
    if learn_held_out and options.is_paper_architecture:
        raise UsageError(f"{architecture} cannot train on the held-out text, which it needs for early stopping")
    corpus = Corpus(to_paths(unlabelled))
    validate_output_path(Path(output), [*training_paths, *held_out_paths, *related_paths, *corpus.files, vectors])
    train_set = read_labelled_documents(training_paths)
    held_out_set = read_labelled_documents(held_out_paths) if held_out_paths else []
    related_set = read_labelled_documents(related_paths) if related_paths else []
    label_types = map_labels_to_types(collect_labels(train_set + held_out_set), types or {}, {})
    related_set = relabel_documents(related_set, map_labels_to_types(collect_labels(related_set), {}, label_types))
    train_set, held_out_set = relabel_documents(train_set, label_types), relabel_documents(held_out_set, label_types)
    language = resolve_text_language((document.text for document in train_set), language)
    if not held_out_set:
        train_set, held_out_set = split_held_out(train_set)
    data = TrainingData(language, label_types, train_set, held_out_set, related_set, partly_labelled, learn_held_out)
    if not vectors:
        require_gensim("train ner without --vectors")
    require_extra("train", "train ner", "keras", "onnx", "tensorflow")
    logger.info("Training on %d documents, with %d held out: %s", len(train_set), len(held_out_set), options)
    word_vectors = read_vectors(Path(vectors), language) if vectors else None

    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    from ner.training.trainer import train_tagger

    candidates = options.expand_grid() if grid_search else [options]
    model, scores = train_tagger(data, word_vectors, corpus, candidates, report)
    with open_atomic_writer(Path(output)) as file:
        file.write(model)
    return scores
