"""Requests that want the tokens of idle sessions at the same moment, on a fake cluster."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import coptcluster as cp
from coptcluster._errors import Code
from coptcluster._session import lending_sessions
from coptcluster._session.cluster_session import ClusterSession
from tests.fakes import FakeCluster
from tests.kit import output_of

FORK_DURING_AN_OFFER = """
import os
from coptcluster._session import lending_sessions
with lending_sessions.offering:
    if os.fork() == 0:
        print(lending_sessions.offering.locked(), flush=True)
        os._exit(0)
os.wait()
"""


class WatchedLock:
    """It tells when a thread has to wait for it."""

    def __init__(self):
        self.awaited = threading.Event()
        self._lock = threading.Lock()
        self.locked = self._lock.locked

    def __enter__(self):
        if self.locked():
            self.awaited.set()
        self._lock.acquire()

    def __exit__(self, *_):
        self._lock.release()


@pytest.fixture
def cluster(monkeypatch):
    """Idle sessions hold both tokens of a."""
    monkeypatch.setattr(lending_sessions, "sessions", set())
    monkeypatch.setattr(lending_sessions, "offering", WatchedLock(), raising=False)
    full = FakeCluster()
    full.a.tokens = 2
    open_session(full)
    open_session(full)
    full.clock.pause(1)
    return full


def open_session(cluster):
    return ClusterSession(cluster.context(Cluster="a"))


def open_two(cluster, before_second=lambda: None):
    """The second request goes as far as it can during the first one's offer.

    Returns its future, and whether it had ended by then.
    """
    second = []
    cannot_go_on = lending_sessions.offering.awaited

    def start_second():
        cluster.a.when_offered = lambda: None
        before_second()
        opening = threads.submit(open_session, cluster)
        opening.add_done_callback(lambda _: cannot_go_on.set())
        cannot_go_on.wait()
        second.extend((opening, opening.done()))

    with ThreadPoolExecutor() as threads:
        cluster.a.when_offered = start_second
        open_session(cluster)
    return second


def test_two_requests_at_once_each_get_an_idle_token(cluster):
    second, _ = open_two(cluster)
    second.result()
    assert list(cluster.a.sessions) == ["s3", "s4"]


def test_a_request_in_the_queue_hears_its_answer_during_anothers_offer(cluster):
    def queue_and_refuse():
        cluster.a.queues = True
        cluster.clock.after(5, lambda: cluster.a.links[-1].refuse(Code.FILTERED))

    second, has_ended = open_two(cluster, queue_and_refuse)
    assert has_ended
    with pytest.raises(cp.CoptError, match="FILTERED"):
        second.result()


def test_a_child_does_not_wait_for_an_offer_of_its_parent():
    assert output_of("-c", FORK_DURING_AN_OFFER) == "False\n"
