"""The methods of a Model that only matrix modelling has."""

from typing import Any

import numpy as np

from coptcluster._api.matrix_arguments import ModelMatrixArguments
from coptcluster._constants import COPT
from coptcluster._errors import Code, refusal
from coptcluster._matrix.adding import add_constraints, add_variables
from coptcluster._matrix.builders import compared
from coptcluster._matrix.expressions import MExpr, MLinExpr
from coptcluster._matrix.operands import array_of
from coptcluster._matrix.parts import MVar
from coptcluster._matrix.shape import Shape, fitted
from coptcluster._modelling.problem import Problem


class ModelMatrices(ModelMatrixArguments):
    """Where a call takes variables, None stands for all of the model's."""

    @property
    def matrixmodelmode(self) -> str:
        return "builtin"

    @matrixmodelmode.setter
    def matrixmodelmode(self, mode: str) -> None:
        if mode not in ("builtin", "experimental"):
            raise refusal(Code.UNSUPPORTED, f"the matrix mode {mode!r} is not supported")

    def addMVar(
        self,
        shape: int | tuple[int, ...],
        lb: Any = 0.0,
        ub: Any = COPT.INFINITY,
        obj: Any = 0.0,
        vtype: Any = COPT.CONTINUOUS,
        nameprefix: str = "C",
    ) -> MVar:
        """The bounds, costs and types are broadcast to the shape."""
        return add_variables(
            self._coptcluster.readable(), Shape(shape), lb, ub, obj, vtype, nameprefix
        )

    def addMConstr(self, A: Any, x: Any, sense: Any, b: Any, nameprefix: str = "R") -> Any:
        """Compares `A @ x` with `b`, by one sense or by one for each row."""
        builder = compared(_variables(self._coptcluster.readable(), x).__rmatmul__(A), sense, b)
        return add_constraints(self._coptcluster.readable(), builder, nameprefix)

    def addMQConstr(
        self,
        Q: Any,
        c: Any,
        sense: str,
        rhs: Any,
        xQ_L: Any = None,
        xQ_R: Any = None,
        xc: Any = None,
        name: str = "",
    ) -> Any:
        """Compares `xQ_L @ Q @ xQ_R + c @ xc` with `rhs`."""
        form = _form(self._coptcluster.readable(), Q, c, (xQ_L, xQ_R, xc))
        return self.addQConstr(form, sense, rhs, name)

    def setMObjective(
        self,
        Q: Any,
        c: Any,
        constant: float,
        xQ_L: Any = None,
        xQ_R: Any = None,
        xc: Any = None,
        sense: int | None = None,
    ) -> None:
        """Sets `xQ_L @ Q @ xQ_R + c @ xc + constant`."""
        form = _form(self._coptcluster.readable(), Q, c, (xQ_L, xQ_R, xc))
        self.setObjective(form + constant, sense)

    def getA(self) -> Any:
        """The linear constraints' coefficients as a `csc_matrix`. This call needs SciPy."""
        from scipy.sparse import csc_matrix

        problem = self._coptcluster.readable()
        problem.compact()
        columns, rows, values = problem.matrix.merged().cells()
        shape = problem.rows.count(), problem.columns.count()
        return csc_matrix((values, (rows, columns)), shape, copy=True)

    def feasRelaxN(
        self, vars: Any, lbpen: Any, ubpen: Any, constrs: Any, rhspen: Any, uppen: Any = None
    ) -> None:
        self.feasRelax(vars, lbpen, ubpen, constrs, rhspen, uppen)


def _variables(problem: Problem, given: Any) -> MVar:
    if given is not None:
        return given if isinstance(given, MVar) else MVar(given)
    columns = problem.columns
    return MVar._of(columns, columns.serials(np.arange(columns.layout().size)))


def _form(problem: Problem, products: Any, costs: Any, given: tuple[Any, Any, Any]) -> MExpr:
    form: MExpr = MLinExpr(0)
    if costs is not None:
        variables = _variables(problem, given[2])
        form += variables.flatten() @ fitted(array_of(costs), variables.shape, "c").ravel()
    if products is not None:
        left, right = (_variables(problem, each).flatten() for each in given[:2])
        form += left @ products @ right
    return form
