"""Handles the pairs in two languages when the encoder is not installed. A build never downloads it."""

from kg.pipeline.context import BuildContext
from kg.pipeline.matching_tasks import compute_pair_part_name
from kg.pipeline.planner import plan_pairs
from kg.storage.act_lookup import select_act_entries
from kg.storage.manifest import ActEntry
from legislation.text.messages import format_count, format_truncated_list
from similarity.encoder.coverage import describe_unsupported_language
from similarity.encoder.sentence_encoder import describe_missing_encoder

type EntryPair = tuple[ActEntry, ActEntry]


def find_outdated_parts(context: BuildContext, pairs: list[EntryPair]) -> dict[str, EntryPair]:
    """Return the parts that earlier code built from the same texts as `pairs`, and report the pairs that have none."""
    manifest, previous_manifest = context.manifest, context.previous_manifest
    outdated_parts, skipped_pairs = {}, []
    for pair in pairs:
        for fingerprint in previous_manifest.matching_fingerprints:
            name = compute_pair_part_name(manifest.base_iri, *pair, fingerprint)
            if name in previous_manifest.parts and context.is_object_intact(name):
                outdated_parts[name] = pair
                manifest.matching_fingerprints = sorted({*manifest.matching_fingerprints, fingerprint})
                break
        else:
            skipped_pairs.append(pair)
    if outdated_parts and manifest.matching_fingerprints != previous_manifest.matching_fingerprints:
        context.summary.notes.append(
            f"kept the earlier matches of {format_count(len(outdated_parts), 'pair')} in two languages; "
            f"to compute them again, get {describe_missing_encoder()}"
        )
    if skipped_pairs:
        _report_skipped_pairs(context, skipped_pairs)
    return outdated_parts


def is_comparable(context: BuildContext, pair: EntryPair) -> bool:
    """Return whether `pair` can be matched. If it cannot, and this build has read one of its files, report why."""
    directive, act = pair
    reason = directive.language != act.language and describe_unsupported_language(directive.language, act.language)
    if reason and {directive.iri, act.iri} & _collect_changed_iris(context):
        context.summary.notes.append(f"{act.key} is not matched with {directive.key}: {reason}")
    return not reason


def _collect_changed_iris(context: BuildContext) -> set[str]:
    return {entry.iri for path in context.changed_paths for entry in context.manifest.sources[path].acts}


def _report_skipped_pairs(context: BuildContext, pairs: list[EntryPair]) -> None:
    """Report the pairs whose files this build has read, and those that had matches until now."""
    previous_manifest = context.previous_manifest
    changed_iris = _collect_changed_iris(context)
    matched_keys = {
        (directive.iri, act.iri, act.language)
        for directive, act in plan_pairs(select_act_entries(previous_manifest), previous_manifest)
        for fingerprint in previous_manifest.matching_fingerprints
        if compute_pair_part_name(previous_manifest.base_iri, directive, act, fingerprint) in previous_manifest.parts
    }
    new_labels, dropped_labels = [], []
    for directive, act in pairs:
        if (directive.iri, act.iri, act.language) in matched_keys:
            dropped_labels.append(f"{act.key} with {directive.key}")
        elif changed_iris & {directive.iri, act.iri}:
            new_labels.append(f"{act.key} with {directive.key}")
    remedy = f"add the directive's text in the act's language, or get {describe_missing_encoder()}"
    if new_labels:
        context.summary.notes.append(f"to match {format_truncated_list(new_labels)}, {remedy}")
    if dropped_labels:
        listing = format_truncated_list(dropped_labels)
        context.summary.notes.append(f"dropped the outdated matches of {listing}; to match them again, {remedy}")
