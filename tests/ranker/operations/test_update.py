"""`ranker update` in the invented laboratory. Its data folder has the HPO of 2025, and `old` that of 2024."""

import shutil
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from ranker.api import Ranker
from ranker.cli.update import commands
from ranker.features.model.catalogue.promoted import promotions
from ranker.features.model.stored import open_model, save_model
from ranker.features.posterior import Parameters
from ranker.features.sources.curations import Validity
from ranker.features.sources.source import CASES, G2P
from ranker.features.support.errors import InputError
from ranker.training.data import DataFolder, Kind, folder
from ranker.training.data.importing import import_files
from ranker.training.data.intake.removing import remove_cases, remove_files
from ranker.training.data.local_library import local_library, renewed_library
from ranker.training.data.reading import Reader
from ranker.training.renewal import refreshed
from ranker.training.tracking import promotion
from tests import invented
from tests.loopback import publisher
from tests.ranker.operations.test_nothing_lost import POINTS, data, survives

NEWER = invented.published("2026-06-06", described=62) | {"hgnc_complete_set.txt": invented.hgnc(62)}


@pytest.fixture
def lab(place, monkeypatch):
    """A laboratory that uses the model `old`, and has no MLflow store."""
    (place / "mlflow.db").unlink()
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    use(place / "old")
    return place


def use(model):
    replacing = Ranker.load().model.folder if promotions() else None
    promotion.promote_with_data(model, DataFolder.open(), [], replacing=replacing, evidence="", made_from="")


def update(*options, files=None, lab=None):
    if files is not None:
        shutil.rmtree(lab.parent / "offered", ignore_errors=True)
        options += ("--from", str(invented.write(lab.parent / "offered", files)))
    return CliRunner().invoke(commands, options, catch_exceptions=False)


def state():
    return Ranker.load().stamp.model_id, data()


def on_disk(lab):
    paths = (path for path in (lab / "home").rglob("*") if path.is_file() and "cache" not in path.parts)
    return {path: path.read_bytes() for path in paths}


def first_for(gene):
    return Ranker.load().score({"hpo": [*map(invented.term, invented.findings_of(gene))]}).genes[0].gene


def own_cases():
    return set(Ranker.load().model.knowledge.sources[CASES].ids)


def test_it_says_what_is_new_switches_and_needs_no_mlflow(lab):
    old = Ranker.load().model
    result = update(files=NEWER, lab=lab)
    assert result.exit_code == 0 and first_for(61) == "TOY62"
    assert "2024-03-06" in result.stdout and "2026-06-06" in result.stdout
    assert "New disease genes: 12\n  TOY51" in result.stdout and "OMIM:900061 Syndrome 62" in result.stdout
    assert DataFolder.open().latest(Kind.HPO_ONTOLOGY).release == "2026-06-06"
    assert len(own_cases()) == 63 and not list(lab.rglob("mlflow.db"))
    assert repr(Ranker.load().model.combiner) == repr(old.combiner)


def test_fitted_parameters_are_kept(lab):
    model, fitted = open_model(lab / "old"), Parameters(noise=0.123)
    contents, manifest = refreshed(model, library := local_library())
    contents = replace(contents, knowledge=library.knowledge(contents.knowledge.embeddings, fitted))
    use(save_model(contents, manifest, lab / "fitted").folder)
    update(files=NEWER, lab=lab)
    assert Ranker.load().model.knowledge.posterior.parameters == fitted


def test_a_second_run_finds_nothing_new_and_a_file_mended_under_its_old_date_is_new(lab):
    update(files=NEWER, lab=lab)
    before = on_disk(lab)
    assert "Nothing is new" in update(files=NEWER, lab=lab).stdout and on_disk(lab) == before
    mended = invented.write(
        lab.parent / "mended", {"DDG2P_2026-06-06.csv": invented.g2p().replace("Syn", "Asyn")}
    )
    import_files([mended], None)
    assert "is in use now" in update(files={"hgnc.txt": invented.hgnc(62)}, lab=lab).stdout


