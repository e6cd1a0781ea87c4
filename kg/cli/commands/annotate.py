"""The `annotate` command."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument

import kg
from kg.api.annotate import parse_annotation_requests
from kg.cli.console import print_message, show_progress
from kg.cli.options import FORMAT, JurisdictionOption, LanguageOption, MatcherOption, ModelsOption, TargetsOption
from kg.cli.table_renderer import print_rows
from legislation.files import MAX_FILE_BYTES, check_size
from legislation.text.messages import format_count
from linking.string_matching.measures import DEFAULT_MATCHER


def annotate_file(
    file: Annotated[Path, Argument(help="A document, a .jsonl file, or - for JSON Lines on standard input.")],
    targets: TargetsOption = None,
    matcher: MatcherOption = None,
    models: ModelsOption = None,
    output_format: Annotated[Literal["jsonl", "table"], FORMAT] = "jsonl",
    language: LanguageOption = None,
    jurisdiction: JurisdictionOption = None,
) -> None:
    """Find and link the mentions in a document, or in JSON Lines."""
    targets, matcher, models = targets or [], matcher or DEFAULT_MATCHER, models or []
    annotate = partial(kg.annotate, file)
    if str(file) == "-":
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        check_size(data, "standard input")
        requests = parse_annotation_requests(data, "standard input", models) if data.strip() else []
        annotate = partial(kg.annotate_lines, requests)
    lines = annotate(targets=targets, matcher=matcher, models=models, language=language, jurisdiction=jurisdiction)
    rows = []
    line_count = mention_count = 0
    with show_progress() as progress:
        for line_count, line in enumerate(lines, 1):
            mention_count += len(line["mentions"])
            progress("Annotating lines", line_count, None)
            if output_format == "jsonl":
                print(json.dumps(line, ensure_ascii=False))
                continue
            for mention in line["mentions"]:
                text = line["text"][mention["start"] : mention["end"]]
                iris = " ".join(link["iri"] for link in mention["links"])
                rows.append((line.get("label", line_count), mention["type"], text, iris))
    if output_format == "table":
        print_rows(("at", "type", "mention", "links"), rows)
    print_message(f"{format_count(mention_count, 'mention')} in {format_count(line_count, 'line')}.")
