import pytest

from legislation.errors import InputError
from legislation.reader.acts import read_acts


def build_paragraph(text, level=None, style=None):
    numbering_xml = "" if level is None else f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
    style_xml = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{style_xml}{numbering_xml}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"


@pytest.fixture
def docx_bytes(create_zip):
    levels = [("decimal", "Article %1"), ("decimal", "%2."), ("lowerLetter", "(%3)")]
    parts = {
        "document": "".join([
            build_paragraph("Directive (EU) 2031/77 on kites"), build_paragraph("Having regard to the Treaty,"),
            build_paragraph("Article 1 Flying 3", style="TOC1"), build_paragraph("Flying", style="Art"), build_paragraph("A flyer shall:", 1),
            build_paragraph("hold the li</w:t></w:r><w:del><w:r><w:delText>mp</w:delText></w:r></w:del><w:r><w:t>ne;", 2),
            build_paragraph("look up.", 2), build_paragraph("Children are exempt.", 1), build_paragraph("Wind", style="Art"), build_paragraph("It is free.", 1),
        ]),
        "numbering": '<w:abstractNum w:abstractNumId="0">'
        + "".join(f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{f}"/><w:lvlText w:val="{t}"/></w:lvl>' for n, (f, t) in enumerate(levels))
        + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
        "styles": '<w:style w:styleId="Art"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>',
        "footnotes": f'<w:footnote w:id="2">{build_paragraph("OJ L 1.")}</w:footnote>',
    }  # fmt: skip
    files = {f"word/{name}.xml": f'<w:{name} xmlns:w="urn:word">{body}</w:{name}>' for name, body in parts.items()}
    return create_zip({"[Content_Types].xml": "<Types/>", **files})


def test_generates_automatic_numbers_and_accepts_tracked_changes(docx_bytes, format_outline):
    (act,) = read_acts(docx_bytes, "x")
    assert act.key == "32031L0077"
    assert act.coverage.format == "DOCX"
    assert format_outline(act)[2:] == [
        "article 1: Flying", "paragraph 1.1: A flyer shall:", "point 1.1(a): hold the line;", "point 1.1(b): look up.",
        "paragraph 1.2: Children are exempt.", "article 2: Wind", "paragraph 2.1: It is free.", "note 1: OJ L 1.",
    ]  # fmt: skip


def test_rejects_truncated_docx(docx_bytes):
    with pytest.raises(InputError, match="Word document is damaged"):
        read_acts(docx_bytes[:-100], "x")
