"""The models that there are: in MLflow, promoted, and built in."""

from datetime import datetime

from features.errors import InputError
from ranker.models import BUILT_IN
from training.mlflow_store import connect, store_exists
from training.model import read_manifest
from training.promoted import models_home, promoted_folder, promotions
from training.registry import ID_TAG, model_runs, versions

COLUMNS = ("", "model", "run", "version", "made", "HPO", "all@10", "list@10", "promoted")


def model_rows() -> tuple[list[list[str]], list[str]]:
    """Return a header and a row a model, newest first, and any warnings. A star marks the one in use."""
    warnings = []
    try:
        models = _logged() if store_exists() else {}
    except InputError as error:
        models, warnings = {}, [str(error)]
    for entry in promotions():
        if (folder := models_home() / entry["folder"]).exists():
            row = models.setdefault(entry["id"], {"model": entry["id"]})
            row["promoted"] = f"{entry['promoted']}, {entry['evidence']}"
            try:
                manifest = read_manifest(folder)
                row |= {"made": row.get("made", manifest.created), "HPO": manifest.releases.get("hpo", "")}
            except InputError as error:
                warnings.append(str(error))
    models[BUILT_IN] = {"model": BUILT_IN}
    in_use = promoted_folder()
    models.setdefault(name := in_use.name if in_use else BUILT_IN, {"model": name})[""] = "*"
    newest_first = sorted(models.values(), key=lambda row: row.get("made", ""), reverse=True)
    return [list(COLUMNS), *([row.get(column, "") for column in COLUMNS] for row in newest_first)], warnings


def _logged() -> dict[str, dict[str, str]]:
    models = {}
    with connect() as client:
        version_of = versions(client)
        for run in reversed(model_runs(client)):
            id, metrics = run.data.tags.get(ID_TAG, run.info.run_id), run.data.metrics
            models[id] = {
                "model": id,
                "run": run.info.run_name,
                "version": version_of.get(id, ""),
                "made": datetime.fromtimestamp(run.info.start_time / 1000).isoformat(" ", "minutes"),
                "HPO": run.data.params.get("release/hpo", ""),
            }
            for protocol in ("all", "list"):
                if (recall := metrics.get(f"{protocol}/recall_at_10")) is not None:
                    models[id][f"{protocol}@10"] = f"{recall:.1f}"
    return models
