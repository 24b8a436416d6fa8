"""Solves over links that fail, against a fake cluster and a fake clock."""

import itertools
import math
import random
from contextlib import closing

import numpy as np
import pytest

import coptcluster as cp
from coptcluster import COPT
from coptcluster._errors import Code
from coptcluster._link.retry_budget import RetryBudget
from coptcluster._link.stop import StopSignal
from coptcluster._run.jobs import JobMonitor, Task
from coptcluster._run.remote_model import RemoteModel
from coptcluster._session.cluster_session import ClusterSession
from coptcluster._wire import messages
from coptcluster._wire.bundle import Bundle, Tag
from tests.fakes import (
    CHUNK_BYTES,
    FakeCluster,
    absence,
    ask,
    failure,
    incumbent,
    log,
    result,
    shutdown,
    solution,
)

AGAIN = "the solve was started again after"
JOB = "abcdefgh-1-b1"
ENDLESS = [incumbent(1, 10)]


class Client(JobMonitor):
    """A session with one model, which takes three frames to upload."""

    def __init__(self, cluster, **keys):
        self.session = ClusterSession(cluster.context(**keys))
        self.stop = StopSignal()
        self.lines = []
        self._model = RemoteModel(self.session)

    def solve(self, direction=1, action=messages.JOB_ACTION_SOLVE, **parameters):
        self.stop = StopSignal()
        order = messages.JobOrder(action=action)
        for name, value in {"TimeLimit": 1000, **parameters}.items():
            order.parameters.values.add(name=name, value=value)
        model = Bundle({Tag.OBJECTIVE: np.array([direction, 0.0]), Tag.COSTS: np.ones(40_000)})
        return self._model.run(Task(order, model), False, self, self.stop)

    def log(self, lines):
        self.lines += lines
        if "press" in lines:
            self.stop.set()

    def close(self):
        self.session.close()


@pytest.fixture
def connect():
    clients = []

    def connected(cluster, **keys):
        clients.append(Client(cluster, **keys))
        return clients[-1]

    yield connected
    for client in clients:
        client.session.abandon()


def outcome(ended):
    """The status and the objective, once it is sure that the values belong to that."""
    assert set(ended.arrays[Tag.VALUES]) == {ended.objective}
    return ended.status, ended.objective


def time_limit(job):
    return job.solve.order.parameters.values[0].value


# Each is the scripts of a solve's attempts, and the solve's status and objective.
STORIES = {
    "plain": (
        [[log(0, "a"), incumbent(1, 12), log(3, "b"), incumbent(3, 10), result(5, 1, 8, 8, 60)]],
        (COPT.OPTIMAL, 8),
    ),
    "each later attempt is worse": (
        [
            [log(0, "a"), incumbent(1, 12), absence(2, 10)],
            [log(0, "b"), incumbent(1, 11), failure(2, Code.ENGINE_CRASHED)],
            [log(0, "c"), shutdown(1, 13)],
            [log(0, "d"), result(2, COPT.TIMEOUT, 14)],
        ],
        (COPT.TIMEOUT, 10),
    ),
}


def check_story(story, cuts, resumes_data=True):
    """Returns how many frames it took. They are counted from the session's opening."""
    scripts, expected = STORIES[story]
    cluster = FakeCluster(*scripts)
    cluster.a.resumes_data = resumes_data
    with closing(Client(cluster)) as client:
        cluster.frames, cluster.cuts = 0, cuts
        ended = client.solve()
    frames = cluster.frames
    assert outcome(ended) == expected, cuts
    assert len(cluster.jobs) == ended.attempts == len(scripts), cuts
    lines = [line for script in scripts for each in script for line in each.event.log.lines]
    assert client.lines == lines, cuts
    cluster.clock.pause(3600)
    sessions = [*cluster.a.sessions.values(), *cluster.b.sessions.values()]
    # A session whose opening was cut is unknown to its client, and is the server's to end.
    assert not any(session.job for session in sessions), cuts
    assert cluster.clock.is_idle(), cuts
    return frames


