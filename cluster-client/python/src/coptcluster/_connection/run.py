"""Sees one task through to its result, across cut links and, a few times, across dead nodes."""

from contextlib import nullcontext
from dataclasses import replace

from coptcluster._connection.attempt import Attempt, Footprint, Held
from coptcluster._connection.carryover import Carryover
from coptcluster._connection.jobs import JobMonitor, JobResult, Task
from coptcluster._connection.link import DismissedError
from coptcluster._connection.seat import Seat
from coptcluster._connection.session import Session, require_no_fault
from coptcluster._connection.stop import StopSignal
from coptcluster._constants import COPT
from coptcluster._errors import Code, CoptError, describe, refusal
from coptcluster._wire.messages import JOB_ACTION_WRITE, Failure

# Links that may be lost in a row with no news of the job, so that a bad path cannot loop.
_MAX_FRUITLESS_LINKS = 20
_HEALTHY_SECONDS = 60


def _saves_results(task: Task) -> bool:
    """Only a server can write files, and a revoked session's best solution must not be lost."""
    return task.order.action == JOB_ACTION_WRITE


class RemoteModel:
    """A model's place on the server. Each run sends only what differs from the last."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._footprint = Footprint()

    def run(self, task: Task, warm_start: bool, monitor: JobMonitor, stop: StopSignal) -> JobResult:
        if not warm_start:
            self._footprint.last_solution = None
        run = _Run(self._session, self._footprint, task, monitor, stop)
        with self._session.turn(stop) as granted:
            revocation = self._session.revocation
            if revocation and not _saves_results(task):
                raise refusal(Code.SESSION_ENDED, revocation)
            with self._session.passing_token() if revocation and granted else nullcontext():
                result = run.complete() if granted else run.stopped_early()
        if result.can_warm_start:
            self._footprint.last_solution = result.arrays
        return result

    def release(self) -> None:
        """Frees what the server holds, without waiting."""
        held, self._footprint.held = self._footprint.held, Held()
        self._session.drop(held.session_id, [held.model_id, held.solution_id])


class _Run:
    def __init__(
        self,
        session: Session,
        footprint: Footprint,
        task: Task,
        monitor: JobMonitor,
        stop: StopSignal,
    ) -> None:
        self._session = session
        self._footprint = footprint
        self._monitor = monitor
        self._stop = stop
        self._carryover = Carryover(task)
        self._saves_results = _saves_results(task)
        self._attempt: Attempt | None = None
        # The latest attempt that began and was lost.
        self._lost: Attempt | None = None
        self._seconds_at_loss = 0.0
        self._fruitless_links = 0
        # What a node gave as it shut down, which stands if no other node takes the task.
        self._leaving_result: JobResult | None = None

    def complete(self) -> JobResult:
        while True:
            try:
                seat = self._session.seat(self._may_move(), self._stop)
            except CoptError as error:
                return self._give_up(error.retcode, error.message)
            attempt = self._attempt_at(seat)
            heard = attempt.stream.last_sequence
            ending = None
            try:
                ending = attempt.follow(seat.link)
            except OSError as lost:
                require_no_fault(lost)
                self._seconds_at_loss = attempt.seconds()
                news = attempt.stream.last_sequence > heard or attempt.seconds() > _HEALTHY_SECONDS
                self._fruitless_links = 0 if news else self._fruitless_links + 1
                fault = f"lost the connection to {seat.address} ({describe(lost)})"
                if self._fruitless_links > _MAX_FRUITLESS_LINKS:
                    return self._give_up(Code.CONNECTION_LOST, f"{fault} too many times")
                self._session.require_open()
                if attempt.started or not isinstance(lost, DismissedError):
                    self._session.notices.warning(fault)
                continue
            finally:
                if seat.link.loss is None:
                    attempt.settle(seat.link, ending)
            if ending is None:
                return self.stopped_early()
            if not ending.node_leaving or not self._may_move() or self._stop.raised:
                return self._result(ending)
            self._session.notices.warning(f"cluster server {seat.address} is shutting down")
            self._seconds_at_loss = attempt.seconds()
            self._leaving_result = self._result(ending)
            leaving = Failure(code=Code.SHUTTING_DOWN, message="the server is shutting down")
            seat.link.close(DismissedError(leaving))

    def stopped_early(self) -> JobResult:
        """The result of a run that was stopped while no server could be told."""
        return self._unfinished(COPT.INTERRUPTED, "client")

    def _may_move(self) -> bool:
        """A begun job moves only so often, lest a model that kills its host visit them all."""
        if self._session.revocation and not self._saves_results:
            return False
        begun = self._attempt is not None and self._attempt.started
        return not begun or len(self._carryover.lost_nodes) < self._session.settings.failovers

    def _attempt_at(self, seat: Seat) -> Attempt:
        lost = self._attempt
        if lost is not None and lost.session_id == seat.session_id:
            return lost
        if lost is not None and lost.started:
            self._carryover.add(lost.node, self._seconds_at_loss, lost.stream.incumbent)
            self._lost = lost
            move = self._carryover.describe_move(seat.opened.node)
            self._session.notices.warning(
                f"job {lost.stream.job_id} was lost with {lost.node}; {move}"
            )
        self._leaving_result = None
        self._seconds_at_loss = 0
        task = self._carryover.next_task()
        self._attempt = Attempt(
            self._session, self._footprint, seat, task, self._monitor, self._stop
        )
        return self._attempt

    def _give_up(self, code: int, message: str) -> JobResult:
        """Hours of search are worth more than an error, so a known solution is returned."""
        if self._leaving_result is not None:
            return self._leaving_result
        if code == Code.CANCELLED and self._stop.raised:
            return self.stopped_early()
        begun = self._latest_begun()
        if begun is None or code == Code.SESSION_ENDED:
            raise refusal(code, message) from None
        attach = f"'copt_cmd attach {begun.stream.job_id}'"
        cause = f"{message}\nif the server lives, {attach} may still get the result"
        best = self._unfinished(COPT.UNFINISHED, "loss of the server", cause.replace("\n", "; "))
        if self._session.settings.failovers == 0 or not best.has_solution:
            raise refusal(code, cause) from None
        return best

    def _unfinished(self, status: int, stopped_by: str, *warnings: str) -> JobResult:
        result = JobResult(status, self._seconds_at_loss, stopped_by=stopped_by, warnings=warnings)
        if self._attempt is not None:
            result = replace(result, bound=self._attempt.stream.bound)
            if known := self._attempt.stream.incumbent:
                result = known.put_in(result)
        return self._result(result)

    def _result(self, ending: JobResult) -> JobResult:
        ending = replace(ending, engine=ending.engine or self._session.engine)
        named = self._latest_begun()
        if named is None:
            return replace(ending, node=self._session.node)
        job, attempts = named.stream.job_id, int(named is self._attempt)
        return self._carryover.merge(replace(ending, job=job, node=named.node, attempts=attempts))

    def _latest_begun(self) -> Attempt | None:
        return self._attempt if self._attempt and self._attempt.started else self._lost
