"""The evaluation, clustering and screening reports, in headless Chromium."""

import numpy as np
import pytest

from ranker.cohorts import apply_screen, cluster_cohort, read_cohort, screen_cohort
from ranker.cohorts.clustering.quality import placement
from ranker.cohorts.plots import distinct_colours
from ranker.cohorts.screening import fitting
from ranker.cohorts.screening.validation import sensitivity_interval
from ranker.features.inputs.cases.files import case_from_mapping
from ranker.operations.evaluation.evaluate import evaluate_cases
from ranker.operations.evaluation.page import write_page
from tests.chromium import check_layout, open_browser
from tests.ranker.cohorts.people import patients, table, undiagnosed

AWKWARD = "<i>" + "a_long_id_" * 12


@pytest.fixture(scope="module")
def page():
    with open_browser() as browser:
        yield browser.new_page()


def test_the_evaluation_gives_a_verdict_and_names_the_model_and_the_misses(page, clinic, tmp_path):
    cases = patients(FIT1=12, CYST1=12)
    cases.append(cases[0] | {"id": AWKWARD, "candidates": ["CYST1"]})
    evaluation = evaluate_cases(clinic, [case_from_mapping(case) for case in cases], subscores=False)
    write_page(evaluation, tmp_path / "page.html")
    text = check_layout(page, tmp_path / "page.html")
    for words in ("The model works", clinic.stamp.model_id, "24 of 25", "The shortlist holds", AWKWARD):
        assert words in text
    assert page.locator("img").count() == 2


def test_the_clustering_lists_members_under_named_diseases_that_may_share_a_cluster(page, clinic, tmp_path):
    diseases = {"FIT1": ("OMIM:900002", "OMIM:900004"), "CYST1": ("OMIM:900003", "OMIM:900005")}
    cases = [
        case | {"disease": diseases[case["gene"]][n % 2]} for n, case in enumerate(patients(FIT1=8, CYST1=6))
    ]
    cases[0]["id"] = AWKWARD
    cluster_cohort(read_cohort(cases, clinic), 2, plots=["mds"]).write(tmp_path)
    text = check_layout(page, tmp_path / "report.html")
    assert "14 of 14 patients (100%)" in text and f"Fit syndrome (OMIM:900002): {AWKWARD}, FIT1-2" in text
    assert all(case["id"] in text for case in cases)
    colours = page.locator("section .dot").evaluate_all("dots => dots.map(dot => dot.style.background)")
    assert len(set(colours)) == len(colours) == 2 + 4


def test_the_screen_shows_its_uncertainty_and_keeps_the_diagnosed_apart(page, clinic, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "SELECTING_TREES", 8)
    *diagnosed, hidden, alike = patients(FIT1=12)
    others = [
        hidden | {"id": AWKWARD, "gene": None},
        alike | {"id": "solved", "gene": "CLOT1", "hpo": alike["hpo"][:2]},
    ]
    cohort = read_cohort([*diagnosed, *others, *undiagnosed(patients(CYST1=30, LONG1=30))], clinic)
    made = screen_cohort(cohort, "FIT1", splits=3, split_papers=True)
    made.write(tmp_path)
    text = check_layout(page, tmp_path / "report.html")
    to_test, solved = text.split("To consider for testing")[1].split("diagnosed with another gene")
    assert AWKWARD in to_test and "solved" not in to_test and "solved CLOT1" in solved
    assert all(words in text for words in ("95% interval is", "Single splits gave", "--split-papers"))
    rows = {row["case"]: row for row in table(tmp_path / "patients.tsv")}
    assert (rows["solved"]["flagged"], rows["solved"]["to_test"], rows[AWKWARD]["to_test"]) == (
        "yes",
        "no",
        "yes",
    )
    assert "--split-papers" in apply_screen(made.screen, cohort).warnings[0]


def test_placement_gives_no_credit_for_lumping_or_for_groups_of_one():
    known = np.array([0, 0, 1, 1, 2, 2, 3])
    assert placement(known, np.array([1, 1, 1, 1, 1, 2, 2]), 0)[:2] == (5, 6)
    assert placement(known, np.ones(7, int), 0) == (6, 6, 1)
    assert placement(known, np.arange(7), 0).placed_of == 0


def test_colours_never_repeat():
    assert len(set(distinct_colours(42))) == 42


def test_the_sensitivity_interval_surrounds_the_mean_of_uneven_splits():
    scores = np.full((2, 60), np.nan)
    scores[0, :50], scores[1, 50:] = 1, -1
    interval = sensitivity_interval(scores, np.arange(60), 0)
    assert 0.3 < interval["sensitivity_low"] < 0.5 < interval["sensitivity_high"] < 0.75
    assert sensitivity_interval(scores, np.arange(60) % 4, 0)["sensitivity_low"] is None
