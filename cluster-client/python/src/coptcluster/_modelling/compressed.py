"""A sparse matrix stored column by column, which is how it travels."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from coptcluster._wire.bundle import DOUBLE, INT, Array

# Columns are put in order in groups of about this many cells, which bounds the memory for sorting.
_GROUP_CELLS = 1 << 16
_ROW_BITS = 32


class Compressed(NamedTuple):
    """Each column has rising rows and no zeros. Columns past the last start are empty.

    Nobody writes to the arrays, so a model that was sent and a clone can share them.
    """

    # One more than there are columns.
    starts: Array
    rows: Array
    values: Array

    def column(self, column: int) -> tuple[Array, Array]:
        """Its rows and values."""
        start, end = self.starts[column : column + 2] if column + 1 < self.starts.size else (0, 0)
        return self.rows[start:end], self.values[start:end]

    def cells(self) -> tuple[Array, Array, Array]:
        """The column, row and value of each nonzero."""
        return owners(self.starts), self.rows, self.values

    def with_columns(self, kept: Array) -> "Compressed":
        lengths = np.diff(self.starts)
        kept = kept[: lengths.size]
        stay = kept.repeat(lengths)
        return Compressed(_running_sum(lengths[kept]), self.rows[stay], self.values[stay])

    def with_rows(self, kept: Array) -> "Compressed":
        stay = kept[self.rows]
        rows = _running_sum(kept)[self.rows[stay]]
        return Compressed(_running_sum(stay)[self.starts], rows, self.values[stay])


NO_CELLS = Compressed(np.zeros(1, INT), np.empty(0, INT), np.empty(0, DOUBLE))


def owners(starts: Array) -> Array:
    """The column of each cell."""
    return np.arange(starts.size - 1, dtype=INT).repeat(starts[1:] - starts[:-1])


def from_cells(columns: Sequence[Any], rows: Sequence[Any], values: Sequence[Any]) -> Compressed:
    """Each argument is a list of parts to be joined. Cells in the same place are added."""
    joined = np.concatenate(columns, dtype=INT)
    if not joined.size:
        return NO_CELLS
    order: Array | slice = slice(None)
    if np.count_nonzero(joined[1:] < joined[:-1]):
        order = joined.argsort(kind="stable")
        joined = joined[order]
    starts = joined.searchsorted(np.arange(joined[-1] + 2, dtype=INT)).astype(INT)
    del joined
    return from_columns(
        starts, np.concatenate(rows, dtype=INT)[order], np.concatenate(values, dtype=DOUBLE)[order]
    )


def from_columns(starts: Array, rows: Array, values: Array) -> Compressed:
    """Sorts each column, adds cells in the same place, and drops zeros.

    It works in place, so the caller gives the arrays up.
    """
    if not rows.size:
        return NO_CELLS
    read = written = 0
    for first, last in _groups(starts):
        end = int(starts[last])
        edges = np.arange(0, (last - first + 1) << _ROW_BITS, 1 << _ROW_BITS, dtype=np.int64)
        ends = starts[first : last + 1].copy()
        ends[0] = read  # The group before has moved this start to where it is to be written.
        places = edges[:-1].repeat(ends[1:] - ends[:-1])
        places += rows[read:end]
        tidy_places, tidy_values = _tidied(places, values[read:end])
        size = tidy_places.size
        if tidy_places is not places or written < read:
            # The cast keeps the low bits, which are the row.
            rows[written : written + size] = tidy_places
            values[written : written + size] = tidy_values
        if written + size < end:
            starts[first : last + 1] = written + tidy_places.searchsorted(edges)
        read, written = end, written + size
    return Compressed(starts, rows[:written], values[:written])


def _groups(starts: Array) -> Iterator[tuple[int, int]]:
    """The first column of each group, and the one after its last."""
    count, cells = starts.size - 1, int(starts[-1])
    first = 0
    if cells > _GROUP_CELLS:
        marks = np.arange(_GROUP_CELLS, cells, _GROUP_CELLS, dtype=INT)
        for last in np.unique(starts.searchsorted(marks)).tolist():
            yield first, last
            first = last
    if first < count:
        yield first, count


def _tidied(places: Array, values: Array) -> tuple[Array, Array]:
    """With rising places and no zeros. It returns its input if that has both."""
    if np.count_nonzero(places[1:] <= places[:-1]):
        order = places.argsort(kind="stable")
        places, values = places[order], values[order]
        if np.count_nonzero(places[1:] == places[:-1]):
            firsts = np.flatnonzero(np.append(True, places[1:] != places[:-1]))
            places, values = places[firsts], np.add.reduceat(values, firsts)
    if np.count_nonzero(values) < values.size:
        present = values != 0
        places, values = places[present], values[present]
    return places, values


def _running_sum(counts: Array) -> Array:
    """It begins with 0."""
    sums = np.zeros(counts.size + 1, INT)
    counts.cumsum(dtype=INT, out=sums[1:])
    return sums
