import pytest

from ranker.features.inputs.cases.files import read_cases
from ranker.features.support.errors import InputError
from ranker.training.data import DataFolder, Kind
from ranker.training.data.intake.lab_cases import held_cases
from ranker.training.data.intake.receipts import Action
from ranker.training.data.intake.removing import remove_cases
from tests.invented import json_lines, solved_cases, term, zipped

CASE = {"id": "p1", "hpo": [term(1), term(2)], "gene": "TOY1", "date": "2024-01"}


@pytest.fixture
def add(stocked, offer):
    def add(*cases, name="solved.jsonl", **options):
        return offer({name: json_lines(cases)}, **options)[name]

    return add


def held():
    return held_cases(DataFolder.open())


def test_what_is_kept_reads_back_as_the_case_in_current_ids_without_its_note(add):
    given = {"gene": "old1", "excluded": [term(3)], "candidates": ["TOY1", "TOY2"], "sex": "F", "group": "f1"}
    add(CASE | given | {"name": "A Name", "text": "A Name was seen today."})
    path = DataFolder.open().latest(Kind.LAB_CASES).path
    [case] = read_cases(path)
    assert (case.id, case.hpo, case.excluded, case.gene) == ("p1", (term(1), term(2)), (term(3),), "HGNC:1")
    assert (case.candidates, case.sex, case.group, case.date) == (
        ("HGNC:1", "HGNC:2"),
        "female",
        "f1",
        "2024-01",
    )
    assert "Name" not in path.read_text()


def test_only_the_owner_can_read_them(add):
    add(CASE)
    data = DataFolder.open()
    file = data.latest(Kind.LAB_CASES)
    assert file.private and [path.stat().st_mode & 0o077 for path in (data.path, file.path)] == [0, 0]


def test_importing_twice_changes_nothing_even_in_another_order_and_file(add):
    cases = solved_cases(5)
    add(*cases)
    before = DataFolder.open()
    assert add(*reversed(cases), name="again.jsonl").action == Action.UNCHANGED
    assert DataFolder.open() == before


def test_next_months_file_of_the_same_name_adds_and_corrects(add):
    add(CASE, CASE | {"id": "p2"})
    receipt = add(CASE | {"gene": "TOY2"}, CASE | {"id": "p3"})
    assert receipt.reason == "1 new, 1 corrected, 0 already there"
    assert {id: case["gene"] for id, case in held().items()} == {
        "p1": "HGNC:2",
        "p2": "HGNC:1",
        "p3": "HGNC:1",
    }


def test_a_case_is_kept_as_it_was_corrected(add):
    add(CASE | {"corrections": {term(2): "excluded", term(3): "present"}})
    assert (held()["p1"]["hpo"], held()["p1"]["excluded"]) == ([term(1), term(3)], [term(2)])


def test_cases_without_ids_never_replace_each_other(add):
    for gene in ("TOY1", "TOY2", "TOY1"):
        add({"hpo": [term(1)], "gene": gene})
    assert sorted(case["gene"] for case in held().values()) == ["HGNC:1", "HGNC:2"]


def test_another_patient_under_a_used_id_is_refused(add):
    add(CASE)
    assert "An imported case has this id" in add(CASE | {"gene": "TOY9", "hpo": [term(50)]}).reason
    assert held()["p1"]["gene"] == "HGNC:1"


def test_one_report_names_every_problem_and_nothing_is_taken(add):
    faulty = [
        CASE | {"id": "both", "gene": "NOPE", "hpo": ["HP:0000001"]},
        {"id": "unsolved", "hpo": [term(1)]},
        CASE | {"id": "dated", "date": "03/04/2022"},
        CASE | {"gene": "TOY2"},
    ]
    receipt = add(CASE, *faulty)
    assert receipt.action == Action.REFUSED and not held()
    for problem in (
        "'NOPE' unknown",
        "No usable observed",
        "'unsolved': No causal gene",
        "ambiguous",
        "same id",
    ):
        assert problem in receipt.reason
    assert add(CASE, *faulty, skip_unusable=True).action == Action.TAKEN
    assert list(held()) == ["p1"]


def test_a_dropped_term_and_a_missing_date_are_reported(add):
    warnings = " ".join(add({"id": "p1", "hpo": [term(1), "HP:7777777"], "gene": "TOY1"}).warnings)
    assert "HP:7777777" in warnings and "no date" in warnings


def test_a_table_with_patient_ids_holds_cases_and_one_without_holds_assertions(stocked, offer):
    row = f"TOY1;{term(1)}\n"
    receipts = offer(
        {
            "a.csv": f"Patient ID;Gene;HPO\n7;{row}",
            "b.csv": f"Gene;HPO\n{row}",
            "c.csv": f"Ward;Gene;HPO\n7;{row}",
        }
    )
    assert (receipts["a.csv"].kind, receipts["b.csv"].kind) == (Kind.LAB_CASES, Kind.LAB_ASSERTIONS)
    assert "--kind" in receipts["c.csv"].reason


def test_a_laboratorys_archive_is_private_whatever_it_is_called(stocked, offer):
    offer({"all_phenopackets.zip": zipped({"p1.json": json_lines([CASE])})})
    assert list(held()) == ["p1"] and not DataFolder.open().files(Kind.PHENOPACKET_STORE)


def test_a_withdrawn_case_leaves_the_disk(add):
    add(CASE | {"id": "withdrawn"})
    add(CASE)
    with pytest.raises(InputError, match="'absent'"):
        remove_cases(["absent", "withdrawn"])
    remove_cases(["withdrawn"])
    assert list(held()) == ["p1"]
    assert not any(
        b"withdrawn" in path.read_bytes() for path in DataFolder.open().path.rglob("*") if path.is_file()
    )
