import datetime
import random

import pytest

from legislation.amendments.applier import apply_operations
from legislation.amendments.parser import parse_text
from legislation.language import get_supported_language
from legislation.reader.acts import read_acts
from legislation.reader.overrides import Overrides

BASE_TEXT = """Regulation (EU) 2031/77 on ferries
CHAPTER I
General rules
Article 1
Scope
1. It applies to ferries. It applies to boats.
Barges are exempt.
Rafts are exempt.
2. A ferry has:
(a) a hull;
(b) a flag.
Article 2
Fees
The fee is low.
CHAPTER II
Final rules
Article 3
Reports
Reports are public.
"""
BASE = read_acts(BASE_TEXT.encode(), "base.txt", Overrides(key="32031R0077", language="en"))[0]
FOLLOWING = "by the following:\n"


def consolidate(*instructions, date=None):
    items = "".join(f"\n({number}) {text};" for number, text in enumerate(instructions, 1))
    text = f"Regulation (EU) 2031/77 is amended as follows:{items}"
    return apply_operations(BASE, parse_text(text, get_supported_language("en"), "EU"), date)


def format_unit(act, label):
    provisions = (item for item in act.provisions if item.address[0][0] == "article" and item.label.startswith(label))
    return " ".join(" ".join(f"{item.number} {item.heading} {item.text}" for item in provisions).split())


CASES = [
    (["Article 2 is deleted"], "2", "Article 2"),
    (["Chapter II is deleted"], "3", "Article 3"),
    ([f"Article 2 is replaced {FOLLOWING}‘Article 2\nDues\n1. None.’"], "2", "Article 2 Dues 1. None."),
    ([f"in Article 2, the title is replaced {FOLLOWING}‘Dues’"], "2", "Article 2 Dues The fee is low."),
    (["in Article 2, ‘low’ is replaced by ‘high’"], "2", "Article 2 Fees The fee is high."),
    (["in Article 2, ‘very’ is inserted before ‘low’"], "2", "Article 2 Fees The fee is very low."),
    (["in Article 2, the words ‘and fixed’ are added at the end"], "2", "Article 2 Fees The fee is low and fixed."),
    (["the current text of Article 2 becomes paragraph 1"], "2", "Article 2 Fees 1. The fee is low."),
    (["in Article 1(2), the following point is added:\n‘(c) a bell.’"], "1.2", "2. A ferry has: (a) a hull; (b) a flag; (c) a bell."),
    (["in Article 1(2), the following point is inserted:\n‘(aa) a bell;’"], "1.2", "2. A ferry has: (a) a hull; (aa) a bell; (b) a flag."),
    ([f"in Article 1(2), the introductory wording is replaced {FOLLOWING}‘2. It has:’"], "1.2", "2. It has: (a) a hull; (b) a flag."),
    (
        [f"in Article 1(1), the second sentence is replaced {FOLLOWING}‘Boats are not.’"],
        "1.1",
        "1. It applies to ferries. Boats are not. Barges are exempt. Rafts are exempt.",
    ),
    # Both ordinals count the subparagraphs as they were before the amending act.
    (
        ["in Article 1(1), the first subparagraph is deleted", f"in Article 1(1), the second subparagraph is replaced {FOLLOWING}‘No.’"],
        "1.1",
        "1. No. Rafts are exempt.",
    ),
    (
        [f"Chapter II is replaced {FOLLOWING}‘CHAPTER II\nFinal rules\nArticle 3\nLogs\nLogs are kept.’"],
        "3",
        "Article 3 Logs Logs are kept.",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("instructions", "label", "expected"), CASES)
def test_operation_changes_only_its_article(instructions, label, expected):
    result = consolidate(*instructions)
    assert format_unit(result.act, label) == expected
    assert not result.marked_articles
    for other in {"1", "2", "3"} - {label[0]}:
        assert format_unit(result.act, other) == format_unit(BASE, other)


@pytest.mark.parametrize(
    ("instruction", "reason"),
    [
        ("in Article 1, paragraph 7 is deleted", "paragraph 7 was not found"),
        ("in Article 1, ‘applies’ is replaced by ‘extends’", "the words “applies” occur 2 times"),
        ("in Article 1, ‘ferr’ is deleted", "the words “ferr” were not found"),
        ("in Article 1, the following paragraph is added:\n‘2. New.’", "paragraph 2 already exists"),
        (f"in Article 1, paragraph 2 is replaced {FOLLOWING}‘5. New.’", "numbers in the new wording differ"),
        ("in Article 1, the mention of rafts is deleted", "could not be parsed"),
        ("upon the accession of a State, Article 1 is deleted", "it depends on a condition"),
    ],
)
def test_inexact_operation_marks_its_article(instruction, reason):
    result = consolidate(instruction)
    assert result.act == BASE
    assert result.marked_articles == {"1"}
    assert reason in result.results[0].reason


def test_new_articles_are_ordered_by_number():
    result = consolidate(
        *(f"the following Article is inserted:\n‘Article {n}\nText.’" for n in ("2b", "1a", "2a", "2aa"))
    )
    assert [item.label for item in result.act.provisions if item.kind == "article"] == [
        "1",
        "1a",
        "2",
        "2a",
        "2aa",
        "2b",
        "3",
    ]


def test_range_includes_inserted_articles():
    result = consolidate("the following Article is inserted:\n‘Article 1a\nText.’", "Articles 1 to 2 are deleted")
    assert format_unit(result.act, "1") == "Article 1 Article 1a"


@pytest.mark.parametrize(("day", "is_applied"), [(1, False), (2, True)])
def test_later_operation_is_pending(day, is_applied):
    result = consolidate("with effect from 2 May 2033, Article 2 is deleted", date=datetime.date(2033, 5, day))
    assert result.results[0].applied == is_applied
    assert not result.marked_articles


def test_any_sequence_of_operations_keeps_addresses_unique():
    generator = random.Random(16)
    instructions = [instruction for case in CASES for instruction in case[0]]
    for _ in range(200):
        result = consolidate(*generator.choices(instructions, k=5))
        addresses = [provision.address for provision in result.act.provisions]
        assert len(addresses) == len(set(addresses))
        assert all(item.applied or item.reason for item in result.results)
