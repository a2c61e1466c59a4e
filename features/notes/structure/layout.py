"""Undo what a printer, a web page or a word processor did to a note, so that layout changes no finding."""

import html
import re
from collections.abc import Callable

from ranker.features.notes.structure.lines import line_repairs
from ranker.features.notes.structure.rewriting import Rewritten

SPELLINGS = (
    dict.fromkeys("’‘`´", "'")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u00a0\u2002\u2003\u2005\u2009\u200a\u202f", " ")
)
SPELLINGS |= dict.fromkeys("\r\v\x85\u2028\u2029", "\n") | {"İ": "I", "µ": "u", "μ": "u"}
SPELLINGS |= dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
# A soft hyphen that ends a line takes the line end with it. An accent may be stored apart from its letter.
RESPELT = re.compile(rf"\u00ad\r?\n[ \t]*|\r(?P<line_end>\n)|[{''.join(SPELLINGS)}\u0300-\u036f]")

BLOCKS = "p|div|h[1-6]|ul|ol|dl|dt|table|tbody|thead|section|article|blockquote|pre|hr|html|head|body|title"
INLINE = "b|i|u|em|strong|span|font|a|sup|sub|small|mark|img|meta|dd|o:p|content|paragraph"
# Only known tags, since "<3rd centile" and "<LLN, >ULN" are none.
MARKUP = re.compile(
    rf"""<(?P<closes>/)?(?P<tag>br|li|tr|td|th|{BLOCKS}|{INLINE})(?:\s+[\w-]+=[^<>]{{0,500}})?\s*/?>
       | <!--[^<>]{{0,2000}}--> | <!doctype[^<>]{{0,200}}> | <style[^<]{{0,20000}}</style>
       | (?P<entity>&(?:[a-z]{{2,8}}|\#\d{{2,5}}|\#x[\da-f]{{2,4}});)""",
    re.VERBOSE | re.IGNORECASE,
)
LINE_MARKS = re.compile(r"^(?:>[> ]*(?=[A-Za-z\n])|#{1,6} )", re.MULTILINE)  # an e-mail's quotes; headings
SPACES = re.compile(r"[ \t][ \t](?<=\S..)[ \t]*")
EMPHASIS = re.compile(r"\*\*+|__+")

PAGE_NUMBER = r"(?:page \d+(?: ?(?:of|/) ?\d+)?|- ?\d{1,3} ?-|\(?continued(?: overleaf| on next page)?\.*\)?)"
RUNNING_HEAD = r"[^\n\f]{0,80}\b(?:dob|d\.o\.b|mrn|nhs n|hospital n|confidential)[^\n\f]{0,80}"
FURNITURE = rf"[ \t=*-]{{0,80}}{PAGE_NUMBER}[ \t=*-]{{0,80}}|[^\n\f]{{0,80}}\bpage \d+ of \d+[^\n\f]{{0,80}}"
MAY_HAVE_PAGES = re.compile(r"[Pp]age \d|PAGE \d|\f|\n *- ?\d+ ?-|ontinued")
# A form feed or a page's number, with the blank lines, headers and footers around it.
PAGE_BREAK = re.compile(
    rf"""(?:\n\s{{0,80}}(?:(?:{RUNNING_HEAD})\s{{1,80}})?(?:{FURNITURE})(?=[\n\f])|\n{{0,9}}\f)
         (?:\s{{0,80}}(?:{FURNITURE}|{RUNNING_HEAD})(?=[\n\f])){{0,4}}\s*""".replace("\n         ", ""),
    re.IGNORECASE,
)


def plain_layout(text: str, is_word: Callable[[str], bool]) -> Rewritten:
    """Return the note as plain text in which every line end is meant. `is_word` knows the real words."""
    note = Rewritten(text)
    if "<" in text or "&" in text:
        note.substitute(MARKUP, _unmarked)
    if not note.text.isascii() or "\r" in text or "\v" in text:
        note.substitute(RESPELT, lambda found: found["line_end"] or SPELLINGS.get(found[0], ""))
    if "**" in text or "__" in text:
        note.substitute(EMPHASIS, lambda _: "")
    if "\n" in note.text or "\f" in text:
        if "#" in text or ">" in text:
            note.substitute(LINE_MARKS, lambda _: "")
        if MAY_HAVE_PAGES.search(note.text):
            note.substitute(PAGE_BREAK, lambda _: "\n")
        note.replace(line_repairs(note.text, is_word))
    if "  " in note.text or "\t" in note.text:
        note.substitute(SPACES, lambda found: "\t" if "\t" in found[0] or len(found[0]) > 2 else " ")
    return note


def _unmarked(found: re.Match[str]) -> str:
    if found["entity"]:
        character = html.unescape(found[0])
        return character if len(character) == 1 else " "
    match (found["tag"] or "").lower(), bool(found["closes"]):
        case "li", False:
            return "\n- "
        case "td" | "th", True:
            return "\t"
        case ("br", _) | ("tr", True):
            return "\n"
        case tag, _ if tag in BLOCKS.split("|") or re.fullmatch(r"h\d", tag):
            return "\n"
    return ""
