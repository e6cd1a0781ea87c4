"""Detection of the raised and lowered digits of a PDF page, which PDFium extracts as ordinary digits."""

import re

from legislation.formats.pdf_geometry import PageGeometry
from legislation.formats.scripts import format_script

# Starting the pattern with a character class makes the search several times as fast.
_DIGITS = re.compile(r"[0-9][0-9]*")
# The text from a base to its script's digits. PDFium can insert a line break where the baseline moves.
_BASE = re.compile(r"\w(?:\r\n)?(?P<sign>[-−–]?)\Z")
_MAX_BASE_LENGTH = 4
# The range of a script's distance from the baseline, and its maximum size, relative to the size of its base.
_MIN_SHIFT_RATIO, _MAX_SHIFT_RATIO, _MAX_SIZE_RATIO = 0.08, 0.6, 0.9
# The range, in points, of the shifts that are examined at all.
_MIN_SHIFT, _MAX_SHIFT = 0.5, 8
_ZERO_WIDTH_SPACE = "\u200b"


def mark_scripts(page: PageGeometry) -> str:
    """Return the text of `page` with superscript and subscript digits. Offsets are unchanged."""
    text, fragments, offset = page.text, [], 0
    for digits in _DIGITS.finditer(text):
        start, end = digits.span()
        base = _BASE.search(text, max(offset, start - _MAX_BASE_LENGTH), start)
        if not base and end - start == 1:
            continue
        baseline = page.get_origin(end - 1)[1]
        if end - start > 1 and abs(shift := baseline - page.get_origin(start)[1]) > _MIN_SHIFT:
            script_start = next(i for i in range(start, end) if abs(baseline - page.get_origin(i)[1]) <= _MIN_SHIFT)
            base_offset = script_start - 1
        elif base:
            base_offset, script_start = base.start(), base.start("sign")
            shift = baseline - page.get_origin(base_offset)[1]
        else:
            continue
        if _MIN_SHIFT < abs(shift) < _MAX_SHIFT and _is_script(page, base_offset, script_start, shift):
            script = format_script(text[script_start:end], "superscript" if shift > 0 else "subscript")
            fragments += [text[offset : base_offset + 1], _ZERO_WIDTH_SPACE * (script_start - base_offset - 1), script]
            offset = end
    return "".join([*fragments, text[offset:]])


def _is_script(page: PageGeometry, base_offset: int, script_offset: int, shift: float) -> bool:
    """Return whether the character at `script_offset` is smaller than its base and directly follows it."""
    base_left, base_bottom, base_right, base_top = page.get_box(base_offset)
    left, bottom, _, top = page.get_box(script_offset)
    height = base_top - base_bottom
    return (
        base_left < left < base_right + height / 2
        and _MIN_SHIFT_RATIO * height < abs(shift) < _MAX_SHIFT_RATIO * height
        and top - bottom < _MAX_SIZE_RATIO * height
    )
