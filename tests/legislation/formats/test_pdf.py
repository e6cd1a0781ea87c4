import pytest

from legislation.errors import InputError
from legislation.reader.acts import read_acts

SCANNED_PAGE = "a scanned page"


def build_pdf(pages, trailer=""):
    """Each page is `SCANNED_PAGE`, a list of lines, or a list of (row, line) or (row, line, x, font size) tuples.

    Greek is encoded as mojibake.
    """
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        content = b"q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q" if page == SCANNED_PAGE else b""
        for index, line in enumerate([] if page == SCANNED_PAGE else page):
            row, line, x, size = (*line, 50, 9)[:4] if isinstance(line, tuple) else (index, line, 50, 9)
            hex_text = line.encode("cp1253").hex().encode()
            content += b"BT /F %d Tf %d %d Td <%s> Tj ET\n" % (size, x, 800 - 14 * row, hex_text)
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content))
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 840]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            % len(objects)
        )
    kids = b" ".join(b"%d 0 R" % (5 + 2 * n) for n in range(len(pages)))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)
    data, xref_table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        xref_table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return (
        data
        + xref_table
        + b"trailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n"
        % (len(objects) + 1, trailer.encode(), len(data))
    )


def build_french_pages(*extra_pages):
    page_header = "Journal des lois du Grand-Duche"
    return [
        [
            "Loi du 2 mai 2031 sur les cerfs-volants.",
            "Nous Henri, Grand-Duc de Luxembourg,",
            "Art. 1er.",
            "(1) Le pilote tient le fil",
            page_header,
            "- 41 -",
        ],
        [
            "dans la main et ne le lache pas au vent.",
            "(2) Un cerf-volant rouge ou un autre cerf-",
            "volant est un appa-",
            "reil.",
            page_header,
            "- 42 -",
        ],
        *extra_pages,
    ]


def test_removes_page_headers_page_numbers_and_soft_hyphens(format_outline):
    (act,) = read_acts(build_pdf(build_french_pages()), "x")
    assert format_outline(act, "paragraph") == [
        "paragraph 1.1: Le pilote tient le fil dans la main et ne le lache pas au vent.",
        "paragraph 1.2: Un cerf-volant rouge ou un autre cerf-volant est un appareil.",
    ]
    assert act.gaps == ()
    assert act.coverage.share_kept == 1
    assert act.coverage.furniture == 14


def test_reports_scanned_page_as_gap_but_not_blank_page():
    (act,) = read_acts(build_pdf(build_french_pages(SCANNED_PAGE, [])), "x")
    assert act.coverage.pages_without_text == (3, 4)
    assert act.gaps == ("page 3 not read: pictures or an unreadable font, which need OCR",)


def test_splits_mojibake_decisions_and_assigns_signatories(format_outline):
    def build_decision_lines(title, signatory):
        return [
            title,
            "Ο ΥΠΟΥΡΓΟΣ ΑΝΕΜΩΝ",
            "Έχοντας υπόψη τις διατάξεις για τον αέρα, αποφασίζουμε:",
            "Επιτρέπεται το πέταγμα.",
            "Αθήνα, 3 Μαρτίου 2003",
            "Ο ΥΠΟΥΡΓΟΣ",
            signatory,
        ]

    masthead_lines = [
        "ΕΦΗΜΕΡΙΣ ΤΗΣ ΚΥΒΕΡΝΗΣΕΩΣ",
        "ΤΕΥΧΟΣ ΔΕΥΤΕΡΟ Αρ. Φύλλου 9",
        "7 Μαρτίου 2003",
        "ΑΠΟΦΑΣΕΙΣ",
        "Αριθ. Φ.12/345 (1)",
    ]
    *first_lines, signatory = masthead_lines + build_decision_lines("Άδεια για χαρταετούς.", "ΑΙΟΛΟΣ ΒΟΡΙΑΣ")
    # The gazette's drawing order: the next act's number, and then the signatory above it.
    reordered_lines = [(13, "Αριθ. 678"), (11, signatory), (12, "F"), (14, "(2)")]
    second_lines = list(enumerate(build_decision_lines("Άδεια για αερόστατα.", "ΑΥΡΑ ΝΟΤΙΑ"), 15))
    first_act, second_act = read_acts(build_pdf([[*first_lines, *reordered_lines, *second_lines], SCANNED_PAGE]), "x")
    assert [(a.type, a.number, a.title, a.gazette) for a in (first_act, second_act)] == [
        ("decision", "Φ.12/345", "Άδεια για χαρταετούς.", "Β 9/2003"), ("decision", "678", "Άδεια για αερόστατα.", "Β 9/2003"),
    ]  # fmt: skip
    assert format_outline(first_act, "body", "signature") == [
        "body: Επιτρέπεται το πέταγμα.",
        "signature: Αθήνα, 3 Μαρτίου 2003 Ο ΥΠΟΥΡΓΟΣ ΑΙΟΛΟΣ ΒΟΡΙΑΣ",
    ]
    assert len(first_act.gaps) == 0
    assert len(second_act.gaps) == 1
    assert not first_act.is_identified


