"""The review page in Chromium. While a test holds the graph's publish lock, the server cannot finish a save."""

import random
import shutil

import pytest
from playwright.sync_api import expect

import kg
from kg.storage.graph_directory import GraphDirectory

PAIR = ("32023L9901", "ie/si/2024/9901")
TABLE_PATH = f"/table?directive={PAIR[0]}&act={PAIR[1]}"
LONG_TABLE_PATH = "/table?directive=32023L9902&country=IE"
LONG_TABLE_ROW_COUNT = 45


def write_long_pair(directory):
    generator = random.Random(1)
    words = ["".join(generator.choices("bdgklmnprstaeiou", k=8)) for _ in range(6 * LONG_TABLE_ROW_COUNT)]
    duties = [
        "The {} shall keep the {} of each {} and send the {} to the {} of the {}.".format(*words[index : index + 6])
        for index in range(0, len(words), 6)
    ]
    articles = "".join(f"Article {number}\n{duty}\n" for number, duty in enumerate(duties, 1))
    title = "DIRECTIVE (EU) 2023/9902 OF THE EUROPEAN PARLIAMENT AND OF THE COUNCIL\nof 14 March 2023\non records\n"
    (directory / "long-directive.txt").write_text(f"{title}HAVE ADOPTED THIS DIRECTIVE:\n{articles}")
    (directory / "long-act.md").write_text(
        "# S.I. No. 9902/2024 - Records Regulations 2024\n\nI, ORLA INVENTED, for the purpose of giving effect to "
        "Directive (EU) 2023/9902, hereby make the following regulations:\n\n"
        + "".join(f"{number}. {duty}\n\n" for number, duty in enumerate(duties, 1))
    )


@pytest.fixture(scope="module")
def shared_graph(tmp_path_factory, example):
    directory = tmp_path_factory.mktemp("review")
    (acts_directory := directory / "acts").mkdir()
    for word in ("directive.en", "irish"):
        shutil.copy(example(word), acts_directory)
    write_long_pair(acts_directory)
    kg.build(acts_directory, graph=directory / "graph")
    return directory / "graph"


@pytest.fixture(scope="module")
def server(run_server, shared_graph):
    with run_server(shared_graph, "--workers", 1) as client:
        yield client


@pytest.fixture
def graph(shared_graph):
    (shared_graph / "reviews.jsonl").unlink(missing_ok=True)
    return shared_graph


@pytest.fixture
def block_saves(graph):
    return GraphDirectory(graph).acquire_publish_lock


@pytest.fixture
def page(open_page, server, graph):
    return open_page(server, TABLE_PATH)


def locate_match(page, directive_label="2.1", national_label="3.1"):
    return page.locator(f"[aria-label^='{directive_label} and {national_label}:']")


def wait_until_saved(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)


def list_decisions(graph):
    return [(r.directive_provision, r.national_provision, r.status, r.note) for r in kg.reviews(graph=graph)]


def test_save_keeps_focus_and_typed_label(page, graph, block_saves):
    locate_match(page).focus()
    with block_saves():
        page.keyboard.type("rm9(1)(")
    wait_until_saved(page)
    page.keyboard.type("a)")
    expect(page.get_by_label("Add a match for 2.1")).to_be_focused()
    expect(page.get_by_label("Add a match for 2.1")).to_have_value("9(1)(a)")
    expect(locate_match(page).locator(".status")).to_have_text("rejected")
    assert list_decisions(graph) == [("2.1", "3.1", "rejected", "")]


def test_save_keeps_caret_and_text_typed_meanwhile(page, graph, block_saves):
    locate_match(page).focus()
    with block_saves():
        page.keyboard.type("arnfirst\n second")
        page.keyboard.press("Home")
    wait_until_saved(page)
    page.keyboard.type("a \n")
    wait_until_saved(page)
    assert list_decisions(graph) == [("2.1", "3.1", "rejected", "a first second")]


@pytest.mark.parametrize("has_javascript", [True, False])
def test_add_saves_note_typed_before_it(open_page, server, graph, has_javascript):
    page = open_page(server, TABLE_PATH, java_script_enabled=has_javascript)
    row = page.get_by_label("Provision 5", exact=True)
    row.get_by_placeholder("Note").fill("see the offences")
    row.get_by_label("Add a match").fill("6")
    row.get_by_role("button", name="Add").click()
    expect(locate_match(page, "5", "6")).to_be_visible()
    expect(row.locator("footer").get_by_placeholder("Note")).to_have_value("see the offences")
    assert list_decisions(graph) == [("5", None, "undecided", "see the offences"), ("5", "6", "accepted", "")]


