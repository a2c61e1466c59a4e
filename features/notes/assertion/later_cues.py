"""Decide whether a cue after a finding governs it, as in "ataxia was ruled out"."""

import re

from ranker.features.notes.assertion.earlier_cues import FORWARD
from ranker.features.notes.assertion.scope import Scope
from ranker.features.notes.assertion.verdict import Verdict
from ranker.features.notes.mentions import Status
from ranker.features.notes.words import cues, roles
from ranker.features.notes.words.lists import phrases

# What each kind of cue does to the findings before it.
BACKWARD = dict.fromkeys((cues.DENIAL_AFTER, cues.ABSENT), Status.EXCLUDED)
BACKWARD |= dict.fromkeys((cues.DOUBT_AFTER, cues.SUSPECTED, cues.REJECTED), Status.UNCERTAIN)
BACKWARD |= {cues.TOPIC_AFTER: Status.MENTIONED}
# "Ptosis was not noticed until five"
ONLY_THEN = re.compile(
    r" (?:until|till|before (?:the )?age|at (?:birth|first|rest)|initially)\b", re.IGNORECASE
)


def cued_after(scope: Scope, first: int, last: int) -> Verdict | None:
    words = scope.sentence.words
    for place in scope.cues:
        kind = words[place].cue
        if place > last and kind == cues.STOP:
            break
        if place > last and kind in BACKWARD:
            return scope.verdict(BACKWARD[kind], place) if _reaches_back(scope, first, last, place) else None
    return None


def _reaches_back(scope: Scope, first: int, last: int, cue: int) -> bool:
    words, kind = scope.sentence.words, scope.sentence.words[cue].cue
    if (
        scope.others(last + 1, cue) > 2
        or scope.is_taken_for_granted(first)
        or _is_about_the_cause(scope, first)
    ):
        return False
    following = next((word.role for word in words[cue + 1 :] if word.role != roles.FILLER), "")
    if kind in FORWARD and following in roles.CONTENT:
        return False  # "absent" before a word is about that word
    if BACKWARD[kind] is Status.EXCLUDED and ONLY_THEN.match(scope.sentence.text, scope.sentence.ends[cue]):
        return False
    # "Causes (anemia, gout) were excluded"
    is_bracketed = ")" in scope.forms(max(last, cue - 2), cue) and "(" not in scope.forms(last, cue)
    return is_bracketed or not _is_another_clause(scope, first, last, cue)


def _is_about_the_cause(scope: Scope, first: int) -> bool:
    """ "The cause of the anemia is unclear" leaves no doubt of the anemia."""
    before = " ".join(scope.forms(max(0, first - 3), first)).split()
    return bool({"of", "for"}.intersection(before) and phrases("cues", "aspects").intersection(before))


def _is_another_clause(scope: Scope, first: int, last: int, cue: int) -> bool:
    """Say whether a later cue is about something else than the finding."""
    between, forms = scope.roles(last + 1, cue), scope.forms(last + 1, cue + 1)
    if (
        between[-1:] in ([roles.AND], [roles.COMMA])
        or roles.COLON in between[1:]
        or between[:-1][:1] == [roles.COLON]
    ):
        return True
    if roles.COMMA in between and roles.AND not in between[len(between) - between[::-1].index(roles.COMMA) :]:
        return True  # a list that is not closed
    if roles.VERB in between and set(between[between.index(roles.VERB) :]) - {roles.VERB, roles.FILLER}:
        return True
    if forms.count("(") > forms.count(")") and forms[-2] != "(":
        return True
    # "Has ataxia and tremor is absent" is two statements; "ataxia and tremor are absent" is one.
    spoken = " ".join(forms).split()
    is_object = first > 0 and scope.sentence.words[first - 1].role in (roles.VERB, roles.WITH)
    return "and" in spoken and bool({"is", "was"}.intersection(spoken) or is_object)
