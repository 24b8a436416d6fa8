"""A cluster with no socket, thread or real time. It moves only while its client waits."""

import heapq
import itertools
import math
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from coptcluster import COPT
from coptcluster._errors import Code
from coptcluster._link.context import ClientContext
from coptcluster._link.server_link import DismissedError, ServerLink
from coptcluster._settings.client import find_settings
from coptcluster._wire import messages, uploads
from coptcluster._wire.bundle import Bundle, Tag
from coptcluster._wire.messages import Frame, JobEvent

CHUNK_BYTES = 64
_MAX_SECONDS = 100_000
_MAX_FRAMES = 20_000


class FakeClock:
    def __init__(self):
        self._now = 0.0
        self._due = []
        self._order = itertools.count()

    def now(self):
        return self._now

    def pause(self, seconds, stop=None):
        end = self._now + seconds
        assert end < _MAX_SECONDS, "the client waits for ever"
        while self._due and self._due[0][0] <= end and not (stop and stop.raised):
            when, _, step = heapq.heappop(self._due)
            self._now = max(self._now, when)
            if (again := step()) is not None:
                self.after(again, step)
        if not (stop and stop.raised):
            self._now = max(self._now, end)

    def repeat(self, name, first_pause_seconds, step):
        self.after(first_pause_seconds, step)

    def after(self, seconds, step):
        heapq.heappush(self._due, (self._now + seconds, next(self._order), step))

    def is_idle(self):
        return not self._due


class Event(NamedTuple):
    """What a job sends when it has run for so many seconds."""

    second: float
    event: JobEvent
    data: bytes = b""


class Ask(NamedTuple):
    """A question. What follows it in a script waits for its answer."""

    second: float
    question: messages.CallbackQuestion
    data: bytes


def solution(objective, size=20):
    """Each value is the objective, which tells whose solution it is."""
    return b"".join(uploads.chunks(Bundle({Tag.VALUES: np.full(size, float(objective))})))


def log(second, line):
    return Event(second, JobEvent(log={"lines": [line]}))


def incumbent(second, objective, direction=1, engine="scip:1"):
    figures = {"objective": objective, "bound": math.nan, "direction": direction}
    return Event(second, JobEvent(incumbent=figures, engine=engine), solution(objective))


def result(second, status, objective=math.nan, bound=math.nan, size=20, direction=1, **more):
    figures = {"seconds": second, "objective": objective, "bound": bound, "direction": direction}
    event = JobEvent(result={"status": status, "figures": figures, **more})
    return Event(second, event, b"" if math.isnan(objective) else solution(objective, size))


def ask(second, objective, context=COPT.CBCONTEXT_MIPSOL, best=math.nan, is_new_best=True):
    arrays = {Tag.VALUES: np.full(20, float(objective))}
    if is_new_best and not math.isnan(best):
        arrays[Tag.INCUMBENT_VALUES] = np.full(20, float(best))
    figures = {"objective": best, "bound": math.nan}
    question = messages.CallbackQuestion(context=context, objective=objective, figures=figures)
    return Ask(second, question, b"".join(uploads.chunks(Bundle(arrays))))


def absence(second, objective=math.nan):
    return result(second, COPT.INTERRUPTED, objective, stop_kind=messages.STOP_KIND_ABSENCE)


def shutdown(second, objective=math.nan):
    kind = messages.STOP_KIND_SHUTDOWN
    return result(second, COPT.INTERRUPTED, objective, stop_kind=kind, node_leaving=True)


def failure(second, code, message="it broke"):
    return Event(second, JobEvent(failure={"code": code, "message": message}))


