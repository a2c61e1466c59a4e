"""Choose among the names that overlap in a sentence."""

from ranker.features.notes.findings.grammar import Bond
from ranker.features.notes.findings.matching import Match
from ranker.features.notes.words.glossary import Word
from ranker.features.notes.words.roles import PREPOSITION, THING


def choose(candidates: list[Match], words: list[Word], nested: bool) -> list[Match]:
    """Keep the fullest reading of each stretch of words, and with `nested` the names inside it too."""
    firm: set[int] = set()  # the places of names of several words that stand tightly together
    whole: set[int] = set()  # and of names of one word
    for match in candidates:
        if not match.bond:
            (firm if len(match.places) > 1 else whole).update(match.places)
    kept: list[Match] = []
    covered: list[set[int]] = []
    for _, _, match in sorted([(-len(match.places), match.cost, match) for match in candidates]):
        places = set(match.places)
        if match.bond is not Bond.AMBIGUOUS and any(map(places.issubset, covered)):
            if not (nested and match.is_plain and places not in covered):
                continue
        elif match.bond and (places <= firm or _only_borrows_a_site(match, words, whole)):
            continue
        # One finding may be worded in two ways that overlap.
        for other in kept:
            if other.term == match.term and not places.isdisjoint(other.places):
                break
        else:
            kept.append(match)
        covered.append(places)
    return sorted(kept)


def _only_borrows_a_site(match: Match, words: list[Word], whole: set[int]) -> bool:
    """In "limb edema, tremor" the tremor is a finding already, and need not be the limb's."""
    first, last = match.places[0], match.places[-1]
    is_next_item = last in whole and words[last - 1].role != THING and words[first].role == THING
    return match.bond is Bond.SHARED and is_next_item and words[first + 1].role != PREPOSITION


def merged(named: list[Match], measured: list[Match]) -> list[Match]:
    """In "raised CK of 900" the name and the value are one mention."""
    matches = list(named)
    for match in sorted(measured):
        if not any(other.term == match.term and set(other.places) & set(match.places) for other in matches):
            matches.append(match)
    return sorted(matches)
