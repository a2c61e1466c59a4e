"""Text in, mentions out."""

import json
from typing import Self

from features.errors import InputError
from features.notes.lexicon import Lexicon
from features.notes.matching import Matcher, choose
from features.notes.mentions import Mention
from features.notes.pipeline import load_pipeline
from features.notes.sentences import sentences
from features.notes.status import status_of
from features.notes.words import Vocabulary
from features.ontology import Ontology

LONGEST_NOTE = 10_000_000  # characters


class Extractor:
    """Safe to share between threads. The same text always gives the same mentions."""

    def __init__(self, ontology: Ontology, pipeline: str | None, nested: bool) -> None:
        from features.notes.spelling import Speller

        lexicon = Lexicon.cached(ontology)
        tables = json.loads(lexicon.tables[0])
        self.ontology, self.pipeline, self.nested = ontology, pipeline, nested
        self._vocabulary = Vocabulary(
            tables["cues"], tables["near"], Speller(tables["named"], tables["defined"])
        )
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
        return cls(ontology, pipeline, nested)

    def extract(self, text: str) -> list[Mention]:
        check_note(text)
        tokens = self._tokens(text)
        self._vocabulary.join(tokens.words, tokens.ends)
        mentions = []
        for sentence in sentences(text, tokens):
            candidates = self._matcher.candidates(sentence)
            if not candidates:
                continue
            matches = choose(candidates, self.nested)
            taken = {place for match in matches for place in match.places}
            cues = [place for place, word in enumerate(sentence.words) if word.cue and place not in taken]
            for match in matches:
                start, end = sentence.starts[match.places[0]], sentence.ends[match.places[-1]]
                status, cue = status_of(text, sentence, match.places, cues, taken)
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


def check_note(text: str) -> None:
    if len(text) > LONGEST_NOTE:
        raise InputError(f"The note is longer than {LONGEST_NOTE:,} characters. Split it into several.")
    if "\0" in text:
        raise InputError("The note is binary data, not text. Save it as plain UTF-8 text.")
