"""A job whose caller left before its end. A session runs one job at a time, so it must end."""

from contextlib import suppress
from dataclasses import dataclass

from coptcluster._errors import CoptError
from coptcluster._link.server_link import ServerLink
from coptcluster._wire.messages import STOP_KIND_ABSENCE, Drop, Frame, Interrupt, Solve

_ENDS = ("result", "failure")


def interrupt(link: ServerLink, solve: Solve) -> None:
    link.post(Frame(interrupt=Interrupt(retry_key=solve.retry_key)))


@dataclass
class StrayJob:
    session_id: str
    solve: Solve
    # Those that nothing else will drop.
    blob_ids: list[int]
    # Whether it turned out to be stopped for its client's absence, which ends the session.
    ended_session: bool = False
    # Whether the user was told that "copt_cmd attach" may get its result.
    may_be_attached: bool = False

    def stop(self, link: ServerLink) -> None:
        """Returns once it has ended. No event's data is waited for, or asked for again."""
        with suppress(CoptError), link.ask(Frame(solve=self.solve)) as exchange:
            interrupt(link, self.solve)
            while (event := exchange.next().job_event).WhichOneof("kind") not in _ENDS:
                self.solve.after_sequence = max(self.solve.after_sequence, event.sequence)
            self.ended_session = event.result.stop_kind == STOP_KIND_ABSENCE
        link.enqueue(Frame(drop=Drop(blob_ids=self.blob_ids, finished_key=self.solve.retry_key)))
