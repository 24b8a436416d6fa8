"""What the next solve starts from: what the program gave, or else what the last solve left."""

from collections.abc import Iterable

import numpy as np

from coptcluster._constants import COPT
from coptcluster._errors import invalid
from coptcluster._modelling import checks, infos
from coptcluster._modelling.hidden import has_hidden_parts
from coptcluster._modelling.layout import Layout, Stamped
from coptcluster._modelling.packing import numbered, vectors
from coptcluster._modelling.problem import Problem
from coptcluster._modelling.terms import Terms
from coptcluster._run.jobs import JobResult
from coptcluster._wire.bundle import BYTE, DOUBLE, Array, Tag


class Starts:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        # By serial.
        self._draft: dict[int, float] = {}
        self.loaded: list[Terms] = []
        self.basis_is_given = False
        # The last solution, and the columns and rows that it had.
        self._values: Stamped | None = None
        self._rows: Layout | None = None

    def set(self, serials: Array, values: Array) -> None:
        """Sets values of the start that `load` finishes."""
        checks.all_finite(values[~(values >= COPT.UNDEFINED)], "a start value")
        self._draft.update(zip(serials.tolist(), values.tolist(), strict=True))

    def load(self) -> None:
        known = {serial: value for serial, value in self._draft.items() if value < COPT.UNDEFINED}
        self.loaded.append(Terms(np.fromiter(known, np.int64), np.fromiter(known.values(), DOUBLE)))
        self._draft.clear()

    def set_basis(self, columns: Iterable[int], rows: Iterable[int]) -> None:
        problem = self._problem
        self._keep_basis(
            _statuses(columns, problem.columns.count(), "variables"),
            _statuses(rows, problem.rows.count(), "constraints"),
        )
        self.basis_is_given = True

    def learn(self, result: JobResult, searched: bool) -> None:
        """From a solve of the problem as it stands."""
        problem, arrays = self._problem, result.arrays
        if Tag.COLUMN_BASIS in arrays:
            self._keep_basis(arrays[Tag.COLUMN_BASIS], arrays[Tag.ROW_BASIS])
            self.basis_is_given = False
        elif result.has_solution or not self.basis_is_given:
            self._drop_basis()
        if result.has_solution:
            self._values = Stamped(problem.columns.layout(), arrays[Tag.VALUES])
            self._rows = None if has_hidden_parts(problem) else problem.rows.layout()
            if searched:
                self.loaded.clear()

    def forget_solution(self) -> None:
        self._values = self._rows = None
        if not self.basis_is_given:
            self._drop_basis()

    def server_has_it(self) -> bool:
        """Whether the server's copy of the last solution fits, as it does until a removal."""
        problem = self._problem
        return bool(
            self._values
            and self._rows
            and problem.columns.layout().extends(self._values.layout)
            and problem.rows.layout().extends(self._rows)
            and not has_hidden_parts(problem)
        )

    def given(self) -> dict[int, Array]:
        """The MIP starts that the program has loaded."""
        if not self.loaded:
            return {}
        left = [each for each in self.loaded if each.linear_cells(self._problem.columns)[0].size]
        return numbered(Tag.MIP_STARTS, vectors(self._problem, left) if left else ())

    def basis(self, row_count: int = 0) -> dict[int, Array]:
        """Hidden rows, up to `row_count`, are basic."""
        columns, rows = infos.basis(self._problem.columns), infos.basis(self._problem.rows)
        hidden = np.full(max(row_count - rows.size, 0), COPT.BASIS_BASIC, BYTE)
        return {Tag.COLUMN_BASIS: columns, Tag.ROW_BASIS: np.append(rows, hidden)}

    def hints(self, row_count: int, search: bool, from_last: bool) -> dict[int, Array]:
        """For a run. With `from_last`, the last solution stands in where nothing was given."""
        problem, hints = self._problem, self.given()
        if from_last and search and self._values and not hints:
            layout, values = self._values
            last = Terms(layout.serials(np.arange(layout.size)), values[: layout.size])
            if last.linear_cells(problem.columns)[0].size:
                hints = numbered(Tag.MIP_STARTS, vectors(problem, [last]))
        wanted = self.basis_is_given or (from_last and not search)
        if wanted and problem.columns.basis and not problem.affine_cones.count():
            hints |= self.basis(row_count)
        return hints

    def _keep_basis(self, columns: Array, rows: Array) -> None:
        for table, statuses in (self._problem.columns, columns), (self._problem.rows, rows):
            table.basis = Stamped(table.layout(), statuses)

    def _drop_basis(self) -> None:
        self._problem.columns.basis = self._problem.rows.basis = None
        self.basis_is_given = False


def _statuses(codes: Iterable[int], count: int, parts: str) -> Array:
    statuses = checks.vector(list(codes), count, f"statuses of {parts}")
    if not np.isin(statuses, range(COPT.BASIS_FIXED + 1)).all():
        raise invalid("a basis status is 0 to 4")
    return statuses.astype(BYTE)