@dataclass
class Job:
    id: str
    solve: messages.Solve
    start: bytes | None
    began: float
    # One that has no end runs until it is interrupted.
    events: list[Event | Ask]
    answers: list[Bundle] = field(default_factory=list)

    def due(self, now):
        return [each for each in self._reached(now) if isinstance(each, Event)]

    def open_question(self, now):
        asked = [each for each in self._reached(now) if isinstance(each, Ask)]
        return asked[-1] if len(asked) > len(self.answers) else None

    def _reached(self, now):
        asked = 0
        for each in self.events:
            if self.began + each.second <= now:
                yield each
            asked += isinstance(each, Ask)
            if asked > len(self.answers):
                return

    def has_ended(self, now):
        return any(each.event.WhichOneof("kind") in ("result", "failure") for each in self.due(now))

    def interrupt(self, now):
        if not self.has_ended(now):
            self.events = self.due(now)
            found = [each.event.incumbent.objective for each in self.events if each.data]
            best = found[-1] if found else math.nan
            self.events.append(result(0, COPT.INTERRUPTED, best, stopped_by="client"))


@dataclass
class Session:
    id: str
    blobs: dict = field(default_factory=dict)
    job: Job | None = None
    # The latest of those that the job's callback has started.
    inner: Job | None = None
    # If so, it only hands out the results that it has.
    ended: bool = False

    def job_with(self, key):
        jobs = filter(None, (self.job, self.inner))
        return next((job for job in jobs if job.solve.retry_key == key), None)


@dataclass
class Following:
    """A Solve that is being answered."""

    request: Frame
    job: Job
    # The number of the last question that was sent for it.
    asked: int = 0


class FakeNode:
    def __init__(self, cluster, name):
        self.cluster = cluster
        self.name = name
        # Or "silent", or "closed".
        self.state = "up"
        # As release 0.1.0 does not.
        self.resumes_data = True
        self.capabilities = ["callbacks"]
        # The code with which it refuses new sessions, if it does.
        self.refusal = None
        self.tokens = math.inf
        # If so, a request for a session gets a place in a queue that never moves.
        self.queues = False
        # Called when it is offered idle sessions, before it answers.
        self.when_offered = lambda: None
        self.sessions = {}
        self.links = []
        self.dialled_at = []

    def fail(self, state, seconds=math.inf, forget=False):
        """Resets each link, and is out of reach for that long. A restart makes it `forget`."""
        self.state = state
        if forget:
            self.sessions.clear()
        for link in self.links:
            link.cut()
        if seconds < math.inf:
            self.cluster.clock.after(seconds, lambda: setattr(self, "state", "up"))


