from legislation.model import Mention
from linking.entities.greek.organizations import extract_acronyms, normalize_organization_name


def test_extracts_acronym_defined_in_act():
    def create_passage(text, *names):
        return text, [Mention(text.index(name), text.index(name) + len(name), "organization") for name in names]

    names = "Ελληνική Στατιστική Αρχή", "Ταμείο Κρηνών"
    passages = [
        create_passage(f"Η {names[0]} (ΕΛ.ΣΤΑΤ.) και το {names[1]} (ΦΕΚ)", *names),
        create_passage("η ΕΛΣΤΑΤ", "ΕΛΣΤΑΤ"),
    ]
    expected = {normalize_organization_name("ΕΛΣΤΑΤ"): normalize_organization_name("ΕΛΛΗΝΙΚΗΣ ΣΤΑΤΙΣΤΙΚΗΣ ΑΡΧΗΣ")}
    assert extract_acronyms(passages) == expected
