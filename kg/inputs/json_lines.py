"""Reads JSON Lines files in which each object has a "text" field."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from legislation.errors import InputError, prefix_errors
from legislation.files import decode_strictly, decompress_gzip

type JsonObject = dict[str, Any]
MISSING_TEXT_MESSAGE = 'expected an object with a "text"'


def is_json_lines(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))


def parse_json_lines(data: bytes, source_name: object) -> Iterator[tuple[str, JsonObject]]:
    """Yield the location ("FILE, line N") and the object of each line of `data`, which is UTF-8 and may be gzipped."""
    content = decompress_gzip(data, source_name)
    with prefix_errors(source_name):
        text = decode_strictly(content)
    # `splitlines` would also split at characters that JSON allows inside a string.
    for line_number, row in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not row.strip():
            continue
        location = f"{source_name}, line {line_number}"
        try:
            line = json.loads(row)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{location}: not JSON: {error}") from error
        if not isinstance(line, dict) or not isinstance(line.get("text"), str):
            raise InputError(f"{location}: {MISSING_TEXT_MESSAGE}")
        yield location, line
