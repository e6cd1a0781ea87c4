import csv
from urllib.parse import unquote, urldefrag

import pytest
import rdflib
from lxml import html

import kg

BROWSER_HEADERS = {"accept": "text/html,*/*;q=0.8"}
MARKUP = "<img src=x onerror=alert(1)>"


def get_page(server, path, status=200, **params):
    response = server.get(path, params=params or None, headers=BROWSER_HEADERS, follow_redirects=True)
    assert response.status_code == status, (path, response.text[-400:])
    return html.fromstring(response.text)


def extract_texts(page, xpath):
    return [" ".join(node.text_content().split()) for node in page.xpath(xpath)]


def search_names(server, text, **params):
    return extract_texts(get_page(server, "/search", q=text, **params), "//main//li/a")


def test_every_link_resolves_to_a_page_and_fragment(server):
    pending_links, visited_links, ids_by_link = ["/"], set(), {}
    while pending_links:
        if (link := pending_links.pop()) in visited_links or link == "/gold.zip":
            continue
        visited_links.add(link)
        response = server.get(link, headers=BROWSER_HEADERS)
        if response.is_redirect:
            pending_links.append(response.headers["location"])
            continue
        assert response.status_code == 200, link
        if response.headers["content-type"].startswith("text/html"):
            page = html.fromstring(response.text)
            ids_by_link[link] = page.xpath("//@id")
            assert len(ids_by_link[link]) == len(set(ids_by_link[link])), link
            assert all(source.startswith("/static/") for source in page.xpath("//@src"))
            pending_links += [url for url in page.xpath("//@href") if url.startswith("/")]
    assert len(ids_by_link) > 50
    assert [link for link in ids_by_link if unquote(urldefrag(link)[1]) not in ("", *ids_by_link[link])] == []


@pytest.mark.parametrize(
    ("text", "expected_first_hit"),
    [
        ("λευκοπετρα", "ΔΗΜΟΣ ΛΕΥΚΟΠΕΤΡΑΣ"),
        ("ΠΛΑΣΜΑΤΑΚΗ νικ", "Νίκος Πλασματάκης"),
        ("ν. 9900/2023", "Law 9900/2023"),
        ("32023l9901", "Directive 2023/9901"),
        ("DRINKING fountains regulations", "SI 9901/2024"),
    ],
)
def test_search_ignores_case_accents_and_inflection(server, text, expected_first_hit):
    assert search_names(server, text)[0] == expected_first_hit


@pytest.mark.parametrize("text", ['"', "x* OR NEAR(", "%", "' OR 1=1 --", "<no iri>", "\0", "local/"])
def test_search_treats_query_syntax_as_text(server, text):
    assert search_names(server, text, kind="act") == []
    assert bool(search_names(server, text)) == (text == "local/")


def test_act_page_shows_full_text_mentions_and_sidebar(server, example):
    page = get_page(server, "/act/gr/law/2023/9900")
    page_text = " ".join(extract_texts(page, "//div[@class='legal-text']"))
    (act,) = kg.read(example("2023"))
    assert [p for p in act.provisions if " ".join(p.text.split()) not in page_text] == []
    assert any("Λευκοπέτρας" in text for text in extract_texts(page, "//a[contains(@class, 'gpe')]"))
    assert extract_texts(page, "//section[@id='article/1']/aside/h3") == ["Amended by"]
    assert extract_texts(page, "//section[@id='article/2']/aside//a") == ["Law 9901/2024, Article 1.1"]


def test_paginates_long_act_and_its_citations(start_server, tmp_path, example):
    articles = (
        f"Article {n}\nHeading {n}\n{'Member States shall act. ' * 40}See Directive 2010/9900/EU, point {n}.\n"
        for n in range(1, 121)
    )
    text = example("directive.en").read_text(encoding="utf-8").partition("Article 1\n")[0]
    (tmp_path / "long.txt").write_text(text + "".join(articles), encoding="utf-8")
    kg.build(tmp_path / "long.txt", graph=tmp_path / "graph")
    server = start_server(tmp_path / "graph")

    def extract_from_all_pages(page, xpath):
        next_urls = page.xpath("//a[@rel='next']/@href")
        return [
            extract_texts(page, xpath),
            *(extract_from_all_pages(get_page(server, next_urls[0]), xpath) if next_urls else []),
        ]

    expected_names = [f"Article {n}" for n in range(1, 121)]
    pages = extract_from_all_pages(
        get_page(server, "/act/32023L9901"), "//section[contains(@class, 'is-article')]//h2/a"
    )
    assert len(pages) > 2
    assert [name for page in pages for name in page] == expected_names
    last_page = get_page(server, "/resource", iri="http://data.europa.eu/eli/dir/2023/9901/art_120/oj")
    assert last_page.xpath("//section[@id='article/120']")
    pages = extract_from_all_pages(
        get_page(server, "/citations", iri="http://data.europa.eu/eli/dir/2010/9900/oj"), "//main//li/a"
    )
    assert len(pages) == 5
    assert [name.split(", ")[1] for page in pages for name in page][1:] == expected_names