@pytest.mark.parametrize("resumes_data", [True, False])
@pytest.mark.parametrize("story", STORIES)
def test_a_cut_at_any_frame_changes_nothing(story, resumes_data):
    for frame in range(1, check_story(story, set()) + 1):
        check_story(story, {frame}, resumes_data)


@pytest.mark.parametrize("story", STORIES)
def test_cuts_at_random_frames_change_nothing(story):
    frames = check_story(story, set())
    for seed in range(200):
        dice = random.Random(seed)
        cuts = set(dice.sample(range(1, 2 * frames), dice.randint(2, 15)))
        check_story(story, cuts, resumes_data=seed % 4 > 0)


def test_that_check_fails_without_recovery(monkeypatch):
    monkeypatch.setattr(RetryBudget, "after_loss", lambda *_: None)
    # The last three frames come after the result: Drop, CloseSession and Done.
    for frame in range(1, check_story("plain", set()) - 2):
        with pytest.raises((AssertionError, cp.ClusterUnavailableError)):
            check_story("plain", {frame})


def test_the_same_solve_goes_on_after_a_reset_and_ten_seconds_of_silence(connect):
    cluster = FakeCluster([incumbent(1, 10), result(60, COPT.OPTIMAL, 8)])
    cluster.clock.after(5, lambda: cluster.a.fail("silent", 10))
    ended = connect(cluster).solve()
    assert (outcome(ended), ended.attempts, ended.warnings) == ((COPT.OPTIMAL, 8), 1, ())
    assert not cluster.b.dialled_at


def test_a_result_that_outlives_its_nodes_restart_is_fetched(connect):
    cluster = FakeCluster([incumbent(1, 10), result(6, COPT.OPTIMAL, 8)])
    cluster.clock.after(5, lambda: cluster.a.fail("closed", 60))
    ended = connect(cluster, Cluster="a").solve()
    assert (outcome(ended), ended.attempts) == ((COPT.OPTIMAL, 8), 1)


def test_a_solve_that_was_stopped_for_absence_goes_on_in_a_new_session(connect):
    cluster = FakeCluster([incumbent(1, 12), absence(30, 10)], [result(1, COPT.OPTIMAL, 8)])

    ended = connect(cluster, Failovers=0).solve()

    assert (outcome(ended), ended.seconds) == ((COPT.OPTIMAL, 8), 31)
    assert ended.warnings == (f"{AGAIN} this client was away",)
    assert cluster.warnings == [
        "job j1 was stopped because this client was away;"
        " attempt 2 starts on a from the best solution so far, 10.0"
    ]
    second = cluster.jobs[1]
    assert (second.start, time_limit(second)) == (solution(10), 970)
    assert not second.solve.order.failed_over
    kinds = [frame.WhichOneof("body") for _, frame in cluster.heard]
    assert [kind for kind in kinds if kind.endswith("session")] == [
        "open_session",
        "close_session",
        "open_session",
    ]


@pytest.mark.parametrize(("given", "left"), [(100, 70), (30, 0.01), (0, 0)])
def test_tuning_goes_on_with_the_rest_of_its_time_and_the_same_trial_limit(connect, given, left):
    cluster = FakeCluster([absence(30, 10)], [result(1, COPT.OPTIMAL, 8)])

    connect(cluster).solve(action=messages.JOB_ACTION_TUNE, TuneTimeLimit=given)

    assert [each.value for each in cluster.jobs[1].solve.order.parameters.values] == [1000, left]


def test_a_solve_that_finds_no_session_after_an_absence_is_unfinished(connect):
    cluster = FakeCluster([absence(4, 10)])
    cluster.clock.after(3, lambda: setattr(cluster.a, "state", "closed"))
    assert outcome(connect(cluster, Cluster="a").solve()) == (COPT.UNFINISHED, 10)


