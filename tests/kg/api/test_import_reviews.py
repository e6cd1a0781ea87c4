import datetime
import shutil
from pathlib import Path

import openpyxl
import pytest

import kg
from kg.reports.row_state import COLUMN_TITLES
from kg.reports.table_writer import serialize_table

DIRECTIVE, ACT = "32023L9901", "ie/si/2024/9901"


@pytest.fixture(scope="module")
def template_directory(tmp_path_factory):
    directory, examples = tmp_path_factory.mktemp("import"), Path(__file__).parents[3] / "examples" / "acts"
    (directory / "acts").mkdir()
    shutil.copy(examples / "invented-directive.en.txt", directory / "acts" / "directive.txt")
    shutil.copy(examples / "invented-irish-regulations.md", directory / "acts" / "act.md")
    kg.build(directory / "acts", graph=directory / "graph")
    return directory


@pytest.fixture
def graph(template_directory, tmp_path):
    return shutil.copytree(template_directory / "graph", tmp_path / "graph", symlinks=True)


def export_edited(graph, edits, table=None):
    """Export the table, and apply `edits`: the new cells by field, for each directive provision or a "new" row."""
    path = graph.parent / "table.xlsx"
    path.write_bytes(serialize_table(table or kg.conformity(DIRECTIVE, "IE", graph=graph), "xlsx"))
    workbook = openpyxl.load_workbook(path)
    sheet = workbook["Correlation table"]
    titles, labels = [cell.value for cell in sheet[1]], [*(cell.value for cell in sheet["A"]), "new"]
    for label, cells in edits.items():
        for field, value in cells.items():
            sheet.cell(labels.index(label) + 1, titles.index(COLUMN_TITLES[field]) + 1).value = value
    workbook.save(path)
    return path


def list_verdicts(graph):
    return {(item.directive_provision, item.national_provision): item.status for item in kg.reviews(graph=graph)}


def get_assessment(graph, label):
    return next(item[4:] for item in kg.assessments(DIRECTIVE, graph=graph) if item.directive_provision == label)


def test_imports_decisions_assessments_and_added_matches(nomokg, graph):
    edits = {
        "2.1": {"decision": "Accepted ", "assessment": "full", "comment": "Ίδια\nπροθεσμία"},
        "4": {"decision": "rejected", "assessment": "Not transposed"},
        "5": {"national_provision": 6, "decision": "accepted", "assessment": "partial"},
        "new": {"directive_provision": "2(2)", "national_provision": "1", "decision": "accepted"},
    }
    path = export_edited(graph, edits)
    _, _, stderr = nomokg("import-reviews", path, "--graph", graph)
    assert "Saved 4 decisions, and the assessment or comment of 3 provisions." in stderr
    expected = {("2.1", "3.1"): "accepted", ("4", "5"): "rejected", ("5", "6"): "accepted", ("2.2", "1"): "accepted"}
    assert list_verdicts(graph) == expected
    assert get_assessment(graph, "2.1") == ("full", "person", "Ίδια\nπροθεσμία")
    assert get_assessment(graph, "4") == ("not-transposed", "person", "")
    assert get_assessment(graph, "6") == ("not-applicable", "suggested", "")
    assert kg.import_reviews(path, graph=graph) == (0, 0)


def test_imports_table_from_transpose(graph, template_directory):
    table = kg.transpose(template_directory / "acts" / "directive.txt", template_directory / "acts" / "act.md")
    path = export_edited(graph, {"4": {"decision": "accepted"}, "5": {"assessment": "not-transposed"}}, table)
    assert kg.import_reviews(path, graph=graph) == (1, 1)


def test_unedited_cell_keeps_later_value_and_cleared_cell_withdraws_value(graph):
    kg.review(DIRECTIVE, ACT, "4", "5", verdict="accepted", note="kept", graph=graph)
    kg.assess(DIRECTIVE, "IE", "5", assessment="partial", comment="old", graph=graph)
    path = export_edited(graph, {"4": {"decision": None}, "5": {"assessment": None}})
    kg.review(DIRECTIVE, ACT, "2.1", "3.1", verdict="rejected", graph=graph)
    kg.assess(DIRECTIVE, "IE", "5", comment="later", graph=graph)
    assert kg.import_reviews(path, graph=graph) == (1, 1)
    assert list_verdicts(graph) == {("2.1", "3.1"): "rejected", ("4", "5"): "undecided"}
    assert get_assessment(graph, "5") == ("", "", "later")


