"""Reader for PDF files that have a text layer."""

import re
import threading
from typing import TYPE_CHECKING

from legislation.errors import InputError
from legislation.formats.document import UNREAD_PAGE_MARKER, Document
from legislation.formats.pdf_columns import reorder_columns
from legislation.formats.pdf_geometry import PageGeometry
from legislation.formats.pdf_pages import merge_pages
from legislation.formats.pdf_scripts import mark_scripts
from legislation.text.repair import repair_greek_mojibake

if TYPE_CHECKING:
    import pypdfium2

MAX_PAGE_COUNT = 10_000
# A page with fewer characters than this has at most a header and a caption.
_MIN_PAGE_TEXT_LENGTH = 400
_MAX_IMAGE_AREA_RATIO = 0.25
_MAX_PATH_COUNT = 50
_UNMAPPED_GLYPH = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ufffd\ue000-\uefff]")
# The gazette separates two acts with an ornament glyph, which is extracted as one of these letters.
_ORNAMENT = re.compile(r"(?m)^ ?[FÖΦ] ?\r?$")
_REORDER_WINDOW_LINE_COUNT = 5
# PDFium is not thread-safe, even for different documents.
_PDFIUM_LOCK = threading.Lock()


def read_pdf(data: bytes) -> Document:
    # PDFium recovers what it can from a truncated file, so the last pages would be lost without an error.
    eof_offset = data.rfind(b"%%EOF")
    if eof_offset < 0 or b"obj" in data[eof_offset:]:
        raise InputError("the PDF is truncated; download it again")
    with _PDFIUM_LOCK:
        page_texts, unread_pages = _extract_page_texts(data)
    pages = merge_pages([repair_greek_mojibake(text) for text in page_texts], unread_pages)
    if not re.search(r"[^\W\d]{3}", pages.text):
        raise InputError("the PDF has no text that can be read: it is a scan and needs OCR")
    return Document(
        "PDF",
        f"{pages.text}\n" + "\n".join(note.printed_text for note in pages.notes),
        pages.text,
        notes=pages.notes,
        metadata=pages.metadata,
        boilerplate=pages.boilerplate,
        pages_without_text=pages.pages_without_text,
    )


def _extract_page_texts(data: bytes) -> tuple[list[str], set[int]]:
    """Return the text of each page, and the numbers of the pages that are images or have an undecodable font."""
    import pypdfium2

    page_texts, unread_pages = [], set()
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PAGE_COUNT:
                raise InputError(f"the PDF has more than the limit of {MAX_PAGE_COUNT:,} pages")
            for number, page in enumerate(document, 1):
                text = _extract_ordered_text(PageGeometry(page.get_textpage()), page.get_width()).replace(
                    UNREAD_PAGE_MARKER, ""
                )
                is_garbled = 10 * len(_UNMAPPED_GLYPH.findall(text)) > len(text)
                if is_garbled or (len(text) < _MIN_PAGE_TEXT_LENGTH and _is_image_page(page)):
                    unread_pages.add(number)
                page_texts.append(text)
                page.close()
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error), re.IGNORECASE):
            raise InputError("the PDF is encrypted; save a copy without its password") from error
        raise InputError("the PDF is damaged") from error
    return page_texts, unread_pages


def _extract_ordered_text(page: PageGeometry, page_width: float) -> str:
    """Extract the text of `page` in reading order.

    PDFium returns lines in drawing order, which can differ from reading order between columns and around an ornament:
    the gazette draws a signatory's name and the ornament below it after the number of the next act.
    """
    text = mark_scripts(page)
    if not _ORNAMENT.search(text):
        return reorder_columns(page, text, page_width)
    lines = [(match[0], match.start()) for match in re.finditer(r"\S[^\r\n]*", text)]

    def get_top_left(index: int) -> tuple[float, float]:
        left, _, _, top = page.get_box(lines[index][1])
        return left, top

    for ornament_index in [index for index, (line, _) in enumerate(lines) if _ORNAMENT.match(line)]:
        first_index = max(0, ornament_index - _REORDER_WINDOW_LINE_COUNT)
        for index in range(first_index + 1, min(len(lines), ornament_index + 2)):
            while index > first_index and _is_above(get_top_left(index), get_top_left(index - 1)):
                lines[index - 1], lines[index] = lines[index], lines[index - 1]
                index -= 1
    return "\n".join(line for line, _ in lines)


def _is_above(position: tuple[float, float], other_position: tuple[float, float]) -> bool:
    """Compare two (left, top) positions in points: higher by more than a superscript and by less than a column's
    height, and not in the next column.
    """
    return 5 < position[1] - other_position[1] < 120 and position[0] - other_position[0] < 200


def _is_image_page(page: pypdfium2.PdfPage) -> bool:
    """Return whether images cover much of `page`, or its text is drawn as vector paths."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

    image_bounds = [image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
    image_area = sum((right - left) * (top - bottom) for left, bottom, right, top in image_bounds)
    path_count = sum(1 for _ in page.get_objects([FPDF_PAGEOBJ_PATH]))
    width, height = page.get_size()
    is_nearly_empty = page.get_textpage().count_chars() < _MIN_PAGE_TEXT_LENGTH // 4
    return bool(
        image_area > _MAX_IMAGE_AREA_RATIO * width * height
        or (is_nearly_empty and (image_bounds or path_count > _MAX_PATH_COUNT))
    )
