import contextlib
import datetime
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legislation.errors import InputError
from legislation.reader.acts import read_acts

EXPECTED_OUTLINE = [
    "title: COMMISSION IMPLEMENTING DIRECTIVE (EU) 2031/77 of 3 February 2031 on kites",
    "preamble: THE EUROPEAN COMMISSION,\nHaving regard to Directive 2029/5/EU,\nWhereas:",
    "recital 1: Kites fly.",
    "preamble: HAS ADOPTED THIS DIRECTIVE:",
    "chapter I: Rules",
    "article 1: Definitions The following definitions apply:",
    "point 1(1): ‘kite’ means a tethered sail.",
    "article 2: Duties",
    "paragraph 2.1: A flyer shall:",
    "point 2.1(a): hold the line;",
    "point 2.1(b): avoid:",
    "point 2.1(b)(i): trees.",
    "subparagraph 2.1: Children are exempt.",
    "paragraph 2.1a: Lines are short.",
    "article 3: In Directive 2029/5/EU, the following Articles are inserted:\n‘Article 4a\n1. Flyers’ rights stand.\nArticle 4b\nWind is free.’.",
    "signature: Done at Brussels, 3 February 2031.",
    "annex I: ANNEX I Sizes Small | 1 m",
    "note 1: OJ L 1, 2.1.2029, p. 9.",
]
SAMPLE_NAMES = ["formex-act.xml", "eurlex.xhtml", "legilux.xml", "normattiva.xml", "irish.xml", "irish.html"]


@pytest.mark.parametrize("names", [["formex-act.xml", "formex-annex.xml"], ["eurlex.xhtml"]])
def test_formex_and_html_parse_to_same_act(read_sample, format_outline, names):
    main, *companions = map(read_sample, names)
    (act,) = read_acts(main, "any name", companions=companions)
    assert act.key == "32031L0077"
    assert act.number == "77"
    assert str(act.date) == "2031-02-03"
    assert act.gazette == "L 7/2031"
    assert format_outline(act) == EXPECTED_OUTLINE
    assert act.gaps == ()
    assert act.coverage.share_kept == 1


def test_formex_descriptor_supplies_eli_and_reports_missing_annex(read_sample):
    (act,) = read_acts(read_sample("formex-act.xml"), "x", companions=[read_sample("formex-descriptor.xml")])
    assert act.iri == "http://data.europa.eu/eli/dir/2031/77/oj"
    assert act.same_as == "http://data.europa.eu/eli/dir_impl/2031/77/oj"
    assert act.gaps == ("1 file of its annexes not found",)


def test_consolidated_text_has_version_iri_and_separates_deleted_text(read_sample, format_outline):
    (act,) = read_acts(read_sample("formex-consolidated.xml"), "x")
    assert act.key == "02031L0077-20330101"
    assert act.consolidates == "32031L0077"
    assert act.version == datetime.date(2033, 1, 1)
    assert act.iri == "http://data.europa.eu/eli/dir/2031/77/2033-01-01"
    assert act.gaps == ()
    assert format_outline(act)[1:] == [
        "article 1: Tails",
        "deleted 1: 1. Kites have tails.",
        "article 3: A flyer shall hold the line of the kite.",
    ]


OLD_LAYOUT = """<html><head><meta name="DC.title" content="EUR-Lex - 31991L0999 - EN"></head><body><div id="banner">Legal notice</div>
<p><strong>Council Directive on kites</strong></p><div id="TexteOnly"><p>COUNCIL DIRECTIVE of 4 June 1991 on kites</p>{}</div></body></html>"""
STYLED_LAYOUT = """<html><body><p>1991L0999 — EN — 20.11.2003 — 001.001</p><table><tr><td><p><a>►B</a></p></td><td><p>COUNCIL DIRECTIVE 91/999/EEC</p></td></tr></table>
<p><a>▼B</a></p><p>COUNCIL DIRECTIVE 91/999/EEC of 4 June 1991 on kites</p>{}<p><a>▼M1</a></p></body></html>"""


