"""Download of link targets from a file URL."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from kg.downloads.http_client import HttpClient
from legislation.errors import InputError
from linking.targets.file_reader import (
    MAX_TARGET_FILE_BYTES,
    get_format_suffix,
    has_supported_suffix,
    parse_target_file,
)
from linking.targets.vocabularies import TARGET_PROPERTIES

_ACCEPT_HEADER = "text/turtle, application/n-triples, application/rdf+xml;q=0.9, */*;q=0.1"


def derive_file_name(url: str) -> tuple[str, str]:
    """Return a safe file stem and a suffix for `url`. The suffix is ".ttl" if the URL has no supported one."""
    path = Path(re.sub(r"[^\w.-]+", "-", unquote(urlsplit(url).path.rpartition("/")[2]))[-100:])
    suffix = get_format_suffix(path) if has_supported_suffix(path) else ""
    stem = path.name[: len(path.name) - len(suffix)].strip(".-")
    return stem or "targets", suffix or ".ttl"


def download_target_file(client: HttpClient, url: str) -> bytes:
    """Return the file at `url` if it parses and describes targets, so that an error page is never saved."""
    data = client.get_user_url(url, {"Accept": _ACCEPT_HEADER}, MAX_TARGET_FILE_BYTES).body
    path = Path("".join(derive_file_name(url)))
    # One file of a dump can have only labels, only classes or only terms of office.
    if all(TARGET_PROPERTIES.isdisjoint(properties) for properties in parse_target_file(path, data).values()):
        raise InputError(f"{path}: no usable labels, classes or other properties of targets")
    return data
