import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from legislation.language import get_official_language
from legislation.model import Act, Provision
from similarity.evaluation.trials import Trial
from similarity.gold import GoldPair, infer_level, list_valid_labels
from similarity.splitting.points import parse_points, split_points
from similarity.units import extract_units

DEFINITION = "In this Act, “Principal Act” means the Kite Safety Act 2014."
RULE = "An owner shall register each kite with the harbour master."
OTHER_RULE = "The harbour master shall publish the list of fees every year."
SUBSECTIONS = (
    "Section 6 of the Principal Act is amended by the insertion of the following subsections after subsection (2):\n"
    f"“(3) {RULE}\n(4) {OTHER_RULE}”."
)


def create_act(*texts, language="en", jurisdiction="IE", annex=""):
    provisions = [Provision((("article", str(n)),), str(n), "", text) for n, text in enumerate(texts, 1)]
    provisions += [Provision((("annex", "1"),), "1", "", annex)] if annex else []
    return Act("http://example.org/act", "key", "", language, jurisdiction, "act", None, tuple(provisions))


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        (
            SUBSECTIONS,
            [f"section 6({number}) of the 2014 Act, inserted by section 2" for number in (3, 4)],
        ),
        (
            f"The Principal Act is amended by the substitution of the following section for section 9:\n“9. {RULE}”.",
            ["section 9 of the 2014 Act, substituted by section 2"],
        ),
        (
            "Section 4 of the Harbours Act 2014 is amended by the insertion of the following subsection after "
            f"subsection (1):\n“(1A) {RULE}”.",
            ["section 4(1A) of the Harbours Act 2014, inserted by section 2"],
        ),
        (
            "Section 5 of the Principal Act is amended, in subsection (3), by the insertion of the following paragraph "
            f"after paragraph (h):\n“(i) {RULE}”.",
            ["section 5(3)(i) of the 2014 Act, inserted by section 2"],
        ),
        (
            "The Principal Act is amended by the insertion of the following Part after section 10:\n"
            f"“PART 2A Registers Duty to register 10A. (1) {RULE}\n(2) {OTHER_RULE}\nFees 10B. {OTHER_RULE}”.",
            [f"section {number} of the 2014 Act, inserted by section 2" for number in ("10A(1)", "10A(2)", "10B")],
        ),
        ("Section 6 of the Principal Act is amended by the substitution of “kite” for “balloon”.", ["2"]),
        (f"A notice shall contain the following words:\n“5. {RULE}”.", ["2"]),
    ],
)
def test_names_inserted_provisions(instruction, expected):
    act = create_act(DEFINITION, instruction)
    assert [unit.label for unit in extract_units(act, "paragraph")] == ["1", *expected]
    assert [unit.label for unit in extract_units(act, "article")] == ["1", "2"]


def test_names_provision_of_greek_act():
    text = "Στο άρθρο 5 του ν. 9901/2020 προστίθεται παρ. 3 ως εξής: «3. Ο ιδιοκτήτης δηλώνει κάθε χαρταετό στο λιμεναρχείο.»."
    (unit,) = extract_units(create_act(text, language="el", jurisdiction="GR"), "paragraph")
    assert unit.label == "Article 5(3) of ν. 9901/2020, inserted by Article 1"
    assert unit.text == "Ο ιδιοκτήτης δηλώνει κάθε χαρταετό στο λιμεναρχείο."


def test_keeps_remaining_text_of_amending_provision():
    own_rule = (
        "A person who flew a kite before this section came into operation shall notify the harbour master in writing."
    )
    _, remainder, *insertions = extract_units(create_act(DEFINITION, f"{SUBSECTIONS}\n{own_rule}"), "paragraph")
    assert remainder.label == "2"
    assert own_rule in remainder.text
    assert RULE not in remainder.text
    assert [unit.text for unit in insertions] == [RULE, OTHER_RULE]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One rule.", [("", "One rule.")]),
        (
            "First rule.\nAn owner who—\n(a) flies a kite, or\n(b) sells a kite,\nshall pay a fee.\nLast rule.",
            [
                ("", "First rule.\nLast rule."),
                ("(a)", "An owner who—\n(a) flies a kite, or\nshall pay a fee."),
                ("(b)", "An owner who—\n(b) sells a kite,\nshall pay a fee."),
            ],
        ),
        (
            "In this Act—\n“kite” means—\n(a) a sail, or\n(b) a wing;\n“owner” includes a hirer.",
            [
                ("kite", "In this Act—\n“kite” means—\n(a) a sail, or\n(b) a wing;"),
                ("owner", "In this Act—\n“owner” includes a hirer."),
            ],
        ),
    ],
)
def test_splits_points_with_introductory_words(text, expected):
    points = split_points(parse_points(text, get_official_language("en")))
    assert [(point.term or point.number, point.text) for point in points] == expected


@given(
    st.lists(st.sampled_from(["", "(a) ", "(b) ", "(i) ", "(ii) ", "1. ", "“term” "]), min_size=1, max_size=9),
    st.randoms(),
)
def test_points_lose_no_line(prefixes, generator):
    words = [generator.choice(["Word", "word"]) + "x" * index + "y" for index in range(len(prefixes))]
    text = "\n".join(prefix + word + generator.choice(":;.") for prefix, word in zip(prefixes, words, strict=True))
    result = "\n".join(point.text for point in split_points(parse_points(text, get_official_language("en"))))
    assert [word for word in words if word not in result] == []


def test_labels_definitions_inserted_points_and_annex_items():
    act = create_act(
        f"{DEFINITION}\n“kite” means a sail;\n“owner” includes a hirer.",
        "Section 6 of the Principal Act is amended by the insertion of the following subsection after subsection (2):\n"
        "“(3) An owner shall—\n(a) register each kite, and\n(b) pay a fee.”.",
        annex="Part I\n1. Box kites.\n2. Sled kites.\nPart II\n1. Balloons.",
    )
    labels = [unit.label for unit in extract_units(act, "point")]
    assert labels[:2] == ["1 “kite”", "1 “owner”"]
    assert labels[2:4] == [f"section 6(3)({letter}) of the 2014 Act, inserted by section 2" for letter in "ab"]
    assert labels[4:6] == ["Schedule 1, Part I, item (1)", "Schedule 1, Part I, item (2)"]


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("4", "article"),
        ("4.2", "paragraph"),
        ("section 6 of X, inserted by section 8", "paragraph"),
        ("4.2(a)", "point"),
    ],
)
def test_infers_level_of_gold(label, expected):
    assert infer_level([(2, ("1", label))]) == expected


@pytest.mark.parametrize(
    ("national_label", "expected_scores", "expected_labels"),
    [
        ("2", [0, 0, 0.9], [False, False, True]),
        ("section 6(3) of the 2014 Act, inserted by section 2", [0, 0.6, 0.9], [False, True, False]),
    ],
)
def test_gold_on_amending_provision_counts_its_insertions_once(national_label, expected_scores, expected_labels):
    act, links = create_act(DEFINITION, SUBSECTIONS), frozenset({("1", national_label)})
    pair = GoldPair("pair", "all", create_act(RULE), act, "paragraph", links)
    scores, labels = Trial(pair, np.array([[0, 0.6, 0.9]]), 0.5).labelled_cells
    assert national_label in list_valid_labels(act, "paragraph")
    assert scores.tolist() == expected_scores
    assert labels.tolist() == expected_labels
    assert pair.gold_matrix.tolist() == [[False, True, False]]
    assert pair.to_article_level().links == {("1", "2")}
