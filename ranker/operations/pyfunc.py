"""A logged model as `mlflow.pyfunc` loads it: cases go in as a frame, and ranked genes come out as one."""

from collections.abc import Mapping
from itertools import starmap
from pathlib import Path
from typing import Any

import pandas as pd

from ranker.api import Ranker
from ranker.features.inputs.case import BrokenCase, Case
from ranker.features.inputs.cases.files import case_from_mapping
from ranker.features.inputs.cases.null_genes import nulls_as_empty_lists
from ranker.features.model.stored import MANIFEST
from ranker.features.support.errors import InputError
from ranker.training.tracking.artifacts import USUAL_TOP


class FrameRanker:
    def __init__(self, ranker: Ranker) -> None:
        self.ranker = ranker

    def predict(self, cases: Any, params: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """Rank each row's genes. The columns are a case's fields, and a row without an id takes its label."""
        top = (params or {}).get("top", USUAL_TOP)
        frame = pd.DataFrame([cases] if isinstance(cases, Mapping) else cases)
        rows = zip(frame.index, frame.to_dict("records"), strict=True)
        results = []
        for label, case in zip(frame.index, nulls_as_empty_lists(starmap(_case, rows)), strict=True):
            try:
                if isinstance(case, BrokenCase):
                    raise InputError(case.message)
                results.append(self.ranker.score(case, top=None if top == USUAL_TOP else top).to_frame())
            except InputError as error:
                raise InputError(f"Row {label}: {error}") from None
        return pd.concat(results, ignore_index=True) if results else pd.DataFrame()


def _case(label: Any, row: dict[str, Any]) -> Case | BrokenCase:
    fields = {name: None if pd.isna(value) is True else value for name, value in row.items()}
    try:
        return case_from_mapping(fields, str(label))
    except InputError as error:
        return BrokenCase(str(label), str(error))


def _load_pyfunc(path: str, model_config: Mapping[str, str]) -> FrameRanker:
    """MLflow calls this. A model that was kept from a remote server is looked for on this machine."""
    return FrameRanker(Ranker.load(path if Path(path, MANIFEST).exists() else model_config["model_id"]))
