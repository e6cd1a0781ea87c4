import pytest

from similarity.annexes import assign_annex_texts, select_enacting_annexes

HEADER = "Number 9 of 2024\nRoads Act\n1. Tolls are payable.\n\n"
SCHEDULES = "SCHEDULE 1\nCars pay one euro.\n\nSCHEDULE 2\nBuses pay two euros.\n"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["See Schedule 2.", "Schedule 1 applies."], ["Buses pay two euros.", "Cars pay one euro."]),
        (["Schedules 1 and 2 apply.", "See Schedule 1."], ["Cars pay one euro.\nBuses pay two euros.", ""]),
        (["Schedule 1 to the Act of 1993 is repealed.", "See Schedule 1 to this Act."], ["", "Cars pay one euro."]),
        (["The Minister keeps a schedule."], [""]),
    ],
)
def test_assigns_annex_to_first_provision_that_refers_to_it(read_text_acts, texts, expected):
    (act,) = read_text_acts(HEADER + SCHEDULES)
    assert [text.strip() for text in assign_annex_texts(act, texts)] == expected


def test_single_annex_needs_no_number(read_text_acts):
    (act,) = read_text_acts(HEADER + "SCHEDULE 1\nCars pay one euro.\n")
    assert assign_annex_texts(act, ["The tolls are in the Schedule."]) == ["\nCars pay one euro."]


def test_reprinted_directive_is_not_enacted(read_text_acts, example):
    reprint = example("directive.en").read_text(encoding="utf-8")
    (act,) = read_text_acts(f"{HEADER}SCHEDULE 1\nCars pay one euro.\n\nSCHEDULE 2\n{reprint}")
    assert [annex.label for annex in select_enacting_annexes(act)] == ["1"]
