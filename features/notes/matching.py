"""Find the names whose concepts stand together in a sentence, and choose among those that overlap."""

import json
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from features.notes.lexicon import Lexicon
from features.notes.sentences import Sentence
from features.notes.words import (
    AND,
    BARRIER,
    BRACKET,
    COLON,
    COMMA,
    PREPOSITION,
    QUALITY,
    STOP,
    THING,
    VERB,
    WITH,
    Word,
)

WIDEST = 14  # tokens from a name's first word to its last
CONTENT = (THING, QUALITY)
# How firmly a match's words belong together.
TIGHT, LOOSE, SHARED, HEADED = range(4)
senses_of = attrgetter("senses")


class Match(NamedTuple):
    places: tuple[int, ...]  # of its words in the sentence, in order
    term: int
    bond: int = TIGHT
    cost: float = 0


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self._filed = lexicon.filed
        self._rows = {concept: row for row, concept in enumerate(lexicon.rarest)}
        self._trees: dict[str, dict[str, Any]] = {}

    def candidates(self, sentence: Sentence) -> list[Match]:
        words = sentence.words
        names = self._names_within(sentence.sites.union(*map(senses_of, words)))
        if not names:
            return []
        places: dict[str, list[int]] = {}
        for place, word in enumerate(words):
            for concept in word.senses:
                if concept in places:
                    places[concept].append(place)
                else:
                    places[concept] = [place]
        return [
            match
            for concepts, meanings in names
            for chosen in _placings(concepts, places, sentence)
            if (match := _match(chosen, len(concepts), meanings, words))
        ]

    def _names_within(self, concepts: frozenset[str]) -> list[tuple[tuple[str, ...], list[Any]]]:
        branches = []
        for concept in concepts:
            if concept in self._rows:
                if concept not in self._trees:
                    self._trees[concept] = json.loads(self._filed[self._rows[concept]])
                branches.append(((concept,), self._trees[concept]))
        names = []
        for path, branch in branches:
            if "" in branch:
                names.append((path, branch[""]))
            for concept in concepts.intersection(branch) if len(branch) < 20 else branch.keys() & concepts:
                branches.append(((*path, concept), branch[concept]))
        return names


def _placings(
    concepts: tuple[str, ...], places: dict[str, list[int]], sentence: Sentence
) -> Iterator[dict[str, int]]:
    """Yield ways to find the concepts close together. Those that the heading supplies may be left out."""
    options = [concepts]
    if sentence.sites and 0 < len(rest := tuple(c for c in concepts if c not in sentence.sites)) < len(
        concepts
    ):
        options.append(rest)
    for needed in options:
        if len(needed) == 1:
            yield from ({needed[0]: place} for place in places.get(needed[0], ()))
        elif all(concept in places for concept in needed):
            seen = []
            for anchor in places[needed[0]]:
                for lean in (0, 3, -3) if any(len(places[c]) > 1 for c in needed[1:]) else (0,):
                    chosen = {c: min(places[c], key=lambda p: abs(p - anchor - lean)) for c in needed[1:]}
                    chosen[needed[0]] = anchor
                    if chosen not in seen:
                        seen.append(chosen)
                        yield chosen


def _match(chosen: dict[str, int], size: int, meanings: list[Any], words: list[Word]) -> Match | None:
    places = sorted(set(chosen.values()))
    if places[-1] - places[0] > WIDEST:
        return None
    guesses = 0
    for concept, place in chosen.items():
        own = words[place].concepts
        if concept not in own:
            guesses += 1
            if chosen.get(own[-1]) == place:
                return None
        elif concept != own[-1] and chosen.get(own[-1]) != place:
            return None
    if guesses and (guesses > 1 or size == 1):
        return None
    forms = {words[place].form for place in places}
    term, trust, named, is_list = (
        meanings[0]
        if len(meanings) == 1
        else min(meanings, key=lambda name: len(forms.symmetric_difference(name[2])))
    )
    if size == 1 and not _stands_alone(words[places[0]].form, named[0]):
        return None
    bond = _bond(places, words, is_list) if len(places) > 1 else TIGHT
    if bond is None:
        return None
    if len(chosen) < size:
        bond = HEADED
    cost = (
        guesses
        + 0.1 * trust
        + 0.05 * len(forms.symmetric_difference(named))
        + 0.01 * (places[-1] - places[0])
    )
    return Match(tuple(places), term, bond, cost - 0.3 * size)


