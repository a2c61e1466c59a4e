"""PhenoSS (Chen et al.): the odds of a disease, from how often it and everyone else have each finding."""

import math

import numpy as np

from ranker.features.knowledge.ancestry import Ancestry
from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.sources.diagnoses import RECORDS
from ranker.features.sources.source import HPOA
from ranker.features.subscores.copula import log_joint
from ranker.features.support.arrays import Array, Rows

# Where a disease's frequencies come from, in order of preference.
MODES = {HPOA: (HPOA,), RECORDS: (RECORDS,), "hpoa_first": (HPOA, RECORDS), "records_first": (RECORDS, HPOA)}
IC, MEDIAN, BASELINE = BACKGROUNDS = ("ic", "median", "baseline")
# Each method's mode and background. Health records alone bring a background of their own.
VARIANTS = {
    f"phenoss_{mode}_{background}".removesuffix(f"_{IC}"): (mode, background)
    for mode in MODES
    for background in BACKGROUNDS
    if mode != RECORDS or background == IC
}
BASELINE_FREQUENCY = 0.01
CHANCE_SHARE = 0.5  # of a finding's background frequency, which any disease has for unrelated reasons
NEAR_MISS = 0.3  # chosen on laboratories' training cases
COMMONEST = 0.95  # no finding is so sure that its absence rules a disease out


def phenoss(comparison: Comparison, genes: Array, source: str, background: str = IC) -> Array:
    """Return the log-odds of each gene's best disease. A gene with none counts as explaining nothing."""
    diagnoses = comparison.knowledge.diagnoses

    def of_genes() -> tuple[Rows, Array, Array]:
        own = diagnoses.by_gene.take_as_indices(np.minimum(genes, len(diagnoses.by_gene) - 1))
        is_wanted = np.zeros(len(diagnoses), bool)
        is_wanted[own.items] = True
        (wanted,) = is_wanted.nonzero()
        return own, wanted, wanted.searchsorted(own.items)

    own, wanted, places = comparison.kept(("diagnoses", genes.dtype, genes.tobytes()), of_genes)
    odds, unrelated = _odds(comparison, source, background, wanted)
    best = own.reduce(np.maximum, odds[places])
    best[np.isinf(best) | (own.lengths() == 0)] = unrelated
    return best


def disease_log_odds(comparison: Comparison, mode: str = HPOA, background: str = IC) -> Array:
    """Return each diagnosis's log-odds, or minus infinity for one that the mode's sources do not describe."""
    return _odds(comparison, mode, background, np.arange(len(comparison.knowledge.diagnoses)))[0]


def log_odds(frequencies: Array, background: Array, excluded: int, prior: float) -> Array:
    """Return each disease's log-odds. `frequencies` is terms by diseases, the excluded terms last."""
    background = np.minimum(background, COMMONEST)[:, None]
    chance = CHANCE_SHARE * background
    with_it = frequencies.clip(chance, COMMONEST)
    without = ((background - prior * with_it) / (1 - prior)).clip(chance, COMMONEST)
    if_with, if_without = log_joint(np.concatenate([with_it.T, without.T]), excluded).reshape(2, -1)
    return math.log(prior / (1 - prior)) + if_with - if_without