def test_the_twenty_first_absence_is_the_result_and_the_next_solve_gets_a_new_session(connect):
    cluster = FakeCluster(*21 * [[absence(1, 10)]], [result(1, COPT.OPTIMAL, 8)])
    client = connect(cluster)
    ended = client.solve()
    assert (outcome(ended), ended.attempts) == ((COPT.INTERRUPTED, 10), 21)
    assert not cluster.a.sessions
    assert outcome(client.solve()) == (COPT.OPTIMAL, 8)


@pytest.mark.parametrize("first", [ENDLESS, [incumbent(1, 12), shutdown(4, 10)]])
def test_a_solve_waits_for_a_lone_node_to_restart(connect, first):
    cluster = FakeCluster(first, [result(1, COPT.TIMEOUT, 11)])
    client = connect(cluster, Cluster="a")

    def restart():
        cluster.a.fail("closed", 6, forget=True)

    if first is ENDLESS:
        cluster.clock.after(4, restart)
    else:
        cluster.clock.after(3, lambda: setattr(cluster.a, "state", "closed"))
        cluster.clock.after(5, restart)

    ended = client.solve()

    assert (outcome(ended), ended.warnings) == ((COPT.TIMEOUT, 10), (f"{AGAIN} losing a",))
    assert cluster.warnings[1:] == [
        "cannot reach cluster server a:7878 (Connection refused); trying again for 300 s",
        "job j1 was lost with a; attempt 2 starts on a from the best solution so far, 10.0",
    ]
    assert cluster.jobs[1].solve.order.failed_over == (first is ENDLESS)


@pytest.mark.parametrize(("failovers", "patience"), [(2, 300), (0, 3)])
def test_a_node_that_stays_down_is_given_up(connect, failovers, patience):
    cluster = FakeCluster(ENDLESS)
    cluster.clock.after(5, lambda: cluster.a.fail("closed"))
    client = connect(cluster, Cluster="a", Failovers=failovers)
    if failovers:
        ended = client.solve()
        assert (outcome(ended), ended.stopped_by) == ((COPT.UNFINISHED, 10), "loss of the server")
    else:
        with pytest.raises(cp.ClusterUnavailableError, match="copt_cmd attach j1"):
            client.solve()
    assert cluster.clock.now() == pytest.approx(5 + patience, abs=1)


@pytest.mark.parametrize(
    ("code", "seconds", "expected", "ends_at"),
    [
        (Code.ENGINE_UNAVAILABLE, 100, (COPT.OPTIMAL, 8), 106),
        (Code.LIMIT_EXCEEDED, 1000, (COPT.UNFINISHED, 10), 305),
        (Code.FILTERED, 100, (COPT.UNFINISHED, 10), 5),
    ],
)
def test_a_solve_waits_for_a_node_that_suits_it(connect, code, seconds, expected, ends_at):
    cluster = FakeCluster(ENDLESS, [result(1, COPT.OPTIMAL, 8)])
    client = connect(cluster, Cluster="a")
    cluster.a.refusal = code
    cluster.clock.after(5, lambda: cluster.a.fail("up", forget=True))
    cluster.clock.after(5 + seconds, lambda: setattr(cluster.a, "refusal", None))
    assert outcome(client.solve()) == expected
    assert cluster.clock.now() == pytest.approx(ends_at, abs=2)


@pytest.mark.parametrize(
    ("seconds", "expected", "ends_at"),
    [(200, (COPT.OPTIMAL, 8), 1201), (math.inf, (COPT.UNFINISHED, 10), 1300)],
)
def test_time_in_a_queue_that_stands_still_does_not_count(connect, seconds, expected, ends_at):
    cluster = FakeCluster(ENDLESS, [result(1, COPT.OPTIMAL, 8)])
    client = connect(cluster, Cluster="a")
    cluster.a.queues = True
    cluster.clock.after(5, lambda: cluster.a.fail("up", forget=True))
    cluster.clock.after(1000, lambda: cluster.a.fail("closed", seconds))
    cluster.clock.after(1000, lambda: setattr(cluster.a, "queues", False))
    assert outcome(client.solve()) == expected
    assert cluster.clock.now() == pytest.approx(ends_at, abs=2)


