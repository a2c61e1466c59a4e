import csv
import gzip
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from ranker import Ranker
from tests.invented import json_lines

EXAMPLES = Path(__file__).parents[3] / "examples"
CASE, GENES, COHORT = (EXAMPLES / name for name in ("case.json", "genes.txt", "cohort.jsonl"))
MARFAN = json.loads(CASE.read_text())["hpo"]


@pytest.fixture
def score(command):
    return partial(command, "score")


def rows(tsv):
    return list(csv.DictReader(tsv.splitlines(), delimiter="\t"))


def lines(*cases):
    return json_lines(cases)


@pytest.mark.parametrize(
    ("name", "gene"), [("case.json", "FBN1"), ("phenopacket.json", "PTPN11"), ("note.txt", "KMT2D")]
)
def test_each_example_puts_its_gene_in_the_lead(score, name, gene):
    status, table, _ = score(EXAMPLES / name, "--genes", GENES, "--top", 2)
    assert status == 0 and f"  {gene} " in table and "HPO 20" in table


def test_tsv_and_json_carry_the_numbers_of_the_api_unrounded(score):
    expected = Ranker.load().score(json.loads(CASE.read_text()), GENES.read_text().split())
    table = rows(score(CASE, "--genes", GENES, "--format", "tsv")[1])
    record = json.loads(score(CASE, "--genes", GENES, "--format", "json")[1])
    numbers = [(row.gene, row.rank, row.score) for row in expected.genes]
    assert len(numbers) == 170
    assert [(row["gene"], int(row["rank"]), float(row["score"])) for row in table] == numbers
    assert [(row["gene"], row["rank"], row["score"]) for row in record["genes"]] == numbers
    for name, value in record["genes"][0]["subscores"].items():
        assert float(table[0][name] or "nan") == pytest.approx(
            float("nan") if value is None else value, 1e-5, nan_ok=True
        )
    assert table[0]["model_id"] == record["stamp"]["model_id"] == expected.stamp.model_id


def test_terms_and_genes_can_be_typed_and_changes_are_reported(score):
    status, out, messages = score(
        "--hpo", "hp_0001166, ectopia lentis", "--genes", "fbn1,WISP3,NOSUCH1", "--format", "tsv"
    )
    found = [(row["gene"], row["given"], row["standing"], row["rank"]) for row in rows(out)]
    assert found == [
        ("FBN1", "fbn1", "ranked", "1"),
        ("CCN6", "WISP3", "ranked", "2"),
        ("", "NOSUCH1", "unknown", ""),
    ]
    assert status == 0 and "'WISP3' remapped to CCN6" in messages and "Warning: gene 'NOSUCH1'" in messages
    assert len({line.count("\t") for line in out.splitlines()}) == 1


def test_the_genome_gives_twenty_rows_unless_asked_for_all(score):
    assert len(rows(score(CASE, "--format", "tsv")[1])) == 20
    assert len(rows(score(CASE, "--format", "tsv", "--top", 0)[1])) > 4000


def test_diseases_can_be_ranked(score):
    assert ("OMIM:154700", "FBN1") in [
        (row["disease"], row["gene"]) for row in rows(score(CASE, "--diseases", "--format", "tsv")[1])
    ]
    table = score(CASE, "--diseases", "--top", 5)[1]
    assert "Marfan" in table and "all diseases" in table


def test_a_broken_case_is_named_and_the_rest_finish(score):
    batch = lines(
        {"id": "a", "hpo": MARFAN},
        {"id": "b", "hpos": []},
        {"id": "c", "hpo": ["x"]},
        {"id": "a", "hpo": MARFAN},
    )
    status, out, messages = score("-", "--format", "json", stdin=batch)
    assert status == 1 and [record["case"] for record in json.loads(out)] == ["a", "a"]
    assert "2 of 4 cases were not ranked: stdin, line 2 ('b'); case 'c'." in messages
    assert "an earlier case has this id" in messages


def test_a_case_scores_the_same_alone_in_a_batch_and_in_another_process(score):
    cases = COHORT.read_text().splitlines(keepends=True) * 10
    options = "-", "--genes", "FBN1,SCN1A,TTN", "--format", "jsonl"
    _, batch, messages = score(*options, stdin="".join(cases))
    assert score(*options, stdin=cases[5])[1] == batch.splitlines(keepends=True)[5]
    assert score(*options, "--jobs", 2, stdin="".join(cases)) == (0, batch, messages)


def test_each_case_gets_its_own_column_of_a_joint_vcf(score):
    Path("joint.vcf").write_text(
        '##fileformat=VCFv4.2\n##INFO=<ID=CSQ,Description="Format: Allele|SYMBOL">\n'
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tS2\n"
        "1\t1\t.\tA\tG\t9\tPASS\tCSQ=G|FBN1\tGT\t0/1\t0/0\n1\t2\t.\tA\tG\t9\tPASS\tCSQ=G|TTN\tGT\t0/0\t0/1\n"
    )
    batch = lines(
        *({"hpo": MARFAN, **fields} for fields in ({"id": "a"}, {"id": "b", "sample": "S2"}, {"id": "c"}))
    )
    status, out, messages = score("-", "--genes", "joint.vcf", "--format", "tsv", stdin=batch)
    assert [(row["case"], row["gene"]) for row in rows(out)] == [("a", "FBN1"), ("b", "TTN")]
    assert status == 1 and "Which is the patient? Give --sample" in messages
    assert (
        rows(score(CASE, "--genes", "joint.vcf", "--sample", "S2", "--format", "tsv")[1])[0]["gene"] == "TTN"
    )


