"""Does the work grow no faster than the cases? Both run the `ranker` command on invented patients.

    python benchmarks/scale.py scoring [--cases 100000] [--jobs N]
    python benchmarks/scale.py training [--times 10]

Training reads the imported data. The further cases are the imported ones, each with a changed finding and a
family of its own.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from features.source import HPOA
from ranker.libraries import local_library
from ranker.models import load_model

TERMS, GENES = 15, 173


def measured(*arguments: object, folder: Path) -> tuple[float, float, float]:
    """Run ranker, and return its CPU seconds, its seconds, and its largest process's peak megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "ranker", *map(str, arguments)]
    environment = os.environ | {"MLFLOW_TRACKING_URI": f"sqlite:///{folder}/mlflow.db"}
    # A child's peak starts at its parent's size, so a small process stands between the two.
    watcher = (
        "import resource, subprocess, sys\n"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN)\n"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    cpu, peak = subprocess.check_output(
        [sys.executable, "-c", watcher, *command], cwd=folder, env=environment
    ).split()
    return float(cpu), time.perf_counter() - start, int(peak) / 1024


def write(path: Path, cases: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(case) + "\n" for case in cases)
    return path


def unsolved(count: int) -> Iterator[dict[str, Any]]:
    knowledge, draw = load_model().knowledge, np.random.default_rng(0)
    diseases, known = knowledge.sources[HPOA].terms, np.flatnonzero(knowledge.known)
    described, symbols = np.flatnonzero(diseases.lengths() >= TERMS), list(knowledge.genes.symbols)
    for number in range(count):
        terms = draw.choice(diseases[draw.choice(described)], TERMS, replace=False)
        genes = [symbols[gene] for gene in draw.choice(known, GENES, replace=False)]
        yield {"id": f"p{number}", "hpo": list(map(knowledge.ontology.id, terms)), "candidates": genes}


def more_solved(times: int) -> Iterator[dict[str, Any]]:
    library, draw = local_library(), np.random.default_rng(0)
    findings = library.case_profiles.term
    for copy in range(1, times):
        for number, solved in enumerate(library.cases):
            terms = [*draw.permutation(solved.patient.observed)[1:], draw.choice(findings)]
            gene = library.genes.symbols[solved.gene]
            yield {"id": f"{copy}-{number}", "hpo": list(map(library.ontology.id, terms)), "gene": gene}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=("scoring", "training"))
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    print("cases\tCPU s\ts\tpeak MB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.task == "scoring":
            sizes = (options.cases // 100, options.cases // 10, options.cases)
            runs = (
                (f"{n:,}", ["score", write(folder / "c.jsonl", unsolved(n)), "--format", "tsv", "--top", 10])
                for n in sizes
            )
        else:
            train, more = (
                ["train", "--output", "model"],
                write(folder / "c.jsonl", more_solved(options.times)),
            )
            runs = (run for run in [("today's", train), (f"x {options.times}", [*train, "--cases", more])])
        for label, arguments in runs:
            figures = measured(*arguments, "--jobs", options.jobs, folder=folder)
            print(label, *(f"{figure:.0f}" for figure in figures), sep="\t", flush=True)


if __name__ == "__main__":
    main()
