"""Reads a file of any format into identified acts."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from legislation.errors import InputError, prefix_errors
from legislation.files import check_size
from legislation.formats.detection import read_document
from legislation.formats.document import Document
from legislation.formats.links import attach_links
from legislation.jurisdiction import Jurisdiction, get_jurisdiction
from legislation.language import Language, get_official_language, get_supported_language
from legislation.language_detection import detect_language, detect_unsupported_language
from legislation.model import Act
from legislation.publisher_iris import find_stated_article_iris
from legislation.reader.completeness import describe_missing_line_breaks
from legislation.reader.coverage import measure_coverage
from legislation.reader.gazette import GazetteIssue, split_issue
from legislation.reader.identity import (
    ActIdentity,
    find_declared_identity,
    parse_identity,
)
from legislation.reader.jurisdiction_detection import detect_jurisdiction, find_jurisdiction_by_country
from legislation.reader.overrides import Overrides
from legislation.reader.parsed_act import ParsedAct
from legislation.reader.plain_text import split_plain_text
from legislation.reader.versions import find_revision_date, find_version_date, has_amendment_marks
from legislation.structure.lines import Line, join_lines

logger = logging.getLogger(__name__)

_UNDATED_VERSION_GAP = "the text is amended but states no version date; set key to KEY@YYYY-MM-DD"


def read_acts(
    data: bytes, name: object, overrides: Overrides | None = None, companions: Sequence[bytes] = ()
) -> list[Act]:
    """Return the acts in `data`, the content of a file. Error messages refer to the file as `name`.

    `companions` are the contents of the other files of a Formex act.
    """
    check_size(data, name)
    with prefix_errors(name):
        document = read_document(data, companions, str(name))
        acts = _parse_document(document, str(name), overrides or Overrides())
    return [replace(act, article_iris=find_stated_article_iris(data)) if act.consolidates else act for act in acts]


def _parse_document(document: Document, name: str, overrides: Overrides) -> list[Act]:
    metadata, text = document.metadata, document.text or join_lines(document.lines)
    language = _resolve_language(document, text, overrides.language)
    identity = overrides.parse_key() or find_declared_identity(metadata, text)
    jurisdiction = _resolve_jurisdiction(document, text, language, identity, overrides.jurisdiction)
    if identity and identity.id.jurisdiction != jurisdiction.code:
        identity = None
    version = (
        (identity and identity.version)
        or metadata.version
        or find_version_date(jurisdiction, language, text)
        or find_revision_date(jurisdiction, text, metadata)
    )
    metadata, gaps = replace(metadata, version=version), document.gaps
    is_undated_version = not (version or overrides.key) and has_amendment_marks(jurisdiction, text)

    if document.lines:
        issue, parsed_acts = GazetteIssue([]), [ParsedAct.from_markup(document, language, jurisdiction)]
    else:
        issue = _split_text(text, language, jurisdiction)
        notes: list[list[Line]] = [[] for _ in issue.segments[1:]] + [document.notes]
        parsed_acts = [
            ParsedAct.from_text(segment, segment_notes, language, jurisdiction)
            for segment, segment_notes in zip(issue.segments, notes, strict=True)
        ]
    if len(parsed_acts) > 1:
        if overrides.key:
            raise InputError(
                f"the file contains {len(parsed_acts)} acts, but key {overrides.key!r} identifies only one"
            )
        identity = None
    is_official = bool(identity or issue.is_gazette or document.lines)
    parsed_acts = [parsed_act for parsed_act in parsed_acts if parsed_act.is_legislation(is_official)]
    if document.requires_articles and not (overrides.key or issue.is_gazette):
        parsed_acts = [parsed_act for parsed_act in parsed_acts if parsed_act.has_articles or parsed_act.is_corrigendum]
    if not parsed_acts:
        raise InputError(_describe_missing_act(document))
    if not document.lines:
        gaps += tuple(describe_missing_line_breaks(text, parsed_acts[0].provisions))
    if is_undated_version:
        # The act's own key would publish the amended wording as the act as passed.
        identity, gaps = None, (*gaps, _UNDATED_VERSION_GAP)
        parsed_acts = [replace(parsed_act, header=None) for parsed_act in parsed_acts]

    metadata = replace(metadata, date=metadata.date or issue.date, gazette=metadata.gazette or issue.name)
    if jurisdiction.gazette:
        # Such a jurisdiction dates an act by the issue that publishes it.
        metadata = replace(metadata, published=metadata.published or metadata.date)
    # An issue without a masthead gets the date of its latest signature.
    latest_date = max(filter(None, (parsed_act.find_date() for parsed_act in parsed_acts)), default=None)
    file_name = PurePath(name).name
    acts = [parsed_act.to_act(identity, metadata, latest_date, gaps, file_name) for parsed_act in parsed_acts]
    logger.debug("%s: parsed %s as %s", name, document.format, ", ".join(act.key for act in acts))
    coverage = measure_coverage(name, document, issue.removed_text, acts)
    anchors = [anchor for anchor in document.anchors if parse_identity(anchor.address)]
    return [replace(act, provisions=attach_links(act.provisions, anchors), coverage=coverage) for act in acts]


def _resolve_language(document: Document, text: str, override: str | None) -> Language:
    if override:
        return get_supported_language(override)
    declared_language = get_official_language(document.metadata.language) if document.metadata.language else None
    if language := declared_language or detect_language(text):
        return language
    if name := detect_unsupported_language(text):
        raise InputError(f"the text is in {name}, which is not an official language of the EU")
    if document.format.endswith("HTML"):
        raise InputError(_describe_missing_act(document))
    raise InputError("no legislation in an official language of the EU was found")


def _resolve_jurisdiction(
    document: Document, text: str, language: Language, identity: ActIdentity | None, override: str | None
) -> Jurisdiction:
    if override or identity:
        return get_jurisdiction(override or (identity.id.jurisdiction if identity else None))
    return find_jurisdiction_by_country(document.metadata.country) or detect_jurisdiction(text, language)


def _split_text(text: str, language: Language, jurisdiction: Jurisdiction) -> GazetteIssue:
    editorial_marks = ""
    if jurisdiction.editorial_mark:
        editorial_marks = " ".join(re.findall(jurisdiction.editorial_mark, text))
        text = re.sub(jurisdiction.editorial_mark, "", text)
    if jurisdiction.single_line_break and "\n" not in text:
        text = re.sub(jurisdiction.single_line_break, lambda match: match[0].rstrip() + "\n", text)
    if jurisdiction.missing_break:
        text = re.sub(jurisdiction.missing_break, "\\g<0>\n", text)
    issue = (split_issue if jurisdiction.gazette else split_plain_text)(text, language, jurisdiction)
    return replace(issue, removed_text=f"{issue.removed_text} {editorial_marks}")


def _describe_missing_act(document: Document) -> str:
    if document.format.endswith("HTML"):
        title = f" ({document.metadata.title[:80]!r})" if document.metadata.title else ""
        return f"the page{title} has no articles: it may be a portal's error or index page"
    return "no act was recognised: the text has no header and no articles; if it is an act, set jurisdiction or key"
