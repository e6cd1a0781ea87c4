"""`export`: write the graph as one RDF file."""

import gzip
import logging
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Literal, cast, get_args

from pyoxigraph import DefaultGraph, Quad, QueryTriples, RdfFormat, Store

from kg.core.atomic_write import open_atomic_writer
from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument
from kg.storage.graph_directory import GraphDirectory
from legislation.errors import InputError, UsageError
from ontology.namespaces import PREFIXES

logger = logging.getLogger(__name__)

_FORMAT_BY_SUFFIX = {
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".ttl": RdfFormat.TURTLE,
    ".jsonld": RdfFormat.JSON_LD,
    ".rdf": RdfFormat.RDF_XML,
}

Subset = Literal["landmarks"]  # Not a `type` statement, in which Typer would not find the choices.
# Each landmark, its administrative unit, and the targets that equal or contain that unit.
_LANDMARK_QUERIES = (
    "CONSTRUCT WHERE { ?landmark a nk:Landmark ; ?p ?o }",
    """CONSTRUCT { ?unit ?p ?o } WHERE {
      { SELECT DISTINCT ?unit {
        ?landmark a nk:Landmark ; nk:belongs_to/(owl:sameAs|nk:belongs_to)* ?unit
      } }
      ?unit ?p ?o
    }""",
)


def export(file: PathArgument, *, graph: PathArgument = DEFAULT_GRAPH_DIRECTORY, only: Subset | None = None) -> Path:
    """Write the graph as one RDF file. An existing file is replaced only when the new one is complete.

    Args:
        file: The output path. Its suffix selects the format: `.nt`, `.nq`, `.ttl`, `.jsonld` or `.rdf`, optionally
            followed by `.gz`.
        graph: The graph directory.
        only: "landmarks" to write only that data set, or None for the whole graph.

    Returns:
        The path of the file.

    Raises:
        UsageError: The suffix of `file` or the value of `only` is unknown.
        InputError: There is no graph, or the file cannot be written.
    """
    if only not in (None, *get_args(Subset)):
        raise UsageError(f"unknown data set {only!r}; use landmarks")
    path = Path(file)
    rdf_format = _FORMAT_BY_SUFFIX.get(Path(path.name.lower().removesuffix(".gz")).suffix)
    if rdf_format is None:
        raise UsageError(f"{path}: the file name must end in {', '.join(_FORMAT_BY_SUFFIX)}, optionally with .gz")
    directory = GraphDirectory(Path(graph))
    with directory.lease_current_version() as version:
        store = directory.open_store(version)
        write_dump(_extract_landmarks(store) if only else store, path, rdf_format)
    return path


def _extract_landmarks(store: Store) -> Store:
    subset = Store()
    for query in _LANDMARK_QUERIES:
        triples = store.query(query, prefixes=PREFIXES)
        assert isinstance(triples, QueryTriples)
        subset.extend(Quad(*triple) for triple in triples)
    return subset


def write_dump(store: Store, path: Path, rdf_format: RdfFormat) -> None:
    """Write the default graph of `store` to `path` atomically, compressed if `path` ends in `.gz`."""
    logger.info("Writing %s to %s", rdf_format, path)
    try:
        with open_atomic_writer(path) as file:
            # The gzip header has no file name or timestamp, so that the output is reproducible.
            is_gzip = path.name.lower().endswith(".gz")
            with gzip.GzipFile("", "wb", 4, file, mtime=0) if is_gzip else nullcontext(file) as stream:
                store.dump(cast(IO[bytes], stream), rdf_format, from_graph=DefaultGraph(), prefixes=PREFIXES)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or str(error)).lower()}") from error
