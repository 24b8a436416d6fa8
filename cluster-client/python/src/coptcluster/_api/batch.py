"""Solves that the cluster stores and runs while the program is away."""

import math
import re
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from coptcluster._api.envr import EnvrConfig, context_of
from coptcluster._api.files import FileName
from coptcluster._api.model import Model
from coptcluster._batch.explanation import BatchExplanation, explains, explanation_of, outcome_of
from coptcluster._batch.node_finder import NodeFinder
from coptcluster._batch.questions import AskJob, FetchSolution, Question, ReadLog, Submission
from coptcluster._constants import status_name
from coptcluster._errors import Code, invalid, no_result, refusal
from coptcluster._modelling.results import SOLVE
from coptcluster._run.jobs import Task, checked_of
from coptcluster._solving import storage
from coptcluster._solving.file_format import format_of
from coptcluster._solving.parameters import parameter_set
from coptcluster._wire import messages
from coptcluster._wire.bundle import Tag, texts
from coptcluster._wire.messages import Frame

_JOB_ID = re.compile(r"[a-z0-9]{8}-[0-9]{1,18}-b[0-9]{1,18}")
_MAX_NAME_LENGTH = 255
_STATES = {
    messages.BATCH_STATE_QUEUED: "QUEUED",
    messages.BATCH_STATE_RUNNING: "RUNNING",
    messages.BATCH_STATE_FAILED: "FAILED",
}


@dataclass(frozen=True)
class BatchStatus:
    """A batch job at the moment when it was asked for. A figure that is not known is NaN."""

    # QUEUED, RUNNING, FAILED, the name of a solver's status, or FEASIBLE if there was nothing to
    # explain.
    status: str
    done: bool
    hassol: bool
    objval: float
    bestbnd: float
    # Why the job waits, why it failed or who stopped it; otherwise empty.
    remark: str
    warnings: tuple[str, ...]
    # As Model.getChecked gives it; None until the job has ended.
    checked: str | None = None
    # The engine that gave the result or, until then, that of the latest attempt, if any.
    engine: str | None = None
    # The racer that won, from 1; or 0 if the job is no race or has not ended.
    racewinner: int = 0


def _status_of(job: messages.BatchJob) -> BatchStatus:
    known = job.summary.figures
    if not job.HasField("summary"):
        known = messages.Figures(objective=math.nan, bound=math.nan)
    stopper = job.summary.stopped_by and f"stopped by {job.summary.stopped_by}"
    place = f"place {job.queued.place}: " if job.queued.place else ""
    ending = "FEASIBLE" if outcome_of(job) == "feasible" else status_name(job.summary.status)
    reported = {each.name.lower(): each.value for each in job.summary.attributes}
    return BatchStatus(
        status=_STATES.get(job.state, ending),
        done=job.state in (messages.BATCH_STATE_ENDED, messages.BATCH_STATE_FAILED),
        hassol=not math.isnan(known.objective),
        objval=known.objective,
        bestbnd=job.progress.bound if job.HasField("progress") else known.bound,
        remark=(place + job.queued.reason or job.failure.message or stopper).replace("\n", "; "),
        warnings=tuple(job.summary.warnings),
        checked=checked_of(job.summary),
        engine=f"{job.engine}:{job.engine_version}" if job.engine else None,
        racewinner=int(reported.get("racewinner", 0)),
    )


