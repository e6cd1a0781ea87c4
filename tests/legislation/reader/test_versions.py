import pytest

from legislation.reader.acts import read_acts
from legislation.reader.overrides import Overrides

FRONT_MATTER = '---\nidentifier: "IE-2031-act-7"\npublication_date: "2031-02-03"\nlast_updated: "{}"\n---\n'
SECTIONS = "##### 1. **Fee**\n\n**1.** The fee is {}.\n\n##### 2. **Title**\n\n**2.** This is the Ferries Act 2031.\n"
ENACTED, AMENDED = SECTIONS.format("€5"), SECTIONS.format("F1[€9]")
HEADER = "Number 7 of 2031\nFERRIES ACT 2031\n"


@pytest.mark.parametrize(
    ("text", "expected_key"),
    [
        (FRONT_MATTER.format("2033-04-05") + AMENDED, "ie/act/2031/7@2033-04-05"),
        (FRONT_MATTER.format("2033-04-05") + ENACTED, "ie/act/2031/7@2033-04-05"),
        (HEADER + "REVISED\nUpdated to 5 April 2033\n" + ENACTED, "ie/act/2031/7@2033-04-05"),
        (FRONT_MATTER.format("2031-02-03") + ENACTED, "ie/act/2031/7"),
        (FRONT_MATTER.format("2031-02-13") + "# Ferries Act 2031\n" + ENACTED, "ie/act/2031/7"),
        (FRONT_MATTER.format("1970-01-01") + ENACTED, "ie/act/2031/7"),
    ],
)
def test_revised_act_is_a_consolidated_version(text, expected_key):
    (act,) = read_acts(text.encode(), "act.md")
    assert act.key == expected_key
    assert act.consolidates == ("ie/act/2031/7" if "@" in expected_key else None)


@pytest.mark.parametrize("text", [HEADER + AMENDED, FRONT_MATTER.format("1970-01-01") + AMENDED])
def test_undated_revised_act_does_not_take_the_key_of_the_act_as_passed(text):
    (act,) = read_acts(text.encode(), "act.md")
    assert not act.is_identified
    assert "no version date" in act.gaps[0]
    (act,) = read_acts(text.encode(), "act.md", Overrides(key="ie/act/2031/7@2033-04-05"))
    assert act.consolidates == "ie/act/2031/7"
    assert not act.gaps