class FakeLink(ServerLink):
    """Both ends of a connection. The server hears a frame at once, and the client when it waits."""

    def __init__(self, node):
        super().__init__(node.capabilities)
        self._node = node
        self._cluster = node.cluster
        self._clock = node.cluster.clock
        self._answers = deque()
        self._data_bytes = 0
        self._session = None
        # By whether the job is within another.
        self._following = {}

    def ask(self, request):
        exchange = super().ask(request)
        exchange.poll = partial(self._poll, exchange.poll)
        return exchange

    def enqueue(self, frame):
        if self.loss is None and self._passes():
            frame = Frame.FromString(frame.SerializeToString())
            self._cluster.heard.append((self._node.name, frame))
            kind = frame.WhichOneof("body")
            for answer in getattr(self, f"_on_{kind}")(getattr(frame, kind), frame) or ():
                answer.request_id = frame.request_id
                self._answers.append(answer)

    def has_room(self):
        self._require_live()
        return True

    def await_end(self, seconds=None):
        while self.loss is None:
            self._step()

    def refuse(self, code):
        """Fails the requests that wait for an answer."""
        for exchange in self._exchanges.values():
            exchange.deliver(*_refused(code))

    def cut(self):
        self.close(ConnectionResetError(104, "Connection reset by peer"))

    def _wake(self):
        if self.loss is not None:
            self._fail_exchanges(self.loss)

    def _poll(self, poll, seconds=None):
        if (frame := poll(0)) is None:
            self._step()
        return frame

    def _step(self):
        if not self._answers:
            self._send_next_event()
        if not self._answers:
            self._clock.pause(1)
            self._send_next_event()
        frame = self._answers.popleft() if self._answers else Frame(heartbeat={})
        self._data_bytes += len(frame.data.data) + len(frame.job_event.data)
        if self._data_bytes > self._cluster.gateway_bytes:
            self.cut()
        if self.loss is None and self._passes():
            self._sort(frame)

    def _passes(self):
        cluster = self._cluster
        cluster.frames += 1
        assert cluster.frames < _MAX_FRAMES, "the client tries for ever"
        if cluster.frames in cluster.cuts:
            self.cut()
        return self.loss is None

    def _send_next_event(self):
        for following in self._following.values():
            self._send_next_of(following)

    def _send_next_of(self, following):
        request, job, now = following.request, following.job, self._clock.now()
        solve, due = request.solve, job.due(now)
        if solve.after_sequence < len(due):
            _, event, data = due[solve.after_sequence]
            solve.after_sequence += 1
            resumes = self._node.resumes_data and solve.partial_sequence == solve.after_sequence
            offset = solve.partial_bytes if resumes else 0
            first = Frame(request_id=request.request_id, job_event=event)
            first.job_event.sequence = solve.after_sequence
            first.job_event.data_size, first.job_event.data_offset = len(data), offset
            first.job_event.data = data[offset : offset + CHUNK_BYTES]
            self._answers += [first, *_data(data[offset + CHUNK_BYTES :], request.request_id)]
        elif (asking := job.open_question(now)) and following.asked <= len(job.answers):
            first = Frame(request_id=request.request_id, callback_question=asking.question)
            question, data = first.callback_question, asking.data
            question.number = following.asked = len(job.answers) + 1
            question.data_size, question.data = len(data), data[:CHUNK_BYTES]
            self._answers += [first, *_data(data[CHUNK_BYTES:], request.request_id)]

    def _on_open_session(self, request, _):
        if self._node.refusal:
            return _refused(self._node.refusal)
        if request.lenders:
            self._node.when_offered()
            self._dismiss(request.lenders[0].session_id)
        elif self._node.queues:
            return [Frame(queued={"place": 1, "queue_size": 1})]
        if len(self._node.sessions) >= self._node.tokens:
            return _refused(Code.NO_TOKEN)
        session = Session(f"s{next(self._cluster.ids)}")
        self._node.sessions[session.id] = session
        return self._enter(session)

    def _dismiss(self, session_id):
        session = self._node.sessions.pop(session_id)
        for link in self._node.links:
            if link._session is session:
                link.close(DismissedError(_refused(Code.SESSION_ENDED)[0].failure))

    def _on_resume_session(self, request, _):
        session = self._node.sessions.get(request.session_id)
        return self._enter(session) if session else _refused(Code.SESSION_ENDED)

    def _enter(self, session):
        self._session = session
        opened = {"session_id": session.id, "node": self._node.name}
        return [Frame(session_opened={**opened, "engine": "highs", "engine_version": "1"})]

    def _on_close_session(self, *_):
        self._following = {}
        if self._session:
            self._node.sessions.pop(self._session.id, None)
        return [Frame(done={})]

    def _on_upload(self, upload, _):
        blobs = self._session.blobs
        _, blob = blobs.setdefault(upload.blob_id, (upload.size, bytearray()))
        _, base = blobs.get(upload.base_id, (0, b""))
        for piece in upload.pieces:
            blob += base[piece.copy_offset :][: piece.copy_length] + piece.data

    def _on_drop(self, drop, _):
        for blob_id in drop.blob_ids:
            self._session.blobs.pop(blob_id, None)

    def _on_solve(self, solve, frame):
        session, now = self._session, self._clock.now()
        if (job := session.job_with(solve.retry_key)) is None:
            if session.ended:
                return self.close(DismissedError(_refused(Code.SESSION_ENDED)[0].failure))
            for other in filter(None, (session.job, session.inner)):
                lends = other.solve.retry_key == solve.within_key and other.open_question(now)
                assert lends or other.has_ended(now), "one job at a time"
            whole = {key: blob for key, (size, blob) in session.blobs.items() if len(blob) == size}
            if not {solve.model_id, solve.start_id} - {0} <= whole.keys():
                return _refused(Code.NOT_FOUND)
            jobs = self._cluster.jobs
            assert len(jobs) < len(self._cluster.scripts), "a job too many"
            events = list(self._cluster.scripts[len(jobs)])
            job = Job(f"j{len(jobs) + 1}", solve, whole.get(solve.start_id), now, events)
            setattr(session, "inner" if solve.within_key else "job", job)
            session.blobs[solve.keep_id] = (0, bytearray())
            jobs.append(job)
        request = Frame.FromString(frame.SerializeToString())
        self._following[solve.within_key != 0] = Following(request, job)
        return [Frame(job_started={"job_id": job.id})]

    def _on_interrupt(self, interrupt, _):
        if job := self._session.job_with(interrupt.retry_key):
            job.interrupt(self._clock.now())

    def _on_callback_answer(self, answer, _):
        session, now = self._session, self._clock.now()
        job = session.job_with(answer.retry_key)
        _, blob = session.blobs.pop(answer.blob_id) if answer.blob_id else (0, None)
        if job.open_question(now) and answer.number == len(job.answers) + 1:
            assert session.inner is None or session.inner.has_ended(now), "one job at a time"
            if answer.interrupt:
                job.interrupt(now)
            job.answers.append(Bundle.parse(blob) if blob else Bundle({}))

    def _on_describe_parameter(self, request, _):
        return [Frame(parameter_description={"name": request.name, "maximum": 1e20})]

    def _on_ask_jobs(self, request, _):
        """A wait is answered only on a link that is made after the job's end."""
        job = self._cluster.batch_job
        if request.verb == messages.JOB_VERB_WAIT and job.state != messages.BATCH_STATE_ENDED:
            return []
        return [Frame(batch_job=job), Frame(done={})]

    def _on_read_log(self, request, _):
        return [*_data(self._cluster.batch_log[request.offset :]), Frame(done={})]

    def _on_fetch_solution(self, request, _):
        job, data = self._cluster.batch_job, self._cluster.batch_solution
        same = request.summary.SerializeToString() == job.summary.SerializeToString()
        offset = request.offset if same and self._node.resumes_data else 0
        first = Frame(batch_job=job)
        first.batch_job.solution_size, first.batch_job.solution_offset = len(data), offset
        return [first, *_data(data[offset:]), Frame(done={})]