def test_unknown_act_suggests_similar_keys_and_invalid_urls_get_error_pages(server):
    page = get_page(server, "/act/gr/law/2023/9990", 404)
    assert extract_texts(page, "//main//li/a")[0] == "Law 9900/2023"
    for path, status in [
        ("/resource?iri=a b", 404),
        ("/static/../app.py", 404),
        ("/search?page=-1", 400),
        ("/table?directive=x&act=y", 404),
        ("/query?name=x", 404),
        ("/static/missing.css", 404),
        ("/search/", 404),
        ("/review", 405),
    ]:
        assert extract_texts(get_page(server, path, status), "//h1")


def test_resource_negotiates_html_or_rdf(server):
    url = get_page(server, "/search", q="Λευκοπέτρας", kind="place").xpath("//main//li/a/@href")[0]
    page = get_page(server, url)
    assert page.xpath("//a[contains(@rel, 'external')]/@href") == ["http://example.org/place/lefkopetra"]
    assert len(extract_texts(page, "//main//li//mark")) == 2
    for accept in ("text/turtle", "application/ld+json"):
        for path, value in (
            (url, rdflib.URIRef("http://example.org/place/lefkopetra")),
            ("/act/32023L9901", rdflib.Literal("32023L9901")),
        ):
            data = server.get(path, headers={"accept": accept}).text
            assert value in rdflib.Graph().parse(data=data, format=accept).objects()


def test_unlinked_person_is_hidden_without_private_persons_option(start_server, tmp_path, example):
    kg.build(example("2023"), graph=tmp_path / "graph")
    query = "SELECT * { ?reference nk:mention_type 'person' ; nk:relevant_for ?person ; rdfs:label ?name }"
    row = kg.query(query, graph=tmp_path / "graph").rows[0]
    for options, status in (([], 404), (["--private-persons"], 200)):
        server, is_visible = start_server(tmp_path / "graph", *options), status == 200
        assert bool(search_names(server, row["name"])) == is_visible
        assert bool(search_names(server, "", kind="unlinked person")) == is_visible
        assert bool(get_page(server, "/act/gr/law/2023/9900").xpath("//a[contains(@class, 'person')]")) == is_visible
        assert server.get("/query", params={"name": "mentions", "entity": row["name"]}).is_success == is_visible
        for iri in (row["person"], row["reference"]):
            for accept in ("text/html", "text/turtle"):
                assert server.get("/resource", params={"iri": iri}, headers={"accept": accept}).status_code == status


def test_escapes_markup_in_texts_labels_notes_and_urls(start_server, acts_directory, tmp_path, example_targets):
    for name, text in (
        ("directive.en.txt", "public drinking"),
        ("directive.en.txt", "accredited"),
        ("greek-issue-2023.txt", "Λευκοπέτρας"),
    ):
        path = acts_directory / f"invented-{name}"
        path.write_text(path.read_text(encoding="utf-8").replace(text, f"{text} {MARKUP}"), encoding="utf-8")
    targets_turtle = (
        example_targets[0].read_text(encoding="utf-8").replace("http://example.org/place/", "javascript:alert/")
    )
    (tmp_path / "places.ttl").write_text(
        f'{targets_turtle}\n<javascript:alert/lefkopetra> <http://www.w3.org/2000/01/rdf-schema#label> "Ω{MARKUP}" .',
        encoding="utf-8",
    )
    kg.build(acts_directory, graph=(graph := tmp_path / "graph"), targets=tmp_path / "places.ttl")
    kg.review("32023L9901", "ie/si/2024/9901", "2.1", "3.1", note=f"</textarea>{MARKUP}", graph=graph)
    server, pair = start_server(graph, "--publisher", MARKUP), "directive=32023L9901&act=ie/si/2024/9901"
    for path in (
        *("/search?kind=act", "/act/32023L9901?language=en", "/directives", "/network/32023L9901", "/dataset", f"/table?{pair}", f"/table.html?{pair}"),
        *("/resource?iri=javascript:alert/lefkopetra", f"/search?q={MARKUP}", f"/act/{MARKUP}", f"/query?query=</textarea>{MARKUP}"),
        "/query?query=SELECT * { ?s rdfs:label ?o FILTER CONTAINS(?o, 'img') }"
    ):  # fmt: skip
        page = html.fromstring(server.get(path, headers=BROWSER_HEADERS, follow_redirects=True).text)
        assert MARKUP in page.text_content(), path
        assert page.xpath("//img | //a[starts-with(@href, 'javascript')]") == [], path


