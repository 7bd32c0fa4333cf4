"""Past a limit comes a clear refusal, at a bounded cost, and status always fits."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.commit.status_store import write_status
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger import inventory
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from tests.reliability.excess import CASES
from tests.reliability.kinds import BUNDLE
from tests.reliability.lanes import FULL, PATIENCE, only_in_full
from tests.runtime.cache.test_watching import engine_for
from tests.support.kube import TIMEOUT, condition, config_map, eventually
from tests.support.templates import making

QUICK = ("YAML aliases", "JSONPath text", "placeholders", "a CEL pattern")


def test_costly_input_is_answered_or_refused_under_a_cap_on_memory_and_time():
    names = list(CASES) if FULL else QUICK
    command = [sys.executable, "-m", "tests.reliability.excess", *names]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    refusals = {name: refusal for name, refusal, _ in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, list(refusals)) == (0, list(names)), done.stderr
    for name, refusal in refusals.items():
        words = CASES[name][1]
        assert refusal is None if words is None else words in refusal, name


MOST_OUTPUTS = {
    "long names": [Ref("v1", f"Kind{n % 5}", "shop", f"{n:x<253}") for n in range(5000)],
    "many namespaces": [Ref("v1", "Secret", f"{n:x<63}", "pull") for n in range(5000)],
}


@pytest.mark.parametrize("refs", MOST_OUTPUTS.values(), ids=MOST_OUTPUTS)
def test_the_inventory_of_the_most_outputs_is_small_and_still_covers_each(refs):
    status = {"inventory": inventory.as_status(inventory.including({}, refs))}
    assert len(json.dumps(status)) < 250_000
    stored = inventory.stored(status)
    for ref in refs:
        names = stored[ref.scope] if ref.scope in stored else stored[ref.scope._replace(namespace="")]
        assert names is None or ref.name in names
    assert inventory.as_status(inventory.including(stored, refs[:3])) == status["inventory"]


def test_a_record_of_more_namespaces_than_it_may_have_entries_still_wakes_its_owner(kube):
    owner = kube.apply(config_map("owner"))["metadata"]["uid"]
    controller = {"apiVersion": "v1", "kind": "ConfigMap", "name": "owner", "uid": owner, "controller": True}
    output = kube.apply(config_map("output", ownerReferences=[controller]))
    elsewhere = (Scope("v1", "ConfigMap", f"absent-{n}").named("output") for n in range(5000))
    entries = [read_set.output_entry(Ref.of(output), output, owner)]
    entries += [read_set.output_entry(ref, None, owner) for ref in elsewhere]
    [group] = read_set.collapse(entries, owner, kube.cluster)
    assert read_set.current_version(group, kube.cluster) == group["version"]
    with engine_for(kube.cluster) as (engine, woken):
        engine.track("owner", [group])
        eventually(engine.caught_up)
        kube.delete(output)
        assert woken.get(timeout=TIMEOUT) == "owner"


def test_outputs_in_more_namespaces_than_status_names_are_still_pruned(new_lane, operator):
    lanes = [new_lane(), new_lane()]
    outputs = [config_map("copy", namespace=lane.namespace) for lane in lanes]
    name = lanes[0].namespace
    resource = lanes[0].wait_ready(lanes[0].apply(making(name, *outputs, kind="ClusterObjectTemplate")))
    spread = dict.fromkeys(Scope("v1", "ConfigMap", f"absent-{n}") for n in range(inventory.MAX_SCOPES))
    lanes[0].patch(resource, {"spec": {"suspend": True}})
    lanes[0].wait(resource, lambda obj: condition(obj, "Suspended"))
    lanes[0].set_status(resource, {"inventory": inventory.as_status(inventory.stored(resource["status"]) | spread)})
    lanes[0].apply(making(name, outputs[0], kind="ClusterObjectTemplate"))
    lanes[0].patch(resource, {"spec": {"suspend": False}})
    lanes[1].wait_gone(outputs[1])
    assert lanes[0].get(outputs[0])


def test_a_status_that_does_not_fit_loses_its_details_first_and_never_its_inventory(kube):
    resource = making("full") | {"spec": {"sources": [], "template": "#" * 1_400_000, "suspend": True}}
    run = Run(kube.apply(resource), kube.cluster.options)
    scope, ready = Scope("v1", "ConfigMap", kube.namespace), {"type": "Ready", "status": "True"}
    bulk = [scope.fields() | {"name": f"{n:x<200}", "version": "absent"} for n in range(600)]
    status = {"inventory": [scope.fields() | {"names": ["a"]}], "conditions": [ready], "outcome": "suspended"}

    write_status(run, kube.cluster, status | {"lastHandledReconcileAt": "x" * 200_000})
    assert run.last_status == status
    assert "no room for lastHandledReconcileAt" in run.events[0]["message"]

    write_status(run, kube.cluster, status | {"observed": bulk})
    assert run.last_status["inventory"] == [scope.fields()]
    assert "make the spec smaller" in condition(run.resource)["message"]


@only_in_full
def test_a_bundle_that_leaves_status_little_room_says_so_and_can_be_deleted(lane, operator):
    waiting = {"references": [{"resource": "absent"}]}
    padded = [
        waiting | {"name": f"n{n}", "spec": {"object": config_map(f"n{n}", {"a": "x" * 1200})}} for n in range(990)
    ]
    absent = {"name": "absent", "spec": {"reference": {"apiVersion": "v1", "kind": "ConfigMap", "name": "absent"}}}
    large = lane.apply(BUNDLE.build() | {"spec": {"resources": [absent, *padded]}})
    assert "absent" in lane.wait_unready(large, "Progressing")
    eventually(lambda: [event for event in lane.events(large) if "no room for resourceStatuses" in event["message"]])
    lane.delete(large)
    lane.wait_gone(large, PATIENCE)
