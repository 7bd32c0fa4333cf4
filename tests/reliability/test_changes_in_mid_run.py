"""A change that lands just after a run has read or written something still leads to another run."""

import itertools

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.contention import MOST_REPAIRS
from tests.migration.test_observe_only import finding, observe
from tests.object_template.fleets import OFFER, fleet
from tests.reliability.proxy import refusal
from tests.support.kube import config_map, eventually, open_crd
from tests.support.templates import copier, object_template, source

TEAM = {"team": "shop"}


def before(proxy, lane, matches, action, *, turns=(0,)):
    """Holds some of the lane's matching requests until the action is done. Returns a list that grows with each."""
    done, count = [], itertools.count()

    def rule(request):
        if request.namespace == lane.namespace and not request.is_watch and matches(request) and next(count) in turns:
            done.append(action())

    proxy.rules.append(rule)
    return done


def is_list_of_config_maps(request):
    return request.method == "GET" and request.path.endswith("/configmaps")


def selecting():
    chosen = source(None, selector={"matchLabels": TEAM})
    del chosen["name"]
    return object_template("main", config_map("main", {"value": "{{ .config.value.late }}"}), [chosen])


@pytest.mark.parametrize("in_mid_run", [False, True])
def test_mending_the_selected_object_that_stopped_a_new_template_runs_it_again(in_mid_run, lane, proxy, proxied):
    def mend():
        lane.patch("ConfigMap/late", {"data": {"value": "mended"}})

    lane.apply(config_map("late", labels=TEAM))
    if in_mid_run:
        before(proxy, lane, is_list_of_config_maps, mend, turns=[1])
    resource = lane.apply(selecting())
    if not in_mid_run:
        lane.wait_unready(resource, "SourceError")
        proxied.settle()
        mend()
    assert lane.wait("ConfigMap/main")["data"] == {"value": "mended"}


def test_an_observing_run_does_not_claim_a_source_that_changed_after_it_was_read(lane, proxy, proxied):
    resource = lane.wait_ready(lane.apply(copier("main", source("input"))))
    proxied.settle()
    changed = before(
        proxy,
        lane,
        lambda request: request.path.endswith("/configmaps/main"),
        lambda: lane.patch("ConfigMap/input", {"data": {"value": "later"}}),
    )
    observe(lane, resource)
    assert finding(lane, resource, "WouldChange") == f"would update ConfigMap {lane.namespace}/main"
    assert changed


def wipe_status(lane, resource):
    return lane.client.patch(
        Ref.of(resource), [{"op": "replace", "path": "/status", "value": {}}], subresource="status"
    )


def test_a_status_that_is_replaced_before_its_run_has_ended_is_written_again(lane, proxy, proxied):
    wiped = before(proxy, lane, lambda request: request.is_event, lambda: wipe_status(lane, lane.get(resource)))
    resource = copier("main", source("input"))
    lane.apply(resource)
    eventually(lambda: wiped)
    assert lane.wait_ready(resource)["status"]["observed"]


def test_a_rival_that_replaces_status_before_each_run_ends_is_reported_and_not_fought(lane, proxy, proxied):
    resource = copier("main", source("input"))
    is_event, always = (lambda request: request.is_event), range(1000)
    before(proxy, lane, is_event, lambda: wipe_status(lane, lane.get(resource)), turns=always)
    created = lane.apply(resource)
    eventually(lambda: "Contested" in [event["reason"] for event in lane.events(created)])
    proxied.settle()
    assert len(proxied.runs(lane.namespace)) == MOST_REPAIRS + 1


@pytest.mark.parametrize("code", [409, 500])
def test_a_former_member_is_told_so_although_the_first_write_fails(code, lane, proxy, proxied):
    group = f"{lane.namespace}.tests.watchbill.dev"
    lane.install_crd(open_crd(group, "Gadget"))
    kind = {"apiVersion": f"{group}/v1", "kind": "Gadget"}
    member = lane.apply(kind | {"metadata": {"name": "web", "labels": OFFER}})
    lane.apply(
        fleet("{apiVersion: v1, kind: ConfigMap, metadata: {name: out}}", for_each=kind | {"reportStatus": True})
    )
    lane.wait_ready(member)
    faults = [refusal(code)]
    proxy.rules.append(lambda request: request.path.endswith("/gadgets/web/status") and faults and faults.pop())
    lane.patch(member, {"metadata": {"labels": None}})
    assert "no longer selects it" in lane.wait_unready(member, "NotSelected")
    assert not faults


def test_an_output_that_becomes_ready_while_its_prune_delay_is_ended_is_judged_again(lane, proxy, proxied):
    def report(status):
        conditions = [{"type": "Ready", "status": status}]
        patch = [{"op": "add", "path": "/status", "value": {"conditions": conditions}}]
        return lane.client.patch(Ref.of(lane.get(gadget)), patch, subresource="status")

    def is_write_to_gadget(request):
        return request.is_write and request.path.endswith("/gadgets/web")

    group = f"{lane.namespace}.tests.watchbill.dev"
    lane.install_crd(open_crd(group, "Gadget"))
    gadget = {"apiVersion": f"{group}/v1", "kind": "Gadget", "metadata": {"name": "web"}}
    wanted, unwanted = (object_template("main", output, []) for output in (gadget, config_map("other")))
    for resource in (wanted, unwanted):
        resource["spec"]["pruneDelay"] = "1h"
        lane.wait_ready(lane.apply(resource))
    report("False")
    proxied.settle()
    reported = before(proxy, lane, is_write_to_gadget, lambda: report("True"))
    resource = lane.apply(wanted)
    eventually(lambda: reported)
    lane.wait_ready(resource)
