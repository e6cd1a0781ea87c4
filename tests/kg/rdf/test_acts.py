from dataclasses import replace

import pytest
from pyoxigraph import RdfFormat, parse

from kg.rdf.acts import add_act, add_article
from kg.rdf.iri_factory import IriFactory
from kg.rdf.triples import TripleBuffer
from kg.storage.records import ActRecord
from legislation.model import Act, Provision
from legislation.publisher_iris import find_stated_article_iris
from ontology.namespaces import OWL

EU = "http://data.europa.eu/eli"
GR = "http://legislation.di.uoa.gr/eli"
IE = "http://www.irishstatutebook.ie/eli"
LU = "http://data.legilux.public.lu/eli/etat/leg/loi/2031/05/02/a12"


def make_act(jurisdiction, iri, *provision_names, **fields):
    provisions = tuple(Provision((tuple(name.split()),), text="Text") for name in provision_names)
    return Act(iri, "key", "", "en", jurisdiction, None, None, provisions, number="1", **fields)


def collect_same_as(triples):
    quads = parse(str(triples), RdfFormat.N_TRIPLES)
    return {(quad.subject.value, quad.object.value) for quad in quads if quad.predicate.value == OWL + "sameAs"}


def convert_act(act):
    add_act(triples := TripleBuffer(), IriFactory(), act, "file", "checksum")
    return collect_same_as(triples)


@pytest.mark.parametrize(
    ("act", "expected"),
    [
        (make_act("IE", f"{IE}/2031/act/8", "article 1"), {(f"{IE}/2031/act/8", f"{IE}/2031/act/8/enacted")}),
        (make_act("IE", f"{IE}/2031/si/8"), {(f"{IE}/2031/si/8", f"{IE}/2031/si/8/made")}),
        (make_act("IE", f"{IE}/2031/act/8/revised/2032-01-01"), set()),
        (make_act("LU", f"{LU}/jo", "article 1", "article 11BIS"), {(f"{LU}/jo/art_1", f"{LU}/art_1er"), (f"{LU}/jo/art_11bis", f"{LU}/art_11bis")}),
        (make_act("LU", f"{LU}/consolide/20320101", "article 1"), set()),
        (make_act("GR", f"{GR}/constitution"), {(f"{GR}/constitution", f"{GR}/con")}),
        (make_act("GR", f"{GR}/law/2031/1", "article 1", "chapter Α", "chapter Β", "article 2"), {(f"{GR}/law/2031/1/article/2", f"{GR}/law/2031/1/chapter/2/article/2")}),
        (make_act("GR", f"{GR}/law/2031/1", "part Α", "chapter Α", "article 1"), set()),
        (make_act("EU", f"{EU}/reg/2031/1/oj", "article 2", same_as=f"{EU}/reg_impl/2031/1/oj"), {(f"{EU}/reg/2031/1/oj", f"{EU}/reg_impl/2031/1/oj"), (f"{EU}/reg/2031/1/art_2/oj", f"{EU}/reg_impl/2031/1/art_2/oj")}),
    ],
)  # fmt: skip
def test_links_to_the_publishers_iris(act, expected):
    assert convert_act(act) == expected


def test_links_a_heading_to_its_eurlex_identifier():
    act = replace(make_act("EU", f"{EU}/dir/2031/1/oj"), provisions=(Provision((("article", "1"),), heading="Scope"),))
    assert convert_act(act) == {(f"{EU}/dir/2031/1/art_1/heading/1/oj", f"{EU}/dir/2031/1/art_1/tit_1/oj")}


def test_links_a_cited_article_to_the_publishers_iri():
    add_article(triples := TripleBuffer(), IriFactory(), f"{LU}/jo/art_1", f"{LU}/jo")
    assert collect_same_as(triples) == {(f"{LU}/jo/art_1", f"{LU}/art_1er")}


def test_consolidated_article_has_the_dated_iri_that_its_file_states():
    paths = ("art_1er", "art_1er/20310601", "art_2/20310502", "art_2/20310601", "art_3_bis/20310601")
    markup = "".join(f'<jolux name="uriThis">{LU}/{path}</jolux>' for path in paths)
    version_iri, article_iris = f"{LU}/consolide/20320101", find_stated_article_iris(markup.encode())
    act = make_act(
        "LU",
        version_iri,
        "article 1",
        "article 2",
        "article 3BIS",
        consolidates_iri=f"{LU}/jo",
        article_iris=article_iris,
    )
    stored_act = ActRecord.from_json(ActRecord(act, "file", "checksum").to_json().encode()).act
    assert convert_act(stored_act) == {
        (f"{version_iri}/art_1", f"{LU}/art_1er/20310601"),
        (f"{version_iri}/art_3bis", f"{LU}/art_3_bis/20310601"),
    }
