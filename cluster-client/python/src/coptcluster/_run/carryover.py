"""What a task takes along from attempts that were disrupted: their time and best solution."""

import copy
from dataclasses import replace
from typing import NamedTuple

from coptcluster._run.best_solution import BestSolution, Solution
from coptcluster._run.jobs import JobResult, Task
from coptcluster._run.next_step import Disruption
from coptcluster._wire import messages

_AGAIN = "the solve was started again after"
# The limit that all attempts share, and the least that is left of it. In tuning, TimeLimit is that
# of each trial, and a TuneTimeLimit of 0 would let the tuner choose.
_LIMIT = ("timelimit", 0.0)
_TUNING_LIMIT = ("tunetimelimit", 0.01)


class Setback(NamedTuple):
    """An attempt that was disrupted."""

    disruption: Disruption
    job: str
    node: str
    seconds: float
    solution: Solution | None

    def __str__(self) -> str:
        if self.disruption is Disruption.ABSENCE:
            return f"job {self.job} was stopped because this client was away"
        verb = "crashed on" if self.disruption is Disruption.CRASH else "was lost with"
        return f"job {self.job} {verb} {self.node}"


class Carryover:
    def __init__(self, task: Task, best: BestSolution) -> None:
        self._task = task
        # Without their solutions, which may be large.
        self._setbacks: list[Setback] = []
        self._best = best

    @property
    def stops(self) -> int:
        return len(self._nodes_of(Disruption.ABSENCE, Disruption.NODE_LEAVING))

    @property
    def failovers(self) -> int:
        return len(self._setbacks) - self.stops

    @property
    def has_solution(self) -> bool:
        return self._best.kept is not None

    def add(self, setback: Setback) -> None:
        self._setbacks.append(setback._replace(solution=None))
        self._best.offer(setback.solution)

    def next_task(self) -> Task:
        if not self._setbacks:
            return self._task
        order, best = copy.deepcopy(self._task.order), self._best.kept
        order.failed_over = self.failovers > 0
        name, least = _TUNING_LIMIT if order.action == messages.JOB_ACTION_TUNE else _LIMIT
        for parameter in order.parameters.values:
            if parameter.name.lower() == name and parameter.value > 0:
                parameter.value = max(least, parameter.value - self._spent_seconds())
        return Task(order, self._task.model, best.arrays if best else self._task.start)

    def describe_next(self, node: str) -> str:
        best = self._best.kept
        start = f" from the best solution so far, {best.objective}" if best else ""
        return f"attempt {len(self._setbacks) + 1} starts on {node}{start}"

    def merge(self, last: JobResult) -> JobResult:
        """The last attempt's result as that of the whole task: never worse than what was seen."""
        if not self._setbacks:
            return last
        merged = self._best.merge(last)
        return replace(
            merged,
            seconds=last.seconds + self._spent_seconds(),
            warnings=(*merged.warnings, *self._warnings()),
            attempts=last.attempts + len(self._setbacks),
        )

    def _warnings(self) -> list[str]:
        lost = self._nodes_of(Disruption.NODE_LOST, Disruption.NODE_LEAVING)
        happened = {
            f"{_AGAIN} losing {' and '.join(lost)}": lost,
            f"{_AGAIN} its solver crashed": self._nodes_of(Disruption.CRASH),
            f"{_AGAIN} this client was away": self._nodes_of(Disruption.ABSENCE),
        }
        return [warning for warning, nodes in happened.items() if nodes]

    def _nodes_of(self, *kinds: Disruption) -> list[str]:
        return [each.node for each in self._setbacks if each.disruption in kinds]

    def _spent_seconds(self) -> float:
        return sum(each.seconds for each in self._setbacks)
