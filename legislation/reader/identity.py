"""Identifies an act from its header or its metadata."""

import datetime
import re
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from legislation.citations.national_acts import find_national_citations
from legislation.citations.numbered_acts import find_numbered_citations
from legislation.dates import parse_iso_date
from legislation.formats.document import CONSOLIDATION_DATE_PATTERN, DocumentMetadata
from legislation.jurisdiction import Jurisdiction, load_jurisdictions
from legislation.language import Language
from legislation.language_jurisdictions import get_act_type_keywords
from legislation.reader.versions import find_version_line
from legislation.structure import HEADING_MARK
from ontology.identifiers import CELEX_SUFFIX, ActId, split_version_key

# In the text of a single act, a header after this offset is a citation.
HEADER_WINDOW_LENGTH = 4000

_SERIAL = re.compile(r"\((\d\d?)\)")
_CELEX = re.compile(rf"(?:^|EUR-Lex - |CELEX:|Document )(3\d{{4}}[LRDF]\d{{4}}{CELEX_SUFFIX})(?!\w)", re.MULTILINE)


@dataclass(frozen=True)
class ActHeader:
    """The words that start an act and state its type and number.

    A header on its own line above the title is a banner, and ends at `banner_end`. Any other header is part of the
    title, and has `banner_end` equal to `start`.
    """

    start: int
    banner_end: int
    type: str | None = None
    number: int | None = None
    year: int | None = None
    day: str = ""
    # The number of an act that is not cited by number and year, such as a ministerial decision.
    protocol: str = ""
    # The act's serial number in the issue, and whether the header is valid only if that continues the sequence.
    serial: int | None = None
    needs_serial: bool = False
    # As in `ActId`.
    name: str = ""
    # Whether other states start their acts with the same words.
    is_shared: bool = False


@dataclass(frozen=True)
class ActIdentity:
    """An act's identifier, the named parts of its ELI, and the date of its consolidated version, if any."""

    id: ActId
    eli_parts: dict[str, str] = field(default_factory=dict)
    version: datetime.date | None = None


def find_headers(text: str, language: Language, jurisdiction: Jurisdiction) -> list[ActHeader]:
    """Return every header in `text`, in order."""
    folded_text = language.fold_text(text)
    candidates = [
        replace(header, is_shared=True) if rule.get("shared") else header
        for rule, pattern in _compile_header_rules(language, jurisdiction)
        for match in pattern.finditer(text if rule.get("exact_case") else folded_text)
        if (header := _parse_header(match, rule, language, jurisdiction))
    ]
    headers: list[ActHeader] = []
    for header in sorted(candidates, key=lambda header: header.start):
        last = headers[-1] if headers else None
        if not last or header.start > last.banner_end + 1 or last.start == last.banner_end < header.start:
            headers.append(header)
        elif header.start >= last.banner_end and header.type:
            # A serial number, or a section heading such as "ΑΠΟΦΑΣΕΙΣ", directly precedes the act's header.
            headers[-1] = replace(header, serial=header.serial or last.serial)
    return headers


def find_main_header(text: str, language: Language, jurisdiction: Jurisdiction) -> ActHeader | None:
    """Return the header of a `text` that contains one act. A match after the enacting formula is a citation."""
    text_start = text[:HEADER_WINDOW_LENGTH]
    if not (headers := find_headers(text_start, language, jurisdiction)):
        return None
    header = headers[0]
    formula = re.search(language.structure["formula"], text_start, re.MULTILINE)
    if formula and formula.start() < header.start:
        return None
    # A proposal or a corrigendum has no number of its own in its title, only that of the act that it changes.
    first_line_end = text_start.find("\n", header.start)
    title_start = text_start[: first_line_end if first_line_end > 0 else None]
    if any(has_title_keyword(title_start, kind, language) for kind in ("proposal", "corrigendum")):
        return None
    return None if is_citation(text_start, header, language) else header


def has_title_keyword(text: str, kind: str, language: Language) -> bool:
    """Return whether a line of `text` starts with the word for `kind`, which is "proposal" or "corrigendum"."""
    keyword = language.fold_pattern(language.structure.get(kind, "(?!)"))
    return bool(re.search(rf"(?m)^(?:{HEADING_MARK})?{keyword}", language.fold_text(text)))


