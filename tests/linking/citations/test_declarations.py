import pytest

from linking.citations.declarations import Declarations, extract_declarations


def create_greek_law(title, body="Η ισχύς αρχίζει."):
    return f"ΝΟΜΟΣ ΥΠ’ ΑΡΙΘ. 9000/2020\n{title}\nΕκδίδομε τον νόμο:\nΆρθρο 1\n{body}"


def create_irish_act(preamble, body="It applies."):
    return f"Number 90 of 2020\nThings Act 2020\n{preamble}\n1. {body}"


def create_french_law(title):
    return f"# Loi du 1er mai 2020 {title}\n### Art. 1er.\nLa règle est posée."


FIRST, SECOND = "32019L0901", "32019L0902"
CASES = [
    (create_greek_law("Ενσωμάτωση της Οδηγίας 2019/901/ΕΕ για την κατάργηση της Οδηγίας 2019/902/ΕΕ."), [FIRST], []),
    (create_greek_law("Προσαρμογή στις Οδηγίες 2019/901/ΕΕ και 2019/902/ΕΕ."), [FIRST, SECOND], []),
    (create_greek_law("Τροποποίηση του π.δ. 5/2019 «Ενσωμάτωση της Οδηγίας 2019/901/ΕΕ»."), [], []),
    (create_greek_law("Τροποποίηση του π.δ. 5/2019 σε συμμόρφωση προς την Οδηγία 2019/902/ΕΕ."), [SECOND], []),
    (create_greek_law("Κρήνες.", "Σκοπός του παρόντος νόμου είναι η ενσωμάτωση της Οδηγίας 2019/901/ΕΕ."), [FIRST], []),
    (create_greek_law("Κρήνες.", "Με απόφαση του Υπουργού μπορεί να γίνει η ενσωμάτωση της Οδηγίας 2019/901/ΕΕ."), [], []),
    (create_greek_law("Κρήνες.", "Το νερό ελέγχεται κατά την Οδηγία 2019/901/ΕΕ."), [], []),
    (create_irish_act("An Act to give effect to Directive 2019/901/EU."), [FIRST], []),
    (create_irish_act("An Act on things.", "The Minister may make rules for the purpose of giving effect to Directive 2019/901/EU."), [], []),
    (create_irish_act("An Act on things.", "“Directive” means Council Directive 2019/901/EU;"), [], [FIRST]),
    (create_irish_act("An Act on things.") + "\nSCHEDULE 1\nDIRECTIVE 2019/902/EU OF THE COUNCIL\nArticle 1\nA rule.", [], [SECOND]),
    (create_irish_act("An Act on things.") + "\nSCHEDULE 1\nBodies\nAny body that is approved under Directive 2019/902/EU.", [], []),
    (create_french_law("portant transposition de la directive (UE) 2019/901 modifiant la directive 2019/902/UE"), [FIRST], []),
    (create_french_law("modifiant la loi du 2 mai 2019 portant transposition de la directive 2019/901/UE"), [], []),
    (create_french_law("modifiant la loi du 2 mai 2019 en vue de la transposition de la directive 2019/902/UE"), [SECOND], []),
]  # fmt: skip


@pytest.mark.parametrize(("text", "transposed", "adopted"), CASES)
def test_extracts_transposed_and_adopted_directives(read_text_acts, text, transposed, adopted):
    assert extract_declarations(read_text_acts(text)[0]) == Declarations(tuple(transposed), tuple(adopted))
