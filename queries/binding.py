"""Binds query parameters as RDF terms in a VALUES block."""

import re
from collections.abc import Mapping, Sequence

from pyoxigraph import Literal, NamedNode

type Bindings = Mapping[str, Sequence[NamedNode | Literal]]

# Strings, IRIs and comments are single tokens, so that their content is never parsed as syntax.
_TOKEN = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'
      | <[^<>"{}|^`\\\s]*> | \#[^\n]* | [?$]\w+ | [\w:.-]+ | \S''',
    re.VERBOSE | re.DOTALL,
)


def extract_variables(query: str) -> set[str]:
    """Return the names of the variables in `query`, without "?" or "$"."""
    return {token[1:] for token in _TOKEN.findall(query) if token[0] in "?$" and token[1:]}


def bind_variables(query: str, bindings: Bindings) -> str:
    """Return `query` with each variable in `bindings` restricted to its terms, also in subqueries."""
    values_block = "".join(f" VALUES ?{name} {{ {' '.join(map(str, terms))} }}" for name, terms in bindings.items())
    tokens = [token for token in _TOKEN.finditer(query) if token[0][0] != "#"]
    words = [token[0].upper() for token in tokens]
    pieces: list[str] = []
    position = 0
    expects_pattern, parenthesis_depth = False, 0
    for index, word in enumerate(words):
        parenthesis_depth += (word == "(") - (word == ")")
        if word in ("SELECT", "ASK", "DESCRIBE", "WHERE"):
            expects_pattern, parenthesis_depth = True, 0
        elif word == "}" and "CONSTRUCT" in words[:index] and not pieces:
            expects_pattern = True
        elif word == "{" and expects_pattern and not parenthesis_depth:
            expects_pattern = False
            if words[index + 1 : index + 2] != ["SELECT"]:
                pieces += [query[position : tokens[index].end()], values_block, " "]
                position = tokens[index].end()
    return "".join([*pieces, query[position:]])


def find_first_keyword(query: str) -> str:
    """Return the first keyword of a query or update after its PREFIX and BASE declarations, such as "SELECT"."""
    words = (token.upper() for token in _TOKEN.findall(query) if token.isalpha())
    return next((word for word in words if word not in ("PREFIX", "BASE")), "")
