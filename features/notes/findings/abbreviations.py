"""Abbreviated findings. They match only in their own letter case, and nearby words choose a sense."""

import re
from collections.abc import Mapping, Sequence

from ranker.features.notes.findings.grammar import Bond
from ranker.features.notes.findings.index import places_of
from ranker.features.notes.findings.matching import Match
from ranker.features.notes.structure.sentences import Sentence
from ranker.features.notes.words.glossary import ABBREVIATED

CONTEXT = 400  # characters on either side
OTHER_SENTENCE = 150  # a word in another sentence counts as this much further away
USUAL = 30  # a usual sense counts as having a word this near
ANYWHERE = "*"
LABELS_A_NUMBER = re.compile(
    r" ?(?:[:#=]|no\.?|number)? ?[A-Z]{0,3}-?\d{3}|[.:] ?[A-Z][a-z]+,? (?:MD|[A-Z]\.)"
)

# Each is a term, or None for a sense that is no finding, and a pattern for the words that point to it.
Senses = Sequence[tuple[int | None, str]]


def abbreviated(sentence: Sentence, known: Mapping[str, Senses]) -> list[Match]:
    matches = []
    for place in places_of(sentence.senses[ABBREVIATED]):
        if _is_being_defined(sentence, place) or LABELS_A_NUMBER.match(sentence.text, sentence.ends[place]):
            continue
        senses = known.get(sentence.written(place), ())
        near = [(far, term) for term, words in senses if (far := _distance(sentence, place, words))]
        if near:
            term = min(near, key=lambda sense: sense[0])[1]
            matches += [] if term is None else [Match((place,), term)]
        elif len(terms := [term for term, _ in senses if term is not None]) > 1:
            matches += [Match((place,), term, Bond.AMBIGUOUS) for term in terms]
    return matches


def _is_being_defined(sentence: Sentence, place: int) -> bool:
    """In "atrial septal defect (ASD)" the words have already said it, whatever they mean."""
    if not (place > 1 and sentence.form(place - 1) + sentence.form(place + 1) == "()"):
        return False
    initial = sentence.written(place)[0].lower()
    return any(word.form[:1] == initial for word in sentence.words[max(0, place - 7) : place])


def _distance(sentence: Sentence, place: int, words: str) -> int | None:
    if words in ("", ANYWHERE):
        return USUAL if words else None
    start = sentence.starts[place]
    found = re.compile(rf"\b(?:{words})", re.IGNORECASE).finditer(
        sentence.text, max(0, start - CONTEXT), start + CONTEXT
    )
    distances = [
        abs(word.start() - start)
        + OTHER_SENTENCE * (not sentence.starts[0] <= word.start() < sentence.ends[-1])
        for word in found
        if word.start() != start
    ]
    return min(distances, default=None)