def test_undoing_restores_the_model_and_the_public_files_but_keeps_the_cases_that_came(lab, monkeypatch):
    monkeypatch.setattr(folder, "GRACE_SECONDS", 0)
    model, files = state()
    update(files=NEWER | {"more.jsonl": invented.json_lines(invented.solved_cases(2, "more"))}, lab=lab)
    assert update("--undo").exit_code == 0 and state()[0] == model
    assert {slot[0] for slot, _ in state()[1] ^ files} == {Kind.LAB_CASES}
    assert DataFolder.open().latest(Kind.LAB_CASES).records == 65


def shuffled(links):
    header, *rows = (line.split("\t") for line in links.splitlines())
    return invented.table(
        [header, *([*row[:3], other[3]] for row, other in zip(rows, rows[::-1], strict=True))]
    )


@pytest.mark.parametrize(
    ("links", "objection"),
    [
        (shuffled(NEWER["genes_to_disease.txt"]), "ranks much worse"),
        (
            "".join(NEWER["genes_to_disease.txt"].splitlines(keepends=True)[:36]),
            "lost 15 of the 50 disease genes",
        ),
    ],
    ids=["shuffled", "cut"],
)
def test_a_failed_check_leaves_every_byte_and_can_be_overruled(lab, links, objection):
    remove_files(Kind.LAB_CASES)
    before = on_disk(lab)
    result = update(files=NEWER | {"genes_to_disease.txt": links}, lab=lab)
    assert result.exit_code == 1 and objection in result.stderr and on_disk(lab) == before
    assert update("--force", files=NEWER | {"genes_to_disease.txt": links}, lab=lab).exit_code == 0
    assert promotions()[-1]["evidence"].startswith("forced")


def test_one_bad_file_in_the_folder_stops_it_all(lab):
    before = on_disk(lab)
    with pytest.raises(InputError, match=r"(?s)Nothing has changed.*gene_specific_summary.* is a web page"):
        update(files=NEWER | {"gene_specific_summary.txt": "<html>"}, lab=lab)
    assert on_disk(lab) == before


def test_a_download_goes_on_without_an_optional_source_but_not_without_hpo(lab):
    with publisher(NEWER) as server:
        before, server.faults["phenotype.hpoa"] = on_disk(lab), [404]
        with pytest.raises(InputError, match="404"):
            update("--mirror", server.address)
        assert on_disk(lab) == before
        result = update("--mirror", server.address)
        assert "gnomad was left as it was" in result.stderr and first_for(61) == "TOY62"
        sent = len(server.sent)
        assert "Nothing is new" in update("--mirror", server.address).stdout and len(server.sent) == sent


def test_cases_given_only_to_training_are_kept_and_withdrawn_ones_are_not(lab):
    given = invented.write(
        lab.parent, {"given.jsonl": invented.json_lines(invented.solved_cases(4, "given"))}
    )
    contents = refreshed(open_model(lab / "old"), local_library([given / "given.jsonl"]))
    use(save_model(*contents, lab / "given").folder)
    before = own_cases()
    remove_cases(["case3"])
    assert "4 of your cases" in update(files=NEWER, lab=lab).stderr
    assert before - own_cases() == {"laboratory/case3"}
    update(files=invented.hpo_release("2026-09-01", described=62), lab=lab)
    assert before - own_cases() == {"laboratory/case3"}


def test_a_case_given_to_training_is_kept_beside_another_patient_with_its_id(lab):
    [namesake] = invented.solved_cases(1, "case", [30])
    given = invented.write(lab.parent, {"given.jsonl": invented.json_lines([namesake])}) / "given.jsonl"
    model = save_model(*refreshed(open_model(lab / "old"), local_library([given])), lab / "given")
    cases = renewed_library(model, DataFolder.open(), Reader()).cases
    assert len(cases) == 64 and [solved.case.id for solved in cases].count("case0") == 2


def test_with_no_data_at_all_a_model_is_rebuilt_as_it_was(lab):
    model, case = open_model(lab / "new"), {"hpo": [invented.term(7), invented.term(30)]}
    again = save_model(
        *refreshed(model, renewed_library(model, DataFolder(lab / "none"), Reader())), lab / "again"
    )
    was, now = ({row.gene: row.score for row in Ranker(m).score(case, top=0).genes} for m in (model, again))
    assert now == pytest.approx(was, abs=0.01) and again.manifest.releases == model.manifest.releases


