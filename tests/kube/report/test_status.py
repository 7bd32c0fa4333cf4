import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import settled
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Missing, Retry, Terminal, Waiting
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import RECONCILE_AT
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, format_time, parse_time
from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Plan, Progress, Readiness
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.status import compose
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Mode, Output, Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.snapshot import Snapshot
from tests.support.kube import condition

NOW = 1_700_000_000
ABSENT = Terminal("SourceError", "s", missing=Missing("Secret", "token"))


def run_of(*errors, status=None, outputs=(), **fields):
    metadata = {"name": "reef", "uid": "u", "generation": 3, "finalizers": ["f"]}
    resource = {"apiVersion": "example.com/v1", "kind": "Knot", "metadata": metadata, "status": status or {}}
    return Run(resource, {}, problems=[error.problem for error in errors], plan=Plan(outputs=list(outputs)), **fields)


def ready(run):
    return condition({"status": compose(run, NOW)})


def output(progress):
    return Output({}, ref=Ref("v1", "Pod", "deck", "p"), applied=True, readiness=Readiness(progress, "why"))


@pytest.mark.parametrize(
    ("run", "outcome", "reason"),
    [
        (run_of(outputs=[output(Progress.READY)]), "ok", "Reconciled"),
        (run_of(outputs=[output(Progress.IN_PROGRESS)]), "waiting", "Progressing"),
        (run_of(partial=True), "waiting", "Progressing"),
        (run_of(Waiting("Missing", "m"), outputs=[output(Progress.FAILED)]), "terminal", "OutputFailed"),
        (run_of(Waiting("Missing", "m"), Terminal("Bad", "b")), "terminal", "Bad"),
        (run_of(Retry("Away", "a"), Terminal("Bad", "b")), "retry", "Away"),
    ],
)
def test_ready_gives_the_gravest_cause(run, outcome, reason):
    assert compose(run, NOW)["outcome"] == outcome
    assert (ready(run)["status"], ready(run)["reason"]) == (str(outcome == "ok"), reason)


def test_the_same_result_later_is_the_same_status():
    first = compose(run_of(Terminal("Bad", "b")), NOW)
    assert compose(run_of(Terminal("Bad", "b"), status=first), NOW + 60) == first


def test_the_transition_time_moves_only_with_the_conditions_status():
    first = compose(run_of(Terminal("Bad", "b")), NOW - 60)
    assert ready(run_of(Terminal("Worse", "w"), status=first))["lastTransitionTime"] == format_time(NOW - 60)
    assert ready(run_of(status=first))["lastTransitionTime"] == format_time(NOW)


def test_a_message_is_scrubbed_and_bounded():
    assert ready(run_of(Terminal("Bad", "got hunter2"), secrets=["hunter2"]))["message"] == "got ***"
    assert ready(run_of(*(Terminal("Bad", str(i)) for i in range(9))))["message"] == "0; 1; 2; 3; 4; and 4 more"
    message = ready(run_of(Terminal("Bad", f"place {'x' * 99_999} cause")))["message"]
    assert len(message) <= 4096 and message.startswith("place") and message.endswith("cause")


def test_a_lasting_refusal_is_retried_ever_more_slowly_and_for_ever():
    refused = Retry("Forbidden", "no", slow=True)
    first = compose(run_of(refused), NOW)
    delays = [
        parse_time(compose(run_of(refused, status=first), NOW + t)["recheckAt"]) - NOW - t for t in (0, 100, 10**6)
    ]
    assert delays == [5, 50, 300]
    assert "recheckAt" not in compose(run_of(Retry("Away", "a")), NOW)


@pytest.mark.parametrize(
    ("was", "stays"),
    [
        ({"status": "True", "observedGeneration": 3}, ["Ready"]),
        ({"status": "True", "observedGeneration": 2}, []),
        ({"status": "True"}, []),
        ({"status": "False", "observedGeneration": 3}, []),
    ],
)
def test_suspension_keeps_only_a_ready_that_is_true_of_this_spec(was, stays):
    conditions = [was | {"type": "Ready"}, {"type": "Stalled", "status": "True"}]
    status = compose(run_of(status={"conditions": conditions}, mode=Mode.SUSPENDED), NOW)
    assert [each["type"] for each in status["conditions"]] == [*stays, "Suspended"]


@pytest.mark.parametrize(
    ("errors", "sources", "progress"),
    [
        ([Terminal("Bad", "b")], set(), "Stalled"),
        ([Terminal("Bad", "b")], {"uid"}, "Reconciling"),
        ([Terminal("Bad", "b", is_in_spec=True)], {"uid"}, "Stalled"),
        ([Terminal("Bad", "b", missing=Missing(field="misspelt"))], set(), "Stalled"),
        ([Terminal("NotOwned", "n")], set(), "Reconciling"),
        ([ABSENT], set(), "Reconciling"),
        ([Terminal.of_all("Invalid", [ABSENT.problem])], set(), "Reconciling"),
        ([ABSENT, Terminal("Bad", "b")], set(), "Stalled"),
    ],
)
def test_it_is_stalled_only_if_no_other_object_can_cure_it(errors, sources, progress):
    status = compose(run_of(*errors, snapshot=Snapshot(sources=sources)), NOW)
    assert [each["type"] for each in status["conditions"]] == ["Ready", progress]


def test_suspension_answers_the_generation_and_stops_timers():
    status = compose(run_of(status={"observedGeneration": 2, "recheckAt": format_time(NOW)}, mode=Mode.SUSPENDED), NOW)
    assert (status["observedGeneration"], status["outcome"], "recheckAt" in status) == (3, "suspended", False)


@pytest.mark.parametrize(
    ("metadata", "why"),
    [
        ({}, None),
        ({"generation": 4}, "edited"),
        ({"finalizers": []}, "finalizer missing"),
        ({"deletionTimestamp": "now"}, "deleted"),
        ({"annotations": {RECONCILE_AT: "now"}}, "asked"),
        ({"annotations": {"watchbill.dev/suspend": "True"}}, "suspension changed"),
    ],
)
def test_a_resource_is_settled_until_something_is_asked_of_it(metadata, why):
    resource = run_of(status=compose(run_of(), NOW)).resource
    resource["metadata"] |= metadata
    assert settled.why_unsettled(resource, "f", None) == why


@given(st.floats(0.001, 10**8), st.uuids())
def test_any_period_survives_status_and_comes_round(period, uid):
    resource = {"metadata": {"uid": str(uid)}, "status": compose(run_of(recheck_every=period), NOW)}
    assert NOW <= settled.next_recheck(resource, NOW) <= NOW + period * 1.001 + 0.001


@given(st.text())
def test_a_run_crosses_ansible_unchanged(text):
    run = run_of(Retry("Away", text, after=2), outputs=[output(Progress.READY)], states={text: [text, None]})
    assert Run.decode(run.encode()) == run
