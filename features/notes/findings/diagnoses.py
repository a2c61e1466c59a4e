"""Diagnoses by name, synonym or id.

A name is a bag of words, so "Muscular dystrophy, Duchenne type" is "Duchenne muscular dystrophy". Cut at its
first number or qualifier, it names a family: "Noonan syndrome" stands for Noonan syndrome 1, 2 and so on.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count, product, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ranker.features.notes.rules import fingerprint, rules
from ranker.features.notes.structure.sentences import Sentence
from ranker.features.notes.words import cues, roles
from ranker.features.notes.words.glossary import NUMBERED
from ranker.features.notes.words.lists import phrases
from ranker.features.notes.words.stems import plain
from ranker.features.notes.words.tokens import TOKEN
from ranker.features.sources.diagnoses import Diagnoses
from ranker.features.support.home import cached_folder

LONGEST_NAME = 9  # words
SYNDROME = "syndrome"
ROMAN = {numeral: str(number) for number, numeral in enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii"), 1)}
QUALIFIER = re.compile(
    r",|[ -](?:type )?(?:\d+[a-z]{0,2}\d?|(?!x\b)[ivx]+[a-d]?)\b(?![.-]?[pq]|-[a-z])"
    r"| (?:type|with|due to|caused by) |-like\b"
)
SUBTYPE = re.compile(r",? (?:type )?\d+[A-Za-z]?(?:,.*)?$")
OF_A_GENE = re.compile(r"^\S+-(?:related|associated) |^(?:atypical|classic|classical) ")
ID = re.compile(r"\b(o?mim|orpha(?:net|code)?|mondo)[ :#_]{0,3}(\d{1,7})\b", re.IGNORECASE)
INTRODUCING = (cues.DOUBT, cues.DIFFERENTIAL, cues.SUSPECTED, cues.SOUGHT)


class Named(NamedTuple):
    places: tuple[int, ...]
    diagnoses: tuple[int, ...]


@dataclass(frozen=True)
class DiagnosisNames:
    folder: Path
    by_name: dict[str, list[int]]
    by_id: dict[str, int]
    abbreviations: dict[str, list[int]]  # of the catalogues; too many for a note, where the rules' own count
    partners: dict[str, list[str]]  # by anchor, which is the rarest word of a name: all words of its names
    families: list[str]  # the family name of each diagnosis

    @classmethod
    def of(cls, diagnoses: Diagnoses) -> "DiagnosisNames":
        """Compile the names, or open them from the cache."""
        checksum = 0
        for texts in (diagnoses.ids, diagnoses.names, diagnoses.other_ids, diagnoses.synonyms):
            checksum = zlib.crc32(texts.utf8.data, checksum)

        def write(draft: Path) -> None:
            (draft / "names.json").write_bytes(orjson.dumps(_tables(diagnoses)))

        return _opened(cached_folder(f"diagnoses-{len(diagnoses)}-{checksum:08x}-{fingerprint()}", write))

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel to a worker as a path."""
        return _opened, (self.folder,)

    def find(self, given: str) -> tuple[int, ...]:
        """Return the diagnoses that a name or an id means."""
        if found := ID.search(given):
            return self._identified(found)
        name = re.sub(r"^\W+|[ -]like\b|\W+$", "", given)
        words = _words(_spelt_out(token) for token in TOKEN.findall(name))
        bare = [word for word in words if word != SYNDROME]
        meant = self.by_name.get(_key(words)) or self.by_name.get(_key([*bare, SYNDROME]))
        return tuple(meant or self.by_name.get(_key(bare)) or self.abbreviations.get(name.upper(), ()))

    def family_of(self, diagnosis: int) -> list[int]:
        return self.by_name.get(self.families[diagnosis], [diagnosis])

    def in_sentence(self, sentence: Sentence) -> list[Named]:
        text, named = sentence.text, []
        if NUMBERED in sentence.senses:
            for found in ID.finditer(text, sentence.starts[0], sentence.ends[-1]):
                if meant := self._identified(found):
                    named.append(Named(sentence.places_at(*found.span()), meant))
        words = [
            _words_written(text[start:end]) for start, end in zip(sentence.starts, sentence.ends, strict=True)
        ]
        done, anchors = 0, self.partners.keys()
        for anchor in [place for place, own in enumerate(words) if own and not anchors.isdisjoint(own)]:
            if anchor >= done and (options := list(self._around(sentence, words, anchor, done))):
                named.append(max(options, key=lambda option: len(option.places)))
                done = named[-1].places[-1] + 1
        return named

    def _identified(self, found: re.Match[str]) -> tuple[int, ...]:
        catalogue = found[1].lower()
        id = (
            f"MONDO:{found[2]:0>7}"
            if catalogue == "mondo"
            else f"{'ORPHA' if 'p' in catalogue else 'OMIM'}:{found[2]}"
        )
        return (self.by_id[id],) if id in self.by_id else ()

    def _around(
        self, sentence: Sentence, words: list[tuple[str, ...]], anchor: int, done: int
    ) -> Iterator[Named]:
        """Yield the names that hold an anchor, among the words near it that ever share a name with it."""
        partners = set[str]().union(*[self.partners.get(word, ()) for word in words[anchor]])

        def belongs(place: int) -> bool:
            is_near = max(done, anchor - LONGEST_NAME) <= place < min(len(words), anchor + LONGEST_NAME)
            return is_near and partners.issuperset(words[place]) and not _parts_names(sentence, place)

        firsts = [anchor, *takewhile(belongs, count(anchor - 1, -1))]
        for first, last in product(firsts, [anchor, *takewhile(belongs, count(anchor + 1))]):
            bag = [word for own in words[first : last + 1] for word in own]
            if words[first] and words[last] and (meant := self._meant(sentence, bag, first, last)):
                yield Named(tuple(range(first, last + 1)), tuple(meant))

    def _meant(self, sentence: Sentence, bag: list[str], first: int, last: int) -> list[int] | None:
        if meant := self.by_name.get(_key(bag)):
            return meant if bag[0] != SYNDROME and bag[0][0].isalnum() else None
        if SYNDROME in bag:  # "achondroplasia syndrome"
            return None
        meant = self.by_name.get(_key([*bag, SYNDROME]))
        return meant if meant and _is_eponym(sentence, first, last) else None


