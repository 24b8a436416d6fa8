"""The methods of a Model that read its problem and its results. None needs the server."""

from typing import Any

import numpy as np

from coptcluster._api.arguments import Column, PartArray
from coptcluster._api.building import ModelBuilding
from coptcluster._errors import no_result
from coptcluster._modelling.bounded import Constraint
from coptcluster._modelling.expressions import LinExpr, QuadExpr, Var
from coptcluster._modelling.results import SOLVE
from coptcluster._modelling.shapes import shaped_like
from coptcluster._modelling.side import QConstraint
from coptcluster._modelling.tables import Table
from coptcluster._solving.attributes import attribute
from coptcluster._wire.bundle import Array, Tag


class ModelQueries(ModelBuilding):
    def getVar(self, idx: int) -> Var:
        return self._columns().at(idx)

    def getVars(self) -> PartArray[Var]:
        return PartArray(self._columns().all())

    def getVarByName(self, name: str) -> Var:
        return self._columns().named(name)

    def getConstr(self, idx: int) -> Constraint:
        return self._state.readable().rows.at(idx)

    def getConstrs(self) -> PartArray[Constraint]:
        return PartArray(self._state.readable().rows.all())

    def getConstrByName(self, name: str) -> Constraint:
        return self._state.readable().rows.named(name)

    def getQConstrs(self) -> PartArray[QConstraint]:
        return PartArray(self._state.readable().quadratic_rows.all())

    def getCoeff(self, constr: Constraint, var: Var) -> float:
        problem = self._state.readable()
        return problem.matrix.get(*problem.columns.slots([var]), *problem.rows.slots([constr]))

    def getRow(self, constr: Constraint) -> LinExpr:
        problem = self._state.readable()
        problem.compact()
        cells = problem.matrix.row(*problem.rows.slots([constr]))
        return LinExpr([(problem.columns.at(column), value) for column, value in cells])

    def getCol(self, var: Var) -> Column:
        problem = self._state.readable()
        problem.compact()
        cells = problem.matrix.column(*problem.columns.slots([var]))
        return Column([(problem.rows.at(row), value) for row, value in cells])

    def getObjective(self) -> LinExpr | QuadExpr:
        problem = self._state.readable()
        costs = problem.columns.column("obj")
        used = costs.nonzero()[0]
        linear = LinExpr([problem.columns.at(column) for column in used.tolist()], costs[used])
        linear.setConstant(problem.constant)
        quadratic = QuadExpr(linear)
        quadratic._products = [
            term for term in problem.products if term[0]._table and term[1]._table
        ]
        return quadratic if quadratic.size else linear

    def getAttr(self, attrname: str) -> float:
        return attribute(self._state, attrname)

    def getInfo(self, infoname: str, args: Any) -> Any:
        """A number of one variable or constraint, or of a dict or list of them, in that shape."""

        def read(parts: list[Any]) -> list[float]:
            self._require_own(parts)
            return [part.getInfo(infoname) for part in parts]

        return shaped_like(args, read)

    def getValues(self) -> list[float]:
        return self._solution(Tag.VALUES, "values", self._columns())

    def getRedcosts(self) -> list[float]:
        return self._solution(Tag.REDUCED_COSTS, "reduced costs", self._columns())

    def getSlacks(self) -> list[float]:
        """As in COPT, the rows' activities."""
        return self._solution(Tag.ROW_ACTIVITIES, "activities", self._state.problem.rows)

    def getDuals(self) -> list[float]:
        return self._solution(Tag.ROW_DUALS, "duals", self._state.problem.rows)

    def getLpSolution(self) -> tuple[list[float], list[float], list[float], list[float]]:
        return self.getValues(), self.getSlacks(), self.getDuals(), self.getRedcosts()

    def getVarBasis(self, vars: Any = None) -> Any:
        return _picked(self._state.life.results.basis()[Tag.COLUMN_BASIS], self._columns(), vars)

    def getConstrBasis(self, constrs: Any = None) -> Any:
        statuses = self._state.life.results.basis()[Tag.ROW_BASIS]
        return _picked(statuses, self._state.problem.rows, constrs)

    def getPoolObjVal(self, isol: int) -> float:
        return self._pooled(isol)[0]

    def getPoolSolution(self, isol: int, vars: Any = None) -> Any:
        return _picked(self._pooled(isol)[1], self._columns(), vars)

    def getVarLowerIIS(self, vars: Any) -> Any:
        return self._in_iis(Tag.IIS_COLUMN_LOWER, self._columns(), vars)

    def getVarUpperIIS(self, vars: Any) -> Any:
        return self._in_iis(Tag.IIS_COLUMN_UPPER, self._columns(), vars)

    def getConstrLowerIIS(self, constrs: Any) -> Any:
        return self._in_iis(Tag.IIS_ROW_LOWER, self._state.readable().rows, constrs)

    def getConstrUpperIIS(self, constrs: Any) -> Any:
        return self._in_iis(Tag.IIS_ROW_UPPER, self._state.readable().rows, constrs)

    def getWarnings(self) -> list[str]:
        """What the reader, the engine and the check of the last solution had to say."""
        last = self._state.life.results.last()
        return list(last.warnings if last else self._state.reader_warnings)

    def getChecked(self) -> str | None:
        """What backs the status of the last solve, apart from the solver's word: "certificate",
        "second search" or "solution". None if nothing does.
        """
        solve = self._state.life.results.by_kind.get(SOLVE)
        return solve.checked if solve else None

    def getEngine(self) -> str | None:
        """The engine that gave the last run's result, which may differ from the Envr's."""
        last = self._state.life.results.last()
        return last.engine if last else None

    def getJobId(self) -> str | None:
        """The id of the last run, by which the cluster's tools know it."""
        last = self._state.life.results.last()
        return (last and last.job) or None

    def getStoppedBy(self) -> str | None:
        """Who or what stopped the last run, unless it ran to its end."""
        last = self._state.life.results.last()
        return (last and last.stopped_by) or None

    def _columns(self) -> Table[Var]:
        columns = self._state.problem.columns
        if self._state.engine_file is not None and columns.count() == 0:
            raise no_result("the variables of this file are known only after a solve")
        return columns

    def _solution(self, tag: Tag, what: str, table: Table[Any]) -> list[float]:
        values: list[float] = self._state.life.results.solution(tag, what, table.count()).tolist()
        return values

    def _pooled(self, number: int) -> tuple[float, Array]:
        arrays = self._state.life.results.solved().arrays
        objectives = arrays[Tag.POOL_OBJECTIVES]
        if not 0 <= number < objectives.size:
            raise no_result(f"the pool has no solution {number}; it holds {objectives.size}")
        return float(objectives[number]), arrays[Tag.POOL_VALUES].reshape(objectives.size, -1)[
            number
        ]

    def _in_iis(self, tag: Tag, table: Table[Any], parts: Any) -> Any:
        flags = self._state.life.results.iis()[tag]
        return _picked(flags if flags.size else np.zeros(table.count(), int), table, parts)


def _picked(values: Array, table: Table[Any], parts: Any) -> Any:
    if parts is None:
        return values.tolist()
    return shaped_like(parts, lambda listed: values[table.indices(listed)].tolist())
