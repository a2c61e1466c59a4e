import numpy as np
import pytest

from ranker.features.knowledge import reach
from ranker.features.knowledge.ancestry import Ancestry
from ranker.features.sources.similarity import Information
from ranker.features.sources.source import largest_under
from ranker.features.support.arrays import Rows

PROFILES = 200  # several words of bits, and the last is not full


@pytest.mark.parametrize(("count", "at_once"), [(1, 2**18), (12, 2**18), (150, 1)])
def test_the_most_telling_ancestor_and_its_weight_are_those_of_a_plain_search(
    hpo, monkeypatch, count, at_once
):
    monkeypatch.setattr(reach, "AT_ONCE", at_once)
    draw = np.random.default_rng(count)
    findings = draw.choice(np.flatnonzero(hpo.is_phenotype), 400, replace=False)
    profiles = [
        dict(zip(draw.choice(findings, size).tolist(), draw.random(size), strict=True))
        for size in draw.integers(8, size=PROFILES)
    ]
    under = largest_under(Rows.from_dicts(profiles), hpo)
    information = Information.from_counts(hpo, under.lengths())
    ancestry = Ancestry.of(findings[:count], hpo, information)
    columns = np.array([199, 0, 63, 64, 64, *draw.integers(PROFILES, size=40)])

    numbers, weights = reach.Reach(under, PROFILES).with_weights(ancestry, columns)

    assert numbers.any() and not numbers.all()
    for row, term in enumerate(ancestry.terms):
        own = [above for above in hpo.ancestors[term] if hpo.is_phenotype[above]]
        for place, column in enumerate(columns):
            if shared := [above for above in own if column in under[above]]:
                best = max(shared, key=information.order.item)
                assert ancestry.ancestors[numbers[row, place]] == best
                assert weights[row, place] == under.weights_of(best)[under[best] == column]
            else:
                assert numbers[row, place] == 0