@cache
def _opened(folder: Path) -> DiagnosisNames:
    tables = orjson.loads((folder / "names.json").read_bytes())
    return DiagnosisNames(folder, **tables)


def _parts_names(sentence: Sentence, place: int) -> bool:
    word = sentence.words[place]
    return word.role in (roles.COMMA, roles.BRACKET, roles.COLON, roles.VERB) or word.form in ";.?"


def _is_eponym(sentence: Sentence, first: int, last: int) -> bool:
    """Say whether a name without its "syndrome" is one: "r/o Angelman" is, and "Dr Williams" is not."""
    before, after = sentence.form(first - 1), sentence.form(last + 1)
    if before in phrases("diagnoses", "titles"):
        return False
    if after == "like":
        return sentence.text[sentence.ends[last]] == "-"
    surname = first + (first < last and sentence.form(first) in ("von", "van", "de"))
    if not sentence.written(surname)[0].isupper() or sentence.ends[last] - sentence.starts[first] < 4:
        return False
    if sentence.form(first) in phrases("diagnoses", "eponyms") or (
        last > first and sentence.written(last)[0].isupper() and sentence.text[sentence.ends[first]] == "-"
    ):
        return True
    is_introduced = first > 0 and (
        sentence.words[first - 1].cue in INTRODUCING or before in phrases("diagnoses", "introducing")
    )
    stands_alone = last + 1 == len(sentence.words) or sentence.words[last + 1].role not in roles.CONTENT
    return is_introduced and stands_alone


def _spelt_out(token: str) -> str:
    return str(rules("diagnoses")["abbreviated"].get(token, token))


@lru_cache(100_000)
def _plain_word(token: str) -> str:
    word = plain(token)
    if word in phrases("diagnoses", "silent") or not word[:1].isalnum():
        return ""
    return SYNDROME if word in phrases("diagnoses", "syndrome") else ROMAN.get(word, word)


def _words(texts: Iterable[str]) -> list[str]:
    return [word for text in texts for token in TOKEN.findall(text) if (word := _plain_word(token))]


@lru_cache(100_000)
def _words_written(written: str) -> tuple[str, ...]:
    return tuple(_words([_spelt_out(written)]))


def _key(words: Iterable[str]) -> str:
    return " ".join(sorted(words))


def _family_name(name: str) -> str:
    name = OF_A_GENE.sub("", name.lower())
    qualifier = QUALIFIER.search(name, 3)
    family = _words([name[: qualifier.start()] if qualifier else name])
    # "Breast, absence of" is no family of breasts.
    return _key(family if any(map(_names_a_disease, family)) else _words([name]))


def _names_a_disease(word: str) -> bool:
    return word == SYNDROME or word.endswith(tuple(phrases("diagnoses", "endings")))


def _keys(name: str) -> set[str]:
    """ "Cardiomyopathy, familial hypertrophic, 4" is also a "hypertrophic cardiomyopathy"."""
    unnumbered = _words([SUBTYPE.sub("", name)])
    unqualified = [word for word in unnumbered if word not in phrases("diagnoses", "often_left_out")]
    shorter = [words for words in (unnumbered, unqualified) if any(map(_names_a_disease, words))]
    return {_family_name(name), *map(_key, [_words([name]), *shorter])}


def _tables(diagnoses: Diagnoses) -> dict[str, Any]:
    by_name: dict[str, set[int]] = defaultdict(set)
    abbreviations: dict[str, list[int]] = defaultdict(list)
    families = [_family_name(name) for name in diagnoses.names]
    for number, (name, synonyms) in enumerate(zip(diagnoses.names, diagnoses.synonyms, strict=True)):
        for own in (name, *filter(None, synonyms.split("\t"))):
            if own != name and " " not in own and not own[1:].islower():
                abbreviations[own.upper()].append(number)
            else:
                for key in _keys(own):
                    by_name[key].add(number)
    for synonym, name in rules("diagnoses")["synonyms"].items():
        by_name[_key(_words([synonym]))] |= by_name.get(_key(_words([name])), set())
    vague = phrases("diagnoses", "vague")
    named = {_key(_words([synonym])) for synonym in rules("diagnoses")["synonyms"]}
    names = {
        key: sorted(own)
        for key, own in by_name.items()
        if own and not vague.issuperset(key.split()) and (" " in key or _names_a_disease(key) or key in named)
    }
    counts = Counter(word for key in names for word in key.split())
    partners: dict[str, set[str]] = defaultdict(set)
    for key in names:
        partners[min(key.split(), key=counts.__getitem__)].update(key.split())
    return {
        "by_name": names,
        "by_id": {id: number for number in range(len(diagnoses)) for id in diagnoses.all_ids(number)},
        "abbreviations": abbreviations,
        "partners": {anchor: sorted(words) for anchor, words in partners.items()},
        "families": families,
    }