def test_users_text_stays_text_in_a_spreadsheet_and_a_terminal(score):
    case = lines({"id": '=HYPERLINK("x")\t\n\x1b[2J', "hpo": MARFAN, "candidates": ["FBN1", "@SUM"]})
    known, unknown = rows(score("-", "--format", "tsv", stdin=case)[1])
    assert known["case"].startswith('\'=HYPERLINK("x")') and unknown["given"] == "'@SUM"
    assert "\x1b" not in "".join(score("-", stdin=case)[1:])


def test_output_takes_its_format_from_its_name_and_survives_a_failed_run(score):
    assert score(CASE, "--output", "ranks.tsv")[:2] == (0, "")
    written = Path("ranks.tsv").read_text()
    Path("cut.jsonl.gz").write_bytes(gzip.compress((lines({"hpo": MARFAN}) + " " * 2**18).encode() * 5)[:-9])
    assert score("cut.jsonl.gz", "--output", "ranks.tsv")[0] == 2
    assert Path("ranks.tsv").read_text() == written and rows(written)[0]["gene"] == "FBN1"
    assert sorted(path.name for path in Path().iterdir()) == ["cut.jsonl.gz", "ranks.tsv"]


def test_evidence_is_written_as_text_json_and_html(score):
    options = CASE, "--genes", "FBN1,TTN", "--explain"
    assert len(score(*options)[1]) > len(score(*options[:-1])[1]) + 200
    assert json.loads(score(*options, "--format", "json")[1])["explanation"]
    assert score(*options[:-1], "--output", "a.html")[0] == 0 and "FBN1" in Path("a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "--hpo"),
        (("missing.json",), "Cannot read missing.json"),
        ((CASE, "--genes", "missing"), "Cannot read missing"),
        ((CASE, "--genes", ""), "Cannot read"),
        ((CASE, "--genes", "empty.txt"), "names no gene"),
        ((CASE, "--genes", "FBN1,NOSUCH1", "--strict"), "NOSUCH1"),
        ((CASE, "--method", "magic"), "resnik"),
        ((CASE, "--output", "no/folder.tsv"), "Cannot write"),
        ((CASE, "--genes", "empty.txt", "--output", "empty.txt"), "is an input"),
        ((".", "--output", "empty.txt"), "in the folder of cases"),
        (("--hpo", "HP:0000006"), "No usable observed finding"),
    ],
)
def test_bad_input_gets_a_message_and_no_result(score, arguments, cause):
    Path("empty.txt").touch()
    status, out, messages = score(*arguments)
    assert (status, out) == (2, "") and cause in messages


def test_scoring_terms_imports_nothing_heavy(score):
    score(CASE)  # the first run compiles the model
    command = [sys.executable, "-X", "importtime", "-m", "ranker", "score", CASE, "--genes", GENES]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    heavy = {"scipy", "numba", "pandas", "pydantic", "rich", "yaml", "sklearn", "gensim", "spacy", "mlflow"}
    assert "numpy" in imported and not heavy & imported


def test_the_example_trio_is_solved_by_its_genotypes(score):
    files = (EXAMPLES / "trio.json", "--genes", EXAMPLES / "trio.vep.vcf", "--ped", EXAMPLES / "trio.ped")
    status, out, _ = score(*files, "--genes", "STXBP1,SCN1A", "--format", "tsv")
    assert status == 0 and [(row["gene"], row["genotype"]) for row in rows(out)] == [
        ("STXBP1", "de novo, truncating"),
        ("SCN1A", "only common variants"),
    ]


def test_typed_terms_correct_a_note_and_unused_findings_are_listed(score):
    Path("note.txt").write_text("She has seizures and ataxia. Her mother has migraine.")
    arguments = ("note.txt", "--excluded", "Ataxia", "--hpo", "Hypotonia", "--top", 1)
    table = score(*arguments)[1]
    assert "Excluded: Ataxia" in table and "Hypotonia" in table.partition("Excluded")[0]
    for out in (table, *(score(*arguments, "--format", format)[1] for format in ("tsv", "json"))):
        assert "Her mother has migraine" in out
    assert score(COHORT, "--hpo", "Ataxia")[0] == 2


def test_a_typed_term_that_the_note_doubts_is_said_to_count(score):
    Path("note.txt").write_text("She has seizures. Possible ataxia.")
    assert "but it counts" in score("note.txt", "--hpo", "Ataxia")[1]
    assert "but it counts" not in score("note.txt")[1]


def test_no_candidate_fits_comes_first(score):
    assert score("--hpo", ",".join(MARFAN), "--genes", "CFTR,HBB")[1].startswith("No candidate fits")


def test_the_file_on_standard_input_is_not_overwritten(tmp_path):
    cases = tmp_path / "c.jsonl"
    cases.write_text(COHORT.read_text())
    with cases.open() as stream:
        command = [sys.executable, "-m", "ranker", "score", "-", "--output", cases]
        done = subprocess.run(command, stdin=stream, capture_output=True, text=True)
    assert done.returncode == 2 and "is an input" in done.stderr and cases.read_text() == COHORT.read_text()


def test_an_interrupted_run_keeps_a_linked_output(tmp_path):
    from ranker.cli.common.results import destination

    (tmp_path / "old.tsv").write_text("old")
    (tmp_path / "link.tsv").symlink_to("old.tsv")
    with pytest.raises(KeyboardInterrupt), destination(tmp_path / "link.tsv") as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert (tmp_path / "old.tsv").read_text() == "old"