@pytest.mark.parametrize(("page", "key"), [(OLD_LAYOUT, "31991L0999"), (STYLED_LAYOUT, "01991L0999-20031120")])
def test_parses_eurlex_layouts_without_article_markup(format_outline, page, key):
    body = "<p>Having regard to the Treaty,</p><p>Article 1</p><p>1. Kites fly.</p><p>2. Birds too.</p><p>Article 2</p><p>It is addressed to all.</p>"
    (act,) = read_acts(page.format(body).encode(), "x")
    assert act.key == key
    assert str(act.date) == "1991-06-04"
    assert format_outline(act)[2:] == [
        "article 1:",
        "paragraph 1.1: Kites fly.",
        "paragraph 1.2: Birds too.",
        "article 2: It is addressed to all.",
    ]


def test_parses_legilux_akoma_ntoso(read_sample, format_outline):
    (act,) = read_acts(read_sample("legilux.xml"), "eli-etat-leg-loi-2031-05-02-a12-jo-fr-xml.xml")
    assert act.iri == "http://data.legilux.public.lu/eli/etat/leg/loi/2031/05/02/a12/jo"
    assert format_outline(act)[1:] == [
        "article 1:", "paragraph 1.1: Le pilote doit éviter :", "point 1.1(2): les arbres ;", "point 1.1(3): les câbles.",
        "deleted 1: toujours", "article 1bis: Il est inséré un article :\nArt. 9.\nLe vent est libre.",
    ]  # fmt: skip


def test_file_name_does_not_override_act_identity(read_sample):
    (act,) = read_acts(read_sample("legilux.xml"), "loi-2031-05-03-a12.xml")
    assert act.key == "lu/loi/2031-05-02"
    assert "legilux" not in act.iri


def test_parses_normattiva_akoma_ntoso(read_sample, format_outline):
    (act,) = read_acts(read_sample("normattiva.xml"), "x")
    assert act.key == "it/dlgs/2031/9@2032-01-02"
    assert act.title == "Norme sugli aquiloni."
    assert act.gazette == "140/2031"
    assert format_outline(act, "article", "paragraph") == [
        "article 21-sexies-decies: Filo", "paragraph 21-sexies-decies.1: Il filo e' corto.", "paragraph 21-sexies-decies.1-bis: Il filo e' rosso.",
    ]  # fmt: skip
    assert act.provisions[-1].kind == "note"


@pytest.mark.parametrize("name", ["irish.xml", "irish.html"])
def test_parses_irish_act(read_sample, format_outline, name):
    (act,) = read_acts(read_sample(name), "x")
    assert act.key == "ie/act/2031/8"
    assert act.title == "KITES ACT 2031"
    assert str(act.date) == "2031-07-11"
    assert act.coverage.share_kept == 1
    assert format_outline(act)[1:] == [
        "contents: CONTENTS\n1. Definition\n2. Amendment", "preamble: An Act to provide for kites.\n[11th July, 2031]", "part 1: General",
        "article 1: Definition", "paragraph 1.1: Dáil Éireann may—", "point 1.1(a): fly kites, or", "point 1.1(b): not,",
        "subparagraph 1.1: as it thinks fit.", "paragraph 1.2: The fee is €5.",
        "article 2: Amendment The following is inserted:\n“3. (1) Wind is free.\n(2) So is air.”.",
    ]  # fmt: skip


def build_akoma_ntoso(body, language="eng", kind="act", title="A rule"):
    meta = f'<meta><FRBRcountry value="EU"/><FRBRlanguage language="{language}"/></meta>'
    return (
        f"<akomaNtoso><{kind}>{meta}<preface><p>{title}</p></preface><body>{body}</body></{kind}></akomaNtoso>".encode()
    )


