"""Queries about a resource that citations name in two ways, and about two resources with similar citations."""

import pytest

import kg

GREEK_LAW = """ΝΟΜΟΣ ΥΠ’ ΑΡΙΘΜ. {number}/{year}
Λιμένες
Η ΠΡΟΕΔΡΟΣ ΤΗΣ ΕΛΛΗΝΙΚΗΣ ΔΗΜΟΚΡΑΤΙΑΣ
Άρθρο 1
Για τις ενστάσεις εφαρμόζεται το άρθρο 21 του {cited}.
Αθήνα, 3 Μαρτίου {year}
Η Πρόεδρος της Δημοκρατίας
"""
DECISION = "{title}\nof 3 March 2012\non ferries\nTHE EUROPEAN COMMISSION,\nArticle 1\n{text}\nArticle 2\nIt applies.\n"


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    directory = tmp_path_factory.mktemp("acts")
    code = "Κώδικα Ποινικής Δικονομίας"
    texts = [
        GREEK_LAW.format(number=9901, year=2010, cited=code),
        GREEK_LAW.format(number=9902, year=2024, cited=code),
        GREEK_LAW.format(number=9903, year=2024, cited="ν. 4620/2019"),
        DECISION.format(title="DECISION No 243/2012/EU OF THE COUNCIL", text="Ferries are registered."),
        DECISION.format(title="COMMISSION DECISION 2012/243/EU", text="Ferries are inspected."),
        "EUR-Lex - 32012D0943 - EN\n" + DECISION.format(title="DECISION No 943/2012/EU", text="Ferries are taxed."),
        DECISION.format(title="COMMISSION DECISION 2012/900/EU", text="Decision No 943/2012/EU applies."),
        DECISION.format(title="COMMISSION DECISION 2012/901/EU", text="Decision 2012/243/EU applies."),
    ]
    for index, text in enumerate(texts):
        (directory / f"{index}.txt").write_text(text, encoding="utf-8")
    graph_directory = tmp_path_factory.mktemp("graph")
    kg.build([directory], graph=graph_directory, jobs=1)
    return graph_directory


@pytest.mark.parametrize(
    ("act", "expected_keys"),
    [
        ("gr/law/2019/4620/article/21", ["gr/law/2024/9902", "gr/law/2024/9903"]),
        ("gr/code/criminal_procedure/article/21", ["gr/law/2010/9901", "gr/law/2024/9902", "gr/law/2024/9903"]),
        ("άρθρο 21 ΚΠΔ", ["gr/law/2010/9901", "gr/law/2024/9902", "gr/law/2024/9903"]),
        ("32012D0243", []),
        ("eu/dec/2012-243", ["32012D0901"]),
        ("32012D0943", ["32012D0900"]),
    ],
)
def test_finds_citing_acts(graph, act, expected_keys):
    assert [row["key"] for row in kg.query("cited-by", {"act": act}, graph=graph).rows] == expected_keys
