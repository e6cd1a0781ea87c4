"""Lookup of the positions of the characters of a PDF page."""

import ctypes
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pypdfium2


class PageGeometry:
    """A page's `text`, and the position in points of the character at each offset of it."""

    def __init__(self, page: pypdfium2.PdfTextPage) -> None:
        from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex, FPDFText_GetCharOrigin

        self.text: str = page.get_text_range()
        self._page, self._handle, self._character_count = page, page.raw, page.count_chars()
        self._read_origin, self._read_index = FPDFText_GetCharOrigin, FPDFText_GetCharIndexFromTextIndex
        # Offsets differ from PDFium's character indexes only if it omitted or expanded a character.
        self._is_index_offset = self._character_count == len(self.text)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()

    def get_origin(self, offset: int) -> tuple[float, float]:
        """Return the left edge and the baseline."""
        index = offset if self._is_index_offset else self._read_index(self._handle, offset)
        self._read_origin(self._handle, index, self._x, self._y)
        return self._x.value, self._y.value

    def get_box(self, offset: int) -> tuple[float, float, float, float]:
        """Return the left, bottom, right and top of the character, with the height of its font."""
        index = min(max(self._read_index(self._handle, offset), 0), self._character_count - 1)
        left, bottom, right, top = self._page.get_charbox(index, loose=True)
        return left, bottom, right, top