def test_parses_markup_in_language_without_grammar(format_outline):
    (act,) = read_acts(
        build_akoma_ntoso("<article><num>§ 1a</num><content><p>Drachen fliegen.</p></content></article>", "deu"), "x"
    )
    assert act.language == "de"
    assert format_outline(act)[1:] == ["article 1a: Drachen fliegen."]


def test_bill_is_unidentified_and_empty_article_is_reported():
    body = "<article><num>Article 1</num><p>It applies.</p></article><article><num>Article 2</num></article>"
    (act,) = read_acts(build_akoma_ntoso(body, kind="bill", title="Amended Directive 2029/5/EU on kites"), "x")
    assert not act.is_identified
    assert act.gaps == ("no text in article 2",)


@pytest.mark.parametrize("name", SAMPLE_NAMES)
@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: re.sub("(?i)utf-8", "windows-1252", text).encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: unicodedata.normalize("NFD", text).encode(),
    ],
)
def test_result_is_independent_of_encoding_and_line_endings(read_sample, name, encode):
    assert read_acts(encode(read_sample(name).decode()), "x") == read_acts(read_sample(name), "x")


@pytest.mark.parametrize(
    "template",
    [
        '<?xml version="1.0" encoding="{}"?>' + build_akoma_ntoso("<article><num>1</num><p>{}</p></article>").decode(),
        '<html><head><meta charset="{}"></head><body><p>Article 1</p><p>{}</p></body></html>',
    ],
    ids=["xml", "html"],
)
@pytest.mark.parametrize(
    ("declared_encoding", "actual_encoding", "text"),
    [
        ("windows-1253", "cp1253", "The port of Ίο is open."),
        ("ISO-8859-2", "iso8859-2", "The port of Łódź is open."),
        ("ISO-8859-1", "cp1252", "The “fee” is €5."),
        ("ISO-8859-1", "utf-8", "The Dáil is open."),
        ("ISO-8859-15", "iso8859-15", "The fee for a manœuvre is €5."),
        ("windows-1250", "cp1250", "The port of Děčín is open."),
        ("UTF-16", "utf-8", "The Dáil is open."),
    ],
)
def test_uses_declared_encoding_unless_content_is_unicode(template, declared_encoding, actual_encoding, text):
    (act,) = read_acts(template.format(declared_encoding, text).encode(actual_encoding), "x")
    assert act.provisions[-1].text == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<ACT><TITLE>cut", "malformed or truncated"),
        ('<?xml version="1.0"?><rss/>', "not Formex, Akoma Ntoso"),
        ("<ANNEX><P>Sizes</P></ANNEX>", "this is an annex"),
        ("<ACT>" + "<P>" * 300 + "</P>" * 300 + "</ACT>", "nested more than 256"),
        ("<html><body>" + "<ul><li>" * 3000 + "<p>Article 1</p></body></html>", "nested more than 256"),
        ("<html><head><title>Portal - Errore</title></head><body>Torna alla home</body></html>", "error page"),
        ("<html><script>window.gokuProps = {}</script><body></body></html>", "bot challenge"),
        (
            '<html><body><a href="/do/atto/caricaAKN">XML</a><p>Art. 1.</p><p>Il filo è corto.</p></body></html>',
            "one article at a time",
        ),
        (
            "<html><body><p>Directive 2029/5/EU on kites</p><p>The document is not available.</p></body></html>",
            "has no articles",
        ),
        ('<?xml version="1.0" encoding="unknown"?><ACT/>', "declared encoding 'unknown' is unknown"),
        ("{\\rtf1 Article 1}", "RTF"),
    ],
)
def test_rejects_invalid_markup_with_cause(content, cause):
    with pytest.raises(InputError, match=rf"^page\.xml: .*{cause}"):
        read_acts(content.encode(), "page.xml")


