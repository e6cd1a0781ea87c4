"""Serializes a consolidated act as Akoma Ntoso 3.0 that is valid against the standard's schema."""

import datetime
from collections.abc import Sequence
from itertools import groupby

from lxml import etree

from kg.core.akoma_ntoso import add_element, create_root
from kg.reports.consolidation_writer import collect_general_notes
from legislation.amendments.history import ConsolidatedAct, Unit, group_units
from legislation.amendments.redline import format_unit_heading, format_unit_lines
from legislation.language import get_official_language
from legislation.model import Provision

type _Element = etree._Element

# The element of each kind of division, from the outermost to the innermost.
_DIVISION_TAGS = {"book": "book", "part": "part", "division": "title", "chapter": "chapter", "section": "section"}
_NESTED_TAGS = ("article", "paragraph", "subparagraph", "point")
_FRONT_TAGS = {"title": "preface", "preface": "preface", "preamble": "preamble", "recital": "preamble"}
# The schema requires a date, and this is the customary value for an unknown one.
_UNKNOWN_DATE = datetime.date(9999, 1, 1)


def to_akoma_ntoso(consolidated: ConsolidatedAct) -> str:
    root = create_root()
    document = add_element(root, "act", name=consolidated.act.type or "act", contains="singleVersion")
    notes = _add_metadata(add_element(document, "meta"), consolidated)
    cover_page = add_element(document, "coverPage")
    for note in (consolidated.notice, *collect_general_notes(consolidated)):
        add_element(cover_page, "p", note)

    units = [unit for unit in group_units(consolidated.act) if unit[0].kind != "contents"]
    for tag in ("preface", "preamble"):
        _add_blocks(document, tag, [unit for unit in units if _FRONT_TAGS.get(unit[0].kind) == tag])
    body = add_element(document, "body")
    open_divisions: list[tuple[int, _Element]] = [(-1, body)]
    for unit in units:
        kind, name = unit[0].address[0]
        if kind in _DIVISION_TAGS:
            rank = list(_DIVISION_TAGS).index(kind)
            open_divisions = [entry for entry in open_divisions if entry[0] < rank]
            open_divisions.append((rank, _add_provision(open_divisions[-1][1], unit, is_open=True)))
        elif kind == "article":
            article = _add_provision(open_divisions[-1][1], unit)
            article.set("eId", article_id := f"art_{'-'.join(name.lower().split())}")
            if name in consolidated.repealed_articles:
                article.set("status", "removed")
            if marks := consolidated.marks.get(name):
                article.set("status", "incomplete")
                add_element(add_element(notes, "note", eId=f"note_{article_id}"), "p", " ".join(marks))
                add_element(article[0], "noteRef", href=f"#note_{article_id}")
        elif kind not in (*_FRONT_TAGS, "signature", "annex", "note"):
            _add_provision(open_divisions[-1][1], unit)
    if not len(body):
        add_element(body, "hcontainer", name="body")
    _add_blocks(document, "conclusions", [unit for unit in units if unit[0].kind in ("signature", "note")])
    if annexes := [unit for unit in units if unit[0].kind == "annex"]:
        attachments = add_element(document, "attachments")
        for annex in annexes:
            annex_document = add_element(add_element(attachments, "attachment"), "doc", name=annex[0].label or "annex")
            _add_identification(add_element(annex_document, "meta"), consolidated)
            _add_blocks(annex_document, "mainBody", [annex])
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True).decode()


def _add_metadata(meta: _Element, consolidated: ConsolidatedAct) -> _Element:
    """Fill `meta`, and return its `notes` element."""
    _add_identification(meta, consolidated)
    references = add_element(meta, "references", source="#nomokg")
    add_element(references, "TLCOrganization", eId="nomokg", href="https://w3id.org/nomokg/", showAs="nomokg")
    for index, act in enumerate(consolidated.amending_acts, 1):
        add_element(references, "passiveRef", eId=f"amending_{index}", href=act.iri, showAs=act.key)
    notes = add_element(meta, "notes", source="#nomokg")
    add_element(add_element(notes, "note", eId="notice"), "p", consolidated.notice)
    return notes


def _add_identification(meta: _Element, consolidated: ConsolidatedAct) -> None:
    act = consolidated.act
    known_dates = (
        *(act.version, act.date, *(source.date for source in consolidated.amending_acts)),
        *(result.operation.effect.date for result in consolidated.results),
    )
    version_date = consolidated.date or max(filter(None, known_dates), default=_UNKNOWN_DATE)
    work_iri, language = act.consolidates_iri or act.iri, get_official_language(act.language).authority_code.lower()
    version_iri = f"{work_iri}/consolidated/{version_date:%Y%m%d}"
    identification = add_element(meta, "identification", source="#nomokg")
    for tag, iri, date, date_name in (
        ("FRBRWork", work_iri, act.date or _UNKNOWN_DATE, "document"),
        ("FRBRExpression", f"{version_iri}/{language}", version_date, "consolidation"),
        ("FRBRManifestation", f"{version_iri}/{language}/xml", version_date, "consolidation"),
    ):
        level = add_element(identification, tag)
        add_element(level, "FRBRthis", value=iri)
        add_element(level, "FRBRuri", value=iri)
        if tag == "FRBRExpression":
            # The reader takes the version from an alias, so this file cannot replace the act as it was passed.
            add_element(level, "FRBRalias", value=version_iri, name="version")
        add_element(level, "FRBRdate", date=date.isoformat(), name=date_name)
        add_element(level, "FRBRauthor", href="" if tag == "FRBRWork" else "#nomokg")
        if tag == "FRBRWork":
            add_element(level, "FRBRcountry", value=(act.jurisdiction or "xx").lower())
        elif tag == "FRBRExpression":
            add_element(level, "FRBRauthoritative", value="false")
            add_element(level, "FRBRlanguage", language=language)


def _add_blocks(parent: _Element, tag: str, units: list[Unit]) -> None:
    """Add the lines of `units` as paragraphs of a new element `tag`, unless `units` is empty."""
    container = add_element(parent, tag) if units else parent
    for unit in units:
        block = add_element(container, "longTitle") if unit[0].kind == "title" else container
        for line in list(filter(None, (format_unit_heading(unit), *format_unit_lines(unit)))) or [""]:
            add_element(block, "p", line)


def _add_provision(parent: _Element, unit: Sequence[Provision], is_open: bool = False) -> _Element:
    """Add `unit[0]` with its descendants, which are the rest of `unit`. More children follow if `is_open` is set."""
    provision = unit[0]
    tag = _DIVISION_TAGS.get(provision.kind) or (provision.kind if provision.kind in _NESTED_TAGS else "hcontainer")
    element = add_element(parent, tag, **({"name": provision.kind} if tag == "hcontainer" else {}))
    number = provision.number or (provision.label or provision.address[-1][1] if tag == "article" else "")
    for name, text in (("num", number), ("heading", provision.heading)):
        if text:
            add_element(element, name, text)
    descendants = [descendant for descendant in unit[1:] if descendant.kind != "deleted"]
    if provision.text:
        content = add_element(element, "intro" if descendants or is_open else "content")
        for line in provision.text.split("\n"):
            add_element(content, "p", line)
    depth = len(provision.address) + 1
    for _, child_unit in groupby(descendants, lambda descendant: descendant.address[:depth]):
        _add_provision(element, list(child_unit))
    return element
