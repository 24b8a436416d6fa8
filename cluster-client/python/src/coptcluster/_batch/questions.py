"""The requests about batch jobs. Each is sent again after a lost link, and then carries on."""

from enum import Enum, auto

from coptcluster._errors import Code, refusal
from coptcluster._link.exchange import Exchange
from coptcluster._link.incoming import IncomingBytes
from coptcluster._link.server_link import ServerLink
from coptcluster._wire import messages, uploads
from coptcluster._wire.bundle import EMPTY, Bundle
from coptcluster._wire.messages import Frame


class Persistence(Enum):
    """What a request does when its link is lost."""

    # It tries for ReconnectTime, at any server.
    ANY_SERVER = auto()
    # The same, at that server alone: another would not know what this one has taken.
    SAME_SERVER = auto()


class Question:
    persistence = Persistence.ANY_SERVER
    # Whether the client must prove its secret.
    as_owner = False
    # Whether it waits for the job, so that a heartbeat is news.
    waits = False

    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def send(self, link: ServerLink) -> Exchange:
        return link.ask(self._frame)

    def take(self, answer: Frame) -> bool:
        """Notes how far the answers have come. True if this one was news."""
        return True


class AskJob(Question):
    def __init__(self, verb: messages.JobVerb, job_id: str) -> None:
        super().__init__(Frame(ask_jobs=messages.AskJobs(verb=verb, job_ids=[job_id])))
        self.waits = verb == messages.JOB_VERB_WAIT
        self.as_owner = not self.waits and verb != messages.JOB_VERB_STATUS


class Submission(Question):
    persistence = Persistence.SAME_SERVER
    as_owner = True

    def __init__(self, submit: messages.Submit, model: uploads.Payload) -> None:
        super().__init__(Frame(submit=submit))
        self._model = model

    def send(self, link: ServerLink) -> Exchange:
        request, chunks = self._frame, uploads.chunks(self._model)
        request.submit.model_size, request.submit.data = uploads.size_of(self._model), next(chunks)
        exchange = link.ask(request)
        for chunk in chunks:
            while not link.has_room():
                pass
            link.post(Frame(request_id=request.request_id, data=messages.Data(data=chunk)))
        return exchange


class ReadLog(Question):
    def __init__(self, job_id: str, follow: bool) -> None:
        super().__init__(Frame(read_log=messages.ReadLog(job_id=job_id, follow=follow)))
        self.waits = follow

    def take(self, answer: Frame) -> bool:
        self._frame.read_log.offset += len(answer.data.data)
        return bool(answer.data.data)


class FetchSolution(Question):
    def __init__(self, job_id: str, explanation: bool = False) -> None:
        request = messages.FetchSolution(job_id=job_id, explanation=explanation)
        super().__init__(Frame(fetch_solution=request))
        self.job = messages.BatchJob()
        self._bundle = IncomingBytes()

    def take(self, answer: Frame) -> bool:
        request = self._frame.fetch_solution
        if answer.HasField("batch_job"):
            self.job = answer.batch_job
            self._bundle.go_on_at(self.job.solution_offset, self.job.solution_size)
            request.summary.CopyFrom(self.job.summary)
        news = self._bundle.add(answer.data.data)
        request.offset = len(self._bundle.data)
        return news

    def arrays(self) -> Bundle:
        """Those that go with the job's summary, once all answers are taken."""
        if not self._bundle.is_whole:
            raise refusal(Code.PROTOCOL, "the server sent less data than it announced")
        return Bundle.parse(self._bundle.data) if self._bundle.data else EMPTY
