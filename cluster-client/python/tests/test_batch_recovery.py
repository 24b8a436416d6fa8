"""Questions about batch jobs, over links that fail."""

import pytest

import coptcluster as cp
from coptcluster import COPT
from coptcluster._errors import Code
from coptcluster._wire import messages
from tests.fakes import (
    CHUNK_BYTES,
    FakeCluster,
    result,
    solution,
)

JOB = "abcdefgh-1-b1"


def set_batch_result(cluster, objective, size=20):
    summary = result(1, COPT.OPTIMAL, objective).event.result
    cluster.batch_job = messages.BatchJob(state=messages.BATCH_STATE_ENDED, summary=summary)
    cluster.batch_solution = solution(objective, size)


def queue_of(cluster):
    config = cp.EnvrConfig()
    config.set("Cluster", "a")
    queue = cp.BatchQueue(config)
    queue._context = cluster.context(Cluster="a")
    return queue


@pytest.mark.parametrize("resumes_data", [True, False])
@pytest.mark.parametrize(
    "read",
    [
        lambda queue: queue.getStatus(JOB).objval,
        lambda queue: queue.waitFor(JOB).objval,
        lambda queue: list(queue.readLog(JOB)),
        lambda queue: queue.getValues(JOB),
    ],
)
def test_a_cut_at_any_frame_does_not_change_what_is_read_of_a_batch_job(read, resumes_data):
    cluster = FakeCluster()
    cluster.a.resumes_data = resumes_data
    set_batch_result(cluster, 8)
    cluster.batch_log = "".join(f"line {number}\n" for number in range(30)).encode()
    uncut = read(queue_of(cluster))
    assert uncut
    for frame in range(1, cluster.frames + 1):
        cluster.frames, cluster.cuts = 0, {frame}
        assert read(queue_of(cluster)) == uncut


def test_a_wait_outlives_many_cuts_and_its_homes_restart():
    cluster = FakeCluster()
    for second in range(3, 100, 3):
        cluster.clock.after(second, lambda: cluster.a.fail("up"))
    cluster.clock.after(1000, lambda: cluster.a.fail("closed", 200))
    cluster.clock.after(1100, lambda: set_batch_result(cluster, 8))
    assert queue_of(cluster).waitFor(JOB).objval == 8


def test_a_wait_outlives_a_home_that_answers_that_it_is_shutting_down():
    cluster = FakeCluster()
    cluster.clock.after(10, lambda: set_batch_result(cluster, 8))
    cluster.clock.after(10, lambda: cluster.a.links[-1].refuse(Code.SHUTTING_DOWN))
    assert queue_of(cluster).waitFor(JOB).objval == 8


def test_a_wait_ends_when_its_home_stays_down():
    cluster = FakeCluster()
    cluster.clock.after(10, lambda: cluster.a.fail("closed"))
    with pytest.raises(cp.ClusterUnavailableError, match="unreachable"):
        queue_of(cluster).waitFor(JOB)
    assert cluster.clock.now() == 310


def test_a_fetch_that_is_cut_each_time_resumes_or_else_ends():
    cluster = FakeCluster()
    set_batch_result(cluster, 8, size=1000)
    cluster.gateway_bytes = 4 * CHUNK_BYTES
    assert list(queue_of(cluster).getValues(JOB).values()) == 1000 * [8]
    cluster.a.resumes_data = False
    with pytest.raises(cp.ClusterUnavailableError, match="too many times"):
        queue_of(cluster).getValues(JOB)


def test_a_fetch_does_not_mix_two_solutions():
    cluster = FakeCluster()
    set_batch_result(cluster, 10)
    cluster.cuts = {4}
    cluster.clock.after(0, lambda: set_batch_result(cluster, 8))
    assert list(queue_of(cluster).getValues(JOB).values()) == 20 * [8]
