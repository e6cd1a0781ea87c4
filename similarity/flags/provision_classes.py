"""Classify a provision of a directive by what it asks of the member states."""

from collections.abc import Sequence
from typing import Literal

from legislation.language import Language
from similarity.exemptions import find_exemption_reason
from similarity.flags.cues import contains_cue, has_cues
from similarity.flags.model import ProvisionClass
from similarity.flags.sentences import Sentence, split_sentences


def classify_provision(text: str, language: Language) -> ProvisionClass | Literal[""]:
    """Return the class of a provision, or "" if `text` is empty or `language` has no cues."""
    if find_exemption_reason(text, language):
        return "no-transposition"
    if not (has_cues(language) and (sentences := split_sentences(text, language))):
        return ""
    opening = sentences[: 2 if sentences[0].is_lead_in else 1]
    if any(contains_cue(sentence.text, language, "definition") for sentence in opening) and not _has_state_cue(opening):
        return "definition"
    return "option" if _is_option(sentences) else "obligation"


def _is_option(sentences: Sequence[Sentence]) -> bool:
    """Return whether the provision opens with an option and has no independent rule.

    A false option hides a real gap. Each later sentence must therefore continue the option as a point or a clause,
    state another option, depend on the use of the option, or need no transposition.
    """
    first, *others = sentences
    if not _states_option(first):
        return False
    for previous, sentence in zip(sentences, others, strict=False):
        if contains_cue(sentence.text, sentence.language, "option_condition") or _states_option(sentence):
            continue
        is_continuation = sentence.is_point or not previous.text.rstrip().endswith((".", ";"))
        if not (is_continuation or find_exemption_reason(sentence.text, sentence.language)):
            return False
    return True


def _states_option(sentence: Sentence) -> bool:
    """Return whether the sentence has an option that no duty precedes, and no duty of the states."""
    kinds = [cue.kind for cue in sentence.cues]
    if "state_option" not in kinds or "state_frame" in kinds:
        return False
    return "obligation" not in kinds[: kinds.index("state_option")]


def _has_state_cue(sentences: Sequence[Sentence]) -> bool:
    return any(cue.kind in ("state_option", "state_frame") for sentence in sentences for cue in sentence.cues)
