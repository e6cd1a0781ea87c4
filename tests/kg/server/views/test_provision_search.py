import pytest
from lxml import html

import kg

BROWSER_HEADERS = {"Accept": "text/html"}
HITS = "//section[@id='provisions']//li"


def get_search_page(server, text, **params):
    response = server.get("/search", params={"q": text, **params}, headers=BROWSER_HEADERS)
    assert response.status_code == 200
    return html.fromstring(response.text)


@pytest.mark.parametrize("kind", ["", "provision"])
def test_hit_marks_the_words_and_links_to_the_provision(server, kind):
    hit = get_search_page(server, '"drinking fountain"', kind=kind).xpath(HITS)[0]
    assert [word.lower().rstrip("s") for word in hit.xpath(".//mark/text()")[:2]] == ["drinking", "fountain"]
    location = server.get(hit.xpath("a/@href")[0], headers=BROWSER_HEADERS).headers["location"]
    assert location.startswith("/act/")
    assert "#" in location


def test_filters_select_the_same_provisions_as_find(server, demo_graph):
    filters = {"jurisdiction": "IE", "type": "si", "since": "2024", "until": "2024"}
    page = get_search_page(server, "fountain", kind="provision", **filters)
    expected_snippets = [hit.snippet for hit in kg.find("fountain", graph=demo_graph, **filters)]
    assert expected_snippets
    assert [node.text_content() for node in page.xpath(f"{HITS}/p")] == expected_snippets


def test_invalid_filter_is_reported_as_text(server):
    page = get_search_page(server, "fountain", kind="provision", since="<img>")
    assert "'<img>' cannot be read" in page.text_content()
    assert page.xpath(f"//img | {HITS}") == []


def test_unlinked_person_is_not_an_entity_filter(start_server, tmp_path, example):
    kg.build(example("2023"), graph=(graph := tmp_path / "graph"), jobs=1)
    query = "SELECT * { ?reference nk:mention_type 'person' ; nk:relevant_for ?person ; rdfs:label ?name }"
    row, server = kg.query(query, graph=graph).rows[0], start_server(graph)
    for entity in (row["name"], row["person"]):
        assert kg.find("του", entity=entity, graph=graph)
        assert "nothing in the graph" in get_search_page(server, "του", kind="provision", entity=entity).text_content()
