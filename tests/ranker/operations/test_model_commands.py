import json
import shutil
from dataclasses import asdict

import numpy as np
import pytest
from typer.testing import CliRunner

from ranker.api import Ranker
from ranker.cli import app
from ranker.features.model.catalogue.lookup import resolve_model
from ranker.features.model.catalogue.promoted import promoted_folder, promoted_home
from ranker.features.model.stored import read_manifest
from ranker.training.tracking import promotion
from tests import invented
from tests.ranker.clinic import FAMILY_VCF


def model(*arguments):
    return CliRunner().invoke(app, ["model", *map(str, arguments)])


def in_use():
    return promoted_folder() and Ranker.load().stamp.model_id


@pytest.fixture
def ids(place):
    return {name: read_manifest(place / name).id for name in ("old", "new")}


def test_a_better_model_is_promoted_listed_and_can_be_undone(ids):
    model("promote", "old", "--force")
    result = model("promote", "new", "--cases", "held.jsonl")
    assert result.exit_code == 0 and "30 cases" in result.stdout
    assert in_use() == read_manifest(resolve_model("@promoted")).id == ids["new"]
    [starred] = [line for line in model("list").stdout.splitlines() if line.startswith("*")]
    assert ids["new"] in starred and "2025-01-16" in starred and "30 unseen cases" in starred
    model("undo")
    assert in_use() == read_manifest(resolve_model("@promoted")).id == ids["old"]
    assert "built-in" in model("undo").stdout and in_use() is None
    assert "nothing to undo" in str(model("undo").exception)


def test_a_worse_model_is_refused_unless_forced(ids):
    model("promote", "new", "--force")
    result = model("promote", "old", "--cases", "held.jsonl")
    assert result.exit_code == 1 and "worse" in result.stderr and in_use() == ids["new"]
    assert model("promote", "old", "--cases", "held.jsonl", "--force").exit_code == 0
    assert in_use() == ids["old"]


def test_cases_that_either_model_has_seen_are_no_evidence(ids):
    model("promote", "old", "--force")
    result = model("promote", "new")
    assert "Left out 63 cases: a model has seen them" in result.stdout
    assert result.exit_code == 1 and "--cases" in result.stderr and in_use() == ids["old"]


def test_a_promoted_model_is_private_and_needs_neither_its_origin_nor_mlflow(place, ids, monkeypatch):
    model("promote", "old", "--force")
    model("promote", "new", "--force")
    for origin in ("old", "new", "mlruns"):
        shutil.rmtree(origin)
    monkeypatch.chdir(place.parent)
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    assert in_use() == ids["new"]
    assert all(path.stat().st_mode & 0o077 == 0 for path in (promoted_home(), *promoted_folder().rglob("*")))
    assert model("undo").exit_code == 0 and in_use() == ids["old"]


def test_a_comparison_with_a_model_that_was_replaced_meanwhile_does_not_count(place):
    model("promote", "old", "--force")
    with pytest.raises(ValueError, match="promoted meanwhile"):
        promotion.promote(place / "new", replacing=None, evidence="")


@pytest.mark.parametrize(("harm", "message"), [("array", "is damaged"), ("format", "newer ranker")])
def test_a_damaged_or_newer_model_is_refused_by_name(place, harm, message):
    if harm == "array":
        max((place / "new").glob("*/*"), key=lambda path: path.stat().st_size).write_bytes(b"decayed")
    else:
        (place / "new" / "manifest.json").write_text('{"format": 999}')
    refusal = str(model("promote", place / "new", "--force").exception)
    assert message in refusal and str(place / "new") in refusal and in_use() is None


def diff(place, findings, *options, **fields):
    case = {"id": "unsolved", "hpo": [invented.term(finding) for finding in findings], **fields}
    (place / "unsolved.json").write_text(json.dumps(case))
    return model("diff", "unsolved.json", "--old", "old", "--new", "new", *options).stdout


def test_reanalysis_names_the_new_disease_that_lifts_a_gene(place):
    text = diff(place, invented.findings_of(55)[:3], "--top", "1", "--format", "jsonl")
    [rise] = json.loads(text)["rises"]
    assert (rise["gene"], rise["new_rank"], rise["newly_known"]) == ("TOY56", 1, True) and rise[
        "old_rank"
    ] > 1
    assert (rise["news"][0]["id"], len(rise["news"][0]["findings"])) == ("OMIM:900055", 3)


def test_reanalysis_names_the_new_case_that_lifts_a_gene(place):
    [_, row] = diff(place, invented.findings_of(1), "--top", "2", "--format", "tsv").splitlines()
    assert row.split("\t")[1] == "TOY1" and "New solved case laboratory/later" in row


def test_reanalysis_of_a_short_list_shows_a_newly_known_gene_and_nothing_else(place):
    assert diff(place, invented.findings_of(20), candidates=["TOY21", "TOY30"]) == ""
    assert "TOY56  2 -> 1, newly known" in diff(
        place, invented.findings_of(55), candidates=["TOY21", "TOY56"]
    )


def test_reanalysis_takes_a_vcf_as_score_does(place):
    (place / "child.vcf").write_bytes(FAMILY_VCF.replace(b"LONG1", b"TOY56").replace(b"FIT1", b"TOY21"))
    options = ["--genes", "child.vcf", "--sample", "child", "--format", "jsonl"]
    [rise] = json.loads(diff(place, invented.findings_of(55), *options))["rises"]
    case = json.loads((place / "unsolved.json").read_text())
    first = Ranker.load("new").score(case, place / "child.vcf", sample="child").genes[0]
    assert (rise["gene"], rise["new_rank"], rise["genotype"]) == (first.gene, 1, first.genotype)


def test_promotion_compares_on_the_genes_that_are_given(place):
    model("promote", "old", "--force")
    result = model("promote", "new", "--cases", "held.jsonl", "--genes", "TOY1,TOY2")
    assert "+0.0 at top 10 on 30" in model("list").stdout and result.exit_code == 0


def test_refreshing_keeps_the_forest_and_takes_the_imported_knowledge(place, ids):
    assert model("refresh", "--model", "old", "--output", "again").exit_code == 0
    assert read_manifest(place / "again").id == ids["new"]
    old, new = (Ranker.load(name).model for name in ids)
    np.testing.assert_equal(asdict(old.combiner), asdict(new.combiner))
    assert new.knowledge.known.sum() == old.knowledge.known.sum() + 10
    assert "would replace" in str(model("refresh", "--model", "old", "--output", "old").exception)


def test_an_export_holds_none_of_the_laboratorys_cases(place):
    assert model("export", "--model", "new", "--output", "shared").exit_code == 0
    shared = Ranker.load(place / "shared").model
    assert list(shared.knowledge.sources["cases"].ids) == []
    assert not shared.manifest.holds_patient_data and not len(shared.seen.fingerprints)
    for name, holds in (("new", True), ("shared", False)):
        assert any(b"later0" in path.read_bytes() for path in (place / name).glob("*/*")) == holds
