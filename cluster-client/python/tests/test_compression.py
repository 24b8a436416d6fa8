"""Compressed frames, and when a link sends them. SlowLinkIT has them on a real link."""

import random
import socket
from types import SimpleNamespace

import pytest

from coptcluster._link import connector
from coptcluster._link.compression_policy import CompressionPolicy
from coptcluster._link.compressor import Compressor, compressor_for
from coptcluster._wire import deflated, framing
from coptcluster._wire.messages import Frame, Welcome
from tests.test_recovery_cases import CASES, read_tables, words

TABLES = read_tables(CASES.with_name("compression-cases.txt"))
ZEROS = bytes(framing.CHUNK_BYTES)


def cases(table):
    return pytest.mark.parametrize("case", TABLES.get(table, []), ids=lambda case: case["case"])


def data(content):
    return Frame(request_id=7, data={"data": content})


def after_waiting(millis):
    """A compressor whose link took so long over one frame."""
    clock = SimpleNamespace(nanos=0)
    compressor = Compressor(lambda: clock.nanos)
    compressor.note_send(0, framing.CHUNK_BYTES)
    clock.nanos += millis * 1_000_000
    compressor.note_send(framing.CHUNK_BYTES, 0)
    # A link that is idle is not slow.
    clock.nanos += 10**12
    compressor.note_send(10, 0)
    return compressor


@cases("inflate")
def test_inflating(case):
    try:
        result = deflated.inflate(bytes.fromhex(case["bytes"]), framing.MAX_FRAME_BYTES).decode()
    except OSError as error:
        result = str(error)
    assert case["result"] in result


@cases("policy")
def test_the_policy(case):
    policy, answers = CompressionPolicy(), []
    for step in words(case["steps"]):
        kind, *numbers = step.split(":")
        if kind == "ask":
            answers.append("yes" if policy.tries_next() else "no")
        elif kind == "sent":
            policy.sent(int(numbers[0]) * 1000, int(numbers[1]) * 1_000_000)
        else:
            policy.tried(int(numbers[0]) * 1_000_000, kind == "shrank")
    assert answers == words(case["answers"])


@pytest.mark.parametrize("seed", range(10))
def test_a_slow_link_compresses_and_the_frame_comes_back(seed):
    dice = random.Random(seed)
    frame = data(bytes(dice.choices(range(dice.randint(1, 40)), k=dice.randint(4096, 140_000))))
    sent = bytearray(after_waiting(20).pack(framing.encode(frame)))
    assert framing.is_deflated(sent)
    assert framing.missing_bytes(sent[:-1]) == 1
    assert framing.take(sent) == frame
    assert not sent


@pytest.mark.parametrize(
    ("millis", "frame"),
    [
        (1, data(ZEROS)),
        (20, data(ZEROS[:4000])),
        (20, data(random.Random(1).randbytes(100_000))),
        (20, Frame(submit={"data": ZEROS, "wishes": {"allocation_secret": "secret"}})),
        (20, Frame(resume_session={"resume_secret": ZEROS})),
    ],
    ids=["a fast link", "a small frame", "noise", "a secret beside data", "a secret"],
)
def test_what_stays_plain(millis, frame):
    assert after_waiting(millis).pack(framing.encode(frame)) == framing.encode(frame)


@pytest.mark.parametrize(
    ("server", "capability", "compresses"),
    [
        ("192.0.2.2", "deflate", True),
        ("fe80::2%eth0", "deflate", True),
        ("192.0.2.2", "callbacks", False),
        ("192.0.2.1", "deflate", False),
        ("127.0.0.2", "deflate", False),
        ("::1", "deflate", False),
        ("::ffff:127.0.0.1", "deflate", False),
    ],
)
def test_only_another_machine_that_names_the_capability_gets_it(server, capability, compresses):
    ends = SimpleNamespace(getsockname=lambda: ("192.0.2.1", 1), getpeername=lambda: (server, 1))
    assert (compressor_for(ends, Welcome(capabilities=[capability])) is not None) == compresses


def test_nothing_is_inflated_before_the_login():
    welcome = Frame(welcome={"server_version": "0" * 5000})
    near, far = socket.socketpair()
    with near, far:
        far.sendall(framing.encode_deflated(deflated.deflate(welcome.SerializeToString())))
        with pytest.raises(OSError, match=framing.FOREIGN):
            connector._ask(near, Frame())
