"""The `publish` command: uploads a graph to a server that implements the SPARQL Graph Store protocol."""

import math
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

from pyoxigraph import NamedNode

from kg.api.export import export
from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument, ProgressCallback, ignore_progress
from kg.core.urls import is_loopback
from kg.downloads.http_client import get_user_agent, validate_url
from kg.storage.graph_directory import GraphDirectory
from kg.storage.privacy_notice import warn_if_rebuild_required
from legislation.errors import UsageError, prefix_errors

# Virtuoso aborts a transaction whose log exceeds 50 MB by default.
DEFAULT_CHUNK_MEGABYTES = 32.0
_MEGABYTE = 2**20
_CONNECT_TIMEOUT_SECONDS = 10
# A server indexes the whole graph before it responds.
_RESPONSE_TIMEOUT_SECONDS = 6 * 3600


def publish(
    url: str,
    *,
    graph: PathArgument = DEFAULT_GRAPH_DIRECTORY,
    named_graph: str | None = None,
    replace: bool = False,
    chunk_size: float = DEFAULT_CHUNK_MEGABYTES,
    progress: ProgressCallback = ignore_progress,
) -> str:
    """Replace a graph on a SPARQL Graph Store server with the local graph.

    Credentials are read from the environment: `NOMOKG_TOKEN`, or `NOMOKG_USER` and `NOMOKG_PASSWORD`.

    Args:
        url: The URL of the server's Graph Store endpoint.
        graph: The directory of the local graph.
        named_graph: The IRI of the remote graph to replace. If omitted, the server's default graph is replaced.
        replace: Whether to overwrite a remote graph that contains triples not written by nomokg.
        chunk_size: The maximum size of one request in megabytes. A larger graph is sent in several requests.
        progress: Called with the stage name, the megabytes sent and the total megabytes.

    Returns:
        The URL of the remote graph.

    Raises:
        UsageError: `url`, `named_graph`, `chunk_size` or the token is invalid, or credentials would be sent
            unencrypted.
        InputError: `graph` does not exist, the upload fails, or the remote graph has other triples and `replace` is
            false. If a request after the first chunk fails, the incomplete remote graph is deleted.
    """
    import httpx

    from kg.downloads.graph_ownership import check_graph_ownership
    from kg.downloads.graph_store import PasswordAuth, RemoteGraph, split_into_chunks

    graph_url, directory = _build_graph_url(url, named_graph), GraphDirectory(Path(graph))
    if not 0 < chunk_size < math.inf:
        raise UsageError(f"chunk_size must be a positive number of megabytes, got {chunk_size}")
    directory.get_current_version()
    warn_if_rebuild_required(directory)
    headers = {"User-Agent": get_user_agent()}
    token, user = os.environ.get("NOMOKG_TOKEN", "").strip(), os.environ.get("NOMOKG_USER")
    parts = urlsplit(graph_url)
    if (token or user) and parts.scheme != "https" and not is_loopback(parts.hostname or ""):
        raise UsageError(
            f"credentials are sent only over https or to localhost, not to {parts.scheme}://{parts.hostname}"
        )
    if not (token.isascii() and token.isprintable()):
        raise UsageError("NOMOKG_TOKEN must contain only printable ASCII characters")
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    auth = PasswordAuth(user, os.environ.get("NOMOKG_PASSWORD", "")) if user and not token else None
    timeout = httpx.Timeout(_RESPONSE_TIMEOUT_SECONDS, connect=_CONNECT_TIMEOUT_SECONDS)
    with httpx.Client(headers=headers, auth=auth, timeout=timeout) as client, TemporaryDirectory() as dump_directory:
        remote_graph = RemoteGraph(client, graph_url)
        if not replace:
            with directory.lease_current_version() as version:
                local_store = directory.open_store(version)
                with prefix_errors(graph_url):
                    check_graph_ownership(remote_graph, local_store)
        dump_path = export(Path(dump_directory) / "graph.nt", graph=graph)
        total_megabytes = dump_path.stat().st_size // _MEGABYTE
        with dump_path.open("rb") as file, prefix_errors(graph_url):
            remote_graph.replace_triples(
                split_into_chunks(file, round(chunk_size * _MEGABYTE)),
                lambda sent_bytes: progress("Sending megabytes", sent_bytes // _MEGABYTE, total_megabytes),
            )
    return graph_url


def _build_graph_url(url: str, named_graph: str | None) -> str:
    """Return `url` with the query parameter that selects `named_graph` or the default graph."""
    if "@" in url.partition("//")[2].partition("/")[0]:
        raise UsageError("give credentials in NOMOKG_USER and NOMOKG_PASSWORD, not in the URL")
    parts = urlsplit(validate_url(url))
    query_parameters = [parameter for parameter in parts.query.split("&") if parameter]
    if any(parameter.partition("=")[0] in ("default", "graph") for parameter in query_parameters):
        if named_graph:
            raise UsageError(f"the URL already names a graph, so named_graph={named_graph!r} cannot be used")
        return url
    try:
        graph_parameter = urlencode({"graph": NamedNode(named_graph).value}) if named_graph else "default"
    except ValueError as error:
        raise UsageError(f"named_graph {named_graph!r} is not an IRI") from error
    return parts._replace(query="&".join([*query_parameters, graph_parameter])).geturl()
