import csv
import io
import shutil
import zipfile

import pytest

import kg
from kg.reports.table_writer import serialize_table

DIRECTIVE, ACT, SECOND_ACT = "32023L9901", "ie/si/2024/9901", "ie/si/2024/9902"
SECOND_ACT_TEXT = """# S.I. No. 9902/2024 - European Union (Fountain Register) Regulations 2024

I, ORLA INVENTED, Minister for Fountains, {purpose} hereby make the following regulations:

1. These Regulations may be cited as the European Union (Fountain Register) Regulations 2024.

2. The Agency shall publish online a register of the location of every fountain and the date of its latest test.
"""
DECLARATION = "for the purpose of giving effect to Directive (EU) 2023/9901,"


@pytest.fixture
def acts_directory(tmp_path, example):
    (directory := tmp_path / "acts").mkdir()
    shutil.copy(example("directive.en"), directory / "directive.txt")
    shutil.copy(example("irish"), directory / "act.md")
    return directory


@pytest.fixture
def graph(tmp_path, acts_directory):
    kg.build(acts_directory, graph=tmp_path / "graph")
    return tmp_path / "graph"


def add_second_act(graph, acts_directory, purpose):
    (acts_directory / "second.md").write_text(SECOND_ACT_TEXT.format(purpose=purpose), "utf-8")
    kg.build(acts_directory, graph=graph)


def get_state(graph, label):
    """Return the coverage, the assessment, its source and the comment of a provision."""
    return next(item[3:] for item in kg.assessments(DIRECTIVE, graph=graph) if item.directive_provision == label)


def test_suggested_assessment_is_told_apart_from_that_of_a_person(graph):
    assert get_state(graph, "4") == ("suggested", "", "", "")
    assert get_state(graph, "5") == ("no match", "", "", "")
    assert get_state(graph, "6") == ("exempt", "not-applicable", "suggested", "")
    kg.review(DIRECTIVE, ACT, "4", "5", verdict="accepted", graph=graph)
    assert kg.assess(DIRECTIVE, "ie", "4", comment="why", graph=graph)[3:] == ("accepted", "full", "suggested", "why")
    kg.assess(DIRECTIVE, "Ireland", "4", assessment="Partial", graph=graph)
    assert get_state(graph, "4") == ("partly", "partial", "person", "why")
    kg.assess(DIRECTIVE, ACT, "4", assessment="undecided", comment="", graph=graph)
    assert get_state(graph, "4") == ("accepted", "full", "suggested", "")


def test_unused_option_is_not_a_gap(graph):
    kg.assess(DIRECTIVE, "IE", "5", assessment="option not used", graph=graph)
    assert kg.conformity(DIRECTIVE, "IE", graph=graph).filter_by_status("no match") == []


def test_assessment_survives_builds_and_is_marked_when_its_text_changes(graph, acts_directory, tmp_path):
    for label in ("2.1", "4"):
        kg.assess(DIRECTIVE, "IE", label, assessment="full", comment="confidential", graph=graph)
    (path := acts_directory / "act.md").write_text(path.read_text("utf-8").replace("6 months", "9 months"), "utf-8")
    (new_graph := tmp_path / "fresh").mkdir()
    shutil.copy(graph / "reviews.jsonl", new_graph)
    for directory in (graph, new_graph):
        kg.build(acts_directory, graph=directory, base_iri="https://example.org/law/")
        assert get_state(directory, "4") == ("accepted", "full", "person", "confidential")
        assert get_state(directory, "2.1") == ("suggested", "full", "person, needs another look", "confidential")
    assert "confidential" not in kg.export(tmp_path / "dump.nt", graph=graph).read_text("utf-8")
    assert kg.assess(DIRECTIVE, "IE", "2.1", assessment="incorrect", graph=graph).assessed_by == "person"


@pytest.mark.parametrize(
    ("label", "assessment", "match", "verdict", "expected_source"),
    [
        ("4", "full", "5", "rejected", "person, needs another look"),
        ("4", "full", "6", "accepted", "person"),
        ("5", "not-transposed", "6", "accepted", "person, needs another look"),
    ],
)
def test_assessment_is_marked_when_a_decision_contradicts_it(graph, label, assessment, match, verdict, expected_source):
    kg.assess(DIRECTIVE, "IE", label, assessment=assessment, graph=graph)
    kg.review(DIRECTIVE, ACT, label, match, verdict=verdict, graph=graph)
    assert get_state(graph, label)[2] == expected_source


