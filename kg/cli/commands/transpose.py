"""The `transpose` command."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import kg
from kg.cli.console import print_message, print_warning, show_progress
from kg.cli.options import LanguageOption
from kg.cli.table_renderer import render_table, truncate_text
from kg.core.atomic_write import open_atomic_writer, validate_output_path
from kg.reports.csv_writer import TableRow
from kg.reports.table_writer import serialize_table
from similarity.flags.model import format_flag_kinds, format_flag_messages
from similarity.registry import DEFAULT_METHOD
from similarity.table import (
    DISCLAIMER,
    STATUS_EXEMPT,
    STATUS_NOT_COMPARED,
    STATUS_OPTION,
    STATUS_SUGGESTED,
    STATUS_UNMATCHED,
    split_candidates,
)

_Format = Literal["table", "csv", "csv-excel", "xlsx", "docx", "html"]
OutputFormatOption = Annotated[
    _Format | None, Option("--format", case_sensitive=False, help="Default: by the suffix of --output, or table.")
]
_FORMAT_BY_SUFFIX: dict[str, _Format] = {
    ".csv": "csv-excel",
    ".xlsx": "xlsx",
    ".docx": "docx",
    ".html": "html",
    ".htm": "html",
}
_BINARY_FORMATS = ("xlsx", "docx")
_UNSUPPORTED_SUFFIXES = (".xls", ".ods", ".pdf", ".doc", ".odt", ".tsv", ".json")


def compare_acts(
    directive: Annotated[Path, Argument(help="The directive's file.")],
    acts: Annotated[list[Path], Argument(help="Files, directories or archives of national acts.")],
    level: Annotated[
        Literal["article", "paragraph", "point"], Option(case_sensitive=False, help="Unit to compare.")
    ] = "paragraph",
    method: Annotated[str, Option(metavar="NAME", help="Similarity method, such as tfidf or lsa.")] = DEFAULT_METHOD,
    model: Annotated[Path | None, Option(metavar="FILE", help="From `train transposition` or `embeddings`.")] = None,
    threshold: Annotated[float | None, Option(metavar="SCORE", help="Minimum score. Default: the method's.")] = None,
    output_format: OutputFormatOption = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Output file.")] = None,
    national_only: Annotated[bool, Option("--national-only", help="Add unmatched national provisions to CSV.")] = False,
    language: LanguageOption = None,
) -> None:
    """Build the correlation table of a directive and national acts."""
    output_format = resolve_format(output_format, output)
    if output:
        validate_output_path(output, [directive, *acts, model])
    with show_progress() as progress:
        table = kg.transpose(
            directive,
            acts,
            level=level,
            method=method,
            model=model,
            threshold=threshold,
            language=language,
            progress=progress,
        )
    write_table(table, output_format, output, national_only=national_only)


def write_table(
    table: kg.CorrelationTable, output_format: _Format, output: Path | None, *, national_only: bool = False
) -> None:
    """Write `table` to `output` or to standard output, and print its warnings and summary."""
    if output_format == "table":
        data = _format_table(table).encode()
    else:
        data = serialize_table(table, output_format, national_only=national_only)
    if output:
        with open_atomic_writer(output) as file:
            file.write(data)
    elif output_format in (*_BINARY_FORMATS, "csv-excel"):
        sys.stdout.buffer.write(data)
    else:
        sys.stdout.write(data.decode())
    for note in table.notes:
        print_warning(note)
    print_message(f"{table.summary} {DISCLAIMER}")


def resolve_format(output_format: _Format | None, output: Path | None) -> _Format:
    suffix = output.suffix.lower() if output else ""
    if suffix in _UNSUPPORTED_SUFFIXES and not output_format:
        raise kg.UsageError(f"{output}: unsupported suffix {suffix}; use .csv, .xlsx, .docx, .html or .txt")
    if output_format and suffix in _FORMAT_BY_SUFFIX and output_format not in (suffix[1:], _FORMAT_BY_SUFFIX[suffix]):
        raise kg.UsageError(f"{output}: the suffix {suffix} conflicts with --format {output_format}")
    if output_format in _BINARY_FORMATS and not output and sys.stdout.isatty():
        raise kg.UsageError(f"--format {output_format} cannot be written to a terminal; add -o table.{output_format}")
    return output_format or _FORMAT_BY_SUFFIX.get(suffix, "table")


def _format_table(table: kg.CorrelationTable) -> str:
    header: tuple[str, ...] = ("directive", "act", "provision", "score", "directive text", "national text", "flags")
    computed_statuses = STATUS_SUGGESTED, STATUS_UNMATCHED, STATUS_OPTION, STATUS_EXEMPT
    if any(row.status not in computed_statuses or row.assessment for row in table):
        header += ("status", "assessment")
    rows = (_format_cells(row)[: len(header)] for row in table if row.status != STATUS_EXEMPT)
    lists = {
        "Directive provisions without a match": list(map(_format_label, table.filter_by_status(STATUS_UNMATCHED))),
        "Needing no transposition": list(map(_format_label, table.filter_by_status(STATUS_EXEMPT))),
    }
    if option_rows := table.filter_by_status(STATUS_OPTION):
        lists["Options without a match, which are not gaps"] = list(map(_format_label, option_rows))
    if uncompared_rows := table.filter_by_status(STATUS_NOT_COMPARED):
        lists["Not compared"] = list(map(_format_label, uncompared_rows))
        lists = {title: labels for title, labels in lists.items() if labels}
    for act in table.acts:
        unmatched_rows = (row for row in table.national_only if row.national_act == act.key)
        if (labels := list(map(_format_label, unmatched_rows))) or not uncompared_rows:
            lists[f"Without a counterpart, in {act.key}"] = labels
        if declarations := [item for item in table.declared if item.national_act == act.key]:
            pairs = [f"{item.directive_article} → {item.national_article}" for item in declarations]
            lists[f"Declared in the headings of {act.key}, and not used in matching"] = pairs
    lines = [
        f"\n{row.directive_provision} → {row.national_provision}, {flag.kind}: {flag.message}"
        for row in table
        for flag in row.flags
    ]
    lines += [f"\n{row.directive_provision}, {names}" for row in table if (names := split_candidates(row.remarks)[1])]
    for title, labels in lists.items():
        # The name of an inserted provision contains a comma.
        separator = "; " if any("," in label for label in labels) else ", "
        lines.append(f"\n{title}: {separator.join(labels) or 'none'}")
    return f"{render_table(header, rows)}{''.join(lines)}\n"


def _format_cells(row: kg.CorrelationRow) -> TableRow:
    texts = truncate_text(row.directive_text or ""), truncate_text(row.national_text or "")
    # The messages of the flags and the candidates are too long for a cell, and follow the table.
    remarks = split_candidates(row.remarks)[0].replace(format_flag_messages(row.flags), format_flag_kinds(row.flags), 1)
    return *row[:4], *texts, remarks, row.status, row.assessment and f"{row.assessment} ({row.assessed_by})"


def _format_label(row: kg.CorrelationRow) -> str:
    label = row.directive_provision or row.national_provision or ""
    remarks = split_candidates(row.remarks)[0]
    return f"{label} ({remarks})" if remarks else label