def nearest_frequencies(
    knowledge: Knowledge, name: str, ancestry: Ancestry, profiles: Array
) -> tuple[Array, Array]:
    """Return how often each of some distinct profiles (columns) has each term, and whether it states that.

    A term that a profile lacks takes the frequency of the profile's Resnik-nearest term, with a `discount`,
    or 0 where it has nothing like it, or is stated not to have the term or an ancestor.
    """
    terms = ancestry.terms
    nearest, frequencies = knowledge.profile_reach[name].with_weights(ancestry, profiles)
    discounts = discount(knowledge.information.content.take(terms)[:, None] - ancestry.content)
    discounts[:, 0] = 0
    frequencies *= discounts.take(nearest + np.arange(0, discounts.size, discounts.shape[1])[:, None])
    is_stated = nearest == ancestry.numbers.max(axis=0, initial=1)[:, None]

    source = knowledge.diagnoses.records if name == RECORDS else knowledge.sources[name]
    deniers = source.deniers.take_as_indices(ancestry.above.items)
    column_of = np.full(len(source.terms), -1, np.int32)
    column_of[profiles] = np.arange(len(profiles))
    columns = column_of.take(deniers.items)
    if len(hits := np.flatnonzero(columns >= 0)):
        denied = ancestry.above.owners().repeat(deniers.lengths())[hits], columns[hits]
        frequencies[denied] *= is_stated[denied]
    return frequencies, is_stated


def discount(lost: Array) -> Array:
    """Return what a match keeps when the common ancestor says `lost` nats less than the patient's term.

    exp(-lost) is the share of the diseases under that ancestor that have the term itself.
    """
    return np.exp(np.minimum(-lost, 0)) * np.maximum(lost <= 0, np.float32(NEAR_MISS))


def _odds(comparison: Comparison, mode: str, background: str, wanted: Array) -> tuple[Array, float]:
    """Return the log-odds of the wanted diagnoses, and those of one that explains nothing."""
    knowledge, patient = comparison.knowledge, comparison.patient
    terms = np.concatenate([patient.observed, patient.excluded])
    described = knowledge.diagnoses.described_by(MODES[mode])
    is_described = described[wanted]
    # The last column belongs to no diagnosis, and stays empty.
    columns = np.concatenate([wanted[is_described], [len(knowledge.diagnoses)]])
    frequencies = comparison.by_term(
        ("frequencies", mode, columns.tobytes()),
        terms,
        lambda new: _frequencies(knowledge, MODES[mode], comparison.ancestry(new), columns),
    )
    backgrounds = _backgrounds(knowledge, MODES[mode], background, terms)
    found = log_odds(
        frequencies, backgrounds, len(patient.excluded), 1 / max(2, int(np.count_nonzero(described)))
    )
    odds = np.full(len(wanted), -np.inf)
    odds[is_described] = found[:-1]
    return odds, found[-1]


def _frequencies(
    knowledge: Knowledge, sources: tuple[str, ...], ancestry: Ancestry, diagnoses: Array
) -> Array:
    """A stated frequency beats one that is guessed from a nearby term; then the earlier source wins."""
    own = knowledge.diagnoses.profiles[sources[0]].take_as_indices(diagnoses)
    of_profiles, is_stated = nearest_frequencies(knowledge, sources[0], ancestry, own.items)
    found = own.largest(of_profiles)
    if not sources[1:]:
        return found
    others = knowledge.diagnoses.profiles[sources[1]].take_as_indices(diagnoses)
    second, is_stated_there = map(
        others.largest, nearest_frequencies(knowledge, sources[1], ancestry, others.items)
    )
    return np.where(own.largest(is_stated) | (~is_stated_there & (found > 0)), found, second)


def _backgrounds(knowledge: Knowledge, sources: tuple[str, ...], setting: str, terms: Array) -> Array:
    """Return how common each term is without the disease, from the first source that has the term."""
    curated = np.exp(-knowledge.information.content[terms])
    if setting == IC and RECORDS not in sources:
        return curated
    under = knowledge.sources[HPOA].profiles_under
    is_annotated = under.starts[terms + 1] > under.starts[terms]
    if setting == BASELINE:
        curated[:] = BASELINE_FREQUENCY
    if setting == MEDIAN:
        for row in np.flatnonzero(is_annotated).tolist():
            curated[row] = np.median(under.weights_of(terms[row]))
    recorded = knowledge.diagnoses.record_background[terms] * (RECORDS in sources)
    prefers_records = (sources[0] == RECORDS) | ~is_annotated
    return np.where(prefers_records & (recorded > 0), recorded, curated)
