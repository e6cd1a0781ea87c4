"""Reader for Formex 4, the XML format of the Official Journal. Each annex of an act is a separate file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lxml import etree

from legislation.dates import parse_iso_date
from legislation.errors import InputError
from legislation.formats.document import Document, DocumentMetadata
from legislation.formats.element_tree import Element, extract_text, parse_xml
from legislation.formats.flattening import Flattener
from legislation.formats.formulas import format_formex_formula
from legislation.formats.roles import BLOCK, DELETED, INLINE, METADATA, SUBSCRIPT, SUPERSCRIPT, Role
from legislation.text.messages import format_count

_MAIN_ROOT_TAGS = ("ACT", "CONS.ACT", "GENERAL", "AGR", "CORR")
ROOT_TAGS = (*_MAIN_ROOT_TAGS, "ANNEX", "CONS.ANNEX", "DOC")

_FILE_REFERENCE = re.compile(r'<(?:DOCUMENT\.REF|REF\.PHYS)\s[^>]*?FILE="([^".]+)')
_SEQUENCE_NUMBER = re.compile(r'<DOC\.MAIN\.PUB\s[^>]*?NO\.SEQ="(\d+)|<NO\.SEQ>(\d+)|</BIB\.INSTANCE>')
_CELEX_LETTERS = {"DIR": "L", "REG": "R", "DEC": "D"}
_ROLES = {
    **dict.fromkeys(("DATE", "FT", "REF.DOC", "REF.DOC.OJ", "LINK"), INLINE),
    **dict.fromkeys(("TERM", "DEFINITION", "ADDR"), Role("spaced")),
    **dict.fromkeys(("BIB.INSTANCE", "FAM.COMP", "INFO.CONSLEG", "INFO.PROD"), METADATA),
    "PREAMBLE": Role("block", "preamble"),
    "PREAMBLE.FINAL": Role("block", "preamble"),
    "CONSID": Role("block", "recital"),
    "ENACTING.TERMS": Role("block", "body"),
    "DIVISION": Role("block", "section"),
    "ARTICLE": Role("block", "article"),
    "PARAG": Role("block", "paragraph"),
    "FINAL": Role("block", "signature"),
    "CONS.ANNEX": Role("block", "annex"),
    "TI.ART": Role("number"),
    "NO.PARAG": Role("number"),
    "STI.ART": Role("heading"),
    "QUOT.S": Role("quote"),
    "ROW": Role("row"),
    "CELL": Role("cell"),
}
_ROLE_BY_HIGHLIGHT_TYPE = {"SUP": SUPERSCRIPT, "SUB": SUBSCRIPT, "STROKE": DELETED}
_FORMULA_TAGS = ("FORMULA", "EXPR", "FRACTION", "ROOT", "EXPONENT", "IND", "OP.MATH", "OP.CMP")
_NUMBER_TAG_BY_ITEM_TAG = {"NP": "NO.P", "DLIST.ITEM": "PREFIX"}


def extract_group_key(head: str) -> tuple[str, int] | None:
    """Return the key that all files of one act share. `head` is the first few thousand characters of a file."""
    if not (file_match := _FILE_REFERENCE.search(head)):
        return None
    sequence_match = _SEQUENCE_NUMBER.search(head)
    return file_match[1], int(sequence_match[1] or sequence_match[2] or 1) if sequence_match else 1


def extract_sort_key(head: str) -> tuple[bool, tuple[int, ...]]:
    """Return a key that orders the files of one act: the main file first, and the descriptor last."""
    sequence = re.search(r"<NO\.SEQ>([\d.]+)|</BIB\.INSTANCE>", head)
    numbers = re.findall(r"\d+", sequence[1] or "") if sequence else []
    return "<DOC.MAIN.PUB" in head, tuple(map(int, numbers))


def read_formex(file_contents: Sequence[bytes]) -> Document:
    """Read one act from its main file and any of its annex and descriptor files, given in any order."""
    roots = sorted(map(parse_xml, file_contents), key=_parse_sequence_number)
    parts = [root for root in roots if root.tag != "DOC"]
    descriptor = next((root for root in roots if root.tag == "DOC"), None)
    if not any(root.tag in _MAIN_ROOT_TAGS for root in parts):
        description = "an annex" if parts else "only an act's descriptor"
        raise InputError(f"this is {description}; the act's main file must be in the same directory or archive")
    parts.sort(key=lambda root: root.tag not in _MAIN_ROOT_TAGS)
    _mark_deletion_ends(parts[0])
    flattener = Flattener(_get_role)
    flattener.flatten_trees(parts)
    listed_count = 0 if descriptor is None else len(descriptor.findall(".//REF.PHYS"))
    included_count = sum(
        inclusion.get("TYPE") == "FORMEX.DOC"
        for part in parts
        for inclusion in part.iterfind("BIB.INSTANCE/INCLUSIONS/*")
    )
    missing_count = listed_count + included_count - len(parts)
    gaps = [f"{format_count(missing_count, 'file')} of its annexes not found"] if missing_count > 0 else []
    return flattener.build_document("Formex", _extract_metadata(parts[0], descriptor), gaps)


def _parse_sequence_number(root: Element) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", root.findtext("BIB.INSTANCE/NO.SEQ") or "")]


def _get_role(element: Element) -> Role:
    tag, parent = element.tag, element.getparent()
    if not isinstance(tag, str):
        return _get_instruction_role(element)
    if parent is None:
        # A file that an annex includes, such as a quoted annex, has a sequence number below that of the annex.
        is_included = len(_parse_sequence_number(element)) > 2
        is_annex = len(_parse_sequence_number(element)) == 2 or tag not in _MAIN_ROOT_TAGS
        return Role("quote") if is_included else Role("block", "annex" if is_annex else "")
    if tag in ("QUOT.START", "QUOT.END"):
        code = element.get("CODE", "")
        return Role("inline", text=chr(int(code, 16)) if re.fullmatch("[0-2][0-9A-Fa-f]{3}", code) else '"')
    if tag == "HT":
        return _ROLE_BY_HIGHLIGHT_TYPE.get(element.get("TYPE", ""), INLINE)
    if tag in _FORMULA_TAGS:
        padding = " " * (element.get("TYPE") == "OUTLINE")
        return Role("formula", text=padding + format_formex_formula(element) + padding)
    if tag == "NOTE":
        return Role("note")
    if tag == "INCL.ELEMENT":
        return METADATA if element.get("TYPE") == "FORMEX.DOC" else Role("image")
    if tag in _NUMBER_TAG_BY_ITEM_TAG and parent.tag not in ("CONSID", "TI"):
        return Role("item", text=_extract_item_number(element.find(_NUMBER_TAG_BY_ITEM_TAG[tag])))
    if tag in _NUMBER_TAG_BY_ITEM_TAG.values():
        grandparent = parent.getparent()
        return Role("number") if grandparent is not None and grandparent.tag in ("CONSID", "TI") else METADATA
    if tag == "ITEM" and element.find("NP") is None:
        return Role("item", text="—" if parent.get("TYPE") != "NONE" else "")
    if tag == "P" and parent.tag == "DEFINITION" and element.getprevious() is None:
        return Role("spaced")
    return _get_title_role(element, parent) or _ROLES.get(tag, BLOCK)


def _get_title_role(element: Element, parent: Element) -> Role | None:
    if element.tag == "TITLE" and parent.tag in ("CONS.DOC", *_MAIN_ROOT_TAGS):
        is_annex = len(_parse_sequence_number(parent)) > 1
        return Role("heading") if is_annex else Role("block", "title")
    if element.tag == "TITLE" and parent.tag in ("ANNEX", "CONS.ANNEX"):
        return Role("heading")
    grandparent = parent.getparent()
    if parent.tag == "TITLE" and grandparent is not None and grandparent.tag == "DIVISION":
        return Role("number" if element.tag == "TI" else "heading")
    if element.tag == "CONTENTS" and parent.getparent() is None and parent.tag in _MAIN_ROOT_TAGS:
        return Role("block", "body" if len(_parse_sequence_number(parent)) < 2 else "")
    return None


def _get_instruction_role(instruction: Element) -> Role:
    """Return the role of a processing instruction. A consolidated text encloses deleted text in a pair of them."""
    target = getattr(instruction, "target", "")
    if target == "CLG.MDFO" and instruction.get("ACTION") == "DELETED":
        return Role("deleted_start")
    return Role("deleted_end") if instruction.get("ACTION") == "DELETED" else METADATA


def _mark_deletion_ends(root: Element) -> None:
    """Copy ACTION="DELETED" from each opening processing instruction to its closing one, which lacks it."""
    instructions = list(root.iter(etree.ProcessingInstruction))
    closing_ids = {instruction.get("IDREF") for instruction in instructions if instruction.get("ACTION") == "DELETED"}
    for instruction in instructions:
        if instruction.get("ID") in closing_ids:
            instruction.text = 'ACTION="DELETED"'


def _extract_item_number(number: Element | None) -> str:
    if number is None:
        return ""
    marks = "".join(_get_role(mark).text for mark in number.iter("QUOT.START"))
    return marks + extract_text(number)


def _extract_metadata(root: Element, descriptor: Element | None) -> DocumentMetadata:
    instance = root.find(".//BIB.INSTANCE")
    if instance is None:
        return DocumentMetadata(country="EU")
    metadata = DocumentMetadata(country="EU", language=instance.findtext("LG.DOC") or "")
    if (consolidation := root.find("INFO.CONSLEG")) is not None:
        base_path = "CONS.DOC/FAM.COMP/BIB.DATA/"
        return replace(
            metadata,
            identifiers=(root.findtext(base_path + "NO.CELEX") or "",),
            date=parse_iso_date(root.findtext(base_path + "DATE")),
            gazette=_format_journal_issue(root.find(base_path + "BIB.INSTANCE.CONS/DOCUMENT.REF.CONS")),
            version=parse_iso_date(consolidation.get("START.DATE") or instance.findtext("DATE")),
        )
    metadata = replace(
        metadata,
        date=parse_iso_date(instance.findtext("DATE")),
        gazette=_format_journal_issue(instance.find("DOCUMENT.REF")),
        published=None if descriptor is None else parse_iso_date(descriptor.findtext(".//PUBLICATION.REF/DATE")),
        is_bill=root.tag == "CORR",
    )
    if descriptor is None:
        return metadata
    letter = _CELEX_LETTERS.get((descriptor.findtext(".//LEGAL.VALUE") or "")[:3])
    year, number = (instance.findtext(f"NO.DOC/{name}") or "" for name in ("YEAR", "NO.CURRENT"))
    is_framework = "FRAMW" in (descriptor.findtext(".//LEGAL.VALUE") or "")
    celex = f"3{year}{'F' if is_framework else letter}{number:0>4}" if letter and number else ""
    eli = descriptor.find(".//NO.ELI")
    return replace(metadata, identifiers=(celex,), eli="" if eli is None else eli.get("ID", ""))


def _format_journal_issue(reference: Element | None) -> str:
    """Format an issue such as "L 119/2016". Since October 2023 each act is a separate issue with the act's number."""
    if reference is None or not (series := reference.findtext("COLL")):
        return ""
    if number := reference.findtext("NO.OJ"):
        return f"{series} {number.lstrip('0')}/{reference.findtext('YEAR')}"
    year, number = (reference.findtext(f"NO.DOC/{name}") for name in ("YEAR", "NO.CURRENT"))
    return f"{series} {number}/{year}" if number else ""
