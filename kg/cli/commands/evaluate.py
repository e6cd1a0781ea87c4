"""The `evaluate` commands."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

import kg
from kg.api.evaluate.ner import NerError
from kg.api.evaluate.scores import LinkError
from kg.cli import options
from kg.cli.console import print_message, print_warning, show_progress
from kg.cli.table_renderer import print_rows, render_table
from kg.core.atomic_write import open_atomic_writer, validate_output_path
from kg.reports.csv_writer import TableRow, format_csv
from legislation.text.messages import format_count
from linking.string_matching.measures import MATCHERS
from similarity.registry import DEFAULT_METHOD

if TYPE_CHECKING:
    from similarity.evaluation.results import Evaluation

_FilesArgument = Annotated[list[Path], Argument(help="Labelled JSON Lines files, or directories of them.")]
_ErrorsOption = Annotated[Path | None, Option(metavar="FILE", help="Write each error to this CSV file.")]
_FormatOption = Annotated[Literal["table", "json"], options.FORMAT]


def evaluate_ner(
    files: options.LabelledFilesArgument,
    model: Annotated[Path | None, Option(metavar="FILE", help="From `train ner`. Default: the bundled model.")] = None,
    language: options.TextLanguageOption = None,
    types: options.TypesOption = None,
    model_only: Annotated[bool, Option("--model-only", help="Disable the citation grammar and name lists.")] = False,
    errors: _ErrorsOption = None,
    output_format: _FormatOption = "table",
) -> None:
    """Score entity recognition by type: precision, recall and F1, overlap and strict."""
    if errors:
        validate_output_path(errors, [*files, model])
    type_mapping = options.parse_type_mapping(types)
    result = kg.evaluate_ner(files, model=model, language=language, types=type_mapping, model_only=model_only)
    if output_format == "json":
        print(json.dumps(result.to_json(), ensure_ascii=False))
    else:
        overlap, strict = result.overlap, result.strict
        rows = [(name, overlap.gold[name], *scores, *strict.by_type[name]) for name, scores in overlap.by_type.items()]
        rows.append(("macro", overlap.gold.total(), *overlap.macro, *strict.macro))
        rows.append(("micro", overlap.gold.total(), *overlap.micro, *strict.micro))
        columns = [f"{mode} {metric}" for mode in ("overlap", "strict") for metric in ("P", "R", "F1")]
        print_rows(["type", "gold", *columns], ((*row[:2], *_format_scores(*row[2:])) for row in rows))
    _report_errors(errors, NerError._fields, result.errors)


def evaluate_citations(
    files: _FilesArgument, errors: _ErrorsOption = None, output_format: _FormatOption = "table"
) -> None:
    """Score cited acts and articles, recall of publishers' links, or relations between acts."""
    if errors:
        validate_output_path(errors, files)
    _print_link_scores(kg.evaluate_citations(files), errors, output_format)


def evaluate_linking(
    files: _FilesArgument,
    targets: options.TargetsOption = None,
    matcher: Annotated[list[str] | None, Option(metavar="NAME", help="Score only this matcher; repeatable.")] = None,
    errors: _ErrorsOption = None,
    output_format: _FormatOption = "table",
) -> None:
    """Score the links of places and persons, for each matcher."""
    if errors:
        validate_output_path(errors, [*files, *(targets or ())])
    result = kg.evaluate_linking(files, targets=targets or (), matchers=matcher or MATCHERS)
    _print_link_scores(result, errors, output_format)


