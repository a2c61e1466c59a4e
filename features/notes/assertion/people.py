"""Follow whom a note is speaking of, from word to word and from sentence to sentence."""

from typing import NamedTuple

from ranker.features.notes.assertion.kin import (
    ANYONE,
    EITHER,
    NEARBY,
    PLURAL,
    cue_after,
    cue_before,
    has_any,
    heads_clause,
    is_described,
    is_healthy_parent,
    is_object,
    is_only_counted,
    is_the_patient,
    is_witness,
    opens_report,
    sex_of,
    shares_with_patient,
)
from ranker.features.notes.structure import sections
from ranker.features.notes.structure.patient import Described
from ranker.features.notes.structure.sections import Section
from ranker.features.notes.structure.sentences import Sentence, Span
from ranker.features.notes.words import cues, roles
from ranker.features.notes.words.glossary import OF_FAMILY
from ranker.features.notes.words.lists import phrases

SEX_OF_PRONOUN = {"he": "male", "his": "male", "him": "male", "she": "female", "her": "female"}


class Relative(NamedTuple):
    cue: Span
    sex: str  # or PLURAL or EITHER; ANYONE for the family as a whole
    place: int = -1  # in this sentence, or -1 if the note turned to them before it


Turn = tuple[int, Relative | None]  # from this place on, findings are the relative's, or the patient's


class People:
    """Give it a note's sentences in order."""

    def __init__(self, patient: Described) -> None:
        self._patient = patient
        self.subject: Relative | None = None  # whom a pronoun that opens the next sentence may mean
        self._reported = ""  # "sister", in a report of two sisters

    def turns(self, sentence: Sentence, section: Section | None) -> list[Turn]:
        """Return the places at which a sentence turns to a relative or back. Empty if it never does."""
        in_family = section is not None and section.kind in (sections.FAMILY, sections.ONE_RELATIVE)
        before = self.subject if sentence.line_ends_before < 2 else None
        about = Relative(section.heading, ANYONE) if section and in_family else None
        if before and self._means(sentence, before, in_family):
            about = before._replace(place=-1)
        is_cued = about or OF_FAMILY in sentence.senses
        turns: list[Turn] = [(0, about)] if is_cued else []
        for place, word in enumerate(sentence.words if is_cued else ()):
            if word.cue and (relative := self._relative_at(sentence, place, about, in_family)):
                about = relative
                turns.append((place, about))
            elif (
                about
                and self._returns_at(sentence, place, about, in_family)
                and not _is_their_child(sentence, place, about)
            ):
                about = None
                turns.append((place, about))
        is_subject = about and about.sex and (in_family or about.place <= NEARBY)
        is_well = is_subject and not in_family and has_any(sentence, 0, len(sentence.words), "healthy")
        self.subject = about if is_subject and not is_well else None
        return turns

    def _means(self, sentence: Sentence, relative: Relative, in_family: bool) -> bool:
        """Say whether a sentence opens with a pronoun for the relative of the last one."""
        if any(word.cue == cues.LIKENESS for word in sentence.words[:2]):
            return False
        if _is_their_child(sentence, 0, relative) or _is_sequel(sentence):
            return True
        opening = range(sentence.body, min(sentence.body + NEARBY, len(sentence.words)))
        for place in opening:
            form = sentence.form(place)
            if form in ("they", "both", "their", "all", "neither"):
                return relative.sex == PLURAL and place == sentence.body
            if form in SEX_OF_PRONOUN:
                if relative.sex == EITHER:
                    return in_family or self._is_another(sentence, place)
                if SEX_OF_PRONOUN[form] != relative.sex:
                    return False
                is_presented = any(word.cue == cues.PATIENT for word in sentence.words)
                is_other_sex = self._patient.sex not in ("", relative.sex)
                if sentence.line_ends_before and not (is_other_sex or in_family):
                    return False  # a new line starts a new subject
                return (
                    is_other_sex
                    or in_family
                    or not (is_presented or has_any(sentence, place, place + 4, "childhood"))
                )
        return False

    def _is_another(self, sentence: Sentence, pronoun: int) -> bool:
        """Say whether a pronoun after a cousin or sibling can hardly be the patient."""
        is_other_sex = self._patient.sex not in ("", SEX_OF_PRONOUN[sentence.form(pronoun)])
        return is_other_sex or "also" in (sentence.form(pronoun + 1), sentence.form(pronoun + 2))

    def _relative_at(
        self, sentence: Sentence, place: int, about: Relative | None, in_family: bool
    ) -> Relative | None:
        word = sentence.words[place]
        if word.cue == cues.FAMILY:
            return Relative(sentence.span(place), ANYONE, place)
        if word.cue == cues.PRONOUN and not about and (speaker := self._speaker(sentence, place)):
            return speaker
        if word.cue != cues.RELATIVE:
            return None
        relative = Relative(sentence.span(place), sex_of(sentence, place), place)
        if word.form == "gravida":  # she is the patient, unless the note is about her child
            is_mother = self._patient.is_unborn or cue_before(sentence, place, cues.BYSTANDER, 12)
            return relative if is_mother and is_described(sentence, place) else None
        if opens_report(sentence, place):
            self._reported = word.form.removesuffix("s")
        is_reported = word.form.removesuffix("s") == self._reported and not in_family
        if is_the_patient(sentence, place) or (
            is_reported and has_any(sentence, place - 1, place, "counting")
        ):
            return None
        if about and about.place >= 0 and "(" in (sentence.form(place - 1), sentence.form(place - 2)):
            return None  # "his brother (a possible donor) has"
        if shares_with_patient(sentence, place) or cue_before(sentence, place, cues.LIKENESS, 6):
            return None
        if not (in_family or about) and is_only_counted(sentence, place):
            return None
        if in_family or is_described(sentence, place):
            return None if is_healthy_parent(sentence, place) and not in_family else relative
        stands_by = is_witness(sentence, place) or cue_before(sentence, place, cues.BYSTANDER, 8)
        return (
            None
            if stands_by or is_healthy_parent(sentence, place) or is_object(sentence, place)
            else relative
        )

    def _speaker(self, sentence: Sentence, place: int) -> Relative | None:
        """In "his mother reports that she has migraine", the witness speaks of herself."""
        sex = SEX_OF_PRONOUN[sentence.form(place)]
        is_own = self._patient.sex not in ("", sex) or has_any(sentence, place, place + 8, "reflexive")
        for earlier in reversed(range(place) if is_own else ()):
            if sentence.words[earlier].cue == cues.RELATIVE and sex_of(sentence, earlier) == sex:
                return Relative(sentence.span(earlier), sex, place)
        return None

    def _returns_at(self, sentence: Sentence, place: int, about: Relative, in_family: bool) -> bool:
        word = sentence.words[place]
        if place == 0 and about.sex == ANYONE and word.form in phrases("cues", "investigations"):
            return not any(own.cue == cues.RELATIVE for own in sentence.words)
        is_named = (
            sentence.text[sentence.starts[place]].isupper()
            and word.form.isalpha()
            and sentence.written(place) == self._patient.name
        )
        is_patient = is_named or word.cue == cues.PATIENT
        if not (is_patient or word.form in SEX_OF_PRONOUN):
            return not in_family and about.place >= 0 and _ends_aside(sentence, place, about)
        before, after = sentence.form(place - 1), sentence.form(place + 1)
        if is_patient:
            is_possessor = after == "'" and cue_after(sentence, place, cues.RELATIVE, 4)
            is_theirs = before == "s" and 0 <= about.place == place - 3  # "mother's scan showed"
            is_of = before == "of" or (sentence.form(place - 2) == "of" and before in ("the", "this", "our"))
            is_same_person = word.form in phrases("cues", "presenting") and (
                before == "who"
                or _is_subject(about)
                or (about.sex != ANYONE and 0 <= about.place == place - 1)
            )
            return not (is_possessor or is_theirs or is_of or is_same_person)
        if (
            before in ("when", "until")
            or cue_after(sentence, place, cues.RELATIVE, 4)
            or after in ("family", "side")
        ):
            return False
        if about.sex == ANYONE:
            is_subject = word.cue == cues.PRONOUN or (place == 0 and not has_any(sentence, 1, 3, "kin_words"))
            return is_subject and not has_any(sentence, place, place + 5, "telling")
        if about.sex == EITHER and (in_family or self._is_another(sentence, place)):
            return False
        return SEX_OF_PRONOUN[word.form] != about.sex and (word.cue == cues.PRONOUN or not in_family)


