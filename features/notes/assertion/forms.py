"""Answers and tick boxes, as forms and checklists give them."""

import re
from functools import cache

from ranker.features.notes.assertion.verdict import Verdict
from ranker.features.notes.mentions import Status
from ranker.features.notes.rules import listed, rules
from ranker.features.notes.structure.sentences import Sentence
from ranker.features.notes.words import roles

GOES_ON = (roles.COMMA, roles.PREPOSITION, roles.VERB, roles.WITH, roles.DIRECTION)
ASKS = (":", "=", "(", "[", "-", "?", "|")
# Answers that count without a colon or another mark before them
BARE = ("yes", "no", "y", "n", "?", "neg", "negative", "denied", "nil", "none", "absent", "-", "0")
MAY_BE_MARKED = re.compile(r"[ \t:?]*+(?:[^\w.]|\.[._…]|_|y|n/)", re.IGNORECASE)  # spares the patterns below
# An unticked box may only mean that nobody looked.
BOX = re.compile(r"(?:(?P<minus>[(\[] ?- ?[)\]]|[✗✘❌⊖ØΦ°])|[(\[] ?[)\]]|[☐□])[ \t]*$")
TICKED = re.compile(
    r"[ \t:?]*(?:(?:[\[(] ?[\])]|[☐□]) ?y(?:es)?\W+)?(?:[\[(] ?[xX✓] ?[\])]|[☒☑■]) ?(yes|no)\b", re.IGNORECASE
)
UNANSWERED = re.compile(r"[ \t:?]*\(?(?:y(?:es)? ?/ ?no?\b|n/a\b|[☐□] ?yes\W+[☐□] ?no)", re.IGNORECASE)
# "Yes [ ] No [x]", where each box follows its word
TICKED_AFTER = re.compile(
    r"[ \t:?]*y(?:es)? ?(?:(?:\[ ?\]|[☐□])[ \t/]*(no?) ?(?:\[[x✓]\]|[☒☑■])|(?:\[[x✓]\]|[☒☑■])[ \t/]*no?\b)",
    re.IGNORECASE,
)
# An answer beyond a row of dots, a table's rule or "(Y/N)"
DISTANT = re.compile(
    r"[ \t:?]*(?:\(y(?:es)? ?/ ?no?\)[:?]?|[._…]{2,}|\|)[ \t]*([a-z]+)[ \t]*(?:[|\n.,;]|$)", re.IGNORECASE
)
LAST_MARK = re.compile(r"[ \t:]*(?:(?P<minus>[✗✘❌])|[☐□]|\[ \])[ \t]*(?:\n|$)")
# After an answer, these add nothing to it: "none known".
IDLE = ("known", "reported", "noted", "seen", "evidence", "observed", "documented", "yet", "so", "currently")
REQUESTS = ("could", "would", "will", "can", "please", "what", "why")  # their "?" doubts no finding
SIGN = re.compile(r"[(\[] ?[-+] ?[)\]]")
PLUS_AND_MINUS = re.compile(r"(?:^|[\s,;:])\+ ?[A-Za-z]")


@cache
def _answers() -> dict[str, Status]:
    return {
        answer: Status(status) for status, own in rules("cues")["answers"].items() for answer in listed(own)
    }


def answer_after(sentence: Sentence, last: int, taken: set[int]) -> Verdict | None:
    """Read "Seizures: no" and "Ataxia (-)". `taken` are the places of all findings' words."""
    place = last + 1 + (sentence.form(last + 1) in ("history", "present", "sign", "test"))
    if place >= len(sentence.words) or sentence.words[place].role in GOES_ON:
        return None
    if SIGN.match(sentence.text, sentence.starts[place]) and _signs_come_first(sentence, taken):
        return None
    if MAY_BE_MARKED.match(sentence.text, sentence.ends[place - 1]) and (marked := _marked(sentence, place)):
        return marked
    return _worded(sentence, place, taken)


