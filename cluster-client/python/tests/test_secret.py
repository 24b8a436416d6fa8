"""The client's secret, which it shares with copt_cmd."""

import subprocess
from pathlib import Path

import pytest

import coptcluster as cp
from coptcluster._settings.secret import ClientSecret
from tests.kit import CHECKOUT

MODEL = "Maximize\n x\nSubject To\n x <= 4\nEnd\n"


@pytest.fixture
def move_home(monkeypatch, tmp_path):
    def move(name):
        monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / name))
        return tmp_path / name / "coptcluster/secret"

    return move


def cmd(*arguments):
    command = [CHECKOUT / "copt_cmd", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_python_and_copt_cmd_own_each_others_jobs_and_a_namesake_does_not(env, move_home):
    Path("plan.lp").write_text(MODEL)
    made_by_python = move_home("one")
    first = cp.BatchQueue().submit("plan.lp")
    assert made_by_python.stat().st_mode & 0o777 == 0o600
    assert first in cmd("status")

    move_home("two")
    second = cmd("submit", "plan.lp").strip()
    namesake = cp.BatchQueue()
    with pytest.raises(cp.CoptError, match="made by another client"):
        namesake.cancel(first)
    assert namesake.getStatus(first).status == "QUEUED"
    namesake.cancel(second)
    assert namesake.getStatus(second).status == "INTERRUPTED"

    env.close()
    assert namesake.waitFor(first).objval == 4


def test_a_client_that_cannot_keep_a_secret_acts_by_id(env, move_home, tmp_path, capsys):
    Path("plan.lp").write_text(MODEL)
    (tmp_path / "file").touch()
    move_home("file")
    queue = cp.BatchQueue()
    job = queue.submit("plan.lp")
    queue.cancel(job)
    assert queue.getStatus(job).status == "INTERRUPTED"
    assert "this client has no secret" in "".join(capsys.readouterr())


def test_a_copied_secret_is_the_same_and_a_damaged_one_is_named_and_kept(move_home):
    file = move_home("one")
    secret = ClientSecret.of_this_account()
    file.write_bytes(b"\xef\xbb\xbf " + file.read_bytes().upper().strip() + b"\r\n\r\n")
    assert ClientSecret.of_this_account() == secret

    file.write_text("abc")
    with pytest.raises(cp.CoptError, match="secret is damaged"):
        ClientSecret.of_this_account().require_undamaged()
    assert file.read_text() == "abc"
