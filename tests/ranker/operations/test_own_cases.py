from ranker.api import Ranker
from ranker.features.inputs.cases.files import read_cases
from ranker.operations.model_comparison import compare_models
from ranker.training.data.local_library import local_library
from tests import invented


def as_note(case):
    names = [f"Finding {int(term[3:]) - 9_100_000}" for term in case["hpo"]]
    return {"id": f"{case['id']} again", "text": ". ".join(names), "gene": case["gene"]}


def test_cases_given_for_one_run_are_read_with_their_notes_and_their_faults_are_named(place):
    [case] = invented.solved_cases(1, "noted")
    given = invented.json_lines([as_note(case) | {"hpo": ["HP:9999999"]}])
    library = local_library([invented.write(place, {"more.jsonl": given}) / "more.jsonl"])
    [solved] = [solved for solved in library.cases if solved.case.text]
    assert [*map(library.ontology.id, solved.patient.observed)] == case["hpo"]
    assert "'HP:9999999' unknown" in "".join(library.warnings)


def test_a_comparison_knows_a_seen_case_by_its_note(place):
    invented.write(place, {"notes.jsonl": invented.json_lines(map(as_note, invented.solved_cases(12)))})
    comparison = compare_models(Ranker.load("new"), Ranker.load("old"), read_cases("notes.jsonl"))
    assert comparison.left_out == {"a model has seen them": 12}
