import os

import pytest

from coptcluster._link.stop import StopSignal
from coptcluster._solving.callbacks import Listeners, RunMonitor

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs file modes and pipes")


def test_a_private_file_stays_private(model, tmp_path):
    model.addVar(obj=1, name="secret")
    file = tmp_path / "plan.lp"
    file.touch(mode=0o600)

    model.write(str(file))

    assert "secret" in file.read_text()
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_rather_than_replaced(model, tmp_path):
    model.addVar(obj=1, name="piped")
    pipe = tmp_path / "plan.lp"
    os.mkfifo(pipe)
    # Open for both, so that neither side waits for the other.
    descriptor = os.open(pipe, os.O_RDWR | os.O_NONBLOCK)
    try:
        model.write(str(pipe))
        assert b"piped" in os.read(descriptor, 4096)
    finally:
        os.close(descriptor)


def test_a_log_file_that_fails_does_not_stop_the_solve(tmp_path, capsys):
    pipe, stop, heard = tmp_path / "solve.log", StopSignal(), []
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    monitor = RunMonitor(None, Listeners(pipe, heard.append), False, stop)
    os.close(reader)

    monitor.log(["one"])
    monitor.log(["two"])
    monitor.finish([])

    assert (stop.raised, heard) == (False, ["one", "two"])
    assert capsys.readouterr().err == f"[ Warn] the log in {pipe} ends here: Broken pipe\n"
