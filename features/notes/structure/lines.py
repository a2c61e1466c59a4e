"""Tell the line ends that mean something from those that only wrap a paragraph.

A line end wraps if the next word would not have fitted on the line, or if the sentence cannot end there.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ranker.features.notes.words.lists import phrases

NARROWEST, WIDEST = 28, 135  # columns at which text is ever wrapped
NEARLY_FULL = 0.7  # of the width; the lines of a proportional font differ in length
BULLET = re.compile(
    r"(?:[-*•·▪◦●○■➢>\uf0b7\uf0a7o]|--|\(?\d{1,2}[.)]|#\d*|\(?[a-h]\))[ \t]+(?=\S)|[•▪●]|-(?=[A-Za-z]{3})"
)
LABEL = re.compile(r"[A-Za-z][\w/&' -]{0,40}:(?!\d)|[\[(] ?[xX+-]? ?[\])]|[☐☑☒]")
ANSWER = re.compile(r"[ \t]*(?:yes|no|y|n|none|nil|absent|present|unknown)[ \t]*(?:[.,;\n]|$)", re.IGNORECASE)
ENDS_IN_ANSWER = re.compile(r"(?:[:?\t-] *|  )(?:yes|no|y|n|none|nil)$", re.IGNORECASE)
LETTERS_AT_START, LETTERS_AT_END = re.compile(r"[^\W\d_]*"), re.compile(r"[^\W\d_]*$")
ADJECTIVE = re.compile(r"\w{3}(?:al|ic|ar|ous|ive|ly|ary|ent)$")


@dataclass(slots=True)
class Line:
    start: int
    end: int
    text: str  # without the spaces around it
    width: int  # with its indent
    follows_blank: bool


def line_repairs(text: str, is_word: Callable[[str], bool]) -> Iterator[tuple[int, int, str]]:
    """Yield the start and end of each line end that only wraps, and what takes its place."""
    rows = text.split("\n")
    width, is_punctuated = _manner(text, rows)
    opening = ""  # of the line as it was meant
    for line, following in pairwise(_lines(rows)):
        opening = opening or line.text
        if line.text[-1] == "-" and line.text[-2:-1].isalnum() and _continues_word(line, following, width):
            is_one_word = _is_one_word(line.text[:-1], following.text, is_word)
            yield line.end - is_one_word, following.start, ""
        elif (ANSWER.fullmatch(following.text) and not ENDS_IN_ANSWER.search(line.text[-12:])) or _wraps(
            line, following, opening, width, is_punctuated
        ):
            yield line.end, following.start, " "
        else:
            opening = ""


def _lines(rows: list[str]) -> Iterator[Line]:
    offset, follows_blank = 0, False
    for row in rows:
        if text := row.strip():
            width = len(row.rstrip())
            yield Line(offset + width - len(text), offset + width, text, width, follows_blank)
        offset += len(row) + 1
        follows_blank = not text


def _manner(text: str, rows: list[str]) -> tuple[int, bool]:
    """Return the width at which the note is wrapped, or 0; and whether its lines end in punctuation."""
    width = max((own for own in map(len, map(str.rstrip, rows)) if own <= WIDEST), default=0)
    wrapped = punctuated = bare = 0
    for line, following in pairwise(_lines(rows)):
        if line.text[-1] in ".:;?!":
            punctuated += line.text[-1] == "." and not _is_full(line, following, width)
        elif not _is_full(line, following, width):
            bare += len(line.text.split(maxsplit=2)) > 2 and not line.text.isupper()
        elif following.text[0].islower() or _is_unfinished(line.text):
            wrapped += not following.follows_blank
    return width if wrapped and width >= NARROWEST else 0, punctuated + text.rstrip().endswith(".") > bare


def _is_full(line: Line, following: Line, width: int) -> bool:
    if not 0 < line.width <= width:
        return False
    return width < line.width + 1 + len(following.text[:WIDEST].split(maxsplit=1)[0])


def _is_unfinished(line: str) -> bool:
    last = line[-30:].split()[-1].lower()
    return last[-1] in ",(/&" or (
        last in phrases("layout", "unfinished") and not ENDS_IN_ANSWER.search(line[-12:])
    )


def _continues_word(line: Line, following: Line, width: int) -> bool:
    """In "seizures-" above "Ataxia+", the hyphen is a minus."""
    return following.text[0].islower() or (
        following.text[0].isalnum() and line.width >= NEARLY_FULL * width > 0
    )


def _is_one_word(before: str, after: str, is_word: Callable[[str], bool]) -> bool:
    """Tell "scoli-osis" from "low-set"."""
    head, tail = LETTERS_AT_END.search(before[-40:]), LETTERS_AT_START.match(after)
    if not (head and tail and head[0] and tail[0]):
        return False
    are_words = [len(part) > 2 and is_word(part) for part in (head[0], tail[0])]
    return not all(are_words) if is_word(head[0] + tail[0]) else not any(are_words) and len(head[0]) > 2


def _wraps(line: Line, following: Line, opening: str, width: int, is_punctuated: bool) -> bool:
    last, first = line.text[-1], following.text[0]
    is_full = _is_full(line, following, width)
    is_unfinished = _is_unfinished(line.text)
    if following.follows_blank:  # as a page break or double spacing leaves it
        is_long = line.width >= max(NARROWEST, NEARLY_FULL * width)
        return first.islower() and last not in ".:;?!" and (is_unfinished or (is_long and is_punctuated))
    if BULLET.match(following.text):
        # A number or a dash may come to the start of a line by chance.
        return is_full and last not in ".:" and not BULLET.match(opening) and (is_unfinished or is_punctuated)
    if LABEL.match(following.text):
        in_heading = line.text[-40:].rpartition(". ")[2].isupper() and following.text[:2].isupper()
        goes_on = is_unfinished or (is_punctuated and last != "." and (in_heading or not first.isupper()))
        return goes_on and (is_full or (first.islower() and line.width >= NEARLY_FULL * width > 0))
    if last in ".:;?!":
        return is_full
    if is_unfinished:
        return True
    is_broken_prose = is_punctuated and opening is not line.text  # as when a note is wrapped twice
    if first.isupper():
        return is_full and is_punctuated and not _opens_sentence(following.text)
    return is_full or (first.islower() and (is_broken_prose or _reads_on(line, following, opening, width)))


def _opens_sentence(line: str) -> bool:
    word = line[:30].split()[0]
    return word.istitle() and word.lower() in phrases("layout", "openers")


def _reads_on(line: Line, following: Line, opening: str, width: int) -> bool:
    """Say whether a short line goes on in a line that starts in lower case, or both are items of a list."""
    if ENDS_IN_ANSWER.search(line.text[-12:]) or line.text.isupper():
        return False
    last, first = line.text[-30:].split()[-1], following.text[:30].split()[0]
    if ADJECTIVE.search(last) and last.lower() not in phrases("layout", "predicates"):
        return True
    if last.endswith(("'s", "’s")) and opening is not line.text:  # "writer's cramp", in a note wrapped twice
        return True
    if first in phrases("layout", "continuing") or BULLET.match(opening):
        return True
    is_prose = opening[0].isupper() and ("." in following.text or len(line.text.split(maxsplit=5)) > 5)
    return is_prose or line.width >= NEARLY_FULL * width > 0
