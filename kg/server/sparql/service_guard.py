"""Rejects a query that would call another server. Oxigraph has no option that disables `SERVICE`.

A separate tokenizer could disagree with Oxigraph's, which needs no whitespace around a keyword. Oxigraph's parser
therefore decides: every occurrence of "service" is replaced with other letters, and the query must still parse. The
replacement is harmless in a string, an IRI, a name or a comment.
"""

import re
import secrets
from string import ascii_lowercase

from pyoxigraph import Store
from starlette.exceptions import HTTPException

from kg.api.query import format_syntax_error
from ontology.namespaces import PREFIXES

_KEYWORD_PATTERN = re.compile("service", re.IGNORECASE | re.ASCII)
_ESCAPED_LETTER_PATTERN = re.compile(r"\\(?:u|U0000)00([46][1-9A-Fa-f]|[57][0-9Aa])")
# No valid query ends with this suffix, so a query that has it is parsed but never evaluated.
_INVALID_SUFFIX = "\n" + " " * 40 + "\0"


def reject_service_calls(query: str) -> None:
    if "service" not in query.lower() and "\\" not in query:
        return
    unescaped_query = _ESCAPED_LETTER_PATTERN.sub(lambda match: chr(int(match[1], 16)), query)
    if len(_KEYWORD_PATTERN.findall(unescaped_query)) > len(_KEYWORD_PATTERN.findall(query)):
        raise HTTPException(400, 'SERVICE is not allowed, nor are escape sequences within the word "service".')
    if not _KEYWORD_PATTERN.search(query):
        return
    masked_query = _mask_service_keyword(query)
    if error := _find_syntax_error(masked_query):
        if _find_error_position(query) != _find_error_position(masked_query):
            raise HTTPException(400, "SERVICE is not allowed: this endpoint does not call other servers.")
        raise HTTPException(400, format_syntax_error(query, error))


def _mask_service_keyword(query: str) -> str:
    """Replace "service" with an unpredictable word, preserving letter case so that distinct names stay distinct."""
    replacement = "service"
    while replacement in query.lower() or replacement == "service":
        replacement = "s" + "".join(secrets.choice(ascii_lowercase[6:]) for _ in "ervice")

    def copy_letter_case(match: re.Match[str]) -> str:
        return "".join(new.upper() if old.isupper() else new for old, new in zip(match[0], replacement, strict=True))

    return _KEYWORD_PATTERN.sub(copy_letter_case, query)


def _find_syntax_error(query: str) -> SyntaxError | None:
    try:
        Store().query(query, base_iri="http://localhost/", prefixes=PREFIXES)
    except SyntaxError as error:
        return error
    return None


def _find_error_position(query: str) -> str:
    """Return the line and column at which the parser stops."""
    return str(_find_syntax_error(query + _INVALID_SUFFIX)).partition(": ")[0]
