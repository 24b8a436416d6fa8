"""Fills an empty problem from arrays: a program's own, or a bundle that a server has read."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coptcluster._constants import COPT
from coptcluster._errors import invalid
from coptcluster._modelling import checks
from coptcluster._modelling.compressed import from_columns, owners
from coptcluster._modelling.problem import Problem, RankedObjective
from coptcluster._modelling.side import HiddenRow, Indicator, OneSidedRow
from coptcluster._modelling.terms import Terms
from coptcluster._wire.bundle import BYTE, DOUBLE, INT, Array, Bundle, Tag, texts


def type_codes(vtypes: str | Sequence[str], count: int) -> Array:
    if isinstance(vtypes, str) and len(vtypes) == 1:
        return np.frombuffer(bytearray([checks.type_code(vtypes)]) * count, BYTE)
    if len(vtypes) != count:
        raise invalid(f"expected {count} variable types, got {len(vtypes)}")
    return np.fromiter(map(checks.type_code, vtypes), BYTE, count)


def load_matrix(
    problem: Problem,
    matrix: Any,
    costs: ArrayLike | None,
    row_bounds: tuple[ArrayLike | None, ArrayLike | None],
    column_bounds: tuple[ArrayLike | None, ArrayLike | None],
    vtypes: str | Sequence[str],
) -> None:
    """`matrix` is any of SciPy's sparse matrices, or a dense one."""
    (height, width), starts, rows, values = _columns_of(matrix)
    problem.add_columns(
        _given(column_bounds[0], 0, width, "lower bounds of variables"),
        _given(column_bounds[1], math.inf, width, "upper bounds of variables"),
        _given(costs, 0, width, "costs"),
        type_codes(vtypes, width),
    )
    problem.rows.extend(
        height,
        (),
        lb=checks.bounds(_given(row_bounds[0], -math.inf, height, "lower bounds of rows")),
        ub=checks.bounds(_given(row_bounds[1], math.inf, height, "upper bounds of rows")),
    )
    problem.matrix.store(from_columns(starts, rows, checks.all_finite(values, "a coefficient")))


def _given(numbers: ArrayLike | None, default: float, length: int, what: str) -> Array:
    """It may be the program's own array, which the tables then copy."""
    return checks.shared_vector(default if numbers is None else numbers, length, what)


def cells_of_matrix(matrix: Any) -> tuple[tuple[int, int], Array, Array, Array]:
    """The shape, and the column, row and value of each nonzero."""
    shape, starts, rows, values = _columns_of(matrix)
    return shape, owners(starts), rows, values


def _columns_of(matrix: Any) -> tuple[tuple[int, int], Array, Array, Array]:
    """The shape, and the starts, rows and values of the columns in arrays that nobody else has."""
    if np.ndim(matrix) != 2:
        raise invalid("the matrix must have two dimensions")
    if hasattr(matrix, "tocsc"):
        sparse = matrix.tocsc()
        # From these formats, SciPy's conversion has made the one copy that is needed.
        copy = not (
            type(matrix).__module__.startswith("scipy.") and matrix.format in ("csr", "coo")
        )
        rows, values = sparse.indices.astype(INT, copy=copy), sparse.data.astype(DOUBLE, copy=copy)
        return sparse.shape, sparse.indptr.astype(INT), rows, values
    dense = np.asarray(matrix, DOUBLE).T
    (width, height), present = dense.shape, dense != 0
    starts = np.append(0, np.count_nonzero(present, axis=1).cumsum()).astype(INT)
    rows = np.broadcast_to(np.arange(height, dtype=INT), dense.shape)[present]
    return (height, width), starts, rows, dense[present]


def load_bundle(problem: Problem, bundle: Bundle) -> None:
    """The problem is empty, so each column's serial is its index. It keeps the bundle's matrix."""
    types = bundle[Tag.COLUMN_TYPES]
    (problem.name,) = _names(bundle, Tag.PROBLEM_NAME, 1)
    (problem.objective_name,) = _names(bundle, Tag.OBJECTIVE_NAME, 1)
    problem.direction = int(bundle[Tag.OBJECTIVE][0])
    problem.constant = float(bundle[Tag.OBJECTIVE][1])
    bounds = bundle[Tag.COLUMN_LOWER], bundle[Tag.COLUMN_UPPER]
    names = _names(bundle, Tag.COLUMN_NAMES, types.size)
    problem.add_columns(*bounds, bundle[Tag.COSTS], types, names)
    problem.products = _with_products(Terms(), *bundle.run(Tag.QUADRATIC_OBJECTIVE, 3))
    _load_rows(problem, bundle)
    _load_objectives(problem, bundle)
    _load_side_constraints(problem, bundle)


