"""Reader for the Irish Statute Book's XML format for Acts."""

import re
import unicodedata

from legislation.dates import parse_iso_date
from legislation.formats.document import Document, DocumentMetadata
from legislation.formats.element_tree import Element, extract_text, get_local_name, parse_xml
from legislation.formats.flattening import Flattener
from legislation.formats.formulas import format_mathml
from legislation.formats.roles import BLOCK, INLINE, METADATA, SUBSCRIPT, SUPERSCRIPT, Role
from legislation.structure.lines import Line

# The format encodes these characters as empty elements.
_CHARACTER_BY_TAG = {
    **{f"{vowel}fada": unicodedata.normalize("NFC", vowel + "\u0301") for vowel in "aeiouAEIOU"},
    **dict(zip(("odq", "cdq", "osq", "csq", "emdash", "endash"), "“”‘’—–", strict=True)),
    **{"euro": "€", "pound": "£", "bull": "•", "deg": "°"},
}
_ROLES = {
    **dict.fromkeys(("b", "i", "u", "font", "xref"), INLINE),
    "su": SUPERSCRIPT,
    "sb": SUBSCRIPT,
    **dict.fromkeys(("metadata", "marker", "number"), METADATA),
    "body": Role("block", "body"),
    "part": Role("block", "part"),
    "chapter": Role("block", "chapter"),
    "schedule": Role("block", "annex"),
    "tr": Role("row"),
    "td": Role("cell"),
}


def read_irish_xml(data: bytes) -> Document:
    root = parse_xml(data)
    flattener = Flattener(_get_role)
    flattener.flatten_trees([root])
    flattener.lines = remove_repeated_numbers(flattener.lines)
    year, number = (root.findtext(f"metadata/{name}") or "" for name in ("year", "number"))
    metadata = DocumentMetadata(
        identifiers=(f"ie/act/{year.strip()}/{number.strip()}",),
        title=extract_text(root.find("metadata/title")),
        date=parse_iso_date(root.findtext("metadata/dateofenactment")),
        country="IE",
    )
    return flattener.build_document("Irish Statute Book XML", metadata)


def remove_repeated_numbers(lines: list[Line]) -> list[Line]:
    """Remove the section number that is repeated at the start of a section's text, as in "4.—(1) The Minister"."""
    output_lines, number_pattern = [], None
    for line in lines:
        if line.start_kind == "article":
            number_pattern = re.compile(rf"{re.escape(line.number.strip(' .—'))}\b ?\.* ?[—–-]? ?")
        elif number_pattern and not line.is_heading:
            match = number_pattern.match(line.text)
            line, number_pattern = line._replace(text=line.text[match.end() if match else 0 :]), None
        output_lines.append(line)
    return output_lines


def _get_role(element: Element) -> Role:
    tag, parent = element.tag, element.getparent()
    if not isinstance(tag, str) or parent is None:
        return BLOCK if parent is None else METADATA
    if tag in _CHARACTER_BY_TAG:
        return Role("inline", text=_CHARACTER_BY_TAG[tag])
    if tag == "unicode" and re.fullmatch("[0-9A-Ca-cFf][0-9A-Fa-f]{3}", code := element.get("ch", "")):
        return Role("inline", text=chr(int(code, 16)))
    if get_local_name(element) == "math":
        return Role("formula", text=format_mathml(element))
    if tag == "fn":
        return Role("note", text=extract_text(element.find("marker")))
    if tag == "graphic":
        return METADATA if "harp" in element.get("href", "") else Role("image")
    if tag == "title" and parent.tag in ("sect", "schedule"):
        return Role("heading")
    grandparent = parent.getparent()
    if parent.tag == "title" and grandparent is not None and grandparent.tag in ("part", "chapter"):
        return Role("number" if element.getprevious() is None else "heading")
    if tag in ("sect", "part", "chapter") and next(element.iterancestors("sect"), None) is not None:
        return Role("quote")
    if tag == "sect":
        return Role("block", "article", extract_text(element.find("number")))
    return _ROLES.get(tag, BLOCK)
