"""Reader for the XML format of gesetze-im-internet.de, in which each provision is a `norm` element."""

import re

from legislation.dates import parse_iso_date
from legislation.errors import InputError
from legislation.formats.document import Document, DocumentMetadata
from legislation.formats.element_tree import Element, extract_text, parse_xml
from legislation.formats.flattening import Flattener
from legislation.formats.roles import BLOCK, INLINE, METADATA, SUBSCRIPT, SUPERSCRIPT, Role

_ROLES = {
    **dict.fromkeys(("B", "I", "U", "F", "NB", "SP", "small", "FnR"), INLINE),
    # The publisher's editorial notes are in `fussnoten`; the act's own are in `Footnotes`.
    **dict.fromkeys(("fussnoten", "FnArea", "DT"), METADATA),
    **dict.fromkeys(("IMG", "FILE"), Role("image")),
    **dict.fromkeys(("titel", "gliederungstitel"), Role("heading")),
    "BR": Role("spaced"),
    "SUP": SUPERSCRIPT,
    "SUB": SUBSCRIPT,
    "Footnote": Role("note"),
    "row": Role("row"),
    "entry": Role("cell"),
    "langue": Role("block", "title"),
}
# The first pattern that matches the label of a `norm` gives its kind of provision.
_KIND_BY_LABEL = {
    r"^(?:§|Art(?:ikel|\.)?) ?\d+ ?[a-z]*$": "article",
    r"^(?:Anlage|Anhang)": "annex",
    r"^Inhalts": "contents",
    r"^(?:Eingangsformel|Präambel)": "preamble",
    r"^Schlu(?:ss|ß)formel": "signature",
    r"\bBuch\b": "book",
    r"\bTeil\b": "part",
    r"\bKapitel\b": "chapter",
    r"\b(?:Unter)?[Tt]itel\b": "division",
    r"[Aa]bschnitt\b": "section",
}
_UNNUMBERED_KINDS = ("contents", "preamble", "signature")
_GAZETTE_REFERENCE = re.compile(r"BGBl\.? I (\d{4}), (?:Nr\. )?(\d+)(?:, (\d+))?(?!\w)")


def read_german_xml(data: bytes) -> Document:
    root = parse_xml(data)
    if (header := root.find("norm/metadaten")) is None:
        raise InputError("this gesetze-im-internet XML has no norm element")
    flattener = Flattener(_get_role)
    flattener.flatten_trees([root])
    gazette = " ".join(extract_text(header.find(f"fundstelle/{name}")) for name in ("periodikum", "zitstelle"))
    reference = _GAZETTE_REFERENCE.match(gazette)
    is_amended = any(re.search("(?i)änder|neugefasst", extract_text(note)) for note in header.iter("standkommentar"))
    title, short_title = (extract_text(header.find(name)).rstrip(" ,") for name in ("langue", "kurzue"))
    short_names = " - ".join(filter(None, (short_title, extract_text(header.find("amtabk")))))
    metadata = DocumentMetadata(
        identifiers=("/".join(filter(None, ("de/bgbl", *reference.groups()))),) if reference else (),
        title=f"{title} ({short_names})" if short_names else title,
        date=parse_iso_date(header.findtext("ausfertigung-datum")),
        language="de",
        country="DE",
        gazette=gazette.strip(),
        # The file states no date from which the text applies, only the date on which it was generated.
        version=parse_iso_date(root.get("builddate", "")[:8]) if is_amended else None,
    )
    return flattener.build_document("gesetze-im-internet XML", metadata)


def _get_role(element: Element) -> Role:
    tag, parent = element.tag, element.getparent()
    if not isinstance(tag, str) or parent is None:
        return BLOCK if parent is None else METADATA
    if tag == "norm":
        return _get_norm_role(element)
    if tag == "DD":
        previous = element.getprevious()
        return Role("item", text=extract_text(previous) if previous is not None and previous.tag == "DT" else "")
    if parent.tag in ("metadaten", "gliederungseinheit") and tag != "gliederungseinheit":
        return _ROLES.get(tag, METADATA)
    return _ROLES.get(tag, BLOCK)


def _get_norm_role(norm: Element) -> Role:
    unit_label = extract_text(norm.find("metadaten/enbez"))
    label = unit_label or extract_text(norm.find("metadaten/gliederungseinheit/gliederungsbez"))
    # A label of another kind, such as the range "§§ 3 bis 7", must not continue the previous article.
    kinds = (kind for pattern, kind in _KIND_BY_LABEL.items() if re.search(pattern, label))
    kind = next(kinds, "section" if label else "")
    return Role("block", kind, "" if kind in _UNNUMBERED_KINDS else label)