def test_a_leaving_nodes_result_stands_if_no_other_node_comes(connect):
    cluster = FakeCluster([shutdown(4, 10)])
    cluster.clock.after(3, lambda: setattr(cluster.a, "state", "closed"))
    assert outcome(connect(cluster, Cluster="a").solve()) == (COPT.INTERRUPTED, 10)


def fail_over_from_a(connect, state, seconds):
    cluster = FakeCluster(ENDLESS, [result(1, COPT.OPTIMAL, 8)])
    cluster.clock.after(5, lambda: cluster.a.fail(state, seconds))
    ended = connect(cluster).solve()
    assert (outcome(ended), ended.node) == ((COPT.OPTIMAL, 8), "b")
    cluster.a.dialled_at.clear()
    return cluster


def test_a_session_that_was_only_cut_off_is_named_at_once_and_closed_when_it_can_be(connect):
    cluster = fail_over_from_a(connect, "silent", 600)
    _, first, *_ = (frame for node, frame in cluster.heard if node == "b")
    assert [each.session_id for each in first.drop.abandoned] == list(cluster.a.sessions) == ["s1"]
    cluster.clock.pause(630)
    assert not cluster.a.sessions
    assert cluster.clock.is_idle()
    pauses = [round(later - at) for at, later in itertools.pairwise(cluster.a.dialled_at)]
    assert pauses[:5] == [4, 8, 16, 30, 30]


@pytest.mark.parametrize(("state", "seconds"), [("closed", 20), ("silent", 12 * 3600)])
def test_an_abandoned_session_is_not_tried_for_ever(connect, state, seconds):
    cluster = fail_over_from_a(connect, state, math.inf)
    cluster.clock.pause(seconds - 2)
    assert not cluster.clock.is_idle()
    cluster.clock.pause(32)
    assert cluster.clock.is_idle()


def test_a_session_that_its_node_has_forgotten_is_not_abandoned(connect):
    cluster = FakeCluster(ENDLESS, [result(1, COPT.OPTIMAL, 8)])
    cluster.clock.after(5, lambda: cluster.a.fail("up", forget=True))
    connect(cluster).solve()
    assert not any(frame.drop.abandoned for _, frame in cluster.heard)
    assert cluster.clock.is_idle()


def behind_gateway(*first_events, later=()):
    """An old job whose result would take 40 links."""
    cluster = FakeCluster([*first_events, result(120, COPT.OPTIMAL, 8, size=1000)], *later)
    cluster.clock.after(100, lambda: setattr(cluster, "gateway_bytes", 4 * CHUNK_BYTES))
    return cluster


def test_a_result_that_is_cut_each_time_resumes_where_it_was_cut(connect):
    cluster = behind_gateway(incumbent(1, 10))
    assert outcome(connect(cluster).solve()) == (COPT.OPTIMAL, 8)
    assert len(cluster.a.links) > 30
    assert cluster.clock.now() == 120


def test_retries_pause_and_end_if_the_server_begins_again_each_time(connect):
    cluster = behind_gateway(incumbent(1, 10))
    cluster.a.resumes_data = False
    ended = connect(cluster).solve()
    assert outcome(ended) == (COPT.UNFINISHED, 10)
    assert "too many times" in ended.warnings[0]
    # Two links brought news, and 21 none.
    assert len(cluster.a.links) == 23
    assert cluster.clock.now() == pytest.approx(120 + 0.2 + 0.4 + 0.8 + 1.6 + 15 * 2)


