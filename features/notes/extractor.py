"""Text in, mentions out: first the note's structure, then its mentions, then what it asserts of each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Self

import orjson

from ranker.features.notes.assertion.status import NO_TERM, Assertions, Pregnancy
from ranker.features.notes.assertion.suspicion import suspicion
from ranker.features.notes.assertion.verdict import Verdict
from ranker.features.notes.findings.diagnoses import DiagnosisNames, Named
from ranker.features.notes.findings.finder import Finder
from ranker.features.notes.findings.grammar import Bond
from ranker.features.notes.findings.lexicon import Lexicon, compiled_folder
from ranker.features.notes.findings.matching import Match
from ranker.features.notes.mentions import DiagnosisMention, Mention, Note, Status
from ranker.features.notes.structure.asides import drop_asides
from ranker.features.notes.structure.layout import plain_layout
from ranker.features.notes.structure.patient import Described
from ranker.features.notes.structure.rewriting import Rewritten
from ranker.features.notes.structure.sentences import Sentence, sentences
from ranker.features.notes.structure.spacy_model import load_spacy_model
from ranker.features.notes.words.glossary import Glossary
from ranker.features.notes.words.spelling import Speller
from ranker.features.notes.words.vocabulary import Vocabulary
from ranker.features.support import limits, storage
from ranker.features.support.errors import InputError
from ranker.features.support.parallel import chunked
from ranker.features.vocabulary.ontology import Ontology

MOST_MENTIONS = 400_000  # in one note, which bounds memory; real text at the size limit has a quarter of that
# Sentences that go through each step together. A step runs faster while it stays in the processor's cache.
PASSAGE = 50
SPLIT_IT = "Split it into several."


class Extractor:
    """Safe to share between threads. The same text always gives the same mentions."""

    def __init__(self, folder: Path, pipeline: str | None, nested: bool) -> None:
        self._settings, self.nested = (folder, pipeline, nested), nested
        lexicon = storage.load(Lexicon, folder)
        tables = orjson.loads(lexicon.tables[0])
        self._speller = Speller([*tables["known"], *tables["real"]], tables["long_forms"])
        glossary = Glossary(**tables["glossary"])
        self._vocabulary = Vocabulary(glossary, self._speller, tables["abbreviations"], tables["known"])
        self._finder = Finder(lexicon, tables, self._vocabulary, nested)
        self._pregnancy = Pregnancy(frozenset(tables["maternal"]), frozenset(tables["fetal"]))
        self._model = load_spacy_model(pipeline)

    @classmethod
    def load(cls, ontology: Ontology, *, pipeline: str | None = None, nested: bool = False) -> Self:
        """`pipeline` names a spaCy model. `nested` also reports the names that lie inside longer ones."""
        return cls(compiled_folder(ontology), pipeline, nested)

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel to a worker as the lexicon's path, which each process opens once."""
        return _opened, self._settings

    def extract(self, text: str) -> list[Mention]:
        return self.read(text).mentions

    def read(self, text: str, names: DiagnosisNames | None = None, *, age: str = "", sex: str = "") -> Note:
        """Find the findings, and given their `names` the diagnoses. Age and sex choose laboratory ranges."""
        plain = self._plain(text)
        patient = Described(plain.text, age, sex)
        note, assertions = Note([], []), Assertions(patient, self._pregnancy)
        for passage in self._passages(plain.text):
            settings = [assertions.enter(sentence) for sentence in passage]
            found = self._finder.matches(passage, patient)
            for sentence, setting, matches in zip(passage, settings, found, strict=True):
                if matches:
                    verdicts = _agreeing(sentence, matches, assertions.judge(sentence, setting, matches))
                    note.mentions.extend(_mentions(plain, sentence, matches, verdicts))
                if names and (named := _beyond_findings(names.in_sentence(sentence), matches)):
                    spans = [Match(own.places, NO_TERM) for own in named]
                    verdicts = assertions.judge(sentence, setting, spans + matches)
                    note.diagnoses.extend(_diagnoses(plain, sentence, named, verdicts))
            limits.refuse_over(
                MOST_MENTIONS, len(note.mentions) + len(note.diagnoses), "Mentions in the note", SPLIT_IT
            )
        return note

    def status_at(self, text: str, start: int, end: int) -> tuple[Status, str]:
        """Return the status and cue of a span as it is worded: "heart size is normal" is affirmed."""
        plain = self._plain(text)
        patient = Described(plain.text)
        assertions = Assertions(patient, self._pregnancy)
        for sentence in chain.from_iterable(self._passages(plain.text)):
            setting = assertions.enter(sentence)
            spans = enumerate(map(plain.origin, sentence.starts, sentence.ends))
            if places := tuple(place for place, (first, last) in spans if first < end and last > start):
                for place in places:
                    sentence.words[place] = replace(sentence.words[place], denies=False)
                (others,) = self._finder.matches([sentence], patient)
                verdict = assertions.judge(sentence, setting, [Match(places, NO_TERM), *others])[0]
                return verdict.status, _cue(plain, verdict)
        return Status.PRESENT, ""

    def _plain(self, text: str) -> Rewritten:
        limits.refuse_over(limits.TEXT_CHARACTERS, len(text), "Characters in the note", SPLIT_IT)
        if "\0" in text:
            raise InputError("The note is binary data, not text. Save it as plain text.")
        plain = plain_layout(text, self._speller.knows)
        drop_asides(plain)
        return plain

    def _passages(self, text: str) -> Iterator[list[Sentence]]:
        ends = self._model.sentence_ends(text) if self._model else None
        return chunked(sentences(text, self._vocabulary, ends), PASSAGE)