def _stands_alone(form: str, named: str) -> bool:
    """Say whether another form of a one-word name means the same: "ataxic" does, "falling" does not."""
    return form == named or (
        len(named) > 5 and form.endswith(("ic", "ous", "ia", "ism", "sis", "y", "ed", "ion"))
    )


def _bond(places: list[int], words: list[Word], is_list: bool) -> int | None:
    """Judge the words that lie between those of a name. None means that they keep its words apart."""
    first, last = places[0], places[-1]
    between = [place for place in range(first + 1, last) if place not in places]
    kinds = [words[place].kind for place in between]
    if BARRIER in kinds or STOP in kinds:
        return None
    content = [place for place in between if words[place].kind in CONTENT]
    after = words[last + 1] if last + 1 < len(words) else None
    if after and after.kind == THING and words[last].kind == QUALITY and between and not after.cue:
        return None  # the quality belongs to the next word
    joints = [place for place in between if words[place].kind in (AND, COMMA)]
    if joints and not (is_list and not content):
        return SHARED if _is_shared(places, joints, content, words) else None
    if not content:
        return LOOSE if BRACKET in kinds or COLON in kinds or (WITH in kinds and not is_list) else TIGHT
    links = sum(kind in (PREPOSITION, VERB, WITH, BRACKET, COLON) for kind in kinds)
    things = [place for place in content if words[place].kind == THING]
    if len(content) > 2 or len(things) > 1 or links > 1:
        return None
    if (
        things
        and links
        and any(words[place].kind in (PREPOSITION, WITH, VERB) for place in range(things[0], last))
    ):
        return None
    return LOOSE


def _is_shared(places: list[int], joints: list[int], content: list[int], words: list[Word]) -> bool:
    """Say whether a list shares words, as in "long fingers and toes" and "high, narrow palate"."""
    left = [place for place in places if place < joints[0]]
    right = [place for place in places if place > joints[-1]]
    if len(left) + len(right) < len(places) or not content:
        return False
    if any(words[place].kind in (WITH, BRACKET, COLON) for place in range(joints[0], right[0])):
        return False
    if content[-1] < joints[-1] and content[0] < joints[0]:
        item, beside = right[0], right[-1] + 1
        stray = any(words[place].kind == VERB for place in range(joints[0], item))
    elif content[0] > joints[0] and content[-1] > joints[-1]:
        item, beside = left[-1], left[0] - 1
        stray = any(words[place].kind in (VERB, PREPOSITION) for place in range(item, content[-1]))
    else:
        return False
    if stray or (
        0 <= beside < len(words) and words[beside].kind in CONTENT and words[beside].kind != words[item].kind
    ):
        return False
    return all(words[place].kind == words[item].kind for place in content) and len(content) <= len(joints) + 1


def choose(candidates: list[Match], nested: bool) -> list[Match]:
    """Keep the fullest reading of each stretch of words, and with `nested` the names inside it too."""
    if len(candidates) == 1:
        return candidates
    firm: set[int] = set()
    for match in candidates:
        if match.bond == TIGHT and len(match.places) > 1:
            firm.update(match.places)
    kept: list[Match] = []
    for match in sorted(
        candidates, key=lambda m: (-len(m.places), m.bond == HEADED, m.cost + m.bond, m.term, m.places)
    ):
        places = set(match.places)
        if any(places.issubset(other.places) for other in kept):
            if nested and match.bond == TIGHT and all(match.places != other.places for other in kept):
                kept.append(match)
        elif match.bond == TIGHT or not places <= firm:
            kept.append(match)
    return sorted(kept)
