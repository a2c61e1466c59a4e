"""A note's findings and diagnoses, from the text to the ledger and the ranking."""

import pytest

from ranker import Ranker
from ranker.features.inputs.case import Case
from ranker.features.support import limits
from ranker.features.support.errors import InputError


@pytest.fixture(scope="module")
def built_in():
    return Ranker.load()


@pytest.fixture(scope="module")
def suspected(built_in):
    def names(text="", given=(), corrections=None):
        patient, _, _ = built_in.read_patient(
            Case("a", ("HP:0001250",), text=text, suspected=given), corrections
        )
        return " | ".join(built_in.model.knowledge.diagnoses.names.take(patient.suspected))

    return names


def test_every_finding_of_a_note_is_in_the_ledger_with_its_sentence_and_cue(built_in):
    text = "Ataxia. No\ntremor. Her aunt has migraine. Possible seizures. Screen for cataract."
    _, ledger, _ = built_in.read_patient(Case("a", text=text))
    assert [(entry.given, entry.fate, entry.sentence, entry.cue) for entry in ledger] == [
        ("Ataxia", "used", "Ataxia.", ""),
        ("Tremor", "used", "No tremor.", "No"),
        ("Migraine", "set aside", "Her aunt has migraine.", "aunt"),
        ("Seizure", "set aside", "Possible seizures.", "Possible"),
        ("Cataract", "set aside", "Screen for cataract.", "Screen for"),
    ]


def test_ids_in_prose_have_a_status_and_an_unknown_one_is_named(built_in):
    text = "No seizures (HP:0001250). Mother: migraine (HP:0002076). He has HP:0001251 and HP:9999999."
    _, ledger, _ = built_in.read_patient(Case("a", text=text))
    assert [(entry.kind, entry.given, entry.fate) for entry in ledger] == [
        ("observed", "Ataxia", "used"),
        ("excluded", "Seizure", "used"),
        ("observed", "Migraine", "set aside"),
        ("observed", "HP:9999999", "unknown"),
    ]


def test_corrections_win_over_the_note_and_the_given_terms(built_in):
    corrections = {"HP:0001251": "excluded", "HP:0001250": "uncertain", "HP:0002650": "present"}
    case = Case("a", ("HP:0001250",), text="Ataxia.", corrections=corrections)
    patient, ledger, _ = built_in.read_patient(case)
    labels = built_in.model.knowledge.ontology.labels
    assert (labels.take(patient.observed), labels.take(patient.excluded)) == (["Scoliosis"], ["Ataxia"])
    assert [entry.cue for entry in ledger] == ["by hand"] * 3


def test_a_note_with_nothing_present_is_refused_with_what_it_did_have(built_in):
    with pytest.raises(InputError, match="'Migraine' set aside: the note tells it of someone else"):
        built_in.read_patient(Case("a", text="Her aunt has migraine."))


def test_the_limit_on_terms_holds_for_a_note(built_in, monkeypatch):
    monkeypatch.setattr(limits, "TERMS", 2)
    with pytest.raises(InputError, match="limit of 2"):
        built_in.read_patient(Case("a", text="Ataxia, tremor, scoliosis."))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Known tuberous sclerosis.", "Tuberous sclerosis"),
        ("r/o Angelman", "Angelman syndrome"),
        ("A Rett-like picture.", "Rett syndrome"),
        ("?NF1", "Neurofibromatosis"),
        ("Please test for Noonan syndrome.", "Noonan syndrome 1"),
        ("He has Wilson's disease.", "Wilson disease"),
        ("Duchenne muscular dystrophy is suspected.", "Duchenne"),
        ("Consistent with OMIM 154700.", "Marfan syndrome"),
    ],
)
def test_a_diagnosis_in_a_note_is_suspected(suspected, text, name):
    assert name in suspected(text)


@pytest.mark.parametrize(
    "text",
    [
        "Her brother has Angelman syndrome.",
        "Angelman syndrome was ruled out.",
        "Fragile X testing was normal.",
        "Normal microarray and fragile X.",
        "?Rett syndrome. Later, testing for Rett syndrome was negative.",
        "The normal glycine argues against propionic acidemia.",
        "She was misdiagnosed as Marfan syndrome.",
        "Noonan syndrome is unlikely.",
        "Seen with Dr Williams and Mrs Noonan.",
        "She has microcephaly.",
    ],
)
def test_a_relatives_or_a_rejected_diagnosis_is_not_suspected(suspected, text):
    assert suspected(text) == ""


@pytest.mark.parametrize(
    "given", ["marfan", "Marfan's syndrome", "OMIM:154700", "ORPHA:558", "MONDO:0007947"]
)
def test_a_diagnosis_is_given_by_name_or_id(suspected, given):
    assert "Marfan syndrome" in suspected(given=(given,))


def test_an_unknown_diagnosis_is_named_with_options(built_in):
    _, ledger, _ = built_in.read_patient(Case("a", ("HP:0001250",), suspected=("Marfen syndrome",)))
    assert ledger[-1].fate == "unknown" and "Marfan syndrome" in ledger[-1].options[0]


def test_a_diagnosis_is_switched_off_by_hand_and_the_answer_is_never_read(built_in, suspected):
    assert suspected("Known Marfan syndrome.", corrections={"OMIM:154700": "mentioned"}) == ""
    assert len(built_in.read_patient(Case("a", ("HP:0001250",), disease="OMIM:154700"))[0].suspected) == 0


def test_a_suspected_diagnosis_puts_its_gene_first(built_in):
    genes = ["SCN1A", "KCNQ2", "STXBP1", "TSC2"]
    result = built_in.score({"text": "Known tuberous sclerosis, with seizures."}, genes=genes)
    assert result.genes[0].gene == "TSC2" and len(result.genes) == 4
