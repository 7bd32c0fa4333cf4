import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import settled
from watchbill.runtime.cache.pacing import RequeueLimiter, backoff


def resource(metadata=None, spec=None, **status):
    status = {"outcome": "ok", "observedGeneration": 2, "fingerprint": "print"} | status
    metadata = {"uid": "u", "generation": 2, "finalizers": ["ours"]} | (metadata or {})
    return {"metadata": metadata, "spec": spec or {}, "status": status}


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (resource(), None),
        (resource(outcome="terminal"), None),
        (resource(outcome="waiting"), None),
        (resource(outcome="retry"), "retry"),
        (resource({"generation": 3}), "edited"),
        (resource({"finalizers": []}), "finalizer missing"),
        (resource({"deletionTimestamp": "2030-01-01T00:00:00Z"}), "deleted"),
        (resource({"annotations": {"watchbill.dev/reconcile-at": "now"}}), "asked"),
        (resource({"annotations": {"watchbill.dev/reconcile-at": "now"}}, lastHandledReconcileAt="now"), None),
        (resource(fingerprint="older"), "operator changed"),
        (resource(spec={"suspend": True}), "suspension changed"),
        (resource({"generation": 3}, {"suspend": True}, outcome="suspended"), "edited"),
        (resource(spec={"suspend": True}, outcome="suspended"), None),
        (resource(outcome="suspended"), "suspension changed"),
        (resource() | {"status": {"observedGeneration": -1}}, "new"),
    ],
)
def test_a_resource_is_settled_unless_something_says_otherwise(given, reason):
    assert settled.why_unsettled(given, "ours", "print") == reason


def test_periodic_work_keeps_its_phase_and_is_spread_over_the_period():
    moments = [settled.next_recheck(resource({"uid": f"uid-{n}"}, recheckEvery="100s"), 5000.0) for n in range(200)]
    assert all(5000 < moment <= 5100 for moment in moments)
    assert {int(moment - 5000) // 20 for moment in moments} == {0, 1, 2, 3, 4}
    again = settled.next_recheck(resource({"uid": "uid-0"}, recheckEvery="100s"), moments[0] + 1)
    assert again == pytest.approx(moments[0] + 100)


def test_a_suspended_resource_has_no_timers_and_no_watches():
    suspended = resource(spec={"suspend": True}, recheckEvery="1s", observed=[{"kind": "ConfigMap"}])
    assert (settled.next_recheck(suspended, 0), settled.watched_read_set(suspended)) == (None, [])


def test_backoff_doubles_up_to_five_minutes():
    assert [backoff(failures) for failures in (1, 2, 5, 10_000)] == pytest.approx([0.05, 0.1, 0.8, 300], rel=0.11)


def test_a_burst_of_requeues_passes_and_an_endless_stream_is_slowed():
    limiter, now, pauses = RequeueLimiter(), 0.0, []
    while now < 300:
        pauses.append(limiter.pause(now))
        now += pauses[-1] + 0.01
    assert pauses[:60] == [0] * 60
    assert len(pauses) < 120
    assert limiter.pause(now + 300) == 0
