"""The Pyomo solver, through both of Pyomo's interfaces."""

import random

import pyomo.environ as pyo
import pytest
from pyomo.contrib.solver.common import util
from pyomo.contrib.solver.common.results import SolutionStatus
from pyomo.gdp import Disjunction
from pytest import approx

import coptcluster as cp
from coptcluster.pyomo import CoptCluster
from tests.kit import interrupted_by_administrator

pytestmark = pytest.mark.usefixtures("daemon")


@pytest.fixture
def shop():
    shop = pyo.ConcreteModel()
    shop.x, shop.y, shop.z = (pyo.Var(within=pyo.NonNegativeReals) for _ in range(3))
    shop.stock = pyo.Param(initialize=24, mutable=True)
    shop.wood = pyo.Constraint(expr=6 * shop.x + 4 * shop.y + 8 * shop.z <= shop.stock)
    shop.inner = pyo.Block()
    shop.inner.labour = pyo.Constraint(expr=(2, shop.x + 2 * shop.y + 1, 7))
    shop.profit = pyo.Objective(expr=5 * shop.x + 4 * shop.y + shop.z + 1, sense=pyo.maximize)
    shop.dual, shop.rc = (pyo.Suffix(direction=pyo.Suffix.IMPORT) for _ in range(2))
    return shop


def solve(shop, **options):
    return pyo.SolverFactory("coptcluster").solve(shop, **options)


def test_an_lp_has_duals_and_a_mip_has_none(shop, capsys):
    pyo.assert_optimal_termination(solve(shop))
    assert capsys.readouterr() == ("", "")
    assert (shop.x(), shop.y(), shop.profit(), shop.rc[shop.z]) == approx((3, 1.5, 22, -5))
    assert (shop.dual[shop.wood], shop.dual[shop.inner.labour]) == approx((0.75, 0.5))
    shop.x.domain = shop.y.domain = pyo.NonNegativeIntegers
    results = solve(shop, tee=True, options={"RelGap": 0}, timelimit=60)
    assert (shop.profit(), results.problem.upper_bound, len(shop.dual)) == approx((21, 21, 0))
    assert "HiGHS" in capsys.readouterr().out


def test_fixed_variables_parameters_and_inactive_parts_count(shop):
    shop.y.fix(1)
    shop.stock = 64
    shop.inner.deactivate()
    shop.solutions.load_from(solve(shop, load_solutions=False))
    assert (shop.x(), shop.y()) == approx((10, 1))


def test_an_infeasible_model_says_so(shop):
    solve(shop)
    shop.stock = 1
    assert solve(shop).solver.termination_condition == pyo.TerminationCondition.infeasible
    assert (shop.x.stale, len(shop.dual)) == (True, 0)
    with pytest.raises(util.NoOptimalSolutionError):
        CoptCluster().solve(shop)


def test_a_solve_that_the_cluster_cut_short_is_not_called_optimal(daemon):
    split, dice = pyo.ConcreteModel(), random.Random(1)
    split.chosen = pyo.Var(range(60), within=pyo.Binary)
    split.slack = pyo.Var(range(6), within=pyo.NonNegativeReals)
    split.rows = pyo.ConstraintList()
    for slack in split.slack.values():
        split.rows.add(sum(dice.randrange(100) * x for x in split.chosen.values()) + slack == 1500)
    split.cost = pyo.Objective(expr=sum(split.slack.values()))
    with interrupted_by_administrator(daemon):
        results = solve(split, load_solutions=False)
    assert results.solver.termination_condition == pyo.TerminationCondition.resourceInterrupt
    with interrupted_by_administrator(daemon), pytest.raises(util.NoOptimalSolutionError):
        CoptCluster().solve(split)


def test_a_quadratic_objective_is_solved_with_a_lent_token(shop, env):
    shop.profit.expr = -((shop.x - 1) ** 2) - (shop.x - shop.y) ** 2 - shop.z
    results = CoptCluster(env=env).solve(shop)
    assert results.solution_status == SolutionStatus.optimal
    assert results.extra_info.checked == "certificate"
    assert results.extra_info.engine == env.getEngine()
    assert (shop.x(), shop.y(), results.incumbent_objective) == approx((1, 1, 0), abs=1e-5)


def test_quadratic_constraints_and_sets_reach_the_engine(shop, copt_daemon):
    shop.pair = pyo.Var([1, 2], bounds=(0, 9))
    shop.either = pyo.SOSConstraint(var=shop.pair, sos=1)
    shop.disc = pyo.Constraint(expr=shop.pair[1] ** 2 + shop.pair[2] ** 2 <= 4)
    shop.profit.expr += shop.pair[1] + shop.pair[2]
    with cp.Envr(copt_daemon.config(Engine="copt")) as env:
        CoptCluster(env=env, warmstart=True).solve(shop)
    assert shop.profit() == approx(24, abs=1e-3)


@pytest.mark.parametrize(
    "part",
    [
        lambda shop: pyo.Constraint(expr=pyo.exp(shop.x) <= 2),
        lambda shop: Disjunction(expr=[[shop.x == 0], [shop.y == 0]]),
    ],
)
def test_a_part_that_cannot_be_sent_is_refused(shop, part):
    shop.extra = part(shop)
    with pytest.raises(util.IncompatibleModelError):
        solve(shop)