def _data(data, request_id=0):
    parts = (data[at : at + CHUNK_BYTES] for at in range(0, len(data), CHUNK_BYTES))
    return [Frame(request_id=request_id, data={"data": part}) for part in parts]


def _refused(code):
    return [Frame(failure={"code": code, "message": code.name})]


class FakeCluster:
    """The nodes a and b. Each job that starts, on either, plays the next of the scripts."""

    def __init__(self, *scripts):
        self.scripts = scripts
        self.clock = FakeClock()
        self.a, self.b = FakeNode(self, "a"), FakeNode(self, "b")
        self.ids = itertools.count(1)
        self.jobs = []
        # Each frame that has reached a node, with that node's name.
        self.heard = []
        self.warnings = []
        # Frames are counted in both directions. One whose number is in `cuts` dies with its link.
        self.frames = 0
        self.cuts = set()
        # A link is cut when it has brought more data than this.
        self.gateway_bytes = math.inf
        self.batch_job = messages.BatchJob()
        self.batch_log = self.batch_solution = b""

    def context(self, **keys):
        keys = {"Cluster": "a; b"} | {key: str(value) for key, value in keys.items()}
        return ClientContext(find_settings([], keys, self), self, self._dial, self.clock)

    def info(self, text):
        pass

    def warning(self, text):
        self.warnings.append(text)

    def _dial(self, address, credentials, notices):
        node = getattr(self, address.host)
        node.dialled_at.append(self.clock.now())
        if node.state != "up":
            closed = ConnectionRefusedError(111, "Connection refused")
            raise closed if node.state == "closed" else TimeoutError()
        node.links.append(FakeLink(node))
        return node.links[-1]
