"""Reduce a word to its plain form (American, singular) and to its stem. HPO and notes get the same."""

import re
import unicodedata

PUNCTUATION = str.maketrans("’‘`´‐‑‒–—−", "''''------")
BRITISH = re.compile(
    r"ae(?=[a-z])|oe(?=[a-rt-z]|s[a-z])|(?<=..[mlibt])our|is(?=ed$|ation|ing$)|(?<=[tb])re(?=s?$)"
)
AMERICAN = {"ae": "e", "oe": "e", "our": "or", "is": "iz", "re": "er"}
PLURAL = re.compile(
    r"(?<=..)(?:ies|(?<=ss|sh|ch|us)es|(?<=x)es|(?<=[^a])oses|(?<=oma)ta|(?<=a)e|(?<![sui])s)$"
)
SINGULAR = {"ies": "y", "oses": "osis"}
# Endings that turn one idea into a noun, an adjective or an adverb. The longest that leaves a stem is cut.
ENDING = re.compile(
    r"(?<=.{4})(?:at(?:ed|ion|ing|e|ory)|iz(?:ed|ation)|ically|ical|ally|ously|ness|ment|ities|ity|ism|ening|ened"
    r"|ence|ency|ently|ent|ance|antly|ant|ion|ive|ous|ial|ium|al|ar|ia|ic|is|us|um|(?<![ap])ly|[aeiy])$"
    r"|(?<=.{3})(?:edly|ed|ing|e)$"
)
ROOTS = re.compile(r"(?<=...)(?:ot|plast|ret|lept|bil|omat|emat|ul|([bdgmnprtl])\1)$")
ROOT = {"ot": "os", "plast": "plas", "ret": "res", "lept": "leps", "bil": "bl", "omat": "om", "emat": "em"}


def plain(word: str) -> str:
    word = word.lower()
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word.translate(PUNCTUATION))
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if len(word) < 4:
        return word
    word = PLURAL.sub(lambda ending: SINGULAR.get(ending[0], ""), word)
    return BRITISH.sub(lambda letters: AMERICAN[letters[0]], word)


def stem(form: str) -> str:
    """Cut a plain form, so that "hypoplasia" and "hypoplastic" meet."""
    root = ENDING.sub("", form, count=1)
    return ROOTS.sub(lambda end: end[1] or ROOT.get(end[0], "l"), root, count=1)
