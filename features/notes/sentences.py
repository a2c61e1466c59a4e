"""Cut a note into sentences, each with the heading that it stands under."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from features.notes.pipeline import Tokens
from features.notes.words import AND, COLON, COMMA, NEWLINE, PREPOSITION, STOP, VERB, WITH, Word

LONGEST = 200  # tokens; a longer run is cut, which keeps the time linear
LONGEST_HEADING = 8
WRAPPED_AT = 55  # characters; a shorter line was ended on purpose
SHORTENED = {"dr", "mr", "mrs", "ms", "prof", "fig", "vs", "e", "g", "i", "al", "approx", "ca", "st", "cf"}
UNFINISHED = (AND, COMMA, PREPOSITION, WITH, VERB)
SECTION_CUES = ("family", "relative", "negation", "hypothetical", "uncertain")
BREAK = re.compile(f"[{STOP}{NEWLINE}{COLON}]")


class Sentence(NamedTuple):
    words: list[Word]
    kinds: str
    starts: list[int]
    ends: list[int]
    sites: frozenset[str]  # the concepts of its line's heading, as in "Neck: short"
    body: int  # the place of its first word after any heading
    section: tuple[str, str] | None  # the kind and wording of a cue in the heading above it


def sentences(text: str, tokens: Tokens) -> Iterator[Sentence]:
    words, starts, ends, decided = tokens
    kinds = "".join([word.kind for word in words])
    sites: frozenset[str] = frozenset()
    section, heading_alone, first = None, False, 0
    for end, colon, line_ends in _breaks(text, tokens, kinds):
        if first < end:
            heading_end = _heading_end(text, tokens, first, end, colon, line_ends)
            if heading_end:
                heading = words[first:heading_end]
                cued = _section_cue(text, tokens, first, heading_end)
                within_family = (
                    section and section[0] == "family" and not _opens_section(heading, end - first)
                )
                if cued and (cued[0] == "family" or heading_end >= end - 1):
                    section, heading_alone = cued, heading_end >= end - 1
                elif not (within_family and (cued or heading_alone)):
                    section = None
                sites = frozenset(concept for word in heading for concept in word.concepts)
            for start in range(first, end, LONGEST):
                stop = min(end, start + LONGEST)
                yield Sentence(
                    words[start:stop],
                    kinds[start:stop],
                    starts[start:stop],
                    ends[start:stop],
                    sites,
                    max(0, heading_end - start),
                    section,
                )
            if line_ends and not (heading_end and heading_end >= end - 1):
                sites = frozenset()
                if section and text.count("\n", starts[end], ends[end]) > 1:
                    section = None
        elif line_ends:
            sites = frozenset()
            if text.count("\n", starts[end], ends[end]) > 1:
                section = None
        first = end + line_ends


def _breaks(text: str, tokens: Tokens, kinds: str) -> Iterator[tuple[int, int, bool]]:
    """Yield where each sentence ends, the place of its first colon or 0, and whether a line ends there."""
    words, starts, ends, decided = tokens
    count, colon, line_start = len(words), 0, 0
    places = [mark.start() for mark in BREAK.finditer(kinds)]
    for place in sorted({*places, *(start - 1 for start in decided if start)}) if decided else places:
        kind = words[place].kind
        if kind == NEWLINE:
            if not _is_wrapped(text, tokens, place, line_start):
                yield place, colon, True
                colon = 0
            line_start = ends[place]
        elif kind == COLON:
            colon = colon or place
        elif place + 1 in decided if decided else _is_full_stop(text, tokens, place):
            yield place + 1, colon, False
            colon = 0
    yield count, colon, False


def _is_full_stop(text: str, tokens: Tokens, place: int) -> bool:
    after = text[tokens.ends[place] : tokens.ends[place] + 2]
    if tokens.words[place].form == "?":
        return not after[:1].isalpha() and text[tokens.starts[place] - 1 : tokens.starts[place]].isalnum()
    return tokens.words[place - 1].form not in SHORTENED and not after[:1].isdigit() and after[:1] != ","


def _is_wrapped(text: str, tokens: Tokens, place: int, line_start: int) -> bool:
    words, starts, ends, _ = tokens
    if place in (0, len(words) - 1) or text.count("\n", starts[place], ends[place]) > 1:
        return False
    if not text[ends[place]].isalnum() or any(word.kind == COLON for word in words[place + 1 : place + 4]):
        return False
    before = words[place - 1].kind
    is_full = starts[place] - line_start >= WRAPPED_AT and text[ends[place]].islower()
    return before in UNFINISHED or (is_full and not BREAK.match(before))


def _heading_end(text: str, tokens: Tokens, first: int, end: int, colon: int, line_ends: bool) -> int:
    if first < colon <= first + LONGEST_HEADING:
        return colon
    alone = (
        line_ends
        and end - first <= LONGEST_HEADING
        and (first == 0 or tokens.words[first - 1].kind == NEWLINE)
    )
    if alone:
        cues = {word.cue for word in tokens.words[first:end] if word.concepts}
        if cues <= {"family", "section"} and cues:
            return end
    return 0


def _section_cue(text: str, tokens: Tokens, first: int, end: int) -> tuple[str, str] | None:
    for place in range(first, end):
        if (cue := tokens.words[place].cue) in SECTION_CUES:
            return cue, text[tokens.starts[place] : tokens.ends[place]]
    return None


def _opens_section(heading: list[Word], length: int) -> bool:
    return any(word.cue in ("section", "patient") for word in heading)
