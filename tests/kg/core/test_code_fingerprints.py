import ast
from pathlib import Path

import pytest

from kg.core import code_fingerprints
from kg.core.code_fingerprints import ANNOTATION_PATTERNS, MATCHING_PATTERNS, READING_PATTERNS, find_files

ROOT = Path(code_fingerprints.__file__).parents[2]
STAGE_PATTERNS = {"read": READING_PATTERNS, "annotation": ANNOTATION_PATTERNS, "matching": MATCHING_PATTERNS}
# These modules name, store and transport a stage's output, but do not affect its content.
INFRASTRUCTURE_FILES = {
    "kg/core/code_fingerprints.py",
    "kg/executors/protocol.py",
    "kg/storage/graph_directory.py",
    "kg/storage/manifest.py",
}


def list_stage_files(stage):
    return {name for pattern in STAGE_PATTERNS[stage] for name in find_files(pattern)}


def iter_imported_files(file_name):
    """Yield the project files that a module imports, including the imports inside functions."""
    for node in ast.walk(ast.parse((ROOT / file_name).read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = Path(*(getattr(node, "module", None) or "").split("."), *alias.name.split("."))
                candidates = [
                    f"{base.as_posix()}{suffix}" for base in (path, path.parent) for suffix in (".py", "/__init__.py")
                ]
                yield from [name for name in candidates if (ROOT / name).is_file()][:1]


@pytest.mark.parametrize("stage", STAGE_PATTERNS)
def test_patterns_cover_transitive_imports(stage):
    imported_files, pending_files = set(), {f"kg/pipeline/{stage}_tasks.py"}
    while pending_files:
        imported_files.add(file_name := pending_files.pop())
        pending_files |= set(iter_imported_files(file_name)) - imported_files - INFRASTRUCTURE_FILES
    assert "legislation/model.py" in imported_files
    assert imported_files - list_stage_files(stage) == set()


@pytest.mark.parametrize(
    ("pattern", "expected_stages"),
    [
        ("legislation/languages/*/grammar.toml", {"read", "annotation", "matching"}),
        ("legislation/jurisdictions/*.toml", {"read", "annotation", "matching"}),
        ("legislation/languages/*/entities.toml", {"annotation"}),
        ("legislation/languages/*/linking.toml", {"annotation"}),
        ("legislation/languages/*/landmarks.toml", {"annotation"}),
        ("legislation/languages/*/similarity.toml", {"matching"}),
        ("legislation/formats/pdf.py", {"read"}),
        ("ner/models", {"annotation"}),
        ("similarity/models", {"matching"}),
    ],
)
def test_file_is_hashed_only_by_stages_that_use_it(pattern, expected_stages):
    files = set(find_files(pattern))
    assert {stage for stage in STAGE_PATTERNS if files & list_stage_files(stage)} == expected_stages


def test_every_language_file_is_hashed():
    assert set(find_files("legislation/languages")).difference(*map(list_stage_files, STAGE_PATTERNS)) == set()


@pytest.mark.parametrize("pattern", ["kg/no_such_module.py", "legislation/languages/*/no_such_file.toml"])
def test_rejects_pattern_without_files(pattern):
    with pytest.raises(FileNotFoundError, match="no_such"):
        find_files(pattern)
