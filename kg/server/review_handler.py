"""Handles the explorer's review and assessment forms.

A form's field `shown_NAME` has the saved value of `NAME` that the page showed, so that a stale write is detected.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from kg.api.conformity import assess
from kg.api.review import review
from kg.correlation.conflicts import ConflictError
from kg.server.http.requests import FORM_MEDIA_TYPE, get_client_access, get_media_type, read_form
from kg.server.http.responses import create_redirect
from kg.server.views.page_request import PageRequest
from legislation.errors import InputError

type _Form = dict[str, str]

_SHOWN_PREFIX = "shown_"


async def handle_form(
    save: Callable[[Path, _Form], None], lock: asyncio.Lock, page: PageRequest, request: Request
) -> Response:
    """Pass the form to `save`. `lock` makes concurrent forms apply in the order of their arrival."""
    get_client_access(request).check_review_access()
    if get_media_type(request) != FORM_MEDIA_TYPE:
        raise HTTPException(415, f"The Content-Type of a decision must be {FORM_MEDIA_TYPE}.")
    form = dict(await read_form(request))
    return_url = form.get("return_url", "")
    is_table_url = return_url.startswith("/table?") and return_url.isascii() and return_url.isprintable()
    try:
        async with lock:
            await asyncio.to_thread(save, page.settings.graph, form)
    except ConflictError as error:
        form |= {f"{_SHOWN_PREFIX}{name}": saved for name, (saved, _) in error.values.items()}
        context = {"conflicts": error.values, "form": form, "return_url": return_url if is_table_url else "/directives"}
        return page.render_html("conflict", 409, **context)
    except InputError as error:
        raise HTTPException(400, f"Not saved: {error}") from error
    except OSError as error:
        raise HTTPException(500, f"Cannot write to the graph directory: {error.strerror or error}") from error
    return create_redirect(return_url) if is_table_url else Response(status_code=204)


def save_review(graph: Path, form: _Form) -> None:
    """Save a decision. The form of a whole row adds the match `new_match`, and its note is about the provision."""
    directive, act, provision = _get_required_fields(form, "directive", "act", "directive_provision")
    save = partial(
        review, directive, act, provision, seen=form.get("seen"), expected=_get_shown_values(form), graph=graph
    )
    verdict, note = form.get("verdict") or None, _get_changed_text(form, "note")
    if verdict and "new_match" in form:
        save(form["new_match"], verdict=verdict)
        verdict = None
    # A page may submit a form in which nothing has changed. From a script, `review` rejects that.
    if verdict or note is not None or not _get_shown_values(form):
        save(form.get("national_provision"), verdict=verdict, note=note)


def save_assessment(graph: Path, form: _Form) -> None:
    assess(
        *_get_required_fields(form, "directive", "country", "directive_provision"),
        assessment=form.get("assessment") or None,
        comment=_get_changed_text(form, "comment"),
        seen=form.get("seen"),
        expected=_get_shown_values(form),
        graph=graph,
    )


def _get_required_fields(form: _Form, *names: str) -> list[str]:
    if missing_names := [name for name in names if not form.get(name)]:
        raise HTTPException(400, f"The decision is missing required fields: {', '.join(missing_names)}.")
    return [form[name] for name in names]


def _get_shown_values(form: _Form) -> _Form:
    return {name.removeprefix(_SHOWN_PREFIX): value for name, value in form.items() if name.startswith(_SHOWN_PREFIX)}


def _get_changed_text(form: _Form, name: str) -> str | None:
    """Return None for a text that the user did not edit, because it may have been changed in another window."""
    return None if form.get(name) == form.get(f"{_SHOWN_PREFIX}{name}") else form.get(name)
