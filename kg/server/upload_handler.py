"""Handles the upload form of a private server, and the page that shows an upload's progress."""

import asyncio
import re
import secrets
import shutil
import tempfile
import threading
from pathlib import Path

from cachetools import LRUCache
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from kg.correlation.act_pairs import get_country_label
from kg.server.http.requests import CLIENT_CLOSED_REQUEST, get_client_access
from kg.server.http.responses import create_redirect
from kg.server.upload_job import UploadJob
from kg.server.views.page_request import PageRequest
from legislation.files import MAX_FILE_BYTES

_MAX_ACT_COUNT = 50
_MAX_UPLOAD_BYTES = 5 * MAX_FILE_BYTES
_MAX_JOB_COUNT = 100
_MAX_FILE_NAME_LENGTH = 60
_LIMITS_MESSAGE = (
    f"An upload has one directive and at most {_MAX_ACT_COUNT} acts. "
    f"A file has at most {MAX_FILE_BYTES >> 20} MB, and all together at most {_MAX_UPLOAD_BYTES >> 20} MB."
)


class UploadHandler:
    """Runs one upload at a time, in a daemon thread: an interrupted build leaves the published version intact."""

    def __init__(self) -> None:
        self._jobs: LRUCache[str, UploadJob] = LRUCache(_MAX_JOB_COUNT)
        self._build_lock = threading.Lock()

    async def handle_form(self, page: PageRequest, request: Request) -> Response:
        client = get_client_access(request)
        client.check_review_access()
        if request.method != "POST":
            return page.render_html("upload", errors=[], limits=_LIMITS_MESSAGE)
        if "content-length" not in client.headers:
            raise HTTPException(411, "An upload requires a Content-Length header.")
        if int(client.headers["content-length"]) > _MAX_UPLOAD_BYTES:
            raise HTTPException(413, _LIMITS_MESSAGE)
        try:
            async with request.form(max_files=_MAX_ACT_COUNT + 1) as form:
                directives, acts = (
                    [file for file in form.getlist(name) if isinstance(file, UploadFile) and file.filename]
                    for name in ("directive", "acts")
                )
                if len(directives) != 1 or not acts:
                    raise HTTPException(400, "Select one directive and at least one national act.")
                if any((file.size or 0) > MAX_FILE_BYTES for file in (*directives, *acts)):
                    raise HTTPException(413, _LIMITS_MESSAGE)
                job = await asyncio.to_thread(_create_job, page, [*directives, *acts])
        except ClientDisconnect as error:
            raise HTTPException(CLIENT_CLOSED_REQUEST, "The client disconnected.") from error
        except OSError as error:
            raise HTTPException(500, f"Cannot store the uploaded files: {error.strerror or error}") from error
        self._jobs[job_id := secrets.token_hex(8)] = job
        threading.Thread(target=self._run_job, args=(job,), daemon=True).start()
        return create_redirect(page.build_url(f"/upload/{job_id}"))

    async def handle_status(self, page: PageRequest, request: Request) -> Response:
        get_client_access(request).check_review_access()
        if not (job := self._jobs.get(request.path_params["job_id"])):
            raise HTTPException(404, "This upload is unknown. If it finished, its tables are under Directives.")
        if not job.is_finished:
            return page.render_html("upload_status", job=job, is_finished=False)
        if not job.directive_iri:
            return page.render_html("upload", 400, errors=job.errors, limits=_LIMITS_MESSAGE)
        table_urls = {
            get_country_label(code): page.build_url("/table", directive=job.directive_iri, country=code)
            for code in job.countries
        }
        if len(table_urls) == 1 and not (job.notes or job.errors):
            return create_redirect(*table_urls.values())
        return page.render_html("upload_status", job=job, is_finished=True, table_urls={} if job.errors else table_urls)

    def _run_job(self, job: UploadJob) -> None:
        with self._build_lock:
            job.run_job()


def _create_job(page: PageRequest, files: list[UploadFile]) -> UploadJob:
    """Copy `files`, of which the first is the directive, to the server's temporary directory."""
    directory, paths = Path(tempfile.mkdtemp(dir=page.derived_directory)), []
    for index, file in enumerate(files):
        name = re.sub(r"[^\w.() -]", "-", (file.filename or "").rpartition("/")[2])[-_MAX_FILE_NAME_LENGTH:]
        paths.append(directory / str(index) / (name.strip(". ") or "upload"))
        paths[-1].parent.mkdir()
        with paths[-1].open("wb") as output:
            shutil.copyfileobj(file.file, output)
    return UploadJob(page.settings.graph, directory, paths[0], paths[1:])
