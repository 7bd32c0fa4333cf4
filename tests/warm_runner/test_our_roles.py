"""Our own roles in warm workers on each ansible-core, as when `watchbill run` is started from the stock image."""

import os

from tests.support import fleet
from tests.support.kube import config_map, eventually
from tests.support.operator import Operator
from tests.support.templates import copier, source
from watchbill import collection
from watchbill.executor.base import NO_HIDDEN_EVENTS


def test_every_kind_converges_and_is_deleted_in_warm_workers(kube, own_process, programs):
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    operator = own_process(Operator, path, arguments=["--max-concurrent-reconciles=1"], program=programs / "watchbill")
    pingdom, resources = fleet.pingdom_account(kube), list(fleet.resources(kube).values())
    for applied in list(map(kube.apply, resources)):
        kube.wait_ready(applied, timeout=120)
    fleet.assert_converged(kube, pingdom)
    for manifest in resources:
        kube.delete(manifest)
    eventually(lambda: not any(map(kube.get, resources)) and pingdom.checks() == {})
    assert operator.metric("watchbill_warm_fallbacks_total") == 0


def test_check_mode_reaches_the_stages_that_are_called_directly(kube, no_operator, sandbox, warm):
    kube.apply(config_map("origin", {"value": "one"}))
    template = kube.apply(copier("copy", source("origin")))
    variables = {"ansible_operator_meta": {"name": "copy", "namespace": kube.namespace}}
    env = {"KUBECONFIG": str(sandbox.kubeconfig), NO_HIDDEN_EVENTS: "1"}
    role = collection.root() / "roles/object_template"

    checked = warm.run(role, variables, files={"env/cmdline": "--check"}, env=env)
    assert (checked.status, kube.get(template), kube.get("ConfigMap/copy")) == (0, template, None)
    assert "Detect changes" not in checked.output
    assert warm.run(role, variables, env=env).status == 0
    assert kube.get("ConfigMap/copy")["data"] == {"value": "one"}


def test_a_setting_in_the_environment_holds_for_its_own_run_alone(kube, no_operator, sandbox, warm):
    kube.apply(config_map("origin", {"value": "one"}))
    kube.apply(copier("copy", source("origin")))
    variables = {"ansible_operator_meta": {"name": "copy", "namespace": kube.namespace}}
    env = {"KUBECONFIG": str(sandbox.kubeconfig), NO_HIDDEN_EVENTS: "1"}
    role = collection.root() / "roles/object_template"

    for observes in ("true", "false", "true", ""):
        done = warm.run(role, variables, env=env | {"WATCHBILL_OBSERVE_ONLY": observes})
        assert (done.status, kube.get("ConfigMap/copy") is None) == (0, observes == "true")
        assert "Read the resource" not in done.output
        assert "Validating arguments" not in done.output
        if observes != "true":
            kube.delete("ConfigMap/copy")

    refused = warm.run(role, variables, env=env | {"WATCHBILL_TEMPLATE_GROUP": "example.com"})
    assert refused.status != 0
    assert "value of object_template_group must be one of" in refused.output


def test_a_setting_from_a_map_is_not_taken_from_a_run_in_which_that_map_was_undefined(kube, no_operator, sandbox, warm):
    kube.apply(config_map("origin", {"value": "one"}))
    kube.apply(copier("copy", source("origin")))
    variables = {"ansible_operator_meta": {"name": "copy", "namespace": kube.namespace}}
    variables |= {"reconcile_observe_only": "{{ team.observes | default(false) }}"}
    env = {"KUBECONFIG": str(sandbox.kubeconfig), NO_HIDDEN_EVENTS: "1"}
    role = collection.root() / "roles/object_template"

    # ansible-core 2.18 takes the whole map for undefined, and so writes the output.
    assert warm.run(role, variables | {"team": {"observes": True, "lead": "{{ missing }}"}}, env=env).status == 0
    if kube.get("ConfigMap/copy"):
        kube.delete("ConfigMap/copy")
    assert warm.run(role, variables | {"team": {"observes": True}}, env=env).status == 0
    assert kube.get("ConfigMap/copy") is None
