"""The cases that every client must answer alike."""

import math

import pytest

from coptcluster import COPT
from coptcluster._link.retry_budget import RetryBudget
from coptcluster._run.best_solution import BestSolution, Solution
from coptcluster._run.dialogue import QuestionStep
from coptcluster._run.jobs import JobResult
from coptcluster._run.next_step import Disruption, NextStep, Situation
from coptcluster._session.reconnect_policy import Node, ReconnectPolicy
from coptcluster._wire.bundle import Bundle
from tests.kit import PROJECT, require

CASES = PROJECT.parent / "src/test/resources/recovery-cases.txt"
YES = {"yes": True, "no": False}


def read_tables(file=CASES):
    """Each table's rows, by their columns' names."""
    tables = {}
    for line in file.read_text().splitlines() if file.exists() else ():
        if line.startswith("["):
            rows = tables[line.strip("[]")] = []
            columns = None
        elif line and not line.startswith("#"):
            cells = [cell.strip() for cell in line.split("|")]
            if columns is None:
                columns = cells
            else:
                rows.append(dict(zip(columns, cells, strict=True)))
    return tables


TABLES = read_tables()


def cases(table):
    return pytest.mark.parametrize(
        "case", TABLES.get(table, []), ids=lambda c: " ".join(c.values())
    )


def words(cell):
    repeats = (word.partition("*") for word in cell.split())
    return [word for word, _, times in repeats for _ in range(int(times or 1))]


def number(cell):
    return math.nan if cell == "-" else float(cell)


def found(case, column, direction):
    return Solution(number(case[column]), direction, Bundle({}), column)


def test_every_table_is_read():
    require(CASES.exists(), CASES)
    filled = {name for name, rows in TABLES.items() if rows}
    assert filled == {
        "retry",
        "reconnect",
        "next step",
        "steered next step",
        "question",
        "better",
        "result",
    }


@cases("retry")
def test_retry(case):
    budget, stopped, answers = RetryBudget(), False, []
    for loss in words(case["losses"]):
        if loss == "stop":
            stopped = True
        else:
            pause = budget.after_loss({"news": True, "none": False}[loss], stopped)
            answers.append("end" if pause is None else str(round(1000 * pause)))
    assert answers == words(case["answers"])


@cases("reconnect")
def test_reconnect(case):
    policy = ReconnectPolicy(YES[case["move"]], int(case["ReconnectTime"]), int(case["WaitTime"]))
    node, seconds = Node[case["node"].upper()], int(case["seconds"])
    assert policy.asks_others(node, seconds) == YES[case["ask others"]]
    assert policy.gives_up(node, seconds) == YES[case["give up"]]


@cases("next step")
def test_next_step(case):
    counts = (int(case[column]) for column in ("Failovers", "failovers", "stops"))
    situation = Situation(*counts, YES[case["solution"]], YES[case["stopped"]])
    step = NextStep.after(Disruption[case["disruption"].upper().replace(" ", "_")], situation)
    assert step is NextStep[case["step"].upper().replace(" ", "_")]


@cases("steered next step")
def test_steered_next_step(case):
    counts = (int(case[column]) for column in ("Failovers", "failovers"))
    facts = (YES[case[column]] for column in ("solution", "interrupted", "lazy rows"))
    disruption = Disruption[case["disruption"].upper().replace(" ", "_")]
    step = NextStep.after(disruption, Situation(*counts, 0, *facts))
    assert step is NextStep[case["step"].upper().replace(" ", "_")]


@cases("question")
def test_question(case):
    step = QuestionStep.of(int(case["last"]), int(case["number"]), YES[case["stopped"]])
    assert step is QuestionStep[case["step"].upper()]
    assert (step is QuestionStep.CALL) == YES[case["news"]]


# Whether the direction is known to the model, to the kept solution's figures, or to the later's.
knowers = pytest.mark.parametrize("knows", [(1, 0, 0), (0, 1, 0), (0, 0, 1)])


@knowers
@cases("better")
def test_better(case, knows):
    of_model, of_kept, of_later = (int(case["direction"]) * each for each in knows)
    best, later = BestSolution(of_model), found(case, "later", of_later)
    best.offer(found(case, "kept", of_kept))
    best.offer(later)
    assert (best.kept is later) == YES[case["replaces"]]


@knowers
@cases("result")
def test_result(case, knows):
    direction = int(case["direction"])
    of_model, of_kept, of_last = (direction * each for each in knows)
    best, kept = BestSolution(of_model), found(case, "kept", of_kept)
    best.offer(kept)
    last = JobResult(
        getattr(COPT, case["status"]),
        objective=number(case["objective"]),
        bound=number(case["bound"]),
        direction=of_last,
        checked="solution",
        engine="last",
    )

    merged = best.merge(last)

    assert (merged.status, merged.engine) == (getattr(COPT, case["then"]), case["from"])
    if case["from"] == "last":
        assert merged is last
        return
    assert (merged.objective, merged.arrays, merged.checked) == (kept.objective, kept.arrays, None)
    bound_holds = math.isfinite(last.bound) and direction * (last.bound - kept.objective) <= 0
    assert merged.bound == last.bound if bound_holds else math.isnan(merged.bound)
    assert len(merged.warnings) == (merged.status == COPT.NUMERICAL)
