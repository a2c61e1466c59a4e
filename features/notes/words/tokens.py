"""What counts as a token: a word, a decimal number or a mark. A hyphen between two words is none."""

import re

from ranker.features.notes.words.stems import plain

LETTER = "0-9A-Za-zÀ-ÖØ-öø-ɏΆ-ϿЀ-ӿḀ-ỿﬀ-ﬆ"  # spelt out, which is faster than a class of Unicode
# No group is possessive: Python before 3.11.5 matches those wrongly.
TOKEN = re.compile(rf"(?=[^ ])([{LETTER}]++(?:\.(?<=[0-9]\.)[0-9][{LETTER}]*+)*|[^\s-]|(?<!\w)-|-(?!\w))")


def plain_phrase(phrase: str) -> str:
    """Return the plain forms of a phrase's tokens, parted by spaces."""
    return " ".join(map(plain, TOKEN.findall(phrase)))
