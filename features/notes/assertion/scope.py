"""Decide which cue, if any, governs a finding: NegEx, with scopes the size of a clause."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from ranker.features.notes.assertion.verdict import Verdict
from ranker.features.notes.findings.matching import Match
from ranker.features.notes.mentions import Status
from ranker.features.notes.structure.sentences import Sentence
from ranker.features.notes.words import cues, roles
from ranker.features.notes.words.lists import phrases

PRESENT, EXCLUDED, UNCERTAIN, MENTIONED = Status.PRESENT, Status.EXCLUDED, Status.UNCERTAIN, Status.MENTIONED
# What each kind of cue does to the findings after it, and to those before it.
FORWARD = dict.fromkeys((cues.DENIAL, cues.NOT, cues.ABSENT), EXCLUDED)
FORWARD |= dict.fromkeys((cues.DOUBT, cues.SUSPECTED, cues.REJECTED), UNCERTAIN)
FORWARD |= dict.fromkeys(
    (cues.DIFFERENTIAL, cues.SOUGHT, cues.TOPIC, cues.CONDITION, cues.PLANNED, cues.GENERAL), MENTIONED
)
BACKWARD = dict.fromkeys((cues.DENIAL_AFTER, cues.ABSENT), EXCLUDED)
BACKWARD |= dict.fromkeys((cues.DOUBT_AFTER, cues.SUSPECTED, cues.REJECTED), UNCERTAIN)
BACKWARD |= {cues.TOPIC_AFTER: MENTIONED}
NEXT_ONLY = (cues.NOT, cues.ABSENT, cues.SUSPECTED, cues.REJECTED)
WHOLE_CLAUSE = (cues.CONDITION, cues.PLANNED, cues.GENERAL)
NEW_CLAUSE = (cues.PRONOUN, cues.PATIENT, cues.WITNESS)
OR = frozenset(("or", "nor", "and / or", "/", "vs", "versus"))
POSSESSIVES = ("his", "her", "your", "their", "s")
NO_SUBJECT, SHOWS = ("none of", "neither"), ("showed", "revealed", "shows", "has", "had", "have")
REACH = 6  # words that are no finding, between a cue and a finding outside any list
# "No seizures since starting treatment" tells that there were seizures.
HAS_ENDED = re.compile(
    r"[^,;.]{0,25}?\b"
    r"(?:(?P<surely>since (?:start|commenc|beginn|age|the age|surgery|\d|[a-z]+ was (?:start|add))"
    r"|for (?:over |the (?:last|past) )?\w+ (?:year|month)"
    r"|until (?!now|today)|on (?:current|this|his|her) (?:treatment|medication|dose|regimen))"
    r"|since (?!birth|he was born|she was born))",
    re.IGNORECASE,
)
# "Ptosis was not noticed until five"
ONLY_THEN = re.compile(
    r" (?:until|till|before (?:the )?age|at (?:birth|first|rest)|initially)\b", re.IGNORECASE
)


@dataclass(slots=True)
class Scope:
    sentence: Sentence
    cues: list[int]  # the places of the cues
    taken: set[int]  # and of all the findings' words

    @classmethod
    def of(cls, sentence: Sentence, mentions: Sequence[Match]) -> Self:
        taken: set[int] = set()
        for mention in mentions:
            taken.update(mention.places)
        # A cue inside a finding's name, as in "no speech", is spent.
        cued = [place for place, word in enumerate(sentence.words) if word.cue and place not in taken]
        return cls(sentence, cued, taken)

    def cued_before(self, first: int, last: int) -> Verdict | None:
        for place in reversed(self.cues):
            kind = self.sentence.words[place].cue
            if kind == cues.STOP and place < first and not self._is_passable(place):
                break
            if self.sentence.form(place).startswith("suggest") and self._follows_denial(place):
                continue  # "no signs suggestive of"
            if kind in FORWARD and place < last:
                status = FORWARD[kind] if place > first else self._reach(place, first)
                if status is EXCLUDED:
                    return self._unless_ended(place, last) or self._under_condition(place)
                if status:
                    return self._verdict(status, place)
        return None

    def cued_after(self, first: int, last: int) -> Verdict | None:
        words = self.sentence.words
        place = next((p for p in self.cues if p > last and words[p].cue in (*BACKWARD, cues.STOP)), None)
        if place is None or (kind := words[place].cue) == cues.STOP:
            return None
        ends_bracket = ")" in self._forms(max(last, place - 2), place)
        is_bracketed = ends_bracket and "(" not in self._forms(
            last, place
        )  # "causes (anemia, gout) were excluded"
        if self.others(last + 1, place) > 2:
            return None
        following = next((word.role for word in words[place + 1 :] if word.role != roles.FILLER), "")
        if kind in FORWARD and following in roles.CONTENT:
            return None  # "absent" before a word is about that word
        if self.is_taken_for_granted(first) or (
            not is_bracketed and self._is_another_clause(first, last, place)
        ):
            return None
        if self._is_about_the_cause(first):
            return None
        if BACKWARD[kind] is EXCLUDED and ONLY_THEN.match(self.sentence.text, self.sentence.ends[place]):
            return None
        return self._verdict(BACKWARD[kind], place)

    def others(self, start: int, end: int) -> int:
        """Count the words of substance that belong to no finding."""
        words = self.sentence.words
        return sum(
            [words[place].role in roles.CONTENT and place not in self.taken for place in range(start, end)]
        )

    def is_next(self, cue: int, place: int) -> bool:
        between = self.sentence.words[cue + 1 : place]
        is_parted = any(word.role in (roles.COMMA, roles.COLON) or word.form == "and" for word in between)
        return cue < place and not (is_parted or self.others(cue + 1, place))

    def is_taken_for_granted(self, first: int, by: Collection[str] = ()) -> bool:
        """To speak of "her seizures" or "known epilepsy" is to say that she has them."""
        by = by or phrases("cues", "granted")
        for place in range(first - 1, max(first - 9, -1), -1):
            word = self.sentence.words[place]
            if word.form in POSSESSIVES or word.form in by:
                is_inside_a_name = (
                    place - 2 in self.taken and self.sentence.words[place - 1].role == roles.PREPOSITION
                )
                return not is_inside_a_name and (word.form != "s" or self.sentence.form(place - 1) == "'")
            if not (place in self.taken or word.role in (roles.MODIFIER, roles.QUALITY, *roles.JOINTS)):
                break
        return False

    def _verdict(self, status: Status, place: int) -> Verdict:
        return Verdict(status, self.sentence.span(place), self.sentence.words[place].cue)

    def _roles(self, start: int, end: int) -> list[str]:
        return [word.role for word in self.sentence.words[start:end]]

    def _forms(self, start: int, end: int | None) -> list[str]:
        return [word.form for word in self.sentence.words[start:end]]

    def _is_passable(self, stop: int) -> bool:
        """A doubt reaches on in "may be due to reflux", and a denial in "none of the scans showed"."""
        earlier = self.sentence.words[max(0, stop - 2) : stop]
        form = self.sentence.form(stop)
        if form in SHOWS:
            return self.sentence.form(self.sentence.body) in NO_SUBJECT
        return form.endswith(" to") and any(word.cue in (cues.DOUBT, cues.NOT) for word in earlier)

    def _unless_ended(self, cue: int, last: int) -> Verdict | None:
        ended = HAS_ENDED.match(self.sentence.text, self.sentence.ends[last], self.sentence.ends[-1])
        return ended and self._verdict(PRESENT if ended["surely"] else UNCERTAIN, cue)

    def _under_condition(self, denial: int) -> Verdict:
        """ "If there is no fever" affirms nothing either way."""
        for place in self.cues:
            is_condition = self.sentence.words[place].cue in (cues.CONDITION, cues.PLANNED)
            if is_condition and place < denial and roles.COMMA not in self._roles(place, denial):
                return self._verdict(MENTIONED, place)
        return self._verdict(EXCLUDED, denial)

    def _reach(self, cue: int, first: int) -> Status | None:
        """Return the status that a cue gives a later finding, or None if it does not reach so far."""
        words, kind = self.sentence.words, self.sentence.words[cue].cue
        status, forms = FORWARD[kind], self._forms(cue + 1, first)
        if forms[:1] == [","] and words[cue].form in ("negative", "neg", "nil"):
            return None  # "Microarray negative, seizures continue"
        opens_list = words[cue].form in ("ruled out", "excluded") and cue + 1 in self.taken
        if kind == cues.NOT and self._is_in_short_list(cue, first):
            return status
        if kind in NEXT_ONLY and not opens_list:
            return status if self.is_next(cue, first) and not self.is_taken_for_granted(first) else None
        if forms.count(")") > forms.count("(") or ":" in forms[1 if status is not MENTIONED else 6 :]:
            return None
        if self.is_taken_for_granted(first, POSSESSIVES if status is EXCLUDED else ()):
            return None
        if kind == cues.SOUGHT and self._gives_grounds(cue, first):
            return None
        if status is UNCERTAIN and self._is_beyond_doubt(cue, first):
            return None
        if kind in WHOLE_CLAUSE:
            is_fact = self._turns_to_fact(cue, first) or self.is_taken_for_granted(first, ("the",))
            return None if is_fact else status
        joints = [place for place in range(cue + 1, first) if words[place].role in roles.JOINTS]
        item = joints[-1] if joints else cue
        if joints and any(
            word.cue in NEW_CLAUSE
            or (word.role == roles.VERB and status is not MENTIONED)
            or word.form in ("has", "had")
            for word in words[joints[0] + 2 * (words[joints[0]].form in ("or", "nor")) : first]
        ):
            return None  # a new clause
        if status is MENTIONED:
            return None if self._turns_to_fact(cue, first) or self.others(item + 1, first) > REACH else status
        if words[cue].form in NO_SUBJECT and not joints and words[first - 1].form in SHOWS:
            return status
        if words[cue].form in NO_SUBJECT and first > cue + 2 and self.is_taken_for_granted(first, ("the",)):
            return None  # "Neither drug controlled the seizures"
        if self.others(item + 1, first) > REACH or self._has_own_object(item, first):
            return None
        if not joints:
            return status
        if status is UNCERTAIN:  # "?seizures, hypotonia" doubts only the first
            if roles.WITH in self._roles(cue, first):
                return None
            if len(joints) == 1 and words[item].form == "and" and item == first - 1:
                return status
            return status if OR.intersection(self._forms(joints[-1], self._list_end(first))) else None
        return self._listed(cue, first, joints)

    def _is_in_short_list(self, cue: int, first: int) -> bool:
        """Recognise "is not dysmorphic, ataxic or weak": single words, closed by "or"."""
        forms = self._forms(cue + 1, cue + 10)
        joints = forms[1::2]
        if "or" not in joints:
            return False
        count = joints.index("or")
        return set(joints[:count]) <= {","} and first <= cue + 2 * count + 3

    def _is_beyond_doubt(self, cue: int, first: int) -> bool:
        """The findings are facts in "whether the ataxia is genetic" and "?Noonan - short stature"."""
        sentence = self.sentence
        if sentence.form(cue).endswith(("whether", " if")) and self.is_taken_for_granted(first, ("the",)):
            return True
        return self._gives_grounds(cue, first)

    def _gives_grounds(self, cue: int, first: int) -> bool:
        """In "test for Fabry: proteinuria", what follows the colon or dash is the reason."""
        between = self.sentence.text[self.sentence.starts[cue + 1] : self.sentence.starts[first]]
        return " - " in between or ": " in between[1:]

    def _turns_to_fact(self, cue: int, first: int) -> bool:
        """A plan gives its reason as a fact: "will see this boy with ataxia", "baclofen for spasms"."""
        sentence = self.sentence
        for place in range(cue + 1, first):
            word = sentence.words[place]
            before = sentence.form(place - 1).rpartition(" ")[2]
            if word.role == roles.WITH and before in phrases("cues", "persons"):
                return sentence.words[cue].cue != cues.GENERAL
            if word.role == roles.WITH and before == "diagnosed" and sentence.words[cue].cue == cues.SOUGHT:
                return True
            if word.form in phrases("cues", "showing") and self._is_told(cue, place):
                return True
            if word.form == "for" and not phrases("cues", "treating").isdisjoint(
                self._forms(max(0, cue - 1), place)
            ):
                return True
        return False

    def _is_told(self, cue: int, verb: int) -> bool:
        """Recognise "I explained that he has" and "should be seen, as the scan shows"."""
        if self.sentence.words[cue].cue != cues.PLANNED:
            return False
        subject = self._forms(max(cue + 1, verb - 3), verb)
        return bool({"that", "as"}.intersection(subject[:-1])) and not {"if", "to", "may"}.intersection(
            subject
        )

    def _has_own_object(self, start: int, first: int) -> bool:
        """In "no cause was found for the ataxia" it is the cause that is denied."""
        words, transparent = self.sentence.words, phrases("cues", "transparent")
        for place in range(start + 1, first - 1):
            word, following = words[place], words[place + 1]
            if word.role == roles.THING and following.role in roles.LINKS and word.form not in transparent:
                is_site = (
                    place not in self.taken
                    and following.role == roles.PREPOSITION
                    and word.form not in phrases("cues", "aspects")
                )
                if not is_site and (place not in self.taken or following.role == roles.WITH):
                    return True
        return False

    def _is_about_the_cause(self, first: int) -> bool:
        """ "The cause of the anemia is unclear" leaves no doubt of the anemia."""
        before = " ".join(self._forms(max(0, first - 3), first)).split()
        return bool({"of", "for"}.intersection(before) and phrases("cues", "aspects").intersection(before))

    def _list_end(self, first: int) -> int | None:
        words = self.sentence.words
        return next((p for p in self.cues if p > first and words[p].cue in (cues.STOP, cues.DENIAL)), None)

    def _listed(self, cue: int, first: int, joints: list[int]) -> Status | None:
        """Judge a later item of the list that a denial opens. `joints` part the items so far."""
        words, end, joint = self.sentence.words, self._list_end(first), joints[-1]
        was_closed = OR.intersection(self._forms(cue, joint)) - {"/"}
        if was_closed and words[joint].form == "and":
            return None
        if OR.intersection(self._forms(joint, end)) - {"/"} or words[joint].form == "/":
            return EXCLUDED
        # Without an "or" to hold the list together, an item that is described for itself stands apart.
        item = words[joint:first]
        if was_closed or any(
            word.role in (roles.MODIFIER, roles.WITH) or word.form in ("a", "an", "the") for word in item
        ):
            return None
        for place in range(joints[0], first + 1):  # and it ends the list
            if (words[place].denies and place < first) or words[place].role == roles.MODIFIER:
                return None
        if words[joints[0] - 1].form in phrases("cues", "not_findings"):
            return None
        if words[cue].form not in ("no", "nil", "without"):
            return EXCLUDED
        if any(
            place < cue for place in self.taken if place >= self.sentence.body
        ) and not self._follows_denial(cue):
            # Among findings, "no" most often belongs to one of them.
            return UNCERTAIN if self.sentence.form(cue - 1) == "but" else None
        commas = self._roles(cue, end or len(words)).count(roles.COMMA)
        if commas == 1 == len(joints) and roles.AND not in self._roles(cue, end or len(words)):
            # An examiner's "no webbing, short neck" notes the second. "No fever, cough" could be either.
            return None if words[first].role == roles.QUALITY or self.sentence.body else UNCERTAIN
        return EXCLUDED

    def _follows_denial(self, cue: int) -> bool:
        return any(self.sentence.words[place].cue == cues.DENIAL for place in self.cues if place < cue)

    def _is_another_clause(self, first: int, last: int, cue: int) -> bool:
        """Say whether a later cue is about something else than the finding."""
        between, forms = self._roles(last + 1, cue), self._forms(last + 1, cue + 1)
        if (
            between[-1:] in ([roles.AND], [roles.COMMA])
            or roles.COLON in between[1:]
            or between[:-1][:1] == [roles.COLON]
        ):
            return True
        if (
            roles.COMMA in between
            and roles.AND not in between[len(between) - between[::-1].index(roles.COMMA) :]
        ):
            return True  # a list that is not closed
        if roles.VERB in between and set(between[between.index(roles.VERB) :]) - {roles.VERB, roles.FILLER}:
            return True
        if forms.count("(") > forms.count(")") and forms[-2] != "(":
            return True
        # "Has ataxia and tremor is absent" is two statements; "ataxia and tremor are absent" is one.
        spoken = " ".join(forms).split()
        is_object = first > 0 and self.sentence.words[first - 1].role in (roles.VERB, roles.WITH)
        return "and" in spoken and bool({"is", "was"}.intersection(spoken) or is_object)
