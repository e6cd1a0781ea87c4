"""Each format's superscripts, formulas, and hidden and struck-out text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legislation.formats import html_roles
from legislation.formats.roles import INLINE
from legislation.reader.acts import read_acts

TITLE = "Directive (EU) 2031/77 on kites"
AKN_META = '<meta><FRBRcountry value="EU"/><FRBRlanguage language="eng"/></meta>'
TEMPLATES = {
    "html": f"<html><head><style>.x{{display:none}} @media print{{.y{{display:none}}}}</style></head><body><p>{TITLE}</p><p>Article 1</p><p>It is {{}} now.</p></body></html>",
    "eurlex": f'<html><body><p class="oj-doc-ti">{TITLE}</p><p class="oj-ti-art">Article 1</p><p class="oj-normal">It is {{}} now.</p></body></html>',
    "formex": f"<ACT><TITLE><TI><P>{TITLE}</P></TI></TITLE><ENACTING.TERMS><ARTICLE><TI.ART>Article 1</TI.ART><ALINEA>It is {{}} now.</ALINEA></ARTICLE></ENACTING.TERMS></ACT>",
    "akn": f"<akomaNtoso><act>{AKN_META}<body><article><num>1</num><p>It is {{}} now.</p></article></body></act></akomaNtoso>",
    "irish": "<act><metadata><year>2031</year><number>8</number></metadata><body><sect><number>1.</number><p>It is {} now.</p></sect></body></act>",
    "md": f"{TITLE}\n\nArticle 1\n\nIt is {{}} now.\n",
    "txt": f"{TITLE}\n\nArticle 1\n\nIt is {{}} now.\n",
}  # fmt: skip
CASES = [
    ("html", "10<sup>3</sup> m<sup>-2</sup> of CO<sub>2</sub>", "10³ m⁻² of CO₂"),
    ("html", "2<sup>n + 1</sup> or 2<sup>n</sup> L<sub>den</sub>", "2^(n + 1) or 2^n L_den"),
    ("html", "the 1<sup>st</sup> n<sup>o</sup> 5", "the 1st no 5"),
    ("html", 'rule (<sup>1</sup>) 10<span style="vertical-align: super">6</span>', "rule (1) 10⁶"),
    ("html", '<s>five</s> <del>six</del> <span style="text-decoration:line-through">two</span> ten', "ten"),
    ("html", 'a<b hidden>b</b><i style="DISPLAY: none !important">c</i><u class="x">d</u><u class="y">e</u>', "ae"),
    ("html", "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>", "((a + 1) / b²)"),
    ("html", "<font>" * 3000 + "open<span hidden>a <b>note</b></span>", "open"),
    ("eurlex", '10<span class="oj-super">25</span> NO<span class="subscript">2</span>', "10²⁵ NO₂"),
    ("formex", '10<HT TYPE="SUP">25</HT> CO<HT TYPE="SUB">2</HT><HT TYPE="STROKE"> old</HT>', "10²⁵ CO₂"),
    ("formex", '<FORMULA><EXPR>T</EXPR><IND>1</IND><OP.CMP TYPE="LE"/><EXPR TYPE="BRACKET">a<OP.MATH TYPE="MINUS"/>5</EXPR><EXPONENT>2</EXPONENT></FORMULA>', "T₁ ≤ (a − 5)²"),
    ("formex", '<FORMULA><ROOT><DEGREE>3</DEGREE><EXPR>x</EXPR></ROOT><OP.MATH TYPE="NEW"/><SUM><UNDER>i</UNDER></SUM>y</FORMULA>', "³√x [NEW] ∑_i y"),
    ("akn", "10<sup>3</sup> H<sub>2</sub>O <math><msqrt><mi>x</mi></msqrt></math>", "10³ H₂O √x"),
    ("akn", "the <shortTitle>Kite Act</shortTitle>, by the <person>clerk</person>,", "the Kite Act, by the clerk,"),
    ("akn", "<embeddedText>red</embeddedText>, « <embeddedText>blue</embeddedText> »", "« red », « blue »"),
    ("akn", '<quotedText startQuote="‘" endQuote="’">red</quotedText>', "‘red’"),
    ("irish", "5 m<su>2</su> of CO<sb>2</sb>", "5 m² of CO₂"),
    ("md", "10<sup>3</sup> on the 1<sup>st</sup> <b>day</b>", "10³ on the 1st day"),
    ("md", '~~five~~ <s>six</s> <span style="display:none">note</span><!-- draft --> ten', "ten"),
    ("md", "(A+B)*C, 2*x*y, 3 * 4, code 17 06 05* (*)", "(A+B)*C, 2*x*y, 3 * 4, code 17 06 05* (*)"),
    ("md", r"**bold** _and_ \*5\* &amp; `a_b` ~5 or ~6 <name>", "bold and *5* & a_b ~5 or ~6 <name>"),
    ("md", "in*section 5*or*subsection (2)*of 27*ter*,", "in section 5 or subsection (2) of 27ter,"),
    ("md", "of 8 June 2000^6 and[^2] 5 m^2 or 10^6", "of 8 June 2000 and 5 m^2 or 10^6"),
    ("md", "[the rule](https://example.org) […](a)", "the rule […](a)"),
    ("txt", "**a** [b](/c) <sup>2</sup> &amp; 2*x 05* \\_", "**a** [b](/c) <sup>2</sup> &amp; 2*x 05* \\_"),
    ("md", "**Unit****Value**", "Unit Value"),
    ("txt", "👩\u200d🔧", "👩\u200d🔧"),
    ("txt", "Di\u00adrec\u200bt\u200ci\u200dv\u2060e", "Directive"),
]  # fmt: skip


def read_fragment(file_format, fragment):
    (act,) = read_acts(TEMPLATES[file_format].replace("{}", fragment).encode(), f"act.{file_format}")
    return act


@pytest.mark.parametrize(("file_format", "fragment", "expected"), CASES, ids=lambda value: value[:30])
def test_reads_displayed_text(file_format, fragment, expected):
    act = read_fragment(file_format, fragment)
    assert [p.text for p in act.provisions if p.kind == "article"] == [f"It is {expected} now."]


@pytest.mark.parametrize("file_format", ["html", "akn", "md"])
@given(base=st.integers(0, 999), exponent=st.integers(0, 999))
def test_exponent_stays_separate_from_base(file_format, base, exponent):
    act = read_fragment(file_format, f"{base}<sup>{exponent}</sup>")
    superscript = "".join("⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit)] for digit in str(exponent))
    assert act.provisions[-1].text == f"It is {base}{superscript} now."
    assert act.coverage.share_kept == 1


def test_coverage_detects_reader_that_merges_numbers(monkeypatch):
    monkeypatch.setitem(html_roles._ROLES, "sup", INLINE)
    coverage = read_fragment("html", "10<sup>25</sup>").coverage
    assert coverage.words - coverage.kept == 2


@pytest.mark.parametrize(
    ("items", "labels"),
    [
        ("1. Kites fly.\n1. Birds fly.\n1. Bats fly.", "1.1 1.2 1.3"),
        ("1. Kites fly.\n3. Birds fly.", "1.1 1.3"),
        ("1. Kites fly.\n1. Birds fly.\nArticle 2\n1. Bats fly.\n1. Bees fly.", "1.1 1.2 2.1 2.2"),
    ],
)
def test_markdown_list_is_renumbered_only_if_all_items_are_one(items, labels):
    (act,) = read_acts(f"{TITLE}\n\nArticle 1\n{items}\n".encode(), "act.md")
    assert " ".join(p.label for p in act.provisions if p.kind == "paragraph") == labels


def test_html_list_skips_hidden_items_and_uses_values():
    items = '<ol><li>Kites fly.</li><li hidden>Draft.</li><li>Birds fly.</li><li value="4">Bats fly.</li></ol>'
    (act,) = read_acts(f"<html><body><p>{TITLE}</p><p>Article 1</p>{items}</body></html>".encode(), "x")
    assert [p.label for p in act.provisions if p.kind == "paragraph"] == ["1.1", "1.2", "1.4"]


def test_heading_omits_deleted_words():
    article = "<article><num>1</num><heading><del>Old</del> New rule</heading><p>It applies.</p></article>"
    (act,) = read_acts(f"<akomaNtoso><act>{AKN_META}<body>{article}</body></act></akomaNtoso>".encode(), "x")
    assert act.provisions[0].heading == "New rule"


def build_run(text, properties=""):
    return f'<r><rPr>{properties}</rPr><t xml:space="preserve">{text}</t></r>'


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (build_run("1") + build_run("0") + build_run("3", '<vertAlign val="superscript"/>'), "10³"),
        (build_run("a") + build_run(" note", "<vanish/>") + build_run(" b", '<vanish val="0"/>'), "a b"),
        (build_run("five ", "<strike/>") + build_run("six ", "<dstrike/>") + build_run("ten"), "ten"),
        (build_run("note ", '<rStyle val="Remark"/>') + build_run("ten"), "ten"),
        ('<r><rPr><vanish/></rPr><footnoteReference id="2"/></r><r><sym font="Symbol" char="F0A3"/><t>5</t></r>', "≤5"),
        (f"<oMath><f><num>{build_run('a+1')}</num><den><sSub><e>{build_run('n')}</e><sub>{build_run('2')}</sub></sSub></den></f></oMath>", "((a+1) / n₂)"),
    ],
)  # fmt: skip
def test_reads_displayed_text_of_docx(create_zip, runs, expected):
    paragraphs = [build_run(TITLE), build_run("Article 1"), build_run("It is ") + runs + build_run(" now.")]
    files = {
        "word/document.xml": f"<document>{''.join(f'<p>{paragraph}</p>' for paragraph in paragraphs)}</document>",
        "word/styles.xml": '<styles><style styleId="Hidden"><rPr><vanish/></rPr></style>'
        '<style styleId="Remark"><basedOn val="Hidden"/></style></styles>',
    }
    if "footnoteReference" in runs:
        files["word/footnotes.xml"] = f'<footnotes><footnote id="2"><p>{build_run("Draft.")}</p></footnote></footnotes>'
    (act,) = read_acts(create_zip(files), "x")
    assert act.provisions[-1].text == f"It is {expected} now."
    assert act.coverage.share_kept == 1
