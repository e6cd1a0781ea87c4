"""Selects and finds the act entries of a manifest."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from kg.rdf.iri_factory import IriFactory
from kg.storage.manifest import ActEntry, Manifest
from legislation.errors import InputError
from legislation.text.messages import format_truncated_list


def group_act_copies(manifest: Manifest) -> list[list[tuple[ActEntry, str]]]:
    """Return the (entry, source path) pairs of each act and language, sorted by IRI and language."""
    copies = defaultdict(list)
    for source_path, source in manifest.sources.items():
        for entry in source.acts:
            copies[entry.iri, entry.language].append((entry, source_path))
    return [copies[key] for key in sorted(copies)]


def select_longest_copy(copies: list[tuple[ActEntry, str]]) -> tuple[ActEntry, str]:
    """Return the (entry, source path) pair with the longest text; the record name breaks ties."""
    return max(copies, key=lambda copy: (copy[0].text_length, copy[0].record_name))


def select_act_entries(manifest: Manifest) -> list[ActEntry]:
    """Return one entry for each act and language: the one with the longest text."""
    return [select_longest_copy(copies)[0] for copies in group_act_copies(manifest)]


def select_directive_language(directive_languages: Collection[str], act_language: str) -> str:
    """Return the language in which a directive is compared with an act in `act_language`.

    This is `act_language` if it is among `directive_languages`, otherwise English if available,
    otherwise the alphabetically first code. `directive_languages` must not be empty.
    """
    preferred = (code for code in (act_language, "en") if code in directive_languages)
    return next(preferred, min(directive_languages))


def find_act_entries(name: str, manifest: Manifest) -> list[ActEntry]:
    """Return the entries of the single act whose key, IRI or source path is `name`, or raise `InputError`."""
    iri_factory = IriFactory(manifest.base_iri)
    key, entries = name.lower(), [entry for source in manifest.sources.values() for entry in source.acts]
    if source := manifest.sources.get(str(Path(name).resolve())):
        matches = source.acts
    else:
        matches = [e for e in entries if key == e.key.lower() or name in (e.iri, iri_factory.rebase_iri(e.iri))]
    # The key of an act that is not in the graph refers to its consolidated text.
    matches = matches or [entry for entry in entries if key == (entry.consolidates or "").lower()]
    iris = sorted({entry.iri for entry in matches})
    if not iris:
        raise InputError(f"{name}: the graph has no act with this key, IRI or file")
    if len(iris) > 1:
        raise InputError(f"{name}: matches {len(iris)} acts; use one of {format_truncated_list(iris, 10)}")
    return matches
