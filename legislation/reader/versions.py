"""Detects that a text is a consolidated version of an act, and finds the version's date."""

import datetime
import re

from legislation.dates import parse_iso_date
from legislation.formats.document import DocumentMetadata
from legislation.jurisdiction import Jurisdiction
from legislation.language import Language

_VERSION_LINE_WINDOW_LENGTH = 600


def find_version_line(jurisdiction: Jurisdiction, text: str) -> re.Match[str] | None:
    """Return the line near the start of `text` that states the date of a consolidated version."""
    return _search_pattern(jurisdiction, "stated", text[:_VERSION_LINE_WINDOW_LENGTH])


def find_version_date(jurisdiction: Jurisdiction, language: Language, text: str) -> datetime.date | None:
    """Return the version date that a consolidated `text` prints near its start."""
    if not (match := find_version_line(jurisdiction, text)):
        return None
    if "date" in match.groupdict():
        return next(iter(language.find_dates(match["date"])), None)
    return parse_iso_date(match["year"] + match["month"] + match["day"])


def find_revision_date(jurisdiction: Jurisdiction, text: str, metadata: DocumentMetadata) -> datetime.date | None:
    """Return the date of the last update in `metadata`, if `text` is a revised text and not the act as passed."""
    update_date, publication_date = metadata.updated, metadata.date
    if not update_date or (publication_date and update_date < publication_date):
        return None
    has_revised_layout = update_date != publication_date and _search_pattern(jurisdiction, "layout", text)
    return update_date if has_revised_layout or has_amendment_marks(jurisdiction, text) else None


def has_amendment_marks(jurisdiction: Jurisdiction, text: str) -> bool:
    """Return whether `text` has the marks with which a publisher encloses amended wording."""
    return bool(_search_pattern(jurisdiction, "amendment_mark", text))


def _search_pattern(jurisdiction: Jurisdiction, name: str, text: str) -> re.Match[str] | None:
    pattern = jurisdiction.consolidation.get(name)
    return re.search(pattern, text, re.MULTILINE) if pattern else None
