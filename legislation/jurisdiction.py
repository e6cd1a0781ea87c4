"""Jurisdictions, loaded from the TOML files in `jurisdictions/`, and the IRIs of their acts."""

import datetime
import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct, convert, field

from legislation.errors import UsageError
from legislation.lazy_mapping import LazyMapping
from legislation.model import Address
from ontology.identifiers import DEFAULT_BASE_IRI, ActId, encode_iri_segment, split_version_key

_DATA_DIRECTORY = Path(__file__).parent / "jurisdictions"
_LATIN_SUFFIXES = str.maketrans("ΑΒΓΔΕ", "ABCDE")


class Jurisdiction(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """The conventions of one jurisdiction. docs/development/extending.md documents the TOML keys."""

    code: str | None = field(name="code")
    name: str = field(name="name")
    paragraph_patterns: list[str] = field(name="paragraph")
    authority_code: str = field(name="authority_code", default="")
    languages: list[str] = field(name="languages", default_factory=list)
    types: dict[str, dict[str, Any]] = field(name="types", default_factory=dict)
    headers: list[dict[str, Any]] = field(name="headers", default_factory=list)
    identifiers: list[dict[str, str]] = field(name="identifiers", default_factory=list)
    subdivisions: dict[str, str] = field(name="subdivisions", default_factory=dict)
    provision_terms: dict[str, str] = field(name="terms", default_factory=dict)
    series: dict[str, str] = field(name="series", default_factory=dict)
    gazette: dict[str, str] = field(name="gazette", default_factory=dict)
    page_patterns: dict[str, str] = field(name="pages", default_factory=dict)
    consolidation: dict[str, str] = field(name="consolidation", default_factory=dict)
    citation_styles: list[str] = field(name="cited_by", default_factory=lambda: ["number"])
    named_acts: dict[str, dict[str, Any]] = field(name="named", default_factory=dict)
    dated_citation_patterns: dict[str, str] = field(name="dated", default_factory=dict)
    dated_citation_keyword_pattern: str = field(name="dated_words", default="(?!)")
    form_fragments: dict[str, str] = field(name="fragments", default_factory=dict)
    short_title_patterns: list[str] = field(name="short_titles", default_factory=list)
    iri_defaults: dict[str, str] = field(name="iri_defaults", default_factory=dict)
    country_codes: list[str] = field(name="country_codes", default_factory=list)
    keyword_pattern: str = field(name="signs", default="")
    act_start_pattern: str = field(name="opening", default="")
    enactment_date_pattern: str = field(name="enactment_date", default="")
    article_pattern: str = field(name="article", default="")
    editorial_mark: str = field(name="editorial_mark", default="")
    missing_break: str = field(name="missing_break", default="")
    single_line_break: str = field(name="single_line_break", default="")
    heading_above: bool = field(name="heading_above", default=False)
    lists_are_paragraphs: bool = field(name="lists_are_paragraphs", default=False)
    title_has_date: bool = field(name="title_has_date", default=False)
    has_recitals: bool = field(name="has_recitals", default=False)
    lower_case_numbers: bool = field(name="lower_case_numbers", default=False)
    iri_suffix: str = field(name="iri_ending", default="")
    suffixed_iri_template: str = field(name="suffixed_iri", default="")
    iri_suffix_pattern: str = field(name="iri_tail", default="")
    generated_base_iri: str = field(name="minted_base", default="")

    @property
    def has_shared_keys(self) -> bool:
        """Whether acts are cited by date and not by number, so that several acts can have one key."""
        return "date" in self.citation_styles and "number" not in self.citation_styles

    def build_act_iri(self, act: ActId, **eli_parts: str) -> str | None:
        """Return the IRI of `act`, or None if its template needs a component that is not in `eli_parts`."""
        if act.suffix:
            return self.suffixed_iri_template.format(key=encode_iri_segment(act.key))
        if act.jurisdiction == "EU" and act.name:
            return f"{DEFAULT_BASE_IRI}act/{act.key}"
        table = self.types.get(act.type) or self.types.get("other", {})
        if "iri_since" in table and (act.year < table["iri_since"] or act.name):
            return f"{DEFAULT_BASE_IRI}act/{act.key}"
        parts = {"year": act.year, "number": act.number, "name": encode_iri_segment(act.name), "key": act.key}
        if act.day:
            month, day = map(int, act.day.split("-"))
            parts |= {"day": f"{month:02}/{day:02}", "unpadded_day": f"{month}/{day}"}
        try:
            template: str = (act.name and self.types.get("other", {}).get("named_iri")) or table["iri"]
            return template.format_map(self.iri_defaults | eli_parts | parts) + self.iri_suffix
        except KeyError:
            return None

    def build_version_iri(self, act_iri: str, version_date: datetime.date) -> str:
        """Return the IRI of the act's text as consolidated on `version_date`."""
        suffix = self.consolidation.get("iri_ending", "/{day}").format(day=version_date)
        return act_iri.removesuffix(self.consolidation.get("replaces", "")) + suffix

    def build_provision_iri(self, act_iri: str, address: Address) -> str:
        """Return the IRI of the provision at `address` in the act `act_iri`."""
        segments = []
        for kind, number in address:
            if self.lower_case_numbers:
                # A Greek text cites Article 4a of a directive as 4α.
                number = number.translate(_LATIN_SUFFIXES).lower()
            segments.append(self.subdivisions.get(kind, f"/{kind}/{{}}").format(encode_iri_segment(number)))
        stem = re.sub(self.iri_suffix_pattern, "", act_iri) if self.iri_suffix_pattern else act_iri
        return stem + "".join(segments) + act_iri[len(stem) :]


# Used for an act whose jurisdiction cannot be detected.
UNKNOWN_JURISDICTION = Jurisdiction(None, "unknown", [r"(?P<label>\d{1,3})\.", r"\((?P<label>\d{1,3})\)"])


@cache
def load_jurisdictions() -> Mapping[str, Jurisdiction]:
    """Return every jurisdiction, by upper-case code. A jurisdiction's file is read when it is first accessed."""
    return LazyMapping(sorted(path.stem.upper() for path in _DATA_DIRECTORY.glob("*.toml")), _read_jurisdiction)


def _read_jurisdiction(code: str) -> Jurisdiction:
    table = tomllib.loads((_DATA_DIRECTORY / f"{code.lower()}.toml").read_text("utf-8"))
    return convert({**table, "code": code}, Jurisdiction)


def get_jurisdiction(code: str | None) -> Jurisdiction:
    """Return the jurisdiction for `code`, or `UNKNOWN_JURISDICTION` for None. Raise `UsageError` if it is unknown."""
    if code is None:
        return UNKNOWN_JURISDICTION
    try:
        return load_jurisdictions()[code.strip().upper()]
    except KeyError as error:
        known_codes = ", ".join(load_jurisdictions())
        raise UsageError(f"unknown jurisdiction {code!r}; use one of {known_codes}") from error


def derive_iri_from_key(key: str) -> str:
    """Return the IRI of the act `key`, or "" if the key does not determine one."""
    original_key, version_date = split_version_key(key)
    act = ActId.parse(original_key)
    jurisdiction = load_jurisdictions().get(act.jurisdiction) if act else None
    if not (act and jurisdiction and (iri := jurisdiction.build_act_iri(act))):
        return ""
    return jurisdiction.build_version_iri(iri, version_date) if version_date else iri


def find_enacting_key(key: str, date: datetime.date | None = None) -> str | None:
    """Return the key of the act that enacted the code `key`, or None if `key` is not a code or the act is unknown.

    A code that can be re-enacted under the same name needs the `date` at which it is cited.

    >>> find_enacting_key("it/code/civile"), find_enacting_key("gr/code/penal", datetime.date(2020, 1, 1))
    ('it/rd/1942/262', 'gr/law/2019/4619')
    """
    entry = _get_code_entry(key)
    keys = [act_key for since, act_key in entry.get("enactments", {}).items() if date and since <= date.isoformat()]
    return (keys[-1] if keys else entry.get("enacted_as")) or None


def list_enacting_keys(key: str) -> list[str]:
    """Return the keys of all acts that have enacted the code `key`."""
    entry = _get_code_entry(key)
    return list(filter(None, (entry.get("enacted_as"), *entry.get("enactments", {}).values())))


def _get_code_entry(key: str) -> dict[str, Any]:
    act = ActId.parse(key) if "/code/" in key else None
    jurisdiction = load_jurisdictions().get(act.jurisdiction) if act else None
    return jurisdiction.named_acts.get(act.name, {}) if act and jurisdiction else {}
