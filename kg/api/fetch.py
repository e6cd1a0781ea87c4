"""The `fetch` command: downloads acts, measures and link targets into a directory that `build` can read."""

import logging
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from kg.core.atomic_write import open_atomic_writer
from kg.core.types import PathArgument, ProgressCallback, ignore_progress
from kg.downloads import cellar, endpoint_targets
from kg.downloads import targets as link_targets
from kg.downloads.acts import detect_file_suffix, download_best_format, parse_celex, resolve_act_requests
from kg.downloads.cache import DownloadCache
from kg.downloads.http_client import DEFAULT_TIMEOUT, HttpClient, validate_url
from kg.reports.csv_writer import format_csv
from legislation.cache_directory import get_cache_directory
from legislation.errors import InputError, UsageError
from legislation.language import Language, get_official_language
from legislation.text.messages import format_count

logger = logging.getLogger(__name__)

# Not a `type` statement: Typer and `get_args` need the Literal itself.
DownloadFormat = Literal["xml", "html", "pdf"]
DEFAULT_DOWNLOAD_DIRECTORY = Path("downloads")
# A published act never changes, so only lists of measures and targets expire from the cache.
_LIST_TTL_SECONDS = 86_400


class _DownloadJob(NamedTuple):
    """One file to download. If `suffix` is "", it is detected from the content."""

    cache_key: tuple[str, ...]
    download: Callable[[], bytes]
    suffix: str = ""
    ttl_seconds: float = _LIST_TTL_SECONDS


