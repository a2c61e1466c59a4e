import json
from pathlib import Path

import pytest

from ranker.features.support.errors import InputError
from ranker.training.data.publishers.record_frequencies import read_record_frequencies
from tests.invented import json_lines
from tests.loopback import publisher
from tests.ranker import clinic as c

HEADER = "disease\tdisease_name\thpo_id\tpatients_with_term\tpatients\n"
QUERY = "frequencies/mostFrequency?dataset_id=2&domain_id="


@pytest.fixture
def run(command, clinic):
    return lambda line: command(*line.split(), "--model", clinic.model.folder)


def cases(text):
    return [json.loads(line) for line in text.splitlines()]


def counts():
    return [line.split("\t") for line in Path("counts.tsv").read_text().splitlines()[1:]]


def oard():
    def concept(id, count, name=""):
        return {
            "concept_id": id,
            "concept_name": name,
            "concept_count": count,
            "concept_frequency": count / 1000,
        }

    def pair(first, second, count):
        return {"concept_id_1": first, "concept_id_2": second, "concept_pair_count": count}

    replies = {
        "diseases": [concept(89000001, 40, "=Long\tsyndrome")],
        "phenotypes": [concept(90000098, 100), concept(90001250, 250)],
        "phenotypes&concept_id=89000001": [
            pair(89000001, 90000098, 30),
            pair(90001250, 89000001, 44),
            pair(89000001, 89000002, 9),
        ],
    }
    return {QUERY + query: json.dumps({"results": rows}) for query, rows in replies.items()}


def test_simulated_cases_are_repeatable_and_can_be_scored(run, clinic):
    line = "simulate --disease omim:900000,OMIM:900003 --patients 3"
    status, text, _ = run(line)
    assert status == 0 and text == run(line)[1] != run(f"{line} --seed 1")[1]
    assert [case["gene"] for case in cases(text)] == ["LONG1"] * 3 + ["CYST1"] * 3
    assert all(clinic.score(case).genes[0].gene == case["gene"] for case in cases(text)[3:])


def test_the_default_syndromes_are_the_best_annotated(run):
    assert [case["gene"] for case in cases(run("simulate --diseases 2 --patients 1")[1])] == [
        "LONG1",
        "CLOT1",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate --disease OMIM:1", "OMIM:1"),
        ("simulate --imprecision 70", "from 0 to 1"),
        ("correct-batches one.jsonl", "one batch"),
        ("correct-batches one.jsonl --output one.jsonl", "is an input"),
        ("data frequencies one.jsonl --output counts.tsv", "lower --fewest"),
        ("data frequencies --output counts.tsv", "either"),
    ],
)
def test_a_mistake_gets_a_message_and_no_output(run, line, message):
    Path("one.jsonl").write_text(json_lines([{"hpo": [c.TALL], "disease": "OMIM:900000"}]))
    status, text, messages = run(line)
    assert (status, text) == (2, "") and message in messages and not Path("counts.tsv").exists()


def test_the_vaguer_file_loses_its_general_terms_and_no_case_is_lost(run):
    vague = {
        "id": "b",
        "hpo": [c.TALL, c.MYOPIA, c.SEIZURE, "HP:0000119"],
        "excluded": [c.ANEMIA],
        "gene": "FIT1",
    }
    Path("a.jsonl").write_text(json_lines([{"id": "a", "hpo": [c.THORACIC_SCOLIOSIS, c.ARACHNODACTYLY]}]))
    Path("b.jsonl").write_text(json_lines([vague, {"id": "lost", "hpo": ["HP:9999999"]}]))
    status, text, messages = run("correct-batches a.jsonl b.jsonl")
    assert status == 0 and "lost" in messages
    assert [case["id"] for case in cases(text)] == ["a", "b", "lost"]
    assert cases(text)[1] == vague | {"hpo": vague["hpo"][:3], "cohort": "b.jsonl"}


def test_a_cohort_is_counted_with_ancestors_and_without_rare_findings(run, hpo):
    ill = [
        {"hpo": [term], "disease": "OMIM:900002"}
        for term in [c.FOCAL_SEIZURE] * 2 + [c.SEIZURE] * 3 + [c.ANEMIA]
    ]
    Path("cohort.jsonl").write_text(json_lines([*ill, *[{"hpo": [c.SEIZURE]}] * 4]))
    assert run("data frequencies cohort.jsonl --output counts.tsv")[0] == 0
    assert [row for row in counts() if row[2] in (c.SEIZURE, c.FOCAL_SEIZURE, c.ANEMIA)] == [
        ["OMIM:900002", "", c.SEIZURE, "5", "6"],
        ["all", "", c.SEIZURE, "9", "10"],
    ]
    assert list(read_record_frequencies(Path("counts.tsv"), hpo).ids) == ["OMIM:900002", "all"]


def test_oard_is_downloaded_disease_by_disease(run):
    with publisher(oard()) as server:
        assert run(f"data frequencies --oard --address {server.address}/ --output counts.tsv")[0] == 0
    assert server.requests == list(oard())
    assert counts() == [
        ["all", "", c.TALL, "100", "1000"],
        ["all", "", c.SEIZURE, "250", "1000"],
        ["MONDO:9000001", "Long syndrome", c.TALL, "30", "40"],
        ["MONDO:9000001", "Long syndrome", c.SEIZURE, "40", "40"],
    ]


@pytest.mark.parametrize(("fault", "message"), [(400, "400"), ("page", "did not answer as OARD")])
def test_a_failed_download_leaves_the_old_table(run, fault, message):
    Path("counts.tsv").write_text("old")
    with publisher(oard()) as server:
        server.faults[list(oard())[-1]] = [fault]
        status, _, messages = run(f"data frequencies --oard --address {server.address} --output counts.tsv")
    assert status == 2 and message in messages and Path("counts.tsv").read_text() == "old"


@pytest.mark.parametrize(
    "row", ["D\t\tHP:0001250\t7\t5", "D\t\tHP:0001250\t0.4\t5", "D\t\tHP:0001250\t0\t0", "D\t\tfits\t1\t5"]
)
def test_a_table_with_impossible_counts_is_refused(hpo, tmp_path, row):
    (tmp_path / "counts.tsv").write_text(HEADER + row)
    with pytest.raises(InputError, match=r"counts\.tsv"):
        read_record_frequencies(tmp_path / "counts.tsv", hpo)


def test_a_table_is_read_as_r_and_pandas_write_it(hpo, tmp_path):
    (tmp_path / "counts.tsv").write_text(HEADER + '"orphanet:558"\t""\t"HP:0001250"\t3.0\t5.0\n\t\t\t\t\n')
    read = read_record_frequencies(tmp_path / "counts.tsv", hpo)
    assert (list(read.ids), read.affected.tolist(), read.examined.tolist()) == (["ORPHA:558"], [3], [5])
