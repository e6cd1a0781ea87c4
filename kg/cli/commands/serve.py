"""The `serve` command."""

from typing import Annotated

from typer import Context, Option

import kg
from kg.cli.console import print_message
from kg.cli.options import GraphOption
from kg.core.types import DEFAULT_GRAPH_DIRECTORY
from kg.core.urls import is_loopback
from kg.server.settings import ServerSettings, generate_token


def serve(
    context: Context,
    graph: GraphOption = DEFAULT_GRAPH_DIRECTORY,
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="Any address but loopback makes the server public and read-only.")
    ] = ServerSettings.host,
    port: Annotated[int, Option(metavar="N", help="0 selects any free port.")] = ServerSettings.port,
    public_url: Annotated[
        str | None, Option(metavar="URL", help="Publish, read-only, behind a reverse proxy at this URL.")
    ] = None,
    cors: Annotated[
        list[str] | None, Option(metavar="ORIGIN", help="An origin whose scripts may read the data, or *; repeatable.")
    ] = None,
    publisher: Annotated[str | None, Option(metavar="NAME|URL", help="The publisher of the data.")] = None,
    licence: Annotated[str | None, Option("--licence", "--license", metavar="URL", help="The data's licence.")] = None,
    private_persons: Annotated[
        bool, Option("--private-persons", help="Give unlinked persons a page and a search entry.")
    ] = False,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="The maximum running time of a query.")
    ] = ServerSettings.timeout,
    max_memory: Annotated[int, Option(metavar="MB", help="The maximum memory of a query.")] = ServerSettings.max_memory,
    max_result: Annotated[float, Option(metavar="MB", help="The maximum result size.")] = ServerSettings.max_result,
    max_waiting: Annotated[
        int, Option(metavar="N", help="The maximum number of requests that wait for a worker.")
    ] = ServerSettings.max_waiting,
    workers: Annotated[
        int, Option(metavar="N", help="The number of concurrent short requests; half as many long ones.")
    ] = ServerSettings.workers,
    access_log: Annotated[bool, Option("--access-log", help="Log each request to standard error.")] = False,
    token: Annotated[
        str | None,
        Option(metavar="SECRET", envvar="NOMOKG_SERVER_TOKEN", help="The token for reviewing. Default: a random one."),
    ] = None,
    create: Annotated[bool, Option("--create", help="If there is no graph, start with an empty one.")] = False,
) -> None:
    """Serve a SPARQL endpoint and an explorer."""
    token = token or generate_token()
    query_string = "" if public_url or not is_loopback(host) else f"?token={token}"

    def print_url(url: str) -> None:
        print_message(f"Serving {url}{query_string} with SPARQL at {url}sparql. Press Ctrl+C to stop.")

    # Each option has the name of the corresponding parameter of `kg.serve`.
    context.params.update(cors=cors or (), token=token)
    kg.serve(**context.params, on_ready=print_url)
