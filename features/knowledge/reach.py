"""Which genes or profiles have a finding at or below each term, as a row of bits a term.

A row is made when it is first wanted. It is so small that a process can keep them all.
"""

from functools import partial

import numpy as np

from ranker.features.knowledge.ancestry import Ancestry
from ranker.features.support.arrays import Array, Memo, Rows

WORD = 64  # bits
MASKS = 1 << np.arange(8, dtype=np.uint8)  # of each bit in a byte
AT_ONCE = 2**18  # numbers that are compared in one step, so that they stay in the processor's cache


class Reach:
    def __init__(self, under: Rows, width: int) -> None:
        """`under` lists, in order, the columns that each term reaches."""
        self.under = under
        self._rows = Memo(len(under), partial(_packed, under, (width // WORD + 1) * WORD))

    def most_telling(self, ancestry: Ancestry, columns: Array) -> Array:
        """Return the number of each term's (rows) most telling ancestor that reaches each column, or 0."""
        return _most_telling(self._bits(ancestry), ancestry, columns)

    def with_weights(self, ancestry: Ancestry, columns: Array) -> tuple[Array, Array]:
        """Do as `most_telling`, and also return each one's weight in `under`. For 0 it means nothing."""
        bits = self._bits(ancestry)
        numbers, words = _most_telling(bits, ancestry, columns).astype(np.intp), bits.view("<u8")
        # A column's place in the ancestor's list is the count of the bits before it.
        cells = numbers * words.shape[1] + columns // WORD
        counts = np.bitwise_count(words).astype(np.int32)
        counts[:, 0] += self.under.starts.take(ancestry.ancestors)
        from_it_on = np.bitwise_count(words.take(cells) >> (columns % WORD).astype(np.uint64))
        places = counts.cumsum(axis=1, out=counts).take(cells) - from_it_on
        return numbers, self.under.weights.take(places, mode="clip")

    def _bits(self, ancestry: Ancestry) -> Array:
        rows = self._rows.take(ancestry.ancestors)
        return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)


def _most_telling(bits: Array, ancestry: Ancestry, columns: Array) -> Array:
    is_reached = bits.take(columns >> 3, axis=1, mode="wrap") & MASKS.take(columns & 7) != 0
    reached = is_reached * np.arange(len(bits), dtype=np.min_scalar_type(len(bits)))[:, None]
    found = np.empty((len(ancestry.terms), len(columns)), reached.dtype)
    block = max(1, AT_ONCE // max(1, len(ancestry.numbers) * len(columns)))
    for first in range(0, len(found), block):
        terms = slice(first, first + block)
        np.maximum.reduce(reached.take(ancestry.numbers[:, terms], axis=0), out=found[terms])
    return found


def _packed(under: Rows, width: int, terms: Array) -> list[bytes]:
    reached = under.take_as_indices(terms)
    flags = np.zeros((len(terms), width), bool)
    flags[reached.owners(), reached.items] = True
    return list(map(bytes, np.packbits(flags, axis=1, bitorder="little")))
