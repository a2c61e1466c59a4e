"""Decide for each mention whether the note asserts it of the patient.

The questions come in this order. Whose is it? Does a form answer it? Is it only part of a name, as in
"epilepsy panel"? Does a cue govern it? Is it worded as normal? Does its section or sentence assert at all?
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ranker.features.notes.assertion.earlier_cues import cued_before
from ranker.features.notes.assertion.forms import answer_after, box_before
from ranker.features.notes.assertion.kin import relative_named_after
from ranker.features.notes.assertion.later_cues import cued_after
from ranker.features.notes.assertion.people import People, Turn
from ranker.features.notes.assertion.scope import Scope
from ranker.features.notes.assertion.verdict import ASSERTED, Verdict
from ranker.features.notes.findings.matching import Match
from ranker.features.notes.mentions import Status
from ranker.features.notes.structure import sections
from ranker.features.notes.structure.patient import CHILDBEARING, Described
from ranker.features.notes.structure.sections import Outline, Section
from ranker.features.notes.structure.sentences import Sentence
from ranker.features.notes.words import cues, roles
from ranker.features.notes.words.glossary import OF_FAMILY
from ranker.features.notes.words.lists import phrases

OF_SECTION = {
    sections.UNUSED: Status.MENTIONED,
    sections.DIFFERENTIAL: Status.MENTIONED,
    sections.DENIED: Status.EXCLUDED,
}
KINDRED = re.compile(r"relatives|members|generations|siblings|sibs|sons|daughters|brothers|sisters")
MULTIPLE = re.compile(r"(?:\d ?[x×]|times|fold|twice|double) (?:the )?$", re.IGNORECASE)
NO_TERM = -1  # in place of a term, for a diagnosis or a span that is given


@dataclass(frozen=True)
class Pregnancy:
    """The terms that, told of a pregnancy, are the mother's; and those that are always the child's."""

    maternal: Collection[int]
    fetal: Collection[int]


class Setting(NamedTuple):
    """What the note so far tells of a sentence."""

    section: Section | None
    turns: Sequence[Turn]


PLAIN = Setting(None, ())


class Assertions:
    """Reads one note. `enter` each of its sentences in order, and `judge` those that have mentions."""

    def __init__(self, patient: Described, pregnancy: Pregnancy) -> None:
        self._patient, self._pregnancy = patient, pregnancy
        self._outline, self._people = Outline(), People(patient)

    def enter(self, sentence: Sentence) -> Setting:
        section = self._outline.enter(sentence)
        if not (section or self._people.subject or OF_FAMILY in sentence.senses):
            return PLAIN
        turns = self._people.turns(sentence, section)
        if section and section.kind == sections.FAMILY and turns[-1][1] is None:
            self._outline.end_section()  # the note has come back to the patient
            section = None
        return Setting(section, turns)

    def judge(self, sentence: Sentence, setting: Setting, mentions: Sequence[Match]) -> list[Verdict]:
        scope, verdicts = Scope.of(sentence, mentions), []
        for mention in mentions:
            verdict = self._relatives(scope, setting, mention) or _patients(
                scope, setting.section, mention.places
            )
            verdicts.append(
                ASSERTED if verdict is ASSERTED or self._is_of_the_disease(sentence, verdict) else verdict
            )
        return verdicts

    def _is_of_the_disease(self, sentence: Sentence, verdict: Verdict) -> bool:
        """In an abstract, what is only spoken of counts, and so does what several relatives have."""
        is_shared = verdict.status is Status.RELATIVE and KINDRED.search(sentence.text, *verdict.cue)
        return bool(is_shared or verdict.status is Status.MENTIONED) and self._patient.is_absent

    def _relatives(self, scope: Scope, setting: Setting, mention: Match) -> Verdict | None:
        if not scope.cues and setting is PLAIN and mention.term not in self._pregnancy.maternal:
            return None
        sentence, section, term = scope.sentence, setting.section, mention.term
        first, last, about = mention.places[0], mention.places[-1], None
        for place, relative in setting.turns:
            about = relative if place <= first else about
        in_family = section is not None and section.kind == sections.FAMILY
        if term in self._pregnancy.fetal and not in_family and (not about or about.sex == "female"):
            return None
        cue = about.cue if about else None
        for place in scope.cues if not cue else ():
            word = sentence.words[place]
            if word.cue == cues.PARENTAL and scope.is_next(place, first):
                cue = sentence.span(place)
            elif word.cue in (cues.RELATIVE, cues.FAMILY) and place > last:
                cue = cue or relative_named_after(sentence, last, scope.taken)
        if not cue and term in self._pregnancy.maternal:
            cue = self._pregnancy_cue(scope, first, section)
        return Verdict(Status.RELATIVE, cue) if cue else None

    def _pregnancy_cue(self, scope: Scope, first: int, section: Section | None) -> tuple[int, int] | None:
        """Hypertension in the pregnancy is the mother's, until the note comes to the birth."""
        sentence = scope.sentence
        places = [p for p in scope.cues if sentence.words[p].cue == cues.PREGNANCY and p <= first + 6]
        in_section = section is not None and section.kind == sections.PREGNANCY
        if not (places or in_section or self._patient.gravida):
            return None
        since = places[0] if places and places[0] < first else 0
        if any(word.form in phrases("cues", "born") for word in sentence.words[since:first]):
            return None
        is_own = (self._patient.years or 0) >= CHILDBEARING and self._patient.sex == "female"
        if is_own and not self._patient.is_unborn and not any(word.form == "born" for word in sentence.words):
            return None
        if places:
            return sentence.span(places[0])
        return section.heading if section and in_section else self._patient.gravida


