"""A Pyomo solver. Importing this module registers `SolverFactory("coptcluster")`."""

import datetime
import math
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from pyomo.common.collections import ComponentMap
from pyomo.common.config import ConfigValue
from pyomo.common.timing import HierarchicalTimer
from pyomo.contrib.solver.common import util
from pyomo.contrib.solver.common.base import Availability, SolverBase
from pyomo.contrib.solver.common.config import BranchAndBoundConfig
from pyomo.contrib.solver.common.factory import SolverFactory
from pyomo.contrib.solver.common.results import Results, SolutionStatus, TerminationCondition
from pyomo.contrib.solver.common.solution_loader import SolutionLoader
from pyomo.core import Block, Constraint, Objective, SOSConstraint, Suffix, maximize
from pyomo.core.staleflag import StaleFlagManager
from pyomo.repn import generate_standard_repn
from pyomo.repn.util import categorize_valid_components

import coptcluster as cp
from coptcluster import COPT
from coptcluster._api.envr import borrowed_model
from coptcluster._settings.notices import printable

__all__ = ["CoptCluster"]

_PARAMETERS = {
    "time_limit": "TimeLimit",
    "threads": "Threads",
    "rel_gap": "RelGap",
    "abs_gap": "AbsGap",
}
_ENDINGS = {
    COPT.OPTIMAL: TerminationCondition.convergenceCriteriaSatisfied,
    COPT.LOCAL_OPTIMAL: TerminationCondition.convergenceCriteriaSatisfied,
    COPT.INFEASIBLE: TerminationCondition.provenInfeasible,
    COPT.LOCAL_INFEASIBLE: TerminationCondition.locallyInfeasible,
    COPT.UNBOUNDED: TerminationCondition.unbounded,
    COPT.INF_OR_UNB: TerminationCondition.infeasibleOrUnbounded,
    COPT.NUMERICAL: TerminationCondition.error,
    COPT.NODELIMIT: TerminationCondition.iterationLimit,
    COPT.ITERLIMIT: TerminationCondition.iterationLimit,
    COPT.TIMEOUT: TerminationCondition.maxTimeLimit,
    COPT.INTERRUPTED: TerminationCondition.interrupted,
    COPT.MEMLIMIT: TerminationCondition.interrupted,
    COPT.UNFINISHED: TerminationCondition.interrupted,
}


class _Translation(SolutionLoader):
    """A Pyomo model as one of ours, and the way back for its solution."""

    def __init__(self, source: Any, model: cp.Model, labelled: bool, warm: bool) -> None:
        self._pyomo_model = source
        self._model = model
        self._labelled = labelled
        self._columns = ComponentMap()
        self._rows: dict[Any, cp.Constraint] = {}
        _require_known_parts(source)
        objective = util.get_objective(source)
        if objective is not None:
            direction = COPT.MAXIMIZE if objective.sense == maximize else COPT.MINIMIZE
            model.setObjective(self._expression(objective.expr, objective), direction)
        for constraint in source.component_data_objects(Constraint, active=True):
            self._add_constraint(constraint)
        for members in source.component_data_objects(SOSConstraint, active=True):
            variables, weights = zip(*members.get_items(), strict=True)
            model.addSOS(members.level, map(self._column, variables), weights)
        if warm and model.ismip:
            self._start_from_values()

    def _start_from_values(self) -> None:
        known = [(ours, its.value) for its, ours in self._columns.items() if its.value is not None]
        self._model.setMipStart(known, None)
        self._model.loadMipStart()

    def get_number_of_solutions(self) -> int:
        return int(self._model.hassol)

    def get_vars(self, vars_to_load: Sequence[Any] | None = None) -> Any:
        return self._read(self._model.getValues, self._columns, vars_to_load, util.NoSolutionError)

    def get_reduced_costs(self, vars_to_load: Sequence[Any] | None = None) -> Any:
        missing = util.NoReducedCostsError
        return self._read(self._model.getRedcosts, self._columns, vars_to_load, missing)

    def get_duals(self, cons_to_load: Sequence[Any] | None = None) -> dict[Any, float]:
        return dict(self._read(self._model.getDuals, self._rows, cons_to_load, util.NoDualsError))

    def load_import_suffixes(self) -> None:
        """Where there are no duals, as for a MIP, the suffixes are left empty."""
        with suppress(util.NoDualsError, util.NoReducedCostsError):
            super().load_import_suffixes()

    def _read(
        self, numbers: Callable[[], list[float]], parts: Any, wanted: Any, missing: type[Exception]
    ) -> Any:
        try:
            values = numbers()
        except cp.NoResultError as error:
            raise missing(error.message) from None
        chosen = parts if wanted is None else [its for its in wanted if its in parts]
        return ComponentMap((its, values[parts[its].index]) for its in chosen)

    def _add_constraint(self, constraint: Any) -> None:
        lower, body, upper = constraint.to_bounded_expression(evaluate_bounds=True)
        expression, name = self._expression(body, constraint), self._name(constraint)
        if isinstance(expression, cp.LinExpr):
            bounds = _bounds(lower, upper)
            self._rows[constraint] = self._model.addBoundConstr(expression, *bounds, name)
        elif constraint.equality:
            self._model.addQConstr(expression, COPT.EQUAL, lower, name)
        else:
            for sense, side in ((COPT.GREATER_EQUAL, lower), (COPT.LESS_EQUAL, upper)):
                if side is not None:
                    self._model.addQConstr(expression, sense, side, name)

    def _expression(self, expression: Any, owner: Any) -> cp.LinExpr | cp.QuadExpr:
        terms = generate_standard_repn(expression, quadratic=True)
        if terms.nonlinear_expr is not None:
            raise util.IncompatibleModelError(f"{owner.name} is neither linear nor quadratic")
        linear = cp.LinExpr(map(self._column, terms.linear_vars), terms.linear_coefs)
        linear.setConstant(terms.constant)
        if not terms.quadratic_vars:
            return linear
        quadratic = cp.QuadExpr(linear)
        for pair, coefficient in zip(terms.quadratic_vars, terms.quadratic_coefs, strict=True):
            quadratic.addTerm(coefficient, *map(self._column, pair))
        return quadratic

    def _column(self, variable: Any) -> cp.Var:
        if variable not in self._columns:
            if not (variable.is_continuous() or variable.is_integer()):
                raise util.IncompatibleModelError(f"{variable.name} is neither real nor integer")
            bounds = (variable.value,) * 2 if variable.fixed else variable.bounds
            vtype = COPT.INTEGER if variable.is_integer() else COPT.CONTINUOUS
            self._columns[variable] = self._model.addVar(
                *_bounds(*bounds), vtype=vtype, name=self._name(variable)
            )
        column: cp.Var = self._columns[variable]
        return column

    def _name(self, component: Any) -> str:
        return str(component.name) if self._labelled else ""