def test_does_not_load_external_xml_entity(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    doctype = f'<!DOCTYPE akomaNtoso [<!ENTITY outer SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    with pytest.raises(InputError, match="external entity") as raised:
        read_acts(doctype.encode() + build_akoma_ntoso("<article><num>1</num><p>&outer;</p></article>"), "x")
    assert "private words" not in str(raised.value)


def test_reports_truncated_page_as_gap(read_sample):
    page = read_sample("eurlex.xhtml")
    (act,) = read_acts(page[: page.index(b"Children")], "x")
    assert act.gaps == ("the page breaks off before its end",)


TAGS = [
    "article",
    "paragraph",
    "point",
    "num",
    "heading",
    "p",
    "del",
    "authorialNote",
    "quotedStructure",
    "tr",
    "td",
    "ol",
    "li",
    "chapter",
    "b",
]
ELEMENT_TREES = st.recursive(
    st.sampled_from([" zebra ", " 1. ", " (a) zebra: "]),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>", st.sampled_from(TAGS), st.lists(inner, max_size=4)
    ),
    max_leaves=20,
)


@given(ELEMENT_TREES)
def test_arbitrary_element_nesting_preserves_every_word(body):
    with contextlib.suppress(InputError):
        (act,) = read_acts(build_akoma_ntoso(body), "x")
        assert " ".join(f"{p.number} {p.heading} {p.text}" for p in act.provisions).count("zebra") == body.count(
            "zebra"
        )
        assert act.coverage.share_kept == 1
        assert len({p.address for p in act.provisions}) == len(act.provisions)


ARTICLES = [f"<article><num>Article {number}</num><p>Rule {number} applies.</p></article>" for number in (1, 2)]


@pytest.mark.parametrize("tag", ["division", "subdivision", "subtitle", "subpart", "level", "transitional"])
def test_akoma_ntoso_container_heading_is_not_article_text(format_outline, tag):
    body = "".join(f"<{tag}><heading>Group</heading>{article}</{tag}>" for article in ARTICLES)
    (act,) = read_acts(build_akoma_ntoso(body), "x")
    assert format_outline(act, "article") == ["article 1: Rule 1 applies.", "article 2: Rule 2 applies."]


def test_resolves_akoma_ntoso_component_reference(format_outline):
    components = f'<components><component eId="c"><portion>{ARTICLES[0]}</portion></component></components>'
    data = build_akoma_ntoso(f'<componentRef src="#c"/>{ARTICLES[1]}')
    (act,) = read_acts(data.replace(b"</act>", f"</act>{components}".encode()), "x")
    assert format_outline(act, "article") == ["article 1: Rule 1 applies.", "article 2: Rule 2 applies."]


def test_legilux_version_is_applicability_date_and_index_terms_are_not_text(format_outline):
    meta = (
        '<meta><FRBRthis value="http://data.legilux.public.lu/eli/etat/leg/loi/2031/05/02/a12/consolide/20320101"/>'
        '<jolux name="dateApplicability">2034-06-01</jolux><FRBRlanguage language="fr"/></meta>'
    )
    article = "<article><indexterms><label>Vent</label></indexterms><num>Art. 2.</num><p>Il est libre.</p></article>"
    (act,) = read_acts(f"<akomaNtoso><act>{meta}<body>{article}</body></act></akomaNtoso>".encode(), "x")
    assert act.key == "lu/loi/2031-05-02@2034-06-01"
    assert format_outline(act) == ["article 2: Il est libre."]


@pytest.mark.parametrize("wrapper", ['<div id="fnp_1">{}</div>', "{}"])
def test_closing_formula_of_consolidated_page_is_signature(format_outline, wrapper):
    formula = "This Regulation shall be binding in its entirety and directly applicable in all Member States."
    body = '<p class="title-article-norm">Article 1</p><p>Kites fly.</p>' + wrapper.format(f"<p>{formula}</p>")
    (act,) = read_acts(STYLED_LAYOUT.format(body).encode(), "x")
    assert format_outline(act, "article", "signature") == ["article 1: Kites fly.", f"signature: {formula}"]