ENCRYPTION_TRAILER = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (build_pdf([SCANNED_PAGE, SCANNED_PAGE]), "needs OCR"),
        (build_pdf(build_french_pages(), ENCRYPTION_TRAILER), "encrypted"),
        (build_pdf(build_french_pages())[:-200], "truncated"),
        (b"%PDF-1.4\nnothing\n%%EOF", "damaged"),
    ],
    ids=["scan", "encrypted", "truncated", "damaged"],
)
def test_rejects_invalid_pdf_with_cause(data, cause):
    with pytest.raises(InputError, match=rf"^act\.pdf: .*{cause}"):
        read_acts(data, "act.pdf")


TITLE_LINES = [(0, "Directive (EU) 2031/77 on kites"), (1, "Having regard to the Treaty,")]
LEFT_LINES = [
    "Article 1",
    "A register of all kites is",
    "established.",
    "Article 2",
    "The flyer shall apply in",
    "writing.",
]
RIGHT_LINES = ["Article 3", "The fee shall be paid each", "year.", "Article 4", "An appeal lies to the", "court."]
LEFT_COLUMN = [(row, line, 50, 9) for row, line in enumerate(LEFT_LINES, 3)]
RIGHT_COLUMN = [(row, line, 320, 9) for row, line in enumerate(RIGHT_LINES, 3)]


@pytest.mark.parametrize(
    "lines",
    [
        LEFT_COLUMN + RIGHT_COLUMN,
        RIGHT_COLUMN + LEFT_COLUMN,
        sorted(LEFT_COLUMN + RIGHT_COLUMN, key=lambda line: line[0]),
    ],
    ids=["left first", "right first", "row by row"],
)
def test_reads_columns_in_any_drawing_order(format_outline, lines):
    (act,) = read_acts(build_pdf([TITLE_LINES + lines]), "x")
    assert format_outline(act, "article") == [
        "article 1: A register of all kites is established.",
        "article 2: The flyer shall apply in writing.",
        "article 3: The fee shall be paid each year.",
        "article 4: An appeal lies to the court.",
    ]


def test_keeps_rows_of_two_column_table():
    rows = [(f"a kite of class {name}", f"ten euros for {name}") for name in "ABCD"]
    cells = [(row, cell, x, 9) for row, pair in enumerate(rows, 4) for cell, x in zip(pair, (50, 320), strict=True)]
    (act,) = read_acts(build_pdf([[*TITLE_LINES, (2, "Article 1"), (3, "The fees are:"), *cells]]), "x")
    assert "class A ten euros for A a kite of class B" in act.provisions[-1].text


@pytest.mark.parametrize(
    ("row", "size", "digits", "expected"),
    [(2.75, 6, "25", "10²⁵"), (2.75, 6, "-3", "10⁻³"), (3.15, 6, "2", "10₂"), (3, 9, "25", "1025")],
)
def test_detects_raised_and_lowered_digits(row, size, digits, expected):
    lines = [(2, "Article 1"), (3, "The limit is", 50, 9), (3, "10", 100, 9), (row, digits, 110, size)]
    (act,) = read_acts(build_pdf([TITLE_LINES + lines]), "x")
    assert act.provisions[-1].text == f"The limit is {expected}"
