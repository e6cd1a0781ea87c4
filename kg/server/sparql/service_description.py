"""The VoID description of the dataset, the SPARQL service description and the dump."""

import datetime
from pathlib import Path

import msgspec
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from kg.api.export import write_dump
from kg.server.http.negotiation import RDF_FORMATS, RESULT_FORMATS
from kg.server.settings import ServerSettings, is_http_iri
from kg.server.workers.derived_files import DerivedFile
from kg.storage.checksums import MANIFEST_FILE_NAME
from kg.storage.snapshot import Snapshot
from ontology.namespaces import ELI, FOAF, NK, PREFIXES

NAMESPACES = PREFIXES | {
    "void": "http://rdfs.org/ns/void#",
    "dct": "http://purl.org/dc/terms/",
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "foaf": FOAF,
}


class DatasetStatistics(msgspec.Struct):
    build_date: str
    triple_count: int
    class_counts: dict[str, int]
    property_counts: dict[str, int]


def _write_statistics(snapshot: Snapshot, path: Path) -> None:
    def count_terms(pattern: str) -> dict[str, int]:
        rows = snapshot.select_rows(f"SELECT ?term (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY ?term")
        return {term: int(count) for term, count in sorted(rows)}

    build_time = (snapshot.version / MANIFEST_FILE_NAME).stat().st_mtime
    build_date = datetime.datetime.fromtimestamp(build_time, datetime.UTC).date().isoformat()
    class_counts, property_counts = count_terms("?s a ?term"), count_terms("?s ?term ?o")
    statistics = DatasetStatistics(build_date, sum(property_counts.values()), class_counts, property_counts)
    path.write_bytes(msgspec.json.encode(statistics))


def _write_dump(snapshot: Snapshot, path: Path) -> None:
    write_dump(snapshot.store, path, RdfFormat.N_TRIPLES)


_STATISTICS_FILE = DerivedFile("statistics.json", _write_statistics)
DUMP_FILE = DerivedFile("dump.nt.gz", _write_dump)


def read_statistics(snapshot: Snapshot, derived_directory: Path) -> DatasetStatistics:
    path = _STATISTICS_FILE.require_path(snapshot, derived_directory)
    return msgspec.json.decode(path.read_bytes(), type=DatasetStatistics)


def describe_dataset(settings: ServerSettings, base_url: str, statistics: DatasetStatistics) -> list[Triple]:
    lines = [
        f"""<#it> a void:Dataset ; dct:title "A knowledge graph of legislation"@en ;
            foaf:homepage <{base_url}/> ; dct:issued "{statistics.build_date}"^^xsd:date ;
            void:sparqlEndpoint <{base_url}/sparql> ; void:dataDump <{base_url}/{DUMP_FILE.name}> ;
            void:feature <{RdfFormat.N_TRIPLES.iri}> ; void:vocabulary <{ELI}>, <{NK}> ;
            void:triples {statistics.triple_count} ; void:classes {len(statistics.class_counts)} ;
            void:properties {len(statistics.property_counts)} ."""
    ]
    partitions = ("class", "entities", statistics.class_counts), ("property", "triples", statistics.property_counts)
    for kind, unit, counts in partitions:
        for number, (term, count) in enumerate(counts.items(), 1):
            lines.append(f"<#it> void:{kind}Partition <#{kind}-{number}> .")
            lines.append(f"<#{kind}-{number}> void:{kind} <{term}> ; void:{unit} {count} .")
    if settings.licence:
        lines.append(f"<#it> dct:license {NamedNode(settings.licence)} .")
    if is_http_iri(settings.publisher):
        lines.append(f"<#it> dct:publisher {NamedNode(settings.publisher)} .")
    elif settings.publisher:
        lines.append("<#it> dct:publisher <#publisher> .")
        lines.append(f"<#publisher> a foaf:Agent ; foaf:name {Literal(settings.publisher)} .")
    return _parse_turtle("\n".join(lines), f"{base_url}/dataset")


def describe_service(base_url: str) -> list[Triple]:
    format_iris = {f"<{result_format.iri}>" for result_format in RESULT_FORMATS.values()}
    format_iris |= {f"<{rdf_format.iri}>" for rdf_format in RDF_FORMATS.values()}
    return _parse_turtle(
        f"""<#service> a sd:Service ; sd:endpoint <{base_url}/sparql> ;
            sd:supportedLanguage sd:SPARQL11Query ; sd:resultFormat {", ".join(sorted(format_iris))} ;
            sd:defaultDataset <#dataset> .
        <#dataset> a sd:Dataset ; sd:defaultGraph <{base_url}/dataset#it> .
        <{base_url}/dataset#it> a sd:Graph .""",
        f"{base_url}/sparql",
    )


def _parse_turtle(turtle: str, base_iri: str) -> list[Triple]:
    prefixes = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in NAMESPACES.items())
    return [quad.triple for quad in parse(prefixes + turtle, RdfFormat.TURTLE, base_iri=base_iri)]