def test_hpo_alone_keeps_the_other_sources_under_new_numbers_unless_they_were_removed(lab):
    remove_files(Kind.G2P)
    update(files=invented.hpo_release("2026-01-01", 60), lab=lab)
    assert not len(Ranker.load().model.knowledge.sources[G2P].ids)
    use(lab / "new")
    shutil.rmtree(lab / "home" / "data")
    update(files=invented.hpo_release("2026-06-06", 60) | {"hgnc.txt": invented.hgnc(120)}, lab=lab)
    knowledge = Ranker.load().model.knowledge
    gene = knowledge.genes.find("TOY9")
    [disease] = knowledge.sources[G2P].gene_profiles[knowledge.slots[gene]]
    assert knowledge.sources[G2P].names[disease] == "Syndrome 9" and len(own_cases()) == 63
    assert knowledge.statistics["pathogenic_alleles"][gene] == 8 and knowledge.solved_cases(gene) == 2


def test_an_older_hpo_never_takes_the_place_of_the_models(lab):
    use(lab / "new")
    shutil.rmtree(lab / "home" / "data")
    result = update(
        files=invented.published("2022-04-14") | {"hgnc_complete_set.txt": invented.hgnc(61)}, lab=lab
    )
    assert "keeps its own HPO of 2025-01-16" in result.stderr and first_for(58) == "TOY59"


def test_an_older_panel_takes_nothing_away(lab):
    use(lab / "new")
    shutil.rmtree(lab / "home" / "data")
    update(files={"DDG2P_2019-09-22.csv": "".join(invented.g2p().splitlines(True)[:4])}, lab=lab)
    assert len(Ranker.load().model.knowledge.sources[G2P].ids) == 10


def test_a_gene_that_hpo_drops_from_a_disease_it_still_describes_is_kept_as_limited(lab):
    links = "".join(line for line in NEWER["genes_to_disease.txt"].splitlines(True) if "TOY40\t" not in line)
    update(files=NEWER | {"genes_to_disease.txt": links}, lab=lab)
    knowledge = Ranker.load().model.knowledge
    first = knowledge.posterior.hypotheses.starts[knowledge.slots[knowledge.genes.find("TOY40")]]
    assert first_for(39) == "TOY40" and knowledge.links.validity[first + 1] == Validity.LIMITED


def test_imported_cases_take_the_place_of_their_share_of_a_models_sums(lab):
    remove_files(Kind.LAB_CASES)

    def with_store(count):
        files = {"all_phenopackets.zip": invented.zipped(invented.store(count))}
        import_files([invented.write(lab.parent / "store", files)], None)
        return DataFolder.open()

    with_store(300)  # six for each gene
    summed = replace(local_library(), aggregated=True)
    summed = replace(summed, releases=summed.releases | {"cada cases_train": "2021-01-01"})
    model = save_model(*refreshed(open_model(lab / "old"), summed), lab / "summed")
    knowledge = refreshed(model, renewed_library(model, with_store(200), Reader()))[0].knowledge
    gene = knowledge.genes.find("TOY9")
    assert knowledge.sources[CASES].gene_profiles.lengths()[knowledge.slots[gene]] == 4 + 1
    assert knowledge.sources[CASES].gene_sizes()[knowledge.slots[gene]] == knowledge.solved_cases(gene) == 6


def test_a_kill_between_the_catalogue_and_the_promotion_leaves_the_old_state_of_both(lab, monkeypatch):
    before, more = state(), {"more.jsonl": invented.json_lines(invented.solved_cases(2, "more"))}
    with monkeypatch.context() as patch:
        patch.setattr(promotion, "_record", lambda *_, **__: sys.exit(137))
        assert update(files=NEWER | more, lab=lab).exit_code == 137
    assert state() == before
    use(lab / "new")
    assert state()[1] == before[1]


def test_it_survives_being_killed_or_a_full_disk_at_any_change(lab):
    offered = invented.write(lab.parent / "offered", NEWER)
    survives(["update", "--from", offered], state, lab, points=1)


def test_undoing_survives_being_killed_or_a_full_disk(lab, monkeypatch):
    # Asking for more points would also ask for reruns, and a second undo goes a further step back.
    monkeypatch.setattr("tests.ranker.operations.test_nothing_lost.POINTS", 0)
    update(files=NEWER, lab=lab)
    survives(["update", "--undo"], state, lab, points=POINTS or 2, rerun=False)
