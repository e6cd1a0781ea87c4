"""Reader for EUR-Lex pages. Two layouts mark structure with CSS classes; the two older ones have only text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from legislation.citations.date_parser import DateParser
from legislation.dates import parse_iso_date
from legislation.formats.document import Document, DocumentMetadata
from legislation.formats.element_tree import Element, extract_text
from legislation.formats.flattening import Flattener
from legislation.formats.html_roles import classify_rows, get_css_classes, get_html_role
from legislation.formats.roles import BOILERPLATE, DELETED, METADATA, SUBSCRIPT, SUPERSCRIPT, Role
from legislation.language import get_official_language
from legislation.structure.lines import Line
from legislation.structure.quoted_blocks import remove_quoted_structure
from ontology.identifiers import CELEX_SUFFIX

_PAGE_SIGNATURE = re.compile(r'class="(?:oj-)?(?:doc-ti|ti-art|title-doc-first)"|id="TexteOnly"|>\s*[►▼]B\s*<')
_CONTAINER_IDS = ("document1", "textTabContent", "docHtml")
_CELEX = re.compile(rf"(?:EUR-Lex - |CELEX:|: )([03]\d{{4}}[LRDF]\d{{4}}{CELEX_SUFFIX})(?![\w(])(?:-(\d{{8}}))?")
_VERSION = re.compile(r"0?(\d{4}[LRDF]\d{4}) ?— ?(\w\w) ?— ?(\d\d)\.(\d\d)\.(\d{4})")
_ISSUE = re.compile(r"\b([LC]) ?0*(\d+)(?:/\d| ?(?:,|\w{2,3}) \d\d/\d\d/(\d{4}))")
_CITED_ISSUE = re.compile(r"\(\w\w ([LC]) 0*(\d+),? (?:\w{2,3} )?\d\d?\.\d\d?\.(\d{4})")
_ELI = re.compile(r"ELI: ?(http://data\.europa\.eu/eli/[\w/()]+)")
# "▼M2" and "►C1 ... ◄" mark which amending act each span of a consolidated text comes from.
_AMENDMENT_MARKER = re.compile(r"[►▼][A-Z]\d{0,3}|◄")
_NOTE_NUMBER = re.compile(r"\( ?(\*?\d{0,3}\**) ?\) ?")
_ROLES = {
    **dict.fromkeys(("ti-art", "title-article-norm"), Role("number", "article")),
    **dict.fromkeys(("ti-section-1", "title-division-1"), Role("number", "section")),
    **dict.fromkeys(("sti-art", "stitle-article-norm"), Role("heading")),
    **dict.fromkeys(("ti-section-2", "title-division-2", "title-annex-2"), Role("heading")),
    **dict.fromkeys(("disclaimer", "reference", "modref", "arrow"), BOILERPLATE),
    **dict.fromkeys(("super", "superscript"), SUPERSCRIPT),
    **dict.fromkeys(("sub", "subscript"), SUBSCRIPT),
    "stroke": DELETED,
    "title-annex-1": Role("heading", "annex"),
    "final": Role("block", "signature"),
    "no-parag": Role("spaced"),
    "grid-list-column-1": METADATA,
}
_PAGE_HEADER_CLASSES = {"hd-date", "hd-lg", "hd-ti", "hd-oj", "hd-coll", "hd-uniq"}
_ROLE_BY_PART = {
    "boilerplate": BOILERPLATE,
    "title": Role("block", "title"),
    "annex": Role("heading", "annex"),
    "heading": Role("heading"),
    "amendments": Role("note"),
}


def is_eurlex(text: str) -> bool:
    """Return whether the HTML source `text` has the markup of a EUR-Lex page."""
    return bool(_PAGE_SIGNATURE.search(text))


def read_eurlex(root: Element) -> Document:
    content = next((element for name in _CONTAINER_IDS for element in root.iterfind(f".//*[@id='{name}']")), root)
    metadata = _extract_metadata(root, content)
    _mark_parts(content)
    classify_rows(content)
    flattener = Flattener(_get_role)
    flattener.flatten_trees([content])
    flattener.lines = list(remove_quoted_structure(list(_mark_preamble(flattener.lines))))
    flattener.notes = list(_parse_note_numbers(flattener.notes))
    return flattener.build_document("EUR-Lex HTML", metadata)


def _get_role(element: Element) -> Role:
    if part := element.get("part") if isinstance(element.tag, str) else None:
        return _ROLE_BY_PART[part]
    if element.tag == "div" and element.get("id") == "fnp_1":
        return _ROLES["final"]
    for name in get_css_classes(element):
        name = name.removeprefix("oj-")
        if name in ("note", "footnote") and element.tag == "p":
            return Role("note")
        if name == "grid-list" and len(element):
            return Role("item", text=_AMENDMENT_MARKER.sub("", extract_text(element[0])).strip())
        if name in _ROLES:
            return _ROLES[name]
    if element.tag == "a" and not element.get("id", "").startswith(("ntr", "E0")):
        target = element.get("href", "")
        if re.match(r"#(?:ntr|E\d{4})", target) or _AMENDMENT_MARKER.fullmatch(extract_text(element)):
            return BOILERPLATE
    return get_html_role(element)


def _mark_parts(content: Element) -> None:
    """Set a `part` attribute on the titles, annex headings and page headers, which CSS classes do not identify."""
    for element in content.iter():
        if isinstance(element.tag, str) and element.text and "◄" in element.text:
            element.text = _AMENDMENT_MARKER.sub("", element.text)
        if element.tail and "◄" in element.tail:
            element.tail = _AMENDMENT_MARKER.sub("", element.tail)
    if (text_container := content.find(".//*[@id='TexteOnly']")) is not None:
        for sibling in text_container.itersiblings(preceding=True):
            sibling.set("part", "boilerplate")
    has_body_started = False
    for paragraph in content.iter("p"):
        class_names = {name.removeprefix("oj-") for name in get_css_classes(paragraph)}
        if class_names & _PAGE_HEADER_CLASSES or (paragraph.text or "").lstrip().startswith(("ELI:", "ISSN ")):
            paragraph.set("part", "boilerplate")
        elif "doc-ti" in class_names:
            previous = paragraph.getprevious()
            follows_title = previous is not None and "doc-ti" in previous.get("class", "")
            annex_part = "heading" if follows_title else "annex"
            paragraph.set("part", annex_part if has_body_started else "title")
        elif class_names & {"normal", "ti-art"}:
            has_body_started = True
    _mark_cover(content)


def _mark_cover(content: Element) -> None:
    """Mark the cover of a consolidated text: the title and the list of amending acts that precede "▼B"."""
    start = next((element for element in content.iter("a", "p") if extract_text(element) == "▼B"), None)
    while start is not None and start.tag != "p":
        start = start.getparent()
    if start is None:
        return
    for ancestor in (start, *start.iterancestors()):
        for sibling in ancestor.itersiblings(preceding=True):
            if isinstance(sibling.tag, str) and sibling.tag != "head" and ancestor is not content:
                is_list = sibling.tag == "table" and "►B" not in extract_text(sibling)[:9]
                is_list = is_list or extract_text(sibling).endswith(":")
                sibling.set("part", "amendments" if is_list else "boilerplate")
        if ancestor is content:
            break
    for paragraph in content.iter("p"):
        if {"title-doc-first", "title-doc-last"} & {*get_css_classes(paragraph)}:
            paragraph.set("part", "title")


def _mark_preamble(lines: list[Line]) -> Iterator[Line]:
    """Start the preamble at the first line after the title, since no CSS class marks it."""
    previous = Line()
    for line in lines:
        previous = (
            line._replace(start_kind="preamble") if previous.start_kind == "title" and not line.start_kind else line
        )
        yield previous


def _parse_note_numbers(notes: list[Line]) -> Iterator[Line]:
    """Split each note's number from its text. A paragraph without a number continues the previous note."""
    for index, note in enumerate(notes):
        if match := _NOTE_NUMBER.match(note.text):
            yield Line(note.text[match.end() :], "note", match[1])
        else:
            yield Line(note.text, "" if index else "note")