def test_value_saved_since_export_is_a_conflict(graph):
    path = export_edited(graph, {"2.1": {"decision": "accepted"}, "4": {"decision": "accepted", "comment": "mine"}})
    kg.review(DIRECTIVE, ACT, "4", "5", verdict="rejected", graph=graph)
    kg.assess(DIRECTIVE, "IE", "4", comment="theirs", graph=graph)
    log = (graph / "reviews.jsonl").read_bytes()
    with pytest.raises(kg.ConflictError, match=r"decision in row \d+ .*'rejected'.*comment in row \d+ .*'theirs'"):
        kg.import_reviews(path, graph=graph)
    assert (graph / "reviews.jsonl").read_bytes() == log


def test_changed_text_requires_new_export_in_which_review_can_be_confirmed(tmp_path, template_directory):
    acts_directory = shutil.copytree(template_directory / "acts", tmp_path / "acts")
    kg.build(acts_directory, graph=(graph := tmp_path / "graph"))
    edits = {"2.1": {"decision": "accepted", "assessment": "full"}}
    kg.import_reviews(path := export_edited(graph, edits), graph=graph)
    (act := acts_directory / "act.md").write_text(act.read_text("utf-8").replace("6 months", "9 months"), "utf-8")
    kg.build(acts_directory, graph=graph)
    with pytest.raises(kg.InputError, match=r"row \d+: ie/si/2024/9901 no longer has the exported text of '3.1'"):
        kg.import_reviews(path, graph=graph)
    assert kg.import_reviews(export_edited(graph, {}), graph=graph) == (0, 0)
    assert kg.import_reviews(export_edited(graph, edits), graph=graph) == (1, 1)
    assert get_assessment(graph, "2.1") == ("full", "person", "")


@pytest.mark.parametrize(
    ("label", "cells", "message"),
    [
        ("4", {"decision": "maybe"}, "unknown verdict 'maybe'"),
        ("4", {"assessment": "good"}, "unknown assessment 'good'"),
        ("4", {"comment": "=A1"}, "'Comment' has a formula"),
        ("4", {"comment": "x" * 10_001}, "at most 10,000 characters"),
        ("4", {"directive_provision": "5", "decision": "accepted"}, "exported for '4'"),
        ("4", {"national_provision": "6", "decision": "accepted"}, "match with '5' was replaced"),
        ("4", {"state": "{"}, "hidden column"),
        ("5", {"decision": "accepted"}, "name the national provision"),
        ("5", {"national_provision": "6"}, "has no decision"),
        ("5", {"national_provision": "99", "decision": "accepted"}, "has no provision '99'"),
        ("5", {"national_provision": 3.1, "decision": "accepted"}, "number or date 3.1"),
        ("5", {"national_provision": datetime.date(2027, 1, 3), "decision": "accepted"}, "number or date"),
        ("new", {"directive_provision": "2.1", "assessment": "partial"}, "contradicts 'full' in row"),
    ],
)
def test_invalid_row_is_named_and_nothing_is_imported(graph, label, cells, message):
    path = export_edited(graph, {"2.1": {"decision": "accepted", "assessment": "full"}, label: cells})
    with pytest.raises(kg.InputError, match=rf"nothing was imported: row \d+: .*{message}"):
        kg.import_reviews(path, graph=graph)
    assert not (graph / "reviews.jsonl").exists()


def test_rejects_other_files(graph, tmp_path):
    (path := tmp_path / "other.xlsx").write_text("a,b")
    with pytest.raises(kg.InputError, match="not a readable XLSX workbook"):
        kg.import_reviews(path, graph=graph)
    openpyxl.Workbook().save(path)
    with pytest.raises(kg.InputError, match="no sheet has rows and the hidden column"):
        kg.import_reviews(path, graph=graph)
