"""The `fetch` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import kg
from kg.api.fetch import DEFAULT_DOWNLOAD_DIRECTORY, DownloadFormat
from kg.cli.console import print_message, show_progress
from kg.downloads.http_client import DEFAULT_TIMEOUT


def fetch_documents(
    acts: Annotated[list[str] | None, Argument(help="CELEX numbers or ELIs.")] = None,
    measures: Annotated[
        list[str] | None, Option(metavar="DIRECTIVE", help="Save the directive's national measures as CSV; repeatable.")
    ] = None,
    targets: Annotated[
        list[str] | None,
        Option(metavar="NAME|URL", help="greek-units, greek-politicians, or a file of link targets; repeatable."),
    ] = None,
    endpoint: Annotated[str | None, Option(metavar="URL", help="SPARQL endpoint to query for link targets.")] = None,
    classes: Annotated[
        list[str] | None, Option("--class", metavar="IRI", help="Class to query; repeatable. Default: dbo:Politician.")
    ] = None,
    language: Annotated[list[str] | None, Option(metavar="CODE", help="For EU acts; repeatable. Default: en.")] = None,
    file_format: Annotated[
        DownloadFormat | None, Option("--format", case_sensitive=False, help="Default: the best available format.")
    ] = None,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Destination.")] = DEFAULT_DOWNLOAD_DIRECTORY,
    cache: Annotated[Path | None, Option(metavar="DIR", help="Cache directory.")] = None,
    refresh: Annotated[bool, Option("--refresh", help="Download cached documents again.")] = False,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Timeout for a response.")] = DEFAULT_TIMEOUT,
    service: Annotated[
        str | None, Option(metavar="URL", envvar="NOMOKG_SERVICE", help="Base URL that replaces the publishers' URLs.")
    ] = None,
) -> None:
    """Download EU, Irish and Luxembourg acts, lists of national measures, and link targets."""
    if not (acts or measures or targets or endpoint):
        raise kg.UsageError("specify the acts to download, such as 32019L1937")
    with show_progress() as progress:
        summary = kg.fetch(
            acts or [],
            measures=measures or [],
            targets=targets or [],
            endpoint=endpoint,
            classes=classes or [],
            languages=language or "en",
            form=file_format,
            output=output,
            cache=cache,
            refresh=refresh,
            timeout=timeout,
            service=service,
            progress=progress,
        )
    for file in summary.files:
        print(file)
    for failure in summary.failures:
        print_message(f"error: {failure}")
    print_message(summary)
    raise Exit(0 if summary.ok else 1)
