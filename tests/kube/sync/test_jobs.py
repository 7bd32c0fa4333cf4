"""A Job runs once for one manifest."""

import pytest

from tests.kube.sync.support import job, uid
from tests.support.kube import condition, config_map

JOB = "Job/migrate"


def finish_unobserved(kube, outcome="Complete"):
    return kube.wait(JOB, lambda live: condition(live, outcome).get("status") == "True")


def test_a_job_with_a_ttl_of_zero_waits_for_its_outcome_to_be_stored_and_is_not_run_again(kube, widget):
    widget.apply(job(ttlSecondsAfterFinished=0))
    first = finish_unobserved(kube)
    assert first["spec"]["ttlSecondsAfterFinished"] > 0
    widget.converge()
    kube.wait_gone(JOB)
    assert widget.run()["outcome"] == "ok"
    assert not widget.run()["changed"]
    assert [(each["uid"], each["outcome"]) for each in widget.status["jobs"]] == [(uid(first), "Complete")]
    assert "repairs" not in widget.status

    kube.patch(widget.stored, {"spec": {"deletionPolicy": "Orphan"}})
    assert widget.run()["outcome"] == "ok"
    assert kube.get(JOB) is None

    widget.apply(job("example.invalid/migrate:2", ttlSecondsAfterFinished=0))
    assert uid(kube.get(JOB)) != uid(first)
    widget.converge(config_map("other"))
    assert "jobs" not in widget.status


def test_a_failure_is_remembered_too(kube, widget):
    widget.apply(job("example.invalid/migrate:failed", ttlSecondsAfterFinished=0))
    finish_unobserved(kube, "Failed")
    widget.apply()
    kube.wait_gone(JOB)
    report = widget.run()
    assert report["reason"] == "OutputFailed"
    assert "BackoffLimitExceeded" in report["msg"]
    assert "change its manifest to run it again" in report["msg"]
    assert kube.get(JOB) is None


def test_a_changed_manifest_does_not_wait_for_the_ttl(kube, widget):
    widget.converge(job(ttlSecondsAfterFinished=3600))
    first = kube.get(JOB)
    assert first["spec"]["ttlSecondsAfterFinished"] == 3600
    widget.converge(job("example.invalid/migrate:2", ttlSecondsAfterFinished=3600))
    assert uid(kube.get(JOB)) != uid(first)


@pytest.mark.parametrize(
    "manifest",
    [job(), job("example.invalid/migrate:creating", ttlSecondsAfterFinished=0)],
    ids=["no ttl", "unfinished"],
)
def test_deleting_a_job_runs_it_again_unless_its_ttl_would_have_removed_it(kube, widget, manifest):
    (widget.apply if "ttlSecondsAfterFinished" in manifest["spec"] else widget.converge)(manifest)
    first = kube.get(JOB)
    kube.delete(JOB)
    widget.apply()
    assert uid(kube.get(JOB)) != uid(first)


def test_an_object_that_keeps_vanishing_is_contested(kube, widget):
    widget.converge(config_map("out"))
    for _ in range(8):
        kube.delete("ConfigMap/out")
        assert widget.run()["outcome"] == "ok"
    kube.delete("ConfigMap/out")
    report = widget.run()
    assert report["reason"] == "Contested"
    assert "keeps being deleted" in report["msg"]
    assert kube.get("ConfigMap/out") is None


def test_an_empty_request_for_a_run_does_not_reset_the_count_of_repairs(kube, widget):
    kube.patch(widget.stored, {"metadata": {"annotations": {"watchbill.dev/reconcile-at": ""}}})
    widget.converge(config_map("out"))
    reasons = []
    for _ in range(9):
        kube.delete("ConfigMap/out")
        reasons.append(widget.run()["reason"])
    assert reasons == ["Reconciled"] * 8 + ["Contested"]
