"""Load `ranker serve` on loopback: `python benchmarks/service_load.py [--requests N] [--clients N]`.

Each request ranks 173 genes for 15 terms and returns every row. The clients share the machine's cores.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException

import numpy as np
import psutil

from features.source import HPOA
from ranker.models import load_model

TERMS, GENES = 15, 173
CASES = 1000
STAGES = 5  # memory is read after each
WARM_UP = 200


def invented_cases(model: str | None) -> list[bytes]:
    """Give each patient findings of one disease, and candidates that all have known findings."""
    knowledge, draw = load_model(model).knowledge, np.random.default_rng(0)
    ontology, diseases, known = (
        knowledge.ontology,
        knowledge.sources[HPOA].terms,
        np.flatnonzero(knowledge.known),
    )
    cases = []
    while len(cases) < CASES:
        terms = ontology.most_specific(diseases[draw.integers(len(diseases))].tolist())
        if len(terms) >= TERMS:
            hpo = [ontology.id(term) for term in draw.choice(terms, TERMS, replace=False)]
            genes = [knowledge.genes.symbols[gene] for gene in draw.choice(known, GENES, replace=False)]
            cases.append(json.dumps({"hpo": hpo, "candidates": genes}).encode())
    return cases


def ask(port: int, bodies: list[bytes]) -> list[float]:
    """Return the seconds that each request took, or NaN for one that failed."""
    connection, seconds = HTTPConnection("127.0.0.1", port, timeout=60), []
    for body in bodies:
        start = time.perf_counter()
        try:
            connection.request("POST", "/v1/score", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            good = response.read().count(b'"rank":') == GENES and response.status == 200
        except (OSError, HTTPException):
            connection.close()
            good = False
        seconds.append(time.perf_counter() - start if good else np.nan)
    connection.close()
    return seconds


def load(port: int, cases: list[bytes], requests: int, clients: int) -> list[float]:
    bodies = [cases[number % len(cases)] for number in range(requests)]
    with ThreadPoolExecutor(clients) as pool:
        each = pool.map(lambda client: ask(port, bodies[client::clients]), range(clients))
        return [second for seconds in each for second in seconds]


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def measure(server: psutil.Process, port: int, cases: list[bytes], requests: int, clients: int) -> None:
    load(port, cases, WARM_UP, clients)
    seconds, megabytes = [], []
    processes = [server, *server.children(recursive=True)]
    busy, start = cpu_seconds(processes), time.perf_counter()
    for _ in range(STAGES):
        seconds += load(port, cases, requests // STAGES, clients)
        megabytes.append(sum(process.memory_info().rss for process in processes) / 2**20)
    elapsed, busy = time.perf_counter() - start, cpu_seconds(processes) - busy
    median, slow = 1000 * np.nanpercentile(seconds, [50, 99])
    print(f"{len(seconds):,} requests from {clients} clients, {np.isnan(seconds).sum()} errors")
    print(f"{len(seconds) / elapsed:.0f} a second; median {median:.0f} ms; p99 {slow:.0f} ms")
    print(f"The service's CPU time: {1000 * busy / len(seconds):.1f} ms a request")
    print(f"Its resident memory after each fifth: {', '.join(f'{size:.1f}' for size in megabytes)} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=50_000)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--model")
    options = parser.parse_args()
    cases = invented_cases(options.model)
    command = [sys.executable, "-m", "ranker", "serve", "--port", "0"]
    command += ["--model", options.model] if options.model else []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            for line in server.stderr:
                if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    measure(
                        psutil.Process(server.pid), int(address[1]), cases, options.requests, options.clients
                    )
                    return
                print(line, end="", file=sys.stderr)
            sys.exit("The service did not start.")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
