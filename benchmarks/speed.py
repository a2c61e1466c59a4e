"""Time ranker beside its peers, and each feature through each interface at two sizes of input.

    python -m benchmarks.speed [peers] [FEATURE]... [--model M] [--referrals FILE]

Each time is CPU time. Commands include their start-up; Python and HTTP are timed once the model is loaded.
No case is timed in a process that has met it before. `vcf` needs bcftools and bgzip.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from benchmarks.service_load import Service, post, running_service
from benchmarks.speed_peers import beside_peers
from benchmarks.vcf import commands_for, trio_files
from benchmarks.workloads import cost_of, fresh, invented_cases, invented_notes, ranker_command, write_lines
from ranker import Ranker
from ranker.cohorts import cluster_cohort, read_cohort, screen_cohort
from ranker.features.support.home import cache_home
from ranker.report import html_report

# Each feature's small input, in cases, notes or variants.
SMALL = {
    "score": 100,
    "explain": 10,
    "report": 10,
    "page": 50,  # from an edit to the ranking. Fewer would last only a few ticks of the service's CPU clock
    "advice": 10,  # the request that follows it
    "vcf": 10_000,
    "extract": 100,
    "import": 1000,
    "update": 100,  # with so many new solved cases
    "train": 100,
    "evaluate": 20,
    "cluster": 100,
    "screen": 150,
    "diff": 30,
}
ENDPOINTS = {
    "score": "/v1/score",
    "explain": "/v1/score?explain=true",
    "report": "/v1/report",
    "extract": "/v1/extract",
    "page": "/page/ranking",
    "advice": "/page/ranking",
}
PAGE = ("page", "advice")
COHORT_GENES = 10

Records = list[dict[str, Any]]
Timings = Iterator[tuple[str, float, float | None]]  # the interface, its seconds, and its peak megabytes


def records_for(feature: str, ranker: Ranker, count: int) -> Records:
    knowledge = ranker.model.knowledge
    if feature == "extract":
        return list(invented_notes(knowledge, count))
    if feature in ("cluster", "screen"):
        return list(invented_cases(knowledge, count, listed=False, among=COHORT_GENES))
    return list(invented_cases(knowledge, count, seed=list(SMALL).index(feature)))


def through_cli(feature: str, model: Path, records: Records, folder: Path) -> tuple[float, float]:
    path = write_lines(folder / "input.jsonl", records)
    # What stores things works in a home of its own, with the caches that are already there.
    home = folder / "home"
    home.mkdir()
    (home / "cache").symlink_to(cache_home())
    if feature == "update":
        (folder / "new").mkdir()
        path = path.rename(folder / "new" / path.name)
    run = partial(cost_of, folder=folder, RANKER_HOME=str(home))
    if feature == "diff":
        run(ranker_command("data", "import", path))
        run(ranker_command("model", "refresh", "--output", "newer"))
    with_model = ("--model", model)
    cost = run(
        ranker_command(
            *{
                "score": ("score", path, "--format", "tsv", *with_model),
                "explain": ("score", path, "--format", "jsonl", "--explain", *with_model),
                "report": ("score", path, "--format", "html", *with_model),
                "extract": ("extract", path, "--format", "jsonl", *with_model),
                "import": ("data", "import", path),
                "update": ("update", "--from", path.parent),
                "train": ("train", "--cases", path, "--jobs", 1),
                "evaluate": ("evaluate", path, *with_model),
                "cluster": ("cluster", path, "--output", "out", *with_model),
                "screen": ("screen", path, "--gene", records[0].get("gene"), "--output", "out", *with_model),
                "diff": ("model", "diff", path, "--old", "built-in", "--new", "newer"),
            }[feature]
        )
    )
    return cost.cpu, cost.megabytes


def through_python(
    feature: str, ranker: Ranker, records: Records, folder: Path
) -> Callable[[], object] | None:
    path = folder / "input.jsonl"
    return {
        "score": lambda: [ranker.score(case).genes[0] for case in records],
        "explain": lambda: [ranker.score(case, explain=True).genes[0] for case in records],
        "report": lambda: "".join(html_report(ranker.score(case, explain=True) for case in records)),
        "extract": lambda: [len(ranker.extractor.extract(note["text"])) for note in records],
        "cluster": lambda: cluster_cohort(read_cohort(path, ranker)),
        "screen": lambda: screen_cohort(read_cohort(path, ranker), records[0]["gene"]),
    }.get(feature)


def seconds_of(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def through_http(feature: str, records: Records, service: Service) -> None:
    with service.connect() as connection:
        for record in records:
            if feature in PAGE:
                record = {"case": record, "advice": feature == "advice"}
            body = {"text": record["text"]} if feature == "extract" else record
            post(connection, ENDPOINTS[feature], json.dumps(body).encode())


def timings(feature: str, ranker: Ranker, count: int, service: Service) -> Timings:
    records = records_for(feature, ranker, count)
    with tempfile.TemporaryDirectory() as folder:
        if feature not in PAGE:
            yield "CLI", *through_cli(feature, ranker.model.folder.absolute(), records, Path(folder))
        if work := through_python(feature, fresh(ranker), records, Path(folder)):
            yield "Python", seconds_of(work), None
    if feature in ENDPOINTS:
        yield "HTTP", seconds_of(partial(through_http, feature, records, service), service.cpu_seconds), None


def vcf_timings(_: str, loaded: Ranker, variants: int, service: Service) -> Timings:
    ranker = fresh(loaded)
    with tempfile.TemporaryDirectory() as folder:
        case, vcf, ped = files = trio_files(Path(folder), variants)
        commands = commands_for(*files)
        ours = ranker_command(*commands.pop("ranker score")[1:], "--model", ranker.model.folder.absolute())
        for name, command in {"CLI": ours, **commands}.items():
            cost = min(cost_of(command, Path(folder)) for _ in range(3))
            yield name, cost.cpu, cost.megabytes
        record = json.loads(case.read_bytes())
        yield "Python", seconds_of(lambda: ranker.score(record, vcf, ped=ped, top=20)), None
        form = {
            field: (path.name, path.read_bytes())
            for field, path in zip(("case", "genes", "ped"), files, strict=True)
        }
    with httpx.Client(base_url=f"http://127.0.0.1:{service.port}", timeout=120, trust_env=False) as client:
        upload = partial(client.post, "/v1/score?top=20", files=form)
        yield "HTTP", seconds_of(lambda: upload().raise_for_status(), service.cpu_seconds), None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"peers, {', '.join(SMALL)}; all by default")
    parser.add_argument("--model")
    parser.add_argument("--referrals", type=Path, help="real cases, to rank as one batch beside hpo3")
    options = parser.parse_args()
    ranker, parts = Ranker.load(options.model), options.parts or ["peers", *SMALL]
    if "peers" in parts:
        beside_peers(ranker, options.referrals)
    print("| Feature | Through | Input | Small, s | Ten times, s | Ratio | Peak MB |", flush=True)
    with running_service(options.model) as service:
        for feature in (part for part in parts if part != "peers"):
            list(timings(feature, ranker, 1, service) if feature in ENDPOINTS else ())  # loads what it needs
            timed = vcf_timings if feature == "vcf" else timings
            small, large = (
                list(timed(feature, ranker, SMALL[feature] * times, service)) for times in (1, 10)
            )
            for (through, few, _), (_, many, peak) in zip(small, large, strict=True):
                cells = (f"{few:.2f}", f"{many:.2f}", f"{many / few:.1f}", f"{peak:.0f}" if peak else "")
                print(f"| {feature} | {through} | {SMALL[feature]} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
