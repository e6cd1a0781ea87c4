import csv
import io

import pytest
from lxml import html

import kg
from kg.reports.table_writer import serialize_table

OPTION = "Member States may exempt seasonal installations in mountain villages."


@pytest.fixture
def paths(tmp_path, example):
    directive, act = tmp_path / "directive.txt", tmp_path / "act.md"
    text = example("directive.en").read_text("utf-8")
    directive.write_text(
        text.replace("New installations shall have a spout that can be reached from a wheelchair.", OPTION), "utf-8"
    )
    act.write_text(
        example("irish").read_text("utf-8").replace("operator shall keep", "operator shall not keep"), "utf-8"
    )
    return directive, act


def test_reports_have_classes_and_flags(paths):
    table = kg.transpose(*paths)
    rows = {
        row["directive_provision"]: row
        for row in csv.DictReader(io.StringIO(serialize_table(table, "csv").decode("utf-8-sig")))
    }
    assert {label: row["flags"] for label, row in rows.items() if row["flags"]} == {"2.2": "negation"}
    assert [rows[label]["provision_class"] for label in "1456"] == [
        "definition",
        "obligation",
        "option",
        "no-transposition",
    ]
    assert rows["5"]["status"] == "unmatched option"
    page = html.fromstring(serialize_table(table, "html"))
    assert page.xpath("//td//mark[@class='differs']/text()") == ["shall keep", "shall not keep"]


def test_unmatched_option_is_not_a_gap(paths, tmp_path):
    kg.build(paths, graph=tmp_path / "graph")
    item = next(
        item for item in kg.assessments("32023L9901", graph=tmp_path / "graph") if item.directive_provision == "5"
    )
    assert item[3:6] == ("exempt", "option-not-used", "suggested")
