import re

import pytest

from legislation.model import Mention, Passage
from linking.entities.roles import assign_roles

# [person] and {place} mark the mentions. "-" is the absence of a role.
CASES = [
    ("el", "signature", "{Αθήνα}, 4 Μαρτίου 2025 Οι Υπουργοί Υγείας Άμυνας [ΑΝΝΑ ΜΥΘΟΥ] [ΙΩΝ ΠΛΑΣΤΟΣ]", "dateline signer signer"),
    ("el", "signature", "{Λαμία} 4.3.2025 Ο Δήμαρχος {Λαμίας} [ΙΩΝ ΠΛΑΣΤΟΣ]", "dateline - signer"),
    ("el", "signature", "Ο Υπουργός [ΙΩΝ ΠΛΑΣΤΟΣ] ΠΙΝΑΚΑΣ 1 [ΑΝΝΑ ΜΥΘΟΥ] [ΖΩΗ ΜΥΘΟΥ]", "signer - -"),
    ("el", "body", "Να δημοσιευθεί. Ο Πρωθυπουργός [ΙΩΝ ΠΛΑΣΤΟΣ] Τα Μέλη [ΑΝΝΑ ΜΥΘΟΥ]", "signer signer"),
    ("el", "article", "«Ισχύει. {Αθήνα}, 4 Μαρτίου 2025 Ο Πρωθυπουργός [ΙΩΝ ΠΛΑΣΤΟΣ]»", "dateline official"),
    ("el", "article", "Οι εκλογές γίνονται στην {Αθήνα}, 4 Μαρτίου 2025.", "-"),
    ("el", "article", "{Δήμος Λαμίας} 4.3.2025", "-"),
    ("el", "body", "Με πρόταση του Υπουργού Δικαιοσύνης χαρίζεται η ποινή του [Ίωνα Πλαστού].", "-"),
    ("el", "body", "Με απόφαση του Υπουργού Δικαιοσύνης, ο [Ίων Πλαστός] απολύεται.", "-"),
    ("el", "body", "Το αποφασίζει ο Υπουργός. [Ίων Πλαστός], κάτοικος Λαμίας.", "-"),
    ("el", "body", "[Άννα Μύθου], Πρόεδρος, [Ίων Πλαστός], αγρότης.", "official -"),
    ("el", "preamble", "Ανάθεση στην Υφυπουργό Εργασίας και Πρόνοιας, [Άννα Μύθου]", "official"),
    ("el", "body", "Διορίζεται ο [Ίων Πλαστός] του Νικολάου ως Γενικός Γραμματέας. Ο [Ίων Πλαστός] ορκίζεται.", "official official"),
    ("el", "body", "Παύεται ο [Ίων Πλαστός] του [Νικολάου] από τη θέση του Υπουργού Υγείας, [Άννα Μύθου].", "official - -"),
    ("el", "signature", "Ο Υπουργός [ΙΩΝ ΠΛΑΣΤΟΣ] ([Utopia]) του Μεξικού", "signer -"),
    ("en", "signature", "Done at {Luxembourg}, 5 June 2013. For the Council The President [A. MYTH]", "dateline signer"),
    ("en", "article", "The Minister for Health, Ms [Ann Myth], pardons [John Fable].", "official -"),
    ("fr", "signature", "Fait à {Luxembourg}, le 5 juin 2013.", "dateline"),
    ("pl", "article", "Ułaskawia się [Jana Bajkę].", "-"),
]  # fmt: skip


@pytest.mark.parametrize(("language", "kind", "marked_text", "expected"), CASES)
def test_assigns_roles(language, kind, marked_text, expected):
    mentions = [
        Mention(match.start() - 2 * index, match.end() - 2 * index - 2, "person" if match[0][0] == "[" else "gpe")
        for index, match in enumerate(re.finditer(r"\[.*?]|\{.*?}", marked_text))
    ]
    passage = Passage(((kind, "1"),), re.sub(r"[][{}]", "", marked_text))
    (roles,) = assign_roles([(passage, mentions)], language)
    assert [roles.get(mention.start, "-") for mention in mentions] == expected.split()
