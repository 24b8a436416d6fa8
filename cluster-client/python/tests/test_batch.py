"""Batch jobs. The shared scenarios cover their connections."""

from pathlib import Path

import pytest
from pytest import approx

import coptcluster as cp
from tests.kit import endless, small


def test_a_model_waits_for_the_token_and_runs_after_its_program_has_let_go(env, model):
    small(model, cp.COPT.INTEGER)
    model.addVars(20_000, ub=0)
    model.addVar(2, 2)
    queue = cp.BatchQueue()
    job = queue.submit(model, {"RelGap": 0, "ConfirmTime": 60, "Race": 2})
    waiting = queue.getStatus(job)
    assert (waiting.status, waiting.done, waiting.hassol) == ("QUEUED", False, False)
    with pytest.raises(cp.NoResultError, match="its status is QUEUED"):
        queue.getValues(job)
    env.close()
    ended = cp.BatchQueue().waitFor(f" {job.upper()}\n")
    assert (ended.status, ended.done, ended.objval) == ("OPTIMAL", True, approx(20))
    assert (waiting.checked, waiting.engine) == (None, None)
    assert (ended.checked, ended.engine[:6]) == ("second search", "highs:")
    assert (waiting.racewinner, ended.racewinner) == (0, 1)
    values = queue.getValues(job)
    assert (values["x"], values["y"], values["C0020002"]) == approx((4, 0, 2))
    assert any("HiGHS" in line for line in queue.readLog(job))


def test_a_file_is_followed_and_cancelled_with_its_best_solution(env, model):
    endless(model)
    model.write("endless.mps.gz")
    env.close()
    queue = cp.BatchQueue()
    job = queue.submit("endless.mps.gz")
    for line in queue.readLog(job, follow=True):
        if "%" in line:  # A gap, and so a solution.
            queue.cancel(job)
    ended = queue.waitFor(job)
    assert (ended.status, ended.hassol) == ("INTERRUPTED", True)
    assert ended.remark.startswith("stopped by")


def test_bad_files_and_ids_are_reported(daemon):
    queue = cp.BatchQueue()
    Path("bad.lp").write_text("Minimize\n x\nSubject To\n x >= >= 1\nEnd\n")
    failed = queue.waitFor(queue.submit("bad.lp"))
    assert failed.status == "FAILED"
    assert "bad.lp:4" in failed.remark
    Path("empty.lp").touch()
    with pytest.raises(cp.CoptError, match="the file is empty"):
        queue.submit("empty.lp")
    with pytest.raises(cp.CoptError, match="not a batch job's id"):
        queue.getStatus("7")


def test_an_infeasible_job_is_explained_by_name(env, model):
    x = model.addVar(ub=3, name="größe")
    need = model.addConstr(2 * x >= 10, name="need")
    queue = cp.BatchQueue()
    job = queue.submit(model)
    need.lb = 0
    feasible = queue.computeIIS(queue.submit(model))
    conflict, relaxation = queue.computeIIS(job), queue.feasRelax(job)
    with pytest.raises(cp.NoResultError, match="its status is QUEUED"):
        queue.getExplanation(conflict)
    env.close()

    statuses = [queue.waitFor(each).status for each in (conflict, relaxation, feasible)]
    assert statuses == ["INFEASIBLE", "INFEASIBLE", "FEASIBLE"]
    members = [(item.kind, item.name, item.side) for item in queue.getExplanation(conflict).items]
    assert members == [("row", "need", "lower"), ("bound", "größe", "upper")]
    moved = cp.BatchExplanation.Item("bound", "größe", "upper", 0, 3, 2)
    assert queue.getExplanation(relaxation) == cp.BatchExplanation("found", True, 2, (moved,))
    assert queue.getExplanation(feasible).items == ()
    with pytest.raises(cp.NoResultError, match="it is a solve"):
        queue.getExplanation(job)