def _ends_aside(sentence: Sentence, place: int, about: Relative) -> bool:
    """Say whether the sentence's grammar ends what it tells of a relative."""
    word = sentence.words[place]
    if word.role != roles.VERB and not word.form.startswith((")", ",", ";", "because")):
        return False
    before, earlier = sentence.form(place - 1), [own.form for own in sentence.words[about.place : place]]
    if word.form == ")":
        return "(" not in earlier and not any(own.cue == cues.FAMILY for own in sentence.words[:3])
    if (
        word.form in (",", ";")
        and about.sex == ANYONE
        and (word.form == ";" or not {"of", "for", ":"} & set(earlier))
    ):
        is_strong = sentence.form(about.place - 1) in ("strong", "positive", "+", "significant")
        return word.form == ";" or not is_strong  # "No family history, ataxia since 2"
    if word.form.startswith("because") and about.place == place - 1 and not _is_subject(about):
        return True  # "She cannot lift her son because of weakness"
    # "The boy, whose mother has migraine, has ataxia"
    is_new_predicate = (
        word.role == roles.VERB and before in (",", "and", "but") and word.form in ("has", "had", "is", "was")
    )
    if not is_new_predicate or _is_subject(about):
        return False
    if about.sex != ANYONE and heads_clause(sentence, about.place):
        return before == "," and any(own.role == roles.VERB for own in sentence.words[about.place : place])
    return "who" not in earlier or before == ","


def _is_sequel(sentence: Sentence) -> bool:
    opening = " ".join(word.form for word in sentence.words[:3]).replace(" - ", " ").split()
    is_named = any(" ".join(opening[:count]) in phrases("cues", "sequels") for count in (1, 2, 3))
    return is_named and not sentence.line_ends_before


def _is_their_child(sentence: Sentence, place: int, about: Relative) -> bool:
    """After "his son has epilepsy", "the boy" is that son."""
    is_named = sentence.form(place) in phrases("cues", "the_child")
    return is_named and sentence.text[slice(*about.cue)].lower() in ("son", "daughter")


def _is_subject(relative: Relative) -> bool:
    return 0 <= relative.place <= 2 and relative.sex != ANYONE
