import pytest

from ranker import InputError
from tests.ranker.clinic import ATAXIA, CASE, SEIZURE

NOTE = {"text": "She has seizures. No ataxia."}


def test_corrections_may_be_plain_words(clinic, hpo):
    patient = clinic.rank(NOTE, corrections={SEIZURE: "excluded", ATAXIA: "present"}).comparison.patient
    assert [*map(hpo.id, patient.observed), *map(hpo.id, patient.excluded)] == [ATAXIA, SEIZURE]


def test_a_correction_to_no_status_is_refused(clinic):
    with pytest.raises(InputError, match="'absent' is not a status"):
        clinic.score(NOTE, corrections={SEIZURE: "absent"})


def test_a_method_is_named_in_any_case(clinic):
    assert clinic.score(CASE, method="Resnik").method == "resnik_hpoa"
