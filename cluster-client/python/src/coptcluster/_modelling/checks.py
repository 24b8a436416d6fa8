"""Refuses a bad number or code at the call that brings it, where its cause is still in sight."""

import math

import numpy as np
from numpy.typing import ArrayLike

from coptcluster._constants import COPT
from coptcluster._errors import invalid
from coptcluster._wire.bundle import DOUBLE, Array

_NAN_BOUND = "a bound is NaN; use COPT.INFINITY for no bound"
_TYPE_CODES = {letter: ord(letter) for letter in "CBISN"}
# For so few numbers, Python is quicker than NumPy.
_FEW = 128
_INFINITIES = frozenset([-math.inf, math.inf])


def finite(value: float, what: str) -> float:
    if not -COPT.INFINITY < value < COPT.INFINITY:
        raise invalid(f"{what} must be a finite number, not {value}")
    return float(value)


def all_finite(values: Array, what: str) -> Array:
    if values.size > _FEW or not sum(map(abs, values.ravel().tolist())) < COPT.INFINITY:
        finite(values.min(), what)
        finite(values.max(), what)
    return values


def bound(value: float) -> float:
    """A bound as problems hold it: 1e30 and beyond are infinite."""
    if -COPT.INFINITY < value < COPT.INFINITY:
        return float(value)
    if math.isnan(value):
        raise invalid(_NAN_BOUND)
    return math.copysign(math.inf, value)


def bounds(values: Array) -> Array:
    """As problems hold them. It may return its input."""
    few = values.ndim == 1 and values.size <= _FEW and values.dtype == DOUBLE
    if few and sum(map(abs, set(values.tolist()) - _INFINITIES)) < COPT.INFINITY:
        return values
    if np.isnan(values).any():
        raise invalid(_NAN_BOUND)
    held = np.array(values, DOUBLE)
    held[held >= COPT.INFINITY] = math.inf
    held[held <= -COPT.INFINITY] = -math.inf
    return held


def written(figure: float) -> float:
    """A figure as COPT's programs expect it, with 1e30 for infinity."""
    return math.copysign(COPT.INFINITY, figure) if math.isinf(figure) else figure


def direction(sense: int) -> int:
    if sense not in (COPT.MINIMIZE, COPT.MAXIMIZE):
        raise invalid(f"{sense!r} is no direction; use COPT.MINIMIZE or COPT.MAXIMIZE")
    return int(sense)


def type_code(vtype: str) -> int:
    if vtype not in _TYPE_CODES:
        raise invalid(f"{vtype!r} is no variable type; use CONTINUOUS, BINARY or INTEGER")
    return _TYPE_CODES[vtype]


def vector(values: ArrayLike, length: int, what: str) -> Array:
    """A copy with this length. One number stands for all, and a table is read row by row."""
    return shared_vector(np.array(values, DOUBLE), length, what)


def shared_vector(values: ArrayLike, length: int, what: str) -> Array:
    """Like `vector`, but it may be the program's own array."""
    array = np.asarray(values, DOUBLE)
    if array.ndim == 0:
        return np.full(length, array, DOUBLE)
    if array.size != length:
        raise invalid(f"expected {length} {what}, got the shape {array.shape}")
    return array.ravel()


def text(given: str) -> str:
    if not isinstance(given, str) or "\0" in given:
        raise invalid(f"a name is text with no zero character, not {given!r}")
    return given


class Verbatim(str):
    """A name that is made from a key, and keeps the key's blanks."""

    __slots__ = ()


def name(given: str | None) -> str:
    """Of one variable or constraint. As in coptpy, blanks become underscores."""
    if isinstance(given, Verbatim):
        return str(text(given))
    return "" if given is None else text(given).strip().replace(" ", "_")
