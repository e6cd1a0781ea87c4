"""The Starlette application: its routes, middleware and request handlers."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from kg.server.http.middleware import AccessControlMiddleware, PathPrefixMiddleware, SelectiveCORSMiddleware
from kg.server.http.negotiation import find_best_media_type
from kg.server.http.protocol import check_send_buffers
from kg.server.http.requests import CLIENT_CLOSED_REQUEST, get_accept_header, get_client_access, parse_query_string
from kg.server.review_handler import handle_form, save_assessment, save_review
from kg.server.settings import ServerSettings
from kg.server.sparql.query_job import execute_query
from kg.server.sparql.request_parser import parse_query_request
from kg.server.upload_handler import UploadHandler
from kg.server.views.dataset import render_service_description
from kg.server.views.page_request import PageRequest
from kg.server.views.resource import render_minted_resource
from kg.server.views.routes import QUERY_VIEWS, VIEWS, View, render_error, run_view
from kg.server.workers.dispatcher import Dispatcher
from kg.server.workers.pool import CacheKey, JobLimits, JobRequest
from kg.server.workers.worker_main import Job
from kg.storage.graph_directory import get_file_signature

# A handler that runs in the server's own process, because it changes the graph.
type _LocalHandler = Callable[[PageRequest, Request], Awaitable[Response]]


def create_app(settings: ServerSettings, dispatcher: Dispatcher) -> Starlette:
    handlers, lock, uploads = _Handlers(settings, dispatcher), asyncio.Lock(), UploadHandler()
    middleware = [Middleware(PathPrefixMiddleware, settings.path_prefix)] if settings.path_prefix else []
    middleware.append(Middleware(AccessControlMiddleware, settings, handlers.handle_error))
    if settings.cors:
        middleware.append(Middleware(SelectiveCORSMiddleware, settings.cors, allow_methods=("GET", "HEAD", "POST")))
    routes = [
        Route("/sparql", handlers.handle_sparql, methods=["GET", "POST"]),
        *(Route(path, partial(handlers.handle_page, view)) for path, view in VIEWS.items()),
        Route("/review", partial(handlers.handle_locally, partial(handle_form, save_review, lock)), methods=["POST"]),
        Route(
            "/assess", partial(handlers.handle_locally, partial(handle_form, save_assessment, lock)), methods=["POST"]
        ),
        Route("/upload", partial(handlers.handle_locally, uploads.handle_form), methods=["GET", "POST"]),
        Route("/upload/{job_id}", partial(handlers.handle_locally, uploads.handle_status)),
        Mount("/static", StaticFiles(packages=[("kg.server", "static")])),
    ]
    app = Starlette(routes=routes, middleware=middleware, exception_handlers={HTTPException: handlers.handle_error})
    # Any other path may be an IRI of the graph. As the last of `routes`, this would hide the 405 of `GET /review`.
    app.router.default = Route("/{path:path}", partial(handlers.handle_page, render_minted_resource))
    app.router.redirect_slashes = False
    return app


class _Handlers:
    """The request handlers that convert a request into a job for a worker."""

    def __init__(self, settings: ServerSettings, dispatcher: Dispatcher) -> None:
        self._settings, self._dispatcher = settings, dispatcher
        self._query_limits = timeout, max_memory = JobLimits(settings.timeout, settings.max_memory)
        # Strict limits on user queries must not break the explorer's own pages, which get at least the defaults.
        self._page_limits = JobLimits(max(timeout, ServerSettings.timeout), max(max_memory, ServerSettings.max_memory))

    async def handle_sparql(self, request: Request) -> Response:
        if (query := await parse_query_request(request)) is None:
            return await self.handle_page(render_service_description, request)
        job = partial(execute_query, query, self._settings.max_result)
        return await self._dispatch_job(request, job, query, self._query_limits)

    async def handle_page(self, view: View, request: Request) -> Response:
        page_request = self._create_page_request(request, dict(parse_query_string(request)))
        limits = self._query_limits if view in QUERY_VIEWS else self._page_limits
        try:
            return await self._dispatch_view(view, request, page_request, limits)
        except HTTPException as error:
            if page_request.path != "/query" or error.status_code in (CLIENT_CLOSED_REQUEST, 503):
                raise
            # Render the form again with the error message, so that the user's query is not lost.
            return await self._dispatch_view(view, request, replace(page_request, error=error), self._page_limits)

    async def handle_locally(self, handler: _LocalHandler, request: Request) -> Response:
        return await handler(self._create_page_request(request, {}), request)

    async def handle_error(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        if find_best_media_type(get_accept_header(request), ("text/plain", "text/html")) == "text/html":
            response = render_error(self._create_page_request(request, {}), error)
        else:
            response = PlainTextResponse(f"{error.detail}\n", error.status_code)
        response.headers.update({"retry-after": "5"} if error.status_code == 503 else error.headers or {})
        return response

    def _create_page_request(self, request: Request, params: dict[str, str]) -> PageRequest:
        client, path, accept = get_client_access(request), request.scope["path"], get_accept_header(request)
        directory = self._dispatcher.derived_directory
        return PageRequest(self._settings, directory, client.base_url, path, accept, client.can_review, params)

    async def _dispatch_view(self, view: View, request: Request, page: PageRequest, limits: JobLimits) -> Response:
        # A review note changes pages without publishing a new graph version.
        cache_key = *page.cache_key, get_file_signature(self._dispatcher.decision_log_path)
        return await self._dispatch_job(request, partial(run_view, view, page, request.path_params), cache_key, limits)

    async def _dispatch_job(self, request: Request, job: Job, cache_key: CacheKey, limits: JobLimits) -> Response:
        response = await self._dispatcher.get_response(JobRequest(job, cache_key, limits, request.is_disconnected))
        check_send_buffers(len(getattr(response, "body", b"")))
        return response
