"""Turn a ranking's arrays into rows."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ranker.features.evidence.genotype.phrases import genotype_phrase
from ranker.features.inputs.variants.variant import PatientVariants
from ranker.features.model.predictors import shown_subscores
from ranker.features.model.stored import MODEL_METHOD
from ranker.features.support.arrays import Array
from ranker.scoring.labels import inheritance_of, labels_of
from ranker.scoring.ranking import Ranking
from ranker.scoring.rows import RankedGene, Standing
from ranker.scoring.shown_variants import ShownVariant

STANDINGS = np.array([Standing.NO_KNOWLEDGE, Standing.RANKED], object)  # by whether the gene is known


def gene_rows(ranking: Ranking, top: int) -> list[RankedGene]:
    """Return the leading genes, or all for 0, and then every name that could not be resolved."""
    unresolved = ranking.candidates.unresolved if ranking.candidates else []
    return [
        *rows_at(ranking, slice(top or None)),
        *(RankedGene("", entry.given, Standing(entry.fate)) for entry in unresolved),
    ]


def rows_at(ranking: Ranking, places: Array | slice) -> list[RankedGene]:
    knowledge, candidates, confidence = ranking.model.knowledge, ranking.candidates, ranking.confidence
    genes, scores = ranking.genes[places], ranking.scores[places]
    shown, hypotheses = len(genes), ranking.named_hypotheses(genes)
    ranks = (-ranking.scores).searchsorted(-scores, "right")
    symbols = knowledge.genes.symbols.take(genes)
    given = symbols
    if candidates and candidates.changed:
        spellings = dict(zip(candidates.genes.tolist(), candidates.given, strict=True))
        given = [spellings[gene] for gene in genes.tolist()]
    is_model = ranking.method == MODEL_METHOD
    subscores = (
        shown_subscores(ranking.comparison, genes, ranking.subscore_names) if is_model else scores[:, None]
    )
    columns = (
        symbols,
        given,
        STANDINGS.take(knowledge.known[genes]).tolist(),
        knowledge.genes.hgnc_ids.take(genes),
        ranks.tolist(),
        (1 - (ranks - 1) / len(ranking.genes)).tolist(),
        scores.tolist(),
        confidence.probabilities[places].tolist() if confidence else [None] * shown,
        confidence.shortlisted[places].tolist() if confidence else [False] * shown,
        *knowledge.posterior.diseases.named(knowledge.posterior.hypotheses.items[hypotheses]),
        zip(*subscores.T.tolist(), strict=True) if subscores.shape[1] else [()] * shown,
        inheritance_of(knowledge, hypotheses),
        labels_of(ranking, genes, hypotheses),
        *_genotype_columns(ranking, genes, hypotheses),
    )
    return list(map(partial(tuple.__new__, RankedGene), zip(*columns, strict=True)))


def _genotype_columns(ranking: Ranking, genes: Array, hypotheses: Array) -> Iterable[tuple[Any, ...]]:
    if not (ranking.case.variants and len(genes)):
        return [(blank,) * len(genes) for blank in ("", (), "")]
    return zip(*_genotypes(ranking, ranking.case.variants, genes, hypotheses), strict=True)


def _genotypes(
    ranking: Ranking, patient: PatientVariants, genes: Array, hypotheses: Array
) -> Iterator[tuple[str, tuple[ShownVariant, ...], str]]:
    """Yield each gene's phrase, its variants, and the earlier gene whose structural variant it shares."""
    links, symbols = ranking.model.knowledge.links, ranking.model.knowledge.genes.symbols.take(genes)
    modes, mechanisms = links.modes[hypotheses].tolist(), links.mechanism[hypotheses].tolist()
    events: dict[object, str] = {}
    for gene, symbol, likeliest, *link in zip(
        genes.tolist(), symbols, ranking.configurations(genes), modes, mechanisms, strict=True
    ):
        own = ranking.selection.variants[gene]
        leading = [allele.variant for allele in likeliest.alleles] if likeliest else []
        variants = [
            *leading,
            *(variant for variant in own.variants if variant not in leading),
        ] or own.examples
        first = symbol
        if len(leading) == 1 and leading[0].event:
            first = events.setdefault((*leading[0][:4], leading[0].event), symbol)
        phrase = genotype_phrase(likeliest, own, symbol, patient, *link)
        yield phrase, tuple(map(ShownVariant.of, variants)), "" if first == symbol else first
