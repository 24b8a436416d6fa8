"""A problem's parts, and the edits that keep them consistent."""

import math
import weakref
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

import numpy as np

from coptcluster._constants import COPT
from coptcluster._errors import invalid
from coptcluster._modelling import checks, side
from coptcluster._modelling.bounded import Constraint
from coptcluster._modelling.comparisons import ConstrBuilder
from coptcluster._modelling.expressions import Expression, Var
from coptcluster._modelling.matrix import Matrix
from coptcluster._modelling.part import Part
from coptcluster._modelling.results import Life
from coptcluster._modelling.tables import LateNames, P, R, RecordTable, Table
from coptcluster._modelling.terms import Terms
from coptcluster._wire.bundle import Array

_BINARY = ord(COPT.BINARY)
# As the table of columns holds it.
_CONTINUOUS = array("d", [ord(COPT.CONTINUOUS)]).tobytes()
_CONE_SIZES = {
    COPT.CONE_QUAD: (1, math.inf),
    COPT.CONE_RQUAD: (2, math.inf),
    COPT.EXPCONE_PRIMAL: (3, 3),
    COPT.EXPCONE_DUAL: (3, 3),
}


@dataclass(frozen=True)
class RankedObjective:
    """One of several linear objectives."""

    terms: Terms = field(default_factory=Terms)
    direction: int = COPT.MINIMIZE
    priority: float = 0.0
    weight: float = 1.0
    absolute_tolerance: float = 1e-6
    relative_tolerance: float = 0.0
    parameters: Mapping[str, float] = field(default_factory=dict)


class _SideTable(Generic[P, R]):
    """A table that is made when it is first asked for, since most problems have no use for it."""

    def __init__(self, kind: type[P]) -> None:
        self._kind = kind

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, problem: "Problem", owner: type) -> RecordTable[P, R]:
        table: RecordTable[P, R] = RecordTable(problem.life, self._kind)
        # From now on the problem's own attribute hides this one.
        vars(problem)[self._name] = problem._side_tables[self._name] = table
        return table


