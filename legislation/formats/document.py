"""The result type of every format reader."""

import datetime
import re
from dataclasses import dataclass, field

from legislation.formats.links import Anchor
from legislation.structure.lines import Line

# A line that consists of this character and a page number is the placeholder for an unreadable page.
UNREAD_PAGE_MARKER = "\ufdd0"
# The version date in the ELI of a consolidated text.
CONSOLIDATION_DATE_PATTERN = re.compile(r"/consolid\w+/(\d{8})", re.IGNORECASE)


@dataclass(frozen=True)
class DocumentMetadata:
    """The metadata that a file declares for its act. `identifiers` holds keys, ELIs and similar strings."""

    identifiers: tuple[str, ...] = ()
    title: str = ""
    date: datetime.date | None = None
    language: str = ""
    country: str = ""
    gazette: str = ""
    # The date from which a consolidated text applies, and the publisher's IRI for the text.
    version: datetime.date | None = None
    eli: str = ""
    # A bill's title cites the acts that it would amend, so those citations must not be used to identify it.
    is_bill: bool = False
    # The date of the gazette issue. `date` is that of the act, which can be earlier.
    published: datetime.date | None = None
    # The date of the last change to the file. It dates a version only if the text shows that it was revised.
    updated: datetime.date | None = None


@dataclass(frozen=True)
class Document:
    """A file's content: `lines` if markup defines the structure, and otherwise plain `text`.

    `source_text` is all of the file's text except `boilerplate` (page headers, footers and navigation). It is
    extracted independently of `lines` and `text`, so that their coverage can be measured against it.
    """

    format: str
    source_text: str
    text: str = ""
    lines: list[Line] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)
    metadata: DocumentMetadata = DocumentMetadata()
    anchors: list[Anchor] = field(default_factory=list)
    boilerplate: str = ""
    gaps: tuple[str, ...] = ()
    pages_without_text: tuple[int, ...] = ()
    # Any web page can mention a law, so a generic page is accepted as an act only if it has articles.
    requires_articles: bool = False
