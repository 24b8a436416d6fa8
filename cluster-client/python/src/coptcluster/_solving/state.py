"""One model's life. For one thread at a time, but for `interrupt` and `close`."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

from coptcluster._errors import Code, CoptError, refusal
from coptcluster._link.stop import StopSignal, stopped_by_ctrl_c
from coptcluster._modelling.packing import pack, pack_names
from coptcluster._modelling.problem import Problem
from coptcluster._modelling.results import NEVER_RUN, SOLVE, Life
from coptcluster._run.jobs import JobResult, Task
from coptcluster._run.remote_model import RemoteModel
from coptcluster._session.cluster_session import ClusterSession
from coptcluster._solving.callbacks import Listeners, RunMonitor
from coptcluster._solving.parameters import Parameters, parameter_set
from coptcluster._solving.starts import Starts
from coptcluster._wire.bundle import Array, Bundle, Tag, texts
from coptcluster._wire.messages import JobAction, JobOrder


class EngineFile(NamedTuple):
    """A file that only the engine can read."""

    content: bytes
    format: str


class ModelState:
    def __init__(self, session: ClusterSession, name: str) -> None:
        session.require_open()
        self.session = session
        self.life = Life(session.is_closed)
        self.parameters = Parameters(session)
        self.listeners = Listeners()
        self.requested_attributes: set[str] = set()
        self.problem = Problem(self.life, name)
        self.starts = Starts(self.problem)
        self.engine_file: EngineFile | None = None
        self.reader_warnings: tuple[str, ...] = ()
        self._remote = RemoteModel(session)
        # The layout that the last solution belongs to, which is then a start for the next solve.
        self._solved_layout: int | None = None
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

    def load(self, fill: Callable[[Problem], object]) -> None:
        """Replaces the problem with a new one, unless filling that fails."""
        self.life.require_idle()
        results, problem = self.life.results, Problem(self.life, self.problem.name)
        try:
            fill(problem)
        finally:
            self.life.results = results
        for table in self.problem.tables():
            table.retire()
        self.problem, self.starts = problem, Starts(problem)
        self.engine_file, self.reader_warnings = None, ()
        self.reset()

    def reset(self) -> None:
        self.life.require_idle()
        self.life.results = NEVER_RUN
        self._solved_layout = None

    def task(self, action: JobAction, extra: Mapping[int, Array]) -> Task:
        order = JobOrder(
            action=action,
            parameters=parameter_set(self.parameters.values),
            attributes=sorted(self.requested_attributes),
            check_solution=True,
        )
        if self.engine_file is not None:
            order.file_format = self.engine_file.format
            return Task(order, self.engine_file.content)
        arrays = pack(self.problem) | pack_names(self.problem) | self.starts.pack()
        return Task(order, Bundle(arrays | dict(extra)))

    def run(self, action: JobAction, extra: Mapping[int, Array] | None = None) -> None:
        self.life.require_idle()
        task = self.task(action, extra or {})
        warm_start = self._solved_layout == self.life.layout and self.engine_file is None
        console = self.parameters.log_to_console()
        with (
            self.running() as stop,
            stopped_by_ctrl_c(stop),
            closing(RunMonitor(self.problem, self.listeners, console, stop)) as monitor,
        ):
            earlier, self.life.results = self.life.results, self.life.results.without(action)
            try:
                result = self._remote.run(task, warm_start, monitor, stop)
            except CoptError as error:
                if error.retcode == Code.SESSION_ENDED and not self.session.is_closed():
                    self.life.results = earlier  # No later solve could bring them back.
                raise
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
        if result.has_solution:
            self._solved_layout = self.life.layout
            self.starts.drop_basis()
            if action == SOLVE:
                self.starts.loaded.clear()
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
            columns.extend(texts(result.arrays[Tag.COLUMN_NAMES]))