def _bounds(lower: float | None, upper: float | None) -> tuple[float, float]:
    return -math.inf if lower is None else lower, math.inf if upper is None else upper


def _require_known_parts(source: Any) -> None:
    """Leaving out a disjunction or a logical constraint would solve another problem."""
    _, unknown = categorize_valid_components(
        source,
        active=True,
        valid={Block, Constraint, Objective, SOSConstraint, Suffix},
    )
    if unknown:
        kinds = ", ".join(sorted(kind.__name__ for kind in unknown))
        raise util.IncompatibleModelError(
            f"the model has active parts of type {kinds}; transform it"
        )


def _options() -> Any:
    config = BranchAndBoundConfig()
    config.declare("env", ConfigValue(description="An Envr whose token the solves use"))
    config.declare("warmstart", ConfigValue(False, bool, "Start a MIP from the variables' values"))
    return config


class CoptCluster(SolverBase):
    """Each solve takes a token and gives it back, unless `env` lends one."""

    CONFIG = _options()

    def available(self) -> Any:
        """It asks no server, so it takes no token."""
        return Availability.FullLicense

    def version(self) -> tuple[int, ...]:
        return tuple(int(number) for number in re.findall(r"\d+", cp.__version__))

    def solve(self, model: Any, **options: Any) -> Any:
        config = self.config(value=options, preserve_implicit=True)
        results, log, start = Results(), list[str](), time.perf_counter()
        results.timing_info.start_timestamp = datetime.datetime.now(datetime.timezone.utc)
        results.timing_info.timer = config.timer or HierarchicalTimer()
        StaleFlagManager.mark_all_as_stale()
        with borrowed_model(config.env, model.name, quiet=not config.tee) as ours:
            _configure(ours, config, log)
            translation = _Translation(model, ours, config.symbolic_solver_labels, config.warmstart)
            ours.solve()
        results.solver_name, results.solver_version = self.name, self.version()
        results.solver_config, results.solver_log = config, "\n".join(log)
        results.solution_loader = translation
        results.timing_info.wall_time = time.perf_counter() - start
        _report(ours, results)
        if config.raise_exception_on_nonoptimal_result and ours.status != COPT.OPTIMAL:
            raise util.NoOptimalSolutionError
        if config.load_solutions and ours.hassol:
            translation.load_solution()
        return results


def _configure(model: cp.Model, config: Any, log: list[str]) -> None:
    def show(line: str) -> None:
        log.append(line)
        for stream in config.tee:
            stream.write(printable(line) + "\n")

    model.setParam("LogToConsole", 0)
    model.setLogCallback(show)
    for option, name in _PARAMETERS.items():
        if config[option] is not None:
            model.setParam(name, config[option])
    for name, value in config.solver_options.items():
        model.setParam(name, value)


def _report(model: cp.Model, results: Any) -> None:
    results.termination_condition = _ENDINGS.get(model.status, TerminationCondition.unknown)
    if model.hassol:
        optimal = model.status == COPT.OPTIMAL
        results.solution_status = SolutionStatus.optimal if optimal else SolutionStatus.feasible
        results.incumbent_objective = model.objval
    if abs(model.objbound) < COPT.INFINITY:
        results.objective_bound = model.objbound
    results.extra_info.warnings = model.getWarnings()
    results.extra_info.checked = model.getChecked()
    results.extra_info.engine = model.getEngine()


SolverFactory.register("coptcluster", doc="Solves on a compute cluster")(CoptCluster)