def _beyond_findings(named: list[Named], matches: list[Match]) -> list[Named]:
    """Many diagnoses are named for a finding, such as microcephaly, which must not count twice."""
    findings = [range(match.places[0], match.places[-1] + 1) for match in matches]
    return [
        own for own in named if not any(own.places[0] in span and own.places[-1] in span for span in findings)
    ]


def _agreeing(sentence: Sentence, matches: list[Match], verdicts: list[Verdict]) -> list[Verdict]:
    """An id shares the status of the words beside it, and an ambiguous abbreviation is uncertain."""
    for number, match in enumerate(matches):
        if match.bond is Bond.AMBIGUOUS and verdicts[number].status in (Status.PRESENT, Status.EXCLUDED):
            verdicts[number] = Verdict(Status.UNCERTAIN, sentence.span(match.places[0]))
        elif number and "hp" in sentence.senses:
            earlier, first = matches[number - 1], match.places[0]
            is_id = sentence.form(first) == "hp" or sentence.form(earlier.places[0]) == "hp"
            is_beside = earlier.places[-1] == first - 2 and sentence.form(first - 1) in "(["
            if is_id and (is_beside or (earlier.term == match.term and first - earlier.places[-1] <= 2)):
                pair = verdicts[number - 1 : number + 1]
                verdicts[number - 1 : number + 1] = [pair[pair[0].status is Status.PRESENT]] * 2
    return verdicts


def _mentions(
    plain: Rewritten, sentence: Sentence, matches: list[Match], verdicts: list[Verdict]
) -> Iterator[Mention]:
    starts, ends, text = sentence.starts, sentence.ends, plain.original
    opening, closing = plain.origin(starts[0], ends[-1])
    for match, verdict in zip(matches, verdicts, strict=True):
        start, end = plain.origin(starts[match.places[0]], ends[match.places[-1]])
        yield Mention(
            start, end, text[start:end], match.term, verdict.status, _cue(plain, verdict), opening, closing
        )


def _diagnoses(
    plain: Rewritten, sentence: Sentence, named: list[Named], verdicts: list[Verdict]
) -> Iterator[DiagnosisMention]:
    starts, ends, text = sentence.starts, sentence.ends, plain.original
    whole = plain.origin(starts[0], ends[-1])
    for (places, diagnoses), as_a_finding in zip(named, verdicts, strict=False):
        start, end = plain.origin(starts[places[0]], ends[places[-1]])
        verdict, counts = suspicion(sentence, places[-1], as_a_finding)
        yield DiagnosisMention(
            start, end, text[start:end], diagnoses, verdict.status, counts, _cue(plain, verdict), *whole
        )


def _cue(plain: Rewritten, verdict: Verdict) -> str:
    return plain.original[slice(*plain.origin(*verdict.cue))] if verdict.cue[1] else ""


@cache
def _opened(*settings: Any) -> Extractor:
    return Extractor(*settings)
