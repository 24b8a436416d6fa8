"""Lets the ordinary methods of a Model take arrays of variables, expressions and constraints."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from coptcluster._api.arrays import GenConstrArray
from coptcluster._api.files import ModelFiles
from coptcluster._constants import COPT
from coptcluster._errors import invalid
from coptcluster._matrix.adding import add_constraints, add_ranges, names_of, terms_of
from coptcluster._matrix.builders import MBuilder, compared
from coptcluster._matrix.grid import MBase
from coptcluster._matrix.ndarray import NdArray
from coptcluster._matrix.operands import array_of
from coptcluster._matrix.parts import MParts, MVar
from coptcluster._matrix.shape import fitted
from coptcluster._modelling.results import pooled
from coptcluster._solving.state import ModelState

F = TypeVar("F", bound=Callable[..., Any])
_ARRAYS = (MBase, MBuilder)


def _element(argument: Any) -> Any:
    """`x[0]` is an array with no axes, which stands for its element. So it does in a list."""
    if type(argument) in (list, tuple):
        return [_element(each) for each in argument] if _holds_arrays(argument) else argument
    is_array = isinstance(argument, (*_ARRAYS, NdArray))
    return argument.item() if is_array and not argument.ndim else argument


def _holds_arrays(items: Any) -> bool:
    return any(issubclass(kind, MBase) for kind in set(map(type, items)))


def _of_elements(method: F) -> F:
    """The method goes through an array with axes as through a list."""

    @functools.wraps(method)
    def call(self: Any, *arguments: Any, **options: Any) -> Any:
        named = {key: _element(value) for key, value in options.items()}
        return method(self, *map(_element, arguments), **named)

    return cast(F, call)


def _by_rows(members: Any) -> Any:
    """A cone for each row of a matrix, or for each matrix of a stack."""
    if not isinstance(members, MBase):
        return members
    return [members[at] for at in range(members.dim(0))]


class ModelMatrixArguments(ModelFiles):
    addSOS = _of_elements(ModelFiles.addSOS)
    addCone = _of_elements(ModelFiles.addCone)
    addAffineCone = _of_elements(ModelFiles.addAffineCone)
    addGenConstrAbs = _of_elements(ModelFiles.addGenConstrAbs)
    addGenConstrAnd = _of_elements(ModelFiles.addGenConstrAnd)
    addGenConstrMax = _of_elements(ModelFiles.addGenConstrMax)
    addGenConstrMin = _of_elements(ModelFiles.addGenConstrMin)
    addGenConstrOr = _of_elements(ModelFiles.addGenConstrOr)
    addGenConstrPWL = _of_elements(ModelFiles.addGenConstrPWL)
    feasRelax = _of_elements(ModelFiles.feasRelax)
    getCoeff = _of_elements(ModelFiles.getCoeff)
    getCol = _of_elements(ModelFiles.getCol)
    getQuadRow = _of_elements(ModelFiles.getQuadRow)
    getRow = _of_elements(ModelFiles.getRow)
    setCoeffs = _of_elements(ModelFiles.setCoeffs)
    setNames = _of_elements(ModelFiles.setNames)

    def addConstr(self, lhs: Any, sense: str | None = None, rhs: Any = None, name: str = "") -> Any:
        if not (isinstance(lhs, _ARRAYS) or isinstance(rhs, MBase)):
            return super().addConstr(lhs, sense, rhs, name)
        added = add_constraints(self._coptcluster.readable(), *_named(lhs, sense, rhs, name))
        return added if isinstance(lhs, MBuilder) else _element(added)

    def addConstrs(self, generator: Any, nameprefix: str = "R") -> Any:
        if isinstance(generator, MBuilder):
            return self.addConstr(generator, name=nameprefix)
        added = super().addConstrs(generator, nameprefix)
        if isinstance(added, dict) and _holds_arrays(added.values()):
            added.update({key: _element(each) for key, each in added.items()})
        return added

    def addBoundConstr(
        self, expr: Any, lb: Any = -COPT.INFINITY, ub: Any = COPT.INFINITY, name: str = ""
    ) -> Any:
        if isinstance(expr, MBase):
            return add_ranges(self._coptcluster.readable(), expr, lb, ub, name)
        return super().addBoundConstr(expr, lb, ub, name)

    def addLazyConstr(
        self, lhs: Any, sense: str | None = None, rhs: Any = None, name: str = ""
    ) -> None:
        for row in _rows(lhs, sense, rhs, name):
            super().addLazyConstr(*row)

    def addUserCut(
        self, lhs: Any, sense: str | None = None, rhs: Any = None, name: str = ""
    ) -> None:
        for row in _rows(lhs, sense, rhs, name):
            super().addUserCut(*row)

    def addGenConstrIndicator(
        self,
        binvar: Any,
        binval: Any,
        lhs: Any,
        sense: Any = None,
        rhs: Any = None,
        type: int = COPT.INDICATOR_IF,
        name: str = "",
    ) -> Any:
        """Of an array of comparisons it makes an indicator each, with one binary or one each."""
        add = super().addGenConstrIndicator
        if not (isinstance(lhs, _ARRAYS) or isinstance(rhs, MBase)):
            return add(_element(binvar), binval, lhs, sense, rhs, type, name)
        kind = type
        if sense is not None and not isinstance(sense, str):
            kind, sense, rhs = sense, rhs, None
        builder, name = _named(lhs, sense, rhs, name)
        rows = zip(MVar(binvar, builder.shape), builder, names_of(name, builder.shape), strict=True)
        return GenConstrArray([add(z, binval, row, type=kind, name=text) for z, row, text in rows])

    def addCones(self, vars: Any, ctype: int | None = None) -> Any:
        if isinstance(vars, MBase) and vars.ndim == 1:
            return self.addCone(vars, ctype)
        return super().addCones(_by_rows(vars), ctype)

    def addExpCones(self, vars: Any, ctype: int | None = None) -> Any:
        if isinstance(vars, MBase) and vars.ndim == 1:
            return self.addExpCone(vars, ctype)
        return super().addExpCones(vars, ctype)

    def addAffineCones(
        self, exprs: Any, ctype: int | None = None, nameprefix: str = "AffineConV"
    ) -> Any:
        if isinstance(exprs, MBase) and exprs.ndim == 1:
            return self.addAffineCone(exprs, ctype, nameprefix)
        return super().addAffineCones(_by_rows(exprs), ctype, nameprefix)

    def setObjective(self, expr: Any, sense: int | None = None) -> None:
        if not isinstance(expr, MBase):
            return super().setObjective(expr, sense)
        problem = self._coptcluster.readable()
        (terms,) = terms_of(problem, _single(expr)._formulas())
        return problem.set_objective(terms, sense or problem.direction)

    def setObjectiveN(self, idx: int, expr: Any, *arguments: Any, **options: Any) -> None:
        objective = _single(expr).item() if isinstance(expr, MBase) else expr
        super().setObjectiveN(idx, objective, *arguments, **options)

    def getInfo(self, infoname: str, args: Any) -> Any:
        return _read(
            self._coptcluster, infoname, args, functools.partial(super().getInfo, infoname)
        )

    def getVarType(self, vars: Any) -> Any:
        return _read(self._coptcluster, "vtype", vars, super().getVarType)

    def getVarBasis(self, vars: Any = None) -> Any:
        return _read(self._coptcluster, "basis", vars, super().getVarBasis)

    def getConstrBasis(self, constrs: Any = None) -> Any:
        return _read(self._coptcluster, "basis", constrs, super().getConstrBasis)

    def getVarLowerIIS(self, vars: Any = None) -> Any:
        return _read(self._coptcluster, "iislb", vars, super().getVarLowerIIS)

    def getVarUpperIIS(self, vars: Any = None) -> Any:
        return _read(self._coptcluster, "iisub", vars, super().getVarUpperIIS)

    def getConstrLowerIIS(self, constrs: Any = None) -> Any:
        return _read(self._coptcluster, "iislb", constrs, super().getConstrLowerIIS)

    def getConstrUpperIIS(self, constrs: Any = None) -> Any:
        return _read(self._coptcluster, "iisub", constrs, super().getConstrUpperIIS)

    def getPoolSolution(self, isol: int, vars: Any = None) -> Any:
        if not isinstance(vars, MParts):
            return super().getPoolSolution(isol, _element(vars))
        _, values = pooled(self._coptcluster.life.results, isol)
        columns = self._coptcluster.problem.columns
        slots = columns.slots_of(vars._cells.ravel(), vars._table)
        return _element(NdArray._of(values[columns.result_indices(slots)].reshape(vars.shape)))

    def setInfo(self, infoname: str, args: Any, newvals: Any) -> None:
        if isinstance(args, MParts):
            _own(self._coptcluster, args).setInfo(infoname, newvals)
        else:
            super().setInfo(infoname, _element(args), newvals)

    def setVarType(self, vars: Any, vartypes: Any) -> None:
        if isinstance(vars, MParts):
            _own(self._coptcluster, vars).setAttr("vtype", vartypes)
        else:
            super().setVarType(_element(vars), vartypes)

    def setMipStart(self, vars: Any, startvals: Any) -> None:
        if not isinstance(vars, MParts):
            return super().setMipStart(_element(vars), startvals)
        columns, serials = self._coptcluster.idle().readable().columns, vars._cells.ravel()
        columns.slots_of(serials, vars._table)
        values = fitted(array_of(startvals).astype(np.float64), vars.shape, "startvals")
        return self._coptcluster.starts.set(serials, values.ravel())

    def remove(self, args: Any) -> None:
        if isinstance(args, MParts):
            left = args._cells.ravel()[args._table.layout().find(args._cells.ravel()) >= 0]
            parts = _own(self._coptcluster, args._of(args._table, left))
            parts._table.remove(parts._slots())
        else:
            super().remove(args)


def _read(state: ModelState, name: str, parts: Any, ordinary: Callable[[Any], Any]) -> Any:
    if isinstance(parts, MParts):
        return _own(state, parts).getAttr(name)
    return ordinary(_element(parts))


def _own(state: ModelState, parts: MParts) -> MParts:
    """The same parts, or their copies if the model is a clone."""
    table = next(each for each in state.problem.all_tables() if each.kind is parts._KIND)
    table.slots_of(parts._cells.ravel(), parts._table)
    return parts._of(table, parts._cells)


def _named(lhs: Any, sense: str | None, rhs: Any, name: str) -> tuple[MBuilder, str]:
    """From comparisons with a name or none, or from two sides and a sense."""
    if not isinstance(lhs, MBuilder):
        if sense is None or rhs is None:
            raise invalid(f"expected a comparison such as A @ x <= b, not {lhs}")
        return compared(lhs, sense, rhs), name
    if rhs is not None or (sense is not None and name):
        raise invalid("a comparison has its own sense and side; only a name may follow it")
    return lhs, name if sense is None else sense


def _rows(lhs: Any, sense: Any, rhs: Any, name: str) -> list[tuple[Any, Any, Any, str]]:
    """The arguments of one ordinary call for each element."""
    if not (isinstance(lhs, _ARRAYS) or isinstance(rhs, MBase)):
        return [(lhs, sense, rhs, name)]
    builder, name = _named(lhs, sense, rhs, name)
    names = names_of(name, builder.shape)
    return [(row, None, None, text) for row, text in zip(builder, names, strict=True)]


def _single(objective: MBase) -> MBase:
    if objective.size != 1:
        raise ValueError(f"an objective is one expression, not the shape {objective.shape}")
    return objective