def _marked(sentence: Sentence, place: int) -> Verdict | None:
    end = sentence.ends[place - 1]
    if ticked := TICKED_AFTER.match(sentence.text, end):
        return Verdict(Status.EXCLUDED, ticked.span(1)) if ticked[1] else Verdict(Status.PRESENT)
    if (distant := DISTANT.match(sentence.text, end)) and distant[1].lower() in _answers():
        return Verdict(_answers()[distant[1].lower()], distant.span(1))
    if mark := LAST_MARK.match(sentence.text, end):
        return Verdict(Status.EXCLUDED if mark["minus"] else Status.UNCERTAIN, sentence.span(place))
    if ticked := TICKED.match(sentence.text, end):
        return Verdict(Status.PRESENT if ticked[1].lower() == "yes" else Status.EXCLUDED, ticked.span(1))
    if blank := UNANSWERED.match(sentence.text, end):
        return Verdict(Status.UNCERTAIN, (sentence.starts[place], blank.end()))
    return None


def _worded(sentence: Sentence, place: int, taken: set[int]) -> Verdict | None:
    end = sentence.ends[place - 1]
    is_asked = sentence.words[place].form in ASKS and sentence.form(place + 1) not in ("", ",", ".", ";")
    place += is_asked
    answer = sentence.words[place].form
    if place in taken or (status := _answers().get(answer)) is None:
        return None
    is_asked |= "\t" in sentence.text[end : sentence.starts[place]]
    following = sentence.words[place + 1 : place + 5]
    if answer == "ve" and sentence.form(place - 1) != "-":
        return None
    if answer == "?" and sentence.form(0) in REQUESTS:
        return None
    if not is_asked and answer != "ve":
        if answer == "-" and not following and not _has_plus_nearby(sentence):
            return None
        is_last = not following or following[0].form in (",", ".", ";") or answer + following[0].form == "0/"
        return Verdict(status, sentence.span(place)) if answer in BARE and is_last else None
    is_next_question = any(word.role == roles.COLON for word in following[1:])
    is_idle = following and following[0].form in IDLE and not any(word.concepts for word in following[1:2])
    goes_on = following and following[0].concepts and not (is_next_question or is_idle)
    return None if goes_on else Verdict(status, sentence.span(place))


def _signs_come_first(sentence: Sentence, taken: set[int]) -> bool:
    """Tell "(+) cough (-) fever" from "cough (+) fever (-)", by the first sign."""
    sign = SIGN.search(sentence.text, sentence.starts[0], sentence.ends[-1])
    places = sentence.places_at(*sign.span()) if sign else ()
    return bool(places) and places[0] - 1 not in taken and places[-1] + 1 in taken


def _has_plus_nearby(sentence: Sentence) -> bool:
    """A dash that ends a line is a minus only in a note that also has a plus."""
    return "+" in sentence.text[max(0, sentence.starts[0] - 200) : sentence.ends[-1] + 200]


def box_before(sentence: Sentence, first: int, taken: set[int]) -> Verdict | None:
    """Read "(-) ataxia" and "[ ] ataxia", unless the mark answers the finding before it."""
    start, text = sentence.starts[first], sentence.text
    if text[start - 1 : start] == "-" and sentence.form(first - 1) == "-":  # "+ataxia, -tremor"
        is_minus = PLUS_AND_MINUS.search(text[sentence.starts[0] : sentence.ends[-1]])
        return Verdict(Status.EXCLUDED, sentence.span(first - 1)) if is_minus else None
    box = BOX.search(text, max(sentence.starts[0], start - 8), start)
    if not box or (
        sentence.places_at(*box.span())[0] - 1 in taken and not _signs_come_first(sentence, taken)
    ):
        return None
    return Verdict(
        Status.EXCLUDED if box["minus"] else Status.UNCERTAIN, (box.start(), sentence.ends[first - 1])
    )
