"""Digests of the code and data files of each build stage, so that a change invalidates only that stage's output.

The paths are glob patterns relative to the installation root, and a directory includes its descendants.
tests/kg/core/test_code_fingerprints.py checks that each stage's patterns cover the modules that it imports.
"""

from functools import cache
from hashlib import sha256
from pathlib import Path

from ontology.identifiers import compute_digest

_ROOT = Path(__file__).parents[2]
_EXCLUDED_DIRECTORIES = {"__pycache__", "training", "datasets", "evaluation"}
_COMMON_PATTERNS = (
    *("ontology/*.py", "legislation/*.py", "legislation/*.toml", "legislation/text", "legislation/citations"),
    *("legislation/jurisdictions", "legislation/languages/*/grammar.toml", "kg/storage/records.py"),
    "legislation/languages/*/citations.toml",
)
_PART_PATTERNS = (*_COMMON_PATTERNS, "kg/rdf/iri_factory.py", "kg/rdf/triples.py", "kg/storage/parts.py")
READING_PATTERNS = (
    *_COMMON_PATTERNS,
    *("kg/pipeline/read_tasks.py", "linking/citations"),
    *(f"legislation/{name}" for name in ("formats", "structure", "reader", "amendments")),
)
ANNOTATION_PATTERNS = (
    *_PART_PATTERNS,
    *("kg/pipeline/annotation_tasks.py", "kg/pipeline/annotator.py", "linking", "ner"),
    *(f"legislation/{name}.py" for name in ("reader/identity", "reader/versions", "formats/document", "formats/links")),
    *(f"kg/rdf/{name}.py" for name in ("acts", "citations", "entities", "operations", "references", "targets")),
    *("legislation/amendments", "legislation/structure"),
    *(
        f"legislation/languages/*/{name}.toml"
        for name in ("entities", "linking", "landmarks", "roles", "amendments", "commencement")
    ),
)
MATCHING_PATTERNS = (
    *_PART_PATTERNS,
    *("kg/pipeline/matching_tasks.py", "kg/rdf/matches.py", "similarity", "legislation/languages/*/similarity.toml"),
    *("legislation/amendments", "legislation/structure"),
    *(f"legislation/languages/*/{name}.toml" for name in ("amendments", "commencement")),
)
INDEXING_PATTERNS = (
    *_COMMON_PATTERNS,
    *("kg/storage/search_terms.py", "kg/storage/text_index.py", "kg/rdf/iri_factory.py", "similarity/stems.py"),
)


@cache
def get_reading_fingerprint() -> str:
    return compute_digest(*map(_hash_files, READING_PATTERNS))


@cache
def get_annotation_fingerprint() -> str:
    return compute_digest(*map(_hash_files, ANNOTATION_PATTERNS))


@cache
def get_matching_fingerprint() -> str:
    return compute_digest(*map(_hash_files, MATCHING_PATTERNS))


@cache
def get_indexing_fingerprint() -> str:
    return compute_digest(*map(_hash_files, INDEXING_PATTERNS))


def get_build_fingerprint() -> str:
    return compute_digest(get_reading_fingerprint(), get_annotation_fingerprint(), get_matching_fingerprint())


def find_files(pattern: str) -> list[str]:
    """Return the sorted relative paths of the files that `pattern` selects, or raise `FileNotFoundError`."""
    paths = (path for match in _ROOT.glob(pattern) for path in (match, *match.rglob("*")) if path.is_file())
    relative_paths = (path.relative_to(_ROOT) for path in paths if not path.name.startswith("."))
    if names := sorted(path.as_posix() for path in relative_paths if _EXCLUDED_DIRECTORIES.isdisjoint(path.parts)):
        return names
    # A missing path would hash as empty input, and builds would then reuse stale parts.
    raise FileNotFoundError(f"fingerprint pattern {pattern!r} matches no file under {_ROOT}")


@cache
def _hash_files(pattern: str) -> str:
    checksums = (f"{name} {sha256((_ROOT / name).read_bytes()).hexdigest()}" for name in find_files(pattern))
    return compute_digest(*checksums)