def _extract_metadata(root: Element, content: Element) -> DocumentMetadata:
    meta = {element.get("name", ""): element.get("content", "") for element in root.iter("meta")}
    head = " ".join(extract_text(paragraph) for paragraph, _ in zip(content.iter("p"), range(6), strict=False))[:400]
    metadata = DocumentMetadata(
        country="EU", title=meta.get("DC.description", ""), language=meta.get("DC.language", "")
    )
    if version := _VERSION.search(head):
        date = parse_iso_date(version[5] + version[4] + version[3])
        issue = _CITED_ISSUE.search(extract_text(content)[:3000])
        gazette = f"{issue[1]} {issue[2]}/{issue[3]}" if issue else ""
        return replace(metadata, identifiers=(f"3{version[1]}",), language=version[2], version=date, gazette=gazette)
    celex = _CELEX.search(f"{meta.get('DC.title', '')} {extract_text(root.find('head/title'))}")
    header = {
        name.removeprefix("oj-"): extract_text(paragraph)
        for paragraph in content.iterfind(".//p[@class]")
        for name in get_css_classes(paragraph)
        if "hd-" in name
    }
    eli = _ELI.search(extract_text(content)[-500:])
    issue = _ISSUE.search(header.get("hd-oj") or meta.get("DC.source", ""))
    year = issue and (issue[3] or header.get("hd-date", "")[-4:])
    single_act_issue = "/".join(reversed(header.get("hd-uniq", "").split("/")))
    return replace(
        metadata,
        identifiers=(f"3{celex[1][1:]}",) if celex else (),
        version=parse_iso_date(celex[2]) if celex else None,
        published=DateParser(get_official_language("en")).parse_date(header.get("hd-date", "")),
        language=metadata.language or header.get("hd-lg", ""),
        gazette=f"{issue[1]} {issue[2]}/{year}" if issue else single_act_issue and f"L {single_act_issue}",
        eli=eli[1] if eli else "",
    )
