"""Whatever a command writes is its owner's alone, and a command that is stopped leaves no draft."""

import os
import signal
import subprocess
import sys

from tests import invented
from tests.mishaps import start

COMMANDS = [
    "score held.jsonl --model old --output ranks.tsv",
    "score held.jsonl --model old --output report.html",
    "evaluate held.jsonl --model old --no-subscores --output evaluation",
    "cluster held.jsonl --model old --clusters 2 --plots none --output clusters",
    "correct-batches held.jsonl more.jsonl --model old --output corrected.jsonl",
    "simulate --model old --diseases 1 --patients 2 --min-terms 1 --output simulated.jsonl",
    "data import more.jsonl",
    "model refresh --model old --output refreshed",
    "model promote refreshed --force",
]


def states(folder):
    return {path: path.stat() for path in folder.rglob("*")}


def test_no_file_that_a_command_writes_is_open_to_others(place, usual_umask):
    invented.write(
        place, {"more.jsonl": invented.json_lines(invented.solved_cases(20, "more")), "ranks.tsv": "old"}
    )
    before = states(place)
    for command in COMMANDS:
        ending = start(command.split())()
        assert ending.status == 0, ending.output
    written = {
        str(path.relative_to(place)): state.st_mode & 0o077
        for path, state in states(place).items()
        if path not in before or (path.is_file() and state.st_mtime_ns != before[path].st_mtime_ns)
    }
    assert {"ranks.tsv", "evaluation/report.html", "clusters/clusters.tsv", "refreshed"} <= set(written)
    assert [name for name, others in written.items() if others] == []


def terminate():
    signal.raise_signal(signal.SIGTERM)


def test_sigterm_leaves_the_old_result_and_no_draft(place):
    command = COMMANDS[0].split()
    start(command)()  # fills the caches
    changes = start(command)().changes
    (place / "ranks.tsv").write_text("old")
    before = set(place.iterdir())
    # The last change removes the draft's folder, once the result is in place.
    for at in range(1, changes):
        assert start(command, terminate, at)().status == 128 + signal.SIGTERM
        assert set(place.iterdir()) == before and (place / "ranks.tsv").read_text() == "old"


def test_messages_are_utf8_whatever_the_code_page(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "ranker", "data", "import", "≤"]
    ending = subprocess.run(command, capture_output=True, env=environment, cwd=tmp_path, check=False)
    assert "≤" in ending.stderr.decode()
