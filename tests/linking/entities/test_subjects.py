from pathlib import Path

import pytest

import kg
from legislation.model import Mention, Passage
from linking.entities.subjects import SubjectFinder
from linking.targets.target_set import TargetSet

THESAURUS = """@prefix : <urn:x:> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:contract a skos:Concept ; skos:prefLabel "δημόσια σύμβαση"@el , "public contract"@en , "marché public"@fr .
:health a skos:Concept ; skos:prefLabel "health"@en .
:public-health a skos:Concept ; skos:prefLabel "public health"@en ; skos:altLabel "health"@en .
:who a skos:Concept ; skos:prefLabel "WHO"@en .
:river-bank a skos:Concept ; skos:prefLabel "bank"@en . :bank a skos:Concept ; skos:prefLabel "bank"@en .
:regions a skos:Concept ; skos:prefLabel "περιφέρειες της Γαλλίας"@el .
:commission a skos:Concept ; skos:prefLabel "European Commission"@en .
"""
TARGETS = TargetSet([(Path("thesaurus.ttl"), THESAURUS.encode())])


def find_subjects(language, *passages):
    annotated = [(Passage(((kind, "1"),), text), mentions) for kind, text, *mentions in passages]
    return " ".join(iri.removeprefix("urn:x:") for iri in SubjectFinder(TARGETS, language).find_subjects(annotated))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("el", "Ανάθεση δημοσίων συμβάσεων", "contract"),
        ("el", "στις περιφέρειες της Γαλλίας", "regions"),
        ("en", "PUBLIC CONTRACTS", "contract"),
        ("fr", "des marchés publics", "contract"),
        ("fr", "public contract", ""),
        ("en", "open to the public. Contracts are", ""),
        ("en", "risks to public health", "public-health"),
        ("en", "risks to health", "health"),
        ("en", "a person who asks", ""),
        ("en", "the WHO", "who"),
        ("en", "a bank", ""),
    ],
)
def test_finds_labels_in_any_inflection(language, text, expected):
    assert find_subjects(language, ("article", text)) == expected


@pytest.mark.parametrize(
    ("passages", "expected"),
    [
        ([("signature", "Minister for Health")], ""),
        ([("article", "Minister for Health", Mention(0, 19, "organization"))], ""),
        ([("article", "health" + " word" * 3000)], ""),
        ([("article", "health, health" + " word" * 3000)], "health"),
        ([("title", "Health"), ("article", " word" * 3000)], "health"),
    ],
)
def test_ignores_names_and_passing_occurrences(passages, expected):
    assert find_subjects("en", *passages) == expected


def test_concept_is_a_subject_and_never_the_same_as_an_organization(tmp_path):
    act_path, thesaurus_path, graph = tmp_path / "act.txt", tmp_path / "thesaurus.ttl", tmp_path / "graph"
    act_path.write_text("Article 1\nThe European Commission shall publish a list of the public contracts.\n")
    thesaurus_path.write_text(THESAURUS, encoding="utf-8")
    assert kg.build(act_path, targets=thesaurus_path, graph=graph, key="32031L0077", jobs=1).ok
    rows = kg.query("SELECT ?s { ?act eli:id_local '32031L0077' ; eli:is_about ?s } ORDER BY ?s", graph=graph).rows
    assert [row["s"] for row in rows] == ["urn:x:commission", "urn:x:contract"]
    assert kg.query("ASK { ?entity a nk:Organization }", graph=graph).boolean
    assert not kg.query("ASK { ?entity owl:sameAs <urn:x:commission> }", graph=graph).boolean
    assert kg.validate(graph=graph).ok