class BatchQueue:
    """It holds no token and no connection, so it needs no closing, and is safe for many threads.

    Any program that has a job's id may wait for the job and read it, and so may `copt_cmd`. Only
    the account that submitted it may cancel it.
    """

    def __init__(self, config: EnvrConfig | None = None) -> None:
        self._context = context_of(config)

    def submit(self, model: Model | FileName, parameters: Mapping[str, float] | None = None) -> str:
        """Submits a model as it is now, or a model file, and returns the job's id once it is on
        the server's disk. `parameters` win over the model's.
        """
        if isinstance(model, Model):
            state = model._coptcluster
            state.life.require_idle()
            if state.listeners.steers:
                raise refusal(
                    Code.UNSUPPORTED,
                    "a batch job has no client to answer a callback that steers the search;"
                    " call solve(), or setCallback(None) first",
                )
            name, task = state.problem.name, state.task(SOLVE)
            values = state.parameters.values | state.parameters.checked(parameters or {})
        else:
            name, task = storage.shown_name(Path(model)), _file_task(Path(model))
            values = dict(parameters or {})
        task.order.parameters.CopyFrom(parameter_set(values))
        credentials = self._context.settings.credentials
        if credentials.client_secret.fault and not credentials.proving_secret().key_secret:
            self._context.notices.warning(
                f"this client has no secret ({credentials.client_secret.fault}), so only their ids"
                " lead to its jobs; keep the ids, or set XDG_CONFIG_HOME to a folder of yours"
            )
        request = messages.Submit(
            key=uuid.uuid4().hex,
            name=name[:_MAX_NAME_LENGTH],
            wishes=self._context.settings.requirements,
            order=task.order,
        )
        return self._first_answer(Submission(request, task.model)).submitted.job_id

    def getStatus(self, job: str) -> BatchStatus:
        return self._ask(messages.JOB_VERB_STATUS, job)

    def waitFor(self, job: str) -> BatchStatus:
        """Waits until the job has ended or failed, through restarts of the server."""
        return self._ask(messages.JOB_VERB_WAIT, job)

    def cancel(self, job: str) -> None:
        """Takes the job out of the queue, or stops it with its best solution."""
        self._ask(messages.JOB_VERB_CANCEL, job)

    def readLog(self, job: str, follow: bool = False) -> Iterator[str]:
        """Each line of the log so far or, with `follow`, up to the job's end."""
        unfinished = b""
        for frame in NodeFinder(self._context, ReadLog(_checked(job), follow)).answers():
            *lines, unfinished = (unfinished + frame.data.data).split(b"\n")
            yield from (line.decode(errors="replace") for line in lines)

    def getValues(self, job: str) -> dict[str, float]:
        """The values by name, in the model's order. Before the end, those of the best solution."""
        fetch = self._fetch(FetchSolution(_checked(job)))
        status = _status_of(fetch.job)
        if not status.hassol:
            raise no_result(f"job {job} has no solution; its status is {status.status}")
        arrays = fetch.arrays()
        names = dict(enumerate(texts(arrays[Tag.COLUMN_NAMES])))
        values = arrays[Tag.VALUES].tolist()
        by_name = {names.get(at) or f"C{at:07}": value for at, value in enumerate(values)}
        if len(by_name) < len(values):
            raise invalid("two variables have one name; 'copt_cmd fetch' writes such a solution")
        return by_name

    def computeIIS(self, job: str) -> str:
        """Has the cluster look for constraints and bounds of a job's model that cannot all hold.
        Returns the id of the job that does so, for `waitFor` and `getExplanation`.
        """
        return self._answer(messages.JOB_VERB_FIND_CONFLICT, job).explaining_job_id

    def feasRelax(self, job: str) -> str:
        """The same for the least change of bounds that makes the model feasible."""
        return self._answer(messages.JOB_VERB_FIND_RELAXATION, job).explaining_job_id

    def getExplanation(self, job: str) -> BatchExplanation:
        """What a job from `computeIIS` or `feasRelax` has found, once it has ended."""
        fetch = self._fetch(FetchSolution(_checked(job), explanation=True))
        found = explanation_of(fetch.job, fetch.arrays())
        if found is None:
            status = _status_of(fetch.job).status
            why = f"its status is {status}" if explains(fetch.job) else "it is a solve"
            raise no_result(f"job {job} has no explanation; {why}")
        return found

    def _fetch(self, fetch: FetchSolution) -> FetchSolution:
        for _ in NodeFinder(self._context, fetch).answers():
            pass
        return fetch

    def _ask(self, verb: messages.JobVerb, job: str) -> BatchStatus:
        return _status_of(self._answer(verb, job))

    def _answer(self, verb: messages.JobVerb, job: str) -> messages.BatchJob:
        return self._first_answer(AskJob(verb, _checked(job))).batch_job

    def _first_answer(self, request: Question) -> Frame:
        with closing(NodeFinder(self._context, request).answers()) as answers:
            return next(answers)


def _file_task(file: Path) -> Task:
    form = format_of(file, "submit").to_wire()
    content = storage.content_of(file)
    if not content:
        raise refusal(Code.FILE, f"{file}: the file is empty")
    return Task(messages.JobOrder(file_format=form, file_name=storage.shown_name(file)), content)


def _checked(typed: str) -> str:
    job = typed.strip().lower()
    if not _JOB_ID.fullmatch(job):
        advice = "'copt_cmd status' lists yours"
        raise refusal(Code.NOT_FOUND, f"{typed[:64]!r} is not a batch job's id; {advice}")
    return job
