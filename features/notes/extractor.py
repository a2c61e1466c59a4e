"""Text in, mentions out."""

import json
from functools import cache
from pathlib import Path
from typing import Any, Self

from features import limits, storage
from features.errors import InputError
from features.notes.abbreviations import abbreviated
from features.notes.grammar import Bond
from features.notes.lexicon import Lexicon, compiled_folder
from features.notes.matching import Matcher, choose
from features.notes.measurements import measured
from features.notes.mentions import Mention, Status
from features.notes.pipeline import load_pipeline
from features.notes.rules import rules
from features.notes.sentences import sentences
from features.notes.status import status_of
from features.notes.words import ABBREVIATED, Vocabulary
from features.ontology import Ontology


class Extractor:
    """Safe to share between threads. The same text always gives the same mentions."""

    def __init__(self, folder: Path, pipeline: str | None, nested: bool) -> None:
        from features.notes.spelling import Speller

        lexicon = storage.load(Lexicon, folder)
        tables = json.loads(lexicon.tables[0])
        self._settings, self.nested = (folder, pipeline, nested), nested
        speller = Speller(tables["named"], tables["defined"])
        self._abbreviations, self._terms = tables["abbreviations"], tables["terms"]
        self._vocabulary = Vocabulary(tables["cues"], tables["near"], speller, self._abbreviations)
        self._measured = frozenset(self._vocabulary.concepts_of(rules("measurements")["triggers"]))
        self._tokens = load_pipeline(self._vocabulary.word, pipeline)
        self._matcher = Matcher(lexicon)

    @classmethod
    def load(
        cls,
        ontology: Ontology,
        *,
        pipeline: str | None = None,
        nested: bool = False,
        embeddings: bool = False,
    ) -> Self:
        """`pipeline` names a spaCy model. `nested` also reports the names that lie inside longer ones."""
        return cls(compiled_folder(ontology), pipeline, nested)

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel to a worker as the lexicon's path, which each process opens once."""
        return _opened, self._settings

    def extract(self, text: str) -> list[Mention]:
        check_note(text)
        tokens = self._tokens(text)
        self._vocabulary.join(tokens.words, tokens.ends)
        mentions = []
        for sentence in sentences(text, tokens):
            senses: dict[str, list[int]] = {site: [] for site in sentence.sites}
            for place, word in enumerate(sentence.words):
                for sense in word.senses:
                    if sense in senses:
                        senses[sense].append(place)
                    else:
                        senses[sense] = [place]
            candidates = self._matcher.candidates(sentence, senses)
            if ABBREVIATED in senses:
                candidates += abbreviated(text, sentence, self._abbreviations, candidates)
            if not self._measured.isdisjoint(senses):
                candidates += measured(text, sentence, self._terms)
            if not candidates:
                continue
            matches = choose(candidates, self.nested)
            taken = {place for match in matches for place in match.places}
            cues = [place for place, word in enumerate(sentence.words) if word.cue and place not in taken]
            for match in matches:
                start, end = sentence.starts[match.places[0]], sentence.ends[match.places[-1]]
                status, cue = status_of(text, sentence, match.places, cues, taken)
                if match.bond is Bond.AMBIGUOUS and status is Status.PRESENT:
                    status, cue = Status.UNCERTAIN, text[start:end]
                mentions.append(
                    Mention(
                        start,
                        end,
                        text[start:end],
                        match.term,
                        status,
                        cue,
                        sentence.starts[0],
                        sentence.ends[-1],
                    )
                )
        return mentions


@cache
def _opened(*settings: Any) -> Extractor:
    return Extractor(*settings)


def check_note(text: str) -> None:
    limits.refuse_over(limits.TEXT_CHARACTERS, len(text), "Characters in the note", "Split it into several.")
    if "\0" in text:
        raise InputError("The note is binary data, not text. Save it as plain UTF-8 text.")
