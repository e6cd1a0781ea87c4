"""Reader for Akoma Ntoso, in the dialects of Normattiva, Legilux, the EU and other publishers."""

import re
from functools import partial

from lxml import etree

from legislation.dates import parse_iso_date
from legislation.errors import InputError
from legislation.formats.css import get_style_role
from legislation.formats.document import CONSOLIDATION_DATE_PATTERN, Document, DocumentMetadata
from legislation.formats.element_tree import (
    Element,
    extract_text,
    get_attribute,
    get_local_name,
    iter_elements,
    parse_xml,
)
from legislation.formats.flattening import Flattener
from legislation.formats.formulas import format_mathml
from legislation.formats.list_numbers import assign_list_numbers
from legislation.formats.roles import BLOCK, DELETED, INLINE, METADATA, SUBSCRIPT, SUPERSCRIPT, Role
from legislation.text.messages import format_count

_INLINE_TAGS = """a abbr affectedDocument argument b change concept courtType date decoration def embeddedText entity
    event extractText fillIn i inline ins judge lawyer legislature mmod mod mref neutralCitation object omissis opinion
    outcome party person placeholder process quantity quotedText recordedTime ref relatedDocument remark rmod rref scene
    session shortTitle span term time u vote"""
_SPACED_TAGS = """docAuthority docCommittee docDate docIntroducer docJurisdiction docNumber docProponent docPurpose
    docStage docStatus docTitle docType docketNumber location marker organization role eol eop"""
_SECTION_TAGS = "division hcontainer level section subchapter subdivision subpart subsection subtitle transitional"
_DIVISION_KINDS = {"book": "book", "tome": "book", "part": "part", "title": "division", "chapter": "chapter"}
_DIVISION_KINDS |= dict.fromkeys(_SECTION_TAGS.split(), "section")
_ROLES = {
    **dict.fromkeys(_INLINE_TAGS.split(), INLINE),
    **dict.fromkeys(_SPACED_TAGS.split(), Role("spaced")),
    **dict.fromkeys(("meta", "JOLUXWork", "indexterms", "noteRef"), METADATA),
    **dict.fromkeys(("quotedStructure", "embeddedStructure"), Role("quote")),
    **dict.fromkeys(("td", "th"), Role("cell")),
    "coverPage": Role("block", "preface"),
    "preface": Role("block", "title"),
    "toc": Role("block", "contents"),
    "preamble": Role("block", "preamble"),
    "recital": Role("block", "recital"),
    "body": Role("block", "body"),
    "conclusions": Role("block", "signature"),
    "del": DELETED,
    "sup": SUPERSCRIPT,
    "sub": SUBSCRIPT,
    "tr": Role("row"),
    "img": Role("image"),
    "heading": Role("heading"),
    "subheading": Role("heading"),
}
_POINT_TAGS = ("point", "item", "indent", "paragraph", "subparagraph", "clause", "subclause", "level")
_OPENING_MARKS = ("«", "“", "„", '"')
_QUOTED_TEXT = re.compile(r'[«“„"][^«“„]*[»”“"][ .,;]*')
# Normattiva puts amendment notes inside the article, after a row of dashes.
_UPDATE_NOTE = re.compile(r"-{5,} ?(?:AGGIORNAMENTO \((\w+)\))?")
# Normattiva encloses amended text, and the numbers of amendment notes, in double parentheses.
_AMENDMENT_MARK = r"\(\(\d{1,3}[a-z]?\)\)|\(\(|\)\)(?!\))"


