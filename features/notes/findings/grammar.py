"""Judge whether the words of a name belong together, from the roles of the words between and around them.

To the name "long toes", the phrase "long fingers and toes" has a head (a quality), a gap (a thing and an
"and") and a tail (a thing).
"""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ranker.features.notes.words.roles import (
    AND,
    BARRIER,
    BRACKET,
    COLON,
    COMMA,
    DASH,
    DIRECTION,
    FILLER,
    JOINTS,
    MODIFIER,
    NUMERAL,
    PREPOSITION,
    QUALITY,
    THING,
    VERB,
    WITH,
)

Roles = str  # a character for each word


class Bond(IntEnum):
    TIGHT = 0  # only small words lie between
    LOOSE = 1  # further description lies between
    SHARED = 2  # items of a list share some of the words
    HEADED = 3  # the line's heading supplies some of the words
    AMBIGUOUS = 4  # one of an abbreviation's senses


class Fit(NamedTuple):
    bond: Bond
    not_before: tuple[str, ...] = ()  # the roles that must not stand before the phrase
    not_after: tuple[str, ...] = ()


DESCRIPTIONS = {
    QUALITY,  # short BROAD thumbs
    QUALITY + QUALITY,
    THING,  # hypoplastic DISTAL phalanges
    QUALITY + THING,
    THING + QUALITY,
}
AFTER_A_LINK = {QUALITY, QUALITY + QUALITY, THING}  # widening of the DISTAL metaphysis
AFTER_A_THING = {
    VERB + PREPOSITION,  # polydactyly WAS SEEN IN the hands
    WITH,  # forehead WITH bossing
    WITH + QUALITY,
}
BEFORE_A_PREDICATE = {
    PREPOSITION + THING + VERB,  # reflexes IN the LEGS ARE brisk
    PREPOSITION + THING + THING + VERB,
}
SMALL_WORDS = {PREPOSITION, DIRECTION, VERB, WITH, AND, COMMA}


@lru_cache(200_000)
def fit_of(roles: Roles, own: int, is_list: bool) -> Fit | None:
    """Return how a phrase holds a name together, if it does.

    The bits of `own` mark the name's words. `is_list` says that the name has its own "and" or comma.
    """
    parted = ""  # each of the name's roles stands between spaces, and so does each gap
    for place, role in enumerate(roles):
        if own >> place & 1:
            parted += f" {role} "
        elif role == BARRIER:
            return None
        elif role in (FILLER, MODIFIER, NUMERAL) or role == VERB == parted[-1]:
            continue
        elif not (
            role in (AND, COMMA, DIRECTION) and roles[place - 1] == NUMERAL == roles[place + 1]
        ):  # "4th and 5th"
            parted += role
    return _fit(parted, is_list)


@lru_cache(200_000)
def _fit(parted: str, is_list: bool) -> Fit | None:
    parts = parted.split(" ")
    names, gaps = "".join(parts[1::2]), parts[2:-1:2]
    between = set("".join(gaps))
    # In "ears with long lashes" the quality is the next word's.
    not_after = (THING,) if names[-1] == QUALITY and between else ()
    if between <= {PREPOSITION} or between == {VERB}:
        return Fit(Bond.TIGHT, (), not_after)
    if is_list and between <= SMALL_WORDS:
        return Fit(Bond.TIGHT, (QUALITY,) if names[0] == THING else (), not_after)
    wide = [place for place, gap in enumerate(gaps) if gap.strip(PREPOSITION)]
    if len(wide) != 1:
        return None
    head, gap, tail = names[: wide[0] + 1], gaps[wide[0]], names[wide[0] + 1 :]
    if _is_description(head, gap, tail):
        # What follows may be the true subject, as in "hands with short and broad fingers".
        is_open = gap[0] in (WITH, COLON, DASH) and names[-1] == QUALITY
        if is_open:
            return Fit(Bond.LOOSE, (), (THING, QUALITY, PREPOSITION, AND))
        return Fit(Bond.LOOSE, (), (THING,) if THING in gap else not_after)
    if PREPOSITION not in between - set(gap) and (shared := _shared(head, gap, tail)):
        return Fit(Bond.SHARED, shared[0], shared[1] + not_after)
    return None


def _is_description(head: Roles, gap: Roles, tail: Roles) -> bool:
    if gap in (COLON, DASH):  # tone: reduced
        return head[-1] == THING and set(tail) == {QUALITY}
    return (
        gap in DESCRIPTIONS
        or gap == BRACKET  # syndactyly (toes)
        or (gap[0] in (PREPOSITION, VERB) and gap[1:] in AFTER_A_LINK)
        or (head[-1] == THING and gap in AFTER_A_THING)
        or (head[-1] == THING and set(tail) == {QUALITY} and gap in BEFORE_A_PREDICATE)
    )


def _shared(head: Roles, gap: Roles, tail: Roles) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """Read a list whose items share words. Return the roles that must not come before it, and after."""
    joints = [role for role in gap if role in JOINTS]
    if not joints or head[0] in (MODIFIER, FILLER) or _longest_item(gap) > 3:
        return None
    if gap[-1] in JOINTS:
        # Long fingers and toes
        if set(tail) == {THING} and _is_list_of(THING, _without_first(gap, PREPOSITION, QUALITY)):
            return (), (THING, QUALITY) if gap[-1] == AND else (THING, QUALITY, *SMALL_WORDS - set(JOINTS))
        # The palate is high and narrow
        if (
            head[-1] == THING
            and set(tail) == {QUALITY}
            and _is_list_of(QUALITY, _without_first(gap, VERB, WITH))
        ):
            return (), (THING, QUALITY)
    if gap[0] in JOINTS:
        items = gap[:-1] if gap[-1] in (PREPOSITION, VERB) else gap
        # A high, narrow palate
        if set(head) == {QUALITY} and gap[-1] != VERB and _is_list_of(QUALITY, items[::-1]):
            return (THING, VERB), ()
        # Axillary and inguinal freckling
        if set(head) == {THING} and joints[-1] == AND and _is_list_of(THING, items[::-1]):
            return (QUALITY,), ()
    # Thin upper and lower lips
    if len(head) + len(tail) > 2 and set(tail) == {THING} and gap in (AND + THING, THING + AND):
        return (), ()
    return None


def _is_list_of(role: str, gap: Roles) -> bool:
    return gap[:1] == role and set(gap) <= {role, *JOINTS}


def _without_first(gap: Roles, *optional: str) -> Roles:
    for role in optional:
        gap = gap.removeprefix(role)
    return gap


def _longest_item(gap: Roles) -> int:
    longest = length = 0
    for role in gap:
        length = 0 if role in JOINTS else length + (role in (THING, QUALITY))
        longest = max(longest, length)
    return longest
