"""The `train` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import kg
from kg.cli.console import print_message, print_warning, show_progress
from kg.cli.options import GoldArgument, LabelledFilesArgument, TextLanguageOption, TypesOption, parse_type_mapping
from legislation.text.messages import format_count
from ner.training.options import DEFAULT_ARCHITECTURE, Architecture, ShapeEncoding
from similarity.registry import DEFAULT_METHOD

_OutputOption = Annotated[Path, Option("--output", "-o", metavar="FILE", help="Output file.")]
_SeedOption = Annotated[int, Option(metavar="N", help="Random seed.")]


def train_ner(
    files: LabelledFilesArgument,
    output: _OutputOption,
    language: TextLanguageOption = None,
    types: TypesOption = None,
    held_out: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Labelled text for early stopping. Default: 1/8 of FILES.")
    ] = None,
    related: Annotated[list[Path] | None, Option(metavar="PATH", help="Related labelled text, to pretrain on.")] = None,
    vectors: Annotated[Path | None, Option(metavar="FILE", help="Word vectors. Default: trained on the text.")] = None,
    unlabelled: Annotated[list[Path] | None, Option(metavar="PATH", help="Unlabelled text; repeatable.")] = None,
    partly_labelled: Annotated[bool, Option("--partly-labelled", help="Exclude passages left unannotated.")] = False,
    learn_held_out: Annotated[bool, Option("--learn-held-out", help="Also train on the held-out text.")] = False,
    architecture: Annotated[
        Architecture, Option(case_sensitive=False, help="Network architecture; the paper's are the bilstm ones.")
    ] = DEFAULT_ARCHITECTURE,
    shapes: Annotated[ShapeEncoding, Option(case_sensitive=False, help="The paper's token shape encoding.")] = "fine",
    units: Annotated[int | None, Option(metavar="N", help="Number of units per layer.")] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Number of sentences per batch.")] = None,
    dropout: Annotated[float | None, Option(metavar="RATE", help="Dropout rate: at least 0, less than 1.")] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="Maximum number of epochs.")] = None,
    grid_search: Annotated[bool, Option("--grid-search", help="Select the best of the paper's 12 settings.")] = False,
    seed: _SeedOption = 1,
) -> None:
    """Train an entity tagger, for `build --model` and `annotate --model`."""
    overlap, strict = kg.train_ner(
        files,
        output,
        language=language,
        types=parse_type_mapping(types),
        held_out=held_out or [],
        related=related or [],
        vectors=vectors,
        unlabelled=unlabelled or [],
        partly_labelled=partly_labelled,
        learn_held_out=learn_held_out,
        architecture=architecture,
        shapes=shapes,
        units=units,
        batch_size=batch_size,
        dropout=dropout,
        epochs=epochs,
        grid_search=grid_search,
        seed=seed,
        report=print_message,
    )
    scores = f"overlap macro F1 {overlap.macro.f1:.3f} and strict micro F1 {strict.micro.f1:.3f}"
    print_message(f"wrote {output}; on {'training' if learn_held_out else 'held-out'} text, {scores}")


def train_embeddings(
    corpus: Annotated[list[Path], Argument(help="Text or CoNLL files; with --method, acts.")],
    output: _OutputOption,
    method: Annotated[str | None, Option(metavar="NAME", help="word2vec, fasttext or paragraph-vectors.")] = None,
    language: TextLanguageOption = None,
    dimensions: Annotated[int | None, Option(metavar="N", help="Number of dimensions per vector.")] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="Number of epochs.")] = None,
    seed: _SeedOption = 1,
    jobs: Annotated[int, Option(metavar="N", help="Number of threads; only 1 gives reproducible results.")] = 1,
) -> None:
    """Train word vectors for `train ner --vectors`, or with --method for `transpose --model`."""
    word_count = kg.train_embeddings(
        corpus,
        output,
        method=method,
        language=language,
        dimensions=dimensions,
        epochs=epochs,
        seed=seed,
        jobs=jobs,
        report=print_message,
    )
    print_message(f"wrote {output}: {word_count:,} words")


def train_transposition(
    data: GoldArgument,
    output: _OutputOption,
    method: Annotated[str, Option(metavar="NAME", help="An aligner, or a classifier like svm-tfidf.")] = DEFAULT_METHOD,
) -> None:
    """Train a model on gold pairs, for `transpose --model`."""
    with show_progress() as progress:
        pair_count = kg.train_transposition(data, output, method=method, report=print_warning, progress=progress)
    print_message(f"wrote {output}, from {format_count(pair_count, 'pair')}")
