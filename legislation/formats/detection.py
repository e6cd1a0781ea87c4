"""Detection of a file's format from its content, and dispatch to the format's reader."""

import io
import logging
import re
import zipfile
from collections.abc import Sequence

from legislation.errors import InputError
from legislation.files import decode_text
from legislation.formats import formex
from legislation.formats.akoma_ntoso import read_akoma_ntoso
from legislation.formats.document import Document
from legislation.formats.element_tree import parse_xml
from legislation.formats.german_xml import read_german_xml
from legislation.formats.irish_xml import read_irish_xml
from legislation.formats.pdf import read_pdf
from legislation.formats.plain_text import read_text
from legislation.formats.web_pages import read_html_page
from legislation.formats.word import MAIN_DOCUMENT_PATH, read_word

logger = logging.getLogger(__name__)

HEAD_BYTES = 4096
_ERROR_BY_SIGNATURE = {
    b"{\\rtf": "this is RTF; save it as DOCX or PDF",
    b"\xd0\xcf\x11\xe0": "this is an old or encrypted Office file; save it as a plain DOCX",
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"), "this is an image; it needs OCR"),
}
_ARCHIVE_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b", b"\xfd7zXZ", b"BZh")
_ROOT_TAG = re.compile(
    r"(?s)\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>\s*)*+<(?:[\w.-]+:)?([A-Za-z][\w.-]*)[\s/>]",
    re.IGNORECASE,
)
_HTML_ROOT_TAGS = ("html", "head", "body", "meta", "title", "div", "p", "table", "h1", "main", "section")
_MARKUP_READERS = {"akn": read_akoma_ntoso, "irish": read_irish_xml, "german": read_german_xml, "html": read_html_page}
_READERS = {**_MARKUP_READERS, "pdf": read_pdf, "docx": read_word}
_ERROR_BY_FORMAT = {
    "office": "this is an Office file other than DOCX; save it as DOCX or PDF",
    "archive": "this is an archive, not one of its files",
    "contents": "this is the table of contents of an Official Journal, not an act",
    "xml": "this XML is not Formex, Akoma Ntoso, the Irish Statute Book's or gesetze-im-internet.de's",
}


def detect_format(data: bytes) -> str:
    """Return one of pdf, docx, office, archive, formex, contents, akn, irish, german, html, xml and text."""
    head = data[:HEAD_BYTES]
    if head.startswith(_ARCHIVE_SIGNATURES) or head[257:262] == b"ustar":
        return _detect_zip_format(data) if head.startswith(b"PK") else "archive"
    if re.search(rb"(?m)^(?:\xef\xbb\xbf)?%PDF-\d", head[:1024]):
        return "pdf"
    ascii_head = decode_ascii_head(data)
    match = _ROOT_TAG.match(ascii_head)
    root_tag = match[1] if match else ""
    if root_tag in formex.ROOT_TAGS:
        return "formex"
    if root_tag.lower() in _HTML_ROOT_TAGS or re.match(r"(?i)\s*<!doctype html", ascii_head):
        return "html"
    format_by_root_tag = {"akomaNtoso": "akn", "act": "irish", "dokumente": "german", "PUBLICATION": "contents"}
    return format_by_root_tag.get(root_tag, "xml" if ascii_head.lstrip().startswith(("<?xml", "<!DOCTYPE")) else "text")


def _detect_zip_format(data: bytes) -> str:
    """Distinguish Office files from other zip files. If the zip is truncated, use the name of its first entry."""
    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        return "docx" if data[30:].startswith((b"[Content_Types]", b"_rels/", b"word/")) else "archive"
    if MAIN_DOCUMENT_PATH in names:
        return "docx"
    return "office" if "[Content_Types].xml" in names or "mimetype" in names else "archive"


def decode_ascii_head(data: bytes) -> str:
    """Return the ASCII characters at the start of `data`, which show its first tags in any supported encoding."""
    return data[: 4 * HEAD_BYTES].replace(b"\0", b"").decode("ascii", "ignore")


def read_document(data: bytes, companions: Sequence[bytes] = (), file_name: str = "") -> Document:
    """Read `data` with the reader for its format. `companions` are the other files of a Formex act.

    `file_name` only distinguishes Markdown from plain text.
    """
    for signature, message in _ERROR_BY_SIGNATURE.items():
        if data.startswith(signature):
            raise InputError(message)
    file_format = detect_format(data)
    logger.debug("Detected format %s in %d bytes", file_format, len(data))
    if file_format in _ERROR_BY_FORMAT:
        if file_format == "xml":
            parse_xml(data)  # A syntax error is the more precise message.
        raise InputError(_ERROR_BY_FORMAT[file_format])
    if file_format == "formex":
        return formex.read_formex([data, *companions])
    if file_format != "text":
        return _READERS[file_format](data)
    text = decode_text(data)
    if re.match(r'\s*\[?\s*\{\s*"', text):
        raise InputError("this is JSON, not an act")
    return read_text(text, file_name)