def test_closing_leaves_a_result_that_the_user_was_told_to_attach(connect):
    cluster = behind_gateway(incumbent(1, 10))
    cluster.a.resumes_data = False
    client = connect(cluster)
    assert "copt_cmd attach" in client.solve().warnings[0]
    client.close()
    # Nothing has asked the node to end the session, or is going to.
    assert len(cluster.a.links) == 23
    assert cluster.clock.is_idle()


def test_ctrl_c_ends_the_retries(connect):
    cluster = behind_gateway(incumbent(1, 10), log(120, "press"))
    assert outcome(connect(cluster).solve()) == (COPT.INTERRUPTED, 10)
    assert len(cluster.a.links) == 3


def test_ctrl_c_ends_the_wait_for_a_node(connect):
    cluster = FakeCluster(ENDLESS)
    client = connect(cluster, Cluster="a")
    cluster.clock.after(5, lambda: cluster.a.fail("closed"))
    cluster.clock.after(50, lambda: client.stop.set())
    assert outcome(client.solve()) == (COPT.INTERRUPTED, 10)
    assert cluster.clock.now() == 50


def test_a_solve_that_is_stopped_during_an_outage_is_ended_after_it(connect):
    cluster = FakeCluster(ENDLESS, [result(1, COPT.OPTIMAL, 8)])
    client = connect(cluster, Cluster="a")
    cluster.clock.after(5, lambda: cluster.a.fail("silent", 600))
    cluster.clock.after(50, lambda: client.stop.set())
    assert outcome(client.solve()) == (COPT.INTERRUPTED, 10)
    cluster.clock.pause(700)
    assert not cluster.a.sessions
    assert outcome(client.solve()) == (COPT.OPTIMAL, 8)


def test_a_heartbeat_after_the_jobs_start_is_news(connect):
    cluster = FakeCluster([result(300, COPT.OPTIMAL, 8)])
    cluster.clock.after(3, lambda: cluster.a.fail("up") or 3)
    assert outcome(connect(cluster).solve()) == (COPT.OPTIMAL, 8)


@pytest.mark.parametrize(
    ("first", "sessions"), [(ENDLESS, ["s1"]), ([*ENDLESS, absence(20, 10)], ["s2"])]
)
def test_the_next_solve_first_stops_a_job_that_was_given_up(connect, first, sessions):
    cluster = FakeCluster(first, [result(1, COPT.OPTIMAL, 8)])
    cluster.clock.after(5, lambda: cluster.a.fail("silent", 30))
    client = connect(cluster, ReconnectTime=10)
    assert outcome(client.solve()) == (COPT.UNFINISHED, 10)
    cluster.clock.pause(30)
    ended = client.solve()
    assert (outcome(ended), ended.attempts) == ((COPT.OPTIMAL, 8), 1)
    assert list(cluster.a.sessions) == sessions
    last = cluster.jobs[-1].solve
    assert cluster.a.sessions[sessions[0]].blobs.keys() == {last.model_id, last.keep_id}


def test_a_result_that_was_given_up_does_not_hold_back_the_next_solve(connect):
    cluster = behind_gateway(incumbent(1, 10), later=[[result(1, COPT.OPTIMAL, 7)]])
    cluster.a.resumes_data = False
    client = connect(cluster)
    client.solve()
    assert outcome(client.solve()) == (COPT.OPTIMAL, 7)


def test_a_crash_fails_over_in_the_same_session_until_no_failover_is_left(connect):
    crash = failure(2, Code.ENGINE_CRASHED, "the solver died\nsee the log")
    cluster = FakeCluster([incumbent(1, 10), crash], [crash], [incumbent(1, 9), crash])

    ended = connect(cluster).solve()

    assert (outcome(ended), ended.stopped_by) == ((COPT.UNFINISHED, 9), "a failure of the job")
    assert ended.warnings == ("the solver died; see the log", f"{AGAIN} its solver crashed")
    assert cluster.warnings[:2] == [
        "the solver died; see the log",
        "job j1 crashed on a; attempt 2 starts on a from the best solution so far, 10.0",
    ]
    assert [job.solve.order.failed_over for job in cluster.jobs] == [False, True, True]
    assert list(cluster.a.sessions) == ["s1"]


