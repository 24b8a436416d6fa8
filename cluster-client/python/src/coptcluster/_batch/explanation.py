"""Why a batch job's model is infeasible. docs/protocol.md gives the numbers and the arrays."""

import math
from dataclasses import dataclass

from coptcluster._wire import messages
from coptcluster._wire.bundle import Bundle, Tag, texts

_ACTIONS = (messages.JOB_ACTION_FIND_CONFLICT, messages.JOB_ACTION_FIND_RELAXATION)
_OUTCOMES = {1: "found", 2: "feasible", 3: "impossible"}
_KINDS = ("row", "bound", "sos", "indicator")
_SIDES = ("", "lower", "upper", "both")


@dataclass(frozen=True)
class BatchExplanation:
    @dataclass(frozen=True)
    class Item:
        # "row", "bound", "sos" or "indicator".
        kind: str
        # For a bound, that of its variable.
        name: str
        # "lower", "upper" or "both"; empty for a set or an indicator.
        side: str
        # The model's, which are infinite if it has none.
        lower: float
        upper: float
        # What a relaxation adds to that side; NaN in a conflict.
        change: float

    # "found"; "feasible"; "impossible" if no change of bounds makes the model feasible; or
    # "unknown" if the search ended too early.
    outcome: str
    # Whether the conflict is known to have no needless item, or the relaxation to be the least.
    minimal: bool
    # The sum of a relaxation's changes; otherwise NaN.
    amount: float
    items: tuple[Item, ...]


def explains(job: messages.BatchJob) -> bool:
    return job.action in _ACTIONS


def _attribute(job: messages.BatchJob, name: str, otherwise: float) -> float:
    return next((each.value for each in job.summary.attributes if each.name == name), otherwise)


def outcome_of(job: messages.BatchJob) -> str | None:
    """None for a solve, and unless the job has ended."""
    if not explains(job) or job.state != messages.BATCH_STATE_ENDED:
        return None
    return _OUTCOMES.get(int(_attribute(job, "Explanation", 0)), "unknown")


def explanation_of(job: messages.BatchJob, arrays: Bundle) -> BatchExplanation | None:
    outcome = outcome_of(job)
    if outcome is None:
        return None
    kinds, sides, names, *figures = arrays.run(Tag.EXPLANATION, 6)
    rows = zip(kinds, texts(names), sides, *(each.tolist() for each in figures), strict=True)
    return BatchExplanation(
        outcome,
        minimal=_attribute(job, "IsMinExplanation", 0) != 0,
        amount=_attribute(job, "ExplanationAmount", math.nan),
        items=tuple(
            BatchExplanation.Item(_KINDS[kind], name, _SIDES[side], lower, upper, change)
            for kind, name, side, lower, upper, change in rows
        ),
    )
