"""A model's place on the server."""

from contextlib import nullcontext

from coptcluster._errors import Code, refusal
from coptcluster._link.stop import StopSignal
from coptcluster._run.blobs import SMALL_BYTES, Footprint, Held
from coptcluster._run.jobs import JobMonitor, JobResult, Task
from coptcluster._run.remote_run import RemoteRun
from coptcluster._session.cluster_session import ClusterSession


class RemoteModel:
    """Each run sends only what differs from the last."""

    def __init__(self, session: ClusterSession) -> None:
        self._session = session
        self._footprint = Footprint()

    def run(self, task: Task, warm_start: bool, monitor: JobMonitor, stop: StopSignal) -> JobResult:
        if not warm_start:
            self._footprint.last_solution = None
        with self._session.turns.take(stop, task.is_steered, self._session.require_open) as (
            granted,
            within,
        ):
            run = RemoteRun(self._session, self._footprint, task, monitor, stop, within)
            revocation = self._session.revocation
            if revocation and not task.saves_results:
                raise refusal(Code.SESSION_ENDED, revocation)
            with (
                self._session.passing_token() if revocation and granted else nullcontext(),
                within.passing_stop_to(stop)
                if within and not task.saves_results
                else nullcontext(),
            ):
                result = run.complete() if granted else run.stopped_early()
        if result.can_warm_start:
            self._footprint.last_solution = result.arrays
        return result

    def release(self) -> None:
        """Frees what the server holds, without waiting."""
        held, self._footprint.held = self._footprint.held, Held()
        # Waking the link and the server for a few bytes would only delay the next solve.
        may_wait = held.model is not None and held.model.size <= SMALL_BYTES
        self._session.drop(held.session_id, [held.model_id, held.solution_id], may_wait)
