import json
from pathlib import Path

import pytest
from lxml import etree, html

import kg

SAMPLES = Path(__file__).parents[2] / "samples" / "amendments"
BASE, FIRST, SECOND, REPEAL = (SAMPLES / f"{name}.txt" for name in ("base", "first", "second", "repeal"))
KEY = "gr/law/2020/9910"
OLD_TEXT, NEW_TEXT = "Τα αποτελέσματα καταχωρίζονται στο μητρώο.", "Τα αποτελέσματα δημοσιεύονται στο <b>διαδίκτυο</b>."


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    directory = tmp_path_factory.mktemp("amendments") / "graph"
    kg.build(SAMPLES, graph=directory, jobs=1)
    return directory


def get_texts(act):
    return {provision.label: provision.text for provision in act.provisions}


@pytest.mark.parametrize(
    ("date", "expected_text", "has_article_2", "has_article_3a"),
    [
        ("2021-06-30", OLD_TEXT, True, False),
        ("1 Ιουλίου 2021", NEW_TEXT, True, False),
        ("2022-06-06", NEW_TEXT, False, True),
        (None, NEW_TEXT, False, True),
    ],
)
def test_text_on_date(date, expected_text, has_article_2, has_article_3a):
    texts = get_texts(kg.consolidate(BASE, [SECOND, FIRST], date=date).act)
    assert texts["1.2"] == expected_text
    assert bool(texts["2"]) == has_article_2
    assert ("3Α" in texts) == has_article_3a


def test_json_reports_each_operation(nomokg):
    status, output, _ = nomokg("consolidate", BASE, FIRST, SECOND, "--format", "json")
    document = json.loads(output)
    assert status == 0
    assert [(o["type"], o["article"], o["source"], o["applied"], "reason" in o) for o in document["operations"]] == [
        ("replace", "1", "gr/law/2021/9920", True, False),
        ("replace", "3", "gr/law/2021/9920", False, True),
        ("repeal", "2", "gr/law/2022/9930", True, False),
        ("insert", "3Α", "gr/law/2022/9930", True, False),
    ]
    articles = {provision["label"]: provision for provision in document["acts"][0]["provisions"]}
    assert articles["2"]["repealed"]
    assert articles["3"]["text"] == "Κάθε κρήνη φέρει πινακίδα."
    assert "was not applied" in articles["3"]["marks"][0]


@pytest.mark.parametrize("output_format", ["text", "json", "html", "akn"])
def test_every_format_has_the_notice_and_the_marks(nomokg, output_format):
    _, output, _ = nomokg("consolidate", BASE, FIRST, "--format", output_format)
    assert "computed and unofficial. It is complete only as far as these amending acts: gr/law/2021/9920." in output
    assert "An amendment by gr/law/2021/9920 was not applied" in output


def test_redline_shows_changes_as_text():
    page = html.fromstring(kg.format_consolidation(kg.consolidate(BASE, [FIRST, SECOND]), "html"))
    assert "καταχωρίζονται" in "".join(page.xpath("//*[@id='article-1']//del/text()"))
    assert "<b>διαδίκτυο</b>" in "".join(page.xpath("//*[@id='article-1']//ins/text()"))
    assert page.xpath("//*[@class='badge']/text()") == ["amended", "repealed", "inserted"]


def test_akoma_ntoso_is_valid(data):
    schema = etree.XMLSchema(file=data / "standards" / "akomantoso30.xsd")
    schema.assertValid(etree.fromstring(kg.format_consolidation(kg.consolidate(BASE, [FIRST, SECOND]), "akn").encode()))


def test_akoma_ntoso_is_read_as_a_version(tmp_path):
    consolidated = kg.consolidate(BASE, [FIRST, SECOND])
    (tmp_path / "act.xml").write_text(kg.format_consolidation(consolidated, "akn"), encoding="utf-8")
    (act,) = kg.read(tmp_path / "act.xml")
    assert act.key == f"{KEY}@2022-06-06"
    assert get_texts(act)["1.2"] == NEW_TEXT


def test_unknown_date_is_marked(tmp_path):
    undated = tmp_path / "undated.txt"
    undated.write_text(FIRST.read_text("utf-8").replace("την 1η Ιουλίου 2021", "με την έκδοση απόφασης"), "utf-8")
    assert get_texts(kg.consolidate(BASE, undated, date="2021-05-03").act)["1.2"] == OLD_TEXT
    assert "its date of effect is unknown" in kg.consolidate(BASE, undated, date="2021-05-05").marks["1"][0]


