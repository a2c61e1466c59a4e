"""Count the findings in a cohort's health records, by diagnosis and in everyone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from features.arrays import Array
from features.errors import InputError
from features.ontology import Ontology
from features.readers.mondo import disease_id
from features.readers.record_frequencies import EVERYONE, Count


def cohort_counts(patients: Iterable[tuple[str, Array]], ontology: Ontology, fewest: int) -> Iterator[Count]:
    """Count patients, each a diagnosis (or "") and findings. A finding counts towards its ancestors too.

    A count below `fewest` is left out, so that no row describes one person.
    """
    sizes = Counter[str]()
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for diagnosis, findings in patients:
        terms = ontology.closure(findings)
        for group in {EVERYONE, disease_id(diagnosis) or EVERYONE}:
            sizes[group] += 1
            counts[group].update(terms[ontology.is_phenotype[terms]].tolist())
    if all(max(counts[group].values(), default=0) < fewest for group in sizes.keys() - {EVERYONE}):
        raise InputError(
            f"No {fewest} patients share a diagnosis and a finding. Give each diagnosed case a 'disease', "
            "such as OMIM:154700, or lower --fewest."
        )
    for group in sorted(sizes):
        for term, count in sorted(counts[group].items()):
            if count >= fewest:
                yield Count(group, "", ontology.id(term), count, sizes[group])
