import multiprocessing

from tests.ranker.clinic import CASE


def test_scoring_processes_answer_as_the_service_does_and_one_may_die(connect, client, caplog):
    others = set(multiprocessing.active_children())
    expected = client.post("/v1/score", json=CASE).json()
    with connect(workers=2) as pooled:
        assert pooled.post("/v1/score", json=CASE).json() == expected
        refusal = pooled.post("/v1/score", json=CASE | {"candidates": []})
        assert (refusal.status_code, refusal.json()["field"]) == (422, "candidates")
        for scorer in set(multiprocessing.active_children()) - others:
            scorer.kill()
        assert pooled.post("/v1/score", json=CASE).json() == expected
        assert "A scoring process died" in caplog.text
        assert pooled.post("/v1/score", json=CASE).json() == expected
    assert set(multiprocessing.active_children()) <= others
