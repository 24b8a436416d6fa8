"""What a task takes along from attempts that were lost: the time spent and the best solution."""

import copy
import math
from dataclasses import replace

from coptcluster._connection.jobs import JobResult, Task
from coptcluster._connection.stream import Incumbent
from coptcluster._wire.bundle import Bundle, Tag


class Carryover:
    def __init__(self, task: Task) -> None:
        self.lost_nodes: list[str] = []
        self._task = task
        self._spent_seconds = 0.0
        self._best: Incumbent | None = None

    def add(self, node: str, seconds: float, incumbent: Incumbent | None) -> None:
        self.lost_nodes.append(node)
        self._spent_seconds += seconds
        if incumbent is not None and not self._beats(incumbent.objective):
            self._best = incumbent

    def next_task(self) -> Task:
        if not self.lost_nodes:
            return self._task
        order = copy.deepcopy(self._task.order)
        order.failed_over = True
        for parameter in order.parameters.values:
            if parameter.name.lower() == "timelimit":
                parameter.value = max(0, parameter.value - self._spent_seconds)
        return Task(order, self._task.model, self._best.arrays if self._best else self._task.start)

    def describe_move(self, node: str) -> str:
        start = f" from the best solution so far, {self._best.objective}" if self._best else ""
        return f"attempt {len(self.lost_nodes) + 1} starts on {node}{start}"

    def merge(self, last: JobResult) -> JobResult:
        """The last attempt's result as that of the whole task: never worse than what was seen."""
        if not self.lost_nodes:
            return last
        if self._best is not None and self._beats(last.objective):
            last = self._best.put_in(last)
        moved = "the solve moved to another node after losing " + " and ".join(self.lost_nodes)
        return replace(
            last,
            seconds=last.seconds + self._spent_seconds,
            warnings=(*last.warnings, moved),
            attempts=last.attempts + len(self.lost_nodes),
        )

    def _beats(self, objective: float) -> bool:
        """Whether the kept solution is better than one with this objective, or NaN for none."""
        if self._best is None:
            return False
        if math.isnan(objective):
            return True
        # A file that only the engine reads does not tell us its direction.
        model = self._task.model
        direction = float(model[Tag.OBJECTIVE][0]) if isinstance(model, Bundle) else 0
        return direction * (objective - self._best.objective) > 0
