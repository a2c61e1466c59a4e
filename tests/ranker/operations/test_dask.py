"""A real Dask scheduler and two worker processes on the loopback interface."""

import os
import signal
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from ranker.api import Ranker
from ranker.cli import app
from ranker.features.model.stored import save_model
from ranker.features.notes import Extractor
from ranker.features.support.errors import InputError
from ranker.features.support.parallel import Workers, map_chunks
from ranker.training.data.literature.corpus import Document
from ranker.training.data.literature.survey import survey
from ranker.training.data.local_library import local_library
from ranker.training.train import Training
from tests import invented

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(laboratory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RANKER_HOME", str(laboratory / "home"))
        options = {
            "host": "127.0.0.1",
            "dashboard_address": "127.0.0.1:0",
            "scheduler_kwargs": {"dashboard": False, "allowed_failures": 1},
        }
        with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
            yield cluster


@contextmanager
def losing_a_worker(cluster, marker, after_tasks):
    """Kill the first worker to have finished so many tasks, while it holds their results and others' work."""

    class Mishap(distributed.WorkerPlugin):
        finished = 0

        def transition(self, key, start, finish, **_):
            self.finished += finish == "memory"
            if self.finished == after_tasks:
                try:
                    marker.touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    with distributed.Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2)
        client.register_plugin(Mishap(), name="mishap")
        yield Workers(scheduler=cluster.scheduler_address)
    assert marker.exists()


def test_batch_scoring_is_identical_though_a_worker_dies(place, cluster):
    (place / "batch.jsonl").write_text(invented.json_lines(invented.solved_cases(650, "batch")))

    def scored(*options):
        arguments = ["score", "batch.jsonl", "--model", "new", "--top", "3", "--output", "out.tsv", *options]
        assert CliRunner().invoke(app, arguments).exit_code == 0
        return (place / "out.tsv").read_text()

    with losing_a_worker(cluster, place / "killed", after_tasks=2) as workers:
        there = scored("--scheduler", workers.scheduler)
    assert there == scored() and there.count("\n") == 1 + 650 * 3


def test_feature_generation_gives_the_same_model_though_a_worker_dies(place, cluster):
    def trained(name, workers):
        result = Training(local_library(), workers=workers).run(name, measured=False)
        return save_model(result.contents, result.manifest, place / name).manifest.id

    with losing_a_worker(cluster, place / "killed", after_tasks=2) as workers:
        assert trained("there", workers) == trained("here", Workers())


def test_literature_extraction_is_identical_though_a_worker_dies(place, cluster):
    knowledge = Ranker.load("new").model.knowledge
    documents = [
        Document(str(n), "", f"She has finding {n % 160}.", (invented.symbol(n % 60),)) for n in range(1300)
    ]

    def read(workers):
        profiles, sentences = survey(documents, Extractor.load(knowledge.ontology), knowledge.genes, workers)
        return list(profiles.ids), profiles.term.tolist(), sentences

    with losing_a_worker(cluster, place / "killed", after_tasks=2) as workers:
        there = read(workers)
    assert there == read(Workers()) and len(there[0]) == 1300


def test_work_that_kills_every_worker_ends_in_a_message(cluster):
    here = os.getpid()

    def die(_):
        assert os.getpid() != here
        os._exit(1)

    with pytest.raises(InputError, match="lost its scheduler or its workers"):
        list(map_chunks(die, [0], 1, Workers(scheduler=cluster.scheduler_address)))
