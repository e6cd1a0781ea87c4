import datetime
from pathlib import Path

import pytest

from linking.targets.target_set import TargetSet

PREFIXES = """@prefix : <urn:x:> . @prefix gag: <http://geo.linkedopendata.gr/gag/ontology/> .
@prefix dbo: <http://dbpedia.org/ontology/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
UNITS = [
    ("north", "Περιφερειακή_Ενότητα", "ΠΕΡΙΦΕΡΕΙΑΚΗ ΕΝΟΤΗΤΑ ΑΝΕΜΟΝΗΣ", "all"),
    ("town", "Δήμος", "ΔΗΜΟΣ ΛΕΥΚΟΠΕΤΡΑΣ", "north"),
    ("old-town", "Δημοτική_Ενότητα", "ΔΗΜΟΤΙΚΗ ΕΝΟΤΗΤΑ ΛΕΥΚΟΠΕΤΡΑΣ", "town"),
    ("port", "Δήμος", "ΔΗΜΟΣ ΜΕΛΙΣΣΟΧΩΡΙΟΥ", "north"),
    ("hill", "Τοπική_Κοινότητα", "ΤΟΠΙΚΗ ΚΟΙΝΟΤΗΤΑ ΑΓΙΟΥ ΜΗΝΑ", "old-town"),
    ("shore", "Τοπική_Κοινότητα", "ΤΟΠΙΚΗ ΚΟΙΝΟΤΗΤΑ ΑΓΙΟΥ ΜΗΝΑ", "port"),
    ("isle", "Δήμος", "ΔΗΜΟΣ ΣΥΡΟΥ", "north"),
    ("spring", "Δήμος", "ΔΗΜΟΣ ΝΕΑΣ ΚΡΗΝΗΣ", "north"),
    ("divided", "Περιφερειακή_Ενότητα", "ΠΕΡΙΦΕΡΕΙΑΚΗ ΕΝΟΤΗΤΑ ΣΑΜΟΥ", "all"),
    ("district", "Περιφερειακή_Ενότητα", "ΠΕΡΙΦΕΡΕΙΑΚΗ ΕΝΟΤΗΤΑ ΜΥΘΙΑΣ", "all"),
    ("seat", "Δήμος", "ΔΗΜΟΣ ΜΥΘΗΣ", "district"),
    ("suburb", "Δημοτική_Ενότητα", "ΔΗΜΟΤΙΚΗ ΕΝΟΤΗΤΑ ΕΛΛΗΝΙΚΟΥ", "port"),
    ("hamlet", "Τοπική_Κοινότητα", "ΤΟΠΙΚΗ ΚΟΙΝΟΤΗΤΑ ΡΩΜΙΑΣ", "seat"),
    ("cliff", "Τοπική_Κοινότητα", "ΤΟΠΙΚΗ ΚΟΙΝΟΤΗΤΑ ΟΙΑΣ", "seat"),
    ("grove", "Τοπική_Κοινότητα", "ΤΟΠΙΚΗ ΚΟΙΝΟΤΗΤΑ ΕΛΑΙΩΝΟΣ", "seat"),
    ("mills", "Τοπική_Κοινότητα", "ΤΟΠΙΚΗ ΚΟΙΝΟΤΗΤΑ ΦΥΛΛΩΝ (ΜΥΘΗΣ)", "seat"),
    ("islet", "Τοπική_Κοινότητα", "ΤΟΠΙΚΗ ΚΟΙΝΟΤΗΤΑ ΛΕΥΚΟΠΗΓΗΣ", "seat"),
]
PERSONS = [
    ("elder", "Γιώργος Πλασματάκης", "Πλασματάκης Ανδρέα Γεώργιος", "Υπουργός", 2000, 2004),
    ("younger", "Γεώργιος Πλασματάκης", "Πλασματάκης Πέτρου Γεώργιος", "Υπουργός", 2012, 2015),
    ("eleni", "Ελένη Υποθετίδου", "Ελένη Υποθετίδου", "Υφυπουργός", 2012, 2015),
    ("member", "Κώστας Τυχαίος", "Κώστας Τυχαίος", "Βουλευτής", 2012, 2015),
]
TURTLE = (
    PREFIXES
    + "".join(
        f':{iri} a gag:{kind} ; gag:έχει_επίσημο_όνομα "{name}" ; gag:ανήκει_σε :{parent} .\n'
        for iri, kind, name, parent in UNITS
    )
    + "".join(
        f':{iri} a dbo:Politician ; rdfs:label "{label}" ; foaf:name "{name}" ; dbo:termPeriod '
        f'[ dbo:office "{office}" ; dbo:activeYearsStartDate "{start}" ; '
        f'dbo:activeYearsEndDate "{end}" ] .\n'
        for iri, label, name, office, start, end in PERSONS
    )
)


@pytest.fixture(scope="session")
def greek_targets():
    return TargetSet([(Path("targets.ttl"), TURTLE.encode())])


@pytest.fixture(scope="session")
def link_marked_span():
    def link_span(linker, marked_text, year):
        """Link the span in square brackets, and return the local names of the targets."""
        start, end = marked_text.index("["), marked_text.index("]") - 1
        date = year and datetime.date(year, 9, 1)
        links = linker.link_span(marked_text.replace("[", "").replace("]", ""), start, end, date)
        return " ".join(link.iri.removeprefix("urn:x:") for link in links)

    return link_span
