"""The domain model: acts, their provisions, and the mentions found in them."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from ontology.identifiers import LOCAL_KEY_PREFIX

MentionType = Literal["person", "organization", "gpe", "landmark", "legislation", "document"]
# The path of a provision within its act, such as (("article", "4"), ("paragraph", "2")).
type Address = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Provision:
    """One structural unit of an act, such as an article, a paragraph or a point.

    Attributes:
        address: The path within the act, as (kind, number) pairs from the outermost unit to this one.
        label: The normalized number, such as "1" or "1.2(a)".
        heading: The heading, or "".
        text: The provision's text, without its heading and without the text of its children.
        number: The number as printed, such as "Art. 1er." or "(a)".
        links: The publisher's hyperlinks in `text`, as (start offset, end offset, URL).
    """

    address: Address
    label: str = ""
    heading: str = ""
    text: str = ""
    number: str = ""
    links: tuple[tuple[int, int, str], ...] = ()

    @property
    def kind(self) -> str:
        """The type of the provision, such as "article" or "paragraph"."""
        return self.address[-1][0]


class Passage(NamedTuple):
    """A unit of text in an act: the text or the heading of one provision."""

    address: Address
    text: str
    links: tuple[tuple[int, int, str], ...] = ()

    @property
    def kind(self) -> str:
        return self.address[-1][0]


def get_heading_address(provision: Provision) -> Address:
    """Return the address of the passage that holds the heading of `provision`."""
    return (*provision.address, ("heading", "1"))


@dataclass(frozen=True, slots=True)
class Coverage:
    """How much of a source file's text is present in the acts that were read from it.

    Attributes:
        file: The name of the source file.
        format: The detected file format, such as "PDF" or "Formex".
        words: The number of words in the file, excluding those counted in `furniture`.
        kept: The number of those words that are present in the acts.
        furniture: The number of words removed as page headers, footers and other boilerplate.
        pages_without_text: The 1-based numbers of the PDF pages from which no text could be read.
    """

    file: str
    format: str
    words: int
    kept: int
    furniture: int
    pages_without_text: tuple[int, ...] = ()

    @property
    def share_kept(self) -> float:
        """The ratio of `kept` to `words`, or 1.0 if the file has no words."""
        return self.kept / self.words if self.words else 1.0


@dataclass(frozen=True, slots=True)
class Act:
    """One act in one language and version.

    Attributes:
        iri: The IRI of the act in the graph.
        key: The short identifier, such as "32016R0679" or "gr/law/2014/4261".
        title: The title.
        language: The two-letter language code.
        jurisdiction: The jurisdiction code, such as "EU" or "GR", or None if unknown.
        type: The act type, such as "law" or "dir", or None if unknown.
        date: The date of the act, or None if unknown.
        provisions: The provisions in document order.
        number: The number of the act, or None.
        gazette: The gazette issue that published the act, such as "L 119/2016", or None.
        version: For a consolidated text, the date from which it applies.
        consolidates: For a consolidated text, the key of the original act.
        consolidates_iri: For a consolidated text, the IRI of the original act.
        same_as: The publisher's IRI for the act, if it differs from `iri`.
        gaps: One message for each part of the act that is missing from this copy.
        coverage: Word counts for the source file, or None.
        published: The date of publication in the gazette, or None if the file does not state it.
        article_iris: For a consolidated text, the publisher's IRIs of the versions of its articles.
    """

    iri: str
    key: str
    title: str
    language: str
    jurisdiction: str | None
    type: str | None
    date: datetime.date | None
    provisions: tuple[Provision, ...]
    number: str | None = None
    gazette: str | None = None
    version: datetime.date | None = None
    consolidates: str | None = None
    consolidates_iri: str | None = None
    same_as: str | None = None
    gaps: tuple[str, ...] = ()
    coverage: Coverage | None = field(default=None, compare=False)
    published: datetime.date | None = None
    article_iris: tuple[str, ...] = ()

    def particulars(self) -> dict[str, Any]:
        """Return the act's metadata.

        Returns:
            Every field except `provisions` and `coverage`, as JSON-compatible values.
        """
        return {
            "iri": self.iri,
            "key": self.key,
            "title": self.title,
            "language": self.language,
            "jurisdiction": self.jurisdiction,
            "type": self.type,
            "number": self.number,
            "date": self.date.isoformat() if self.date else None,
            "gazette": self.gazette,
            "published": self.published.isoformat() if self.published else None,
            "version": self.version.isoformat() if self.version else None,
            "consolidates": self.consolidates,
            "consolidates_iri": self.consolidates_iri,
            "same_as": self.same_as,
            "gaps": list(self.gaps),
        }

    def passages(self) -> Iterator[Passage]:
        """Iterate over the act's text in document order.

        Yields:
            A passage for each non-empty heading and each non-empty provision text.
        """
        for provision in self.provisions:
            if provision.heading:
                yield Passage(get_heading_address(provision), provision.heading)
            if provision.text:
                yield Passage(provision.address, provision.text, provision.links)

    def with_points_inline(self) -> Iterator[Provision]:
        """Iterate over the provisions down to paragraph level, omitting deleted text.

        Yields:
            Each provision, with its points and subparagraphs appended to its `text` as printed.
        """
        parent: Provision | None = None
        lines: list[str] = []
        for provision in (*self.provisions, None):
            if provision and provision.kind in ("point", "subparagraph"):
                lines.append(f"{provision.number} {provision.text}".strip())
                continue
            if parent:
                yield replace(parent, text="\n".join(filter(None, (parent.text, *lines))))
            parent, lines = provision if provision and provision.kind != "deleted" else None, []

    @property
    def is_identified(self) -> bool:
        """False if the text does not identify the act, in which case `iri` is generated locally."""
        return not self.key.startswith(LOCAL_KEY_PREFIX)

    @property
    def is_directive(self) -> bool:
        """Whether the act is an EU directive."""
        return (self.jurisdiction, self.type) == ("EU", "dir")


class CitedSubdivision(NamedTuple):
    """A cited paragraph or point of an article. Either `paragraph` or `point` can be ""."""

    paragraph: str
    point: str
    iri: str


@dataclass(frozen=True, slots=True)
class Link:
    """One target of a mention.

    A citation's link also has the `key` and the IRI (`act`) of the cited act, and may have an `article` and `parts`
    of it. `relations` lists the relations that the text asserts, each with the key of its subject act; None means
    the citing act.
    """

    iri: str
    method: str
    score: float
    key: str | None = None
    article: str | None = None
    act: str = ""
    parts: tuple[CitedSubdivision, ...] = ()
    relations: tuple[tuple[str, str | None], ...] = ()


@dataclass(frozen=True, slots=True)
class Mention:
    """A typed span of text. Offsets are in code points, and `end` is exclusive."""

    start: int
    end: int
    type: MentionType
    links: tuple[Link, ...] = ()
