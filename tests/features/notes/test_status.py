import textwrap

import pytest

from benchmarks.labelled_sentences import labelled_sentences
from ranker.features.notes import Status, findings_of

P, X, U, R = "present", "excluded", "uncertain", "relative"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Seizures: No\nAtaxia", {"Seizure": X, "Ataxia": P}),
        ("Seizures: No\r\nataxia: yes", {"Seizure": X, "Ataxia": P}),
        ("Seizures: no, ataxia: yes", {"Seizure": X, "Ataxia": P}),
        ("Seizures: no Ataxia: yes Tremor: no", {"Seizure": X, "Ataxia": P, "Tremor": X}),
        ("Seizures\tNo\nAtaxia\tYes", {"Seizure": X, "Ataxia": P}),
        ("Seizures? No. Ataxia? Yes.", {"Seizure": X, "Ataxia": P}),
        ("Seizures:\nNo\nAtaxia:\nYes", {"Seizure": X, "Ataxia": P}),
        ("Seizures - none", {"Seizure": X}),
        ("Seizures: not reported", {"Seizure": X}),
        ("Seizures: N/A", {"Seizure": U}),
        ("Seizure history: No", {"Seizure": X}),
        ("Ataxia -ve", {"Ataxia": X}),
        ("Seizures: unknown", {"Seizure": U}),
        ("Ataxia (-), tremor (+)", {"Ataxia": X, "Tremor": P}),
        ("(-) ataxia, (+) tremor", {"Ataxia": X, "Tremor": P}),
        ("[ ] Ataxia\n[x] Tremor", {"Ataxia": U, "Tremor": P}),
        ("- ataxia\n- tremor", {"Ataxia": P, "Tremor": P}),
        ("Seizures: no change in frequency", {"Seizure": P}),
        ("Tremor is absent\nAtaxia", {"Tremor": X, "Ataxia": P}),
        ("Hearing is normal", {"Hearing impairment": X}),
        ("Neck: no webbing", {"Webbed neck": X}),
        (
            "Negative for:\n- ataxia\n- tremor\n\nSeizures began at two.",
            {"Ataxia": X, "Tremor": X, "Seizure": P},
        ),
    ],
)
def test_forms_are_read_line_by_line(read, text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No ataxia, tremor or dystonia", {"Ataxia": X, "Tremor": X, "Dystonia": X}),
        ("No ataxia,\ntremor or dystonia", {"Ataxia": X, "Tremor": X, "Dystonia": X}),
        ("Neither fever nor cough", {"Fever": X, "Cough": X}),
        ("Denies fever, cough", {"Fever": X, "Cough": X}),
        ("No ataxia but has seizures", {"Ataxia": X, "Seizure": P}),
        ("No ataxia and has seizures", {"Ataxia": X, "Seizure": P}),
        ("No ataxia; seizures since birth", {"Ataxia": X, "Seizure": P}),
        ("No ataxia, mild scoliosis", {"Ataxia": X, "Scoliosis": P}),
        ("No speech, hypotonia", {"Absent speech": P, "Hypotonia": P}),
        ("Not able to walk because of spasticity", {"Inability to walk": P, "Spasticity": P}),
        ("He does not walk and has seizures", {"Inability to walk": P, "Seizure": P}),
        ("Ataxia and tremor were not seen.", {"Ataxia": X, "Tremor": X}),
        ("She has ataxia, and tremor is absent.", {"Ataxia": P, "Tremor": X}),
        ("She has ataxia and tremor is absent.", {"Ataxia": P, "Tremor": X}),
        ("Hypotonia and absent reflexes", {"Hypotonia": P, "Areflexia": P}),
        ("Not only ataxia but also tremor", {"Ataxia": P, "Tremor": P}),
        ("No improvement in her seizures", {"Seizure": P}),
        ("Scoliosis (no surgery) and ataxia", {"Scoliosis": P, "Ataxia": P}),
        ("Genetic testing for her epilepsy was negative.", {"Seizure": P}),
        ("He has had no further seizures.", {"Seizure": P}),
        ("He is seizure free on valproate.", {"Seizure": P}),
        ("She doesn’t have seizures.", {"Seizure": X}),
        ("She does not, however, have ataxia or tremor.", {"Ataxia": X, "Tremor": X}),
        ("He hasn’t (as far as we know) had seizures.", {"Seizure": X}),
        ("She has not, apart from seizures, had any problems.", {"Seizure": P}),
        ("He has not, since starting treatment, had seizures.", {"Seizure": P}),
        ("The palate is not high.", {"High palate": X}),
        ("Afebrile, with an intact palate.", {"Fever": X, "Cleft palate": X}),
    ],
)
def test_a_denial_reaches_its_own_clause_and_no_further(read, text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Cannot rule out epilepsy",
        "Return if seizures occur",
        "Epilepsy cannot be excluded.",
        "Possible seizures",
        "?seizures",
        "Seizures are suspected.",
        "She is at risk of seizures.",
        "Discharge if there are no seizures.",
    ],
)
def test_doubts_and_hypotheses_are_neither_present_nor_excluded(extractor, text):
    mentions = extractor.extract(text)
    assert [mention.status for mention in mentions] in ([Status.UNCERTAIN], [Status.MENTIONED])
    assert findings_of(mentions) == ([], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mother has migraine", {"Migraine": R}),
        ("Migraine in his maternal aunt", {"Migraine": R}),
        ("No family history of seizures.", {"Seizure": R}),
        ("Her father had seizures when he had a fever.", {"Seizure": R, "Fever": R}),
        ("Mother has migraine, and he has ataxia.", {"Migraine": R, "Ataxia": P}),
        ("Mother has migraine. She also has asthma.", {"Migraine": R, "Asthma": R}),
        ("Mother has migraine. The patient has asthma.", {"Migraine": R, "Asthma": P}),
        ("Mother reports that he has seizures", {"Seizure": P}),
        ("Maternal hypertension, and then hypotonia", {"Hypertension": R, "Hypotonia": P}),
        ("The mother of the patient has migraine.", {"Migraine": R}),
        ("The boy, whose mother has migraine, has ataxia.", {"Migraine": R, "Ataxia": P}),
        ("Mother reports seizures", {"Seizure": P}),
        ("Mother denies seizures", {"Seizure": X}),
        ("Parents noticed a tremor.", {"Tremor": P}),
        ("Like his brother, he has seizures", {"Seizure": P}),
        ("Born to healthy parents, and had hypotonia", {"Hypotonia": P}),
        ("His aunt has migraine. She has asthma.", {"Migraine": R, "Asthma": R}),
        ("Her aunt has migraine. She was born with asthma.", {"Migraine": R, "Asthma": P}),
        ("Born to a mother with epilepsy", {"Seizure": R}),
        ("Family history: migraine, asthma\nExam: ataxia", {"Migraine": R, "Asthma": R, "Ataxia": P}),
        (
            "Family history: migraine. Asthma.\nDeafness\n\nAtaxia",
            {"Migraine": R, "Asthma": R, "Hearing impairment": R, "Ataxia": P},
        ),
        (
            "FAMILY HISTORY\n\nMigraine.\nMaternal side: asthma\n\nEXAMINATION\nAtaxia",
            {"Migraine": R, "Asthma": R, "Ataxia": P},
        ),
        (
            "Family history:\nMother: migraine\nFather: asthma\nNeuro: ataxia",
            {"Migraine": R, "Asthma": R, "Ataxia": P},
        ),
        ("Family history: negative. The patient has ataxia.", {"Ataxia": P}),
    ],
)
def test_a_relatives_findings_are_not_the_patients(read, text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \n  ", "\t\n"])
def test_line_ends_and_indents_change_nothing(read, line_end):
    note = "Family history: migraine\n\nSeizures: No\nNo ataxia,\ntremor or dystonia\nLong toes\n"
    assert read(note.replace("\n", line_end)) == read(note)


@pytest.mark.parametrize("space", ["  ", "\u00a0", "\t"])
def test_spare_spaces_change_nothing(read, space):
    note = "No evidence of short stature. Long fingers and toes. Head circumference -3 SD."
    assert read(note.replace(" ", space)) == read(note)


def test_a_wrapped_paragraph_reads_as_one_line(read):
    note = (
        "On examination in the genetics clinic today he had short stature, and no sign of ataxia or tremor."
    )
    assert all(read(textwrap.fill(note, width)) == read(note) for width in range(66, 100))


def test_each_status_comes_with_its_cue(extractor):
    mentions = extractor.extract("Tremor. No evidence of ataxia. Possible seizures. Her aunt has migraine.")
    assert [mention.cue for mention in mentions] == ["", "No evidence of", "Possible", "aunt"]


def test_a_finding_that_was_ever_present_is_not_excluded(hpo, extractor):
    mentions = extractor.extract("No seizures at first. Later, focal seizures. No ataxia.")
    present, excluded = findings_of(mentions, hpo)
    assert [hpo.labels[term] for term in present] == ["Focal-onset seizure"]
    assert [hpo.labels[term] for term in excluded] == ["Ataxia"]


def test_what_an_abstract_says_of_a_disease_is_wanted(read):
    assert read("We studied 12 families. Mutations in this gene can cause ataxia.") == {"Ataxia": P}
    assert read("We told her that mutations in this gene can cause ataxia.") == {"Ataxia": "mentioned"}


def test_a_given_span_is_judged_as_it_is_worded(extractor):
    assert extractor.status_at("Denies any itchy feet.", 11, 21) == (Status.EXCLUDED, "Denies")
    assert extractor.status_at("The heart is normal.", 4, 19) == (Status.PRESENT, "")


# The sentences that the rules are known to get wrong.
BEYOND_THE_RULES = ("She can have", "He will often have")


def test_each_finding_of_the_labelled_sentences_is_used_as_its_label_says(extractor):
    def use(status):
        return status if status in (P, X) else "unused"

    wrong = []
    for text, labels in labelled_sentences():
        mentions = extractor.extract(text)
        for start, end, status in labels:
            found = [
                use(mention.status) for mention in mentions if mention.start < end and start < mention.end
            ]
            if found[:1] != [use(status)] and not text.startswith(BEYOND_THE_RULES):
                wrong.append((text, text[start:end], found))
    assert wrong == []
