"""Clients for the Irish Statute Book and Legilux, which address acts by ELI."""

import re
from functools import cache, partial

from kg.downloads.http_client import DocumentNotFoundError, DownloadCandidates, HttpClient
from legislation.formats.element_tree import get_attribute, iter_elements, parse_xml
from ontology.identifiers import ActId

_IRISH_BASE_URL = "http://www.irishstatutebook.ie/eli/"
_LEGILUX_BASE_URL = "https://data.legilux.public.lu/"
_LUXEMBOURG_ELI = re.compile(
    r"(?:^|/)(eli/etat/(?:leg|adm)/(?:code/\w+(?:/\d{8})?|[a-z]+/\d{4}/\d\d/\d\d/[a-z]\d+(?:/consolide/\d{8})?))(?:/|$)"
)
_FORMATS = ("xml", "html", "pdf")


def iter_irish_downloads(client: HttpClient, act: ActId) -> DownloadCandidates:
    """Yield the formats of `act`. HTML comes from the `print` page, since `html` has only the table of contents."""
    act_path = f"{act.year}/{act.type}/{act.number}"
    paths = {
        "act": {"xml": f"{act_path}/enacted/en/xml", "html": f"{act_path}/enacted/en/print"},
        "si": {"html": f"{act_path}/made/en/print", "pdf": f"{act_path}/made/en/pdf"},
        "constitution": {"html": "cons/en/html"},
    }
    for file_format, path in paths.get(act.type, {}).items():
        yield file_format, partial(_download_body, client, _IRISH_BASE_URL + path)


def parse_luxembourg_path(eli: str) -> str | None:
    """Return the path of `eli` down to the version, such as `eli/etat/leg/loi/2018/08/01/a686/jo`, or None."""
    if not (match := _LUXEMBOURG_ELI.search(eli.lower())):
        return None
    return match[1] if re.search(r"/code/|/consolide/", match[1]) else f"{match[1]}/jo"


def iter_luxembourg_downloads(client: HttpClient, path: str) -> DownloadCandidates:
    """Yield the XML URL that usually follows from the ELI `path`, and then the files listed in the act's RDF."""

    @cache
    def list_file_urls() -> list[str]:
        root = parse_xml(client.get_publisher_url(_LEGILUX_BASE_URL + path, {"Accept": "application/rdf+xml"}).body)
        return [get_attribute(file, "resource") for file in iter_elements(root, "isExemplifiedBy")]

    def download_listed_file(file_format: str) -> bytes:
        for url in list_file_urls():
            if f"/fr/{file_format}" in url:
                return _download_body(client, url)
        raise DocumentNotFoundError(f"Legilux lists no {file_format} file for {path}")

    file_stem = f"{path}/fr/xml".replace("/", "-")
    yield "xml", partial(_download_body, client, f"{_LEGILUX_BASE_URL}filestore/{path}/fr/xml/{file_stem}.xml")
    for file_format in _FORMATS:
        yield file_format, partial(download_listed_file, file_format)


def _download_body(client: HttpClient, url: str) -> bytes:
    return client.get_publisher_url(url, {}).body