def evaluate_transposition(
    data: options.GoldArgument,
    methods: Annotated[
        list[str] | None, Option("--method", metavar="NAME", help="Method or `all`; repeatable.")
    ] = None,
    sets: Annotated[list[str] | None, Option("--set", metavar="NAME", help="Score only this set of the index.")] = None,
    models: Annotated[list[Path] | None, Option("--model", metavar="FILE", help="Trained model; repeatable.")] = None,
    as_given: Annotated[bool, Option("--as-given", help="Score as `transpose` runs: no training or tuning.")] = False,
    charts: Annotated[Path | None, Option(metavar="FILE", help="Write charts to this HTML file.")] = None,
    map_pair: Annotated[str | None, Option("--map", metavar="PAIR", help="Add this pair's t-SNE chart.")] = None,
    words: Annotated[list[str] | None, Option("--word", metavar="WORD", help="List its nearest words.")] = None,
    errors: _ErrorsOption = None,
    kappa: Annotated[Path | None, Option(metavar="FILE", help="Only compute agreement with this gold file.")] = None,
    output_format: _FormatOption = "table",
) -> None:
    """Score transposition matches, with one setting and with the paper's protocol."""
    is_json = output_format == "json"
    if kappa:
        if data[1:]:
            raise kg.UsageError(f"--kappa compares one pair's gold file with a second file, got {len(data)} paths")
        value = kg.agreement(data[0], kappa, warn=print_warning)
        print(json.dumps({"kappa": value}) if is_json else f"Cohen's kappa: {value:.3f}")
        return
    if map_pair and not charts and not is_json:
        raise kg.UsageError("--map requires --charts FILE or --format json")
    for path in filter(None, (charts, errors)):
        validate_output_path(path, [*data, *(models or [])])
    with show_progress() as progress:
        result = kg.evaluate_transposition(
            data,
            methods=methods or [DEFAULT_METHOD],
            sets=sets or [],
            models=models or [],
            cross_validate=not as_given,
            map_of=map_pair,
            words=words or [],
            progress=progress,
        )
    for note in result.notes:
        print_warning(note)
    print(json.dumps(result.to_json(), ensure_ascii=False) if is_json else _format_transposition_scores(result))
    # Imported here because these modules load SciPy, and every command imports this module.
    from kg.reports.charts import render_charts
    from similarity.evaluation.results import Misclassification

    if charts:
        with open_atomic_writer(charts) as file:
            file.write(render_charts(result).encode())
    if errors:
        _report_errors(errors, Misclassification._fields, result.mistakes)


def _print_link_scores(result: kg.Evaluation, errors_path: Path | None, output_format: str) -> None:
    scores = result.to_json()
    columns = ["right", "wrong", "missed", "precision", "recall", "f1"] + ["threshold"] * bool(result.thresholds)
    rows = (
        [name, *(f"{value:.3f}" if isinstance(value, float) else value for value in map(metrics.get, columns))]
        for name, metrics in scores.items()
    )
    print(json.dumps(scores) if output_format == "json" else render_table(["score", *columns], rows).rstrip("\n"))
    _report_errors(errors_path, LinkError._fields, result.errors)


def _format_transposition_scores(result: Evaluation) -> str:
    tables: dict[str, Sequence[TableRow]] = {
        "method|set|country|pairs|setting|P|R|F|95% interval|oracle P|oracle R|oracle F": [
            (*row[:5], *_format_scores(*row[5:8]), "–".join(_format_scores(*row[8:10])), *_format_scores(*row[10:]))
            for row in result.scores
        ],
        "classifier|country|balanced|examples|P|R|F": [
            (*row[:4], *_format_scores(*row[4:])) for row in result.balanced
        ],
        "calibration|scores|provision pairs|mean score|share right": [
            (name, f"{row.lowest}–{row.highest}", row.pairs, *_format_scores(row.mean_score, row.share_right))
            for name, bins in result.calibration.items()
            for row in bins
        ],
        "model|word|nearest words": [(row.model, row.word, ", ".join(row.nearest)) for row in result.nearest],
    }
    return "\n".join(render_table(header.split("|"), rows) for header, rows in tables.items() if rows).rstrip()


def _format_scores(*values: float | None) -> tuple[str, ...]:
    return tuple(f"{value:.3f}" for value in values if value is not None)


def _report_errors(path: Path | None, header: Sequence[str], errors: Sequence[TableRow]) -> None:
    """Print the number of `errors`, and write them as CSV to `path` if it is set."""
    if path:
        with open_atomic_writer(path) as file:
            # Without the byte order mark, spreadsheet applications decode Greek text incorrectly.
            file.write(format_csv(header, errors).encode("utf-8-sig"))
    location = f"written to {path}" if path else "in all; --errors FILE lists them"
    print_message(f"{format_count(len(errors), 'error')} {location}")
