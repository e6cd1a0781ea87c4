"""The coverage of a directive's provision: how far national provisions are known to transpose it."""

from collections.abc import Collection
from typing import Literal

type CoverageState = Literal[
    "accepted", "declared", "suggested", "needs another look", "partly", "no match", "not compared", "exempt"
]

# In order of increasing certainty.
MATCHED_STATES: tuple[CoverageState, ...] = ("needs another look", "suggested", "declared", "accepted")
# A match that awaits a decision outranks a decided one, so that an open provision is never shown as accepted.
_MATCH_PRECEDENCE: tuple[CoverageState, ...] = ("needs another look", "suggested", "accepted", "declared")


def select_match_state(statuses: Collection[str]) -> CoverageState | None:
    """Return the coverage of a provision whose matches have `statuses`, or None if no match counts."""
    return next((state for state in _MATCH_PRECEDENCE if state in statuses), None)


def combine_states(paragraph_states: Collection[CoverageState]) -> CoverageState:
    """Return the coverage of an article, which is never more certain than that of any of its paragraphs."""
    states = set(paragraph_states) - {"exempt"}
    if not states:
        return "exempt"
    if states <= {"no match", "not compared"}:
        return "not compared" if "not compared" in states else "no match"
    if states <= set(MATCHED_STATES):
        return min(states, key=MATCHED_STATES.index)
    return "partly"
