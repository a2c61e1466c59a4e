"""Put a note's findings into the ledger, each with its sentence and cue, whether it was used or not."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ranker.features.inputs.findings import BY_HAND, IN_THE_NOTE
from ranker.features.notes.mentions import DiagnosisMention, Mention, Status
from ranker.features.support import limits
from ranker.features.vocabulary.ledger import Entry, Fate
from ranker.features.vocabulary.ontology import Ontology

AROUND = 150  # characters of a long sentence, on either side of the mention
HPO_ID = re.compile(r"\bHP:\d{7}\b")
WHY = {
    Status.PRESENT: "the note has it as present",
    Status.EXCLUDED: "the note denies it",
    Status.UNCERTAIN: "the note is not sure of it",
    Status.RELATIVE: "the note tells it of someone else",
    Status.MENTIONED: "the note only speaks of it",
}


def with_note(
    ledger: Sequence[Entry],
    text: str,
    mentions: Sequence[Mention],
    ontology: Ontology,
) -> list[Entry]:
    """Quote the note in the entries that came from it, and add one for each finding that has none."""
    by_term: dict[int, dict[Status, Mention]] = {}
    for mention in mentions:
        by_term.setdefault(mention.term, {}).setdefault(mention.status, mention)
    limits.refuse_over(limits.TERMS, len(by_term), "Terms in the note", "Give each patient a note.")
    entries, listed = [], set()
    for entry in ledger:
        term = ontology.term(entry.resolved) if entry.kind in ("observed", "excluded") else None
        if term in by_term and entry.cue == BY_HAND:
            mention = next(iter(by_term[term].values()))
            reason = f"{entry.reason}; {WHY[mention.status]}"
            entry = replace(entry, reason=reason, sentence=sentence_of(mention, text))
        elif term in by_term and entry.cue == IN_THE_NOTE:
            mention = by_term[term][Status.PRESENT if entry.kind == "observed" else Status.EXCLUDED]
            entry = replace(entry, sentence=sentence_of(mention, text), cue=one_line(mention.cue))
        else:
            term = None
        listed.add(term)
        entries.append(entry)
    given = {entry.resolved: entry.kind for entry in ledger if entry.fate in (Fate.USED, Fate.REMAPPED)}
    for term, own in by_term.items():
        if term not in listed:
            mention = next(iter(own.values()))
            id, label, why = ontology.id(term), ontology.labels[term], WHY[mention.status]
            if id in given:
                why += f", but it counts, as it was given as {given[id]}"
            elif mention.status is Status.EXCLUDED:
                why += ", but tells of a kind of it elsewhere"
            sentence, cue = sentence_of(mention, text), one_line(mention.cue)
            entries.append(Entry("observed", label, Fate.SET_ASIDE, id, why, (), sentence, cue))
    return entries + _unread_ids(text, ontology)


def _unread_ids(text: str, ontology: Ontology) -> list[Entry]:
    ids = list(dict.fromkeys(HPO_ID.findall(text)))
    limits.refuse_over(limits.TERMS, len(ids), "Terms in the note", "Give each patient a note.")
    entries = []
    for id in ids:
        if (term := ontology.carried_forward.get(id)) is None:
            reason = f"in the note, but not in HPO {ontology.release}. `ranker update` gets a newer release"
            entries.append(Entry("observed", id, Fate.UNKNOWN, "", reason))
        elif not ontology.is_phenotype[term]:
            reason = f"{ontology.labels[term]} is not a specific abnormal finding, so it is not compared"
            entries.append(Entry("observed", id, Fate.SET_ASIDE, ontology.id(term), reason))
    return entries


def sentence_of(mention: Mention | DiagnosisMention, text: str) -> str:
    start = max(mention.sentence_start, mention.start - AROUND)
    end = min(mention.sentence_end, mention.end + AROUND)
    return (
        "…" * (start > mention.sentence_start)
        + one_line(text[start:end])
        + "…" * (end < mention.sentence_end)
    )


def one_line(text: str) -> str:
    return " ".join(text.split())
