import datetime
import random

import pytest

from legislation.amendments.parser import parse_text
from legislation.language import get_supported_language

EN, FR = "Regulation (EU) 2031/77", "règlement (UE) 2031/77"
KEY = "32031R0077"


def parse(language, text, jurisdiction="EU"):
    return parse_text(text, get_supported_language(language), jurisdiction)


def describe_operation(operation):
    words = f" “{operation.target.words}”" if operation.target.words else ""
    wording = f" → {operation.wording}" if operation.wording else ""
    return f"{operation.type} {operation.target.format_path()}{words}{wording}".strip()


CASES = [
    ("en", f"{EN} is repealed.", ["repeal"]),
    ("en", f"Articles 3 to 5 of {EN} are deleted.", ["repeal article 3", "repeal article 4", "repeal article 5"]),
    (
        "en",
        f"Article 3(1)(a) and (c) of {EN} are deleted.",
        [f"delete article 3, paragraph 1, point {p}" for p in "ac"],
    ),
    ("en", f"In Article 3 of {EN}, the last sentence is deleted.", ["delete article 3, last sentence"]),
    (
        "en",
        f"In Article 3 of {EN}, ‘EUR 5’ is replaced by ‘EUR 6’.",
        ["replace article 3 “EUR 5” → EUR 6"],
    ),
    (
        "en",
        f"{EN} is amended as follows:\n(1) Article 2 is amended as follows:\n(a) the title is replaced by the following:\n"
        "‘Fees’;\n(b) in paragraph 1:\n(i) point (a) is deleted;\n(2) in Article 4, paragraphs 1 and 2 are replaced by the "
        "following:\n‘1. Article 9 is repealed.\n3. New.’.",
        [
            "replace article 2, heading → Fees",
            "delete article 2, paragraph 1, point a",
            "replace article 4, paragraph 1 → 1. Article 9 is repealed.",
            "insert article 4, paragraph 3 → 3. New.",
            "delete article 4, paragraph 2",
        ],
    ),
    (
        "en",
        f"In {EN}, the following Articles are inserted:\n‘Article 4a\nThe States’ fees apply.\nArticle 4b\nText.’",
        ["insert article 4a → Article 4a\nThe States’ fees apply.", "insert article 4b → Article 4b\nText."],
    ),
    ("en", f"Articles 1 and 2 of {EN} are repealed, except Article 2(3).", ["repeal article 1", "delete article 2"]),
    ("en", f"{EN} is repealed in so far as it concerns ferries.", ["amend"]),
    ("en", f"In Article 3 of {EN}, the mention of ferries is deleted.", ["amend article 3"]),
    ("en", f"In Annex I to {EN}, Directive 2030/5/EU is deleted.", ["amend annex I"]),
    ("en", f"Article 3 of {EN} is deleted in its last sentence.", ["amend article 3"]),
    ("en", f"In Article 3 of {EN}, the following is added: ‘Text.’", ["insert article 3, subparagraph → Text."]),
    ("fr", f"À l’article 3 du {FR}, les mots « a » sont à chaque fois supprimés.", ["delete article 3 “a”"]),
    (
        "en",
        f"{EN} is amended as follows:\n(1) in the second subparagraph of Article 3(1), point (a) is deleted.",
        ["delete article 3, paragraph 1, subparagraph 2, point a"],
    ),
    ("fr", f"Dans le chapitre II «Bacs» du {FR}, l’article 3 est supprimé.", ["repeal article 3"]),
    ("fr", f"À l’article 3 du {FR} sur les bacs les mots dix jours sont supprimés.", ["delete article 3 “dix jours”"]),
    ("fr", f"L’article 2 bis du {FR} est abrogé.", ["repeal article 2 bis"]),
    (
        "fr",
        f"À l’article 1er, paragraphe 2, du {FR}, le deuxième alinéa est supprimé et le point 3), a), est supprimé.",
        ["delete article 1, paragraph 2, subparagraph 2", "delete article 1, paragraph 2, point 3, point a"],
    ),
    (
        "fr",
        f"À l’article 4 du {FR} fixant les cas dans lesquels un bac peut naviguer, les termes dix jours sont remplacés "
        "par les termes un mois.",
        ["replace article 4 “dix jours” → un mois"],
    ),
    (
        "fr",
        f"L’article 4 du {FR} est complété par un paragraphe 3 nouveau, libellé comme suit :\n« 3. Texte. ».",
        ["insert article 4, paragraph 3 → 3. Texte."],
    ),
]


@pytest.mark.parametrize(("language", "text", "expected"), CASES)
def test_instruction_gives_operations(language, text, expected):
    operations = parse(language, text)
    assert [describe_operation(operation) for operation in operations] == expected
    assert {operation.target.act_key for operation in operations} == {KEY}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", f"The data referred to in Article 5 of {EN} shall be deleted."),
        ("en", f"{EN} is not repealed."),
        ("en", f"Article 5 of {EN} shall apply until Directive 2030/5/EU is repealed."),
        ("fr", f"Le directeur visé à l’article 5 du {FR} est remplacé par son adjoint."),
        ("fr", f"Le {FR} n’est pas abrogé."),
    ],
)
def test_other_sentence_gives_no_operation(language, text):
    assert parse(language, text) == []


def test_irish_instruction_keeps_each_location():
    text = (
        "Section 4 of the Ferries Act 2031 is amended, in subsection (2)—\n"
        "(a) by the insertion of the following paragraph after paragraph (a):\n“(aa) a barge,”, and\n"
        "(b) in paragraph (b), by the substitution of—\n(i) “six” for “five”, and\n(ii) “ten” for “nine”."
    )
    assert [describe_operation(operation) for operation in parse("en", text, "IE")] == [
        "insert article 4, paragraph 2, point aa → (aa) a barge,",
        "replace article 4, paragraph 2, point b “five” → six",
        "replace article 4, paragraph 2, point b “nine” → ten",
    ]


def test_short_title_can_contain_the_word_regulation():
    (operation,) = parse("en", "Section 4 of the Ferry Regulation Act 2031 is repealed.", "IE")
    assert operation.target.citation.text == "Ferry Regulation Act 2031"


def test_repeal_has_its_date_despite_a_saving():
    text = f"{EN} is repealed with effect from 1 May 2033, without prejudice to the obligations as regards time limits."
    (operation,) = parse("en", text)
    assert operation.type == "repeal"
    assert operation.effect.date == datetime.date(2033, 5, 1)


def test_new_wording_is_parsed_into_provisions():
    text = f"Article 4 of {EN} is replaced by the following:\n‘Article 4\nFees\n1. Fees are:\n(a) low;\n(b) fixed.\n2. None.’"
    (operation,) = parse("en", text)
    assert [provision.label for provision in operation.provisions] == ["4", "4.1", "4.1(a)", "4.1(b)", "4.2"]
    assert operation.provisions[0].heading == "Fees"


def test_evidence_is_a_span_of_any_text():
    generator = random.Random(16)
    for _ in range(400):
        language, text, _ = generator.choice(CASES)
        words = text.split(" ")
        for _ in range(generator.randrange(4)):
            words.insert(generator.randrange(len(words)), words.pop(generator.randrange(len(words))))
        text = " ".join(words)[: generator.randrange(len(text) // 2, len(text) * 2)]
        for operation in parse(language, text):
            assert text[operation.evidence.start : operation.evidence.end] == operation.evidence.text
