"""The IRIs that publishers use for acts and provisions, where they differ from nomokg's."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from legislation.jurisdiction import get_jurisdiction
from legislation.model import Act, Address
from ontology.identifiers import encode_iri_segment

# If an act has one of these, its articles' IRIs at the publisher have segments that cannot be derived.
_OTHER_DIVISION_KINDS = ("book", "part", "division", "section")


@cache
def _load_rules() -> dict[str, Any]:
    rules = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return rules | {"rewrites": [(re.compile(rule["pattern"]), rule["iri"]) for rule in rules["rewrites"]]}


def derive_publisher_iri(canonical_iri: str) -> str | None:
    """Return the publisher's IRI if it follows from `canonical_iri` alone and differs from it.

    >>> derive_publisher_iri("http://www.irishstatutebook.ie/eli/2012/act/13")
    'http://www.irishstatutebook.ie/eli/2012/act/13/enacted'
    """
    for pattern, template in _load_rules()["rewrites"]:
        if match := pattern.fullmatch(canonical_iri):
            return str(match.expand(template))
    return None


def find_stated_article_iris(data: bytes) -> tuple[str, ...]:
    """Return the dated IRIs that `data`, the file of a consolidated text, states for its articles."""
    return tuple(iri.decode() for iri in re.findall(_load_rules()["stated_article"].encode(), data))


def iter_article_iris(act: Act) -> Iterator[tuple[Address, str]]:
    """Yield the address and the publisher's IRI of each article for which that IRI depends on the content of `act`."""
    jurisdiction = get_jurisdiction(act.jurisdiction)
    stated_iris = _index_stated_iris(act.article_iris)
    chapter_template = _load_rules()["chapters"].get(act.jurisdiction)
    has_other_divisions = any(provision.kind in _OTHER_DIVISION_KINDS for provision in act.provisions)
    uses_chapters = chapter_template and act.is_identified and act.number and not (act.version or has_other_divisions)
    chapter_count = 0
    for provision in act.provisions:
        address = provision.address
        chapter_count += provision.kind == "chapter"
        if provision.kind != "article" or len(address) > 1:
            continue
        if stated_iris and act.consolidates_iri:
            original_iri = jurisdiction.build_provision_iri(act.consolidates_iri, address)
            if stated_iri := stated_iris.get(derive_publisher_iri(original_iri) or original_iri):
                yield address, stated_iri
        elif act.same_as and act.jurisdiction == "EU" and not act.version:
            yield address, jurisdiction.build_provision_iri(act.same_as, address)
        elif uses_chapters and chapter_count and act.iri.startswith(jurisdiction.generated_base_iri):
            article = encode_iri_segment(address[0][1])
            yield address, chapter_template.format(act=act.iri, chapter=chapter_count, article=article)


def _index_stated_iris(iris: tuple[str, ...]) -> dict[str, str | None]:
    """Map each undated article IRI to its dated one in `iris`, or to None if there are several."""
    iri_by_article: dict[str, str | None] = {}
    for iri in set(iris):
        act_iri, _, number = iri.rpartition("/")[0].rpartition("/art_")
        # Legilux writes both "art_50_bis" and "art_50bis", and "art_71_1" for Article 71-1.
        key = f"{act_iri}/art_{re.sub(r'_(?=[a-z])', '', number).replace('_', '-')}"
        iri_by_article[key] = None if key in iri_by_article else iri
    return iri_by_article