@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_message"),
    [
        ((FIRST, SECOND), 0, "gr/law/2022/9930 (second.txt) does not amend gr/law/2021/9920"),
        ((BASE, FIRST, "--date", "2021-02-30"), 2, "'2021-02-30' cannot be read"),
        ((BASE, FIRST, "--date", "03/04/2021"), 2, "'03/04/2021' can be read in two ways"),
        ((BASE, FIRST, "--date", "2019-01-01"), 1, "2019-01-01 is before 2020-03-02"),
        ((BASE,), 2, "give the amending acts"),
        ((BASE, "missing.txt"), 1, "missing.txt"),
        ((SAMPLES, FIRST, "--act", "gr/law/1999/1"), 1, "has no act 'gr/law/1999/1'"),
        ((KEY,), 1, "graph"),
    ],
)
def test_bad_input(nomokg, arguments, expected_status, expected_message):
    status, _, messages = nomokg("consolidate", *arguments)
    assert status == expected_status
    assert expected_message in messages


def test_graph_gives_the_same_text_as_files(graph):
    from_files = kg.consolidate(BASE, [FIRST, SECOND, REPEAL], date="2023-12-31")
    assert kg.consolidate(KEY, graph=graph, date="2023-12-31").act == from_files.act
    assert kg.consolidate(KEY, graph=graph).repealed_articles == {"1", "2", "3", "3Α", "4"}


def test_graph_is_valid(graph, nomokg):
    assert nomokg("validate", "--graph", graph)[0] == 0


@pytest.mark.parametrize(
    ("act", "date", "expected"),
    [
        (KEY, "2020-03-01", ["not yet in force", *["not yet applicable"] * 5]),
        (KEY, "2022-06-05", [*["in force"] * 5, "not yet applicable"]),
        (KEY, "2022-06-06", ["in force", "in force", "repealed", "in force", "in force", "in force"]),
        (KEY, "2024-01-01", ["repealed"] * 6),
        (f"{KEY}/article/2", "2023-01-01", ["repealed"]),
    ],
)
def test_in_force_query(graph, act, date, expected):
    assert [row["status"] for row in kg.query("in-force", {"act": act, "date": date}, graph=graph).rows] == expected


def test_status_is_unknown_without_a_stated_date(demo_graph):
    assert {row["status"] for row in kg.query("in-force", {"act": "gr/law/2023/9900"}, graph=demo_graph).rows} == {
        "unknown"
    }


def test_history_query(graph):
    rows = kg.query("history", {"act": f"{KEY}/article/1"}, graph=graph).rows
    assert [(row["effective"], row["operation"], row["by"]) for row in rows] == [
        ("2020-03-02", "enter into force", KEY),
        ("2021-07-01", "replace", "gr/law/2021/9920"),
        ("2024-01-01", "repeal", "gr/law/2023/9940"),
    ]


def test_amendments_query(graph):
    (row,) = kg.query("amendments", {"act": f"{KEY}/article/1"}, graph=graph).rows
    assert (row["operation"], row["paragraph"]) == ("replace", "2")
    assert row["wording"].endswith(NEW_TEXT)


def test_adding_an_amending_act_builds_only_its_own_part(tmp_path):
    graph = tmp_path / "graph"
    kg.build([BASE, FIRST], graph=graph, jobs=1)
    parts = set(graph.glob("objects/act-*"))
    kg.build(SECOND, graph=graph, jobs=1)
    assert len(set(graph.glob("objects/act-*")) - parts) == 1
    assert kg.consolidate(KEY, graph=graph).repealed_articles == {"2"}


def test_amendment_of_a_code_applies_to_its_enacting_act(tmp_path):
    base, amending = tmp_path / "base.txt", tmp_path / "amending.txt"
    base.write_text(BASE.read_text("utf-8").replace("9910", "4619").replace("2020", "2019"), "utf-8")
    amending.write_text(SECOND.read_text("utf-8").replace("του ν. 9910/2020", "του Ποινικού Κώδικα"), "utf-8")
    assert kg.consolidate(base, amending).repealed_articles == {"2"}


def test_in_force_query_names_inserted_articles(graph):
    assert [row["article"] for row in kg.query("in-force", {"act": KEY}, graph=graph).rows] == [
        None,
        "1",
        "2",
        "3",
        "4",
        "3Α",
    ]
