"""The `amends` and `repeals` relations that follow from Greek and Italian instructions."""

import pytest

from legislation.language import get_supported_language
from legislation.model import Act, Provision
from linking.citations.resolver import link_act_citations, link_text_citations


def format_relations(mentions):
    links = (link for mention in mentions for link in mention.links)
    return ", ".join(
        f"{relation} {link.key.rpartition('/')[2]}{':' + link.article if link.article else ''}"
        for link in links
        for relation, _ in link.relations
    )


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("el", "Καταργείται το π.δ. 912/2011, καθώς και κάθε άλλη διάταξη που αντίκειται στο παρόν.", "repeals 912"),
        ("el", "Καταργούνται οι διατάξεις του π.δ. 912/2011 περί παραβόλων.", "amends 912"),
        ("el", "Καταργούνται οι διατάξεις του π.δ. 912/2011 που αφορούν τα παράβολα.", "amends 912"),
        ("el", "Καταργούνται τα άρθρα 7, 8 και 9 παρ. 5 του ν. 9901/2011.", "repeals 9901:7, repeals 9901:8, amends 9901:9"),
        ("el", "Καταργούνται: α. το άρθρο 3 του ν. 9901/2011, β. η παρ. 2 του άρθρου 4 του ν. 9902/2011.", "repeals 9901:3, amends 9902:4"),
        ("el", "Με την έκδοση της απόφασης του άρθρου 5, περί τελών, καταργούνται:\nα) ο ν. 9901/2011.", "repeals 9901"),
        ("el", "Το άρθρο 4 του π.δ. 912/2011 καταργείται και αντικαθίσταται ως εξής: «Άρθρο 4 Το τέλος είναι ετήσιο.»", "amends 912:4"),
        ("el", "Η περίπτωση β΄της παρ. 2 του άρθρου 8 του ν. 9901/2011, όπως ισχύει, καταργείται.", "amends 9901:8"),
        ("el", "Το άρθρο 5 του Λιμενικού Κώδικα (Λ.Κ., ν. 9901/2011, Α΄ 58), περί τελών, καταργείται.", "repeals 9901:5"),
        ("el", "Στον ν. 9901/2011 προστίθεται άρθρο 4Α ως εξής: «Άρθρο 4Α\nΤο τέλος είναι ετήσιο.»", "amends 9901"),
        ("el", "Στο άρθρο 5 του ν.\n9901/2011 η λέξη «τέλος»\nαντικαθίσταται από τη λέξη «παράβολο».", "amends 9901:5"),
        ("el", "Καταργούνται:\nα) Τα άρθρα 1, περί τελών και 2, περί ελέγχων, του ν. 9901/2011.\nβ) Το άρθρο 36, περί λιμένων, του από 1.7-3.8.1923 νομοθετικού διατάγματος (Α΄ 4), περί πλοίων.", "repeals 9901:1, repeals 9901:2"),
        ("el", "Καταργείται το άρθρο 16 Α του ν. 9901/2011.", "repeals 9901:16Α"),
        ("el", "Ο Σταθμός Ανεμόνης, που ιδρύθηκε με την αριθ. 9128/9/1993 απόφαση του Υπουργού Ναυτιλίας (Β΄ 585), καταργείται.", ""),
        ("el", "Ισχύει η Οδηγία 2031/39/ΕΕ για τις κρήνες, για την τροποποίηση της Οδηγίας 2021/6/ΕΕ του Συμβουλίου, όσον αφορά τα τέλη, και της Οδηγίας 2022/12/ΕΕ για τις πηγές και για την κατάργηση της Οδηγίας 2020/22/ΕΕ.", "amends 32021L0006"),
        ("el", "Στο ποσό του άρθρου 5 του ν. 9901/2011 δεν προστίθεται φόρος.", ""),
        ("it", "All'articolo 3 della legge 5 maggio 2009, n. 942, sono apportate le seguenti modificazioni:\na) il comma 2 è abrogato;\nb) al comma 3, le parole: «dieci giorni» sono sostituite dalle seguenti: «venti giorni».", "amends 942:3"),
        ("it", "Sono abrogati:\na) la legge 5 maggio 2009, n. 942;\nb) l'articolo 4, comma 2, del decreto legislativo 9 aprile 2008, n. 981.", "repeals 942, amends 981:4"),
        ("it", "L'articolo 3 del decreto-legge 3 marzo 2011, n. 977, convertito, con modificazioni, dalla legge 2 maggio 2011, n. 978, è abrogato.", "repeals 977:3"),
        ("it", "Dopo l'articolo 5 della legge 5 maggio 2009, n. 942, è inserito il seguente: «Art. 5-bis (Tassa). - 1. La tassa è annuale.».", "amends 942"),
        ("it", "Al comma 1 dell'articolo 5 della legge 5 maggio 2009, n. 942, è aggiunto, in fine, il seguente periodo: «La tassa è annuale.».", "amends 942:5"),
        ("it", "L'articolo 7 del testo unico di cui al decreto legislativo 9 aprile 2008, n. 981, e' abrogato.", "repeals 981:7"),
    ],
)  # fmt: skip
def test_derives_relations_from_instructions(language, text, expected):
    assert format_relations(link_text_citations(text, get_supported_language(language))) == expected


def test_does_not_carry_act_over_from_previous_article():
    texts = [
        "Το άρθρο 52 του ν. 9901/2011 καταργείται.",
        "Καταργούνται η παρ. 2 του άρθρου 5 περί λιμένων και η παρ. 2 του άρθρου 43, περί τελών του ν. 9902/2011.",
    ]
    provisions = tuple(Provision((("article", str(n)),), str(n), text=text) for n, text in enumerate(texts, 1))
    mentions = link_act_citations(Act("urn:x:own", "gr/law/2020/1", "", "el", "GR", "law", None, provisions))
    assert format_relations(mentions[-1]) == "amends 9902:5, amends 9902:43"