def read_akoma_ntoso(data: bytes) -> Document:
    root = parse_xml(data)
    if (act := next((child for child in root if get_local_name(child)), None)) is None:
        raise InputError("the Akoma Ntoso file contains no document")
    act = _resolve_components(root, act)
    assign_list_numbers(act)
    _insert_quotation_marks(act)
    body = next(act.iter("{*}body", "{*}mainBody"), act)
    # Common-law acts have sections where others have articles.
    article_tag = "article" if next(iter_elements(body, "article"), None) is not None else "section"
    is_normattiva = b"urn:nir:" in data[:8000].replace(b"\0", b"")[:4000]
    get_role, editorial_mark = partial(_get_role, article_tag), _AMENDMENT_MARK if is_normattiva else "(?!)"
    flattener = Flattener(get_role, preserve_line_breaks=is_normattiva, editorial_mark=editorial_mark)
    flattener.flatten_trees([act])
    annex_count = len(act.findall(".//{*}attachment/{*}documentRef"))
    gaps = [f"{format_count(annex_count, 'annex', 'es')} in other files not read"] if annex_count else []
    return flattener.build_document("Akoma Ntoso", _extract_metadata(act), gaps)


def _resolve_components(root: Element, document: Element) -> Element:
    """Replace references to components of this file with their content, and return the act.

    The act of a collection is its first `act` or `bill`; the other documents become its attachments.
    """
    components = {component.get("eId"): component for component in iter_elements(root, "component")}
    for reference in list(document.iter("{*}componentRef", "{*}documentRef")):
        target = reference.get("src") or reference.get("href", "")
        component = components.pop(target[1:], None) if target.startswith("#") else None
        if component is not None and component not in reference.iterancestors():
            reference.tag = "resolvedComponent"
            reference.extend(component)
    if get_local_name(document) == "documentCollection":
        act = next(document.iter("{*}act", "{*}bill"), None)
        if act is not None and act.find("{*}meta") is not None and document.find(".//{*}doc") is None:
            for other in [element for element in document.iter("{*}act", "{*}bill") if element is not act]:
                if act not in other.iterancestors():
                    etree.SubElement(act, "attachment").append(other)
            document = act
    for component in root.findall("{*}components/{*}component"):
        if len(component):
            etree.SubElement(document, "attachment").extend(component)
    return document


def _insert_quotation_marks(act: Element) -> None:
    """Insert the marks of inline quotations, which are in attributes or, in Legilux, left to the style sheet."""
    for element in act.iter("{*}embeddedText", "{*}quotedText"):
        default_marks = ("« ", " »") if get_local_name(element) == "embeddedText" else ("", "")
        previous, parent = element.getprevious(), element.getparent()
        preceding_text = (previous.tail if previous is not None else parent is not None and parent.text) or ""
        is_quoted = preceding_text.rstrip().endswith(_OPENING_MARKS) or _QUOTED_TEXT.fullmatch(extract_text(element))
        if is_quoted:
            continue
        element.text = element.get("startQuote", default_marks[0]) + (element.text or "")
        end_mark = element.get("endQuote", default_marks[1])
        tail = element.tail or ""
        element.tail = end_mark + " " * bool(end_mark and tail[:1].isalnum()) + tail


def _get_role(article_tag: str, element: Element) -> Role:
    """Return the role of `element`. `article_tag` is the tag that this document uses for articles."""
    name, parent = get_local_name(element), element.getparent()
    if not name or parent is None:
        return METADATA
    parent_name = get_local_name(parent)
    number_element = element.find("{*}num")
    if name == article_tag:
        return Role("block", "article")
    if name == "num":
        if element.getprevious() is not None and parent.find("{*}num") is not element:
            return Role("heading")
        is_item_number = parent_name in _POINT_TAGS and _get_role(article_tag, parent).layout == "item"
        return METADATA if is_item_number else Role("number")
    if name in ("paragraph", "subsection") and parent_name == article_tag and number_element is not None:
        return Role("block", "paragraph")
    if name == "paragraph" and number_element is None and (note := _UPDATE_NOTE.match(extract_text(element))):
        return Role("note", text=note[1] or "")
    if name in _POINT_TAGS and number_element is not None:
        return Role("item", text=extract_text(number_element))
    if name in _DIVISION_KINDS and next(iter_elements(element, article_tag), None) is not None:
        return Role("block", _DIVISION_KINDS[name])
    return _get_contextual_role(element, name, parent_name) or _ROLES.get(name, BLOCK)


