"""The `consolidate` command, which applies amending acts to an act."""

import datetime
import os
from collections.abc import Iterable
from pathlib import Path

from kg.api.read import acts_to_json
from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument
from kg.inputs.act_files import read_act_files
from kg.reports import consolidation_writer
from kg.reports.akoma_ntoso_consolidation import to_akoma_ntoso
from kg.storage.act_lookup import find_act_entries
from kg.storage.amending_acts import load_amendments
from kg.storage.snapshot import Snapshot, open_snapshot
from legislation.amendments.history import AmendingAct, ConsolidatedAct, consolidate_act
from legislation.dates import parse_date
from legislation.errors import InputError, UsageError
from legislation.language import normalize_language_code
from legislation.model import Act
from legislation.text.messages import format_truncated_list
from linking.citations.amendment_targets import find_operations_on
from ontology.identifiers import LOCAL_KEY_PREFIX, ActId, split_version_key


def consolidate(
    base: PathArgument,
    amending: PathArgument | Iterable[PathArgument] = (),
    *,
    date: datetime.date | str | None = None,
    act: str | None = None,
    language: str | None = None,
    graph: PathArgument = DEFAULT_GRAPH_DIRECTORY,
) -> ConsolidatedAct:
    """Compute the text of an act after its amendments. An operation that does not apply exactly is not applied.

    Args:
        base: The file of the act to amend, or the key or IRI of an act in `graph`.
        amending: The amending acts, in any order: files, directories, archives, or keys or IRIs of acts in `graph`.
            If it is empty, `base` must be in `graph`, and all the amending acts in `graph` are used.
        date: The date of the text. If it is None, all operations are applied whatever their date.
        act: The key of the act to amend, if the file `base` contains several that are amended.
        language: The language version to use, if `graph` has several.
        graph: The graph directory. It is opened only if an act is given by key or IRI.

    Returns:
        The amended act, with the outcome of each operation and the notice that must accompany the text.

    Raises:
        UsageError: `date` is invalid or ambiguous, or `base` is a file and `amending` is empty.
        InputError: An act cannot be read or found, or `date` is before the text of `base`.
    """
    date = _parse_date_argument(date)
    names = [amending] if isinstance(amending, str | os.PathLike) else list(amending)
    language = language and normalize_language_code(language)
    if not names:
        if not _is_act_name(base):
            raise UsageError(f"{base}: give the amending acts after the file, or give the key of an act in the graph")
        with open_snapshot(graph) as snapshot:
            base_act = _load_graph_act(snapshot, str(base), language)
            amending_acts, warnings = load_amendments(snapshot, base_act)
        if not (amending_acts or warnings):
            warnings = [f"no act in the graph amends {base_act.key}"]
        return consolidate_act(base_act, amending_acts, date, warnings)

    candidates = _load_acts(base, language, graph)
    acts_by_name = {str(name): _load_acts(name, language or candidates[0].language, graph) for name in names}
    base_act = _select_base(base, candidates, [other for acts in acts_by_name.values() for other in acts], act)
    amending_by_iri: dict[str, AmendingAct] = {}
    warnings = []
    for name, acts in acts_by_name.items():
        if not (matching_acts := _find_amending_acts(base_act, acts)):
            is_translation = all(other.language != base_act.language for other in acts)
            reason = (
                f"is not in the language of {base_act.key}"
                if is_translation
                else f"does not amend {base_act.key}, as far as it could be parsed"
            )
            warnings.append(f"{format_truncated_list([other.key for other in acts])} ({Path(name).name}) {reason}")
        amending_by_iri |= {amending_act.act.iri: amending_act for amending_act in matching_acts}
    return consolidate_act(base_act, amending_by_iri.values(), date, warnings)


def format_consolidation(consolidated: ConsolidatedAct, output_format: str = "text") -> str:
    """Serialize the result of `consolidate`, with its notice.

    Args:
        consolidated: The result of `consolidate`.
        output_format: `text`, `json`, `html` for a redline, or `akn` for Akoma Ntoso.

    Returns:
        The document that `nomokg consolidate` prints.

    Raises:
        UsageError: `output_format` is unknown.
    """
    match output_format.lower():
        case "text":
            return consolidation_writer.to_text(consolidated)
        case "json":
            return consolidation_writer.to_json(consolidated, acts_to_json([consolidated.act]))
        case "html":
            return consolidation_writer.to_html(consolidated)
        case "akn":
            return to_akoma_ntoso(consolidated)
    raise UsageError(f"unknown format {output_format!r}; use text, json, html or akn")


def _parse_date_argument(date: datetime.date | str | None) -> datetime.date | None:
    try:
        return None if date is None else parse_date(str(date))
    except InputError as error:
        raise UsageError(str(error)) from error


def _is_act_name(name: PathArgument) -> bool:
    """Return whether `name` is a key or an IRI, and not the path of a file."""
    text = str(name).strip()
    is_identifier = text.startswith(("http://", "https://", LOCAL_KEY_PREFIX)) or ActId.parse(
        split_version_key(text)[0]
    )
    return bool(is_identifier) and not Path(name).exists()


def _load_acts(name: PathArgument, language: str | None, graph: PathArgument) -> list[Act]:
    if _is_act_name(name):
        with open_snapshot(graph) as snapshot:
            return [_load_graph_act(snapshot, str(name), language)]
    if not (acts := read_act_files(name)):
        raise InputError(f"{name}: contains no act")
    return acts


def _load_graph_act(snapshot: Snapshot, name: str, language: str | None) -> Act:
    iri = snapshot.act_index.iri_factory.rebase_iri(find_act_entries(name.strip(), snapshot.act_index.manifest)[0].iri)
    if not (text := snapshot.get_act_text(iri, language or "")):
        raise InputError(f"{name}: the graph has it in {', '.join(snapshot.get_languages(iri))}, not in {language!r}")
    return text.act


def _find_amending_acts(base: Act, acts: Iterable[Act]) -> list[AmendingAct]:
    others = (act for act in acts if act.language == base.language and act.iri != base.iri)
    return [AmendingAct(act, operations) for act in others if (operations := find_operations_on(base, act))]


def _select_base(name: PathArgument, candidates: list[Act], amending_acts: list[Act], key: str | None) -> Act:
    """Return the act `key` of a file, or else its only act, or else its only act that `amending_acts` change."""
    if key:
        matches = [act for act in candidates if key.strip().lower() in (act.key.lower(), act.consolidates)]
    elif candidates[1:]:
        matches = [act for act in candidates if _find_amending_acts(act, amending_acts)]
    else:
        matches = candidates
    if len(matches) == 1:
        return matches[0]
    keys = format_truncated_list([act.key for act in matches or candidates], 10)
    if matches:
        raise InputError(f"{name}: {len(matches)} of its acts could be the base; choose one of {keys} with --act")
    raise InputError(f"{name}: " + (f"has no act {key!r}, only {keys}" if key else f"no given act amends {keys}"))
