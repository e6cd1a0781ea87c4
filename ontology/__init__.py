"""The vocabulary, its SHACL shapes, and the identifiers of acts."""

from pathlib import Path

VOCABULARY_PATH = Path(__file__).parent / "nomokg.ttl"
SHAPES_PATH = Path(__file__).parent / "shapes.ttl"
