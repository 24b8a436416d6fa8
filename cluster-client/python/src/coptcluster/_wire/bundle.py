"""Tagged arrays, in which models and results travel. docs/protocol.md gives the layout."""

import struct
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coptcluster._errors import Code, refusal

Array = NDArray[Any]

DOUBLE = np.dtype("<f8")
INT = np.dtype("<i4")
BYTE = np.dtype("u1")

_TYPES_BY_WIDTH: dict[int, np.dtype[Any]] = {8: DOUBLE, 4: INT, 1: BYTE}
_MAGIC = b"CCB1"
_START = struct.Struct("<4sI")
_ENTRY = struct.Struct("<HHI")
_MAX_ARRAY_BYTES = 2**31 - 2
_PADDING = bytes(7)
_ABSENT = np.empty(0, BYTE)


class Tag(IntEnum):
    """A part of several arrays takes consecutive tags from its own."""

    OBJECTIVE = 1
    COSTS = 2
    COLUMN_LOWER = 3
    COLUMN_UPPER = 4
    COLUMN_TYPES = 5
    ROW_LOWER = 6
    ROW_UPPER = 7
    LAZY_ROWS = 8
    USER_CUTS = 9
    MATRIX = 10
    QUADRATIC_OBJECTIVE = 15
    QUADRATIC_ROWS = 20
    SOS_SETS = 30
    INDICATORS = 40
    INDICATOR_TYPES = 47
    CONES = 50
    OBJECTIVES = 53
    OBJECTIVE_PARAMETERS = 57
    MIP_STARTS = 60
    PENALTIES = 70
    COLUMN_BASIS = 80
    ROW_BASIS = 81
    VALUES = 100
    ROW_ACTIVITIES = 101
    ROW_DUALS = 102
    REDUCED_COSTS = 103
    QUADRATIC_ROW_ACTIVITIES = 104
    POOL_OBJECTIVES = 105
    POOL_VALUES = 106
    OBJECTIVE_VALUE = 107
    DUAL_RAY = 108
    PRIMAL_RAY = 109
    IIS_COLUMN_LOWER = 110
    IIS_COLUMN_UPPER = 111
    IIS_ROW_LOWER = 112
    IIS_ROW_UPPER = 113
    IIS_SOS_SETS = 114
    IIS_INDICATORS = 115
    RELAXED_VALUES = 120
    RELAXED_COLUMN_LOWER = 121
    RELAXED_COLUMN_UPPER = 122
    RELAXED_ROW_LOWER = 123
    RELAXED_ROW_UPPER = 124
    COLUMN_NAMES = 130
    ROW_NAMES = 131
    QUADRATIC_ROW_NAMES = 132
    SOS_NAMES = 133
    INDICATOR_NAMES = 134
    PROBLEM_NAME = 135
    OBJECTIVE_NAME = 136
    PARAMETER_NAMES = 140
    PARAMETER_VALUES = 141
    FILE_BYTES = 150
    COLUMN_RANGES = 160
    ROW_RANGES = 166
    CALLBACK_LAZY_ROWS = 180
    CALLBACK_CUTS = 185
    CALLBACK_SOLUTIONS = 190
    INCUMBENT_VALUES = 193
    EXPLANATION = 200


def ended_texts(names: list[str]) -> Array:
    """Names in UTF-8, each ended by a zero. If all are empty, so is the array."""
    if not any(names):
        return _ABSENT
    return np.frombuffer(("\0".join(names) + "\0").encode(errors="replace"), BYTE)


def texts(array: Array) -> list[str]:
    return array.tobytes().decode(errors="replace").split("\0")[:-1]


def padded(size: int) -> int:
    return (size + 7) & -8


class Bundle:
    """It shares its arrays, so nobody may write to them afterwards. An absent array is empty."""

    def __init__(self, arrays: Mapping[int, Array]) -> None:
        self.arrays: dict[int, Array] = {}
        data_bytes = 0
        for tag in sorted(arrays):
            if size := arrays[tag].nbytes:
                if size > _MAX_ARRAY_BYTES:
                    message = "one of the model's arrays is larger than 2 GB"
                    raise refusal(Code.LIMIT_EXCEEDED, message)
                self.arrays[int(tag)] = arrays[tag]
                data_bytes += padded(size)
        self.size = _START.size + len(self.arrays) * _ENTRY.size + data_bytes

    @property
    def header(self) -> bytes:
        entries = [_ENTRY.pack(tag, each.itemsize, each.size) for tag, each in self.arrays.items()]
        return _START.pack(_MAGIC, len(entries)) + b"".join(entries)

    @cached_property
    def offsets(self) -> dict[int, int]:
        """Where each array begins."""
        sizes = (padded(each.nbytes) for each in self.arrays.values())
        return dict(zip(self.arrays, accumulate(sizes, initial=len(self.header)), strict=False))

    def to_bytes(self) -> bytes:
        parts = [self.header]
        for array in self.arrays.values():
            parts += array.tobytes(), _PADDING[: -array.nbytes % 8]
        return b"".join(parts)

    def __contains__(self, tag: int) -> bool:
        return tag in self.arrays

    def __getitem__(self, tag: int) -> Array:
        return self.arrays.get(tag, _ABSENT)

    def run(self, first: int, count: int) -> Iterator[Array]:
        """The arrays of a part that has several."""
        return (self[first + step] for step in range(count))

    @classmethod
    def parse(cls, data: bytes | bytearray) -> "Bundle":
        try:
            magic, count = _START.unpack_from(data)
            offset = _START.size + count * _ENTRY.size
            arrays = {}
            for tag, width, length in _ENTRY.iter_unpack(data[_START.size : offset]):
                arrays[tag] = np.frombuffer(data, _TYPES_BY_WIDTH[width], length, offset)
                offset += padded(width * length)
            if magic == _MAGIC and offset == len(data):
                return cls(arrays)
        except (struct.error, KeyError, ValueError):
            pass
        raise refusal(Code.PROTOCOL, "the server sent data that is no bundle of arrays")


EMPTY = Bundle({})
