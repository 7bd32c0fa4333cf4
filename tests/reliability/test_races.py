"""Things that happen in the middle of a run, and resources that get in each other's way."""

import itertools

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    controller_of,
    dig,
    is_controlled_by,
    owners_of,
    uid_of,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.contention import MOST_REPAIRS
from tests.reliability.kinds import BUNDLE, CHECKS, KINDS, TEMPLATE
from tests.reliability.lanes import FULL, PATIENCE, only_in_full
from tests.reliability.proxy import refusal
from tests.support.kube import condition, config_map, eventually, secret
from tests.support.templates import copier, object_template, source
from watchbill.runtime.cache.pacing import FREE_REQUEUES
from watchbill.runtime.cache.tracker import PERIOD_ANNOTATION

pytestmark = pytest.mark.timeout(900)
each_kind = pytest.mark.parametrize("kind", KINDS if FULL else [TEMPLATE], ids=lambda kind: kind.name)
EVERYTHING = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}]


def before_first_output(proxy, lane, action):
    """Holds a run just before it first writes to anything but its resource. Returns a list that then has the result."""
    done, turns = [], itertools.count()

    def rule(request):
        own = "/main" in request.path and "/api/v1/" not in request.path and "/apis/apps/" not in request.path
        if request.namespace == lane.namespace and request.is_write and not own and next(turns) == 0:
            done.append(action())

    proxy.rules.append(rule)
    return done


def first_and_last(kind):
    first, *_, last, _ = (resource for _, resource in kind.life())
    return first, last


def fresh_state(lane, resource, operator):
    lane.move_to(resource)
    return lane.at_rest(operator, history=False)


@each_kind
def test_status_never_claims_an_edit_made_in_mid_run(kind, new_lane, proxy, proxied):
    first, last = first_and_last(kind)
    expected, lane = fresh_state(new_lane(), last, proxied), new_lane()
    edited, claims = before_first_output(proxy, lane, lambda: lane.apply(last)), []

    def once_reported(request):
        if edited and request.namespace == lane.namespace and not claims:
            claims.extend(obj for obj in [lane.get(first)] if obj["status"]["observedGeneration"] != -1)

    proxy.rules.append(once_reported)
    lane.move_to(first)
    after_the_run = eventually(lambda: claims, PATIENCE)[0]
    assert (after_the_run["metadata"]["generation"], after_the_run["status"]["observedGeneration"]) == (2, 1)
    lane.delete_held_claims()
    lane.comes_to(expected, history=False)


@each_kind
def test_a_namesake_made_in_mid_run_inherits_nothing(kind, new_lane, proxy, proxied):
    first, last = first_and_last(kind)
    expected, lane = fresh_state(new_lane(), last, proxied), new_lane()

    def replace():
        lane.delete(first)
        lane.patch(first, {"metadata": {"finalizers": None}})
        return lane.apply(last)

    replaced = before_first_output(proxy, lane, replace)
    lane.move_to(first)
    [namesake] = eventually(lambda: replaced, PATIENCE)
    lane.comes_to(expected, history=False)
    owners = {dig(controller_of(obj), "uid") for kind in ("ConfigMap", "Secret") for obj in lane.list(kind)}
    assert owners - {None} == {uid_of(namesake)}


@only_in_full
@each_kind
def test_a_namespace_goes_with_the_account_and_the_token_that_a_finalizer_needs(kind, lane, proxied):
    lane.service_account("tenant", EVERYTHING)
    first, _ = first_and_last(kind)
    lane.move_to(first | {"spec": first["spec"] | {"serviceAccountName": "tenant"}})
    lane.wait_ready(first, PATIENCE)
    for needed in ("RoleBinding/tenant", "ServiceAccount/tenant", "Secret/pingdom"):
        lane.delete(needed)
    lane.delete(f"Namespace/{lane.namespace}")
    lane.wait_gone(f"Namespace/{lane.namespace}", PATIENCE)


def test_of_two_resources_that_want_one_object_the_second_gets_it_only_when_the_first_has_gone(lane, proxy, proxied):
    holder = object_template("main", config_map("main-out", {"text": "first"}))
    rival = BUNDLE.build()

    def let_the_rival_in_first():
        return lane.wait_ready(lane.apply(rival), PATIENCE)

    won = before_first_output(proxy, lane, let_the_rival_in_first)
    lane.move_to(holder)
    [winner] = eventually(lambda: won, PATIENCE)
    assert "is controlled by smith.atlassian.com/v1 Bundle main" in lane.wait_unready(holder, "NotOwned")
    assert controller_of(lane.get("ConfigMap/main-out"))["uid"] == uid_of(winner)
    assert not [path for path in proxy.deleted[lane.namespace] if path.endswith("/main-out")]
    lane.delete(rival)
    lane.wait("ConfigMap/main-out", lambda obj: obj["data"] == {"text": "first"})


