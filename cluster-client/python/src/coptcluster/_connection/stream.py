"""Follows one job's events, over any number of links, and hands each to a monitor once."""

import math
from dataclasses import replace
from typing import NamedTuple

from coptcluster._connection.exchange import Exchange
from coptcluster._connection.jobs import JobMonitor, JobResult
from coptcluster._errors import Code, refusal
from coptcluster._wire.bundle import EMPTY, Bundle, Tag
from coptcluster._wire.messages import Frame, JobEvent

_GAP = (
    "(part of the log is missing here: the server keeps only so much for a client that falls"
    " behind)"
)


class Incumbent(NamedTuple):
    objective: float
    arrays: Bundle
    # Empty from an older server.
    engine: str

    def put_in(self, result: JobResult) -> JobResult:
        """The result with this solution, which nothing has checked, in place of its own."""
        engine = self.engine or result.engine
        return replace(
            result, objective=self.objective, arrays=self.arrays, checked=None, engine=engine
        )


class JobStream:
    def __init__(self, monitor: JobMonitor) -> None:
        self._monitor = monitor
        # Empty until the job has started.
        self.job_id = ""
        self.last_sequence = 0
        self.incumbent: Incumbent | None = None
        self.bound = math.nan
        self.ended = False

    def take(self, frame: Frame, exchange: Exchange) -> JobResult | None:
        """Takes one frame, and whatever data belongs to it. None unless it was the result."""
        if frame.HasField("job_started"):
            self.job_id = frame.job_started.job_id
        if not frame.HasField("job_event"):
            return None
        event = frame.job_event
        arrays = _arrays(event, exchange)
        missed = event.sequence - self.last_sequence - 1
        self.last_sequence = event.sequence
        if missed > 0:
            self._monitor.log([_GAP])
        match event.WhichOneof("kind"):
            case "log":
                self._monitor.log(event.log.lines)
            case "progress":
                self.bound = event.progress.bound
            case "incumbent":
                self.bound = event.incumbent.bound
                if Tag.VALUES in arrays:
                    self.incumbent = Incumbent(event.incumbent.objective, arrays, event.engine)
                    self._monitor.incumbent(event.incumbent, arrays)
            case "result":
                self.ended = True
                return JobResult.of(event.result, arrays)
            case "failure":
                self.ended = True
                raise refusal(event.failure.code, event.failure.message)
        return None


def _arrays(event: JobEvent, exchange: Exchange) -> Bundle:
    if event.data_size == 0:
        return EMPTY
    data = bytearray(event.data)
    while len(data) < event.data_size:
        data += exchange.next().data.data
    if len(data) > event.data_size:
        raise refusal(Code.PROTOCOL, "the server sent more data than it announced")
    return Bundle.parse(data)
