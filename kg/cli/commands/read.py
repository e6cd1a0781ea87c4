"""The `read` command."""

import json
import math
import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit

import kg
from kg.api.read import acts_to_json
from kg.cli.console import print_message, print_warning
from kg.cli.options import FORMAT, JurisdictionOption, KeyOption, LanguageOption
from kg.cli.table_renderer import render_table, truncate_text
from legislation.reader.completeness import collect_warnings
from legislation.text.messages import format_count, format_ranges


def read_file(
    file: Annotated[Path, Argument(help="A file, directory or archive.")],
    output_format: Annotated[Literal["table", "json"], FORMAT] = "table",
    language: LanguageOption = None,
    jurisdiction: JurisdictionOption = None,
    key: KeyOption = None,
) -> None:
    """Show how a file is split into acts and provisions."""
    failures: list[str] = []
    acts = kg.read(file, language=language, jurisdiction=jurisdiction, key=key, on_failure=failures.append)
    if output_format == "json" and acts:
        print(json.dumps(acts_to_json(acts), ensure_ascii=False, indent=1))
    for coverage, file_acts in groupby(acts, lambda act: act.coverage):
        for act in file_acts:
            if output_format == "table":
                _print_act(act)
            if not act.jurisdiction:
                print_message(f"note: {act.key} has a local IRI, because its state is unknown; set --jurisdiction")
            elif not act.is_identified:
                print_message(f"note: {act.key} has no readable number, so it has a local IRI")
            if warnings := collect_warnings(act):
                print_warning(f"{act.key} may be incomplete: {'; '.join(warnings)}")
        if coverage:
            print(_format_coverage(coverage), file=sys.stdout if output_format == "table" else sys.stderr)
    for failure in failures:
        print_message(f"error: {failure}")
    raise Exit(1 if failures else 0)


def _print_act(act: kg.Act) -> None:
    print(*filter(None, (act.key, act.language, act.date or "no date", act.gazette, act.iri)), sep="  ")
    rows = ((part.kind, part.label, truncate_text(part.heading), truncate_text(part.text)) for part in act.provisions)
    print(f"{act.title}\n\n{render_table(('kind', 'label', 'heading', 'text'), rows)}")


def _format_coverage(coverage: kg.Coverage) -> str:
    # Round down, so that an incomplete text is never shown as 100%.
    fraction = math.floor(coverage.share_kept * 1000) / 1000
    line = f"{coverage.file} ({coverage.format}): {fraction:.1%} of {format_count(coverage.words, 'word')} kept"
    if coverage.furniture:
        line += f"; {format_count(coverage.furniture, 'word')} of boilerplate removed"
    if coverage.pages_without_text:
        line += f"; pages without text: {format_ranges(coverage.pages_without_text)}"
    return line + "."
