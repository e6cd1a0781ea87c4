import pytest

import kg
from legislation.reader.acts import read_acts

LAW = "ΝΟΜΟΣ ΥΠ’ ΑΡΙΘ. 9900\nΧαρταετοί.\nΟ ΠΡΟΕΔΡΟΣ ΤΗΣ ΕΛΛΗΝΙΚΗΣ ΔΗΜΟΚΡΑΤΙΑΣ\nΕκδίδομε τον ακόλουθο νόμο:\n"
GREEK = LAW + "Άρθρο 1\n"
SIGNATURE = "\nΑθήνα, 3 Μαρτίου 2023 Ο ΠΡΟΕΔΡΟΣ ΑΙΟΛΟΣ ΒΟΡΙΑΣ\n"
ARTICLE = "\nΆρθρο 1\nΗ ισχύς του παρόντος αρχίζει από τη δημοσίευσή του.\n"


def test_keeps_first_article_extracted_before_title(read_text_acts, format_outline):
    (act,) = read_text_acts(f"Άρθρο 1\nΟ αέρας είναι ελεύθερος.\n{LAW}Άρθρο 2\nΗ ισχύς αρχίζει σήμερα.{SIGNATURE}")
    assert format_outline(act, "article") == [
        "article 1: Ο αέρας είναι ελεύθερος.",
        "article 2: Η ισχύς αρχίζει σήμερα.",
    ]


def test_keeps_prose_after_colophon(read_text_acts):
    prose = "Σύστημα πληρωμών είναι ένα σύνολο μέσων και διαδικασιών. " * 20
    (act,) = read_text_acts(f"{GREEK}Η ισχύς αρχίζει.{SIGNATURE}ΑΠΟ ΤΟ ΕΘΝΙΚΟ ΤΥΠΟΓΡΑΦΕΙΟ {prose}")
    assert act.provisions[-1].text.count("Σύστημα") == 20
    assert "ΤΥΠΟΓΡΑΦΕΙΟ" not in str(act.provisions)


def test_removes_first_page_number_from_sentence(read_text_acts):
    header = "\n4174 ΕΦΗΜΕΡΙΣ ΤΗΣ ΚΥΒΕΡΝΗΣΕΩΣ (ΤΕΥΧΟΣ ΠΡΩΤΟ)\n"
    (act,) = read_text_acts(f"{GREEK}Ο αέρας είναι 4173 πάντοτε{header}ελεύθερος.{SIGNATURE}")
    assert act.provisions[2].text == "Ο αέρας είναι πάντοτε ελεύθερος."


def test_splits_memorial_issue_into_acts():
    def format_act(title):
        return f"{title}\nNous Henri, Grand-Duc de Luxembourg,\nVu la\nloi du 3 juin 2020 sur le vent;\nArt. 1er. Le vent est libre.\n"

    titles = ["Loi du 2 mai 2031 sur les cerfs-volants.", "Règlement grand-ducal du 3 mai 2031 sur les fils."]
    text = "Sommaire\n" + "".join(f"{title} . . . . . page 7\n" for title in titles) + "".join(map(format_act, titles))
    assert [a.key for a in read_acts(text.encode(), "x")] == ["lu/loi/2031-05-02", "lu/rgd/2031-05-03"]


def test_splits_issue_into_acts_without_page_headers(example):
    law, decree = kg.read(example("issue-2024"))
    assert law.key == "gr/law/2024/9901"
    assert decree.key == "gr/pd/2024/901"
    assert decree.title == "Κρήνες της Ανεμόνης (επινοημένο παράδειγμα)."
    texts = {provision.label: provision.text for provision in law.provisions}
    assert texts["1.1"].endswith("από διαπιστευμένο εργαστήριο.")
    assert "στο μητρώο, σύμφωνα με τον Κανονισμό" in texts["1.2"]


def test_removes_colophon_but_keeps_price_in_annex(read_text_acts):
    (act,) = read_text_acts(
        f"ΝΟΜΟΣ ΥΠ’ ΑΡΙΘ. 5\nΤίτλος.{ARTICLE}Αθήνα, 3 Μαΐου 2004\nΟ Υπουργός\n"
        "ΠΑΡΑΡΤΗΜΑ Ι\nΤΙΜΗ ΠΩΛΗΣΗΣ ΝΕΡΟΥ 2 ευρώ\nΤΙΜΗ ΠΩΛΗΣΗΣ ΦΥΛΛΩΝ 1 ευρώ"
    )
    assert act.provisions[-1].text == "ΤΙΜΗ ΠΩΛΗΣΗΣ ΝΕΡΟΥ 2 ευρώ"


@pytest.mark.parametrize(
    "imprint",
    [
        "Καποδιστρίου 34, 104 32 Αθήνα",
        "Καποδιστρίου 34, 104 32 Αθήνα Τηλ. Κέντρο 210 5279000 01009990303230002",
        "Κείμενα προς δημοσίευση: webmaster.et@et.gr *01009990303230002*",
    ],
)
@pytest.mark.parametrize("template", ["Η ισχύς αρχίζει. {}Τέλος." + SIGNATURE, "Η ισχύς αρχίζει." + SIGNATURE + "{}"])
def test_removes_printer_imprint(template, imprint):
    (act,) = read_acts((GREEK + template.format(f"{imprint} ").replace("ΒΟΡΙΑΣ\n", "ΒΟΡΙΑΣ ")).encode(), "act.txt")
    assert act.provisions == read_acts((GREEK + template.format("")).encode(), "act.txt")[0].provisions


def test_keeps_printer_address_that_an_act_states(read_text_acts):
    sentence = "Η υπηρεσία εδρεύει στην οδό Καποδιστρίου 34, 104 32 Αθήνα"
    (act,) = read_text_acts(GREEK + sentence + SIGNATURE)
    assert act.provisions[2].text == sentence


def test_keeps_header_before_displaced_masthead(read_text_acts):
    masthead = "ΤΗΣ ΕΛΛΗΝΙΚΗΣ ΔΗΜΟΚΡΑΤΙΑΣ\nE 4 Μαρτίου 2023 ΤΕΥΧΟΣ ΠΡΩΤΟ Αρ. Φύλλου 999 5645 "
    (act,) = read_text_acts(f"{GREEK}Ο αέρας είναι ελεύθερος.\n{masthead}{SIGNATURE}")
    assert act.key == "gr/law/2023/9900"
    assert act.gazette == "Α 999/2023"
    assert act.provisions[2].text == "Ο αέρας είναι ελεύθερος."
