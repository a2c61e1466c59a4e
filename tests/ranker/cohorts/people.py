"""Invented patients of the clinic's diseases."""

import numpy as np

from tests.invented import json_lines
from tests.ranker.clinic import DISEASES, DOMINANT, RECESSIVE

SYNDROMES = {
    gene: [id for id in DISEASES[gene][1] if id not in (DOMINANT, RECESSIVE)]
    for gene in ("LONG1", "FIT1", "CYST1")
}
# Fever, cough, headache, vomiting, fatigue, jaundice, asthma and constipation.
EVERYDAY = [f"HP:{number:07d}" for number in (1945, 12735, 2315, 2013, 12378, 952, 2099, 2019)]


def patients(seed=0, **counts):
    """Each has up to three of their gene's findings, and one everyday one."""
    random = np.random.default_rng(seed)
    return [
        {
            "id": f"{gene}-{number}",
            "hpo": [
                *SYNDROMES[gene][:3],
                str(random.choice(EVERYDAY)),
            ],
            "gene": gene,
        }
        for gene, count in counts.items()
        for number in range(count)
    ]


def undiagnosed(cases):
    return [{"id": case["id"], "hpo": case["hpo"]} for case in cases]


def written(path, cases):
    path.write_text(json_lines(cases))
    return path


def table(path):
    header, *rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]
