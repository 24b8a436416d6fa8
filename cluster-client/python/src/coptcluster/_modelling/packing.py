"""Lays a problem out as the arrays of a bundle."""

from collections.abc import Iterable, Sequence

import numpy as np

from coptcluster._constants import COPT
from coptcluster._errors import invalid
from coptcluster._modelling.hidden import cells_of, spelled_out
from coptcluster._modelling.layout import NO_SERIALS
from coptcluster._modelling.matrix import starts_of, summed
from coptcluster._modelling.problem import Problem
from coptcluster._modelling.side import OneSidedRow
from coptcluster._modelling.terms import Terms
from coptcluster._wire.bundle import BYTE, DOUBLE, INT, Array, Tag, ended_texts


def numbered(first: int, arrays: Iterable[Array]) -> dict[int, Array]:
    return dict(enumerate(arrays, first))


def pack(problem: Problem, with_cuts: bool = True) -> dict[int, Array]:
    """With its names. `with_cuts` is for the lazy constraints and the user cuts."""
    whole, marks = spelled_out(problem, with_cuts)
    return pack_visible(whole) | marks


def pack_visible(problem: Problem) -> dict[int, Array]:
    """Without the hidden parts."""
    problem.compact()
    arrays = _linear(problem) | _objectives(problem) | _names(problem)
    if problem.has_side_parts():
        arrays |= _side_constraints(problem) | _side_names(problem)
    return arrays


def quadratic_terms(problem: Problem, terms: Terms) -> tuple[Array, Array, Array]:
    """The upper triangle, without the terms of removed variables."""
    first, second, values = terms.product_cells(problem.columns)
    return summed(np.minimum(first, second), np.maximum(first, second), values)


def merged(problem: Problem, terms: Terms) -> Terms:
    """With one term for each variable and each pair, as the server gets it."""
    _, columns, values = _summed_vectors(problem, [terms])
    first, second, products = quadratic_terms(problem, terms)
    columns, first, second = map(problem.columns.serials, (columns, first, second))
    return Terms(columns, values, first, second, products, terms.constant)


def vectors(problem: Problem, all_terms: Sequence[Terms]) -> tuple[Array, Array, Array]:
    """Starts, columns and values. It keeps zeros and order, and leaves removed variables out."""
    return _compressed(len(all_terms), *cells_of(problem, all_terms))


def _summed_vectors(problem: Problem, all_terms: Sequence[Terms]) -> tuple[Array, Array, Array]:
    return _compressed(len(all_terms), *summed(*cells_of(problem, all_terms)))


def _compressed(
    count: int, owners: Array, columns: Array, values: Array
) -> tuple[Array, Array, Array]:
    starts = starts_of(np.bincount(owners, minlength=count))
    return starts, columns.astype(INT), values.astype(DOUBLE)


def _linear(problem: Problem) -> dict[int, Array]:
    columns, rows = problem.columns, problem.rows
    return {
        Tag.COLUMN_LOWER: columns.column("lb"),
        Tag.COLUMN_UPPER: columns.column("ub"),
        Tag.COLUMN_TYPES: np.array(columns.numbers["type"], BYTE),
        Tag.ROW_LOWER: rows.column("lb"),
        Tag.ROW_UPPER: rows.column("ub"),
        **numbered(Tag.MATRIX, problem.matrix.compressed(columns.count())),
    }