def test_reviews_follow_act_to_its_consolidated_text(graph, acts_directory):
    kg.review(DIRECTIVE, ACT, "4", "5", verdict="accepted", note="kept", graph=graph)
    kg.assess(DIRECTIVE, "IE", "4", assessment="full", graph=graph)
    kg.build(acts_directory / "act.md", key=f"{ACT}@2025-01-01", graph=graph)
    (review,) = kg.reviews(graph=graph)
    assert review.national_act == f"{ACT}@2025-01-01"
    assert review.status == "accepted"
    assert get_state(graph, "4") == ("accepted", "full", "person", "")
    assert kg.review(DIRECTIVE, ACT, "4", "5", verdict="rejected", graph=graph).note == "kept"
    assert [review.status for review in kg.reviews(graph=graph)] == ["rejected"]


def test_country_table_has_only_the_gaps_that_no_act_covers(nomokg, graph, acts_directory):
    kg.review(DIRECTIVE, ACT, "4", "5", verdict="rejected", graph=graph)
    assert get_state(graph, "4") == ("no match", "not-transposed", "suggested", "")
    add_second_act(graph, acts_directory, DECLARATION)
    assert nomokg("assess", DIRECTIVE, "IE", "4", "--assessment", "full", "--comment", "=1", "--graph", graph)[0] == 0
    _, stdout, _ = nomokg("conformity", DIRECTIVE, "IE", "--format", "csv", "--graph", graph)
    rows = list(csv.DictReader(io.StringIO(stdout)))
    assert [row["directive_provision"] for row in rows if row["status"] == "no match"] == ["5"]
    (row,) = (row for row in rows if row["directive_provision"] == "4")
    assert (row["national_act"], row["remarks"]) == (SECOND_ACT, f"rejected {ACT} 5")
    assert (row["assessment"], row["assessed_by"], row["comment"]) == ("full", "person", "'=1")
    assert "full (person)" in nomokg("conformity", DIRECTIVE, "IE", "--graph", graph)[1]
    assert "assessed_by" in nomokg("assessments", DIRECTIVE, "--graph", graph)[1]


def test_act_that_was_not_compared_shows_no_gaps(graph, acts_directory):
    add_second_act(graph, acts_directory, "")
    params = {"directive": DIRECTIVE, "act": SECOND_ACT}
    kg.review(DIRECTIVE, SECOND_ACT, "4", "2", verdict="accepted", graph=graph)
    assert [row["status"] for row in kg.query("correlation-table", params, graph=graph).rows] == [
        "not compared",
        "accepted",
    ]
    assert {row["status"] for row in kg.query("unmatched-articles", params, graph=graph).rows} == {"not compared"}
    assert [row["status"] for row in kg.query("transposition-by-country", graph=graph).rows] == ["partly compared"]
    table = kg.conformity(DIRECTIVE, "IE", graph=graph)
    assert table.filter_by_status("no match") == []
    assert [row.directive_provision for row in table.filter_by_status("not compared")] == ["5"]
    assert "without one" not in table.summary
    assert b"provisions without a match" not in serialize_table(table, "html")
    assert b"not compared" in zipfile.ZipFile(io.BytesIO(serialize_table(table, "xlsx"))).read("xl/sharedStrings.xml")


def test_queries_report_directive_without_text_as_not_compared(graph):
    kg.remove(DIRECTIVE, graph=graph)
    for name in ("correlation-table", "unmatched-articles", "transposition-by-country"):
        (row,) = kg.query(name, {"directive": DIRECTIVE}, graph=graph).rows
        assert row["status"] == "not compared"
        assert row.get("matched_articles") is row.get("articles") is None


@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_message"),
    [
        ([DIRECTIVE, "IE", "4"], 2, "an assessment, a comment or both"),
        ([DIRECTIVE, "IE", "4", "--assessment", "good"], 2, "unknown assessment"),
        ([DIRECTIVE, "IE", "4", "--comment", "x" * 10_001], 2, "comment must have at most"),
        ([DIRECTIVE, "IE", "99", "--assessment", "full"], 1, "has no provision '99'"),
        ([DIRECTIVE, "PT", "4", "--assessment", "full"], 1, "no act of 'PT'"),
        ([ACT, "IE", "4", "--assessment", "full"], 1, "expected a directive"),
    ],
)
def test_rejects_invalid_assessment(nomokg, demo_graph, arguments, expected_status, expected_message):
    status, _, stderr = nomokg("assess", *arguments, "--graph", demo_graph)
    assert status == expected_status
    assert expected_message in stderr
    assert not (demo_graph / "reviews.jsonl").exists()
