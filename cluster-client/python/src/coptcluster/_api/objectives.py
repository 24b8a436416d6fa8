"""The methods of a Model for its objective, or for several that are solved in turn."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from coptcluster._api.side_constraints import ModelSideConstraints
from coptcluster._errors import invalid, unknown_name
from coptcluster._modelling import checks, infos
from coptcluster._modelling.expressions import Linear, LinExpr, Operand, QuadExpr
from coptcluster._modelling.loading import cells_of_matrix
from coptcluster._modelling.packing import merged
from coptcluster._modelling.problem import Problem, RankedObjective
from coptcluster._modelling.results import pooled
from coptcluster._modelling.terms import Terms
from coptcluster._wire.bundle import Array

_RANKING = {
    "multiobjpriority": "priority",
    "multiobjweight": "weight",
    "multiobjabstol": "absolute_tolerance",
    "multiobjreltol": "relative_tolerance",
}


class ModelObjectives(ModelSideConstraints):
    def setObjective(self, expr: Operand, sense: int | None = None) -> None:
        problem = self._coptcluster.readable()
        problem.set_objective(problem.terms(QuadExpr(expr)), sense or problem.direction)

    def setObjSense(self, sense: int) -> None:
        self._coptcluster.readable().set_direction(sense)

    def setObjConst(self, constant: float) -> None:
        problem, constant = self._coptcluster.readable(), checks.finite(constant, "a constant")
        problem.life.edit()
        problem.constant = constant

    def loadQ(self, Q: Any) -> None:
        """Replaces the objective's quadratic part by `x Q x`, with no factor of one half."""
        problem = self._coptcluster.readable()
        shape, columns, rows, values = cells_of_matrix(Q)
        if max(shape) > problem.columns.count():
            raise invalid(f"Q has the shape {shape}, for {problem.columns.count()} variables")
        first, second = map(problem.columns.layout().serials, (rows, columns))
        products = Terms(first=first, second=second, products=values).checked()
        problem.life.edit()
        problem.products = products

    def delQuadObj(self) -> None:
        problem = self._coptcluster.readable()
        problem.life.edit()
        problem.products = Terms()

    def getObjective(self) -> LinExpr | QuadExpr:
        problem = self._coptcluster.readable()
        terms = merged(problem, problem.objective())
        quadratic = terms.products.size > 0
        return (terms.expression if quadratic else terms.linear_expression)(problem.columns)

    def setObjectiveN(
        self,
        idx: int,
        expr: Linear,
        sense: int = 0,
        priority: float = 0.0,
        weight: float = 1.0,
        abstol: float = 1e-6,
        reltol: float = 0.0,
    ) -> None:
        """Sets one of several linear objectives, which stand in for the ordinary one.

        The highest priority is solved first, and objectives of one priority are summed by their
        weights. Without a `sense`, a new objective is minimised.
        """
        problem = self._coptcluster.readable()
        old = RankedObjective() if idx == len(problem.objectives) else _ranked(problem, idx)
        terms = problem.terms(LinExpr(expr)).checked()
        direction = checks.direction(sense or old.direction)
        new = RankedObjective(terms, direction, priority, weight, abstol, reltol, old.parameters)
        _put(problem, idx, new)

    def getObjectiveN(self, idx: int) -> LinExpr:
        problem = self._coptcluster.readable()
        return _ranked(problem, idx).terms.linear_expression(problem.columns)

    def delObjN(self, idx: int) -> None:
        """Leaves an empty objective in its place."""
        problem = self._coptcluster.readable()
        _put(problem, idx, replace(_ranked(problem, idx), terms=Terms()))

    def setObjParamN(self, idx: int, paramname: str, newval: float) -> None:
        """MultiObjPriority, MultiObjWeight, MultiObjAbsTol or MultiObjRelTol."""
        problem = self._coptcluster.readable()
        change: dict[str, Any] = {_ranking(paramname): float(newval)}
        _put(problem, idx, replace(_ranked(problem, idx), **change))

    def getObjParamN(self, idx: int, paramname: str) -> float:
        return float(getattr(_ranked(self._coptcluster.problem, idx), _ranking(paramname)))

    def resetObjParamN(self, idx: int) -> None:
        old = _ranked(self._coptcluster.problem, idx)
        new = RankedObjective(old.terms, old.direction, parameters=old.parameters)
        _put(self._coptcluster.problem, idx, new)

    def setParamN(self, idx: int, paramname: str, newval: float) -> None:
        """A parameter for the solve of this objective. It counts if MultiObjParamMode is 1."""
        old = _ranked(self._coptcluster.problem, idx)
        name, value = self._coptcluster.parameters.clamped(paramname, newval)
        _put(
            self._coptcluster.problem, idx, replace(old, parameters={**old.parameters, name: value})
        )

    def getParamN(self, idx: int, paramname: str) -> float:
        own = _ranked(self._coptcluster.problem, idx).parameters
        return self._coptcluster.parameters.info(paramname, own)[1]

    def resetParamN(self, idx: int) -> None:
        problem = self._coptcluster.problem
        _put(problem, idx, replace(_ranked(problem, idx), parameters={}))

    def getAttrN(self, idx: int, attrname: str) -> float:
        """ObjSense or ObjConst, or the value at the solution as ObjVal, LpObjVal or BestObj."""
        problem, key = self._coptcluster.problem, attrname.lower()
        objective = _ranked(problem, idx)
        if key in ("objval", "lpobjval", "bestobj"):
            return _value(problem, objective, infos.read(problem.columns, "Value"))
        known = {"objsense": objective.direction, "objconst": objective.terms.constant}
        if key not in (*known, "hasqobj", "hasnlobj"):
            raise unknown_name(f'an objective has no attribute "{attrname}"')
        return known.get(key, 0)

    def getPoolObjValN(self, idx: int, isol: int) -> float:
        problem = self._coptcluster.problem
        values = pooled(problem.life.results, isol)[1][problem.columns.result_indices()]
        return _value(problem, _ranked(problem, idx), values)


def _ranked(problem: Problem, index: int) -> RankedObjective:
    if not 0 <= index < len(problem.objectives):
        count = len(problem.objectives)
        raise invalid(f"there is no objective {index}; the next to be added is number {count}")
    return problem.objectives[index]


def _ranking(name: str) -> str:
    if name.lower() not in _RANKING:
        raise unknown_name(
            f'an objective has no parameter "{name}"; for an engine\'s, see setParamN'
        )
    return _RANKING[name.lower()]


def _put(problem: Problem, index: int, objective: RankedObjective) -> None:
    numbers = [getattr(objective, name) for name in _RANKING.values()]
    checks.all_finite(np.array(numbers, float), "a priority, weight or tolerance")
    if min(objective.absolute_tolerance, objective.relative_tolerance) < 0:
        raise invalid("an objective's tolerance must be 0 or more")
    problem.life.edit()
    problem.objectives[index : index + 1] = [objective]


def _value(problem: Problem, objective: RankedObjective, values: Array) -> float:
    indices, costs = objective.terms.linear_cells(problem.columns)
    return objective.terms.constant + math.fsum(costs * values[indices])
