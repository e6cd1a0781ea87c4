"""Client for Cellar, the repository of the EU Publications Office: acts and their national implementing measures."""

import io
import re
import zipfile
from collections import defaultdict
from functools import partial
from urllib.parse import quote, urljoin

from kg.downloads.http_client import DownloadCandidates, HttpClient, HttpResponse
from kg.downloads.sparql_client import iter_result_rows
from legislation.errors import InputError
from legislation.files import MAX_FILE_BYTES
from legislation.formats.element_tree import decode_markup, extract_text, parse_html
from legislation.language import Language

CELEX = re.compile(r"[0-9CE]\d{4}[A-Z]{1,2}\d{3,4}(?:\(\d\d\))?(?:R\(\d\d\))?(?:-\d{8})?")
MEASURE_COLUMNS = ("country", "celex", "title", "type", "notified", "journal", "reference", "link", "iri")

_RESOURCE_BASE_URL = "http://publications.europa.eu/resource/celex/"
_ENDPOINT_URL = "https://publications.europa.eu/webapi/rdf/sparql"
_COUNTRY_BASE_IRI = "http://publications.europa.eu/resource/authority/country/"
# Cellar returns a PDF that is stored under a profile only if the Accept header names that profile.
_PDF_PROFILES = ("pdfa2a", "pdfa1a", "pdfa1b", "pdf1x", "pdfx")
_MEDIA_TYPES = {
    "xml": ("application/zip;mtype=fmx4", "application/xml;type=fmx4"),
    "html": ("application/xhtml+xml", "text/html"),
    "pdf": ("application/pdf", *(f"application/pdf;type={profile}" for profile in _PDF_PROFILES)),
}
_MAX_STREAM_COUNT = 500
_PREFIXES = """PREFIX cdm: <http://publications.europa.eu/ontology/cdm#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>"""
_MEASURES_QUERY = """SELECT DISTINCT ?iri ?country ?celex ?title ?type ?notified
  ?journal ?reference ?link
WHERE {
  ?directive cdm:resource_legal_id_celex "%s"^^xsd:string .
  { ?iri cdm:measure_national_implementing_implements_resource_legal ?directive }
  UNION { ?iri cdm:measure_national_implementing_implements_directive ?directive }
  ?iri cdm:measure_national_implementing_implemented_by_country ?country .
  OPTIONAL { ?iri cdm:resource_legal_id_celex ?celex }
  OPTIONAL { ?iri cdm:work_title ?title }
  OPTIONAL { ?iri cdm:measure_national_implementing_type_act ?type }
  OPTIONAL { ?iri cdm:measure_national_implementing_date_notification ?notified }
  OPTIONAL { ?iri cdm:measure_national_implementing_name_official_journal ?journal }
  OPTIONAL { ?iri cdm:measure_national_implementing_reference_member-state ?reference }
  OPTIONAL { ?iri cdm:measure_national_implementing_national_website_link ?link }
} ORDER BY ?iri ?country ?celex ?title ?type ?notified ?journal ?reference ?link"""


def iter_downloads(client: HttpClient, celex: str, language: Language) -> DownloadCandidates:
    """Yield the formats in which Cellar may have the act `celex`, in order of preference."""
    for file_format, media_types in _MEDIA_TYPES.items():
        for media_type in media_types:
            headers = {"Accept": media_type, "Accept-Language": language.authority_code.lower()}
            yield file_format, partial(_download_manifestation, client, _RESOURCE_BASE_URL + quote(celex), headers)


def _download_manifestation(client: HttpClient, url: str, headers: dict[str, str]) -> bytes:
    response = client.get_publisher_url(url, headers)
    if response.status != 300:
        return response.body
    # Status 300 lists a stream for the act and one for each annex. The first may be only a descriptor.
    streams = _parse_stream_list(response)
    if len(streams) == 1:
        return client.get_publisher_url(streams[0][1], {}).body
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, stream_url in streams:
            archive.writestr(zipfile.ZipInfo(name), client.get_publisher_url(stream_url, {}).body, zipfile.ZIP_DEFLATED)
            if buffer.tell() > MAX_FILE_BYTES:
                raise InputError(f"its files are larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    return buffer.getvalue()


def _parse_stream_list(response: HttpResponse) -> list[tuple[str, str]]:
    """Return the file name and URL of each stream of the first manifestation in a status 300 response."""
    root = parse_html(decode_markup(response.body))
    manifestation = next(root.iterfind(".//li[@title='manifestation']"), root)
    streams = {}
    for position, link in enumerate(manifestation.iterfind(".//a[@href]"), 1):
        item = link.getparent()
        declared_name = extract_text(None if item is None else item.find(".//li[@title='stream_name']"))
        name = re.sub(r"[^\w.-]", "_", declared_name).lstrip(".") or f"DOC_{position}"
        streams[name if name not in streams else f"{position}_{name}"] = urljoin(response.url, link.get("href", ""))
    if not 0 < len(streams) <= _MAX_STREAM_COUNT:
        raise InputError(f"Cellar lists {len(streams)} files for the act; expected 1 to {_MAX_STREAM_COUNT}")
    return list(streams.items())


def query_measures(client: HttpClient, celex: str) -> list[list[str]]:
    """Return a row of `MEASURE_COLUMNS` for each national measure notified for the directive `celex`."""
    values_by_measure: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for row in iter_result_rows(client.resolve_url(_ENDPOINT_URL), _PREFIXES, _MEASURES_QUERY % celex, client.timeout):
        for name, term in row.items():
            value = term["value"].removeprefix(_COUNTRY_BASE_IRI)
            # One national act has a CELEX number for each directive that it transposes.
            if name != "celex" or value[1:].startswith(celex[1:]):
                values_by_measure[row.get("iri", {}).get("value", "")][name][value] = None
    return sorted([" | ".join(measure[name]) for name in MEASURE_COLUMNS] for measure in values_by_measure.values())
