"""The named queries, each in its own `.rq` file.

A file starts with comments: the description, then `# param NAME: description` or `# optional NAME: description` for
each parameter, and then `# example NAME=VALUE` lines.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_PARAMETER = re.compile(r"^# (param|optional) (\w+): (.*)$", re.MULTILINE)
_EXAMPLE = re.compile(r"^# example (\w+)=(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Parameter:
    """A parameter of a named query.

    Attributes:
        name: The name of the SPARQL variable, without "?".
        description: What the value denotes.
        is_required: Whether the query cannot run without a value.
    """

    name: str
    description: str
    is_required: bool


@dataclass(frozen=True)
class Query:
    """A SPARQL query and the metadata in its comments.

    Attributes:
        text: The SPARQL text, including the comments.
        description: The first comment line.
        parameters: The declared parameters, by name.
        example: Parameter values that give a result on the graph of `nomokg demo`.
    """

    text: str
    description: str
    parameters: dict[str, Parameter]
    example: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> Query:
        """Return the query with the description, parameters and example that the comments in `text` declare."""
        first_line = text.partition("\n")[0]
        parameters = {
            name: Parameter(name, description, kind == "param") for kind, name, description in _PARAMETER.findall(text)
        }
        description = first_line.removeprefix("# ") if first_line.startswith("# ") else ""
        return cls(text, description, parameters, dict(_EXAMPLE.findall(text)))


@cache
def named_queries() -> dict[str, Query]:
    """Load the named queries that are bundled with nomokg.

    Returns:
        Each query by name, in alphabetical order. A query has the attributes `text`, `description`, `parameters` and
        `example`.

    Raises:
        OSError: A bundled query file cannot be read.
    """
    files = sorted(Path(__file__).parent.glob("*.rq"), key=lambda path: path.stem)
    return {path.stem: Query.parse(path.read_text(encoding="utf-8")) for path in files}