def vectors_of(bundle: Bundle, first: int) -> Iterator[Terms]:
    """With indices in the place of serials."""
    starts, columns, values = bundle.run(first, 3)
    for start, end in pairwise(starts):
        yield Terms(columns[start:end].astype(np.int64), values[start:end].astype(DOUBLE))


def _names(bundle: Bundle, tag: Tag, count: int) -> list[str]:
    found = texts(bundle[tag])
    return found + [""] * (count - len(found))


def _load_rows(problem: Problem, bundle: Bundle) -> None:
    lower, upper = bundle[Tag.ROW_LOWER], bundle[Tag.ROW_UPPER]
    names = _names(bundle, Tag.ROW_NAMES, lower.size)
    problem.rows.extend(lower.size, names, lb=lower, ub=upper)
    problem.matrix.store(from_columns(*bundle.run(Tag.MATRIX, 3)))
    for tag, table in (Tag.LAZY_ROWS, problem.lazy_rows), (Tag.USER_CUTS, problem.user_cuts):
        for row in bundle[tag].tolist():
            columns, coefficients = problem.matrix.row(row)
            terms = Terms(columns.astype(np.int64), coefficients)
            table.add(HiddenRow(terms, float(lower[row]), float(upper[row])), names[row])
        problem.rows.remove(bundle[tag])


def _load_objectives(problem: Problem, bundle: Bundle) -> None:
    settings = bundle[Tag.OBJECTIVES].reshape(-1, 6).tolist()
    all_terms = vectors_of(bundle, Tag.OBJECTIVES + 1)
    for (direction, constant, *ranking), terms in zip(settings, all_terms, strict=True):
        objective = RankedObjective(terms._replace(constant=constant), int(direction), *ranking)
        problem.objectives.append(objective)


def _load_side_constraints(problem: Problem, bundle: Bundle) -> None:
    quadratic = _one_sided(bundle, Tag.QUADRATIC_ROWS)
    term_starts, *products = bundle.run(Tag.QUADRATIC_ROWS + 5, 4)
    names = _names(bundle, Tag.QUADRATIC_ROW_NAMES, len(quadratic))
    for row, (start, end), name in zip(quadratic, pairwise(term_starts), names, strict=True):
        terms = _with_products(row.terms, *(each[start:end] for each in products))
        problem.quadratic_rows.add(replace(row, terms=terms), name)

    kinds = bundle[Tag.SOS_SETS].tolist()
    names = _names(bundle, Tag.SOS_NAMES, len(kinds))
    for ordered_set in zip(kinds, vectors_of(bundle, Tag.SOS_SETS + 1), names, strict=True):
        problem.add_set(*ordered_set)

    rows = _one_sided(bundle, Tag.INDICATORS + 2)
    binaries, active = (each.tolist() for each in bundle.run(Tag.INDICATORS, 2))
    kinds = bundle[Tag.INDICATOR_TYPES].tolist() or [COPT.INDICATOR_IF] * len(rows)
    indicators = map(Indicator, rows, binaries, active, kinds)
    for named in zip(indicators, _names(bundle, Tag.INDICATOR_NAMES, len(rows)), strict=True):
        problem.add_indicator(*named)


def _with_products(terms: Terms, first: Array, second: Array, values: Array) -> Terms:
    factors = first.astype(np.int64), second.astype(np.int64)
    return terms._replace(first=factors[0], second=factors[1], products=values.astype(DOUBLE))


def _one_sided(bundle: Bundle, first: int) -> list[OneSidedRow]:
    senses, sides = (each.tolist() for each in bundle.run(first + 3, 2))
    return list(map(OneSidedRow, vectors_of(bundle, first), map(chr, senses), sides))
