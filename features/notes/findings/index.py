"""Find the names whose concepts stand near each other in a sentence, and the words that they stand on.

Sets of places in a sentence are the bits of an integer.
"""

from functools import cache, lru_cache
from typing import Any

import orjson

from ranker.features.notes.findings.lexicon import Lexicon, Meaning
from ranker.features.notes.structure.sentences import Sentence

WIDEST = 9  # words from a name's first to its last
WIDEST_GUESS = 5  # likewise, where one word is only near in meaning
NOWHERE, ANYWHERE = 1_000_000, -1

Concepts = tuple[str, ...]  # of a name, the rarest first
# The words used; those of them whose head is used; the first and the last; whether one is only near in
# meaning; and whether the heading supplies a concept.
Placing = tuple[int, int, int, int, bool, bool]


class NameIndex:
    """Names go by their numbers."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._tree = orjson.loads(lexicon.tree.utf8.data)
        self._meanings, self._starts = lexicon.meanings.utf8.data, lexicon.meanings.starts.data
        self.is_list = lexicon.is_list.data
        self.meaning = cache(self._parsed)

    def names_in(self, sentence: Sentence) -> list[tuple[int, Concepts]]:
        """Return each name whose concepts all stand near its rarest, with those concepts."""
        tree, where, names = self._tree, sentence.senses, []
        if sentence.sites:
            where = where | dict.fromkeys(sentence.sites, ANYWHERE)
        steps: list[tuple[Any, Concepts]] = [(tree[root], (root,)) for root in where if root in tree]
        for branch, path in steps:
            if type(branch) is int:
                names.append((branch, path))
                continue
            if "" in branch:
                names.append((branch[""], path))
            few, many = (where, branch) if len(where) < len(branch) else (branch, where)
            for concept in few:
                if concept in many and where[concept] & _near(where[path[0]]):
                    steps.append((branch[concept], (*path, concept)))
        return names

    def _parsed(self, name: int) -> Meaning:
        usual, by_wording = orjson.loads(self._meanings[self._starts[name] : self._starts[name + 1]])
        return usual, by_wording


@lru_cache(20_000)
def places_of(bits: int) -> tuple[int, ...]:
    places = []
    while bits:
        places.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return tuple(places)


@lru_cache(20_000)
def _near(bits: int) -> int:
    near = ANYWHERE if bits == ANYWHERE else 0
    for place in places_of(max(bits, 0)):
        near |= (2 << 2 * WIDEST) - 1 << place >> WIDEST
    return near


def placings(concepts: Concepts, sentence: Sentence) -> list[Placing]:
    """Return each way to give the concepts words near each other."""
    words, where, sites = sentence.words, sentence.senses, sentence.sites
    ways = [(0, 0, NOWHERE, -1, False, False)]
    for concept in concepts:
        grown, places = [], places_of(where.get(concept, 0))
        for used, heads, first, last, guessed, headed in ways:
            if concept in sites:
                grown.append((used, heads, first, last, guessed, True))
            for place in _nearest(places, first + last) if used and len(places) > 2 else places:
                low, high = place if place < first else first, place if place > last else last
                own, bit = words[place].concepts, 1 << place
                guess = concept not in own
                # A compound counts only with its head, as a toenail is a nail and no toe.
                head = bit if guess or concept == own[-1] else 0
                if high - low <= (WIDEST_GUESS if guess or guessed else WIDEST) and not (
                    heads & head or (guess and guessed)
                ):
                    grown.append((used | bit, heads | head, low, high, guess or guessed, headed))
        ways = grown
    return ways


def _nearest(places: tuple[int, ...], twice_the_middle: int) -> list[int]:
    return sorted(places, key=lambda place: abs(2 * place - twice_the_middle))[:2]
