"""One model's life. For one thread at a time, but for `interrupt` and `close`."""

import math
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coptcluster._errors import Code, CoptError, no_result, refusal
from coptcluster._link.stop import StopSignal, stopped_by_ctrl_c
from coptcluster._modelling.expressions import Var
from coptcluster._modelling.packing import numbered, pack
from coptcluster._modelling.problem import Problem
from coptcluster._modelling.results import NEVER_RUN, OUTDATED, RELAX, SOLVE, Life
from coptcluster._modelling.tables import Table
from coptcluster._run.jobs import JobResult, Task
from coptcluster._run.remote_model import RemoteModel
from coptcluster._session.cluster_session import ClusterSession
from coptcluster._solving.callbacks import Listeners, RunMonitor
from coptcluster._solving.parameters import Parameters, parameter_set
from coptcluster._solving.starts import Starts
from coptcluster._wire.bundle import Array, Bundle, Tag, texts
from coptcluster._wire.messages import JOB_ACTION_SOLVE_LP, JobAction, JobOrder

_MAX_LISTED_CHARS = 255


class EngineFile(NamedTuple):
    """A file that only the engine can read."""

    content: bytes
    format: str


class ModelState:
    def __init__(self, session: ClusterSession, envr: object, name: str) -> None:
        session.require_open()
        self.session = session
        # An Envr that is collected frees its token, which this model still needs.
        self._envr = envr
        self.life = Life(session.is_closed)
        self.parameters = Parameters(session)
        self.listeners = Listeners()
        self.requested_attributes: set[str] = set()
        self.problem = Problem(self.life, name)
        self.starts = Starts(self.problem)
        self.engine_file: EngineFile | None = None
        self.reader_warnings: tuple[str, ...] = ()
        self.file_name = ""
        self._remote = RemoteModel(session)
        self._running: StopSignal | None = None
        weakref.finalize(self, self._remote.release).atexit = False

    def readable(self) -> Problem:
        if self.engine_file is not None:
            raise refusal(
                Code.UNSUPPORTED,
                f"only the engine reads a .{self.engine_file.format} file, so the model can be"
                " solved but not inspected or changed; use .mps or .lp",
            )
        return self.problem

    def compacted(self) -> Problem:
        self.readable().compact()
        return self.problem

    def columns(self) -> Table[Var]:
        if self.engine_file is not None and self.problem.columns.count() == 0:
            raise no_result("the variables of this file are known only after a solve")
        return self.problem.columns

    def idle(self) -> "ModelState":
        self.life.require_idle()
        return self

    def copy(self) -> "ModelState":
        copy = ModelState(self.idle().session, self._envr, self.problem.name)
        if self.engine_file is None:
            copy.problem = self.problem.copy(copy.life)
        copy.starts = Starts(copy.problem)
        copy.starts.loaded = self.starts.loaded.copy()
        copy.engine_file, copy.reader_warnings = self.engine_file, self.reader_warnings
        copy.file_name = self.file_name
        copy.parameters.values = self.parameters.values.copy()
        copy.requested_attributes = self.requested_attributes.copy()
        return copy

    def load(self, fill: Callable[[Problem], object]) -> None:
        """Replaces the problem with a new one, unless filling that fails."""
        self.life.require_idle()
        edited, problem = self.life.edited, Problem(self.life, self.problem.name)
        try:
            fill(problem)
        finally:
            self.life.edited = edited
        for table in self.problem.tables():
            table.retire()
        self.problem, self.starts = problem, Starts(problem)
        self.engine_file, self.reader_warnings, self.file_name = None, (), ""
        self.reset()

    def reset(self) -> None:
        self.life.require_idle()
        self.life.results = NEVER_RUN
        self.starts.forget_solution()

    def _listed_name(self) -> str:
        """What the server's lists call the model. The engine's messages name a file by it too."""
        own = self.problem.name.strip() if self.engine_file is None else ""
        return (own or self.file_name)[:_MAX_LISTED_CHARS].encode(errors="replace").decode()

    def task(self, action: JobAction, prices: Sequence[Array] = (), warm: bool = False) -> Task:
        """If `warm`, the task itself carries what is left of the last solution."""
        order = JobOrder(
            action=action,
            parameters=parameter_set(self.parameters.values),
            attributes=sorted(self.requested_attributes),
            check_solution=True,
            file_name=self._listed_name(),
        )
        steered = action == SOLVE and self.listeners.steers
        if self.engine_file is not None:
            if steered:
                raise refusal(
                    Code.UNSUPPORTED,
                    f"a callback cannot steer the solve of a .{self.engine_file.format} file,"
                    " whose variables only the engine knows; use .mps or .lp",
                )
            order.file_format = self.engine_file.format
            return Task(order, self.engine_file.content)
        mip, relaxed = self.problem.is_mip(), action == JOB_ACTION_SOLVE_LP
        if steered and mip:
            order.callback_contexts = self.listeners.contexts
        arrays = pack(self.problem, with_cuts=not (mip and relaxed))
        columns, rows = arrays[Tag.COLUMN_LOWER].size, arrays[Tag.ROW_LOWER].size
        arrays |= self.starts.hints(rows, search=mip and not relaxed, from_last=warm)
        padded = map(_for_hidden_parts_too, prices, (columns, columns, rows, rows))
        return Task(order, Bundle(arrays | numbered(Tag.PENALTIES, padded)))

    def relax(self, *prices: Array) -> None:
        """At these prices for the columns' lower and upper bounds, and for those of the rows."""
        self.run(RELAX, prices)

    def run(self, action: JobAction, prices: Sequence[Array] = ()) -> None:
        self.life.require_idle()
        warm_start = self.engine_file is None and self.starts.server_has_it()
        is_solve = action in (SOLVE, JOB_ACTION_SOLVE_LP)
        task = self.task(action, prices, warm=is_solve and not warm_start)
        console = self.parameters.log_to_console()
        with (
            self.running() as stop,
            stopped_by_ctrl_c(stop),
            closing(RunMonitor(self.problem, self.listeners, console, stop)) as monitor,
        ):
            earlier = self.life.results, self.life.edited
            self.life.results = OUTDATED if self.life.is_outdated() else earlier[0].without(action)
            self.life.edited = False
            try:
                result = self._remote.run(task, warm_start, monitor, stop)
            except CoptError as error:
                if error.retcode == Code.SESSION_ENDED and not self.session.is_closed():
                    # No later solve could bring them back.
                    self.life.results, self.life.edited = earlier
                monitor.raise_failure()  # The program's own error is the one that it can mend.
                raise
            if self.reader_warnings:
                result = replace(result, warnings=self.reader_warnings + result.warnings)
            self.accept(action, result)
            monitor.finish(result.warnings)

    @contextmanager
    def running(self) -> Iterator[StopSignal]:
        """Freezes the model for a job that `interrupt` and `close` can stop."""
        self.life.require_idle()
        stop = self._running = StopSignal()
        self.life.solving = True
        try:
            yield stop
        except CoptError:
            # However the closing reached the job, the caller gets the one error for it.
            self.life.require_open()
            raise
        finally:
            self._running = None
            self.life.solving = False
            if self.life.closed:
                self._remote.release()  # While the job ran, its blobs were not yet the model's.

    def accept(self, action: JobAction, result: JobResult) -> None:
        if self.engine_file is None:
            mip = self.problem.is_mip()
        else:
            mip = result.attributes.get("ismip", 0) != 0
            self._learn_columns(result)
        for table in self.problem.tables():
            table.solved = table.layout()
        if action in (SOLVE, JOB_ACTION_SOLVE_LP):
            self.starts.learn(result, searched=action == SOLVE)
        self.life.results = self.life.results.adding(action, mip, result)

    def interrupt(self) -> None:
        if stop := self._running:
            stop.set()

    def close(self) -> None:
        self.life.closed = True
        self.interrupt()
        self._remote.release()

    def _learn_columns(self, result: JobResult) -> None:
        """Of an engine's file, only the columns' names and results can be read."""
        columns = self.problem.columns
        if columns.count() == 0:
            columns.numbers.clear()
            names = texts(result.arrays[Tag.COLUMN_NAMES])
            columns.extend(len(names), names)


def _for_hidden_parts_too(prices: Array, count: int) -> Array:
    return (
        np.pad(prices, (0, count - prices.size), constant_values=math.inf)
        if prices.size
        else prices
    )
