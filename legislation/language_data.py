"""Access to the data files in `languages/CODE/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES_DIRECTORY = Path(__file__).parent / "languages"


def read_language_data(language_code: str, name: str) -> dict[str, Any]:
    """Parse `languages/{language_code}/{name}.toml`. Return an empty table if the language has no such file."""
    path = LANGUAGES_DIRECTORY / language_code / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


@cache
def load_language_index() -> dict[str, list[str]]:
    """Return the other codes of each language, by ISO 639-1 code."""
    return tomllib.loads((LANGUAGES_DIRECTORY.parent / "language_codes.toml").read_text(encoding="utf-8"))
