"""Reader for Irish Statute Book pages. The sections of an Act have anchors; an instrument has only text."""

import re
from collections.abc import Iterator

from legislation.formats.document import Document, DocumentMetadata
from legislation.formats.element_tree import Element, extract_text
from legislation.formats.flattening import Flattener
from legislation.formats.html_roles import classify_rows, get_html_role
from legislation.formats.irish_xml import remove_repeated_numbers
from legislation.formats.roles import Role
from legislation.structure.lines import DIVISION_KINDS, Line

_PAGE_SIGNATURE = re.compile(r'class="act-content"|about="eisb:')
_ANCHOR = re.compile(
    r"sec(?P<article>\d+[A-Za-z]{0,2})|article(?P<numbered>\d+[A-Za-z]?)|(?P<part>part\d+)(?P<chapter>-chap\d+)?|(?P<annex>sched\d*)"
)


def is_irish_statute_book(text: str) -> bool:
    return bool(_PAGE_SIGNATURE.search(text))


def read_irish_html(root: Element) -> Document:
    content = root.find(".//*[@id='act']")
    if content is None:
        # The Constitution's page has no identified container, so use the column that holds its first article.
        anchor = root.find(".//a[@name='article1']")
        content = root if anchor is None else next(anchor.iterancestors("div"), root)
    # The page is laid out as one table, with the marginal notes in a separate column.
    for row in content.iter("tr"):
        if len(list(row.iterancestors("table"))) == 1 or (len(row.findall("td")) == 3 and not extract_text(row[0])):
            row.set("layout", "page")
    classify_rows(content)
    flattener = Flattener(_get_role)
    flattener.flatten_trees([content])
    flattener.lines = remove_repeated_numbers(list(_mark_headings(flattener.lines)))
    return flattener.build_document("Irish Statute Book HTML", _extract_metadata(root))


def _get_role(element: Element) -> Role:
    if element.tag == "a" and (anchor := _ANCHOR.fullmatch(element.get("name", ""))):
        kind = anchor.lastgroup or ""
        if kind == "numbered":
            return Role("block", "article", anchor[kind].upper())
        return Role("block", kind, anchor["article"].upper() if kind == "article" else "")
    if element.tag in ("h3", "h4", "h5", "h6"):
        return Role("block", "section" if element.find("a[@name]") is None else "")
    return get_html_role(element)


def _mark_headings(lines: list[Line]) -> Iterator[Line]:
    """Mark headings. An anchor directly precedes a section's marginal note, or a part's number and title."""
    kind = ""
    for line in lines:
        kind = line.start_kind if line.start_kind not in ("", "point") else kind
        if line.start_kind == "article":
            yield line._replace(text="")
            if not re.fullmatch(rf"ARTICLE {line.number}", line.text):
                is_text = re.match(rf"{line.number}\b ?\.", line.text)
                yield Line(line.text, is_heading=not is_text)
        elif line.start_kind in DIVISION_KINDS:
            yield Line(start_kind=line.start_kind, number=line.text)
        else:
            yield line._replace(is_heading=kind in DIVISION_KINDS or line.start_kind == "annex")


def _extract_metadata(root: Element) -> DocumentMetadata:
    meta = {element.get("property", ""): element for element in root.iter("meta")}
    identifiers = [element.get("about", "").replace("eisb:", "irishstatutebook.ie/eli/") for element in meta.values()]
    heading = extract_text(root.find(".//h1")) or extract_text(root.find("head/title"))
    instrument = re.match(r"S\.I\. No\. (\d+)/(\d{4})\W*", heading)
    return DocumentMetadata(
        identifiers=(*identifiers, *([f"ie/si/{instrument[2]}/{instrument[1]}"] if instrument else [])),
        title=heading[instrument.end() if instrument else 0 :].removeprefix("Irish Statute Book "),
        country="IE",
    )