def is_citation(text: str, header: ActHeader, language: Language) -> bool:
    """Return whether `header` is the act that a title transposes or amends, at the start of a wrapped line."""
    previous_word = "".join(text[max(0, header.start - 40) : header.start].split()[-1:])
    first_word = text[header.start : header.start + 40].removeprefix(HEADING_MARK).split()[0]
    relations = "|".join(language.relations.get(name, "(?!)") for name in ("amending", "repealing", "basing"))
    return any(
        (word.islower() and language.fold_text(word) in language.folded_stop_words)
        or re.fullmatch(language.fold_pattern(relations), language.fold_text(word))
        for word in (previous_word, first_word)
    )


def find_declared_identity(metadata: DocumentMetadata, text: str) -> ActIdentity | None:
    """Return the identity that the publisher declared in `metadata` or above the title in `text`."""
    celex_numbers = [match[1] for match in _CELEX.finditer(f"{metadata.title}\n{text[:300]}")]
    for identifier in (*metadata.identifiers, *celex_numbers):
        if identity := parse_identity(identifier):
            return identity
    for jurisdiction in load_jurisdictions().values():
        if (match := find_version_line(jurisdiction, text)) and "celex" in match.groupdict():
            return parse_identity(f"3{match['celex']}")
    return None


@lru_cache(maxsize=10_000)
def parse_identity(identifier: str) -> ActIdentity | None:
    """Parse an `identifier`, which is a key, an ELI or a publisher's URL. Return None if it names no act."""
    key, version = split_version_key(identifier)
    if (act := ActId.parse(key)) and act.jurisdiction in load_jurisdictions():
        return ActIdentity(act, version=version)
    for code, jurisdiction in load_jurisdictions().items():
        for rule in jurisdiction.identifiers:
            if match := re.search(rule["pattern"], identifier, re.IGNORECASE):
                groups = {field: value.lower() for field, value in match.groupdict().items() if value}
                year, number = int(groups.get("year", 0)), int(groups.get("number", 0))
                day = groups.get("day", "").replace("/", "-")
                act = ActId(code, rule.get("type") or groups["type"], year, number, day, groups.get("name", ""))
                consolidated = CONSOLIDATION_DATE_PATTERN.search(identifier)
                version = parse_iso_date(consolidated[1] if consolidated else groups.get("version"))
                return ActIdentity(act, groups, version)
    return None


@cache
def _compile_header_rules(
    language: Language, jurisdiction: Jurisdiction
) -> list[tuple[dict[str, str], re.Pattern[str]]]:
    type_pattern = "(?:" + ("|".join(get_act_type_keywords(jurisdiction, language).values()) or "(?!)") + ")"
    author_pattern = f"(?:{language.structure.get('eu_author', '(?!)')})"
    return [
        (rule, re.compile(pattern if rule.get("exact_case") else language.fold_pattern(pattern), re.M))
        for rule in jurisdiction.headers
        for pattern in [rule["pattern"].replace("{cited}", type_pattern).replace("{eu_author}", author_pattern)]
    ]


def _parse_header(
    match: re.Match[str], rule: dict[str, str], language: Language, jurisdiction: Jurisdiction
) -> ActHeader | None:
    groups, kind = match.groupdict(), rule.get("type")
    start, banner_end = match.span("banner") if "banner" in groups else (match.start(),) * 2
    if "citation" in groups:
        text = f"{groups['citation']} {groups.get('late_number', '')}"
        citations = [*find_national_citations(text, language, jurisdiction)] or find_numbered_citations(text, language)
        if not citations or citations[0].start or not citations[0].acts:
            return None
        act = citations[0].acts[0]
        return ActHeader(start, banner_end, act.type, act.number, act.year, act.day, name=act.name)
    number = int(groups["number"]) if groups.get("number") else None
    if dates := language.find_dates(groups.get("date") or ""):
        day = "" if number else f"{dates[0]:%m-%d}"
        return ActHeader(start, banner_end, kind, number, dates[0].year, day)
    year = int(groups["year"]) if groups.get("year") else None
    protocol = (groups.get("protocol") or "").strip(" .:")
    serial = _SERIAL.search(match.string, max(0, start - 5), banner_end)
    serial_number, needs_serial = int(serial[1]) if serial else None, "needs_serial" in rule
    if needs_serial and not serial:
        return None
    return ActHeader(start, banner_end, kind, number, year, "", protocol, serial_number, needs_serial)
