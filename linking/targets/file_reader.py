"""Parses a target file, in RDF or as a table, into the properties of each subject."""

import bz2
import io
import re
import unicodedata
from codecs import BOM_UTF8
from collections import defaultdict
from pathlib import Path

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from legislation.csv_reader import read_csv_rows
from legislation.errors import InputError
from legislation.files import check_size, decompress_gzip
from linking.greek_names.unit_words import parse_unit_type
from linking.targets.vocabularies import (
    BELONGS_TO,
    BIRTHPLACE,
    CLASSES_BY_KIND,
    LABEL,
    TYPE,
    UNTYPED,
    WIKIDATA_BIRTHPLACE,
)

MAX_TARGET_FILE_BYTES = 2**30

type RdfValue = NamedNode | Literal
# Values, keyed by subject and then by predicate.
type PropertiesBySubject = dict[str, dict[str, list[RdfValue]]]

_TABLE_EXTENSIONS = ("csv", "tsv", "txt")
_COMPRESSION_SUFFIXES = (".gz", ".bz2")
# The named queries use DBpedia's property.
_PREDICATE_ALIASES = {WIKIDATA_BIRTHPLACE: BIRTHPLACE}
_COLUMN_ALIASES = {"uri": "iri", "url": "iri", "id": "iri", "name": "label", "class": "type"}
_COLUMN_ALIASES |= {"kind": "type", "broader": "parent", "parent_iri": "parent"}
_CLASSES_BY_TYPE_NAME = {
    re.sub(r".*[/#]", "", iri).replace("_", " ").lower(): iri
    for classes in reversed(CLASSES_BY_KIND.values())
    for iri in classes
} | {kind: classes[0] for kind, classes in CLASSES_BY_KIND.items()}
_CLASSES_BY_TYPE_NAME |= {"gpe": CLASSES_BY_KIND["place"][0], "prefecture": CLASSES_BY_KIND["regional unit"][0]}
_CLASSES_BY_TYPE_NAME |= dict.fromkeys(("", "none"), CLASSES_BY_KIND[UNTYPED][0])


def get_format_suffix(path: Path) -> str:
    """Return the lowercase suffix that gives the format of `path`, including a trailing `.gz` or `.bz2`."""
    return "".join(path.suffixes[-2 if path.suffix.lower() in _COMPRESSION_SUFFIXES else -1 :]).lower()


def _get_extension(path: Path) -> str:
    return get_format_suffix(path)[1:].partition(".")[0]


def has_supported_suffix(path: Path) -> bool:
    extension = _get_extension(path)
    return extension in (*_TABLE_EXTENSIONS, "owl") or RdfFormat.from_extension(extension) is not None


def parse_target_file(path: Path, data: bytes, *, allow_unknown_types: bool = False) -> PropertiesBySubject:
    """Parse `data` in the format that the suffix of `path` gives. Raise `InputError` if it is invalid."""
    extension = _get_extension(path)
    data = _decompress_bzip2(decompress_gzip(data, path, MAX_TARGET_FILE_BYTES), path)
    if extension in _TABLE_EXTENSIONS:
        return _parse_table(path, data, allow_unknown_types)
    if rdf_format := RdfFormat.from_extension("rdf" if extension == "owl" else extension):
        return _parse_rdf(path, data, rdf_format)
    raise InputError(f"{path}: targets must be RDF (.ttl, .nt, .nq, .rdf, .jsonld) or .csv")


def _decompress_bzip2(data: bytes, path: Path) -> bytes:
    """Return the decompressed content of `data` if it is in bzip2 format, or else `data` unchanged."""
    if not re.match(rb"BZh\d", data):
        return data
    try:
        content = bz2.BZ2File(io.BytesIO(data)).read(MAX_TARGET_FILE_BYTES + 1)
    except (OSError, EOFError) as error:
        raise InputError(f"{path}: a damaged bzip2 file") from error
    check_size(content, path, MAX_TARGET_FILE_BYTES)
    return content


def _parse_rdf(path: Path, data: bytes, rdf_format: RdfFormat) -> PropertiesBySubject:
    subjects: PropertiesBySubject = defaultdict(dict)
    try:
        for subject, predicate, value, _ in parse(data.removeprefix(BOM_UTF8), rdf_format, rename_blank_nodes=True):
            # A blank node, such as a term of office, is keyed by its "_:" label, which cannot collide with an IRI.
            subject_key = subject.value if isinstance(subject, NamedNode) else str(subject)
            term = _normalize_unicode(value) if isinstance(value, (NamedNode, Literal)) else Literal(str(value))
            subjects[subject_key].setdefault(_PREDICATE_ALIASES.get(predicate.value, predicate.value), []).append(term)
    except SyntaxError as error:
        raise InputError(f"{path}: {' '.join(error.msg.split())}") from error
    return subjects


def _parse_table(path: Path, data: bytes, allow_unknown_types: bool) -> PropertiesBySubject:
    """Parse a CSV or TSV table. Repeated rows for one IRI add labels."""
    subjects: PropertiesBySubject = defaultdict(dict)
    classes: dict[str, NamedNode] = {}
    for line_number, row in read_csv_rows(data, path, ("iri", "label"), _COLUMN_ALIASES):
        properties = subjects[_parse_iri(row["iri"], "IRI", path, line_number).value]
        if row["label"]:
            properties.setdefault(LABEL, []).append(_normalize_unicode(Literal(" ".join(row["label"].split()))))
        if (type_name := row.get("type", "")) not in classes:
            if not (class_iri := _resolve_class(type_name)) and not allow_unknown_types:
                raise InputError(
                    f"{path}, line {line_number}: unknown type {type_name!r}; use one of "
                    f"{', '.join(kind for kind in CLASSES_BY_KIND if kind != UNTYPED)}, or a class IRI, or no type"
                )
            classes[type_name] = NamedNode(class_iri or CLASSES_BY_KIND[UNTYPED][0])
        properties.setdefault(TYPE, []).append(classes[type_name])
        if parent := row.get("parent"):
            properties.setdefault(BELONGS_TO, []).append(_parse_iri(parent, "parent", path, line_number))
    return subjects


def _normalize_unicode(value: RdfValue) -> RdfValue:
    """Return `value` in NFC, the normalization form of the text of acts."""
    if isinstance(value, NamedNode) or unicodedata.is_normalized("NFC", value.value):
        return value
    return Literal(unicodedata.normalize("NFC", value.value), language=value.language)


def _parse_iri(text: str, column: str, path: Path, line_number: int) -> NamedNode:
    try:
        return NamedNode(text.strip("<>"))
    except ValueError as error:
        message = f"{path}, line {line_number}: the {column} {text!r} is not an IRI such as http://example.org/1"
        raise InputError(message) from error


def _resolve_class(name: str) -> str | None:
    """Return the class IRI for a type `name` such as "municipality", "Δήμος", "dbo:City" or a class IRI, or None."""
    word = " ".join(re.sub(r".*[/#:]|_", " ", unicodedata.normalize("NFC", name).strip("<>")).split())
    if class_iri := _CLASSES_BY_TYPE_NAME.get(word.lower()):
        return class_iri
    kind = parse_unit_type(word) or (UNTYPED if "://" in name else None)
    return CLASSES_BY_KIND[kind][0] if kind else None
