"""What `loadSolution` can tell of a point without asking the server."""

import math

import numpy as np

from coptcluster._constants import COPT
from coptcluster._modelling.hidden import cells_of
from coptcluster._modelling.problem import Problem
from coptcluster._wire.bundle import DOUBLE, Array

_TOLERANCE = 1e-6


class Appraisal:
    """It checks bounds, integrality and linear constraints. The engine has the last word."""

    def __init__(self, problem: Problem) -> None:
        columns, rows = problem.columns, problem.rows
        types = columns.column("type")
        self._is_integer = np.isin(types, [ord(letter) for letter in "BIN"])
        self._may_be_zero = np.isin(types, [ord(letter) for letter in "SN"])
        self._bounds = columns.column("lb"), columns.column("ub")
        cell_columns, cell_rows, values = problem.matrix.merged().cells()
        lazy = problem.lazy_rows.records()
        lazy_sides = np.array([(row.lower, row.upper) for row in lazy], DOUBLE).reshape(-1, 2).T
        self._blocks = [
            (cell_rows, cell_columns, values, rows.column("lb"), rows.column("ub")),
            (*cells_of(problem, [row.terms for row in lazy]), *lazy_sides),
        ]
        ranked = problem.objectives
        objective = ranked[0].terms if ranked else problem.objective()
        self._costs = objective.linear_cells(columns)
        self._products = objective.product_cells(columns)
        self._constant = objective.constant
        # The first of several objectives does not rank solutions.
        self._direction = 0 if ranked else problem.direction

    def objective_if_better(self, point: Array, to_beat: float) -> float | None:
        """None also for a point that is not whole or not feasible. `to_beat` may be NaN."""
        if np.isnan(point).any() or not self._is_feasible(point):
            return None
        (columns, costs), (first, second, products) = self._costs, self._products
        quadratic = products @ (point[first] * point[second])
        objective = float(self._constant + costs @ point[columns] + quadratic)
        is_better = math.isnan(to_beat) or self._direction * (objective - to_beat) < 0
        return min(objective, COPT.INFINITY) if is_better or not self._direction else None

    def _is_feasible(self, point: Array) -> bool:
        is_off = self._may_be_zero & (np.abs(point) <= _TOLERANCE)
        fractions = np.abs(point - point.round())[self._is_integer]
        if not (is_off | _within(point, *self._bounds)).all() or (fractions > _TOLERANCE).any():
            return False
        return all(
            _within(np.bincount(rows, values * point[columns], lower.size), lower, upper).all()
            for rows, columns, values, lower, upper in self._blocks
        )


def _within(values: Array, lower: Array, upper: Array) -> Array:
    return (values >= lower - _TOLERANCE) & (values <= upper + _TOLERANCE)