def _objectives(problem: Problem) -> dict[int, Array]:
    ranked = problem.objectives
    if not ranked:
        quadratic = problem.products
        products = quadratic_terms(problem, quadratic) if quadratic.products.size else ()
        return {
            Tag.OBJECTIVE: np.array([problem.direction, problem.constant], DOUBLE),
            Tag.COSTS: problem.columns.column("obj"),
            **numbered(Tag.QUADRATIC_OBJECTIVE, products),
        }
    settings = [
        (
            *(each.direction, each.terms.constant, each.priority, each.weight),
            *(each.absolute_tolerance, each.relative_tolerance),
        )
        for each in ranked
    ]
    own = [(at, *item) for at, each in enumerate(ranked) for item in each.parameters.items()]
    costs = np.bincount(*ranked[0].terms.linear_cells(problem.columns), problem.columns.count())
    return {
        Tag.OBJECTIVE: np.array(settings[0][:2], DOUBLE),
        Tag.COSTS: costs.astype(DOUBLE),
        Tag.OBJECTIVES: np.array(settings, DOUBLE).ravel(),
        **numbered(Tag.OBJECTIVES + 1, _summed_vectors(problem, [each.terms for each in ranked])),
        Tag.OBJECTIVE_PARAMETERS: np.array([at for at, _, _ in own], INT),
        Tag.OBJECTIVE_PARAMETERS + 1: ended_texts([name for _, name, _ in own]),
        Tag.OBJECTIVE_PARAMETERS + 2: np.array([value for _, _, value in own], DOUBLE),
    }


def _side_constraints(problem: Problem) -> dict[int, Array]:
    quadratic, sets = problem.quadratic_rows.records(), problem.sets.records()
    indicators = problem.indicators.records()
    cones = problem.cones.records() + problem.exponential_cones.records()
    arrays: dict[int, Array] = {}
    if quadratic:
        products = [quadratic_terms(problem, row.terms) for row in quadratic]
        starts = starts_of([values.size for _, _, values in products])
        joined = map(np.concatenate, zip(*products, strict=True))
        arrays |= numbered(Tag.QUADRATIC_ROWS, [*_one_sided(problem, quadratic), starts, *joined])
    if sets:
        kinds = np.array([each.type for each in sets], BYTE)
        arrays |= numbered(Tag.SOS_SETS, [kinds, *vectors(problem, [each.terms for each in sets])])
    if indicators:
        binaries = _needed(problem, np.array([each.binary for each in indicators]))
        active = np.array([each.active_value for each in indicators], BYTE)
        rows = _one_sided(problem, [each.row for each in indicators])
        arrays |= numbered(Tag.INDICATORS, [binaries, active, *rows])
        if any(each.type != COPT.INDICATOR_IF for each in indicators):
            arrays[Tag.INDICATOR_TYPES] = np.array([each.type for each in indicators], BYTE)
    if cones:
        members = np.concatenate([NO_SERIALS, *(cone.members for cone in cones)])
        kinds = np.array([cone.type for cone in cones], BYTE)
        starts = starts_of([cone.members.size for cone in cones])
        arrays |= numbered(Tag.CONES, [kinds, starts, _needed(problem, members)])
    return arrays


def _names(problem: Problem) -> dict[int, Array]:
    return {
        Tag.COLUMN_NAMES: ended_texts(problem.columns.names),
        Tag.ROW_NAMES: ended_texts(problem.rows.names),
        Tag.PROBLEM_NAME: ended_texts([problem.name]),
        Tag.OBJECTIVE_NAME: ended_texts([problem.objective_name]),
    }


def _side_names(problem: Problem) -> dict[int, Array]:
    return {
        Tag.QUADRATIC_ROW_NAMES: ended_texts(problem.quadratic_rows.names),
        Tag.SOS_NAMES: ended_texts(problem.sets.names),
        Tag.INDICATOR_NAMES: ended_texts(problem.indicators.names),
    }


def _one_sided(problem: Problem, rows: Sequence[OneSidedRow]) -> list[Array]:
    return [
        *_summed_vectors(problem, [row.terms for row in rows]),
        np.array([ord(row.sense) for row in rows], BYTE),
        np.array([row.right_side for row in rows], DOUBLE),
    ]


def _needed(problem: Problem, serials: Array) -> Array:
    indices = problem.columns.layout().find(serials)
    if indices.min() < 0:
        raise invalid("a cone depends on a variable that was removed; remove it too")
    return indices.astype(INT)
