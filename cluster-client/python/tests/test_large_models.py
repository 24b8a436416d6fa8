"""Matrices and files that are handled piece by piece, and the memory that they take."""

import gc
import os
import tracemalloc
import weakref
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from coptcluster import COPT, CoptError
from coptcluster._link.socket_link import SocketLink
from coptcluster._modelling import compressed
from tests.kit import require_module

ROWS, COLUMNS, CELLS_PER_COLUMN = 1_000, 20_000, 100
# A row number and a value.
BYTES_PER_CELL = 12


@pytest.fixture
def sparse():
    require_module("scipy")
    from scipy import sparse

    return sparse


@contextmanager
def taking_less_than(limit_bytes):
    tracemalloc.start()
    try:
        yield
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < limit_bytes


@pytest.fixture
def long_file(daemon):
    """A model of one variable, with 20 MB of comments in its middle."""
    comments = f"\\ {'c' * 197}\n" * 100_000
    Path("long.lp").write_text(f"Minimize\n x\n{comments}Subject To\n x >= 3\nEnd\n")
    return Path("long.lp")


@pytest.mark.parametrize("group_cells", [1, 7, 1000])
@pytest.mark.parametrize("seed", range(20))
def test_columns_in_any_order_with_repeats_and_zeros_become_tidy(monkeypatch, group_cells, seed):
    monkeypatch.setattr(compressed, "_GROUP_CELLS", group_cells)
    dice = np.random.default_rng(seed)
    lengths = dice.choice([0, 0, 1, 2, 3, 12], 30)
    starts = np.append(0, lengths.cumsum()).astype("<i4")
    rows = dice.integers(dice.choice([3, 50]), size=starts[-1]).astype("<i4")
    values = dice.choice([-1.0, 1, 2, 0 if seed % 2 else 3], starts[-1])
    expected = np.zeros((30, 50))
    np.add.at(expected, (np.arange(30).repeat(lengths), rows), values)

    tidy = compressed.from_columns(starts, rows, values)

    places = expected.nonzero()
    assert [each.tolist() for each in tidy.cells()] == [
        each.tolist() for each in (*places, expected[places])
    ]


@pytest.mark.parametrize("form", ["csc", "csr", "coo"])
def test_loading_leaves_an_untidy_matrix_of_the_program_as_it_was(model, sparse, form):
    cells = np.array([3.0, 0, 1, 2, 4]), np.array([1, 0, 1, 1, 0], np.int32), np.array([0, 3, 5])
    matrix = sparse.csc_matrix(cells, (2, 2)).asformat(form)
    values = matrix.data.tolist()

    model.loadMatrix(None, matrix, None, None, None, None)

    assert matrix.data.tolist() == values
    matrix.data[:] = 9
    assert (model.elems, model.getA().toarray().tolist()) == (3, [[0, 4], [4, 2]])


def test_a_later_change_of_the_programs_vectors_does_not_reach_the_model(model):
    vectors = [np.array([each]) for each in (1.0, 2.0, 3.0, 0.0, 5.0)]
    model.loadMatrix(vectors[0], np.ones((1, 1)), *vectors[1:])
    for vector in vectors:
        vector[:] = -7
    (var,), (row,) = model.getVars(), model.getConstrs()
    assert (var.obj, row.lb, row.ub, var.lb, var.ub) == (1, 2, 3, 0, 5)


@pytest.mark.parametrize("form", ["csc", "csr", "unsorted csc"])
def test_loading_and_solving_take_one_copy_of_the_matrix(model, sparse, form):
    rows = np.arange(0, ROWS, ROWS // CELLS_PER_COLUMN, dtype=np.int32)
    rows = np.tile(rows[::-1] if form == "unsorted csc" else rows, COLUMNS)
    starts = np.arange(0, rows.size + 1, CELLS_PER_COLUMN)
    matrix = sparse.csc_matrix((np.ones(rows.size), rows, starts), (ROWS, COLUMNS))
    matrix = matrix.asformat(form[-3:])
    # The bounds cross, so the engine answers at once.
    lower, upper = np.ones(COLUMNS), np.zeros(COLUMNS)
    model.setParam("Logging", 0)

    with taking_less_than(1.4 * BYTES_PER_CELL * matrix.nnz):
        model.loadMatrix(None, matrix, None, None, lower, upper)
        model.solve()

    assert model.status == COPT.INFEASIBLE


def test_a_large_file_is_never_in_memory_as_a_whole(model, long_file):
    with taking_less_than(long_file.stat().st_size / 3):
        model.read(long_file)
    model.solve()
    assert model.objval == 3


@pytest.mark.parametrize("change", [-1000, 1000])
def test_a_file_that_changes_while_it_is_sent_is_refused(model, long_file, monkeypatch, change):
    size, has_room = long_file.stat().st_size, SocketLink.has_room

    def change_the_file(link):
        os.truncate(long_file, size + change)
        return has_room(link)

    model.addVar(lb=5, obj=1)
    with monkeypatch.context() as patch:
        patch.setattr(SocketLink, "has_room", change_the_file)
        with pytest.raises(CoptError, match=r"long\.lp.*changed while"):
            model.read(long_file)
    model.solve()
    assert model.objval == 5


def test_a_large_file_is_sent_again_from_its_start_after_a_cut(model, long_file, monkeypatch):
    def cut(link):
        monkeypatch.setattr(SocketLink, "has_room", has_room)
        link.close()
        return has_room(link)

    has_room = SocketLink.has_room
    monkeypatch.setattr(SocketLink, "has_room", cut)
    model.read(long_file)
    model.solve()
    assert model.objval == 3


def test_a_dropped_model_frees_its_matrix_without_the_garbage_collector(env):
    model = env.createModel()
    model.loadMatrix([1, 1], np.ones((2, 2)), [1, 1], None, None, None)
    model.solve()
    first, second = model.getVars()
    matrix = weakref.ref(model._coptcluster.problem.matrix.merged().values)
    gc.disable()
    try:
        del model
        assert matrix() is None
    finally:
        gc.enable()
    assert first.x + second.x == pytest.approx(1)
