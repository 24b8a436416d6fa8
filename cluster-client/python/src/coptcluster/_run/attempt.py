"""One job in one server session: its uploads, and its events over any number of links."""

from functools import partial

from coptcluster._errors import Code, CoptError, refusal
from coptcluster._link.exchange import Exchange
from coptcluster._link.server_link import DismissedError, ServerLink
from coptcluster._link.stop import StopSignal
from coptcluster._run.best_solution import BestSolution
from coptcluster._run.blobs import Footprint, Held, send_blob
from coptcluster._run.dialogue import Dialogue
from coptcluster._run.job_stream import JobStream
from coptcluster._run.jobs import JobMonitor, JobResult, Task
from coptcluster._run.questions import packed_rows
from coptcluster._session.cluster_session import ClusterSession
from coptcluster._session.node_session import TOKEN_RETURNED, NodeSession
from coptcluster._session.stray_job import StrayJob, interrupt
from coptcluster._wire.bundle import EMPTY, Bundle, Tag
from coptcluster._wire.framing import CALLBACKS
from coptcluster._wire.messages import CallbackQuestion, Drop, Frame, Solve


class Attempt:
    def __init__(
        self,
        session: ClusterSession,
        footprint: Footprint,
        place: NodeSession,
        task: Task,
        monitor: JobMonitor,
        stop: StopSignal,
        dialogue: Dialogue,
        best: BestSolution,
        within_key: int,
    ) -> None:
        """`within_key` names the job whose callback starts this one, or is 0."""
        self.session_id = place.session_id
        self.node = place.opened.node
        self.stream = JobStream(task, place.engine, monitor, best)
        # How long the job has run, as far as the client knows.
        self.seconds = 0.0
        self._place = place
        self._clock = session.context.clock
        self._session = session
        self._footprint = footprint
        self._task = task
        # A job of the callback's may leave the session before a steered job's result has come.
        self._send_incumbents = (
            monitor.wants_incumbents or session.context.settings.failovers > 0 or task.is_steered
        )
        self._stop = stop
        self._dialogue = dialogue
        self._within_key = within_key
        # The blobs that the server may hold on this attempt's account.
        self._blobs: list[int] = []
        self._request: Solve | None = None
        self._start_time = 0.0

    @property
    def started(self) -> bool:
        return bool(self.stream.job_id)

    def follow(self, link: ServerLink) -> JobResult | None:
        """Starts the job or takes it up again on a new link. None if stopped while uploading."""
        result = None
        try:
            result = self._start_or_resume(link)
            return result
        except CoptError:
            if not self.started:
                self._request = None  # It was refused, so there is no job.
            raise
        finally:
            if result is not None:
                self.seconds = result.seconds
            elif self.started:
                self.seconds = self._clock.now() - self._start_time
            if link.loss is None:
                self._settle(link, result)

    def as_stray(self) -> StrayJob | None:
        """The job, if it may still be running."""
        if self._request is None or self.stream.ended:
            return None
        self.stream.mark_place(self._request)
        return StrayJob(self.session_id, self._request, [*self._blobs, self._dialogue.blob_id])

    def _start_or_resume(self, link: ServerLink) -> JobResult | None:
        if self._task.is_steered and CALLBACKS not in link.capabilities:
            # It would ignore the callback, and return a solution that breaks lazy constraints.
            raise refusal(
                Code.UNSUPPORTED,
                f"cluster server {self._place.address} is too old for a callback that steers the"
                " search; upgrade it, or ask only for COPT.CBCONTEXT_INCUMBENT",
            )
        if self._request is not None:
            try:
                return self._await(link, self._request)
            except CoptError as error:
                # Otherwise the cut took part of the upload with it, so the job never began.
                if error.retcode != Code.NOT_FOUND or self.started:
                    raise
        self._request = None
        self._stop_strays(link)
        self._request = self._upload(link)
        return None if self._request is None else self._await(link, self._request)

    def _settle(self, link: ServerLink, result: JobResult | None) -> None:
        """Keeps what the next run can build on, and lets the server forget the rest."""
        request, model = self._request, self._task.model
        kept = Held()
        if request is not None and self.started:
            kept = self._footprint.held = Held(
                self.session_id,
                request.model_id,
                model if isinstance(model, Bundle) else None,
                request.keep_id if result and result.can_warm_start else 0,
            )
        drop = Drop(
            blob_ids={*self._blobs, self._dialogue.blob_id} - {0, kept.model_id, kept.solution_id},
            finished_key=request.retry_key if request and self.stream.ended else 0,
        )
        link.enqueue(Frame(drop=drop))
        self._blobs = []

    def _stop_strays(self, link: ServerLink) -> None:
        strays = self._session.strays
        while strays:
            if strays[0].session_id == self.session_id:
                strays[0].stop(link)
                if strays[0].ended_session:
                    self._session.give_way(self._place.session_id)
                    raise DismissedError(TOKEN_RETURNED)
            del strays[0]

    def _upload(self, link: ServerLink) -> Solve | None:
        held = (
            self._footprint.held if self._footprint.held.session_id == self.session_id else Held()
        )
        # Until this job has begun, nobody can say which blobs the server has.
        self._footprint.held = Held()
        if self._blobs:
            link.enqueue(Frame(drop=Drop(blob_ids=self._blobs)))
        self._blobs = [held.model_id, held.solution_id]
        solve = Solve(
            retry_key=next(self._session.ids),
            order=self._task.order,
            send_incumbents=self._send_incumbents,
            model_id=self._new_blob(),
            keep_id=self._new_blob(),
            within_key=self._within_key,
        )
        whole = send_blob(link, solve.model_id, self._task.model, held, self._stop)
        start = self._task.start or self._footprint.last_solution
        if self._task.lazy_rows:
            rows = packed_rows(Tag.CALLBACK_LAZY_ROWS, self._task.lazy_rows)
            start = Bundle((start or EMPTY).arrays | rows)
        if start is not None and start is self._footprint.last_solution and held.solution_id:
            solve.start_id = held.solution_id
        elif start is not None and whole:
            solve.start_id = self._new_blob()
            whole = send_blob(link, solve.start_id, start, Held(), self._stop)
        return solve if whole else None

    def _new_blob(self) -> int:
        self._blobs.append(next(self._session.ids))
        return self._blobs[-1]

    def _await(self, link: ServerLink, solve: Solve) -> JobResult:
        stop_job = partial(interrupt, link, solve)
        self.stream.mark_place(solve)
        try:
            with link.ask(Frame(solve=solve)) as exchange, self._stop.calling(stop_job):
                return self._read(link, solve, exchange)
        except OSError:
            raise
        except CoptError:
            if self.started and not self.stream.ended:
                stop_job()  # Its events cannot be read, and the session may be kept for days.
            raise
        except BaseException:
            stop_job()  # As after a second Ctrl-C: nobody is left to take the result.
            raise

    def _read(self, link: ServerLink, solve: Solve, exchange: Exchange) -> JobResult:
        frame = exchange.next()
        if not self.started:
            self._start_time = self._clock.now()
        try:
            while (result := self.stream.take(frame, exchange)) is None:
                if frame.HasField("callback_question"):
                    self._answer(link, solve, frame.callback_question, exchange)
                frame = exchange.next()
            return result
        finally:
            self.stream.news += exchange.heard_heartbeat

    def _answer(
        self, link: ServerLink, solve: Solve, question: CallbackQuestion, exchange: Exchange
    ) -> None:
        self.stream.news += self._dialogue.take(question, exchange, link, solve.retry_key)
        if link.loss is None:
            # The search must not go on beside a job that the callback has left behind.
            self._stop_strays(link)
            self._dialogue.answer(question.number, link, solve.retry_key)
