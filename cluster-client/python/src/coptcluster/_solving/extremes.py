"""The attributes MinElem, MaxElem and the like: the range of each kind of number in a problem."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from coptcluster._modelling.packing import quadratic_terms
from coptcluster._modelling.problem import Problem
from coptcluster._wire.bundle import Array

_Numbers = Callable[[Problem], Iterable[Array]]

_KINDS: dict[str, _Numbers] = {
    "elem": lambda problem: [problem.matrix.merged().values],
    "bound": lambda problem: map(problem.columns.column, ("lb", "ub")),
    "cost": lambda problem: [problem.columns.column("obj")],
    "rhs": lambda problem: map(problem.rows.column, ("lb", "ub")),
    "qcost": lambda problem: [quadratic_terms(problem, problem.products)[2]],
    "qelem": lambda problem: (
        quadratic_terms(problem, row.terms)[2] for row in problem.quadratic_rows.records()
    ),
    "qlelem": lambda problem: (
        row.terms.linear_cells(problem.columns)[1] for row in problem.quadratic_rows.records()
    ),
    "qrhs": lambda problem: [
        np.array([row.right_side for row in problem.quadratic_rows.records()])
    ],
}


def _extreme(numbers: _Numbers, pick: Callable[[Array], float], problem: Problem) -> float:
    """Of the sizes that are neither zero nor infinite, or 0 if there is none."""
    sizes = np.abs(np.concatenate([np.empty(0), *numbers(problem)]))
    sizes = sizes[(sizes > 0) & np.isfinite(sizes)]
    return float(pick(sizes)) if sizes.size else 0.0


EXTREMES: dict[str, Callable[[Problem], float]] = {
    end + kind: partial(_extreme, numbers, pick)
    for kind, numbers in _KINDS.items()
    for end, pick in (("min", np.min), ("max", np.max))
}
