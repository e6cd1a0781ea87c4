"""Splits long lists into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from starlette.exceptions import HTTPException

from kg.server.views.page_request import PageRequest


@dataclass(frozen=True)
class Page[Item]:
    items: Sequence[Item]
    number: int
    page_count: int
    total_count: int


def parse_page_number(request: PageRequest) -> int:
    value = request.get_param("page") or "1"
    if not (value.isascii() and value.isdigit() and len(value) < 8 and int(value)):
        raise HTTPException(400, f"page must be an integer from 1 to 9999999, got {value[:20]!r}.")
    return int(value)


def select_page[Item](request: PageRequest, items: Sequence[Item], page_size: int = 50) -> Page[Item]:
    """A page number past the end selects the last page, because the list may have shrunk since a link was made."""
    page_count = max(1, ceil(len(items) / page_size))
    number = min(parse_page_number(request), page_count)
    return Page(items[(number - 1) * page_size : number * page_size], number, page_count, len(items))
