"""Decide whether words that stand for a name's concepts do name it, and which term they mean."""

from itertools import pairwise
from typing import NamedTuple

from ranker.features.notes.findings.grammar import Bond, Fit, fit_of
from ranker.features.notes.findings.index import Concepts, NameIndex, Placing, places_of, placings
from ranker.features.notes.findings.lexicon import Lexicon, Meaning, wording_of
from ranker.features.notes.structure.sentences import Sentence
from ranker.features.notes.words.glossary import Word
from ranker.features.notes.words.lists import phrases
from ranker.features.notes.words.roles import JOINTS, PREPOSITION, QUALITY, THING, VERB

REWORDED = 0.2  # the cost of differing from all of a name's wordings
FINDING_ENDINGS = ("ic", "ous", "ia", "ism", "sis", "y", "ma", "ea")
LEVELS = ("high", "low", "raised", "elevated", "increased", "decreased", "reduced")
ADJECTIVE_ENDINGS = ("al", "ar", "ic")


class Match(NamedTuple):
    places: tuple[int, ...]  # of its words in the sentence, in order
    term: int
    bond: Bond = Bond.TIGHT
    cost: float = 0
    is_plain: bool = True  # it is worth reporting inside a longer name


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self._index = NameIndex(lexicon)

    def candidates(self, passage: list[Sentence]) -> list[list[Match]]:
        """Return the matches of each sentence, which may overlap."""
        found = list(map(self._index.names_in, passage))
        return [self._matches(own, names) if names else [] for own, names in zip(passage, found, strict=True)]

    def _matches(self, sentence: Sentence, names: list[tuple[int, Concepts]]) -> list[Match]:
        index, words = self._index, sentence.words
        roles, matches = "", []
        for name, concepts in names:
            if len(concepts) == 1:
                for place in places_of(sentence.senses.get(concepts[0], 0)):
                    if words[place].concepts[-1] == concepts[0] and not _describes_a_thing(sentence, place):
                        matches += _one_word(index.meaning(name), place, words[place])
                continue
            roles = roles or "".join([word.role for word in words])
            for placing in placings(concepts, sentence):
                used, heads, first, last, _, _ = placing
                fit = used == heads != 0 and fit_of(
                    roles[first : last + 1], used >> first, index.is_list[name]
                )
                if fit and (match := _match(index.meaning(name), len(concepts), sentence, placing, fit)):
                    matches.append(match)
        return matches


def _match(meaning: Meaning, size: int, sentence: Sentence, placing: Placing, fit: Fit) -> Match | None:
    (usual, by_wording), (used, _, first, last, guessed, headed) = meaning, placing
    words = sentence.words
    # An article is not the "A" of "hemoglobin A".
    if (
        (guessed and fit.bond and not _is_level(words[first], words[last]))
        or words[first].form == "a"
        or first < sentence.body < last
    ):
        return None
    bond = fit.bond
    before, after = (
        words[first - 1].role if first else "",
        words[last + 1].role if last + 1 < len(words) else "",
    )
    if after == THING and words[last + 1].form in phrases("words", "harmless"):
        after = ""
    if before in fit.not_before or after in fit.not_after:
        return None
    places = places_of(used)
    if headed:
        if not _is_about_heading(places, sentence, after):
            return None
        bond = Bond.HEADED
    exact = by_wording.get(wording_of(map(words.__getitem__, places)))
    term = usual if exact is None else exact
    if term is None or _is_misread(sentence, places, before):
        return None
    # "Small sacral dimple" is no small sacrum, and "increased thyroid uptake" no large thyroid.
    if (
        exact is None
        and after == THING
        and (words[last].form.endswith(ADJECTIVE_ENDINGS) or (guessed and words[last].role == THING))
    ):
        return None
    cost = bond + guessed + REWORDED * (exact is None) + 0.01 * (last - first) - 0.3 * size
    return Match(places, term, bond, cost, not (bond or guessed))


def _is_level(first: Word, last: Word) -> bool:
    """A word for a level stands safely for another, even in a list: "calcium and PTH are low"."""
    return first.form in LEVELS or last.form in LEVELS


def _is_misread(sentence: Sentence, places: tuple[int, ...], before: str) -> bool:
    words, first = sentence.words, places[0]
    word, start = words[first], sentence.starts[first]
    if before == THING == word.role and sentence.text[start - 1] == "-":
        return sentence.text[start].islower() and any(
            "abnorm" in words[p].concepts for p in places
        )  # swan-neck
    if len(places) == 1:
        return False
    if words[places[-1]].form in LEVELS and sentence.form(first - 1) in ("urine", "urinary", "csf"):
        return True  # not the level in the blood
    for place in range(first + 1, places[-1] - 1):
        if words[place].role in JOINTS and words[place + 1].form in ("a", "an"):
            return True  # "a small jaw, a tongue that falls back"
    if words[places[-1]].form in ("no", "not"):  # "weight gain will not"
        return True
    if word.role != QUALITY or first + 1 in places:
        return False
    # "Fullness of the cheeks" describes them. "Full of hair" and "to dilate her eyes" do not.
    following = words[first + 1].form
    is_adjective = word.form in phrases("words", "qualities") and word.form not in phrases(
        "words", "also_nouns"
    )
    return following in ("his", "her", "the") or (is_adjective and following == "of")


def _describes_a_thing(sentence: Sentence, place: int) -> bool:
    """Some words are findings only of a person: pale stools are no pallor, nor are hyperactive reflexes."""
    words = sentence.words
    if words[place].form not in phrases("words", "of_a_person"):
        return False
    subject = place - 1 - (place > 1 and words[place - 1].role == VERB)
    return any(
        0 <= other < len(words)
        and words[other].role == THING
        and sentence.written(other).islower()
        and words[other].form not in phrases("cues", "persons") | phrases("words", "harmless")
        for other in (subject, place + 1)
    )


def _one_word(meaning: Meaning, place: int, word: Word) -> list[Match]:
    """Another form of a one-word name may mean the same: "ataxic" does, "falling" does not."""
    usual, by_wording = meaning
    if word.form in by_wording:
        return [
            Match(
                (place,),
                by_wording[word.form],
                Bond.TIGHT,
                0,
                word.form not in phrases("names", "categories"),
            )
        ]
    derived = word.form.endswith(FINDING_ENDINGS) and any(
        name.endswith(FINDING_ENDINGS) for name in by_wording
    )
    if usual is not None and (word.denies or len(word.form) > (5 if derived else 10)):
        return [Match((place,), usual, cost=REWORDED)]
    return []


def _is_about_heading(places: tuple[int, ...], sentence: Sentence, after: str) -> bool:
    """Say whether "short" in "Neck: short" has no other subject than the heading."""
    roles = [word.role for word in sentence.words]
    before = roles[sentence.body : places[0]]
    if (
        places[0] < sentence.body
        or before[-1:] == [THING]
        or (after == THING and roles[places[-1]] == QUALITY)
    ):
        return False
    if any(roles[place] == THING for place in places):
        return True
    described = any(a == THING and b in (QUALITY, VERB) for a, b in pairwise(before))
    return len(sentence.sites) == 1 and not described and after not in (QUALITY, PREPOSITION)
