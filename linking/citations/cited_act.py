"""A fully or partly resolved cited act, and its conversion to a link."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from legislation.citations.model import ProvisionReference
from legislation.jurisdiction import get_jurisdiction
from legislation.model import Address, CitedSubdivision, Link
from ontology.identifiers import DEFAULT_BASE_IRI, ActId

SAME_ACT = "same-act"
# The scores rank the resolution methods; they are not probabilities.
_SCORES_BY_METHOD = {
    "citation": 1.0,
    "publisher": 1.0,
    "title": 0.95,
    "short-name": 0.95,
    SAME_ACT: 0.95,
    "back-reference": 0.9,
    "context": 0.9,
}
# The act types that a word such as "decree" or "Regulations" can refer to.
_ACT_TYPES_BY_CITED_TYPE = {
    "decree": ("pd", "ld", "rd", "dlgs", "dl", "dpr"),
    "law": ("law", "cl"),
    "reg": ("reg", "rgd", "si"),
    "dec": ("dec", "dec_framw", "decision"),
}


class CitedAct(NamedTuple):
    """An act that a citation refers to, and the `method` that resolved it.

    An empty `key` marks an unidentified act, which must not be confused with any other. An empty `iri` marks an act
    that is known only by its key.
    """

    key: str = ""
    iri: str = ""
    kind: str = ""
    jurisdiction: str | None = None
    method: str = "citation"

    @classmethod
    def from_act_id(cls, act: ActId, iri: str | None = None) -> CitedAct:
        act_iri = iri or get_jurisdiction(act.jurisdiction).build_act_iri(act)
        return cls(act.key, act_iri or "", act.type, act.jurisdiction)

    def replace_method(self, method: str) -> CitedAct:
        return self._replace(method=method)

    def to_link(self, provision: ProvisionReference | None = None, enclosing_article: str = "") -> Link:
        """Return a link to the act, or to `provision` within it.

        `enclosing_article` is the article name to use if `provision` does not specify an article.
        """
        iri = self.iri or f"{DEFAULT_BASE_IRI}act/{self.key}"
        act_link = Link(iri, self.method, _SCORES_BY_METHOD[self.method], self.key, act=iri)
        if not provision or not (name := provision.article.name if provision.article else enclosing_article):
            return act_link
        build_iri = partial(get_jurisdiction(self.jurisdiction).build_provision_iri, iri)
        parts = tuple(
            CitedSubdivision(paragraph, point.lower(), build_iri(_build_address(name, paragraph, point)))
            for paragraph, point in provision.parts
        )
        return replace(act_link, iri=build_iri(_build_address(name)), article=name.replace("-", ""), parts=parts)


def _build_address(article: str, paragraph: str = "", point: str = "") -> Address:
    return tuple(step for step in (("article", article), ("paragraph", paragraph), ("point", point)) if step[1])


def is_compatible_type(cited_type: str, act_type: str) -> bool:
    """Return whether `cited_type` can denote an act of `act_type`. An empty `cited_type` matches every type."""
    return not cited_type or act_type in _ACT_TYPES_BY_CITED_TYPE.get(cited_type, (cited_type,))