@dataclass
class FetchSummary:
    """The result of `fetch`.

    Attributes:
        files: The paths of the saved files.
        from_cache: How many of `files` came from the cache.
        failures: One message for each download that failed.
    """

    files: list[Path] = field(default_factory=list)
    from_cache: int = 0
    failures: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether every download succeeded."""
        return not self.failures

    def __str__(self) -> str:
        cached = f", {self.from_cache:,} from the cache" if self.from_cache else ""
        failed = f"; {len(self.failures):,} failed" if self.failures else ""
        return f"{format_count(len(self.files), 'file')} saved{cached}{failed}."


def fetch(
    acts: str | Iterable[str] = (),
    *,
    measures: str | Iterable[str] = (),
    targets: str | Iterable[str] = (),
    endpoint: str | None = None,
    classes: str | Iterable[str] = (),
    languages: str | Iterable[str] = "en",
    form: DownloadFormat | None = None,
    output: PathArgument = DEFAULT_DOWNLOAD_DIRECTORY,
    cache: PathArgument | None = None,
    refresh: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    service: str | None = None,
    progress: ProgressCallback = ignore_progress,
) -> FetchSummary:
    """Download acts, lists of national implementing measures, and link targets.

    A failed download writes no file and does not stop the others.

    Args:
        acts: CELEX numbers, EU citations such as "Directive 2013/36/EU", or EU, Irish or Luxembourg ELIs.
        measures: Directives for each of which to save the notified national measures as CSV.
        targets: URLs of RDF or CSV files of link targets, or the names "greek-units" and "greek-politicians".
        endpoint: The URL of a SPARQL endpoint from which to download link targets.
        classes: The classes whose instances to download from `endpoint`. The default is dbo:Politician.
        languages: The codes of the languages in which to download EU acts.
        form: The only format to accept: "xml", "html" or "pdf". The default is the best one available.
        output: The directory in which to save the files.
        cache: The download cache directory. The default is `downloads` in the directory that `NOMOKG_CACHE` names,
            or else in the user's cache directory.
        refresh: Whether to download again what is already cached.
        timeout: The connection and read timeout in seconds.
        service: A base URL to use instead of the publishers' URLs, such as that of a mirror.
        progress: Called with the stage name, the completed count and the total count.

    Returns:
        The saved files and the failures.

    Raises:
        UsageError: An identifier, language, URL or other argument is invalid. No request has been sent.
    """
    if form not in (None, *get_args(DownloadFormat)):
        raise UsageError(f"unknown format {form!r}; use xml, html or pdf")
    client, act_languages = HttpClient(service, timeout), list(map(_parse_language, _to_list(languages)))
    download_cache = DownloadCache(Path(cache) if cache else get_cache_directory() / "downloads", refresh)
    jobs: dict[str, _DownloadJob] = {}
    for identifier in _to_list(acts):
        for request in resolve_act_requests(identifier, act_languages):
            download = partial(download_best_format, client, request, form)
            jobs[request.name] = _DownloadJob((service or "", request.name, form or ""), download, ttl_seconds=math.inf)
    for celex in map(_parse_directive_celex, _to_list(measures)):
        download = partial(_download_measures_csv, client, celex)
        jobs[f"{celex}-measures"] = _DownloadJob((service or "", celex, "measures"), download, ".csv")
    for source in _to_list(targets):
        if "://" not in source:
            name, selection = endpoint_targets.find_named_selection(source)
            jobs[name] = _create_endpoint_job(client.resolve_url(selection.endpoint), selection.pattern, timeout)
            continue
        stem, suffix = link_targets.derive_file_name(validate_url(source))
        stem += f"-{len(jobs)}" * (stem in jobs)
        download = partial(link_targets.download_target_file, client, source)
        jobs[stem] = _DownloadJob((source, "targets"), download, suffix)
    if iris := list(map(endpoint_targets.expand_class_iri, _resolve_classes(endpoint, _to_list(classes)))):
        url, pattern = validate_url(str(endpoint)), endpoint_targets.build_class_pattern(iris)
        jobs[endpoint_targets.derive_file_stem(url, iris)] = _create_endpoint_job(url, pattern, timeout)
    return _run_downloads(jobs, download_cache, Path(output), progress)


def _create_endpoint_job(endpoint: str, pattern: str, timeout: float) -> _DownloadJob:
    download = partial(endpoint_targets.download_targets, endpoint, pattern, timeout)
    return _DownloadJob((endpoint, pattern), download, ".nt")


def _resolve_classes(endpoint: str | None, classes: list[str]) -> list[str]:
    if classes and not endpoint:
        raise UsageError(f"classes ({', '.join(classes)}) require an endpoint")
    return classes or list(endpoint_targets.DEFAULT_CLASSES if endpoint else ())


def _run_downloads(
    jobs: dict[str, _DownloadJob], cache: DownloadCache, output_directory: Path, progress: ProgressCallback
) -> FetchSummary:
    summary = FetchSummary()
    for completed_count, (stem, job) in enumerate(jobs.items()):
        progress("Downloading", completed_count, len(jobs))
        try:
            data, is_cached = cache.get_or_download(job.cache_key, job.download, job.ttl_seconds)
        except InputError as error:
            logger.debug("Download of %s failed", stem, exc_info=True)
            summary.failures.append(f"{stem}: {error}")
            continue
        output_directory.mkdir(parents=True, exist_ok=True)
        summary.files.append(output_directory / f"{stem}{job.suffix or detect_file_suffix(data)}")
        summary.from_cache += is_cached
        with open_atomic_writer(summary.files[-1]) as file:
            file.write(data)
    return summary


def _to_list(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _parse_language(code: str) -> Language:
    try:
        return get_official_language(code)
    except InputError as error:
        raise UsageError(f"{code!r} is not the code of an official EU language") from error


def _parse_directive_celex(name: str) -> str:
    if (celex := parse_celex(name)) and celex[5] in "LF":
        return f"3{celex[1:10]}"
    raise UsageError(f"{name!r} is not a directive's CELEX number or ELI")


def _download_measures_csv(client: HttpClient, celex: str) -> bytes:
    # Without a byte order mark, spreadsheet programs assume a legacy encoding.
    return format_csv(cellar.MEASURE_COLUMNS, cellar.query_measures(client, celex)).encode("utf-8-sig")
