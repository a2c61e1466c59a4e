"""Decide whether a cue before a finding governs it: NegEx, with scopes the size of a clause."""

import re

from ranker.features.notes.assertion.scope import POSSESSIVES, Scope
from ranker.features.notes.assertion.verdict import Verdict
from ranker.features.notes.mentions import Status
from ranker.features.notes.words import cues, roles
from ranker.features.notes.words.lists import phrases

PRESENT, EXCLUDED, UNCERTAIN, MENTIONED = Status.PRESENT, Status.EXCLUDED, Status.UNCERTAIN, Status.MENTIONED
# What each kind of cue does to the findings after it.
FORWARD = dict.fromkeys((cues.DENIAL, cues.NOT, cues.ABSENT), EXCLUDED)
FORWARD |= dict.fromkeys((cues.DOUBT, cues.SUSPECTED, cues.REJECTED), UNCERTAIN)
FORWARD |= dict.fromkeys(
    (cues.DIFFERENTIAL, cues.SOUGHT, cues.TOPIC, cues.CONDITION, cues.PLANNED, cues.GENERAL), MENTIONED
)
NEXT_ONLY = (cues.NOT, cues.ABSENT, cues.SUSPECTED, cues.REJECTED)
WHOLE_CLAUSE = (cues.CONDITION, cues.PLANNED, cues.GENERAL)
NEW_CLAUSE = (cues.PRONOUN, cues.PATIENT, cues.WITNESS)
OR = frozenset(("or", "nor", "and / or", "/", "vs", "versus"))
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


def cued_before(scope: Scope, first: int, last: int) -> Verdict | None:
    for place in reversed(scope.cues):
        word = scope.sentence.words[place]
        if word.cue == cues.STOP and place < first and not _is_passable(scope, place):
            break
        if word.cue in FORWARD and place < last:
            if word.form.startswith("suggest") and _follows_denial(scope, place):
                continue  # "no signs suggestive of"
            status = FORWARD[word.cue] if place > first else _reach(scope, place, first)
            if status is EXCLUDED:
                return _unless_ended(scope, place, last) or _under_condition(scope, place)
            if status:
                return scope.verdict(status, place)
    return None


def _is_passable(scope: Scope, stop: int) -> bool:
    """A doubt reaches on in "may be due to reflux", and a denial in "none of the scans showed"."""
    earlier = scope.sentence.words[max(0, stop - 2) : stop]
    form = scope.sentence.form(stop)
    if form in SHOWS:
        return scope.sentence.form(scope.sentence.body) in NO_SUBJECT
    return form.endswith(" to") and any(word.cue in (cues.DOUBT, cues.NOT) for word in earlier)


def _follows_denial(scope: Scope, cue: int) -> bool:
    return any(scope.sentence.words[place].cue == cues.DENIAL for place in scope.cues if place < cue)


def _unless_ended(scope: Scope, cue: int, last: int) -> Verdict | None:
    ended = HAS_ENDED.match(scope.sentence.text, scope.sentence.ends[last], scope.sentence.ends[-1])
    return ended and scope.verdict(PRESENT if ended["surely"] else UNCERTAIN, cue)


def _under_condition(scope: Scope, denial: int) -> Verdict:
    """ "If there is no fever" affirms nothing either way."""
    for place in scope.cues:
        is_condition = scope.sentence.words[place].cue in (cues.CONDITION, cues.PLANNED)
        if is_condition and place < denial and roles.COMMA not in scope.roles(place, denial):
            return scope.verdict(MENTIONED, place)
    return scope.verdict(EXCLUDED, denial)


def _reach(scope: Scope, cue: int, first: int) -> Status | None:
    """Return the status that a cue gives a later finding, or None if it does not reach so far."""
    words, kind = scope.sentence.words, scope.sentence.words[cue].cue
    status, forms = FORWARD[kind], scope.forms(cue + 1, first)
    if forms[:1] == [","] and words[cue].form in ("negative", "neg", "nil"):
        return None  # "Microarray negative, seizures continue"
    opens_list = words[cue].form in ("ruled out", "excluded") and cue + 1 in scope.taken
    if kind == cues.NOT and _is_in_short_list(scope, cue, first):
        return status
    if kind in NEXT_ONLY and not opens_list:
        return status if scope.is_next(cue, first) and not scope.is_taken_for_granted(first) else None
    if forms.count(")") > forms.count("(") or ":" in forms[1 if status is not MENTIONED else 6 :]:
        return None
    if scope.is_taken_for_granted(first, POSSESSIVES if status is EXCLUDED else ()):
        return None
    if kind == cues.SOUGHT and _gives_grounds(scope, cue, first):
        return None
    if status is UNCERTAIN and _is_beyond_doubt(scope, cue, first):
        return None
    if kind in WHOLE_CLAUSE:
        is_fact = _turns_to_fact(scope, cue, first) or scope.is_taken_for_granted(first, ("the",))
        return None if is_fact else status
    return _reach_in_clause(scope, cue, first, status)


