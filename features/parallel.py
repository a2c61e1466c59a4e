"""Map a function over a stream, in order, on this machine's cores or on a Dask cluster."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from features.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNKS_A_WORKER = 8  # in flight at once, which bounds memory
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    jobs: int = 1  # processes on this machine; -1 is one a core
    scheduler: str | None = None  # a Dask scheduler's address, whose workers are used in their place

    def __post_init__(self) -> None:
        if self.jobs < 1 and self.jobs != -1:
            raise InputError(
                f"--jobs {self.jobs} is not a number of processes. Give 1 or more, or -1 for all cores."
            )


ONE_PROCESS = Workers()


def chunked(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    stream = iter(items)
    while chunk := list(islice(stream, size)):
        yield chunk


def map_chunks(
    function: Callable[[list[Item]], Result], items: Iterable[Item], size: int, workers: Workers = ONE_PROCESS
) -> Iterator[Result]:
    """Yield the function's result for each run of `size` items, in order.

    The chunks are the same whoever works on them, and so is the output. The function travels with every
    chunk: give it the path of anything large, and let it open that once a process.
    """
    chunks = chunked(items, size)
    if not workers.scheduler:
        first = [] if workers.jobs == 1 else list(islice(chunks, 2))
        chunks = chain(first, chunks)
        if len(first) < 2:
            yield from map(function, chunks)
            return
    import joblib

    # joblib renews a worker that has grown, and loses no work by it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    with _backend(workers) as backend, joblib.Parallel(workers.jobs, backend, batch_size=1) as parallel:
        # Left to itself joblib reads its input from other threads, and runs ahead of a slow consumer.
        for window in chunked(chunks, CHUNKS_A_WORKER * backend.effective_n_jobs(workers.jobs)):
            # Inside the task, a chunk outlives a dead worker. As an argument it would be stored on one.
            yield from parallel(joblib.delayed(partial(function, chunk))() for chunk in window)


@contextmanager
def _backend(workers: Workers) -> Iterator[Any]:
    from joblib import parallel_config
    from joblib.parallel import get_active_backend

    if not workers.scheduler:
        with parallel_config("loky", inner_max_num_threads=1):
            backend = get_active_backend()[0]
        try:
            yield backend
        except BrokenExecutor:
            raise InputError(
                "A worker process was killed, most likely for memory. Use fewer --jobs."
            ) from None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("A cluster needs Dask. Install ranker with its `dask` extra.") from None
    try:
        client = Client(workers.scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {workers.scheduler} ({error}). Give the address that "
            "`dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from None
    with client:
        with parallel_config("dask", client=client):
            backend = get_active_backend()[0]
        backend.submit = partial(_submit, backend.submit)
        # With a single worker, joblib would do the work here and not send it.
        threads = backend.effective_n_jobs
        backend.effective_n_jobs = lambda jobs: max(2, threads(jobs))
        try:
            yield backend
        except (KilledWorker, CancelledError, TimeoutError):
            raise InputError(
                f"The cluster at {workers.scheduler} lost its scheduler or its workers. "
                "See their logs: each worker needs this version of ranker, and enough memory."
            ) from None


def _submit(submit: Callable[..., Any], task: Any, callback: Callable[[Any], None]) -> Any:
    """Tell joblib of a task that Dask has given up on, or it would wait for ever."""
    future = submit(task, callback)
    future.add_done_callback(lambda done: callback(done.exception()) if done.exception() else None)
    return future
