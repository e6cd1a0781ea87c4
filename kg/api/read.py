"""The `read` command, which parses the acts in a file, directory or archive."""

from collections.abc import Callable
from typing import Any

from kg.core.types import PathArgument
from kg.inputs.act_files import read_act_files
from legislation.model import Act, Coverage


def read(
    file: PathArgument,
    *,
    language: str | None = None,
    jurisdiction: str | None = None,
    key: str | None = None,
    on_failure: Callable[[str], None] | None = None,
) -> list[Act]:
    """Read the acts in a file, directory or archive, without building a graph.

    The format, language, jurisdiction and identity of each act are detected from its content. `language`,
    `jurisdiction` and `key` override the detected values.

    Args:
        file: The path of a file, a directory, or a zip, tar or gzip archive.
        language: The language of the text: the code of an official EU language, such as `de`.
        jurisdiction: The jurisdiction of the acts: `EU`, `GR`, `IE`, `IT`, `LU` or `UK`.
        key: The key of the act, such as `gr/law/2014/4261` or `32013L0036`, or an Irish or Luxembourg ELI. It requires
            that `file` contains a single act.
        on_failure: A function that is called with the error message of each file that cannot be read. If it is given,
            such files are skipped and raise no error.

    Returns:
        The acts in the order in which they were found, each with its provisions in reading order.

    Raises:
        UsageError: If `language`, `jurisdiction` or `key` is invalid, or `key` is given for more than one file.
        InputError: If a file is missing, unreadable or not legislation, and `on_failure` is None.
    """
    return read_act_files(file, language=language, jurisdiction=jurisdiction, key=key, on_failure=on_failure)


def acts_to_json(acts: list[Act]) -> dict[str, Any]:
    """Return the output of `nomokg read --format json` for `acts`."""
    coverages = dict.fromkeys(act.coverage for act in acts if act.coverage)
    return {"acts": list(map(_serialize_act, acts)), "files": list(map(_serialize_coverage, coverages))}


def _serialize_act(act: Act) -> dict[str, Any]:
    provisions = [
        {"kind": p.kind, "label": p.label, "number": p.number, "heading": p.heading, "text": p.text}
        for p in act.provisions
    ]
    return {**act.particulars(), "provisions": provisions}


def _serialize_coverage(coverage: Coverage) -> dict[str, Any]:
    return {
        "name": coverage.file,
        "format": coverage.format,
        "words": coverage.words,
        "share_kept": round(coverage.share_kept, 5),
        "furniture_words": coverage.furniture,
        "pages_without_text": list(coverage.pages_without_text),
    }
