"""Helpers that create responses."""

import re

from starlette.responses import HTMLResponse, Response


class UncacheableResponse(Response):
    """A response that may differ when the request is repeated, so that the server must not cache it."""


def create_redirect(url: str) -> Response:
    return HTMLResponse(status_code=303, headers={"location": url})


def create_attachment_headers(file_name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{re.sub(r"[^A-Za-z0-9.-]", "-", file_name)}"'}
