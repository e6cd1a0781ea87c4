import bz2
import gzip
import unicodedata
from pathlib import Path

import pytest

from legislation.errors import InputError
from legislation.model import Mention
from linking.entities.linker import EntityLinker
from linking.targets.target_set import TargetSet

PREFIXES = """@prefix : <urn:x:> . @prefix dbo: <http://dbpedia.org/ontology/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
TABLE = """iri,label,type,parent
urn:x:town,Λευκόπετρα,municipality,
urn:x:port,Μελισσοχώρι,Δήμος,
urn:x:hill,Άγιος Μηνάς,community,urn:x:town
urn:x:shore,Άγιος Μηνάς,Community,urn:x:port
urn:x:fund,Ταμείο Κρηνών,organization,
urn:x:fund,Τ.Α.Κ.,organization,
urn:x:eleni,Ελένη Υποθετίδου,dbo:Person,
urn:x:cyprus,Κύπρος,country,
"""
EXPECTED_LINKS = {
    ("gpe", "Τ.Κ. Αγίου Μηνά του Δήμου Μελισσοχωρίου"): "shore",
    ("organization", "ΤΑΜΕΙΟΥ ΚΡΗΝΩΝ"): "fund",
    ("organization", "ΤΑΚ"): "fund",
    ("organization", "Ταμείο Λιμνών"): "",
    ("person", "Ε. Υποθετίδου"): "eleni",
    ("gpe", "Δημοκρατίας της Κύπρου"): "cyprus",
    ("person", "Λευκόπετρα"): "",
}


def link_text(name, data, kind, text):
    linker = EntityLinker(TargetSet([(Path(name), data)]), "default")
    return " ".join(
        link.iri.removeprefix("urn:x:") for link in linker.link_mention(text, Mention(0, len(text), kind), None)
    )


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.csv", TABLE.encode()),
        ("t.CSV", f"Στόχοι;;;\n;;;\n{TABLE.replace(',', ';').replace('iri;', 'IRI;')};;;\n".encode("utf-8-sig")),
        ("t.csv", TABLE.replace("\n", "\r\n").encode("cp1253")),
        ("t.tsv", TABLE.replace(",", "\t").encode("utf-16")),
        ("t.csv", unicodedata.normalize("NFD", TABLE).encode()),
        ("t.csv", TABLE.replace("Ελένη Υποθετίδου", '"Υποθετίδου, Ελένη"').encode()),
        ("t.csv.gz", gzip.compress(TABLE.encode())),
        ("t.csv.BZ2", bz2.compress(TABLE.encode()[:99]) + bz2.compress(TABLE.encode()[99:])),
    ],
    ids=["plain", "semicolons", "windows", "tabs", "nfd", "surname first", "gzip", "bzip2"],
)  # fmt: skip
def test_links_are_independent_of_table_format(name, data):
    assert {mention: link_text(name, data, *mention) for mention in EXPECTED_LINKS} == EXPECTED_LINKS


@pytest.mark.parametrize(
    ("turtle", "kind", "text"),
    [
        (':it a dbo:Organisation , skos:Concept ; skos:prefLabel "Ταμείο Κρηνών" ; skos:altLabel "ΤΑΚ" .', "organization", "Τ.Α.Κ."),
        (':it skos:prefLabel "Ελένη Υποθετίδου" .', "person", "Ελένης Υποθετίδου"),
        (':it skos:prefLabel "Κρήνη" ; skos:broader :a . :b skos:prefLabel "Κρήνη" . :a skos:prefLabel "Δήμος Σύρου" .', "gpe", "Κρήνης του Δήμου Σύρου"),
        (':it a <http://geo.linkedopendata.gr/gag/ontology/Χώρα> ; rdfs:label "ΕΛΛΑΔΑ" . :b a dbo:City ; rdfs:label "Β" .', "gpe", "Ελλάδος"),
        (':it a skos:Concept ; skos:prefLabel "Κρήνη" ; skos:broader :a . :a a skos:Concept ; skos:prefLabel "Δήμος Σύρου" .', "gpe", "Κρήνης"),
        (':it a dbo:City ; rdfs:label "Λευκόπετρα"@el .', "gpe", "Λευκοπέτρας"),
        (':it a :Own ; rdfs:label "European Commission" . :Own a rdfs:Class ; rdfs:label "European Commission" .', "organization", "EUROPEAN COMMISSION"),
    ],
)  # fmt: skip
def test_reads_targets_in_other_vocabularies(turtle, kind, text):
    assert link_text("t.ttl", (PREFIXES + turtle).encode(), kind, text) == "it"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.ttl", PREFIXES + ":a :b", "t.ttl: .*line 3"),
        ("t.ttl", PREFIXES + ":a a dbo:Person .", "t.ttl: no usable labels"),
        ("t.csv", "iri,label\nurn:x:a,\n", "t.csv: no usable labels"),
        ("t.csv", "iri,label\nurn:x:a,A\n\n12,B\n", "t.csv, line 4: the IRI '12'"),
        ("t.csv", "name,town\nA,B\n", "t.csv: no header row"),
        (
            "t.csv",
            "iri,label,type\nurn:x:a,A,place\nurn:x:b,B,municipalty\n",
            "t.csv, line 3: unknown type 'municipalty'",
        ),
        ("t.csv", "iri,label,type\nurn:x:a,A,dbo:Politican\n", "line 2: unknown type 'dbo:Politican'"),
        ("t.ttl.bz2", "BZh91AY", "damaged bzip2"),
        ("t.xlsx", "", "must be RDF"),
    ],
)
def test_rejects_invalid_target_file(name, content, message):
    with pytest.raises(InputError, match=message):
        TargetSet([(Path(name), content.encode())])


def test_stored_table_with_an_unknown_type_still_loads():
    (target,) = TargetSet([(Path("t.csv"), b"iri,label,type\nurn:x:a,A,municipalty\n")], is_stored=True)
    assert target.kind == "anything"


def test_merges_dump_files_of_labels_classes_and_terms():
    contents = (':it rdfs:label "A" . :film rdfs:label "B" .', ":it a dbo:Politician .", ':it dbo:termPeriod [ dbo:office "C" ] .')  # fmt: skip
    targets = TargetSet((Path("t.ttl"), (PREFIXES + content).encode()) for content in contents)
    (target,) = targets
    assert target.kind == "person"
    assert targets.get_office_terms(target) == [("C", None, None)]


def test_rejects_truncated_gzip_file():
    with pytest.raises(InputError, match="gzip file"):
        TargetSet([(Path("t.csv.gz"), gzip.compress(TABLE.encode())[:-20])])
