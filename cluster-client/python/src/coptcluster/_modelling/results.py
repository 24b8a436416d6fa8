"""The last result of each kind, all for one state of a problem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from coptcluster._constants import status_name
from coptcluster._errors import closed_error, invalid, no_result
from coptcluster._run.jobs import JobResult
from coptcluster._wire import messages
from coptcluster._wire.bundle import Array, Bundle, Tag

SOLVE = messages.JOB_ACTION_SOLVE
IIS = messages.JOB_ACTION_COMPUTE_IIS
RELAX = messages.JOB_ACTION_FEAS_RELAX
TUNE = messages.JOB_ACTION_TUNE


@dataclass(frozen=True)
class Results:
    # In the order of their runs. A solve of either kind stands under SOLVE.
    by_kind: Mapping[int, JobResult] = field(default_factory=dict)
    # Whether the last solve was one of a MIP.
    searched: bool = False
    # The last solve of the other kind, so that a relaxation's optimum can be read beside a MIP's.
    other_solve: JobResult | None = None
    mip: bool = False

    def without(self, action: int) -> "Results":
        rest = {kind: each for kind, each in self.by_kind.items() if kind != _kind(action)}
        if _kind(action) != SOLVE:
            return replace(self, by_kind=rest)
        return Results(rest, self.searched, self._solve(action != SOLVE), self.mip)

    def adding(self, action: int, mip: bool, result: JobResult) -> "Results":
        # COPT also searches for the global optimum of a continuous problem that is not convex.
        search = action == SOLVE and (mip or result.attributes.get("mipstatus", 0) != 0)
        searched = search if _kind(action) == SOLVE else self.searched
        return Results({**self.by_kind, _kind(action): result}, searched, self.other_solve, mip)

    def of_kind(self, search: bool) -> JobResult:
        """The last search, or the last solve without integrality. For an LP both are one."""
        self.require(SOLVE, "result")
        result = self._solve(search) if self.mip else self.by_kind[SOLVE]
        if result is None:
            call, what = ("solve", "MIP") if search else ("solveLP", "LP relaxation")
            raise no_result(f"the {what} has not been solved; call {call}() first")
        return result

    def _solve(self, search: bool) -> JobResult | None:
        is_last = self.searched == search and SOLVE in self.by_kind
        return self.by_kind[SOLVE] if is_last else self.other_solve

    def last(self) -> JobResult | None:
        return next(reversed(list(self.by_kind.values())), None)

    def require(self, kind: int, what: str) -> JobResult:
        if kind in self.by_kind:
            return self.by_kind[kind]
        if self is OUTDATED:
            why = "the model was changed and then updated or run; solve it again"
        else:
            why = "the model is not solved" if kind == SOLVE else "none has been computed"
        raise no_result(f"there is no {what}: {why}")

    def has(self, kind: int, *any_of: Tag) -> bool:
        return kind in self.by_kind and any(tag in self.by_kind[kind].arrays for tag in any_of)

    def has_solution(self) -> bool:
        return SOLVE in self.by_kind and self.by_kind[SOLVE].has_solution

    def solved(self) -> JobResult:
        return with_solution(self.require(SOLVE, "solution"))

    def solution(self, tag: Tag, what: str) -> Array:
        array = self.solved().arrays[tag]
        if not array.size:
            cause = ": it is a MIP's" if self.searched else ""
            raise no_result(f"this solution has no {what}{cause}")
        return array

    def requested(self, tag: int, what: str, parameter: str) -> Array:
        result = self.require(SOLVE, what)
        if tag not in result.arrays:
            raise no_result(
                f"there is no {what}; the status is {status_name(result.status)}, and only an LP"
                f" that is solved with {parameter} = 1 can have one"
            )
        return result.arrays[tag]

    def iis(self) -> Bundle:
        return self._found(IIS, "IIS", Tag.IIS_COLUMN_LOWER, Tag.IIS_ROW_LOWER).arrays

    def relaxation(self) -> JobResult:
        return self._found(RELAX, "relaxation", Tag.RELAXED_VALUES)

    def _found(self, kind: int, what: str, *any_of: Tag) -> JobResult:
        result = self.require(kind, what)
        if not self.has(kind, *any_of):
            raise no_result(f"no {what} was found; the status is {status_name(result.status)}")
        return result


def with_solution(result: JobResult) -> JobResult:
    if not result.has_solution:
        raise no_result(f"there is no solution; the status is {status_name(result.status)}")
    return result


def pooled(results: Results, number: int) -> tuple[float, Array]:
    """The objective and the values of one solution in the pool."""
    arrays = results.solved().arrays
    objectives = arrays[Tag.POOL_OBJECTIVES]
    if not 0 <= number < objectives.size:
        raise no_result(f"the pool has no solution {number}; it holds {objectives.size}")
    return float(objectives[number]), arrays[Tag.POOL_VALUES].reshape(objectives.size, -1)[number]


def tuned(results: Results, number: int) -> Mapping[str, float]:
    found = results.require(TUNE, "tuning result").tuned
    if not 0 <= number < len(found):
        raise no_result(f"there is no tuning result {number} of {len(found)}")
    return found[number]


NEVER_RUN = Results()
OUTDATED = Results()


def _kind(action: int) -> int:
    return SOLVE if action == messages.JOB_ACTION_SOLVE_LP else action


class Life:
    """Every change to a problem passes through here, so that all results are of one problem."""

    def __init__(self, session_closed: Callable[[], bool]) -> None:
        self.results = NEVER_RUN
        self.solving = False
        # Whether the problem has changed since its results were found.
        self.edited = False
        self.closed = False
        self._session_closed = session_closed

    def require_open(self) -> None:
        if self.closed or self._session_closed():
            raise closed_error()

    def require_idle(self) -> None:
        self.require_open()
        if self.solving:
            raise invalid("the model is being solved; wait, or interrupt it")

    def edit(self) -> None:
        """Call it after checking a change, and before making it."""
        self.require_idle()
        self.edited = True

    def update(self) -> None:
        """As in coptpy, results can be read after an edit, until this call or the next run."""
        self.require_idle()
        if self.is_outdated():
            self.results = OUTDATED
        self.edited = False

    def is_outdated(self) -> bool:
        return self.edited and bool(self.results.by_kind)
