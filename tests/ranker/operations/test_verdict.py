from dataclasses import replace

import pytest

from ranker.features.inputs.case import Case
from ranker.operations.evaluation.attempts import Attempt, Miss, Stated
from ranker.operations.evaluation.verdict import Verdict


def attempts(ranks, first=0.5, genes=200, **fields):
    return [
        Attempt(
            Case(f"p{n}"), "G", rank, genes_ranked=genes, stated=Stated(first, 0.9, 20, rank <= 20), **fields
        )
        for n, rank in enumerate(ranks)
    ]


AS_STATED = [1] * 50 + [4] * 40 + [30] * 10


@pytest.mark.parametrize(
    ("cases", "words"),
    [
        (attempts(AS_STATED), "The model works"),
        (attempts(AS_STATED, first=0.8), "less often than it says"),
        (attempts([1] * 10 + [90] * 90), "under half"),
        (attempts([1, 2, 3, 4] * 25, first=0.25, genes=4), "not clearly better than chance"),
        (attempts(AS_STATED) + attempts([1] * 40, miss=Miss.NO_KNOWLEDGE), "outright misses"),
        (attempts([1] * 19), "No verdict"),
        (attempts([1] * 99, seen=True), "No verdict"),
        ([replace(own, case=Case(paper="PMID:1")) for own in attempts(AS_STATED)], "too few papers"),
    ],
)
def test_the_verdict_follows_the_ranks_and_what_was_stated(cases, words):
    works, answer = Verdict.on(cases).answer
    assert words in answer and works == (words == "The model works")


def test_seen_cases_do_not_flatter_the_verdict():
    verdict = Verdict.on(attempts(AS_STATED) + attempts([1] * 300, seen=True))
    assert verdict.within(1)[:2] == (50, 100) and "leaves out 300 cases" in str(verdict)


def test_each_statement_is_set_beside_what_was_found():
    promises = Verdict.on(attempts(AS_STATED, first=0.2)).promises
    assert [(round(own.stated), own.found.value) for own in promises] == [(20, 50), (90, 90), (90, 90)]
    assert [own.outcome for own in promises] == ["better than stated", *["about as stated"] * 2]
