"""Times small solves on the daemon that client.ini names, which must not have solved anything yet.

    benchmark_first_solves.py highs|copt afiro.mps figures.json

It writes the milliseconds to the JSON file, since libcopt prints to the console.
`distribution/benchmark first-solves` runs it against several new daemons, and compares.
"""

import io
import json
import math
import os
import runpy
import sys
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from unittest import mock

import highspy
import numpy as np
from scipy import sparse

import coptcluster
from coptcluster import COPT

AFIRO_OPTIMUM = -464.7531428571
FIRST_SOLVES, WARM_AFTER, SOLVES_IN_A_TURN = 200, 2_000, 20
CUTTING_STOCK = Path(__file__).parent / "examples" / "cutting_stock.py"
CUTTING_ROUNDS = 11


def open_envr(package):
    config = package.EnvrConfig()
    config.set("nobanner", "1")
    with mock.patch.dict(os.environ):
        if package is not coptcluster:
            # A local coptpy must not find the cluster's client.ini.
            os.environ.pop("COPT_LICENSE_DIR", None)
        return package.Envr(config)


def require_engine(env, local):
    if env.getEngine() != local:
        raise SystemExit(f"the cluster has {env.getEngine()}, but the local solver is {local}")


def quiet_highs():
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    return highs


def read_arrays(file):
    """The arguments of `loadMatrix`."""
    highs = quiet_highs()
    highs.readModel(file)
    lp = highs.getLp()
    cells = lp.a_matrix_.value_, lp.a_matrix_.index_, lp.a_matrix_.start_
    matrix = sparse.csc_matrix(cells, (lp.num_row_, lp.num_col_))
    bounds = lp.row_lower_, lp.row_upper_, lp.col_lower_, lp.col_upper_
    return np.array(lp.col_cost_), matrix, *map(np.array, bounds)


def solve_on_cluster(env, arrays):
    model = env.createModel()
    model.setParam("Logging", 0)
    model.loadMatrix(*arrays)
    model.solve()
    return model.objval


def solve_in_highspy(arrays):
    costs, matrix, row_lower, row_upper, lower, upper = arrays
    highs, (height, width) = quiet_highs(), matrix.shape
    by_column, minimise, continuous = 1, 1, np.zeros(width, np.int32)
    numbers = costs, lower, upper, row_lower, row_upper, matrix.indptr, matrix.indices, matrix.data
    highs.passModel(width, height, matrix.nnz, by_column, minimise, 0.0, *numbers, continuous)
    highs.run()
    return highs.getObjectiveValue()


def afiro_millis(solve):
    start = time.perf_counter()
    objective = solve()
    millis = 1000 * (time.perf_counter() - start)
    if not math.isclose(objective, AFIRO_OPTIMUM, rel_tol=1e-9):
        raise SystemExit(f"afiro's optimum is not {objective}")
    return millis


def medians_in_turns(*sides):
    times = {side: [] for side in sides}
    for _ in range(FIRST_SOLVES // SOLVES_IN_A_TURN):
        for side, millis in times.items():
            millis += (afiro_millis(side) for _ in range(SOLVES_IN_A_TURN))
    return map(median, times.values())


def on_highs(arrays):
    with open_envr(coptcluster) as env:
        require_engine(env, f"highs:{highspy.Highs().version()}")
        ours, theirs = partial(solve_on_cluster, env, arrays), partial(solve_in_highspy, arrays)
        first, first_local = medians_in_turns(ours, theirs)
        for _ in range(WARM_AFTER - FIRST_SOLVES):
            afiro_millis(ours)
        later, later_local = medians_in_turns(ours, theirs)
    return {"first": first, "firstLocal": first_local, "later": later, "laterLocal": later_local}


class TimedModel:
    """Notes the milliseconds of every solve but the model's first."""

    def __init__(self, model, millis):
        self._model, self._millis, self._is_solved = model, millis, False

    def solve(self):
        start = time.perf_counter()
        self._model.solve()
        if self._is_solved:
            self._millis.append(1000 * (time.perf_counter() - start))
        self._is_solved = True
        if self._model.status != COPT.OPTIMAL:
            raise SystemExit(f"a solve ended with status {self._model.status}")

    def __getattr__(self, name):
        return getattr(self._model, name)


def cutting_stock(package):
    """Runs the example itself. Returns the milliseconds of all its re-solves, and its answer."""
    env, millis = open_envr(package), []
    timed = SimpleNamespace(
        createModel=lambda name: TimedModel(env.createModel(name), millis), close=lambda: None
    )
    stand_in = SimpleNamespace(**{**vars(package), "Envr": lambda: timed})
    with mock.patch.dict(sys.modules, coptcluster=stand_in), redirect_stdout(io.StringIO()):
        rolls = runpy.run_path(str(CUTTING_STOCK))["master"].objval
    env.close()
    return sum(millis), round(rolls)


def on_copt(arrays):
    import coptpy

    start = time.perf_counter()
    with open_envr(coptcluster) as env:
        opening = 1000 * (time.perf_counter() - start)
        parts = coptpy.COPT.VERSION_MAJOR, coptpy.COPT.VERSION_MINOR, coptpy.COPT.VERSION_TECHNICAL
        require_engine(env, f"copt:{'.'.join(map(str, parts))}")
        solve = partial(solve_on_cluster, env, arrays)
        first, *later = (afiro_millis(solve) for _ in range(1 + SOLVES_IN_A_TURN))
    rounds = [(cutting_stock(coptcluster), cutting_stock(coptpy)) for _ in range(CUTTING_ROUNDS)]
    if len({rolls for both in rounds for _, rolls in both}) > 1:
        raise SystemExit(f"the numbers of rolls differ: {rounds}")
    ours, theirs = (median(millis for millis, _ in side) for side in zip(*rounds, strict=True))
    return {
        "opening": opening,
        "first": first,
        "later": median(later),
        "cutting": ours,
        "cuttingLocal": theirs,
    }


if __name__ == "__main__":
    engine, afiro, output = sys.argv[1:]
    figures = {"highs": on_highs, "copt": on_copt}[engine](read_arrays(afiro))
    Path(output).write_text(json.dumps(figures))
