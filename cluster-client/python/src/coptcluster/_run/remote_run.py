"""Sees one task through to its result, by the rules of "Recovery" in docs/protocol.md."""

from dataclasses import replace

from coptcluster._constants import COPT
from coptcluster._errors import Code, CoptError, describe, refusal
from coptcluster._link.retry_budget import RetryBudget
from coptcluster._link.server_link import DismissedError, require_no_fault
from coptcluster._link.stop import StopSignal
from coptcluster._run.attempt import Attempt
from coptcluster._run.best_solution import BestSolution
from coptcluster._run.blobs import Footprint
from coptcluster._run.carryover import Carryover, Setback
from coptcluster._run.dialogue import Dialogue, Steering
from coptcluster._run.jobs import JobMonitor, JobResult, Task
from coptcluster._run.next_step import Disruption, NextStep, Situation
from coptcluster._session.cluster_session import ClusterSession
from coptcluster._session.node_session import NodeSession
from coptcluster._session.turns import WaitingJob
from coptcluster._wire.messages import STOP_KIND_ABSENCE, STOP_KIND_SHUTDOWN


class RemoteRun:
    def __init__(
        self,
        session: ClusterSession,
        footprint: Footprint,
        task: Task,
        monitor: JobMonitor,
        stop: StopSignal,
        within: WaitingJob | None = None,
    ) -> None:
        """`within` is the job whose callback is running, if this one borrows its token."""
        self._session = session
        self._context = session.context
        self._footprint = footprint
        self._monitor = monitor
        self._stop = stop
        self._within = within
        self._steering = Steering(monitor, stop, task.feasibility_tolerance)
        self._saves_results = task.saves_results
        self._is_steered = task.is_steered
        # Nobody else can answer a job's questions, or use what a callback has asked for.
        self._may_be_attached = not self._is_steered and within is None
        self._carryover = Carryover(task, BestSolution(task.direction, self._steering.cuts_off))
        self._retries = RetryBudget()
        self._attempt: Attempt | None = None
        # Set when the attempt has ended and another is to follow.
        self._disruption: Disruption | None = None
        # The latest of the earlier attempts.
        self._setback: Setback | None = None
        # What a node gave as it shut down, which stands if no other node takes the task.
        self._leaving_result: JobResult | None = None
        self._told_of_attach = False

    def complete(self) -> JobResult:
        try:
            while (result := self._use_next_link()) is None:
                pass
            return result
        finally:
            if self._attempt is not None and (stray := self._attempt.as_stray()):
                self._session.strays.append(replace(stray, may_be_attached=self._told_of_attach))

    def stopped_early(self) -> JobResult:
        """The result of a run that was stopped while no server could be told."""
        return self._unfinished(COPT.INTERRUPTED, "client")

    def _use_next_link(self) -> JobResult | None:
        """Like the methods that it calls, it returns None if the run goes on."""
        try:
            place = self._session.connected(self._may_move(), self._stop)
        except CoptError as error:
            if self._is_stopped() and self._attempt is not None:
                # Its node cannot be told to stop, and would solve on for hours.
                self._session.give_way(self._attempt.session_id)
            return self._give_up(error.retcode, error.message)
        if self._attempt and self._attempt.session_id != place.session_id and not self._may_move():
            # A job of the callback's has taken the session to another node.
            return self._give_up(Code.CONNECTION_LOST, f"lost cluster server {self._attempt.node}")
        attempt = self._attempt_at(place)
        self._steering.may_fail_over = self._is_steered and self._may_fail_over()
        news = attempt.stream.news
        try:
            ending = attempt.follow(place.link)
        except OSError as lost:
            return self._after_loss(place, attempt, lost, attempt.stream.news > news)
        except CoptError as failure:
            return self._after_failure(failure)
        return self.stopped_early() if ending is None else self._after_result(place, ending)

    def _after_loss(
        self, place: NodeSession, attempt: Attempt, lost: OSError, news: bool
    ) -> JobResult | None:
        try:
            require_no_fault(lost)
        except CoptError as failure:
            return self._after_failure(failure)
        if self._within and isinstance(lost, DismissedError) and lost.ends_session:
            self._within.note_stop(place.session_id, STOP_KIND_ABSENCE)
        fault = f"lost the connection to {place.address} ({describe(lost)})"
        pause = self._retries.after_loss(news, self._stop.raised)
        if pause is None:
            return self._give_up(Code.CONNECTION_LOST, f"{fault} too many times")
        if attempt.started or not isinstance(lost, DismissedError):
            self._context.notices.warning(fault)
        self._session.pause(pause, self._stop)
        return None

    def _after_failure(self, failure: CoptError) -> JobResult | None:
        crashed = failure.retcode == Code.ENGINE_CRASHED and self._attempt_has_begun()
        crashed &= not self._is_session_over()
        disruption = Disruption.CRASH if crashed else Disruption.FAILURE
        step = NextStep.after(disruption, self._situation())
        if step is NextStep.SOLVE_ON:
            self._context.notices.warning(failure.message.replace("\n", "; "))
            self._disruption = disruption
            return None
        if step is NextStep.FAIL:
            raise failure
        return self._unfinished(COPT.UNFINISHED, "a failure of the job", failure.message)

    def _after_result(self, place: NodeSession, ending: JobResult) -> JobResult | None:
        result, disruption = self._result(ending), ending.disruption
        if disruption is None:
            return result
        step = NextStep.after(disruption, self._situation())
        solves_on = step is NextStep.SOLVE_ON and not self._is_session_over()
        if solves_on or disruption is Disruption.ABSENCE:
            self._leave(place, disruption)
        if not solves_on:
            return result
        if disruption is Disruption.NODE_LEAVING:
            self._context.notices.warning(f"cluster server {place.address} is shutting down")
            self._leaving_result = result
        self._disruption = disruption
        return None

    def _leave(self, place: NodeSession, disruption: Disruption) -> None:
        self._session.give_way(place.session_id)
        if self._within:
            kind = STOP_KIND_ABSENCE if disruption is Disruption.ABSENCE else STOP_KIND_SHUTDOWN
            self._within.note_stop(place.session_id, kind)

    def _give_up(self, code: int, message: str) -> JobResult:
        if self._leaving_result is not None:
            return self._leaving_result
        if self._is_stopped() and code != Code.SESSION_ENDED:
            return self.stopped_early()
        attempt = None if code == Code.SESSION_ENDED or self._session.is_closed() else self._attempt
        if self._may_be_attached and attempt and attempt.started and not attempt.stream.ended:
            self._told_of_attach = True
            attach = f"'copt_cmd attach {attempt.stream.job_id}'"
            message += f"\nif the server lives, {attach} may still get the result"
        if NextStep.giving_up(self._situation()) is NextStep.FAIL:
            raise refusal(code, message) from None
        return self._unfinished(COPT.UNFINISHED, "loss of the server", message)

    def _may_move(self) -> bool:
        if self._is_session_over():
            return False
        if self._within is not None and not self._within.may_move:
            return False
        if self._disruption is not None or not self._attempt_has_begun():
            return True
        return self._may_fail_over()

    def _is_stopped(self) -> bool:
        return self._stop.raised or self._steering.interrupted

    def _may_fail_over(self) -> bool:
        return NextStep.after(self._steering.loss, self._situation()) is NextStep.SOLVE_ON

    def _is_session_over(self) -> bool:
        revoked = bool(self._session.revocation) and not self._saves_results
        return revoked or self._session.is_closed()

    def _attempt_has_begun(self) -> bool:
        return self._attempt is not None and self._attempt.started

    def _situation(self) -> Situation:
        found = self._attempt is not None and self._attempt.stream.best.kept is not None
        return Situation(
            allowed_failovers=self._context.settings.failovers,
            failovers=self._carryover.failovers,
            stops=self._carryover.stops,
            has_solution=found or self._carryover.has_solution,
            stopped=self._is_stopped(),
            # A job inside a callback is worth as much, since the outer solve hangs on it.
            has_lazy_rows=bool(self._steering.lazy_rows) or self._within is not None,
        )

    def _attempt_at(self, place: NodeSession) -> Attempt:
        last = self._attempt
        if last is not None and last.session_id == place.session_id and self._disruption is None:
            return last
        if last is not None and last.started:
            setback = self._setback = Setback(
                self._disruption or self._steering.loss,
                last.stream.job_id,
                last.node,
                last.seconds,
                last.stream.best.kept,
            )
            self._carryover.add(setback)
            self._context.notices.warning(
                f"{setback}; {self._carryover.describe_next(place.opened.node)}"
            )
        self._disruption = self._leaving_result = None
        self._steering.loss = Disruption.NODE_LOST
        task = self._carryover.next_task()
        if self._steering.lazy_rows:
            task = replace(task, lazy_rows=tuple(self._steering.lazy_rows))
        dialogue = Dialogue(self._session, place.session_id, self._steering)
        key = self._within.key_in(place.session_id) if self._within else 0
        best = BestSolution(task.direction, self._steering.cuts_off)
        self._attempt = Attempt(
            self._session,
            self._footprint,
            place,
            task,
            self._monitor,
            self._stop,
            dialogue,
            best,
            key,
        )
        return self._attempt

    def _unfinished(self, status: int, stopped_by: str, *causes: str) -> JobResult:
        warnings = tuple(cause.replace("\n", "; ") for cause in causes)
        result = JobResult(status, stopped_by=stopped_by, warnings=warnings)
        if self._attempt is not None:
            result = replace(
                result, seconds=self._attempt.seconds, bound=self._attempt.stream.bound
            )
            if known := self._attempt.stream.best.kept:
                result = replace(known.put_in(result), direction=known.direction)
        return self._result(result)

    def _result(self, ending: JobResult) -> JobResult:
        if not ending.engine:
            ending = replace(ending, engine=self._session.engine)
        if self._attempt is not None and self._attempt.started:
            job, node = self._attempt.stream.job_id, self._attempt.node
            ending = replace(ending, job=job, node=node, attempts=1)
        elif self._setback is not None:
            ending = replace(ending, job=self._setback.job, node=self._setback.node)
        else:
            ending = replace(ending, node=self._session.node)
        return self._carryover.merge(ending)
