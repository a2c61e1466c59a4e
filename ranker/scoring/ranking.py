"""One patient's genes in order, with the numbers that put them there."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ranker.features.evidence.further import FurtherEvidence
from ranker.features.evidence.genotype.configurations import Configuration
from ranker.features.evidence.genotype.ratios import Genotypes
from ranker.features.evidence.naming import Naming
from ranker.features.inputs.case import Case
from ranker.features.knowledge.comparison import Comparison
from ranker.features.model.answer import cause_among
from ranker.features.model.calibration import Confidence
from ranker.features.model.ranks import rank_of
from ranker.features.model.stored import MODEL_METHOD, Model
from ranker.features.support.arrays import Array
from ranker.features.vocabulary.candidates import Candidates
from ranker.features.vocabulary.ledger import Entry
from ranker.scoring.selection import GeneOrigin, Selection

if TYPE_CHECKING:
    from ranker.features.notes import Mention


@dataclass(frozen=True)
class Ranking:
    model: Model
    method: str
    case: Case
    comparison: Comparison  # holds the patient and the knowledge
    mentions: "list[Mention]"
    selection: Selection
    ledger: list[Entry]
    unranked: Array  # the genes in alphabetical order
    genes: Array  # best first; ties in alphabetical order
    scores: Array
    diagnostic_yield: float
    further: FurtherEvidence | None  # what the scores hold besides the findings
    genotypes: Genotypes | None  # to show, even where they do not count
    naming: Naming
    phenotype_only: bool  # nothing that the genes' files say counts

    @property
    def candidates(self) -> Candidates | None:
        return self.selection.candidates

    @property
    def origin(self) -> GeneOrigin:
        return self.selection.origin

    @cached_property
    def confidence(self) -> Confidence | None:
        if self.method != MODEL_METHOD or not len(self.genes):
            return None
        further, calibration = self._unranked_points.sum(axis=0), self.model.calibration
        evidence = cause_among(
            self.comparison,
            calibration.known_cause,
            self.unranked,
            further,
            by_chance=self.origin is GeneOrigin.LIST,
        )
        genome_size = len(self.model.knowledge.genome)
        return calibration.confidence(self.scores, genome_size, evidence, self.diagnostic_yield)

    @property
    def subscore_names(self) -> tuple[str, ...]:
        if self.method != MODEL_METHOD:
            return (self.method,)
        return self.model.subscore_names

    def further_points(self, genes: Array) -> Array:
        """Return what each piece of further evidence (rows) adds to each of some genes."""
        return self._unranked_points[:, self.unranked.searchsorted(genes)]

    @cached_property
    def _unranked_points(self) -> Array:
        return (
            self.further.points(self.comparison.inference) if self.further else np.zeros((0, len(self.genes)))
        )

    def named_hypotheses(self, genes: Array) -> Array:
        return self.naming.hypotheses(self.comparison, genes, self.further)

    def named_diseases(self, genes: Array) -> Array:
        return self.model.knowledge.posterior.hypotheses.items[self.named_hypotheses(genes)]

    def configurations(self, genes: Array) -> list[Configuration | None]:
        """Return the variants that best explain each gene's named disease."""
        if not self.genotypes:
            return [None] * len(genes)
        pairs = self.genotypes.pairs
        firsts = pairs.firsts[pairs.genes.searchsorted(genes)]
        named = firsts + self.named_hypotheses(genes) - pairs.hypotheses[firsts]
        return list(map(self.genotypes.likeliest, named.tolist()))

    def rank_of(self, gene: int) -> int | None:
        return rank_of(gene, self.genes, self.scores)


def in_order(
    model: Model, method: str, comparison: Comparison, genes: Array, further: FurtherEvidence | None
) -> tuple[Array, Array]:
    """Score sorted genes, and return them best first with their scores."""
    return best_first(genes, model.scores(comparison, genes, method), comparison, further)


def best_first(
    genes: Array, scores: Array, comparison: Comparison, further: FurtherEvidence | None
) -> tuple[Array, Array]:
    """Add the further evidence to the scores of sorted genes, and put both in order."""
    if further:
        scores = scores + further.points(comparison.inference).sum(axis=0)
    # Ties stay as they stand. A stable sort is slow, unless a vectorised one has all but done its work.
    behind = (scores.max(initial=0) - scores).astype(np.float32).view(np.int32).astype(np.int64)
    order = np.sort(behind << 32 | np.arange(len(genes))) & 0xFFFFFFFF
    order = order.take((-scores.take(order)).argsort(kind="stable"))
    return genes.take(order), scores.take(order)
