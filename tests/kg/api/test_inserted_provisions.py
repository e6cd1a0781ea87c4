"""An act that transposes a directive by inserting subsections into another act."""

import shutil

import openpyxl
import pytest

import kg
from kg.inputs.gold_pairs import read_gold_pairs
from kg.reports.table_writer import serialize_table

PAIR = ("32023L9903", "ie/act/2024/9903")
RULES = (
    "shall register each kite with the harbour master before its first flight over the sea",
    "shall keep a logbook of wind speeds, altitudes and damaged lines for five years",
    "shall hold insurance against injury to swimmers and damage to moored vessels",
    "shall attach a reflective tail and a numbered plate to every kite flown at night",
)
DIRECTIVE = (
    "DIRECTIVE (EU) 2023/9903 OF THE EUROPEAN PARLIAMENT AND OF THE COUNCIL\nof 14 March 2023\non kites\n"
    "HAVE ADOPTED THIS DIRECTIVE:\n"
    + "".join(f"Article {n}\nMember States shall ensure that an owner {rule}.\n" for n, rule in enumerate(RULES, 1))
    + "Article 5\nMember States shall give training grants to schools that teach children near a harbour.\n"
)
ACT = (
    "# Kite Safety (Amendment) Act 2024\n\nNumber 9903 of 2024\n\nAn Act to give effect to Directive (EU) 2023/9903.\n\n"
    "Be it enacted by the Oireachtas as follows:\n\n"
    "1. In this Act, “Principal Act” means the Kite Safety Act 2014.\n\n"
    "2. Section 6 of the Principal Act is amended by the insertion of the following subsections after subsection (2):"
    "\n\n“" + "\n\n".join(f"({n}) An owner {rule}." for n, rule in enumerate(RULES, 3)) + "”.\n"
)
NAME = "section 6({}) of the 2014 Act, inserted by section 2"


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    path = tmp_path_factory.mktemp("insertions")
    (path / "directive.txt").write_text(DIRECTIVE)
    (path / "act.md").write_text(ACT)
    kg.build([path / "directive.txt", path / "act.md"], graph=path / "graph", jobs=1)
    return path


@pytest.fixture
def graph(directory, tmp_path):
    return shutil.copytree(directory / "graph", tmp_path / "graph")


def query_statuses(graph, directive_provision):
    rows = kg.query("correlation-table", {"directive": PAIR[0]}, graph=graph).rows
    return {
        row["national_provision"]: row["status"] for row in rows if row["directive_provision"] == directive_provision
    }


def get_table_rows(graph, directive_provision):
    return [row for row in kg.conformity(PAIR[0], "IE", graph=graph) if row.directive_provision == directive_provision]


def test_transpose_names_insertions_and_candidates(directory):
    *matches, gap = kg.transpose(directory / "directive.txt", directory / "act.md")
    assert [row.national_provision for row in matches] == [NAME.format(number) for number in range(3, 7)]
    assert gap.status == "no match"
    assert gap.remarks.startswith("best candidate")


def test_decision_on_insertion_is_imported_from_workbook(directory, graph, tmp_path):
    table = kg.transpose(directory / "directive.txt", directory / "act.md")
    (path := tmp_path / "table.xlsx").write_bytes(serialize_table(table, "xlsx"))
    sheet = openpyxl.load_workbook(path)["Correlation table"]
    sheet.cell(2, [cell.value for cell in sheet[1]].index("Decision") + 1, "accepted")
    sheet.parent.save(path)
    kg.import_reviews(path, graph=graph)
    assert query_statuses(graph, "1") == {NAME.format(3): "accepted"}


def test_graph_has_valid_insertions_and_candidates(graph):
    assert query_statuses(graph, "1") == {NAME.format(3): "suggested"}
    assert query_statuses(graph, "5") == {}
    assert get_table_rows(graph, "5")[0].remarks.startswith("best candidate")
    assert not kg.validate(graph=graph).problems


def test_decision_on_amending_provision_applies_to_its_insertions(graph):
    kg.review(*PAIR, "1", "2", verdict="rejected", graph=graph)
    assert query_statuses(graph, "1") == {}
    assert [row.status for row in get_table_rows(graph, "1")] == ["no match"]
    kg.review(*PAIR, "1", NAME.format(3), verdict="accepted", graph=graph)
    assert query_statuses(graph, "1") == {NAME.format(3): "accepted"}


def test_exports_decisions_as_gold(graph, tmp_path):
    kg.review(*PAIR, "1", "2", verdict="accepted", graph=graph)
    kg.review(*PAIR, "5", NAME.format(4), verdict="accepted", graph=graph)
    assert query_statuses(graph, "1") == {"2": "accepted", NAME.format(3): "accepted"}
    assert not kg.validate(graph=graph).problems
    kg.reviews(gold=tmp_path / "gold", graph=graph)
    (pair,) = read_gold_pairs(tmp_path / "gold", pytest.fail, lambda *_: None)
    assert pair.links == {("1", "2"), ("5", NAME.format(4))}
