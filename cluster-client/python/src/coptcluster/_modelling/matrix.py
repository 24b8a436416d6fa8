"""The coefficients of the linear constraints."""

from array import array
from typing import Any

import numpy as np

from coptcluster._modelling.compressed import NO_CELLS, Compressed, from_cells
from coptcluster._wire.bundle import DOUBLE, INT, Array


def starts_of(lengths: Array | list[int]) -> Array:
    """Where each vector starts, and the last ends. With no vectors it is empty."""
    return np.cumsum(np.append(0, lengths)).astype(INT) if len(lengths) else np.empty(0, INT)


def summed(major: Array, minor: Array, values: Array) -> tuple[Array, Array, Array]:
    """Sorts cells, adds those in the same place, and drops zeros. It may return its input."""
    major, minor = major.astype(INT, copy=False), minor.astype(INT, copy=False)
    level = major[1:] == major[:-1]
    if not ((major[1:] > major[:-1]) | (level & (minor[1:] > minor[:-1]))).all():
        places = major.astype(np.int64) << 32 | minor
        order = np.argsort(places, kind="stable")
        firsts = np.flatnonzero(np.diff(places[order], prepend=-1))
        major, minor = major[order[firsts]], minor[order[firsts]]
        values = np.add.reduceat(values[order], firsts)
    if not values.all():
        present = values != 0
        major, minor, values = major[present], minor[present], values[present]
    return major, minor, values.astype(DOUBLE, copy=False)


class Matrix:
    """Compressed columns, and the changes that wait to be merged into them.

    A merge makes new arrays, so that a model that was sent is never written to.
    """

    def __init__(self) -> None:
        self.store(NO_CELLS)

    def store(self, cells: Compressed) -> None:
        """Replaces all that it holds."""
        self._cells = cells
        self._added = (array("i"), array("i"), array("d"))
        self._blocks: list[tuple[Array, Array, Array]] = []
        self._replaced: dict[tuple[int, int], float] = {}
        self._by_row: Compressed | None = None

    def add(self, columns: list[int], rows: list[int], values: list[float]) -> None:
        """Adds the cells of a new row or column."""
        self._added[0].fromlist(columns)
        self._added[1].fromlist(rows)
        self._added[2].fromlist(values)

    def add_rows(self, first: int, columns: Array, rows: Array, values: Array) -> None:
        """Their rows count from `first`. It copies the arrays, which may be the program's own."""
        rows = rows.astype(INT)
        rows += first
        self._blocks.append((columns.astype(INT), rows, values.astype(DOUBLE)))

    def set(self, column: int, row: int, value: float) -> None:
        self._replaced[column, row] = value

    def get(self, column: int, row: int) -> float:
        if (column, row) in self._replaced:
            return self._replaced[column, row]
        if self._added[0] or self._blocks:
            self.merged()
        rows, values = self._cells.column(column)
        return float(values[rows == row].sum())

    def column(self, column: int) -> tuple[Array, Array]:
        """Its rows and values."""
        return self.merged().column(column)

    def row(self, row: int) -> tuple[Array, Array]:
        """Its columns and values."""
        cells = self.merged()
        if self._by_row is None:
            columns, rows, values = cells.cells()
            self._by_row = from_cells([rows], [columns], [values])
        return self._by_row.column(row)

    def merged(self) -> Compressed:
        if self._added[0] or self._blocks or self._replaced:
            blocks: list[Any] = [self._cells.cells(), *self._blocks, self._added]
            if self._replaced:
                blocks = _with_replacements(blocks, self._replaced)
            self.store(from_cells(*zip(*blocks, strict=True)))
        return self._cells

    def compressed(self, column_count: int) -> tuple[Array, Array, Array]:
        """With a start for every column. With no columns there are no starts."""
        starts, rows, values = self.merged()
        if starts.size <= column_count:
            missing = np.full(column_count + 1 - starts.size, rows.size, INT)
            starts = np.concatenate([starts, missing])
        return starts if column_count else starts[:0], rows, values

    def keep_columns(self, kept: Array) -> None:
        self.store(self.merged().with_columns(kept))

    def keep_rows(self, kept: Array) -> None:
        self.store(self.merged().with_rows(kept))


def _with_replacements(blocks: list[Any], replaced: dict[tuple[int, int], float]) -> list[Any]:
    """The blocks with zeros in the replaced places, and then a block of the new values."""
    columns, rows, values = map(np.concatenate, zip(*blocks, strict=True))
    places = np.array(list(replaced), np.int64)
    known = columns.astype(np.int64) << 32 | rows
    values[np.isin(known, places[:, 0] << 32 | places[:, 1])] = 0
    return [(columns, rows, values), (*places.T, np.array(list(replaced.values()), DOUBLE))]
