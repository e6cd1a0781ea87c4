"""Name provisions as a lawyer cites them: "section 6(3) of the 2014 Act, inserted by section 8"."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from legislation.amendments.model import Operation, Path, Step, Target
from legislation.jurisdiction import get_jurisdiction
from legislation.model import Act

_DEFAULT_TERMS = {"article": "Article", "annex": "Annex"}
_VERB_BY_OPERATION_TYPE = {"insert": "inserted", "replace": "substituted", "amend": "as amended"}
_UNKNOWN_ACT_NAME = "the amended act"


class ProvisionName(NamedTuple):
    """A name in three parts, such as "last sentence of ", "section 6(3)" and " of the 2014 Act, inserted by …"."""

    qualifier: str
    reference: str
    origin: str

    def __str__(self) -> str:
        return "".join(self)


def get_provision_term(act: Act, kind: str) -> str:
    """Return the English term for a provision of `act` whose `kind` is "article" or "annex"."""
    terms = get_jurisdiction(act.jurisdiction).provision_terms
    return terms.get(f"{act.type}_{kind}") or terms.get(kind) or _DEFAULT_TERMS[kind]


class InsertionNamer:
    """Names the provisions that `act` inserts. `full_names` maps its short names of other acts to their citations."""

    def __init__(self, act: Act, full_names: Mapping[str, str]) -> None:
        self._act, self._full_names = act, full_names
        self._terms = get_jurisdiction(act.jurisdiction).provision_terms

    def create_name(self, operation: Operation, path: Path, source_label: str) -> ProvisionName:
        """Name the provision at `path`. `source_label` is that of the article or paragraph that states `operation`."""
        cited_name = operation.target.citation.text if operation.target.citation else ""
        full_name = " ".join(self._full_names.get(cited_name, cited_name).split())
        is_statute = bool(re.search(self._terms.get("statute_title", "(?!)"), full_name))
        article_term = self._terms["act_article"] if is_statute else get_provision_term(self._act, "article")
        numbered_steps = list(takewhile(_is_numbered, path)) if path[0].kind == "article" else []
        if numbered_steps:
            article, *subdivisions = (_get_number(step) for step in numbered_steps)
            reference = f"{article_term} {article}" + "".join(f"({number})" for number in subdivisions)
        elif path[0].kind == "annex":
            reference = f"{get_provision_term(self._act, 'annex')} {_get_number(path[0])}".strip()
        else:
            reference = _format_step(path[0])
        qualifier = "".join(map(_format_qualifier, reversed(path[max(1, len(numbered_steps)) :])))
        qualifier = qualifier.replace(" of definition", " of the definition")
        source = re.sub(r"\.(.+)", r"(\1)", source_label)
        source = f"{get_provision_term(self._act, 'article')} {source}" if source else "this act"
        act_name = self._format_act_name(cited_name, full_name)
        origin = f" of {act_name}, {_VERB_BY_OPERATION_TYPE[operation.type]} by {source}"
        return ProvisionName(qualifier, reference, origin)

    def _format_act_name(self, cited_name: str, full_name: str) -> str:
        """A statute that has a short name is named by its year, unless another such statute has the same year."""
        # A noun such as "règlement" does not identify an act.
        if " " not in full_name and not any(map(str.isdigit, full_name)):
            return _UNKNOWN_ACT_NAME
        if pattern := self._terms.get("statute_title"):
            titles = {name: re.search(pattern, name) for name in self._full_names.values()}
            years = {name: title["year"] for name, title in titles.items() if title}
            if cited_name in self._full_names and Counter(years.values())[years.get(full_name)] == 1:
                return self._terms["statute_short_title"].format(year=years[full_name])
        return self._terms.get("act_title", "{title}").format(title=full_name)


def _is_numbered(step: Step) -> bool:
    return bool(step.name) and step.kind in ("article", "paragraph", "point") and not step.last_name


def _get_number(step: Step) -> str:
    number = (step.label or step.name).strip("().°")
    # The label of an inserted article can be its whole header, such as "Art. 4bis.".
    return re.sub(r"^[^\W\d]{3,}\.? ?(?=\S*\d|[LRD]\. ?\d)", "", number) if step.kind == "article" else number


def _format_step(step: Step) -> str:
    if step.kind == "point" and step.name:
        return f"point ({_get_number(step)})"
    if step.kind == "other" or (step.kind == "article" and not step.name):
        return "text"
    return step.label if step.kind == "division" and " " in step.label else Target((step,)).format_path()


def _format_qualifier(step: Step) -> str:
    if step.kind == "definition":
        return f"definition of “{step.label or step.name}” in " if step.name else "definitions in "
    return "" if step.kind == "other" else f"{_format_step(step)} of "
