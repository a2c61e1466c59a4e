"""Time an update from a local server, and a refresh: `python -m benchmarks.monthly_cycle DIR`.

DIR holds the publishers' files. They are served under their own names and compression, into an empty home.
"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.workloads import cost_of, ranker_command, write_lines
from tests.loopback import as_published, publisher


def main() -> None:
    with tempfile.TemporaryDirectory() as name, publisher(as_published(Path(sys.argv[1]))) as server:
        folder = Path(name)
        os.environ |= {"RANKER_HOME": f"{name}/home", "no_proxy": "127.0.0.1"}
        case = write_lines(
            folder / "ours.jsonl", [{"id": "p1", "hpo": ["HP:0001166"], "gene": "FBN1", "date": "2026-01"}]
        )
        steps = {
            "first update": ["data", "update", "--mirror", server.address],
            "update with nothing new": ["data", "update", "--mirror", server.address],
            "first use of the built-in model": ["score", case],
            "refresh after a new HPO release": ["model", "refresh"],
            "import of a solved case": ["data", "import", case],
            "refresh after that": ["model", "refresh"],
        }
        print("step\tCPU s\ts\tpeak MB")
        for step, arguments in steps.items():
            print(
                step,
                *(f"{figure:.0f}" for figure in cost_of(ranker_command(*arguments), folder)),
                sep="\t",
                flush=True,
            )


if __name__ == "__main__":
    main()