@pytest.mark.parametrize("name", kg.named_queries())
def test_each_named_query_has_form_and_downloads(server, demo_graph, name):
    named_query = kg.named_queries()[name]
    form = get_page(server, "/query", name=name)
    assert set(form.xpath("//main//input/@name")) - {"name"} == set(named_query.parameters)
    params = {"name": name} | dict.fromkeys(named_query.parameters, "") | named_query.example
    expected = kg.query(name, named_query.example, graph=demo_graph)
    assert len(get_page(server, "/query", **params).xpath("//tbody/tr")) == len(expected.rows)
    assert server.get("/query.json", params=params).text == expected.json


def test_reviewed_table_omits_rejected_and_includes_declared_matches(start_server, graph):
    pair = {"directive": "32023L9901", "act": "ie/si/2024/9901"}
    kg.review(*pair.values(), "4", "5", verdict="rejected", note="another register", graph=graph)
    server = start_server(graph)

    def download_rows(**changed_params):
        lines = server.get("/table.csv", params=pair | changed_params).content.decode("utf-8-sig").splitlines()
        return [
            (r["directive_provision"], r["national_provision"], r["status"], r["remarks"])
            for r in csv.DictReader(lines)
        ]

    assert [row for row in download_rows() if row[0] == "4"] == [("4", "", "no match", "rejected 5: another register")]
    assert [row[:3] for row in download_rows(act="gr/law/2024/9901") if row[0][0] == "3"] == [("3", "1", "declared")]
    coverage = extract_texts(
        get_page(server, "/directive/32023L9901"), "//section[h2='Ireland']/ol[@class='coverage']/li"
    )
    assert coverage[2:] == [
        "3: suggested",
        "4: no match",
        "5: no match",
        "6: needs no transposition",
    ]


def test_csv_download_escapes_formulas(server):
    response = server.get("/query.csv", params={"query": "SELECT ('=1+1' AS ?x) {}"})
    assert response.content.decode("utf-8-sig") == "x\n'=1+1\n"


def test_renders_reference_and_generic_resource_pages(server, demo_graph):
    query = "SELECT ?iri { ?iri nk:mention_type 'gpe' ; nk:relevant_for ?entity }"
    page = get_page(server, "/resource", iri=kg.query(query, graph=demo_graph).rows[0]["iri"])
    assert extract_texts(page, "//h2") == ["It names"]
    assert len(page.xpath("//main//li/a")) == 1
    page = get_page(
        server, "/resource", iri=kg.query("SELECT ?iri { ?iri a nk:Match }", graph=demo_graph).rows[0]["iri"]
    )
    assert "nk:national_provision" in extract_texts(page, "//dt")


@pytest.mark.parametrize(
    ("query", "page_number", "expected_heading"),
    [
        ("ASK {}", 1, "Answer: yes"),
        ("ASK { FILTER (false) }", 1, "Answer: no"),
        ("SELECT * { FILTER (false) }", 1, "No rows"),
        ("CONSTRUCT WHERE { ?s ?p ?o }", 2, "Rows 101 to 200, and more follow"),
    ],
)
def test_query_page_renders_each_result_type(server, query, page_number, expected_heading):
    assert extract_texts(get_page(server, "/query", query=query, page=page_number), "//h2") == [expected_heading]


def test_table_renders_notes_and_decisions_on_removed_provisions(start_server, graph, acts_directory):
    pair = {"directive": "32023L9901", "act": "ie/si/2024/9901"}
    kg.review(*pair.values(), "5", "6", verdict="accepted", graph=graph)
    kg.review(*pair.values(), "4", note="ask the ministry", graph=graph)
    path = acts_directory / "invented-irish-regulations.md"
    path.write_text(path.read_text("utf-8").replace("*Offences.*\n\n6. A person", "A person"), "utf-8")
    kg.build(acts_directory, graph=graph)
    page = get_page(start_server(graph), "/table", **pair)
    assert "ask the ministry" in extract_texts(page, "//textarea")
    assert "It was accepted on" in page.text_content()
    assert "The text no longer has this provision." in page.text_content()