def _get_contextual_role(element: Element, name: str, parent_name: str) -> Role | None:
    """Return the role of an element that depends on its attributes or its parent, or None for other elements."""
    if name == "math":
        return Role("formula", text=format_mathml(element))
    if name in ("span", "inline", "p") and (role := get_style_role(element.get("style", ""))):
        return role
    if parent_name == "signature":
        return Role("spaced") if name == "person" else None
    if name == "li":
        return Role("item", text=element.get("number", ""))
    if name == "authorialNote":
        return Role("note", text=element.get("marker", ""))
    if name == "attachment":
        document = element.find("{*}doc")
        return Role("block", "annex", "" if document is None else document.get("name", ""))
    if name == "component":
        if element.find("{*}resolvedComponent") is not None:
            return BLOCK
        return Role("note") if element.find("{*}doc") is None else Role("block", "annex")
    if name == "clause" and parent_name == "body":
        return Role("block", "signature")
    if parent_name == "preamble" and name not in ("recitals", "blockContainer"):
        return Role("block", "preamble")
    if name == "container" and parent_name == "preface":
        return Role("block", "preface")
    if name == "longTitle":
        return Role("block", "title")
    if name == "mainBody" and parent_name == "doc" and len(list(element.iterancestors())) == 2:
        return Role("block", "body")
    return None


def _extract_metadata(act: Element) -> DocumentMetadata:
    def get_values(name: str, attribute_name: str = "value") -> list[str]:
        return [element.get(attribute_name, "") for element in act.iterfind(f"{{*}}meta[1]//{{*}}{name}")]

    jolux_elements = reversed(act.findall("{*}meta[1]//{*}jolux"))
    jolux = {get_attribute(element, "name"): extract_text(element) for element in jolux_elements}
    identifiers: tuple[str, ...] = (*get_values("FRBRalias"), *get_values("FRBRthis")[:1], jolux.get("uriThis", ""))
    eli = next((name for name in identifiers if name.startswith("eli/id/")), "")
    dates = [jolux.get("dateDocument"), *get_values("FRBRdate", "date")[:1]]
    country = "".join(get_values("FRBRcountry")[:1]) or ("LU" if jolux else "")
    if applicability_date := parse_iso_date(jolux.get("dateApplicability")):
        # Legilux copies the ELI of an earlier consolidated version into later ones.
        version_path = f"/consolide/{applicability_date:%Y%m%d}"
        identifiers = tuple(CONSOLIDATION_DATE_PATTERN.sub(version_path, name) for name in identifiers)
    version_match = CONSOLIDATION_DATE_PATTERN.search(" ".join(identifiers))
    return DocumentMetadata(
        identifiers=identifiers,
        title=jolux.get("title") or (extract_text(next(iter_elements(act, "docTitle"), None)) if eli else ""),
        date=next(filter(None, map(parse_iso_date, dates)), None),
        language="".join(get_values("FRBRlanguage", "language")[:1]).rpartition("/")[2],
        country=country.rpartition("/")[2],
        gazette=_format_gazette_issue(get_values("publication", "number"), get_values("publication", "date"), jolux),
        version=parse_iso_date(version_match[1]) if version_match else None,
        eli=f"http://www.normattiva.it/{eli}" if eli else "",
        published=parse_iso_date(jolux.get("publicationDate") or "".join(get_values("publication", "date")[:1])),
        is_bill=get_local_name(act) == "bill",
    )


def _format_gazette_issue(numbers: list[str], dates: list[str], jolux: dict[str, str]) -> str:
    """Format the gazette issue from Legilux's metadata, or else from the `publication` element."""
    if memorial := re.search(r"memorial/(\d{4})/[a-z]?(\d+)", jolux.get("isPartOf", "")):
        return f"A {memorial[2]}/{memorial[1]}"
    issue = re.match(r"(\d+)(?: ([^\W\d]))?", numbers[0]) if numbers else None
    date = parse_iso_date(dates[0]) if issue else None
    return f"{issue[2] or ''} {issue[1]}/{date.year}".strip() if issue and date else ""
