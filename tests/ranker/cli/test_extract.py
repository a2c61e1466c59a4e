import json
from functools import partial

import pytest

from ranker.features.inputs.cases.files import case_from_mapping

NOTE = "Sensorineural hearing loss. No ataxia. Mother has migraine."


@pytest.fixture
def extract(command):
    return partial(command, "extract")


def test_each_line_of_jsonl_is_a_case_with_only_the_patients_findings(extract):
    status, output, _ = extract("-", "--format", "jsonl", stdin=json.dumps({"id": "p1", "text": NOTE}))
    record = json.loads(output)
    case = case_from_mapping(record)
    assert (status, case.id, case.hpo, case.excluded) == (0, "p1", ("HP:0000407",), ("HP:0001251",))
    relative = {"start": 50, "end": 58, "text": "migraine", "status": "relative", "cue": "Mother"}
    assert record["mentions"][-1] == relative | {"term": "HP:0002076", "label": "Migraine"}


def test_all_mentions_lists_nested_and_denied_terms_too(extract):
    record = json.loads(extract("-", "--format", "jsonl", "--all-mentions", stdin=NOTE)[1])
    assert set(record["hpo"]) == {"HP:0000407", "HP:0000365", "HP:0001251", "HP:0002076"}


def test_the_table_keeps_control_codes_out_of_the_terminal(extract):
    _, table, _ = extract("-", stdin=json.dumps({"id": "p\x1b[2J", "text": NOTE}))
    assert "\x1b" not in table and "31 37 HP:0001251 Ataxia excluded No ataxia" in " ".join(table.split())


def test_a_broken_note_is_named_and_the_rest_finish(extract, tmp_path):
    (tmp_path / "a.txt").write_text("")
    (tmp_path / "b.txt").write_text(NOTE)
    status, output, messages = extract(tmp_path, "--format", "jsonl")
    assert (status, json.loads(output)["id"]) == (1, "b") and "a.txt is empty" in messages
