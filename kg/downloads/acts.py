"""Resolution of an act identifier to its publisher, and download of the best format that parses completely."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from kg.downloads import cellar, national_portals
from kg.downloads.http_client import DocumentNotFoundError, DownloadCandidates, HttpClient
from legislation.citations.candidate_languages import list_candidate_languages
from legislation.errors import BotChallengeError, InputError, UsageError
from legislation.formats.detection import detect_format
from legislation.formats.web_pages import TRUNCATED_PAGE_GAP
from legislation.language import Language
from legislation.reader.acts import read_acts
from legislation.reader.identity import parse_identity
from legislation.reader.sources import SourceFinder
from linking.citations.resolver import link_text_citations
from ontology.identifiers import format_version_key

logger = logging.getLogger(__name__)
_SUFFIX_BY_FORMAT = {"archive": ".zip", "html": ".html", "pdf": ".pdf", "docx": ".docx"}


@dataclass(frozen=True)
class ActRequest:
    """A request for one act in one language. `name` is the stem of the output file."""

    name: str
    iter_candidates: Callable[[HttpClient], DownloadCandidates]


def resolve_act_requests(identifier: str, languages: list[Language]) -> list[ActRequest]:
    """Return one request per language for an EU act. An Irish or Luxembourg act has one, in its own language."""
    if celex := parse_celex(identifier):
        return [
            ActRequest(f"{celex}.{language.code}", partial(cellar.iter_downloads, celex=celex, language=language))
            for language in languages
        ]
    if path := national_portals.parse_luxembourg_path(identifier.strip()):
        return [ActRequest(path.replace("/", "-"), partial(national_portals.iter_luxembourg_downloads, path=path))]
    if (identity := parse_identity(identifier.strip())) and identity.id.jurisdiction == "IE":
        name = identity.id.key.replace("/", "-")
        return [ActRequest(name, partial(national_portals.iter_irish_downloads, act=identity.id))]
    raise UsageError(f"{identifier!r} is not a CELEX number, or an EU, Irish or Luxembourg ELI")


def parse_celex(identifier: str) -> str | None:
    """Return the CELEX number for a CELEX number, a URL that contains one, an ELI or "Directive 2013/36/EU"."""
    if match := cellar.CELEX.fullmatch(re.sub(r"^.*CELEX(?::|%3A|/)|[&#].*", "", identifier.strip().upper())):
        return match[0]
    if (identity := parse_identity(identifier)) and identity.id.jurisdiction == "EU":
        return format_version_key(identity.id.key, identity.version) if identity.version else identity.id.key
    keys = {
        link.key or ""
        for language in list_candidate_languages(identifier)
        for mention in link_text_citations(identifier, language)
        for link in mention.links
    }
    return keys.pop() if len(keys) == 1 and cellar.CELEX.fullmatch(min(keys)) else None


def download_best_format(client: HttpClient, request: ActRequest, required_format: str | None) -> bytes:
    """Return the first candidate that parses as an act. If `required_format` is set, try only that format."""
    error_messages = []
    for candidate_format, download in request.iter_candidates(client):
        if required_format in (None, candidate_format):
            try:
                data = download()
            except DocumentNotFoundError:
                continue
            if not (error_message := _find_content_error(data)):
                return data
            logger.info("Rejected %s as %s: %s", request.name, candidate_format, error_message)
            error_messages.append(error_message)
    format_clause = f" as {required_format.upper()}" if required_format else ""
    raise InputError(error_messages[0] if error_messages else f"the publisher does not have it{format_clause}")


def detect_file_suffix(data: bytes) -> str:
    return _SUFFIX_BY_FORMAT.get(detect_format(data), ".xml")


def _find_content_error(data: bytes) -> str | None:
    """Return why `data` is not a complete act, or None. A portal can send an error page with status 200."""
    finder = SourceFinder()
    for source in finder.extract_sources(data, "the response"):
        try:
            acts = read_acts(source.data, source.display_path, companions=source.companions)
        except BotChallengeError:
            # The portal would send the same challenge for every other format.
            raise
        except InputError as error:
            finder.failures.append(str(error))
        else:
            return f"the response: {TRUNCATED_PAGE_GAP}" if TRUNCATED_PAGE_GAP in acts[0].gaps else None
    return next(iter(finder.failures), "the response contains no act")
