"""The generated schema, bundles and uploads."""

import numpy as np
import pytest

import coptcluster as cp
import generate_schema
from coptcluster._connection import backlog
from coptcluster._connection.carryover import Carryover
from coptcluster._connection.exchange import Exchange
from coptcluster._connection.jobs import JobResult, Task
from coptcluster._connection.stream import Incumbent
from coptcluster._wire import framing, uploads
from coptcluster._wire.bundle import EMPTY, Bundle
from coptcluster._wire.messages import Frame, JobOrder
from tests.kit import require_module


def test_the_package_has_the_current_schema(tmp_path):
    require_module("grpc_tools")
    generate_schema.generate(tmp_path)
    stale = [
        fresh.name
        for fresh in tmp_path.iterdir()
        if fresh.read_bytes() != (generate_schema.WIRE / fresh.name).read_bytes()
    ]
    assert not stale, "cluster.proto has changed: run cluster-client/python/generate_schema.py"


def received(frames, base=b""):
    """What a server would make of the frames, and the bytes that they took."""
    blob, sent = bytearray(), 0
    for frame in frames:
        sent += len(framing.encode(frame))
        for piece in frame.upload.pieces:
            blob += base[piece.copy_offset :][: piece.copy_length] + piece.data
    assert len(blob) == frame.upload.size
    return bytes(blob), sent


@pytest.mark.parametrize("seed", range(10))
def test_an_upload_of_changes_rebuilds_the_bundle_and_is_small(seed):
    dice = np.random.default_rng(seed)
    before = {
        tag: dice.integers(100, size=dice.integers(60_000)).astype(kind)
        for tag, kind in enumerate(["<f8", "<i4", "u1", "<f8"], 1)
    }
    after = {
        tag: np.resize(array, max(0, array.size + dice.integers(-20, 20)))
        for tag, array in before.items()
        if tag != seed
    }
    for array in after.values():
        array[dice.integers(array.size, size=3)] += 1
    base, _ = received(uploads.frames(1, Bundle(before)))
    blob, sent = received(uploads.frames(2, Bundle(after), 1, Bundle(before)), base)
    assert {tag: array.tolist() for tag, array in Bundle.parse(blob).arrays.items()} == {
        tag: array.tolist() for tag, array in after.items()
    }
    assert sent < 2_500
    with pytest.raises(cp.CoptError, match="no bundle"):
        Bundle.parse(blob[:-8])


def test_only_an_attempt_after_a_failover_is_marked_as_one():
    carryover = Carryover(Task(JobOrder(), b""))
    assert not carryover.next_task().order.failed_over
    carryover.add("lost:7878", 1, None)
    assert carryover.next_task().order.failed_over


def test_a_check_is_not_claimed_for_the_solution_of_a_lost_attempt():
    carryover = Carryover(Task(JobOrder(), b""))
    carryover.add("lost:7878", 1, Incumbent(5, EMPTY, "scip:1"))
    own = carryover.merge(JobResult(cp.COPT.OPTIMAL, objective=5, checked="second search"))
    kept = carryover.merge(JobResult(cp.COPT.INFEASIBLE, checked="second search"))
    assert (own.checked, kept.checked, kept.objective) == ("second search", None, 5)
    assert kept.engine == "scip:1"


def test_a_slow_callback_loses_old_events_but_never_the_best_solution_or_the_end():
    exchange, line = Exchange(lambda: None), "x" * 2**17
    fitting = backlog.MAX_BYTES // len(line)
    for sequence in (1, 2, 3):
        exchange.deliver(Frame(job_event={"sequence": sequence, "incumbent": {}}))
        exchange.deliver(Frame(data={"data": line.encode()}))
    exchange.next()
    for sequence in range(4, 4 * fitting):
        exchange.deliver(Frame(job_event={"sequence": sequence, "log": {"lines": [line]}}))
    exchange.deliver(Frame(job_event={"sequence": 4 * fitting, "result": {}}))

    read = [frame.job_event.sequence for frame in iter(lambda: exchange.poll(0), None)]

    assert len(read) < fitting + 8
    assert read[:3] + read[-2:] == [0, 3, 0, 4 * fitting - 1, 4 * fitting]
