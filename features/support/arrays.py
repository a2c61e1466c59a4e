"""Containers that hold lists, strings and look-ups in flat arrays, so that they can be memory-mapped."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Array = NDArray[Any]
T = TypeVar("T")


def indices(values: Iterable[int]) -> Array:
    """Return term, gene or profile numbers in the one type that all arrays use for them."""
    return np.fromiter(values, np.int32)


@dataclass(frozen=True)
class Rows:
    """A list of integers a row, each with a weight: a CSR matrix that needs no SciPy to be read."""

    starts: Array
    items: Array
    weights: Array

    @classmethod
    def from_lists(cls, lists: Sequence[Iterable[int]]) -> Self:
        return cls.from_dicts([dict.fromkeys(row, 1.0) for row in lists])

    @classmethod
    def from_dicts(cls, rows: Sequence[Mapping[int, float]]) -> Self:
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        weights = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float32)
        return cls(starts, indices(chain.from_iterable(rows)), weights)

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> Self:
        starts = np.concatenate([[0], *(part.lengths() for part in parts)]).cumsum(dtype=np.int32)
        return cls(
            starts, np.concatenate([p.items for p in parts]), np.concatenate([p.weights for p in parts])
        )

    @classmethod
    def from_sparse(cls, matrix: Any) -> Self:
        matrix = matrix.tocsr()
        return cls(
            matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32), matrix.data.astype(np.float32)
        )

    def to_sparse(self, columns: int) -> "csr_array":
        from scipy.sparse import csr_array

        return csr_array((self.weights, self.items, self.starts), shape=(len(self), columns), copy=True)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Array:
        return self.items[self.starts.item(row) : self.starts.item(row + 1)]

    def weights_of(self, row: int) -> Array:
        return self.weights[self.starts.item(row) : self.starts.item(row + 1)]

    def lengths(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    def owners(self) -> Array:
        """Return the row of each item."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths())

    def reduce(self, operation: np.ufunc, values: Array) -> Array:
        """Reduce values, one for each item, to one for each row. An empty row gives 0."""
        filled, starts = self._filled
        reduced = np.zeros(len(self), values.dtype)
        reduced[filled] = operation.reduceat(values, starts)
        return reduced

    @cached_property
    def _filled(self) -> tuple[Array, Array]:
        """The rows that have items, and where each starts."""
        (filled,) = self.lengths().nonzero()
        return filled, self.starts.take(filled).astype(np.intp)

    def largest(self, values: Array) -> Array:
        """Do as `reduce` with np.maximum, for a column of values an item, where rows have few items."""
        rows, starts = self._filled
        lasts = self.starts.take(rows + 1) - 1
        found = values.take(starts, axis=1)
        for step in range(1, (lasts - starts).max(initial=0) + 1):
            np.maximum(found, values.take(np.minimum(starts + step, lasts), axis=1), out=found)
        largest = np.zeros((len(values), len(self)), values.dtype)
        largest[:, rows] = found
        return largest

    def transposed(self, columns: int) -> "Rows":
        """Return, for each item, the rows that hold it."""
        order = self.items.argsort(kind="stable")
        starts = np.append([0], np.bincount(self.items, minlength=columns).cumsum()).astype(np.int32)
        return Rows(starts, self.owners()[order], self.weights[order])

    def dense(self, rows: Array, columns: Array, width: int) -> Array:
        """Return the weights in some rows and columns as a matrix. `width` is the number of all columns."""
        matrix, line = (
            np.zeros((len(rows), len(columns)), self.weights.dtype),
            np.zeros(width, self.weights.dtype),
        )
        columns, spans = columns.astype(np.intp), (self.starts[rows].tolist(), self.starts[rows + 1].tolist())
        for own, start, end in zip(matrix, *spans, strict=True):
            if start < end:
                line[self.items[start:end].astype(np.intp)] = self.weights[start:end]
                own[:] = line.take(columns)
                line.fill(0)
        return matrix

    def only(self, kept: Array) -> "Rows":
        """Empty the rows that the mask leaves out."""
        taken = self.take(np.flatnonzero(kept))
        return Rows(taken.starts[np.append([0], kept.cumsum())], taken.items, taken.weights)

    def take(self, rows: Array) -> "Rows":
        """Return the given rows, in the given order."""
        starts, places = self._places(rows)
        return Rows(starts, self.items.take(places), self.weights.take(places))

    def take_as_indices(self, rows: Array) -> "Rows":
        """Do as `take`, without the weights, and with items of the type that NumPy indexes by."""
        starts, places = self._places(rows)
        return Rows(starts, self.items.take(places).astype(np.intp), self.weights[:0])

    def _places(self, rows: Array) -> tuple[Array, Array]:
        first = self.starts.take(rows)
        lengths = self.starts[1:].take(rows) - first
        starts = np.zeros(len(rows) + 1, np.int32)
        np.add.accumulate(lengths, out=starts[1:])
        places = np.arange(starts[-1])
        places += np.subtract(first, starts[:-1], dtype=np.intp).repeat(lengths)
        return starts, places


class Memo(Generic[T]):
    """A Python object for each number, made when it is first wanted. An array fetches many at once faster
    than a dictionary does."""

    def __init__(self, size: int, make: Callable[[Array], Iterable[T]]) -> None:
        self._make, self._made, self._is_missing = make, np.empty(size, object), np.ones(size, bool)

    def take(self, numbers: Array) -> list[T]:
        if len(missing := numbers[self._is_missing.take(numbers)]):
            self._made[missing] = np.fromiter(self._make(missing), object, len(missing))
            self._is_missing[missing] = False
        return self._made.take(numbers).tolist()


@dataclass(frozen=True)
class Strings:
    """A list of strings as one run of UTF-8."""

    starts: Array
    utf8: Array

    @classmethod
    def joined(cls, parts: Sequence["Strings"]) -> Self:
        lengths = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        return cls(lengths.cumsum(), np.concatenate([part.utf8 for part in parts]))

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode() for string in strings]
        starts = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(starts, np.frombuffer(b"".join(encoded), np.uint8))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> str:
        return self._text[self.starts.item(index) : self.starts.item(index + 1)].decode()

    def take(self, places: Array) -> list[str]:
        return self._decoded.take(places)

    @cached_property
    def _decoded(self) -> "Memo[str]":
        return Memo(len(self), partial(_decode, self._text, self.starts))

    def __iter__(self) -> Iterator[str]:
        text = self._text
        return (text[start:end].decode() for start, end in pairwise(self.starts.tolist()))

    @cached_property
    def _text(self) -> bytes:
        return self.utf8.tobytes()


def _decode(text: bytes, starts: Array, places: Array) -> list[str]:
    spans = zip(starts[places].tolist(), starts[places + 1].tolist(), strict=True)
    return [text[start:end].decode() for start, end in spans]
