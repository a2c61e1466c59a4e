"""A fold's cases beside a sample of their rivals, laid out to be scored quickly under any parameters.

Each case has two choice sets: all genes, and its list. Both draw on one row of `WIDTH` genes, of which the
first is the cause. The scores are those of `Inference`, for all the cases at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.knowledge import Embeddings, Knowledge
from ranker.features.knowledge.library import Library
from ranker.features.posterior import Parameters
from ranker.features.posterior.ingredients import Ingredients
from ranker.features.posterior.pools import Pool
from ranker.features.posterior.terms import Terms
from ranker.features.sources.solved_cases import SolvedCase
from ranker.features.support.arrays import Array, Rows, indices
from ranker.training.fitting.folds import Fold
from ranker.training.fitting.lists import case_list

# The rivals, in the posterior's order, are cut at these ranks, and so many are drawn from each stretch.
GENOME_STRATA = ((7, 7), (40, 5), (200, 5), (1000, 4), (None, 3))
LIST_STRATA = ((5, 5), (25, 4), (None, 3))
WIDTH = 1 + sum(count for _, count in (*GENOME_STRATA, *LIST_STRATA))
DISEASE, RELATED = "disease", "related"


class Crossing(NamedTuple):
    """Some profiles, each beside each term of its case: a cell for every such pair, a profile's in a run."""

    starts: Array  # each profile's first cell
    terms: Array  # each cell's term
    profiles: Array  # each cell's profile

    @classmethod
    def of(cls, profiles: Array, cases: Array, terms_of_cases: Rows) -> Self:
        cells = terms_of_cases.take(cases)
        return cls(cells.starts[:-1], cells.items, profiles.repeat(cells.lengths()))


@dataclass(frozen=True)
class Mixer:
    """Where each cell finds, in a table of ratios, the entries of its term's ancestors."""

    starts: Array  # a row a cell
    ancestors: Array  # places in `Terms.ancestors.items`
    entries: Array  # places in the table

    @classmethod
    def of(cls, table: Rows, width: int, crossing: Crossing, ancestors: Rows) -> Self:
        """`ancestors` holds, for each term, the table's row of each ancestor."""
        places = np.full((len(table), width), -1, np.int32)
        places[table.owners(), table.items] = np.arange(len(table.items))
        above = replace(ancestors, weights=np.arange(len(ancestors.items), dtype=np.int32)).take(
            crossing.terms
        )
        entries = places[above.items, crossing.profiles.repeat(above.lengths())]
        found = entries >= 0
        return cls(
            np.append([0], found.cumsum())[above.starts].astype(np.int32),
            above.weights[found],
            entries[found],
        )

    def matrix(self, shares: Array, entries: int) -> Any:
        from scipy.sparse import csr_array

        return csr_array(
            (shares.take(self.ancestors), self.entries, self.starts), (len(self.starts) - 1, entries)
        )


@dataclass(frozen=True)
class ChoiceSets:
    cases: Sequence[SolvedCase]
    genes: Array  # a row a case
    offsets: Array  # by case, choice set and gene: the log of how many rivals it stands for, and any discount
    ingredients: Ingredients  # with only the rows of the cases' terms
    terms: Terms
    hypotheses: Rows  # for each of `genes`, row by row: its places among all the hypotheses
    of_diseases: Crossing  # a profile for each of `hypotheses`
    gene_cells: Array  # for each of those cells: that of its gene and term
    mixers: dict[str, Mixer]
    _latest: dict[Any, tuple[Any, Any]] = field(default_factory=dict)

    def scores(self, parameters: Parameters) -> Array:
        """Return the posterior's log-odds of `genes`, up to a constant."""
        ingredients, own, cells = self.ingredients, self.hypotheses, self.of_diseases
        of_genes = parameters.related * self._mixed(RELATED, parameters) + parameters.noise
        for name in ingredients.gene_pools:
            of_genes += self._mixed(name, parameters)
        ratios = of_genes.take(self.gene_cells) + self._mixed(DISEASE, parameters)
        weights = self.terms.weights(parameters.term_weight)
        weights = self._remembered("weights", parameters.term_weight, lambda: weights.take(cells.terms))
        joint = np.add.reduceat(np.log(ratios, out=ratios) * weights, cells.starts).astype(float)
        totals = self._remembered(
            "totals", parameters.term_weight, lambda: np.add.reduceat(weights, cells.starts)
        )
        joint -= totals * np.log(ingredients.total_weights(parameters)).take(own.items)
        joint += ingredients.hypotheses.log_probabilities(parameters).take(own.items)
        likelihoods = np.log(np.add.reduceat(np.exp(joint), own.starts[:-1]))
        return (likelihoods + ingredients.figures.log_prior(parameters)).reshape(self.genes.shape)

    def _mixed(self, name: str, parameters: Parameters) -> Array:
        """Return each cell's ratio from one pool."""
        pools, back_off = (
            self.ingredients.gene_pools | {DISEASE: self.ingredients.disease_pool},
            parameters.back_off,
        )
        shape = None if name == RELATED else parameters.shape(name)

        def mix() -> Array:
            table = pools[name].ratios(shape).weights if shape else self.ingredients.related.ravel()
            matrix = self._remembered(
                (name, "matrix"),
                back_off,
                lambda: self.mixers[name].matrix(self.terms.shares(back_off), len(table)),
            )
            return matrix @ table

        return self._remembered(name, (shape, back_off), mix)

    def _remembered(self, name: Any, key: Any, compute: Any) -> Any:
        """A fit moves one parameter at a time, so most parts are as they were."""
        if name not in self._latest or self._latest[name][0] != key:
            self._latest[name] = key, compute()
        return self._latest[name][1]