def test_another_failure_returns_the_best_solution(connect):
    cluster = FakeCluster([incumbent(1, 10, engine=""), failure(2, Code.LIMIT_EXCEEDED)])
    ended = connect(cluster).solve()
    assert (outcome(ended), ended.warnings) == ((COPT.UNFINISHED, 10), ("it broke",))
    assert ended.engine == "highs:1"


@pytest.mark.parametrize(
    ("events", "code", "failovers"),
    [
        ([], Code.ENGINE_CRASHED, 2),
        (ENDLESS, Code.ENGINE_CRASHED, 0),
        ([], Code.SESSION_ENDED, 2),
    ],
)
def test_a_failure_is_raised(connect, events, code, failovers):
    with pytest.raises(cp.CoptError, match="it broke") as raised:
        connect(FakeCluster([*events, failure(2, code)]), Failovers=failovers).solve()
    assert raised.value.retcode == code


@pytest.mark.parametrize("event", [incumbent(1, 10), ask(1, 10)], ids=["event", "question"])
def test_a_job_whose_data_cannot_be_read_is_stopped_at_once(connect, event):
    cluster = FakeCluster([event._replace(data=b"no bundle")], [result(1, COPT.OPTIMAL, 8)])
    client = connect(cluster)
    with pytest.raises(cp.CoptError, match="no bundle of arrays"):
        client.solve()
    assert cluster.jobs[0].has_ended(cluster.clock.now())
    assert outcome(client.solve()) == (COPT.OPTIMAL, 8)


def test_a_proof_that_contradicts_an_earlier_solution_is_no_verdict(connect):
    proof = result(1, COPT.INFEASIBLE, checked="certificate", engine="highs:1")
    cluster = FakeCluster(ENDLESS, [proof])
    cluster.clock.after(5, lambda: cluster.a.fail("closed"))
    ended = connect(cluster).solve()
    assert (outcome(ended), ended.checked, ended.engine) == ((COPT.NUMERICAL, 10), None, "scip:1")
    assert ended.warnings == (
        "an earlier attempt found a solution with the objective 10.0,"
        " which the last attempt's INFEASIBLE contradicts",
        f"{AGAIN} losing a",
    )


@pytest.mark.parametrize(("of_model", "of_figures", "best"), [(-1, 0, 12), (1, 0, 10), (0, -1, 12)])
def test_the_direction_is_that_of_the_figures_or_else_the_models(
    connect, of_model, of_figures, best
):
    other = 22 - best
    cluster = FakeCluster(
        [incumbent(1, best, of_figures)], [result(1, COPT.TIMEOUT, other, direction=of_figures)]
    )
    cluster.clock.after(5, lambda: cluster.a.fail("closed"))
    assert outcome(connect(cluster).solve(of_model)) == (COPT.TIMEOUT, best)


def test_what_a_relaxation_has_found_is_not_taken_for_a_solution(connect):
    cluster = FakeCluster([absence(1, 10)], [result(1, COPT.INFEASIBLE)])
    ended = connect(cluster).solve(action=messages.JOB_ACTION_FEAS_RELAX)
    assert (ended.status, cluster.jobs[1].start) == (COPT.INFEASIBLE, None)


def test_a_question_about_a_parameter_is_not_asked_for_ever(connect):
    cluster = FakeCluster()
    client = connect(cluster)
    # Each link brings the session back, and is cut at the question.
    cluster.frames, cluster.cuts = 0, set(range(1, 1000, 3))
    with pytest.raises(cp.ClusterUnavailableError, match="too many times"):
        client.session.parameter("Threads")
