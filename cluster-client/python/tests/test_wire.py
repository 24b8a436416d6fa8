"""The generated schema, bundles, uploads and the socket."""

import socket

import numpy as np
import pytest

import coptcluster as cp
import generate_schema
from coptcluster._link import backlog
from coptcluster._link.exchange import Exchange
from coptcluster._link.incoming import IncomingBytes
from coptcluster._link.socket_link import SocketLink
from coptcluster._wire import framing, uploads
from coptcluster._wire.bundle import Bundle
from coptcluster._wire.messages import Frame, Welcome
from tests.kit import require_module, small


def test_the_package_has_the_current_schema(tmp_path):
    require_module("grpc_tools")
    generate_schema.generate(tmp_path)
    stale = [
        fresh.name
        for fresh in tmp_path.iterdir()
        if fresh.read_bytes() != (generate_schema.WIRE / fresh.name).read_bytes()
    ]
    assert not stale, "a source has changed: run cluster-client/python/generate_schema.py"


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


def test_a_question_and_its_data_outlast_any_backlog():
    exchange, line = Exchange(lambda: None), "x" * 2**17
    exchange.deliver(Frame(job_event={"sequence": 1, "log": {"lines": [line]}}))
    exchange.deliver(Frame(callback_question={"number": 7}))
    exchange.deliver(Frame(data={"data": b"the rest"}))
    for sequence in range(2, 2 * backlog.MAX_BYTES // len(line)):
        exchange.deliver(Frame(job_event={"sequence": sequence, "log": {"lines": [line]}}))

    assert (exchange.next().callback_question.number, exchange.next_data()) == (7, b"the rest")


def test_a_link_that_is_given_up_for_silence_is_reset():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connection = socket.create_connection(listener.getsockname())
        link = SocketLink(connection, Welcome(heartbeat_millis=10, silence_millis=30))
        with listener.accept()[0] as server:
            link.start()
            link.await_end()
            assert isinstance(link.loss, TimeoutError)
            with pytest.raises(ConnectionResetError):
                list(iter(lambda: server.recv(4096), b""))


@pytest.mark.parametrize(("offset", "size"), [(3, 8), (5, 8), (4, 9)])
def test_data_that_does_not_fit_what_has_arrived_is_refused(offset, size):
    incoming = IncomingBytes()
    incoming.go_on_at(0, 8)
    incoming.add(b"half")
    with pytest.raises(cp.CoptError, match="left out data"):
        incoming.go_on_at(offset, size)


@pytest.mark.parametrize(("more_columns", "is_told_at_once"), [(0, False), (1_000, True)])
def test_only_a_large_model_is_worth_a_packet_of_its_own_when_it_is_closed(
    model, monkeypatch, more_columns, is_told_at_once
):
    small(model)
    model.addVars(more_columns)
    model.solve()
    held, sent = model._coptcluster._remote._footprint.held, []
    with monkeypatch.context() as patch:
        patch.setattr(SocketLink, "enqueue", lambda _, frame: sent.append([*frame.drop.blob_ids]))
        patch.setattr(SocketLink, "_wake", lambda _: sent.append("now"))
        model.close()
    assert sent == [[held.model_id, held.solution_id], *["now"] * is_told_at_once]
