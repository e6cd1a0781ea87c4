"""Reader for plain text and Markdown, which normalizes them to the lines that the structure parser expects."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

import yaml

from legislation.dates import parse_date, parse_iso_date
from legislation.errors import InputError
from legislation.formats.document import UNREAD_PAGE_MARKER, Document, DocumentMetadata
from legislation.formats.markdown import MarkdownRenderer, extract_markdown_source
from legislation.text.repair import repair_text

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\w[\w -]*:.{0,50000}?\n)---[ \t]*\n", re.DOTALL)
_IDENTIFYING_FIELDS = ("eli", "url_eli", "identifier", "source", "url", "celex")
_ELI = re.compile(r"https?://[^/]+/eli/")
_MARKDOWN_SUFFIXES, _PLAIN_TEXT_SUFFIXES = (".md", ".markdown"), (".txt", ".text")
_MARKDOWN_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_SPACES = re.compile(r"[^\S\n](?:[^\S\n]+|(?<! ))")
_DASH_BEFORE_ENUMERATOR = re.compile(r"\n ?- (?=\(?\w{1,5}[.)](?!\d))")
_HORIZONTAL_RULE = re.compile(r"[-=_*|: ]{3,}|\|")


def read_text(text: str, file_name: str = "") -> Document:
    """Read `text` as Markdown if `file_name` says so, or if it says nothing and `text` has front matter or headings."""
    fields, text = _split_front_matter("\n".join(text.replace(UNREAD_PAGE_MARKER, "").splitlines()) + "\n")
    date = None
    with suppress(KeyError, InputError):
        date = parse_date(fields.get("date") or fields["publication_date"])
    identifiers = tuple(fields[name] for name in _IDENTIFYING_FIELDS if name in fields)
    update_date = parse_iso_date(fields.get("last_updated"))
    metadata = DocumentMetadata(identifiers, " ".join(fields.get("title", "").split()), date, updated=update_date)
    eli = next((identifier for identifier in identifiers if _ELI.match(identifier)), "")
    metadata = replace(metadata, country=fields.get("country", ""), eli=eli)
    text = repair_text(text)
    suffix = PurePath(file_name.lower().removesuffix(".gz")).suffix
    if suffix in _PLAIN_TEXT_SUFFIXES or not (suffix in _MARKDOWN_SUFFIXES or fields or _MARKDOWN_HEADING.search(text)):
        text = _normalize_lines(text)
        return Document("text", text, text, metadata=metadata)
    renderer = MarkdownRenderer()
    rendered_text = _normalize_lines(renderer.render_text(text))
    return Document(
        "text",
        extract_markdown_source(text),
        rendered_text,
        metadata=metadata,
        anchors=renderer.link_markers.anchors,
        boilerplate=" ".join(renderer.removed_texts),
    )


def _normalize_lines(text: str) -> str:
    """Collapse the spaces in `text`, and remove empty lines, horizontal rules and the dash in "- (a)"."""
    lines = map(str.strip, _DASH_BEFORE_ENUMERATOR.sub("\n", _SPACES.sub(" ", text)).split("\n"))
    return "\n".join(line for line in lines if line and not _HORIZONTAL_RULE.fullmatch(line))


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Return the fields of the YAML front matter of `text`, and the text that follows it."""
    if not (match := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        fields = yaml.load(match[1], yaml.BaseLoader)
    except yaml.YAMLError, RecursionError:
        fields = None
    if not isinstance(fields, dict):
        return {}, text
    string_fields = {str(name).lower(): value for name, value in fields.items() if isinstance(value, str)}
    return string_fields, text[match.end() :]
