"""The languages that the sentence encoder can compare."""

from legislation.language import get_official_language

# The model card lists every other official language of the EU.
_UNSUPPORTED_LANGUAGE_CODES = ("ga", "mt")


def describe_unsupported_language(*language_codes: str) -> str | None:
    """Return why the encoder cannot compare texts in `language_codes`, or None if it can."""
    for code in language_codes:
        if code in _UNSUPPORTED_LANGUAGE_CODES:
            name = get_official_language(code).name
            return f"the encoder does not support {name}; use the default method on both texts in one language"
    return None
