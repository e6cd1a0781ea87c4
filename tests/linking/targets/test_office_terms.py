import datetime
from pathlib import Path

import pytest

from linking.entities.greek.persons import PersonLinker
from linking.targets.target_set import TargetSet

PREFIXES = """@prefix : <urn:x:> . @prefix dbo: <http://dbpedia.org/ontology/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix wikibase: <http://wikiba.se/ontology#> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> .
:minister rdfs:label "Minister"@en , "Υπουργός"@el .
:member rdfs:label "μέλος της Βουλής των Ελλήνων"@el .
:it rdfs:label "Ελένη Υποθετίδου"@el .
"""


def load_targets(turtle):
    return TargetSet([(Path("t.ttl"), f"{PREFIXES} :it {turtle} .".encode())])


@pytest.mark.parametrize(
    ("turtle", "expected"),
    [
        ('a dbo:Politician ; dbo:termPeriod [ dbo:office "A" ; dbo:start "2001-02-03" ; dbo:end "2004-05-06" ]', ["A 2001-02-03 2004-05-06"]),
        ('a dbo:Politician ; dbo:termPeriod [ dbo:start "2001" ; dbo:end "2004" ]', [" 2001-01-01 2004-12-31"]),
        ('a dbo:Politician ; dbo:office "A" , "B" ; dbo:activeYearsStartDate "2001-02-03" , "2009-01-01" ; dbo:activeYearsEndDate "2004-05-06" , "2012-02"', ["A 2001-02-03 2012-02-29", "B 2001-02-03 2012-02-29"]),
        ('a dbo:Politician ; dbo:office "A" ; dbo:activeYearsStartDate "2001-02-03" , "2009-01-01" ; dbo:activeYearsEndDate "2004-05-06"', ["A 2001-02-03 None"]),
        ('a dbo:Politician ; dbo:office "A" ; dbo:activeYearsStartDate "2001-13-03"', []),
        ('wdt:P31 wd:Q5 ; wdt:P570 "2010-01-02T00:00:00Z" ; p:P39 [ ps:P39 :minister ; pq:P580 "2001-02-03T00:00:00Z" ]', ["Υπουργός 2001-02-03 2010-01-02"]),
        ('wdt:P31 wd:Q5 ; p:P39 [ ps:P39 :minister ] , [ ps:P39 :minister ; pq:P580 "2001" ; wikibase:rank wikibase:DeprecatedRank ]', []),
    ],
)  # fmt: skip
def test_reads_terms_of_office(turtle, expected):
    targets = load_targets(turtle)
    (person,) = targets.filter_by_kind("person")
    assert [" ".join(map(str, term)) for term in targets.get_office_terms(person)] == expected


@pytest.mark.parametrize(("office", "is_linked"), [(":minister", True), (":member", False), ('"Member of the Hellenic Parliament"', False)])  # fmt: skip
def test_seat_in_parliament_is_not_a_government_office(office, is_linked):
    linker = PersonLinker(load_targets(f'wdt:P31 wd:Q5 ; p:P39 [ ps:P39 {office} ; pq:P580 "2001" ]'))
    assert bool(linker.link_span("Ε. Υποθετίδου", 0, 13, datetime.date(2002, 1, 1))) == is_linked
