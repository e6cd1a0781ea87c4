"""The jurisdictions that legislate in a language, and their words for each type of act."""

import re
import tomllib
from functools import cache
from pathlib import Path

from legislation.jurisdiction import Jurisdiction, get_jurisdiction
from legislation.language import Language

_DATA_DIRECTORY = Path(__file__).parent / "jurisdictions"
_LANGUAGES_FIELD = re.compile(r"^languages = \[[^]]*\]", re.MULTILINE)


def list_jurisdictions(language: Language) -> list[Jurisdiction]:
    """Return the states that legislate in `language`, followed by the EU. No other jurisdiction is loaded."""
    codes = [code for code, languages in _read_state_languages().items() if language.code in languages]
    return [get_jurisdiction(code) for code in (*codes, "EU")]


@cache
def _read_state_languages() -> dict[str, list[str]]:
    """Return the `languages` of each state, without parsing the rest of its file."""
    texts = {path.stem.upper(): path.read_text("utf-8") for path in sorted(_DATA_DIRECTORY.glob("*.toml"))}
    fields = {code: _LANGUAGES_FIELD.search(text) for code, text in texts.items() if code != "EU"}
    return {code: tomllib.loads(field[0])["languages"] for code, field in fields.items() if field}


def get_act_type_keywords(jurisdiction: Jurisdiction, language: Language) -> dict[str, str]:
    """Return the keyword pattern of each act type of `jurisdiction` that has one in `language`."""
    keywords = {name: kind.get("cited", {}).get(language.code) for name, kind in jurisdiction.types.items()}
    if jurisdiction.code == "EU":
        keywords |= language.eu_act_keywords
    return {name: keyword for name, keyword in keywords.items() if keyword}
