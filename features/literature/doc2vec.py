"""Multiscore's doc2vec subscore: the largest cosine between a text and any sentence linked to a gene.

gensim trains the model (distributed bag of words). Its own inference draws random numbers and changes the
model, so a text's vector is found here by descending the same loss with the noise words at their expected
counts. That needs only NumPy, and gives one answer in every process and thread.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from features.arrays import Array, Rows, Strings, indices

if TYPE_CHECKING:
    from features.literature.survey import GeneSentence

WORD = re.compile(r"[^\W\d_]{3,}")
STEM = 8  # letters
DIMENSIONS = 96
EPOCHS = 25
NEGATIVE = 5  # noise words for each real one
SAMPLE = 1e-3  # words more frequent than this count for less
NOISE_WORDS = 256
STEPS = 20
RATE = 0.5
SCALE = 127  # unit vectors are stored as bytes


@dataclass(frozen=True)
class SentenceVectors:
    words: Strings
    word_vectors: Array  # the model's output layer
    word_weights: Array  # the share of each word's uses that training keeps
    noise: Array  # words at even steps through the noise distribution
    # One entry a sentence.
    vectors: Array
    months: Array
    papers: Array  # 0 where it has no PMID
    gene_sentences: Rows  # a row for every gene

    @classmethod
    def train(cls, sentences: Sequence["GeneSentence"], gene_count: int, seed: int = 0) -> Self | None:
        """Return None where the sentences are too few to have two words in common."""
        from gensim.models.doc2vec import Doc2Vec, TaggedDocument

        corpus = [TaggedDocument(_words(sentence.text), [row]) for row, sentence in enumerate(sentences)]
        model = Doc2Vec(
            dm=0, vector_size=DIMENSIONS, negative=NEGATIVE, sample=SAMPLE, min_count=2, seed=seed, workers=1
        )
        if corpus:
            model.build_vocab(corpus)
        if len(model.wv) < 2:
            return None
        model.train(corpus, total_examples=len(corpus), epochs=EPOCHS)
        by_gene: list[list[int]] = [[] for _ in range(gene_count)]
        for row, sentence in enumerate(sentences):
            for gene in sentence.genes:
                by_gene[gene].append(row)
        steps = (np.arange(NOISE_WORDS) + 0.5) / NOISE_WORDS * model.cum_table[-1]
        return cls(
            words=Strings.of(model.wv.index_to_key),
            word_vectors=model.syn1neg.astype(np.float16),
            word_weights=(model.wv.expandos["sample_int"] / 2**32).astype(np.float32),
            noise=model.cum_table.searchsorted(steps).astype(np.int32),
            vectors=np.rint(SCALE * model.dv.get_normed_vectors()).astype(np.int8),
            months=indices(sentence.month for sentence in sentences),
            papers=indices(sentence.pmid for sentence in sentences),
            gene_sentences=Rows.from_lists(by_gene),
        )

    def similarities(self, text: str, genes: Array) -> Array:
        """Return each gene's largest cosine: 0 where it has no sentence, or the text no known word."""
        rows = self.gene_sentences.take(genes)
        best = np.zeros(len(genes), np.float32)
        if len(rows.items):
            # Whole numbers add up exactly, so the answer cannot depend on the other genes or on the BLAS.
            vector = np.rint(SCALE * self.vector(text)).astype(np.float32)
            few = len(rows.items) < len(self.vectors) / 4
            products = self._floats[rows.items] @ vector if few else (self._floats @ vector)[rows.items]
            linked = rows.lengths() > 0
            best[linked] = np.maximum.reduceat(products, rows.starts[:-1][linked]) / SCALE**2
        return best

    def vector(self, text: str) -> Array:
        """Return a text's unit vector, or zeros. The order of its words makes no difference."""
        known = indices(self._rows[word] for word in _words(text) if word in self._rows)
        vector = np.zeros(self.word_vectors.shape[1])
        if not len(known):
            return vector
        rows, counts = np.unique(known, return_counts=True)
        shares = counts * self.word_weights[rows]
        outputs = np.concatenate([self.word_vectors[rows], -self.word_vectors[self.noise]]).astype(float)
        weights = np.r_[shares / shares.sum(), np.full(len(self.noise), NEGATIVE / len(self.noise))]
        for _ in range(STEPS):
            surprise = weights / (1 + np.exp(outputs @ vector))
            vector += RATE * surprise @ outputs
        return vector / (np.linalg.norm(vector) or 1)

    def only(self, kept: Array) -> Self:
        """Unlink the other sentences from their genes. The word vectors stay as they were trained."""
        links = self.gene_sentences
        stays = kept[links.items]
        starts = np.r_[0, np.cumsum(stays)][links.starts].astype(np.int32)
        return replace(self, gene_sentences=Rows(starts, links.items[stays], links.weights[stays]))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def _floats(self) -> Array:
        return self.vectors.astype(np.float32)


def _words(text: str) -> list[str]:
    """Saved models hold these, so they must not follow the extractor's stems, which change with its rules."""
    return [word.removesuffix("s")[:STEM] for word in WORD.findall(text.lower())]