def test_a_secret_that_follows_a_busy_source_is_not_taken_for_a_contested_one(lane, proxied):
    output = secret("out", {}) | {"stringData": {"value": "{{ .config.value }}"}}
    resource = lane.apply(object_template("main", output, [source("input")]))
    for number in range(MOST_REPAIRS + 3):
        lane.patch("ConfigMap/input", {"data": {"value": f"v{number}"}})
        lane.wait("Secret/out", lambda obj, n=number: obj["data"] == secret("", {"value": f"v{n}"})["data"])
    assert "repairs" not in lane.wait_ready(resource)["status"]


def test_errors_just_after_runs_are_not_taken_for_a_rival_that_rewrites_status(lane, proxy, proxied):
    resource = lane.wait_ready(lane.apply(copier("main", source("input"))))
    reported = []

    def fail_the_read_after_a_report(request):
        if request.namespace == lane.namespace and request.path.endswith("/objecttemplates/main/status"):
            reported.append(request)
        elif reported and request.namespace == lane.namespace and request.path.endswith("/objecttemplates/main"):
            reported.clear()
            return refusal(500)
        return None

    proxy.rules.append(fail_the_read_after_a_report)
    for number in range(MOST_REPAIRS + 3):
        lane.patch("ConfigMap/input", {"data": {"value": f"v{number}"}})
        lane.wait("ConfigMap/main", lambda obj, n=number: obj["data"] == {"value": f"v{n}"})
        proxied.settle()
    assert "Contested" not in [event["reason"] for event in lane.events(resource)]


def test_orphaning_that_fails_half_way_still_removes_every_owner(lane, proxy, proxied):
    resource = lane.wait_ready(lane.apply(BUNDLE.build(policy="Orphan")))
    assert is_controlled_by(lane.get("Secret/main-second"), resource)
    faults = [refusal(500)] * 3
    proxy.rules.append(lambda request: request.is_write and "/secrets/" in request.path and faults and faults.pop())
    lane.delete(resource)
    lane.wait_gone(resource)
    assert not faults
    released = lane.get("Secret/main-second")
    assert (owners_of(released), controller_of(released)) == ([], None)


def test_a_status_that_makes_no_sense_is_replaced(lane, proxied):
    lane.wait_ready(resource := lane.apply(copier("main", source("input"))))
    proxied.settle()
    lane.set_status(resource, {"recheckEvery": "soon"})
    lane.wait(resource, lambda obj: "recheckEvery" not in obj["status"])


def counting(name, reads):
    value = '{{ add1 (default "0" (get .config "value")) }}'.replace('"', "`")
    return object_template(name, config_map(name, {"value": value}), [source(reads, optional=True)])


def test_a_period_shorter_than_the_throttles_pause_does_not_stop_the_runs(lane, proxied):
    resource = counting("a", "a")
    resource["metadata"]["annotations"] = {PERIOD_ANNOTATION: "1s"}
    lane.apply(resource)
    lane.wait("ConfigMap/a", lambda obj: int(obj["data"]["value"]) > FREE_REQUEUES + 12)


LOOPS = {"its own output": {"a": "a"}, "each other's outputs": {"a": "b", "b": "a"}}


@only_in_full
@pytest.mark.parametrize("loop", LOOPS.values(), ids=LOOPS)
def test_templates_that_feed_themselves_are_slowed_and_reported(loop, lane, proxied):
    resources = [lane.apply(counting(name, reads)) for name, reads in loop.items()]
    for resource in resources:
        eventually(lambda r=resource: [e for e in lane.events(r) if e["reason"] == "Throttled"], PATIENCE)
    eventually(lambda: len(proxied.runs(lane.namespace, "a")) > FREE_REQUEUES + 10, PATIENCE)
    # A loop that is not slowed would get through many runs in the time of these few.
    bystander = lane.apply(CHECKS.build())
    before = len(proxied.runs(lane.namespace, "a"))
    for _ in range(10):
        assert condition(lane.reconcile(bystander))["status"] == "True"
    assert len(proxied.runs(lane.namespace, "a")) - before < 8
