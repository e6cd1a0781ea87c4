import datetime

import pytest

from legislation.amendments.commencement import find_commencement
from legislation.model import Act, Provision

UNKNOWN, CONDITIONAL = "unknown", "conditional"


def create_act(language, clause, published=datetime.date(2024, 5, 20), first_article="Text."):
    texts = [first_article, *["Text."] * 8, clause]
    provisions = tuple(Provision((("article", str(n)),), str(n), text=text) for n, text in enumerate(texts, 1))
    return Act(
        "urn:act", "local/1", "", language, None, None, datetime.date(2024, 5, 2), provisions, published=published
    )


def describe_effect(effect):
    return str(effect.date) if effect.date else CONDITIONAL if effect.condition else UNKNOWN


@pytest.mark.parametrize(
    ("language", "clause", "expected"),
    [
        ("el", "Η ισχύς του παρόντος νόμου αρχίζει από τη δημοσίευσή του στην Εφημερίδα της Κυβερνήσεως.", "2024-05-20"),
        ("el", "Η ισχύς του νόμου αυτού αρχίζει από τη δημοσίευσή του, εκτός αν ορίζεται διαφορετικά.", "2024-05-20"),
        ("el", "Η ισχύς του παρόντος αρχίζει την 1η Ιανουαρίου 2025.", "2025-01-01"),
        ("el", "Ο παρών νόμος ισχύει από 1.7.2024.", "2024-07-01"),
        ("el", "Η ισχύς του παρόντος αρχίζει δέκα (10) ημέρες μετά τη δημοσίευσή του.", "2024-05-30"),
        ("el", "Η ισχύς του παρόντος αρχίζει από τη δημοσίευση της απόφασης του άρθρου 3.", CONDITIONAL),
        ("el", "Η ισχύς της άδειας αρχίζει την 1η Ιανουαρίου 2025.", UNKNOWN),
        ("el", "Το άρθρο 9 του ν. 1/2000 αντικαθίσταται ως εξής: «Ο παρών νόμος ισχύει από 1.7.2024.»", UNKNOWN),
        ("en", "This Regulation shall enter into force on the twentieth day following that of its publication in the Official Journal.", "2024-06-09"),
        ("en", "This Directive shall enter into force on the day following its publication.", "2024-05-21"),
        ("en", "These Regulations come into operation on 1 March 2025.", "2025-03-01"),
        ("en", "This Act shall come into operation on such day as the Minister may appoint.", CONDITIONAL),
        ("en", "This Regulation shall enter into force on 31 February 2025.", CONDITIONAL),
        ("fr", "La présente loi entre en vigueur le jour de sa publication au Journal officiel.", "2024-05-20"),
        ("fr", "Le présent règlement entre en vigueur le 1er janvier 2025.", "2025-01-01"),
        ("fr", "La présente loi entre en vigueur le premier jour du troisième mois qui suit celui de sa publication.", "2024-08-01"),
        ("fr", "La présente directive entre en vigueur le vingtième jour suivant celui de sa publication.", "2024-06-09"),
        ("it", "Il presente decreto entra in vigore il giorno successivo a quello della sua pubblicazione.", "2024-05-21"),
        ("it", "La presente legge entra in vigore il 1° gennaio 2025.", "2025-01-01"),
        ("it", "Dal presente decreto non derivano nuovi oneri.", UNKNOWN),
        ("de", "Dieses Gesetz tritt am 1. Januar 2025 in Kraft.", UNKNOWN),
    ],
)  # fmt: skip
def test_entry_into_force(language, clause, expected):
    assert describe_effect(find_commencement(create_act(language, clause)).effect) == expected


def test_period_without_publication_date_is_unknown():
    act = create_act("en", "This Regulation shall enter into force on the day following its publication.", None)
    assert describe_effect(find_commencement(act).effect) == UNKNOWN


MAIN = "This Regulation shall enter into force on 1 June 2024"
GREEK_MAIN = "Η ισχύς του παρόντος αρχίζει από 1.6.2024"


@pytest.mark.parametrize(
    ("language", "clause", "expected_first", "expected_second"),
    [
        ("en", f"{MAIN}.\nIt shall apply from 1 January 2026.", "2026-01-01", "2026-01-01"),
        ("en", f"{MAIN}.\nHowever, Article 2 shall apply from 1 January 2026.", "2024-06-01", "2026-01-01"),
        ("en", f"{MAIN}.\nArticle 2(3) shall apply from 1 January 2026.", "2024-06-01", CONDITIONAL),
        ("en", f"{MAIN}.\nThe fee in Article 2 shall apply from 1 January 2026.", "2024-06-01", CONDITIONAL),
        ("en", f"{MAIN}, with the exception of Article 2.", "2024-06-01", CONDITIONAL),
        ("en", f"{MAIN}.\nChapter II and Article 2 shall apply from 1 January 2026.", CONDITIONAL, CONDITIONAL),
        ("el", f"{GREEK_MAIN}.\nΗ ισχύς των άρθρων 2 και 3 αρχίζει την 1η Ιανουαρίου 2026.", "2024-06-01", "2026-01-01"),
        ("el", f"{GREEK_MAIN}, με την επιφύλαξη της παρ. 2.\nΗ ισχύς του άρθρου 2 αρχίζει από 1.1.2026.", "2024-06-01", "2026-01-01"),
        ("el", f"{GREEK_MAIN}.\nΗ ισχύς του Μέρους Β΄ αρχίζει από 1.1.2026.", CONDITIONAL, CONDITIONAL),
        ("fr", "La présente loi entre en vigueur le 1er juin 2024.\nL’article 2 est cependant applicable à partir du 10 juillet 2026.", "2024-06-01", CONDITIONAL),
        ("fr", "La présente loi entre en vigueur le 1er juin 2024.\nL’article 2 produit ses effets au 1er janvier 2024.", "2024-06-01", "2024-01-01"),
    ],
)  # fmt: skip
def test_effect_of_articles(language, clause, expected_first, expected_second):
    commencement = find_commencement(create_act(language, clause))
    assert describe_effect(commencement.effect) == "2024-06-01"
    assert describe_effect(commencement.get_effect((("article", "1"),))) == expected_first
    assert describe_effect(commencement.get_effect((("article", "2"), ("paragraph", "1")))) == expected_second


def test_article_states_its_own_date():
    act = create_act("el", f"{GREEK_MAIN}.", first_article="Η ισχύς του παρόντος άρθρου αρχίζει από 1.1.2020.")
    assert describe_effect(find_commencement(act).get_effect((("article", "1"),))) == "2020-01-01"
