"""Follow a note's headings, and know which section each sentence stands in."""

from functools import cache, lru_cache
from typing import NamedTuple

from ranker.features.notes.rules import listed, rules
from ranker.features.notes.structure.sentences import Sentence, Span
from ranker.features.notes.words import cues, roles
from ranker.features.notes.words.lists import phrases
from ranker.features.notes.words.tokens import plain_phrase

LONGEST_HEADING = 8  # words
LONGEST_ENTRY = 3  # words of a line that only adds an entry to the list above it

# The kinds of heading. layout.toml has the words of each.
FAMILY, PREGNANCY, PLAN, UNUSED, DIFFERENTIAL, DENIED = (
    "family",
    "pregnancy",
    "plan",
    "unused",
    "differential",
    "denied",
)
PATIENT, ONE_RELATIVE, UNKNOWN = "patient", "one relative", "unknown"


class Section(NamedTuple):
    kind: str
    heading: Span
    is_block: bool  # its heading has a line to itself


class Outline:
    """Give it a note's sentences in order."""

    def __init__(self) -> None:
        self._section: Section | None = None
        self._sites: frozenset[str] = frozenset()
        self._follows_heading = self._follows_item = False

    def end_section(self) -> None:
        self._section = None

    def enter(self, sentence: Sentence) -> Section | None:
        """Return the sentence's section, and set its `body` and `sites`."""
        body = sentence.body = _heading_end(sentence)
        is_alone = body > 0 and body >= len(sentence.words) - 1 and sentence.ends_line()
        if (
            self._section
            and not self._follows_heading
            and _leaves(self._section, sentence, self._follows_item)
        ):
            self._section = None
        if body:
            self._section = _section_under(sentence, is_alone, self._section)
            self._sites = frozenset([concept for word in sentence.words[:body] for concept in word.concepts])
        elif sentence.line_ends_before and not self._follows_heading:
            self._sites = frozenset()
        sentence.sites = self._sites
        self._follows_heading = is_alone
        if sentence.line_ends_before:
            self._follows_item = sentence.is_item
        return self._section


def _heading_end(sentence: Sentence) -> int:
    """Return the place after a heading, or 0. Without a colon, a heading is made of known words."""
    words, starts = sentence.words, sentence.starts
    colon = sentence.text.find(
        ":", starts[0], starts[LONGEST_HEADING if len(words) > LONGEST_HEADING else -1] + 1
    )
    if colon > starts[0] and not sentence.text[colon + 1 : colon + 2].isdigit():
        return sentence.places_at(colon, colon + 1)[0]
    if not sentence.line_ends_before:
        return 0
    known, count = _heading_words(), 0
    for word in words[:LONGEST_HEADING]:
        if not (word.cue == cues.FAMILY or word.form == "deny" or known.issuperset(word.form.split())):
            break
        count += 1
    if count == len(words):
        return count if sentence.ends_line() and _kind_of(sentence, count) != UNKNOWN else 0
    return count if count and words[count].role == roles.DASH else 0


@cache
def _heading_phrases() -> list[tuple[str, str]]:
    kinds = rules("layout")["headings"].items()
    return [(f" {plain_phrase(phrase)} ", kind) for kind, words in kinds for phrase in listed(words)]


@cache
def _heading_words() -> frozenset[str]:
    return phrases("layout", "in_headings").union(*(phrase.split() for phrase, _ in _heading_phrases()))


@lru_cache(10_000)
def _kind_by_words(heading: str) -> str:
    for phrase, kind in _heading_phrases():
        if phrase in heading:
            return kind
    return UNKNOWN


def _kind_of(sentence: Sentence, end: int) -> str:
    words = sentence.words[:end]
    kinds = {word.cue for word in words if word.form != "gravida"}  # "G1P0 at 22 weeks:" is about the fetus
    if cues.FAMILY in kinds:
        return FAMILY
    forms = [word.form for word in words]
    heading = f" {' '.join(forms)} "
    kind = _kind_by_words(heading)
    is_title = "reason" in heading or not phrases("layout", "titles").isdisjoint(forms)
    if is_title and cues.RELATIVE not in kinds:
        return PATIENT
    if kinds & {cues.RELATIVE, cues.PARENTAL} and not kinds & {cues.WITNESS, cues.BYSTANDER}:
        return kind if kind == PREGNANCY else ONE_RELATIVE
    if words[-1].cue in (cues.DENIAL, cues.DENIAL_AFTER) and words[-1].form != "no":
        return DENIED
    if cues.DENIAL in kinds and words[-1].form == "following":
        return DENIED
    is_patients = cues.PATIENT in kinds or words[-1].form == "history"
    return PATIENT if kind == UNKNOWN and is_patients else kind


def _section_under(sentence: Sentence, is_alone: bool, above: Section | None) -> Section | None:
    kind = _kind_of(sentence, sentence.body)
    if kind == FAMILY and sentence.form(sentence.body + 1) in phrases("layout", "nothing"):
        return None
    if above and above.kind == FAMILY and kind == ONE_RELATIVE:
        return above
    if above and kind == UNKNOWN and above.is_block and above.kind in (FAMILY, PREGNANCY, PLAN):
        return None if is_alone and above.kind == FAMILY else above
    # Within a sentence, a denial's own reach decides.
    if kind in (PATIENT, UNKNOWN) or (sentence.words[sentence.body - 1].cue == cues.DENIAL and not is_alone):
        return None
    return Section(kind, (sentence.starts[0], sentence.ends[sentence.body - 1]), is_alone)


def _is_in_capitals(sentence: Sentence) -> bool:
    """A short line in capitals above ordinary text is a heading, whatever its words."""
    start, end = sentence.starts[0], sentence.ends[-1]
    is_a_line = 1 < len(sentence.words) <= LONGEST_HEADING and sentence.ends_line()
    return is_a_line and sentence.text[start:end].isupper() and not sentence.text[end : end + 40].isupper()


def _leaves(section: Section, sentence: Sentence, follows_item: bool) -> bool:
    """Say whether a section is over, though no heading says so."""
    line_ends = sentence.line_ends_before
    if section.kind in (FAMILY, ONE_RELATIVE):
        if not line_ends or (sentence.is_item and (section.is_block or not follows_item or line_ends == 1)):
            return False
        if any(word.cue in (cues.RELATIVE, cues.PARENTAL, cues.FAMILY) for word in sentence.words):
            return section.kind == ONE_RELATIVE
        if _is_in_capitals(sentence):
            return True
        is_entry = len(sentence.words) <= LONGEST_ENTRY and section.kind == FAMILY
        return line_ends > 1 or follows_item or not (section.is_block or is_entry)
    if sentence.is_item:
        return False
    if section.kind in (UNUSED, DIFFERENTIAL, DENIED) and sentence.words[0].cue in (
        cues.PRONOUN,
        cues.PATIENT,
    ):
        return True
    if section.is_block:
        return line_ends > 1 or (line_ends > 0 and follows_item)
    return line_ends > 0 or section.kind in (UNUSED, DIFFERENTIAL, DENIED, PREGNANCY)
