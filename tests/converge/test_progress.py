from ansible_collections.watchbill.operator.plugins.module_utils.converge.progress import (
    Progress,
    TrackedResource,
    due_at,
    request_digest,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, format_time

REF = Ref("example.com/v1", "Knot", "deck", "reef")
RESOURCE = {"metadata": {"uid": "u", "generation": 1}}


def after(*outcomes):
    """The progress after runs with these outcomes, one each second."""
    progress = Progress({REF.key: TrackedResource(REF, "u", last_request=request_digest(RESOURCE))})
    for second, outcome in enumerate(outcomes, 1):
        progress.running = REF.key
        progress.note({"outcome": outcome, "reason": "Why", "msg": f"{REF}: because"}, second)
        progress = Progress.decode(progress.encode())
    return progress, progress.resources[REF.key]


def test_retries_back_off_up_to_a_limit():
    assert [due_at(after(*["retry"] * runs)[1], RESOURCE, 0) - runs for runs in (1, 2, 3, 2000)] == [0.25, 0.5, 1, 15]
    assert due_at(after("retry", "ok")[1], RESOURCE, 0) is None


def test_a_retry_waits_for_the_time_that_the_run_named():
    assert due_at(after("retry")[1], RESOURCE | {"status": {"recheckAt": format_time(60)}}, 2) == 60


def test_an_edit_is_due_at_once():
    assert due_at(after("retry")[1], {"metadata": {"uid": "u", "generation": 2}}, 1) == 1


def test_only_a_first_run_or_first_success_restarts_the_timeout():
    assert after("waiting", "waiting")[0].advanced_at == 1
    assert after("waiting", "ok", "waiting", "ok")[0].advanced_at == 2


def test_a_resource_whose_input_always_changes_is_not_run_for_ever():
    assert not Progress.is_flapping(*after("ok", "ok"))
    assert Progress.is_flapping(*after(*["ok"] * 6))


def test_a_long_play_stays_shallow_and_never_runs_out_of_steps():
    progress, depth = Progress(), 0
    for _ in range(10_000):
        depth += bool(progress.more_steps())
        assert progress.steps < progress.steps_included
    assert depth < 40
