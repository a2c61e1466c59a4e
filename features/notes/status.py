"""Decide whose finding a mention is, and whether it is affirmed. This is NegEx with clause-sized scopes."""

from collections.abc import Sequence

from features.notes.mentions import Status
from features.notes.sentences import Sentence
from features.notes.words import (
    AND,
    BRACKET,
    COLON,
    COMMA,
    FILLER,
    MODIFIER,
    QUALITY,
    THING,
    UNSPOKEN,
    VERB,
    Word,
)

BEFORE = {
    "negation": Status.EXCLUDED,
    "not": Status.EXCLUDED,
    "absent": Status.EXCLUDED,
    "uncertain": Status.UNCERTAIN,
    "hypothetical": Status.UNCERTAIN,
    "doubted": Status.UNCERTAIN,
}
AFTER = {
    "negation_after": Status.EXCLUDED,
    "absent": Status.EXCLUDED,
    "uncertain_after": Status.UNCERTAIN,
    "doubted": Status.UNCERTAIN,
}
SECTIONS = BEFORE | {"family": Status.RELATIVE, "relative": Status.RELATIVE}
ANSWERS = dict.fromkeys(
    (
        "no",
        "none",
        "nil",
        "n",
        "-",
        "neg",
        "negative",
        "absent",
        "denied",
        "denie",
        "never",
        "false",
        "normal",
    ),
    Status.EXCLUDED,
)
ANSWERS |= dict.fromkeys(("?", "unknown", "unsure", "unclear", "possible", "maybe", "na"), Status.UNCERTAIN)
CONTENT = (THING, QUALITY)
Verdict = tuple[Status, int]  # with the place of the cue


def status_of(
    text: str, sentence: Sentence, places: Sequence[int], cues: list[int], taken: set[int]
) -> tuple[Status, str]:
    """`cues` are the places of the sentence's cues, and `taken` those of all its findings' words."""
    words = sentence.words
    first, last = places[0], places[-1]
    if sentence.section and SECTIONS[sentence.section[0]] is Status.RELATIVE:
        return Status.RELATIVE, sentence.section[1]
    verdict = (cues and _owner(words, first, last, cues)) or _answer(text, sentence, last, taken)
    if not verdict:
        verdict = next(((Status.EXCLUDED, place) for place in places if words[place].denies), None)
        if verdict and (cued := cues and _before(words, verdict[1], verdict[1], cues, taken)):
            verdict = (
                (Status.UNCERTAIN, cued[1])
                if cued[1] >= first - 2 or cued[0] is Status.UNCERTAIN
                else verdict
            )
    if not verdict and cues:
        verdict = _before(words, first, last, cues, taken) or _after(words, last, cues, taken)
    if verdict:
        return verdict[0], text[sentence.starts[verdict[1]] : sentence.ends[verdict[1]]]
    if sentence.section:
        return SECTIONS[sentence.section[0]], sentence.section[1]
    return Status.PRESENT, ""


def _owner(words: list[Word], first: int, last: int, cues: list[int]) -> Verdict | None:
    for place in reversed(cues):
        cue = words[place].cue
        if place > last:
            if cue == "relative" and _is_named_after(words, last, place):
                return Status.RELATIVE, place
        elif cue in ("patient", "informs") or (words[place].form == ";" and cue):
            return None
        elif cue == "family" or (cue == "relative" and not _is_bystander(words, place, first)):
            return Status.RELATIVE, place
    return None


def _is_named_after(words: list[Word], last: int, place: int) -> bool:
    """As in "migraine in his mother" and "migraine (mother)"."""
    between = [
        word for word in words[last + 1 : place] if word.kind not in (FILLER, UNSPOKEN, MODIFIER, VERB)
    ]
    return [word.form for word in between if word.form not in ("maternal", "paternal")] in (["in"], ["("])


def _is_bystander(words: list[Word], place: int, first: int) -> bool:
    """As in "born to a healthy mother" and "like his brother, ..."."""
    return any(word.cue == "bystander" for word in words[max(0, place - 10) : place]) and not any(
        word.form in ("who", "with") for word in words[place + 1 : place + 3]
    )


def _answer(text: str, sentence: Sentence, last: int, taken: set[int]) -> Verdict | None:
    """Read a form's answer, as in "Seizures: no" and "Ataxia (-)"."""
    words = sentence.words
    rest = [place for place in range(last + 1, min(last + 7, len(words))) if words[place].form]
    if len(rest) < 2 or words[rest[0]].form not in (":", "=", "(", "[", "-", "?", "|"):
        return None
    status = ANSWERS.get(words[rest[1]].form)
    if (
        not status
        or rest[1] in taken
        or (len(rest) > 2 and (words[rest[2]].concepts or words[rest[2]].form == "-"))
    ):
        return None
    return status, rest[1]


def _before(words: list[Word], first: int, last: int, cues: list[int], taken: set[int]) -> Verdict | None:
    for place in reversed(cues):
        if place < last:
            cue = words[place].cue
            if cue in ("stop", "patient"):
                return None
            if cue in BEFORE and (place > first or _reaches(words, place, first, taken)):
                return BEFORE[cue], place
    return None


def _reaches(words: list[Word], cue: int, first: int, taken: set[int]) -> bool:
    between = words[cue + 1 : first]
    kinds = [word.kind for word in between]
    others = sum(words[place].kind in CONTENT and place not in taken for place in range(cue + 1, first))
    if words[cue].cue in ("not", "absent", "doubted"):
        return others == 0 and COMMA not in kinds and not any(word.form == "and" for word in between)
    forms = [word.form for word in between]
    if ")" in forms and "(" not in forms[: forms.index(")")]:
        return False
    joints = [place for place, kind in enumerate(kinds) if kind in (AND, COMMA)]
    if not joints:
        return others <= 5
    item = between[joints[-1] + 1 :]
    if any(word.kind == VERB or word.form == "with" for word in between[joints[0] :]):
        return False
    if between[joints[-1]].form in ("or", "nor"):
        return True
    if (
        any(word.form in ("or", "nor") for word in between[: joints[-1]])
        and between[joints[-1]].form == "and"
    ):
        return False
    rest = []
    for word in words[first + 1 :]:
        if word.cue in ("stop", "negation"):
            break
        rest.append(word)
    if any(word.form in ("or", "nor") for word in rest):
        return True
    if any(word.kind == MODIFIER or word.form in ("a", "an") for word in item):
        return False
    return kinds.count(COMMA) != 1 or words[cue].form != "no" or any(w.kind in (AND, COMMA) for w in rest)


def _after(words: list[Word], last: int, cues: list[int], taken: set[int]) -> Verdict | None:
    for place in cues:
        if place > last:
            cue = words[place].cue
            if cue in ("stop", "patient"):
                return None
            if cue in AFTER:
                between = range(last + 1, place)
                others = sum(words[p].kind in CONTENT and p not in taken for p in between)
                kinds = [words[p].kind for p in between]
                following = words[place + 1 : place + 2]
                if cue in BEFORE and following and following[0].kind in CONTENT:
                    return None
                if (
                    others <= 2
                    and (COMMA not in kinds or AND in kinds[kinds.index(COMMA) :])
                    and kinds[-1:] != [AND]
                    and VERB not in kinds[:-3]
                    and kinds.count(BRACKET) % 2 == 0
                    and COLON not in kinds[:-1]
                ):
                    return AFTER[cue], place
                return None
    return None
