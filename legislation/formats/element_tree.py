"""XML and HTML parsing with lxml, and element accessors. External resources are never loaded."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from legislation.errors import InputError
from legislation.files import decode_text

type Element = etree._Element

_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_DECLARED_ENCODING = re.compile(rb"""(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)""")
_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)\w{2,10};")
_SELF_CLOSING_TAG = re.compile(r"<(title|script|style|textarea|iframe|a|div)\b([^<>]*)/>")
_MAX_DEPTH = 256
_DEPTH_ERROR = f"nested more than {_MAX_DEPTH} levels deep"
# Old pages leave these tags unclosed, which nests each one in the previous one.
_PRESENTATIONAL_TAGS = (
    "a",
    "b",
    "big",
    "blockquote",
    "center",
    "div",
    "em",
    "font",
    "i",
    "p",
    "small",
    "span",
    "strong",
    "u",
)
_MAX_PRESENTATIONAL_DEPTH = 128
_CONTENT_STYLE = re.compile(r"(?i)display|visibility|line-through|vertical-align")


def decode_markup(data: bytes) -> str:
    """Decode an XML or HTML file with the encoding that it declares, if any."""
    match = _DECLARED_ENCODING.search(data[:4096])
    # As in browsers, ISO 8859-1 means its superset Windows-1252.
    return decode_text(data, re.sub(r"(?i)^iso-8859-1$", "windows-1252", match[1].decode()) if match else None)


def parse_xml(data: bytes) -> Element:
    """Parse an XML file. Raise `InputError` if it is malformed or needs an external entity."""
    text = _XML_DECLARATION.sub("", decode_markup(data))
    # An external DTD would define entities such as `&eacute;`. Substitute their HTML definitions.
    markup = _NAMED_ENTITY.sub(lambda match: html.unescape(match[0]), text).encode(errors="replace")
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]
        load_dtd=False,
        no_network=True,
        remove_comments=True,
    )
    try:
        return etree.fromstring(markup, parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise InputError(f"the XML is {_DEPTH_ERROR}") from error
        if re.match(r"Entity '[^']*' not defined", error.msg):
            raise InputError(f"the XML needs an external entity, which is never loaded: {error.msg}") from error
        raise InputError(f"the XML is malformed or truncated: {error.msg}") from error


def parse_html(text: str) -> Element:
    """Parse an HTML page. Raise `InputError` if it is empty or its structural elements are nested too deeply."""
    # An HTML parser would extend XHTML's `<title/>` or `<script/>` to the end of the page.
    markup = _XML_DECLARATION.sub("", _SELF_CLOSING_TAG.sub(r"<\1\2></\1>", text)).encode(errors="replace")
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
    root = etree.fromstring(markup, parser)
    # At its limits the parser returns a partial tree without raising an exception.
    if fatal_errors := parser.error_log.filter_from_fatals():
        if "depth" not in fatal_errors[0].message:
            raise InputError("the HTML is malformed")
        builder = _ShallowTreeBuilder()
        root = etree.fromstring(markup, etree.HTMLParser(encoding="utf-8", no_network=True, target=builder))  # type: ignore[arg-type]
    if root is None:
        raise InputError("the page is empty")
    return root


class _OpenTag(NamedTuple):
    name: str
    parser_depth: int
    # Whether closing the element before its end tag leaves the text unchanged.
    is_closable: bool


class _ShallowTreeBuilder:
    """An lxml parser target that, as browsers do, stops nesting unclosed presentational elements at a fixed depth."""

    def __init__(self) -> None:
        self._builder = etree.TreeBuilder(parser=etree.HTMLParser())
        self._open_tags: list[_OpenTag] = []
        self._parser_depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._parser_depth += 1
        is_too_deep = tag in _PRESENTATIONAL_TAGS and len(self._open_tags) >= _MAX_PRESENTATIONAL_DEPTH
        if is_too_deep and self._open_tags[-1].is_closable:
            self._builder.end(self._open_tags.pop().name)
        if len(self._open_tags) >= _MAX_DEPTH:
            raise InputError(f"the HTML is {_DEPTH_ERROR}")
        self._builder.start(tag, {**attributes})  # type: ignore[dict-item]
        affects_content = "hidden" in attributes or _CONTENT_STYLE.search(attributes.get("style", ""))
        self._open_tags.append(_OpenTag(tag, self._parser_depth, tag in _PRESENTATIONAL_TAGS and not affects_content))

    def end(self, tag: str) -> None:
        if self._open_tags and self._open_tags[-1].parser_depth == self._parser_depth:
            self._builder.end(self._open_tags.pop().name)
        self._parser_depth -= 1

    def data(self, text: str) -> None:
        self._builder.data(text)

    def close(self) -> Element:
        while self._open_tags:
            self._builder.end(self._open_tags.pop().name)
        return self._builder.close()


def get_local_name(element: Element) -> str:
    """Return the tag without its namespace, or "" for a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def iter_elements(root: Element, name: str) -> Iterator[Element]:
    """Iterate over the elements under `root` with the local name `name`, in any namespace."""
    return root.iter(f"{{*}}{name}")


def get_attribute(element: Element, name: str) -> str:
    """Return the value of the attribute with the local name `name`, in any namespace, or ""."""
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), "")


def extract_text(element: Element | None) -> str:
    """Return the text of `element` and its descendants with whitespace collapsed, or "" for None."""
    return "" if element is None else " ".join(str(element.xpath("string()")).split())
