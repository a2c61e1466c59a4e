"""Every subscore by name. A subscore takes a comparison and genes, and returns a number a gene, higher for a better fit."""

from collections.abc import Callable
from functools import partial

from features.arrays import Array
from features.comparison import Comparison
from features.knowledge import CASES, G2P, HPOA, LITERATURE
from features.subscores.hrss import hrss
from features.subscores.jaccard import jaccard
from features.subscores.phrank import phrank
from features.subscores.resnik import resnik
from features.subscores.word2vec import word2vec

Subscore = Callable[[Comparison, Array], Array]

SUBSCORES: dict[str, Subscore] = {
    "posterior": lambda comparison, genes: comparison.fit.log_odds(genes),
    "prior": lambda comparison, genes: comparison.knowledge.posterior.prior[genes],
    **{
        f"{algorithm.__name__}_{source}": partial(algorithm, source=source)
        for algorithm in (jaccard, hrss, resnik, word2vec, phrank)
        for source in (HPOA, CASES, G2P, LITERATURE)
    },
}
