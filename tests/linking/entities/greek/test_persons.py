import pytest

from linking.entities.greek.persons import PersonLinker


@pytest.mark.parametrize(
    ("text", "year", "expected"),
    [
        ("[Γ. ΠΛΑΣΜΑΤΑΚΗΣ]", 2002, "elder"),
        ("[Γ. ΠΛΑΣΜΑΤΑΚΗΣ]", 2013, "younger"),
        ("[Γ. ΠΛΑΣΜΑΤΑΚΗΣ]", None, ""),
        ("[Γεώργιος Α. Πλασματάκης]", None, "elder"),
        ("Γ. [ΠΛΑΣΜΑΤΑΚΗΣ]", 2013, "younger"),
        ("[Υποθετίδου Ελένη]", 2013, "eleni"),
        ("[Γ. ΠΛΑΣΜΑΤΑΚΗΣ ΕΛΕΝΗ ΥΠΟΘΕΤΙΔΟΥ]", 2013, "younger eleni"),
        ("[Μαρία Υποθετίδου]", 2013, ""),
        ("[Υποθετίδου]", 2013, ""),
        ("[Ελένη Υποθετίδου]", 1995, ""),
        ("Ο Δασάρχης [Κων/νος Τυχαίος]", 2013, ""),
        ("του βουλευτή [Κωνσταντίνου Τυχαίου]", 2013, "member"),
    ],
)
def test_links_person_mention(greek_targets, link_marked_span, text, year, expected):
    assert link_marked_span(PersonLinker(greek_targets), text, year) == expected
