"""Cut a note into sentences of words."""

import heapq
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, chain

from ranker.features.notes.structure.lines import ANSWER, BULLET
from ranker.features.notes.words.glossary import Word
from ranker.features.notes.words.lists import phrases
from ranker.features.notes.words.tokens import TOKEN
from ranker.features.notes.words.vocabulary import Vocabulary

LONGEST = 1_500  # characters; a longer run is cut, at a comma if it has one, which keeps the time linear
BREAK = re.compile(r"[.!?\n](?:(?<=\n)|[\"')\]]?(?=\s|[A-Z][a-z]))")
NEWLINE = re.compile(r"\n")
SPACE = re.compile(r"\s*")
DOTTED = re.compile(r"\w\.\w$")  # "b.i.d", "e.g"

Span = tuple[int, int]  # offsets in the plain text


@dataclass(slots=True)
class Sentence:
    text: str  # of the whole note
    words: list[Word]
    starts: list[int]
    ends: list[int]
    senses: dict[str, int]  # where each sense of its words stands, as the bits of an integer
    line_ends_before: int  # 0 within a line, 1 at the start of one, 2 or more at that of a paragraph
    is_item: bool  # it has a bullet or a number
    body: int = 0  # the place of its first word after any heading
    sites: frozenset[str] = frozenset()  # the concepts of its line's heading, as in "Neck: short"

    def span(self, place: int) -> Span:
        return self.starts[place], self.ends[place]

    def written(self, place: int) -> str:
        return self.text[self.starts[place] : self.ends[place]]

    def lowered(self) -> str:
        return self.text[self.starts[0] : self.ends[-1]].lower().replace("\t", " ")

    def form(self, place: int) -> str:
        """Return the form of a word, or nothing beyond either end."""
        return self.words[place].form if 0 <= place < len(self.words) else ""

    def places_at(self, start: int, end: int) -> tuple[int, ...]:
        """Return the places of the words that a stretch of the text touches."""
        return tuple(range(bisect_left(self.ends, start + 1), bisect_left(self.starts, end)))

    def ends_line(self) -> bool:
        return self.text[self.ends[-1] : self.ends[-1] + 80].lstrip(" \t")[:1] in ("", "\n")


def sentences(
    text: str, vocabulary: Vocabulary, model_ends: Iterable[int] | None = None
) -> Iterator[Sentence]:
    """`model_ends` are the offsets at which a spaCy model ends sentences. A line end always does."""
    if model_ends is None:
        breaks: Iterable[int] = _breaks(text)
    else:
        breaks = heapq.merge(model_ends, (found.end() for found in NEWLINE.finditer(text)))
    start, line_ends, is_item = 0, 2, False
    for end in _at_most_longest(text, breaks):
        if line_ends:
            start = SPACE.match(text, start, end).end()  # type: ignore[union-attr]
            if bullet := BULLET.match(text, start):
                start, is_item = bullet.end(), True
        parts = TOKEN.split(text[start:end])
        if len(parts) > 1:
            offsets = list(accumulate(map(len, parts), initial=start))
            starts, ends = offsets[1:-1:2], offsets[2::2]
            words = vocabulary.joined(parts[1::2], starts, ends)
            yield Sentence(text, words, starts, ends, senses_of(words), line_ends, is_item)
            line_ends, is_item = 0, False
        line_ends += text[end - 1] == "\n"
        if end > start:  # a bullet may reach past a break, as "1. " does
            start = end


def senses_of(words: list[Word]) -> dict[str, int]:
    senses: dict[str, int] = {}
    bit = 1
    for word in words:
        for sense in word.senses:
            senses[sense] = senses[sense] | bit if sense in senses else bit
        bit <<= 1
    return senses


def _breaks(text: str) -> Iterator[int]:
    for found in BREAK.finditer(text):
        start, end = found.span()
        if text[start] == ".":
            is_break = _is_full_stop(text, start, end)
        else:  # but not "?seizures" or "Seizures? No"
            is_break = text[start] != "?" or (
                text[start - 1 : start].isalnum() and not ANSWER.match(text, end)
            )
        if is_break:
            yield end


def _is_full_stop(text: str, start: int, end: int) -> bool:
    before = text[start - 8 if start > 8 else 0 : start].rpartition(" ")[2].lstrip("(")
    if before[-1:] == "." and ANSWER.match(text, end):  # "Seizures ..... No"
        return False
    if before in ("d", "dx") and text[end : end + 2].strip().isdigit():  # a pedigree's "d. 40"
        return False
    if "." in before and DOTTED.search(before) and not before[-1].isdigit():
        return text[end : end + 3].strip()[:2].istitle() and before.lower() not in ("e.g", "i.e")
    return before.lower() not in phrases("layout", "shortened") or before in ("MR", "MS")


def _at_most_longest(text: str, breaks: Iterable[int]) -> Iterator[int]:
    start = 0
    for end in chain(breaks, [len(text)]):
        while end - start > LONGEST:
            half, limit = start + LONGEST // 2, start + LONGEST
            start = text.rfind(",", half, limit) + 1 or text.rfind(" ", half, limit) + 1 or limit
            yield start
        if end > start:
            yield end
        start = end
