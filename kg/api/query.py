"""`query`: run a named query, a query file or SPARQL text against a graph."""

import json
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, Store

from kg.api.query_parameters import resolve_parameter, resolve_terms
from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument
from kg.storage.graph_directory import GraphDirectory
from legislation.errors import InputError, UsageError
from legislation.files import decode_file, read_bytes
from ontology.namespaces import PREFIXES, XSD
from queries import Query, named_queries
from queries.binding import Bindings, bind_variables, extract_variables

logger = logging.getLogger(__name__)

type ResultValue = str | int | float | None
_NUMERIC_TYPES = {XSD + "integer": int, XSD + "decimal": float, XSD + "double": float}


@dataclass(frozen=True)
class Answer:
    """The result of a query.

    Attributes:
        json: The result of a SELECT or ASK query in the SPARQL results JSON format, otherwise None.
        triples: The result of a CONSTRUCT or DESCRIBE query as N-Triples, otherwise None.
        variables: The names of the variables of a SELECT query.
        boolean: The result of an ASK query, otherwise None.
        rows: A dict for each solution of a SELECT query. IRIs and texts are strings, numbers are numbers, and an
            unbound variable is None.
    """

    json: str | None = None
    triples: str | None = None

    @cached_property
    def _results(self) -> dict[str, Any]:
        return json.loads(self.json) if self.json else {"head": {}}

    @property
    def variables(self) -> list[str]:
        return list(self._results["head"].get("vars", ()))

    @property
    def boolean(self) -> bool | None:
        return self._results.get("boolean")

    @cached_property
    def rows(self) -> list[dict[str, ResultValue]]:
        names = self.variables
        bindings = self._results.get("results", {}).get("bindings", ())
        return [{name: _convert_term(row.get(name)) for name in names} for row in bindings]


def query(
    question: PathArgument, params: Mapping[str, str] | None = None, *, graph: PathArgument = DEFAULT_GRAPH_DIRECTORY
) -> Answer:
    """Run a query against a graph.

    Args:
        question: The name of a named query, the path of a query file, or SPARQL text.
        params: Values for the query's parameters, by name. A value is an IRI, a key, a label or a citation; for a
            variable that the query does not declare as a parameter, it is an IRI, a key, a number or a string.
        graph: The graph directory.

    Returns:
        The query's result.

    Raises:
        UsageError: The query name or a parameter name is unknown, or a required parameter is missing.
        InputError: There is no graph, the query is invalid, or a parameter value matches nothing in the graph.
    """
    name, definition = _resolve_query(str(question))
    params = params or {}
    validate_parameters(name, definition, params)
    directory = GraphDirectory(Path(graph))
    with directory.lease_current_version() as version:
        store = directory.open_store(version)
        text = bind_parameters(store, definition, params)
        if params:
            # Parse the unbound text first, so that the position of a syntax error refers to the user's text.
            _execute_query(Store(), definition.text, name, parse_only=True)
        logger.debug("Running %s:\n%s", name, text)
        return _execute_query(store, text, name)


def validate_parameters(name: str, definition: Query, params: Mapping[str, str]) -> None:
    """Raise `UsageError` if `params` has an unknown name or lacks a required one."""
    variables = extract_variables(definition.text)
    for parameter in params:
        if parameter not in (definition.parameters if name in named_queries() else variables):
            declared_names = ", ".join(definition.parameters) or "none"
            raise UsageError(f"{name} has no parameter {parameter!r}; it declares {declared_names}")
    for declared in definition.parameters.values():
        if declared.is_required and declared.name not in params:
            raise UsageError(f"{name} needs the parameter {declared.name}: {declared.description}")


def bind_parameters(store: Store, definition: Query, params: Mapping[str, str]) -> str:
    """Return the query as standard SPARQL, with `params` resolved against `store` and bound to its variables."""
    bindings: Bindings = {
        key: resolve_parameter(store, key, value) if key in definition.parameters else resolve_terms(store, value)
        for key, value in params.items()
    }
    return bind_variables(definition.text, bindings) if bindings else definition.text


def _resolve_query(question: str) -> tuple[str, Query]:
    """Return the query's name for error messages, and its definition."""
    if named := named_queries().get(question.lower()):
        return question.lower(), named
    if re.search(r"[{\n]|^\s*(?i:SELECT|ASK|DESCRIBE|CONSTRUCT|PREFIX|BASE)\s", question):
        return "the query", Query.parse(question)
    path = Path(question)
    if path.suffix or path.exists():
        text = decode_file(read_bytes(path), path)
        return question, Query.parse(text.replace("\r\n", "\n"))
    close_names = get_close_matches(question.lower(), named_queries(), n=1)
    hint = f"did you mean {close_names[0]}?" if close_names else "`nomokg query --list` lists the names"
    raise UsageError(f"no named query or file is called {question!r}; {hint}")


def _execute_query(store: Store, text: str, name: str, parse_only: bool = False) -> Answer:
    try:
        results = store.query(text, prefixes=PREFIXES)
        if parse_only:
            return Answer()
        if isinstance(results, QueryTriples):
            return Answer(triples=(results.serialize(format=RdfFormat.N_TRIPLES) or b"").decode())
        return Answer(json=(results.serialize(format=QueryResultsFormat.JSON) or b"").decode())
    except SyntaxError as error:
        raise InputError(f"{name}: {format_syntax_error(text, error)}") from error
    except (OSError, RuntimeError) as error:
        raise InputError(f"{name}: {error}") from error


def format_syntax_error(text: str, error: SyntaxError) -> str:
    """Reduce Oxigraph's message, which lists every expected token, to the position of the error in `text`."""
    message = " ".join(str(error).split())
    if not (match := re.match(r"error at (\d+):(\d+): (.*)", message)):
        return f"SPARQL error: {message}"
    line, column = int(match[1]), int(match[2])
    preceding_text = text.split("\n")[line - 1][: column - 1][-30:]
    reason = ": unknown prefix" if "Prefix not found" in match[3] else ""
    context = f", after {preceding_text!r}" if preceding_text.strip() else ""
    return f"SPARQL syntax error at line {line}, column {column}{context}{reason}"


def _convert_term(term: dict[str, Any] | None) -> ResultValue:
    if term is None:
        return None
    try:
        value: ResultValue = _NUMERIC_TYPES.get(term.get("datatype", ""), str)(term["value"])
    except ValueError:
        return str(term["value"])
    return value
