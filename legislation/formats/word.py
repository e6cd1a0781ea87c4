"""Reader for DOCX files. Tracked changes are treated as accepted, and hidden and struck-out text is removed."""

import io
import zipfile
import zlib

from legislation.errors import InputError
from legislation.files import MAX_FILE_BYTES
from legislation.formats.document import Document, DocumentMetadata
from legislation.formats.element_tree import Element, get_attribute, get_local_name, iter_elements, parse_xml
from legislation.formats.flattening import Flattener
from legislation.formats.formulas import format_office_math
from legislation.formats.roles import (
    BLOCK,
    BOILERPLATE,
    INLINE,
    MAX_DATA_CELL_BLOCK_COUNT,
    METADATA,
    SUBSCRIPT,
    SUPERSCRIPT,
    Role,
)
from legislation.formats.word_numbering import ParagraphNumbering, get_child_value
from legislation.formats.word_runs import mark_runs

MAIN_DOCUMENT_PATH = "word/document.xml"
# The operators of the Symbol font, by hexadecimal character code.
_SYMBOL_FONT = {
    **{"2B": "+", "2D": "−", "3C": "<", "3D": "=", "3E": ">", "6D": "μ", "A3": "≤", "B0": "°", "B1": "±"},
    **{"B3": "≥", "B4": "×", "B7": "•", "B8": "÷", "B9": "≠", "BB": "≈", "D6": "√", "D7": "⋅", "E5": "∑"},
}
_ROLES = {
    **dict.fromkeys(("pPr", "rPr", "sdtPr", "tblPr", "instrText", "posOffset", "align"), METADATA),
    # A duplicate of the content, for older versions of Word.
    "Fallback": METADATA,
    **dict.fromkeys(("del", "moveFrom"), BOILERPLATE),
    **dict.fromkeys(("tab", "ptab"), Role("spaced")),
    **dict.fromkeys(("br", "cr", "tbl", "txbxContent"), BLOCK),
    **dict.fromkeys(("blip", "imagedata"), Role("image")),
    "noBreakHyphen": Role("inline", text="-"),
    "tc": Role("cell"),
}


def read_word(data: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            body, numbering, styles, *notes = (
                _parse_part(archive, f"word/{name}.xml")
                for name in ("document", "numbering", "styles", "footnotes", "endnotes")
            )
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError("the Word document is damaged or truncated") from error
    roots = [root for root in (body, *notes) if root is not None]
    for root in roots:
        mark_runs(root, styles)
    _mark_removed_notes(roots)
    paragraph_numbering = ParagraphNumbering(numbering, styles)
    for paragraph in iter_elements(roots[0], "p"):
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is None and paragraph.get("removed") != "hidden":
            paragraph.set("number", paragraph_numbering.generate_number(paragraph))
        if paragraph_numbering.resolve_property(paragraph, "outlineLvl") not in ("", "9"):
            paragraph.set("heading", "yes")
    flattener = Flattener(_get_role)
    flattener.flatten_trees(roots)
    return flattener.build_document("DOCX", DocumentMetadata())


def _mark_removed_notes(roots: list[Element]) -> None:
    """Set `removed` on each footnote and endnote whose reference is hidden, struck out or deleted."""
    for tag in ("footnote", "endnote"):
        removed_ids = {
            get_attribute(reference, "id")
            for reference in iter_elements(roots[0], f"{tag}Reference")
            if any(_get_role(ancestor) == BOILERPLATE for ancestor in reference.iterancestors())
        }
        for root in roots[1:]:
            for note in iter_elements(root, tag):
                if get_attribute(note, "id") in removed_ids:
                    note.set("removed", "yes")


def _parse_part(archive: zipfile.ZipFile, name: str) -> Element | None:
    if name not in archive.namelist():
        return None
    if archive.getinfo(name).file_size > MAX_FILE_BYTES:
        raise InputError(f"{name} decompresses to more than the limit of {MAX_FILE_BYTES // 2**20} MB")
    return parse_xml(archive.read(name))


def _get_role(element: Element) -> Role:
    name = get_local_name(element)
    if name and element.get("removed"):
        return BOILERPLATE
    if name == "r":
        return {"superscript": SUPERSCRIPT, "subscript": SUBSCRIPT}.get(element.get("position", ""), INLINE)
    if name in ("oMath", "oMathPara"):
        return Role("formula", text=format_office_math(element))
    if name == "sym":
        is_symbol_font = get_attribute(element, "font") == "Symbol"
        character = _SYMBOL_FONT.get(get_attribute(element, "char")[-2:].upper()) if is_symbol_font else None
        return Role("inline", text=character) if character else Role("image")
    if name == "p":
        if get_child_value(element, "pPr/{*}pStyle").upper().startswith("TOC"):
            return Role("row")
        if number := element.get("number"):
            return Role("item", text=number)
        return Role("heading") if element.get("heading") else BLOCK
    if name in ("footnote", "endnote"):
        return Role("note")
    if name == "tr":
        cells = element.findall("{*}tc")
        is_data = len(cells) > 1 and all(len(cell) <= MAX_DATA_CELL_BLOCK_COUNT for cell in cells)
        return Role("row") if is_data else BLOCK
    return _ROLES.get(name, INLINE) if name else METADATA
