"""Lazy constraints, user cuts and affine cones, which the server takes as rows and columns.

Programs do not see those among a model's rows and columns, so they come after all the others.
"""

import math
from collections.abc import Sequence

import numpy as np

from coptcluster._modelling.problem import Problem
from coptcluster._modelling.results import Life
from coptcluster._modelling.side import ConeExpressions
from coptcluster._modelling.terms import Terms
from coptcluster._wire.bundle import BYTE, DOUBLE, INT, Array, Tag


def has_hidden_parts(problem: Problem) -> bool:
    if not problem.has_side_parts():
        return False
    tables = problem.lazy_rows, problem.user_cuts, problem.affine_cones
    return any(table.count() for table in tables)


def spelled_out(problem: Problem, with_cuts: bool = True) -> tuple[Problem, dict[int, Array]]:
    """The problem as it travels, and the arrays that mark its lazy rows and user cuts."""
    if not has_hidden_parts(problem):
        return problem, {}
    whole = problem.copy(Life(lambda: False))
    for cone in problem.affine_cones.records():
        _add_cone(whole, cone)
    marks: dict[int, Array] = {}
    kinds = (Tag.LAZY_ROWS, problem.lazy_rows), (Tag.USER_CUTS, problem.user_cuts)
    for tag, table in kinds if with_cuts else ():
        rows, first = table.records(), whole.rows.count()
        lower, upper = np.array([(row.lower, row.upper) for row in rows], DOUBLE).reshape(-1, 2).T
        whole.add_rows(cells_of(whole, [row.terms for row in rows]), lower, upper, table.names)
        marks[tag] = np.arange(first, first + len(rows), dtype=INT)
    return whole, marks


def cells_of(problem: Problem, rows: Sequence[Terms]) -> tuple[Array, Array, Array]:
    """The number of the row, the column and the value of each linear term that is left."""
    owners = np.arange(len(rows)).repeat([row.columns.size for row in rows])
    joined = [Terms(), *rows]
    columns = problem.columns.layout().find(np.concatenate([row.columns for row in joined]))
    values = np.concatenate([row.values for row in joined])
    return owners[columns >= 0], columns[columns >= 0], values[columns >= 0]


def _add_cone(problem: Problem, cone: ConeExpressions) -> None:
    """Each expression gets a free column that equals it."""
    count = len(cone.expressions)
    free = np.full(count, -math.inf), np.full(count, math.inf)
    members = problem.add_columns(*free, np.zeros(count), np.full(count, ord("C"), BYTE))
    rows = [
        Terms(np.append(terms.columns, member), np.append(-terms.values, 1))
        for terms, member in zip(cone.expressions, members, strict=True)
    ]
    constants = np.array([terms.constant for terms in cone.expressions])
    problem.add_rows(cells_of(problem, rows), constants, constants)
    problem.add_cone(cone.type, members)