def _patients(scope: Scope, section: Section | None, places: tuple[int, ...]) -> Verdict:
    sentence, first, last = scope.sentence, places[0], places[-1]
    words = sentence.words
    is_a_question = last < sentence.body < len(words) and sentence.form(last + 1) in ("/", "or", ",")
    end = sentence.body - 1 if is_a_question else _end_of_question(scope, last)
    verdict = answer_after(sentence, end, scope.taken)
    if not verdict and first and not words[first - 1].concepts and not words[first - 1].form.isalpha():
        verdict = box_before(sentence, first, scope.taken)
    verdict = verdict or _part_of_a_name(scope, first, last)
    if not verdict and scope.cues:
        verdict = cued_before(scope, first, last) or cued_after(scope, first, last)
    for place in places:
        if words[place].denies and not _is_yardstick(sentence, first, place):
            return _worded_as_normal(scope, place, last, verdict)
    return verdict or _unasserted(scope, section, first, last) or ASSERTED


def _unasserted(scope: Scope, section: Section | None, first: int, last: int) -> Verdict | None:
    """Judge a finding that no cue governs by its section, and by how its sentence opens."""
    sentence = scope.sentence
    if section and section.kind in OF_SECTION:
        return Verdict(OF_SECTION[section.kind], section.heading, section.kind)
    opening = sentence.body + (sentence.form(sentence.body) == ":")
    if opening < first and sentence.form(opening) in phrases("cues", "orders"):
        reason = sentence.span(opening)
    elif section and section.kind == sections.PLAN and first > opening + 1:  # but not "1. Seizures: ..."
        reason = section.heading
    else:
        return None
    before = sentence.words[opening:first]
    is_stated = any(word.cue == cues.STOP or word.form in phrases("cues", "stating") for word in before)
    return None if is_stated or scope.is_taken_for_granted(first) else Verdict(Status.MENTIONED, reason)


def _end_of_question(scope: Scope, last: int) -> int:
    """One answer serves "ataxia or tremor? No" and "hepatitis B and C negative"."""
    sentence, place = scope.sentence, last + 1
    if sentence.form(place) not in ("or", "/", "a", "b"):
        return last
    while place in scope.taken or sentence.form(place) in ("or", "/", "and", "&", "a", "b", "c"):
        place += 1
    return place - 1 if sentence.form(place) in ("?", "-", "negative", "neg") else last


def _part_of_a_name(scope: Scope, first: int, last: int) -> Verdict | None:
    """Recognise "epilepsy panel", "Ataxia Clinic", "stroke prevention" and "seizure-like"."""
    sentence, place = scope.sentence, last + 1
    following, named_things = sentence.form(place), phrases("cues", "named_things")
    if (
        first > 1
        and sentence.words[first - 1].form in ("to", "with")
        and sentence.form(first - 2) in phrases("cues", "met_with")
    ):
        return Verdict(Status.MENTIONED, sentence.span(first - 2), cues.TOPIC)
    if (
        following == ":" and last == 0 and sentence.written(0) == "ID"
    ):  # an identifier, or infectious diseases
        return Verdict(Status.MENTIONED, sentence.span(0), cues.TOPIC)
    if following == "like" and sentence.text[sentence.ends[last]] == "-":
        return Verdict(Status.UNCERTAIN, sentence.span(place))
    while following in ("/", "and", "&") and place + 1 in scope.taken:  # "epilepsy/ataxia panel"
        place += 1
        while place in scope.taken:
            place += 1
        following = sentence.form(place)
    if following not in named_things and following in phrases("cues", "within_names"):
        place += 1
        following = sentence.form(place)
    if following in named_things and place not in scope.taken:
        is_listed = (
            place > last + 2 and first > 0 and sentence.words[first - 1].role in (roles.VERB, roles.WITH)
        )
        return None if is_listed else Verdict(Status.MENTIONED, sentence.span(place), cues.SOUGHT)
    return None


def _is_yardstick(sentence: Sentence, first: int, normal: int) -> bool:
    """The word denies nothing in "CK ten times normal" or in "ammonia 286 (normal under 50)"."""
    if MULTIPLE.search(sentence.text, sentence.starts[first], sentence.starts[normal]):
        return True
    before, after = sentence.words[first:normal], sentence.words[normal + 1 : normal + 6]
    return all(any(word.role == roles.NUMERAL for word in side) for side in (before, after))


def _worded_as_normal(scope: Scope, normal: int, last: int, cued: Verdict | None) -> Verdict:
    sentence = scope.sentence
    # "Not normal" leaves open what is wrong, but "no scars and normal hair" denies twice.
    if cued and cued.status in (Status.UNCERTAIN, Status.MENTIONED):
        return cued
    if cued and scope.is_next(sentence.places_at(*cued.cue)[0], normal):
        return Verdict(Status.UNCERTAIN, cued.cue)
    for place in range(last + 1, min(last + 12, len(sentence.words))):
        form = sentence.form(place)
        if form in ("until", "initially") and place <= last + 2:
            return Verdict(Status.UNCERTAIN, sentence.span(place))
        # "Hearing was normal at birth but is now impaired"
        is_turn = any(word.form in ("but", "now", "then", "later") for word in sentence.words[last:place])
        stands_alone = place + 1 == len(sentence.words) or sentence.words[place + 1].role != roles.THING
        if (
            form in phrases("cues", "worsened")
            and is_turn
            and stands_alone
            and not scope.others(place - 1, place)
        ):
            return Verdict(Status.PRESENT, sentence.span(place))
    if not phrases("cues", "formerly").isdisjoint([sentence.form(normal - 1), sentence.form(normal - 2)]):
        return Verdict(Status.UNCERTAIN, sentence.span(normal))
    return Verdict(Status.EXCLUDED, sentence.span(normal))
