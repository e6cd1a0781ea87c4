import csv

import pytest
from playwright.sync_api import expect

import kg

TABLE_PATH = "/table?directive=32023L9901&act=ie/si/2024/9901"


def locate_match(page, directive_label, national_label):
    return page.locator(f"[aria-label^='{directive_label} and {national_label}:']")


def test_decision_made_in_browser_survives_rebuild(open_page, start_server, graph, acts_directory):
    page = open_page(start_server(graph))
    page.get_by_role("searchbox").fill("FOUNTAINS regulations")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="SI 9901/2024", exact=True).click()
    page.locator("a.mention", has_text="2023/9901").first.click()
    expect(page.locator("h1")).to_have_text("Directive 2023/9901")
    page.get_by_role("link", name="Transposition").click()
    page.get_by_role("link", name="Correlation table of SI 9901/2024").click()

    unchanged_match, changed_match = locate_match(page, "2.2", "3.2"), locate_match(page, "2.1", "3.1")
    unchanged_match.get_by_placeholder("Note").fill("<b>five</b> years")
    for match in (unchanged_match, changed_match):
        match.get_by_role("button", name="Accept").click()
        expect(match.locator(".status")).to_have_text("accepted")

    source_path = acts_directory / "invented-irish-regulations.md"
    source_path.write_text(source_path.read_text("utf-8").replace("every 6 months", "every 9 months"), "utf-8")
    kg.build(acts_directory, graph=graph)
    changed_match.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("alert")).to_contain_text("a build has changed")
    page.reload()
    expect(unchanged_match.locator(".status")).to_have_text("accepted")
    expect(unchanged_match.get_by_placeholder("Note")).to_have_value("<b>five</b> years")
    expect(changed_match.locator(".status")).to_have_text("needs another look")

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    statuses = {
        row["directive_provision"]: row["status"] for row in rows if row["status"] in ("accepted", "needs another look")
    }
    assert statuses == {"2.1": "needs another look", "2.2": "accepted"}


def test_reviews_with_keyboard_only(open_page, start_server, graph):
    page = open_page(start_server(graph), TABLE_PATH)
    keyboard = page.keyboard
    keyboard.press("j")
    expect(locate_match(page, "1", "2")).to_be_focused()
    # Type without waiting for each decision to be saved.
    keyboard.type("rjan")
    keyboard.type("a jar, unread")
    keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Saved: note.")
    keyboard.press("Escape")
    expect(locate_match(page, "2.1", "3.1")).to_be_focused()
    keyboard.type("m99\n")
    expect(page.get_by_role("alert")).to_contain_text("has no provision '99'")
    keyboard.press("ControlOrMeta+a")
    keyboard.type("6\n")
    expect(locate_match(page, "2.1", "6")).to_be_visible()
    decisions = [(r.directive_provision, r.national_provision, r.status, r.note) for r in kg.reviews(graph=graph)]
    assert decisions == [
        ("1", "2", "rejected", ""),
        ("2.1", "3.1", "accepted", "a jar, unread"),
        ("2.1", "6", "accepted", ""),
    ]
    keyboard.press("Escape")
    keyboard.type("ju")
    expect(locate_match(page, "2.1", "6")).to_contain_class("stale")
    expect(locate_match(page, "2.1", "6")).to_be_focused()
    assert len(kg.reviews(graph=graph)) == 2


def test_reviews_without_javascript(open_page, start_server, graph):
    page = open_page(start_server(graph), TABLE_PATH, java_script_enabled=False)
    locate_match(page, "2.1", "3.1").get_by_role("button", name="Reject").click()
    expect(locate_match(page, "2.1", "3.1").locator(".status")).to_have_text("rejected")


@pytest.mark.parametrize("width", [360, 1280])
def test_network_is_navigable_and_pages_fit_viewport(open_page, server, width):
    page = open_page(server, "/network/gr/pd/2024/901", viewport={"width": width, "height": 800})
    for name in ("Law 9901/2024", "Law 9900/2023"):
        page.get_by_role("link", name=f"{name}:").click()
        expect(page.locator("h1")).to_have_text(name)
    page.get_by_role("link", name="Read Law 9900/2023").click()
    page.locator("a.gpe").first.click()
    expect(page.locator("h2")).to_contain_text("mention")
    for path in (page.url, "/", "/search", "/act/32023L9901", "/network/32023L9901", "/directive/32023L9901", TABLE_PATH, "/matrix?directive=32023L9901", "/query?name=acts", "/dataset"):  # fmt: skip
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
