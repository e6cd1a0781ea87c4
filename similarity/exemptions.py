"""Detect the provisions of a directive that need no transposition."""

import re

from legislation.language import Language
from similarity.language_patterns import load_language_patterns

_SENTENCE_END = re.compile(r"(?<=[\w)]{2}\.)\s+(?=\D)|(?<=\.)\s*\n")
_ENUMERATOR = re.compile(r"^\W*(?:\d+\w?[.)]\s*)?")


def find_exemption_reason(text: str, language: Language) -> str | None:
    """Return the reason why a directive's provision needs no transposition, or None if it may need one.

    A false exemption hides a real gap, so the result is None if any non-exempt sentence binds the member states.
    """
    patterns = load_language_patterns(language)
    first_reason = None
    for raw_sentence in _SENTENCE_END.split(language.fold_text(text)):
        sentence = _ENUMERATOR.sub("", " ".join(raw_sentence.split()))
        reason = next((name for name, pattern in patterns.exempt.items() if re.search(pattern, sentence)), None)
        if not reason and (not first_reason or re.search(patterns.state_duty, sentence)):
            return None
        first_reason = first_reason or reason
    return first_reason