def _reach_in_clause(scope: Scope, cue: int, first: int, status: Status) -> Status | None:
    """A cue reaches over a few words, and along a list, but not into a new clause."""
    words = scope.sentence.words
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
        return None if _turns_to_fact(scope, cue, first) or scope.others(item + 1, first) > REACH else status
    if words[cue].form in NO_SUBJECT and not joints and words[first - 1].form in SHOWS:
        return status
    if words[cue].form in NO_SUBJECT and first > cue + 2 and scope.is_taken_for_granted(first, ("the",)):
        return None  # "Neither drug controlled the seizures"
    if scope.others(item + 1, first) > REACH or _has_own_object(scope, item, first):
        return None
    if not joints:
        return status
    if status is UNCERTAIN:  # "?seizures, hypotonia" doubts only the first
        if roles.WITH in scope.roles(cue, first):
            return None
        if len(joints) == 1 and words[item].form == "and" and item == first - 1:
            return status
        return status if OR.intersection(scope.forms(joints[-1], _list_end(scope, first))) else None
    return _listed(scope, cue, first, joints)


def _is_in_short_list(scope: Scope, cue: int, first: int) -> bool:
    """Recognise "is not dysmorphic, ataxic or weak": single words, closed by "or"."""
    forms = scope.forms(cue + 1, cue + 10)
    joints = forms[1::2]
    if "or" not in joints:
        return False
    count = joints.index("or")
    return set(joints[:count]) <= {","} and first <= cue + 2 * count + 3


def _is_beyond_doubt(scope: Scope, cue: int, first: int) -> bool:
    """The findings are facts in "whether the ataxia is genetic" and "?Noonan - short stature"."""
    sentence = scope.sentence
    if sentence.form(cue).endswith(("whether", " if")) and scope.is_taken_for_granted(first, ("the",)):
        return True
    return _gives_grounds(scope, cue, first)


def _gives_grounds(scope: Scope, cue: int, first: int) -> bool:
    """In "test for Fabry: proteinuria", what follows the colon or dash is the reason."""
    between = scope.sentence.text[scope.sentence.starts[cue + 1] : scope.sentence.starts[first]]
    return " - " in between or ": " in between[1:]


def _turns_to_fact(scope: Scope, cue: int, first: int) -> bool:
    """A plan gives its reason as a fact: "will see this boy with ataxia", "baclofen for spasms"."""
    sentence = scope.sentence
    for place in range(cue + 1, first):
        word = sentence.words[place]
        before = sentence.form(place - 1).rpartition(" ")[2]
        if word.role == roles.WITH and before in phrases("cues", "persons"):
            return sentence.words[cue].cue != cues.GENERAL
        if word.role == roles.WITH and before == "diagnosed" and sentence.words[cue].cue == cues.SOUGHT:
            return True
        if word.form in phrases("cues", "showing") and _is_told(scope, cue, place):
            return True
        if word.form == "for" and not phrases("cues", "treating").isdisjoint(
            scope.forms(max(0, cue - 1), place)
        ):
            return True
    return False


def _is_told(scope: Scope, cue: int, verb: int) -> bool:
    """Recognise "I explained that he has" and "should be seen, as the scan shows"."""
    if scope.sentence.words[cue].cue != cues.PLANNED:
        return False
    subject = scope.forms(max(cue + 1, verb - 3), verb)
    return bool({"that", "as"}.intersection(subject[:-1])) and not {"if", "to", "may"}.intersection(subject)


def _has_own_object(scope: Scope, start: int, first: int) -> bool:
    """In "no cause was found for the ataxia" it is the cause that is denied."""
    words, transparent = scope.sentence.words, phrases("cues", "transparent")
    for place in range(start + 1, first - 1):
        word, following = words[place], words[place + 1]
        if word.role == roles.THING and following.role in roles.LINKS and word.form not in transparent:
            is_site = (
                place not in scope.taken
                and following.role == roles.PREPOSITION
                and word.form not in phrases("cues", "aspects")
            )
            if not is_site and (place not in scope.taken or following.role == roles.WITH):
                return True
    return False


def _list_end(scope: Scope, first: int) -> int | None:
    words = scope.sentence.words
    return next((p for p in scope.cues if p > first and words[p].cue in (cues.STOP, cues.DENIAL)), None)


def _listed(scope: Scope, cue: int, first: int, joints: list[int]) -> Status | None:
    """Judge a later item of the list that a denial opens. `joints` part the items so far."""
    words, end, joint = scope.sentence.words, _list_end(scope, first), joints[-1]
    was_closed = OR.intersection(scope.forms(cue, joint)) - {"/"}
    if was_closed and words[joint].form == "and":
        return None
    if OR.intersection(scope.forms(joint, end)) - {"/"} or words[joint].form == "/":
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
    if any(place < cue for place in scope.taken if place >= scope.sentence.body) and not _follows_denial(
        scope, cue
    ):
        # Among findings, "no" most often belongs to one of them.
        return UNCERTAIN if scope.sentence.form(cue - 1) == "but" else None
    commas = scope.roles(cue, end or len(words)).count(roles.COMMA)
    if commas == 1 == len(joints) and roles.AND not in scope.roles(cue, end or len(words)):
        # An examiner's "no webbing, short neck" notes the second. "No fever, cough" could be either.
        return None if words[first].role == roles.QUALITY or scope.sentence.body else UNCERTAIN
    return EXCLUDED
