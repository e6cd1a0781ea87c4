"""Content negotiation on the Accept header."""

from collections.abc import Mapping
from functools import lru_cache

import mimeparse  # type: ignore[import-untyped]
from pyoxigraph import QueryResultsFormat, RdfFormat
from starlette.exceptions import HTTPException

# In each table the first entry is the default, and a format's registered media type precedes its aliases.
RESULT_FORMATS = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
RDF_FORMATS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/ld+json": RdfFormat.JSON_LD,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/x-turtle": RdfFormat.TURTLE,
    "application/json": RdfFormat.JSON_LD,
    "application/xml": RdfFormat.RDF_XML,
    "text/plain": RdfFormat.N_TRIPLES,
}
RDF_MEDIA_TYPES_BY_SUFFIX = {"ttl": "text/turtle", "nt": "application/n-triples", "jsonld": "application/ld+json"}


def negotiate_format[Format](accept: str, formats: Mapping[str, Format]) -> tuple[str, Format]:
    """Return the best media type in `formats` with its format, or fail with status 406."""
    if not (media_type := find_best_media_type(accept, tuple(formats))):
        raise HTTPException(406, f"The Accept header allows none of {', '.join(formats)}.")
    return media_type, formats[media_type]


@lru_cache(maxsize=256)
def find_best_media_type(accept: str, media_types: tuple[str, ...]) -> str:
    """Rank by quality, specificity, position in `accept` and position in `media_types`. Return "" if none matches."""
    media_ranges = (accept.strip() or "*/*").lower().split(",")
    header = ",".join(item for item in media_ranges if item.partition(";")[0].count("/") == 1)
    # mimeparse raises an error for a malformed range, and resolves a tie in favour of the last candidate.
    return str(mimeparse.best_match(sorted(media_types, key=header.find)[::-1], header))