class Problem:
    """Each edit checks all of its input first, so that a refused one changes nothing."""

    lazy_rows = _SideTable[Part, side.HiddenRow](Part)
    user_cuts = _SideTable[Part, side.HiddenRow](Part)
    quadratic_rows = _SideTable[side.QConstraint, side.OneSidedRow](side.QConstraint)
    sets = _SideTable[side.SOS, side.OrderedSet](side.SOS)
    indicators = _SideTable[side.GenConstr, side.Indicator](side.GenConstr)
    cones = _SideTable[side.Cone, side.ConeMembers](side.Cone)
    exponential_cones = _SideTable[side.ExpCone, side.ConeMembers](side.ExpCone)
    affine_cones = _SideTable[side.AffineCone, side.ConeExpressions](side.AffineCone)

    def __init__(self, life: Life, name: str) -> None:
        self.life = life
        self.name = name
        self.objective_name = ""
        self.direction: int = COPT.MINIMIZE
        self.constant = 0.0
        # The objective's quadratic part.
        self.products = Terms()
        # If there are any, they stand in for the ordinary objective.
        self.objectives: list[RankedObjective] = []
        self.matrix = Matrix()
        self.columns = Table(life, Var, "lb", "ub", "obj", "type")
        self.rows = Table(life, Constraint, "lb", "ub")
        self._side_tables: dict[str, Table[Any]] = {}
        self.columns.on_compact = _while_alive(self, Problem._keep_columns)
        self.rows.on_compact = _while_alive(self, Problem._keep_rows)

    def tables(self) -> list[Table[Any]]:
        """Those that have been made. The others have never had a part."""
        return [self.columns, self.rows, *self._side_tables.values()]

    def all_tables(self) -> list[Table[Any]]:
        names = (name for name, each in vars(Problem).items() if isinstance(each, _SideTable))
        return [self.columns, self.rows, *(getattr(self, name) for name in names)]

    def has_side_parts(self) -> bool:
        """Whether it has any part but columns and linear rows."""
        return any(map(Table.count, self._side_tables.values()))

    def table_of(self, part: object) -> Table[Any]:
        for table in self.all_tables():
            if type(part) is table.kind:
                return table
        raise invalid(f"{part!r} is no variable or constraint")

    def copy(self, life: Life) -> "Problem":
        self.compact()
        copy = Problem(life, self.name)
        for name in ("columns", "rows", *self._side_tables):
            getattr(copy, name).copy_from(getattr(self, name))
        copy.matrix.store(self.matrix.merged())
        copy.objective_name, copy.direction = self.objective_name, self.direction
        copy.constant, copy.products = self.constant, self.products
        copy.objectives = self.objectives.copy()
        return copy

    def compact(self) -> None:
        for table in self.tables():
            table.compact()

    def is_mip(self) -> bool:
        self.compact()
        if self.has_side_parts() and (self.sets.count() or self.indicators.count()):
            return True
        types = self.columns.numbers["type"]
        return types.tobytes() != _CONTINUOUS * len(types)

    def terms(self, expression: Expression) -> Terms:
        return Terms.of(expression, self.columns)

    def add_column(self, lower: float, upper: float, cost: float, vtype: str, name: str) -> Var:
        code, name = checks.type_code(vtype), checks.name(name)
        lower, upper, cost = checks.bound(lower), checks.bound(upper), checks.finite(cost, "a cost")
        if code == _BINARY:
            lower, upper = max(lower, 0), min(upper, 1)
        self.life.edit()
        numbers = self.columns.numbers
        numbers["lb"].append(lower)
        numbers["ub"].append(upper)
        numbers["obj"].append(cost)
        numbers["type"].append(code)
        return self.columns.append(name)

    def add_columns(
        self,
        lower: Array,
        upper: Array,
        costs: Array,
        types: Array,
        names: Sequence[str] | LateNames = (),
    ) -> Array:
        """Returns their serials."""
        lower, upper = checks.bounds(lower), checks.bounds(upper)
        checks.all_finite(costs, "a cost")
        if np.count_nonzero(binary := types == _BINARY):
            lower = np.where(binary, np.maximum(lower, 0), lower)
            upper = np.where(binary, np.minimum(upper, 1), upper)
        self.life.edit()
        return self.columns.extend(types.size, names, lb=lower, ub=upper, obj=costs, type=types)

    def set_types(self, slots: Array, types: Array) -> None:
        self.life.edit()
        np.asarray(self.columns.numbers["type"])[slots] = types

    def add_row(self, row: ConstrBuilder, name: str) -> Constraint:
        """The row must be linear."""
        expression = row._expression
        if not sum(map(abs, expression._coeffs)) < COPT.INFINITY:
            checks.all_finite(np.array(expression._coeffs), "a coefficient")
        checks.finite(expression._constant, "a constant")
        columns, rows = self.columns.slots(expression._vars), self.rows
        name = checks.name(name)
        self.life.edit()
        self.matrix.add(columns, [rows.next_slot()] * len(columns), expression._coeffs)
        rows.numbers["lb"].append(row._lower - expression._constant)
        rows.numbers["ub"].append(row._upper - expression._constant)
        return rows.append(name)

    def add_rows(
        self,
        cells: tuple[Array, Array, Array],
        lower: Array,
        upper: Array,
        names: Sequence[str] | LateNames = (),
    ) -> Array:
        """Each cell has its new row's number from 0, its column's slot and its value. Returns the
        rows' serials.
        """
        rows, columns, values = cells
        lower, upper = checks.bounds(lower), checks.bounds(upper)
        checks.all_finite(values, "a coefficient")
        self.life.edit()
        self.matrix.add_rows(self.rows.next_slot(), columns, rows, values)
        return self.rows.extend(lower.size, names, lb=lower, ub=upper)

    def objective(self) -> Terms:
        costs = self.columns.column("obj")
        used = costs.nonzero()[0]
        linear = self.columns.serials(used), costs[used]
        return self.products._replace(columns=linear[0], values=linear[1], constant=self.constant)

    def set_objective(self, objective: Terms, direction: int) -> None:
        slots = self.columns.slots_of(objective.checked().columns)
        costs = np.bincount(slots, objective.values, self.columns.count())
        self.set_direction(direction)
        self.columns.numbers["obj"][:] = array("d", costs.astype(np.float64).tobytes())
        self.constant = objective.constant
        self.products = Terms(
            first=objective.first, second=objective.second, products=objective.products
        )

    def set_direction(self, direction: int) -> None:
        checks.direction(direction)
        self.life.edit()
        self.direction = int(direction)

    def add_indicator(self, indicator: side.Indicator, name: str) -> side.GenConstr:
        if indicator.row.terms.products.size:
            raise invalid("an indicator's constraint must be linear")
        return self.indicators.add(indicator, name)

    def add_set(self, kind: int, members: Terms, name: str) -> side.SOS:
        if kind not in (COPT.SOS_TYPE1, COPT.SOS_TYPE2):
            raise invalid(f"{kind!r} is no SOS type; use COPT.SOS_TYPE1 or COPT.SOS_TYPE2")
        if np.unique(members.columns).size < members.columns.size:
            raise invalid("a variable is in the set twice")
        checks.all_finite(members.values, "a weight")
        if kind == COPT.SOS_TYPE2 and np.unique(members.values).size < members.values.size:
            raise invalid("two members of an SOS2 set have one weight, so it has no order")
        return self.sets.add(side.OrderedSet(int(kind), members), name)

    def add_cone(self, kind: int, members: Array) -> side.Cone:
        """The members are serials."""
        check_cone(kind, members.size)
        exponential = kind in (COPT.EXPCONE_PRIMAL, COPT.EXPCONE_DUAL)
        table = self.exponential_cones if exponential else self.cones
        return table.add(side.ConeMembers(int(kind), members), "")

    def add_affine_cone(self, kind: int, members: Sequence[Terms], name: str) -> side.AffineCone:
        check_cone(kind, len(members))
        record = side.ConeExpressions(int(kind), tuple(each.checked() for each in members))
        return self.affine_cones.add(record, name)

    def _keep_rows(self, kept: Array) -> None:
        self.matrix.keep_rows(kept)

    def _keep_columns(self, kept: Array) -> None:
        """An indicator goes with its binary variable."""
        self.matrix.keep_columns(kept)
        binaries = [indicator.binary for indicator in self.indicators.records()]
        gone = self.columns.serials((~kept).nonzero()[0])
        self.indicators.discard(np.isin(binaries, gone).nonzero()[0])


def _while_alive(
    problem: Problem, method: Callable[[Problem, Array], None]
) -> Callable[[Array], None]:
    """A bound method would make a cycle, and a dropped model's matrix would outlive it until the
    next full collection.
    """
    reference = weakref.ref(problem)
    return lambda kept: None if (alive := reference()) is None else method(alive, kept)


def check_cone(kind: int, size: int) -> None:
    least, most = _CONE_SIZES.get(kind, (1, 0))
    if not least <= size <= most:
        raise invalid(f"there is no cone of type {kind!r} with {size} members")
