"""The parts of one kind in a problem."""

import math
from array import array
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any, Generic, TypeVar

import numpy as np

from coptcluster._errors import Code, invalid, no_result, refusal
from coptcluster._modelling import checks
from coptcluster._modelling.layout import NO_SERIALS, Layout, Stamped
from coptcluster._modelling.part import Part, set_slot, set_table
from coptcluster._modelling.results import Life
from coptcluster._wire.bundle import BYTE, DOUBLE, Array

P = TypeVar("P", bound=Part)
R = TypeVar("R")
# Makes the names of a block of parts, when one is first needed.
LateNames = Callable[[], Sequence[str]]
_NO_PARTS = Layout(NO_SERIALS, 0, 0)


class Table(Generic[P]):
    """A removed part keeps its slot until indices are needed, so that many removals cost one pass.

    A handle is made when it is first asked for, so that loading arrays makes none.
    """

    def __init__(self, life: Life, kind: type[P], *numbers: str) -> None:
        self.life = life
        self.kind = kind
        self.numbers = {name: array("d") for name in numbers}
        # Hears, for each slot, whether it stays.
        self.on_compact: Callable[[Array], None] = lambda kept: None
        # The parts that the results belong to.
        self.solved = _NO_PARTS
        self.basis: Stamped | None = None
        self._kept, self._fresh = NO_SERIALS, 0
        # This table and those that it was copied from, each with the serials that they share.
        self._family: dict[object, float] = {object(): math.inf}
        self._names: list[str] = []
        self._late_names: list[tuple[int, LateNames]] = []
        self._handles: list[P | None] = []
        self._removed: set[int] = set()
        self._slots_by_name: dict[str, int] = {}
        self._indexed_names = 0

    @property
    def names(self) -> list[str]:
        while self._late_names:
            first, make = self._late_names.pop()
            block = make()
            self._names[first : first + len(block)] = block
        return self._names

    def count(self) -> int:
        return len(self._handles) - len(self._removed)

    def next_slot(self) -> int:
        return len(self._handles)

    def append(self, name: str) -> P:
        """Adds a part whose numbers the caller has appended."""
        part = self.kind(self, len(self._handles))
        self._names.append(name)
        self._handles.append(part)
        return part

    def extend(self, count: int, names: Sequence[str] | LateNames, **numbers: Array) -> Array:
        """Adds parts, and returns their serials. With no names they are unnamed."""
        first = len(self._handles)
        for key, values in numbers.items():
            self.numbers[key].frombytes(np.ascontiguousarray(values, np.float64).view(BYTE).data)
        if callable(names):
            self._late_names.append((first, names))
        self._names += names if names and not callable(names) else [""] * count
        self._handles += [None] * count
        serial = first - self._kept.size + self._fresh
        return np.arange(serial, serial + count, dtype=np.int64)

    def at_slot(self, slot: int) -> P:
        part = self._handles[slot]
        if part is None:
            part = self._handles[slot] = self.kind(self, slot)
        return part

    def at(self, index: int) -> P:
        self.compact()
        if not 0 <= index < self.count():
            raise invalid(f"there is no {self.kind.__name__} {index} among {self.count()}")
        return self.at_slot(int(index))

    def all(self) -> list[P]:
        self.compact()
        return [self.at_slot(slot) for slot in range(self.count())]

    def named(self, name: str) -> P:
        """The first part with this name."""
        self.compact()
        names = self.names
        for slot in range(self._indexed_names, len(names)):
            self._slots_by_name.setdefault(names[slot], slot)
        self._indexed_names = len(names)
        if name not in self._slots_by_name:
            name = checks.name(name)
        if not name or name not in self._slots_by_name:
            raise refusal(Code.INVALID, f"the model has no {self.kind.__name__} named {name!r}")
        return self.at_slot(self._slots_by_name[name])

    def slots(self, parts: Sequence[Part]) -> list[int]:
        """Refuses a part that is not in this table. A part stands for its copy in a clone."""
        try:
            slots = [part._slot for part in parts if part._table is self]
        except AttributeError:
            slots = []
        return slots if len(slots) == len(parts) else [self._slot_of_copy(part) for part in parts]

    def indices(self, parts: Sequence[Part]) -> list[int]:
        self.compact()
        return self.slots(parts)

    def serials(self, slots: Array) -> Array:
        return self._places().serials(slots)

    def serials_of(self, parts: Sequence[Part]) -> Array:
        return self.serials(np.array(self.slots(parts), np.int64))

    def slots_of(self, serials: Array, owner: "Table[Any] | None" = None) -> Array:
        """The indices of parts of this table, or of the copies here of the `owner`'s parts."""
        slots = self.layout().find(serials)
        if slots.size and (slots.min() < 0 or serials.max() >= self._shared_with(owner or self)):
            raise invalid(f"a {self.kind.__name__} was removed, or belongs to another model")
        return slots

    def parts_of(self, serials: Array) -> list[P]:
        return [self.at_slot(slot) for slot in self.slots_of(serials).tolist()]

    def layout(self) -> Layout:
        self.compact()
        return self._places()

    def result_index(self, slot: int) -> int:
        """Where the results have the part that is now at this slot."""
        solved = self.solved
        if solved.kept is self._kept and solved.fresh == self._fresh and slot < solved.size:
            return slot
        return int(self.result_indices(np.array([slot]))[0])

    def result_indices(self, slots: Array | None = None) -> Array:
        """The same for some slots, or for all parts."""
        indices = self.solved.find(self._serials_at(slots))
        if indices.size and indices.min() < 0:
            raise no_result(f"a {self.kind.__name__} that was added since has no result yet")
        return indices

    def carried(self, stamped: Stamped, for_new: float, slots: Array | None = None) -> Array:
        """Earlier numbers for today's parts."""
        indices = stamped.layout.find(self._serials_at(slots))
        values = np.full(indices.size, for_new, stamped.values.dtype)
        values[indices >= 0] = stamped.values[indices[indices >= 0]]
        return values

    def column(self, key: str) -> Array:
        """A copy of one number of every part."""
        self.compact()
        return np.array(self.numbers[key], DOUBLE)

    def rename(self, slot: int, name: str) -> None:
        self.life.require_idle()
        self.names[slot] = checks.name(name)
        self._forget_names()

    def remove(self, slots: Array) -> None:
        self.life.edit()
        self.discard(slots)

    def discard(self, slots: Array) -> None:
        """For parts that an earlier edit has made void."""
        for slot in slots.tolist():
            self._removed.add(slot)
            if (part := self._handles[slot]) is not None:
                set_table(part, None)

    def retire(self) -> None:
        """Removes all parts at once, from a table that is being replaced."""
        if not self._handles:
            return
        for part in filter(None, self._handles):
            set_table(part, None)
        self._kept, self._fresh = NO_SERIALS, self._places().serial(len(self._handles))
        self._handles, self._removed = [], set()

    def compact(self) -> None:
        """Closes the gaps, so that slots are indices."""
        if not self._removed:
            return
        kept = np.ones(len(self._handles), bool)
        kept[list(self._removed)] = False
        self.on_compact(kept)
        self._removed.clear()
        places = self._places()
        self._kept, self._fresh = places.serials(kept.nonzero()[0]), places.serial(kept.size)
        for values in self.numbers.values():
            values[:] = array("d", np.array(values)[kept].tobytes())
        self._names = list(compress(self.names, kept))
        self._handles = list(compress(self._handles, kept))
        for slot in range(int(kept.argmin()), len(self._handles)):
            if (part := self._handles[slot]) is not None:
                set_slot(part, slot)
        self._forget_names()

    def copy_from(self, other: "Table[P]") -> None:
        """Fills an empty table with the same parts under the same serials."""
        self._kept, self._fresh, size = other.layout()
        self.numbers = {key: values[:] for key, values in other.numbers.items()}
        self._names, self._late_names = other._names.copy(), other._late_names.copy()
        self._handles = [None] * size
        shared = other._places().serial(size)
        self._family |= {table: min(limit, shared) for table, limit in other._family.items()}

    def _places(self) -> Layout:
        return Layout(self._kept, self._fresh, len(self._handles))

    def _serials_at(self, slots: Array | None) -> Array:
        return self.serials(np.arange(self.layout().size) if slots is None else slots)

    def _shared_with(self, other: "Table[Any]") -> float:
        """The serials below this mean the same parts in both tables."""
        both = self._family.keys() & other._family.keys()
        return max((min(self._family[each], other._family[each]) for each in both), default=0)

    def _slot_of_copy(self, part: Part) -> int:
        if not isinstance(part, self.kind):
            raise invalid(f"expected a {self.kind.__name__}, not {part!r}")
        if part._table is not None:
            serial = part._table._places().serial(part._slot)
            slot = int(self._places().find(np.array([serial]))[0])
            if serial < self._shared_with(part._table) and slot >= 0 and slot not in self._removed:
                return slot
        raise invalid(f"{part!r} was removed, or belongs to another model")

    def _forget_names(self) -> None:
        self._slots_by_name.clear()
        self._indexed_names = 0


class RecordTable(Table[P], Generic[P, R]):
    """Each part is described by a record, which is replaced and never changed."""

    def __init__(self, life: Life, kind: type[P]) -> None:
        super().__init__(life, kind)
        self._records: list[R] = []
        self.on_compact = self._keep

    def add(self, record: R, name: str) -> P:
        name = checks.name(name)
        self.life.edit()
        self._records.append(record)
        return self.append(name)

    def record(self, part: Part) -> R:
        return self._records[self.slots([part])[0]]

    def records(self) -> list[R]:
        self.compact()
        return self._records

    def replace(self, part: Part, record: R) -> None:
        self.life.edit()
        self._records[part._slot] = record

    def copy_from(self, other: Table[P]) -> None:
        assert isinstance(other, RecordTable)
        super().copy_from(other)
        self._records = other._records.copy()

    def _keep(self, kept: Array) -> None:
        self._records = list(compress(self._records, kept))
