"""PPAR (Gnanaolivu et al.): rank any gene by where it lies in a knowledge graph."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from features.arrays import Array, Rows
from features.graph.edges import Biology, gene_term_links, knowledge_graph
from features.graph.fastrp import fastrp
from features.graph.links import MOST_LINKS, NON_LINKS_A_LINK, LinkPredictor, link_examples
from features.ontology import Ontology
from features.source import HPOA, Source

if TYPE_CHECKING:  # the knowledge holds a Ppar, so this module cannot import it
    from features.comparison import Comparison

DIMENSIONS = 256  # the paper has 1,024, which takes four times the time and space
YARDSTICK_GENES = 1000
SOFTMAX_TERMS = 2000


@dataclass(frozen=True)
class Ppar:
    rows: Array  # each gene's row below; row 0 stands for the genes that have no edge
    gene_vectors: Array
    softmax_sums: Array  # by row: the sum over the linked terms of exp(cosine)
    term_vectors: Array
    term_shares: Array  # the share of the linked genes that each term has, and at least one gene's
    predictor: LinkPredictor
    yardstick: Array  # a fixed sample of the genome, over which sd(M) is taken

    @classmethod
    def build(
        cls,
        ontology: Ontology,
        protein_coding: Array,
        source: Source,
        slots: Array,
        biology: Biology,
        seed: int,
        dimensions: int = DIMENSIONS,
    ) -> Self:
        """Learn from HPO's annotations, which are the `source`, and whatever biology there is."""
        draw = np.random.default_rng(seed)
        vectors = fastrp(knowledge_graph(ontology, source, slots, biology), dimensions, seed)
        genes, terms = vectors[: len(slots)], vectors[len(slots) : len(slots) + len(ontology)]
        links = gene_term_links(source, slots)
        pairs, linked = link_examples(links, MOST_LINKS, NON_LINKS_A_LINK, seed)
        predictor = LinkPredictor.fit(genes[pairs[:, 0]], terms[pairs[:, 1]], linked, seed)

        placed = genes.any(axis=1)
        genes = np.vstack([np.zeros(dimensions, np.float32), genes[placed]])
        counts = np.bincount(links[:, 1], minlength=len(ontology))
        # A cosine lies between -1 and 1, so a sample of the terms gives the sum to about 1%.
        sampled = terms[draw.permutation(np.flatnonzero(counts))[:SOFTMAX_TERMS]]
        means = [np.exp(part @ sampled.T).mean(axis=1) for part in np.array_split(genes, 20)]
        return cls(
            rows=(placed.cumsum() * placed).astype(np.int32),
            gene_vectors=genes.astype(np.float16),
            softmax_sums=(np.concatenate(means) * np.count_nonzero(counts)).astype(np.float32),
            term_vectors=terms.astype(np.float16),
            term_shares=(np.maximum(counts, 1) / len(np.unique(links[:, 0]))).astype(np.float32),
            predictor=predictor,
            yardstick=np.sort(draw.permutation(np.flatnonzero(protein_coding))[:YARDSTICK_GENES]),
        )

    def scores(self, comparison: "Comparison", genes: Array) -> Array:
        """Return M + S · sd(M)."""
        best = self.best_link(comparison, np.concatenate([genes, self.yardstick]))
        return best[: len(genes)] + self.parent_score(comparison, genes) * best[len(genes) :].std()

    def best_link(self, comparison: "Comparison", genes: Array) -> Array:
        """Return M: each gene's strongest predicted link to the patient, rare terms counting most."""
        observed, rows = comparison.patient.observed, self.rows[genes]
        vectors, terms = (
            self.gene_vectors[rows].astype(np.float32),
            self.term_vectors[observed].astype(np.float32),
        )
        links = (
            np.exp(vectors @ terms.T)
            * self.predictor.probabilities(vectors, terms)
            / self.term_shares[observed]
        )
        return links.max(axis=1) / self.softmax_sums[rows] * (rows > 0)

    def parent_score(self, comparison: "Comparison", genes: Array) -> Array:
        """Return S: how many of the patient's terms HPO gives each gene, times how rare they are."""
        is_observed = np.zeros(len(self.term_shares), bool)
        is_observed[comparison.patient.observed] = True

        def score(terms: Rows) -> Array:
            hits = np.flatnonzero(is_observed.take(terms.items))
            owners = terms.starts.searchsorted(hits, "right") - 1
            rarity = np.bincount(owners, 1 - self.term_shares[terms.items[hits]], len(terms))
            return np.bincount(owners, minlength=len(terms)) * rarity

        return comparison.by_gene(comparison.knowledge.sources[HPOA].gene_terms, genes, score)
