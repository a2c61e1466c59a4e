"""Measure extraction in characters a CPU second, beside FastHPOCR in an environment of its own.

    python -m benchmarks.extraction_speed NOTES.jsonl... [--peer]

Both tools load their index before the clock starts. Their first pass over a file meets most words for the
first time; later passes show the pace of a long batch.
"""

import argparse
import gc
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.peers import peer_python, run_peer
from ranker.features.notes import Extractor
from ranker.features.sources.bundled_hpo import bundled_hpo_folder
from ranker.features.support.files import open_text
from ranker.features.support.home import cached_folder
from ranker.features.vocabulary.obo import read_ontology

PASSES = 4
# Its own way of grouping words takes many minutes. This gives the same index in seconds.
PEER_INDEX = """
import collections, json, sys
from FastHPOCR.IndexHPO import IndexHPO
index, groups = IndexHPO(*json.load(sys.stdin)), collections.defaultdict(list)
def group(id, clusters):
    if not groups:
        for word, cluster in clusters.items():
            groups[cluster].append(word)
    return list(groups[id])
index.crIndexKB.compileClusterList = group
index.index()
print("null")
"""
PEER_PASSES = f"""
import json, sys, time
from FastHPOCR.HPOAnnotator import HPOAnnotator
index, texts = json.load(sys.stdin)
annotator, seconds = HPOAnnotator(index), []
for _ in range({PASSES}):
    start = time.process_time()
    for text in texts:
        annotator.annotate(text)
    seconds.append(time.process_time() - start)
print(json.dumps(seconds))
"""


def timed(extractor: Extractor, texts: list[str]) -> float:
    gc.collect()  # the peer has a process of its own, with no earlier work to clear away
    start = time.process_time()
    for text in texts:
        extractor.extract(text)
    return time.process_time() - start


def peer_passes(texts: list[str]) -> list[float]:
    python = peer_python("fasthpocr", "FastHPOCR==0.1.4", "pronto", "tqdm")
    ontology = str(bundled_hpo_folder() / "hp.obo")
    folder = cached_folder(
        "fasthpocr-index", lambda draft: run_peer(python, PEER_INDEX, [ontology, str(draft)])
    )
    return run_peer(python, PEER_PASSES, [str(folder / "hp.index"), texts])


def command_seconds(text: str) -> float:
    """Return the CPU time of ranking one note in a new process, once the caches are there."""
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder) / "case.json"
        case.write_text(json.dumps({"text": text}), encoding="utf-8")
        used = []
        for _ in range(3):
            subprocess.run([sys.executable, "-m", "ranker", "score", case], check=True, capture_output=True)
            used.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
    return min(used[2] - used[1], used[1] - used[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("notes", type=Path, nargs="+")
    parser.add_argument("--peer", action="store_true", help="Install and time FastHPOCR too.")
    arguments = parser.parse_args()
    ontology = read_ontology(bundled_hpo_folder() / "hp.obo")
    for path in arguments.notes:
        with open_text(path) as stream:
            texts = [json.loads(line)["text"] for line in stream]
        extractor, millions = Extractor.load(ontology), sum(map(len, texts)) / 1e6
        passes = {"ranker": [timed(extractor, texts) for _ in range(PASSES)]}
        if arguments.peer:
            passes["FastHPOCR"] = peer_passes(texts)
        for tool, (first, *later) in passes.items():
            rates = f"{millions / first:.2f} M/s first pass, {millions / min(later):.2f} later"
            print(f"{path.name}, {tool}: {rates}")
    for size in (50_000, 500_000, 5_000_000):
        note = ("\n".join(texts) * int(size / 1e6 / millions + 1))[:size]
        print(f"One note of {size:,} characters: {size / 1e6 / timed(extractor, [note]):.2f} M/s")
    print(f"One note ranked from the command line: {command_seconds(texts[0]):.2f} s")


if __name__ == "__main__":
    main()
