"""The roles of standard HTML elements, independent of the site."""

import re

from legislation.formats.css import get_style_role, is_hidden
from legislation.formats.element_tree import Element, extract_text
from legislation.formats.formulas import format_mathml
from legislation.formats.roles import (
    BLOCK,
    BOILERPLATE,
    DELETED,
    INLINE,
    MAX_DATA_CELL_BLOCK_COUNT,
    METADATA,
    SUBSCRIPT,
    SUPERSCRIPT,
    Role,
)

_INLINE_TAGS = """a abbr acronym b bdi bdo big cite code data dfn em font i ins kbd label mark nobr q samp small span
    strong time tt u var wbr"""
_ROLES = {
    **dict.fromkeys(_INLINE_TAGS.split(), INLINE),
    **dict.fromkeys(("head", "script", "style", "template", "svg", "noscript"), METADATA),
    **dict.fromkeys(("nav", "button", "select", "iframe"), BOILERPLATE),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Role("heading")),
    **dict.fromkeys(("del", "s", "strike"), DELETED),
    "sup": SUPERSCRIPT,
    "sub": SUBSCRIPT,
}
_TABLE_ROLES = {"row": Role("row"), "cell": Role("cell"), "number": METADATA}
# The content of the first column of a table that is used to lay out a list.
_ITEM_NUMBER = re.compile(r"[‘“«\"]? ?(?:\(?\w{1,5}(?:[ .-]\w{1,9}){0,3}[.)°]|[-–—•*·])")
_DECORATIVE_IMAGE = re.compile(r"harp|logo|flag|icon|arrow|spacer", re.IGNORECASE)


def get_html_role(element: Element) -> Role:
    tag = element.tag
    if not isinstance(tag, str):
        return METADATA
    # A script can reveal a hidden `body`.
    if is_hidden(element) and tag not in ("html", "body"):
        return BOILERPLATE
    style_role = get_style_role(style) if (style := element.get("style")) else None
    # `vertical-align` has another meaning on a table cell.
    if style_role and (style_role == DELETED or _ROLES.get(tag) == INLINE):
        return style_role
    if tag.rpartition(":")[2] == "math":
        return Role("formula", text=format_mathml(element))
    if tag == "li":
        return Role("item", text=element.get("number", ""))
    if tag == "img":
        return METADATA if _DECORATIVE_IMAGE.search(element.get("src", "")[:200]) else Role("image")
    if tag in ("header", "footer"):
        is_site_level = next(element.iterancestors("article", "main", "section"), None) is None
        return BOILERPLATE if is_site_level else BLOCK
    if tag == "tr" and element.get("layout") == "item":
        return Role("item", text=element.get("number", ""))
    if tag in ("tr", "td", "th"):
        return _TABLE_ROLES.get(element.get("layout", ""), BLOCK)
    return _ROLES.get(tag, BLOCK)


def classify_rows(root: Element) -> None:
    """Set the `layout` attribute of table rows to distinguish data rows from list items and page layout."""
    for row in root.iter("tr"):
        cells = [cell for cell in row if cell.tag in ("td", "th")]
        non_empty_cells = [cell for cell in cells if any(str(text).strip() for text in cell.itertext())]
        if len(non_empty_cells) < 2 or row.get("layout"):
            continue
        is_data = "table" in row.get("class", "")
        first_text = (
            extract_text(non_empty_cells[0]) if len(non_empty_cells) == 2 and len(non_empty_cells[0]) < 3 else ""
        )
        if not is_data and _ITEM_NUMBER.fullmatch(first_text):
            row.attrib.update({"layout": "item", "number": first_text})
            non_empty_cells[0].set("layout", "number")
        elif is_data or not any(map(_is_layout_cell, non_empty_cells)):
            row.set("layout", "row")
            for cell in cells:
                cell.set("layout", "cell")


def _is_layout_cell(cell: Element) -> bool:
    return cell.find(".//table") is not None or len(cell.findall(".//p")) > MAX_DATA_CELL_BLOCK_COUNT


def get_css_classes(element: Element) -> list[str]:
    return element.get("class", "").split() if isinstance(element.tag, str) else []
