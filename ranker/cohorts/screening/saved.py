"""A screen that can be kept: one .npz file of plain arrays, with a JSON record among them.

It holds how much every HPO term counts as each feature, so it gives the same scores under any later model.
"""

import json
import os
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np

from ranker.cohorts.output import SCREEN
from ranker.cohorts.screening.classifiers import Kernel, Linear
from ranker.cohorts.screening.fitting import Scorer
from ranker.features.model.trees import Trees
from ranker.features.support.arrays import Array, Rows
from ranker.features.support.errors import InputError
from ranker.features.support.files import open_bytes, open_zip
from ranker.features.vocabulary.ontology import Ontology

FORMAT = 1
KINDS = {"linear": Linear, "kernel": Kernel, "trees": Trees}


@dataclass(frozen=True)
class Screen:
    numbers: Array  # the digits of each HPO id that it knows
    table: Array  # a row for each of those, and a column a feature
    scorer: Scorer
    metrics: dict[str, Any]  # its gene, settings and held-out figures

    def save(self, path: str | Path) -> None:
        classifier = self.scorer.classifier
        record = {
            "format": FORMAT,
            "classifier": next(name for name, kind in KINDS.items() if isinstance(classifier, kind)),
            "threshold": self.scorer.threshold,
            "spread": self.scorer.spread,
            "metrics": self.metrics,
        }
        arrays = {f"classifier.{name}": array for name, array in asdict(classifier).items()}
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            np.savez_compressed(
                file, record=json.dumps(record), numbers=self.numbers, table=self.table, **arrays
            )

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a screen's file, or the folder of results that holds it."""
        path = Path(path, SCREEN) if Path(path).is_dir() else Path(path)
        with open_bytes(path) as stream, open_zip(stream, str(path)) as archive:
            try:
                arrays = {
                    name.removesuffix(".npy"): np.lib.format.read_array(
                        archive.open(name), allow_pickle=False
                    )
                    for name in archive.namelist()
                }
                record = json.loads(str(arrays["record"]))
                if is_known := record["format"] <= FORMAT:
                    parts = {name.split(".")[1]: array for name, array in arrays.items() if "." in name}
                    scorer = Scorer(
                        KINDS[record["classifier"]](**parts), record["threshold"], record["spread"]
                    )
                    screen = cls(arrays["numbers"], arrays["table"], scorer, record["metrics"])
            except (ValueError, KeyError, TypeError, BadZipFile, zlib.error):
                raise InputError(
                    f"{path} is damaged, or is not a screen. `ranker screen --gene` makes one."
                ) from None
        if not is_known:
            raise InputError(f"{path} has format {record['format']}, from a newer ranker. Upgrade ranker.")
        return screen

    def table_for(self, ontology: Ontology, terms: Array) -> tuple[Array, Array]:
        """Return a row for each of the terms, and say which are newer than the screen.

        A term also counts as those since merged into it. A newer one counts as its nearest known ancestors.
        """
        rows: list[list[int]] = [[] for _ in range(len(ontology))]
        for row, number in enumerate(self.numbers.tolist()):
            if (term := ontology.carried_forward.get(f"HP:{number:07d}")) is not None:
                rows[term].append(row)
        known = Rows.from_lists(rows)
        is_new = known.lengths() == 0
        table = np.zeros((len(terms), self.table.shape[1]), np.float32)
        for place, term in enumerate(terms.tolist()):
            above = ontology.ancestors[term]
            nearest = (
                ontology.most_specific(above[~is_new[above]].tolist()) if is_new[term] else np.array([term])
            )
            table[place] = self.table[known.take(nearest).items].max(axis=0, initial=0)
        return table, is_new[terms]