@pytest.mark.parametrize("has_javascript", [True, False])
@pytest.mark.parametrize(("choice", "expected_note"), [("Save mine instead", "mine"), ("Keep the saved one", "theirs")])
def test_stale_note_gets_conflict_with_both(open_page, server, graph, has_javascript, choice, expected_note):
    page = open_page(server, TABLE_PATH, java_script_enabled=has_javascript)
    kg.review(*PAIR, "2.1", "3.1", note="theirs", graph=graph)
    locate_match(page).get_by_placeholder("Note").fill("mine")
    locate_match(page).get_by_role("button", name="Save note").click()
    expect(page.get_by_role("alert").locator("dd")).to_have_text(["theirs", "mine"])
    assert list_decisions(graph) == [("2.1", "3.1", "undecided", "theirs")]
    page.get_by_text(choice).click()
    wait_until_saved(page)
    expect(locate_match(page).get_by_placeholder("Note")).to_have_value(expected_note)
    assert list_decisions(graph) == [("2.1", "3.1", "undecided", expected_note)]


def test_stale_verdict_gets_conflict_and_keeps_saved_note(page, graph, block_saves):
    kg.review(*PAIR, "2.1", "3.1", verdict="rejected", note="theirs", graph=graph)
    locate_match(page).focus()
    with block_saves():
        page.keyboard.type("aa")
    wait_until_saved(page)
    expect(page.get_by_role("alert").locator("dd")).to_have_text(["rejected", "accepted"])
    assert list_decisions(graph) == [("2.1", "3.1", "rejected", "theirs")]
    page.get_by_text("Save mine instead").click()
    wait_until_saved(page)
    assert list_decisions(graph) == [("2.1", "3.1", "accepted", "theirs")]


def test_page_restored_by_back_does_not_erase_note(page, graph):
    locate_match(page).focus()
    page.keyboard.type("nolder\n")
    wait_until_saved(page)
    page.get_by_role("link", name="Directives").click()
    expect(page.locator("h1")).to_have_text("Directives")
    kg.review(*PAIR, "2.1", "3.1", note="newer", graph=graph)
    page.go_back()
    locate_match(page).get_by_role("button", name="Accept").click()
    expect(locate_match(page).locator(".status")).to_have_text("accepted")
    expect(locate_match(page).get_by_placeholder("Note")).to_have_value("newer")
    assert list_decisions(graph) == [("2.1", "3.1", "accepted", "newer")]


def test_next_waits_for_saves_and_skips_no_unreviewed_row(open_page, server, graph, block_saves):
    page = open_page(server, f"{LONG_TABLE_PATH}&show=open")
    with block_saves():
        page.keyboard.type("jajrja")
        page.get_by_role("link", name="Next").click(no_wait_after=True)
    expect(page.locator(".pagination span")).to_have_text("Provisions 21 to 40")
    expect(page.get_by_role("link", name="To review")).to_contain_text(str(LONG_TABLE_ROW_COUNT - 3))


def test_assessment_is_saved_and_shown_in_matrix(page, server, graph, block_saves):
    locate_match(page).focus()
    with block_saves():
        page.keyboard.type("asp")
        page.keyboard.press("Escape")
        page.keyboard.type("cconfidential\n")
    wait_until_saved(page)
    expect(page.get_by_label("Provision 2.1").locator(".row-state")).to_have_text(
        "2.1 obligation partly partial, by a person"
    )
    assert "confidential" in server.get(TABLE_PATH.replace("?", ".csv?")).text
    for path in (TABLE_PATH, TABLE_PATH.replace("?", ".csv?"), f"/matrix.csv?directive={PAIR[0]}"):
        assert "confidential" not in server.get(path, headers={"authorization": ""}).text
    assert "2.1,partly,partial,person" in server.get(f"/matrix.csv?directive={PAIR[0]}").text

    page.goto(f"/directive/{PAIR[0]}")
    expect(page.get_by_title("Article 2:")).to_have_text("2: partly")
    page.get_by_role("link", name="Provisions by country").click()
    expect(page.get_by_role("row").last).to_contain_text("nomokg suggests not-applicable")
    page.get_by_role("link", name="partly").click()
    expect(page.locator(".row").first).to_have_attribute("aria-label", "Provision 2.1")


def test_pair_that_was_not_compared_has_no_gaps(server, graph):
    for suffix in ("", ".csv", ".html"):
        text = server.get(f"/table{suffix}?directive={PAIR[0]}&act=ie/si/2024/9902").text
        assert "not compared" in text
        assert "no match" not in text.lower()
