"""`transpose`: build the correlation table of a directive and national acts."""

import logging
from functools import partial
from typing import get_args

from kg.core.types import PathArgument, PathArguments, ProgressCallback, ignore_progress, to_paths
from kg.inputs.directive_pairs import (
    extract_declared_articles,
    has_transposition_declaration,
    read_directive,
    read_national_acts,
)
from legislation.errors import InputError, UsageError
from legislation.reader.completeness import collect_warnings
from legislation.text.messages import format_truncated_list
from similarity import registry
from similarity.matching import compare_provisions, is_probably_unrelated, match_provisions
from similarity.table import CorrelationTable, build_correlation_table
from similarity.units import Level, extract_units

logger = logging.getLogger(__name__)


def transpose(
    directive: PathArgument,
    acts: PathArguments,
    *,
    level: Level = "paragraph",
    method: str = registry.DEFAULT_METHOD,
    model: PathArgument | None = None,
    threshold: float | None = None,
    language: str | None = None,
    progress: ProgressCallback = ignore_progress,
) -> CorrelationTable:
    """Build the correlation table of a directive and national acts, without a graph.

    The matches are suggestions for a lawyer to check.

    Args:
        directive: The path of the directive's file.
        acts: One or more files, directories or archives that contain the national acts.
        level: The provisions to compare: "paragraph", "article", or "point" for points, definitions and annex items.
        method: The name of the similarity method.
        model: A model file from `train_transposition` or `train_embeddings`.
        threshold: The minimum score of a match, in (0, 1]. None uses the method's default.
        language: The language code of all the files. None detects it.
        progress: Called with the stage, the completed count, and the total count or None.

    Returns:
        The table, which is a sequence of `CorrelationRow` in the order of the directive.

    Raises:
        UsageError: `level`, `method` or `threshold` is invalid, or `acts` is empty.
        InputError: A file cannot be read or contains the wrong kind of act, or the method cannot compare the acts.
    """
    method = registry.resolve_method_name(method)
    if level not in get_args(Level):
        raise UsageError(f"unknown level {level!r}; use article, paragraph or point")
    if threshold is not None and not 0 < threshold <= 1:
        raise UsageError(f"threshold must be greater than 0 and at most 1, got {threshold}")
    # Imported here because loading SciPy takes longer than a query, and every command imports this module.
    from similarity.encoder.sentence_encoder import load_or_download_encoder
    from similarity.model_file import ModelFile
    from similarity.scorer import create_scorer

    models = [ModelFile.from_path(path) for path in to_paths(model or ())]
    scorer = create_scorer(method, models, partial(load_or_download_encoder, progress))
    directive_act = read_directive(directive, language)
    candidates = {act.iri: act for path in to_paths(acts) for act in read_national_acts(path, directive_act, language)}
    if not candidates:
        raise UsageError("specify at least one national act")
    for act in candidates.values():
        if incompatibility := scorer.find_incompatibility(directive_act, act):
            raise InputError(incompatibility)

    matches, near_matches, unrelated_keys, empty_keys = {}, {}, [], []
    for done_count, act in enumerate(candidates.values()):
        progress("Comparing acts", done_count, len(candidates))
        act_matches, near_matches[act] = compare_provisions(directive_act, act, level, scorer, threshold)
        logger.debug("%s: %d matches with %s by %s", act.key, len(act_matches), directive_act.key, method)
        # Only an aligner's scores are probabilities, which the test for an unrelated act requires.
        is_aligner = method in registry.ALIGNER_METHODS
        aligner_matches = act_matches if is_aligner else match_provisions(directive_act, act, level)
        probabilities = [match.score for match in aligner_matches if not is_aligner or match.score >= scorer.threshold]
        if not extract_units(act, level):
            empty_keys.append(act.key)
        elif is_probably_unrelated(probabilities) and not has_transposition_declaration(act, directive_act):
            unrelated_keys.append(act.key)
            act_matches, near_matches[act] = act_matches if threshold else [], []
        matches[act] = act_matches
    notes = [f"{act.key}: {text}" for act in (directive_act, *candidates.values()) for text in collect_warnings(act)]
    if empty_keys:
        notes.append(f"no articles were found in {format_truncated_list(empty_keys)}")
    if unrelated_keys:
        verb = "seem" if unrelated_keys[1:] else "seems"
        notes.append(
            f"{format_truncated_list(unrelated_keys)} {verb} unrelated to {directive_act.key}: "
            "no provision is a confident match, and no transposition of it is declared"
        )
    declared = [item for act in candidates.values() for item in extract_declared_articles(act, directive_act)]
    return build_correlation_table(directive_act, matches, level, method, notes, declared, near_matches)
