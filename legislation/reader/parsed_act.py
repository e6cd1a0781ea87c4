"""An act whose provisions are parsed, and the logic that determines its date, key and IRI."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from legislation.formats.document import UNREAD_PAGE_MARKER, Document, DocumentMetadata
from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.model import Act, Provision
from legislation.reader import completeness
from legislation.reader.gazette import ActSegment
from legislation.reader.identity import HEADER_WINDOW_LENGTH, ActHeader, ActIdentity, has_title_keyword, parse_identity
from legislation.reader.title import mark_title, split_title
from legislation.structure.assembly import assemble_provisions
from legislation.structure.lines import Line
from legislation.structure.markup import infer_missing_structure
from legislation.structure.outline import parse_outline
from legislation.text.normalization import split_folded_words
from ontology.identifiers import DEFAULT_BASE_IRI, LOCAL_KEY_PREFIX, ActId, compute_digest, format_version_key

# A decree signed in December with at most this number was published, and numbered, in January.
_MAX_JANUARY_NUMBER = 15
_CORRIGENDUM_WINDOW_LENGTH = 300
_SIGNATURE_DATE_WINDOW_LENGTH = 80
# Article 1 or 2, or the first article of a code or an amending act, such as 1.1, L. 111-1 or I.
_FIRST_ARTICLE_NAME = re.compile(r"[12]|1[-.:]1|I|[A-Z]{1,2}\d+-1")
_UNREAD_PAGE = re.compile(rf"{UNREAD_PAGE_MARKER}(\d+)\n?")
_ELI = re.compile(r"https?://[\w.]+/[\w/()-]+", re.ASCII)
# The title of a consolidated text is that of the act, after a prefix that changes with each version.
_VERSION_PREFIX = re.compile(r"^[^:]{0,40}\d\d/\d\d/\d{4} ?:")
_SIGNATURE_DATE = re.compile(r"(?:\w, ?|this |\ble )\d\w{0,3} (?:day of )?\w+,? \d{4}")


@dataclass(frozen=True)
class ParsedAct:
    """The header and provisions of an act that has no identity yet. `to_act` converts it to an `Act`."""

    header: ActHeader | None
    provisions: tuple[Provision, ...]
    language: Language
    jurisdiction: Jurisdiction
    unread_pages: tuple[int, ...] = ()
    is_plain_text: bool = False

    @classmethod
    def from_text(
        cls, segment: ActSegment, notes: list[Line], language: Language, jurisdiction: Jurisdiction
    ) -> ParsedAct:
        pages = tuple(map(int, _UNREAD_PAGE.findall(segment.text)))
        # Remove the page markers only after the header, so that the header's offsets stay valid.
        start = segment.header.banner_end if segment.header else 0
        text = segment.text[:start] + _UNREAD_PAGE.sub("", segment.text[start:])
        title_lines, body_text = split_title(text, segment.header, language, jurisdiction)
        title_lines = [line._replace(text=_UNREAD_PAGE.sub("", line.text)) for line in title_lines]
        lines = [*title_lines, *parse_outline(body_text, language, jurisdiction), *notes]
        return cls(
            segment.header, assemble_provisions(lines, language), language, jurisdiction, pages, is_plain_text=True
        )

    @classmethod
    def from_markup(cls, document: Document, language: Language, jurisdiction: Jurisdiction) -> ParsedAct:
        header, lines = mark_title(document.lines, language, jurisdiction)
        lines = [*infer_missing_structure(lines, language, jurisdiction), *document.notes]
        header = None if document.metadata.is_bill else header
        return cls(header, assemble_provisions(lines, language), language, jurisdiction)

    @property
    def has_articles(self) -> bool:
        return any(p.text and p.address[0][0] == "article" for p in self.provisions)

    @property
    def is_corrigendum(self) -> bool:
        first_lines = "\n".join(p.text[:_CORRIGENDUM_WINDOW_LENGTH] for p in self.provisions[:2])
        return not self.header and has_title_keyword(first_lines, "corrigendum", self.language)

    def is_legislation(self, is_official: bool) -> bool:
        """Return whether the text is an act.

        `is_official` means that the file has a masthead or an identifier, in which case any content is accepted.
        """
        content = [p for p in self.provisions if p.text and p.kind not in ("title", "preface")]
        if self.header or is_official:
            # An issue with missing pages may contain only the title of an act.
            return bool(content or (is_official and any(p.text for p in self.provisions)))
        if self.is_corrigendum:
            return bool(content)
        article_names = {p.address[0][1] for p in content if p.address[0][0] == "article"}
        formula = re.compile(self.language.structure["formula"], re.MULTILINE)
        has_formula = any(formula.search(p.text[:HEADER_WINDOW_LENGTH]) for p in content[:1])
        kinds = {p.kind for p in content}
        is_signed = "signature" in kinds or {"preamble", "body"} <= kinds
        has_first_article = any(_FIRST_ARTICLE_NAME.fullmatch(name) for name in article_names)
        return bool(has_first_article or (has_formula and (is_signed or article_names)))

    def find_date(self) -> datetime.date | None:
        """Return the date in the title if titles state one, or else the date of enactment or of signature."""
        if self.jurisdiction.title_has_date:
            titles = (f"{p.heading} {p.text}" for p in self.provisions if p.kind == "title")
            if dates := self.language.find_dates(" ".join(titles)):
                return dates[0]
        if pattern := self.jurisdiction.enactment_date_pattern:
            front_matter = (p.text for p in self.provisions if p.kind in ("preamble", "title", "contents"))
            if dates := self.language.find_dates(" ".join(re.findall(pattern, " ".join(front_matter)))):
                return dates[0]
        signatures = [p.text[:HEADER_WINDOW_LENGTH] for p in self.provisions if p.kind == "signature"]
        date_texts = [date_text for text in signatures[:1] for date_text in _SIGNATURE_DATE.findall(text)]
        if self.language.date_template:
            date_texts = [text.partition("\n")[0][:_SIGNATURE_DATE_WINDOW_LENGTH] for text in signatures[:1]]
        return max(self.language.find_dates("\n".join(date_texts)), default=None)

    def to_act(
        self,
        identity: ActIdentity | None,
        metadata: DocumentMetadata,
        signature_date: datetime.date | None,
        file_gaps: tuple[str, ...],
        file_name: str,
    ) -> Act:
        """Return the act with its key and IRI. Without `identity`, derive them from the header or the text."""
        printed_title = next((p.text or p.heading for p in self.provisions if p.kind == "title"), "")
        title = (printed_title if self.header else "") or metadata.title or printed_title
        header_identity = self._derive_identity(metadata.date, signature_date)
        if identity and header_identity and identity.id.key == header_identity.id.key and not identity.id.day:
            # A Spanish or French ELI contains the day of the act, which its key omits.
            identity = replace(identity, id=replace(identity.id, day=header_identity.id.day))
        if identity := identity or header_identity:
            # Some Legilux files have no ELI; their serial number is then only in the file name.
            file_identity = parse_identity(file_name)
            if file_identity and file_identity.id == identity.id and not identity.eli_parts:
                identity = file_identity
            key = identity.id.key
            kind: str | None = "corrigendum" if identity.id.is_corrigendum else identity.id.type
            number = str(identity.id.number or identity.eli_parts.get("serial", ""))
            iri = self.jurisdiction.build_act_iri(identity.id, **identity.eli_parts)
            if not iri:
                title_words = split_folded_words(_VERSION_PREFIX.sub("", title))
                iri = f"{DEFAULT_BASE_IRI}act/{key}/{compute_digest(*title_words)}"
        else:
            words = split_folded_words(" ".join(f"{p.heading} {p.text}" for p in self.provisions))
            key = LOCAL_KEY_PREFIX + compute_digest(*words)
            iri = f"{DEFAULT_BASE_IRI}act/{key}"
            kind, number = (self.header.type, self.header.protocol) if self.header else (None, "")
        act = Act(
            iri,
            key,
            title,
            self.language.code,
            self.jurisdiction.code,
            kind,
            metadata.date or signature_date,
            self.provisions,
            number=number or None,
            gazette=metadata.gazette or None,
            published=metadata.published,
            same_as=metadata.eli if metadata.eli != iri and _ELI.fullmatch(metadata.eli) else None,
            gaps=(*file_gaps, *self._describe_gaps(is_consolidated=bool(metadata.version))),
        )
        if not (identity and metadata.version):
            return replace(act, version=metadata.version)
        version_iri = self.jurisdiction.build_version_iri(iri, metadata.version)
        consolidated_key = format_version_key(key, metadata.version)
        return replace(
            act, iri=version_iri, key=consolidated_key, version=metadata.version, consolidates=key, consolidates_iri=iri
        )

    def _describe_gaps(self, *, is_consolidated: bool) -> Iterator[str]:
        yield from completeness.describe_unread_pages(self.unread_pages)
        yield from completeness.describe_unknown_glyphs(self.provisions)
        yield from completeness.describe_empty_articles(self.provisions)
        # The reader of a markup format detects truncation from its unclosed elements.
        if self.is_plain_text:
            yield from completeness.describe_truncation(self.provisions)
        # A consolidated text omits repealed articles.
        if not is_consolidated:
            yield from completeness.describe_missing_articles(self.provisions)

    def _derive_identity(
        self, publication_date: datetime.date | None, signature_date: datetime.date | None
    ) -> ActIdentity | None:
        header, code = self.header, self.jurisdiction.code
        if not (header and header.type and code and (header.number or header.day)):
            return None
        number = header.number or 0
        if header.year:
            year = header.year
        elif publication_date:
            year = publication_date.year
        elif signature_date:
            year = signature_date.year + (signature_date.month == 12 and number <= _MAX_JANUARY_NUMBER)
        else:
            return None
        return ActIdentity(ActId(code, header.type, year, number, header.day, header.name))
