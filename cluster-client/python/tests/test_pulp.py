"""PuLP's own solver tests, run through the adapter, and what they leave out."""

import random

import pulp
import pytest
from pulp.tests import test_pulp as pulps_own

from coptcluster import Envr
from coptcluster.pulp import COPT_CLUSTER
from tests.kit import interrupted_by_administrator

pytestmark = [
    pytest.mark.usefixtures("daemon"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning"),
]


class TestPulpsOwn(pulps_own.BaseSolverTest.PuLPTest):
    solveInst = COPT_CLUSTER


def workshop(category=pulp.LpContinuous):
    problem = pulp.LpProblem("workshop", pulp.LpMaximize)
    x, y, z = (problem.add_variable(name, 0, cat=category) for name in "xyz")
    rows = [6 * x + 4 * y + 8 * z <= 24, x + 2 * y <= 6, x <= 10]
    problem += 5 * x + 4 * y + z + 1
    problem.extend(rows)
    return problem, (x, y, z), rows


def test_an_lp_has_duals_slacks_and_reduced_costs():
    problem, variables, rows = workshop()
    assert problem.solve(COPT_CLUSTER(msg=False)) == pulp.LpStatusOptimal
    assert [row.pi for row in rows] == pytest.approx([0.75, 0.5, 0])
    assert [row.slack for row in rows] == pytest.approx([0, 0, 7])
    assert [variable.dj for variable in variables] == pytest.approx([0, 0, -5])


def test_no_older_value_passes_for_an_answer(env):
    problem, (x, _, _), rows = workshop()
    solver = COPT_CLUSTER(msg=False, env=env)
    problem.solve(solver)
    problem += x >= 5
    assert problem.solve(solver) == pulp.LpStatusInfeasible
    assert (x.varValue, x.dj, rows[0].pi, rows[0].slack) == (None,) * 4


def market_split():
    """Its start is a solution, and the search for the best one never ends."""
    problem, dice = pulp.LpProblem("split"), random.Random(1)
    chosen = [problem.add_variable(f"x{number}", cat=pulp.LpBinary) for number in range(60)]
    slacks = [problem.add_variable(f"s{number}", 0) for number in range(6)]
    problem += pulp.lpSum(slacks)
    for slack in slacks:
        problem += pulp.lpSum(dice.randrange(100) * each for each in chosen) + slack == 1500
        slack.setInitialValue(1500)
    for each in chosen:
        each.setInitialValue(0)
    return problem


def test_a_solve_that_the_cluster_cut_short_is_not_called_optimal(daemon):
    problem = market_split()
    with interrupted_by_administrator(daemon):
        assert problem.solve(COPT_CLUSTER(msg=False, warmStart=True)) == pulp.LpStatusNotSolved
    assert problem.sol_status != pulp.LpSolutionOptimal


def test_a_solution_that_is_not_proved_best_is_not_called_optimal():
    problem = market_split()
    status = problem.solve(COPT_CLUSTER(msg=False, warmStart=True, maxNodes=0))
    assert (status, problem.sol_status) == (pulp.LpStatusNotSolved, pulp.LpSolutionIntegerFeasible)
    assert problem.valid(1e-6)


def test_an_unbounded_mip_is_told_from_an_infeasible_one():
    problem, (x, _, z), _ = workshop(pulp.LpInteger)
    z.lowBound = None
    problem.setObjective(x - z)
    assert problem.solve(COPT_CLUSTER(msg=False)) == pulp.LpStatusUnbounded


def test_special_ordered_sets_reach_the_engine(copt_daemon):
    problem, (x, y, _), _ = workshop()
    problem.sos1["either"] = {x: 1, y: 2}
    with pytest.raises(pulp.PulpSolverError, match=r"SOS|special"):
        problem.solve(COPT_CLUSTER(msg=False))
    with Envr(copt_daemon.config(Engine="copt")) as env:
        problem.solve(COPT_CLUSTER(msg=False, env=env))
    assert problem.objective.value() == pytest.approx(21)


def test_checking_and_then_solving_never_waits_for_its_own_token():
    for _ in range(10):
        solver, (problem, *_) = COPT_CLUSTER(msg=False), workshop()
        assert solver.available()
        assert problem.solve(solver) == pulp.LpStatusOptimal