def choice_sets_of(library: Library, seed: int, folds: list[Fold]) -> list[ChoiceSets | None]:
    return [_choice_sets(library, fold, seed) for fold in folds]


def _choice_sets(library: Library, fold: Fold, seed: int) -> ChoiceSets | None:
    compiled = library.compiled(before=fold.before, held_out=fold.held_out)
    knowledge = library.assembled(compiled, Embeddings(), fold.parameters)
    ingredients, discounts = compiled.ingredients, fold.listings.log_ratios(knowledge)
    # Nothing can be learned of a gene with no knowledge.
    cases = [solved for solved in fold.cases if knowledge.known[solved.gene]]
    if not cases:
        return None
    genes, offsets = map(
        np.array, zip(*(_sample(solved, knowledge, discounts, seed) for solved in cases), strict=True)
    )

    observed = [solved.patient.observed for solved in cases]
    terms = Terms.joined([Terms.of(own, library.ontology, ingredients.content) for own in observed])
    terms_of_cases = replace(Rows.from_lists(observed), items=np.arange(len(terms.counts), dtype=np.int32))
    slots, case_of_gene = library.slots[genes.ravel()], np.arange(len(cases)).repeat(WIDTH)
    diseases = ingredients.hypotheses.diseases
    hypotheses = replace(diseases, items=np.arange(len(diseases.items), dtype=np.int32)).take(slots)
    of_genes = Crossing.of(slots, case_of_gene, terms_of_cases)
    of_diseases = Crossing.of(
        diseases.items[hypotheses.items], case_of_gene[hypotheses.owners()], terms_of_cases
    )
    shifts = of_genes.starts[hypotheses.owners()] - of_diseases.starts
    cells = np.arange(len(of_diseases.terms))

    used, rows = np.unique(terms.ancestors.items, return_inverse=True)
    ancestors = replace(terms.ancestors, items=rows)
    pools = {name: pool.take(used) for name, pool in ingredients.gene_pools.items()}
    disease_pool = ingredients.disease_pool.take(used)

    def mixer(pool: Pool, crossing: Crossing) -> Mixer:
        return Mixer.of(pool.under, len(pool.sizes), crossing, ancestors)

    # The table of related findings is dense, so only the columns of the sampled genes are kept.
    sampled, is_common = np.unique(slots), np.isin(used, ingredients.common_terms)
    related = ingredients.related[np.ix_(ingredients.common_terms.searchsorted(used[is_common]), sampled)]
    starts = np.append([0], is_common.cumsum()) * len(sampled)
    related_table = Rows(starts, np.tile(sampled, len(related)), related.ravel())
    mixers = {name: mixer(pool, of_genes) for name, pool in pools.items()}
    mixers[DISEASE] = mixer(disease_pool, of_diseases)
    mixers[RELATED] = Mixer.of(related_table, len(diseases), of_genes, ancestors)
    figures = ingredients.figures.take(genes.ravel())
    return ChoiceSets(
        cases=cases,
        genes=genes,
        offsets=offsets,
        ingredients=replace(
            ingredients, figures=figures, gene_pools=pools, disease_pool=disease_pool, related=related
        ),
        terms=terms,
        hypotheses=hypotheses,
        of_diseases=of_diseases,
        gene_cells=cells + shifts.repeat(np.diff(of_diseases.starts, append=len(cells))),
        mixers=mixers,
    )


def _sample(solved: SolvedCase, knowledge: Knowledge, discounts: Array, seed: int) -> tuple[Array, Array]:
    """Return the case's row of genes, and its offsets in both choice sets."""
    inference = Comparison(knowledge, replace(solved.patient, excluded=indices(()))).inference
    random, everyone = np.random.default_rng([seed, solved.fingerprint]), np.flatnonzero(knowledge.known)
    choice_sets = (everyone, np.zeros(len(everyone))), case_list(solved, knowledge, discounts, seed)
    genes, offsets, column = np.full(WIDTH, solved.gene), np.full((2, WIDTH), -np.inf), 1
    for row, (ranked_genes, added), strata in zip(
        offsets, choice_sets, (GENOME_STRATA, LIST_STRATA), strict=True
    ):
        ranked = (-inference.log_odds(ranked_genes) - added).argsort()
        row[0] = added[ranked_genes == solved.gene][0]
        stretches = np.split(ranked[ranked_genes[ranked] != solved.gene], [end for end, _ in strata if end])
        for stretch, (_, count) in zip(stretches, strata, strict=True):
            drawn = random.choice(stretch, min(count, len(stretch)), replace=False)
            columns = slice(column, column := column + len(drawn))
            genes[columns] = ranked_genes[drawn]
            row[columns] = added[drawn] + np.log(max(1, len(stretch) / count))
    return genes, offsets
