"""Run ranker's commands in processes that are killed, or find the disk full, at a chosen change to a file."""

import io
import multiprocessing
import os
import resource
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

CHANGES = {"os.rename", "os.mkdir", "os.remove", "os.rmdir", "os.chmod"}
PROCESSES = multiprocessing.get_context("forkserver")
# Each process is forked from one that has already imported these.
PROCESSES.set_forkserver_preload(
    [
        *(
            "pytest",
            "rich.progress",
            "ranker.cli",
            "ranker.training.data.downloads.update",
            "ranker.training.train",
            "ranker.training.tracking.promotion",
        ),
        *(
            "sklearn.ensemble",
            "gensim.models",
            "matplotlib.figure",
            "ranker.training.data.local_library",
            "ranker.operations.model_comparison",
        ),
        *("mlflow.store.tracking.sqlalchemy_store", "mlflow.store.model_registry.sqlalchemy_store"),
    ]
)


class Ending(NamedTuple):
    status: int
    output: str = ""
    changes: int = 0


def start(arguments, mishap=None, at=0):
    """Start a command with this process's folder and environment, and return a function that awaits it."""
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    ours, theirs = PROCESSES.Pipe()
    job = ([*map(str, arguments)], Path.cwd(), dict(os.environ), mishap, at, theirs)
    process = PROCESSES.Process(target=_run, args=job)
    process.start()
    theirs.close()

    def wait():
        try:
            return ours.recv()
        except EOFError:
            process.join()
            return Ending(process.exitcode)
        finally:
            process.join()

    return wait


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    """From here on the system fails every write, those of C libraries too."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def _run(arguments, folder, environment, mishap, at, pipe):
    from ranker.cli import main

    changes = status = 0

    def count(event, details):
        nonlocal changes
        if event in CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
            changes += 1
            if changes == at:
                mishap()

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv, sys.dont_write_bytecode = ["ranker", *arguments], True
    sys.addaudithook(count)
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())) as output, redirect_stderr(output):
        try:
            main()
        except SystemExit as ending:
            status = ending.code or 0
    output.seek(0)
    pipe.send(Ending(status, output.read(), changes))
