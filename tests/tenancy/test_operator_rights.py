"""What the shipped RBAC lets the operator do, and what it says when that is not enough."""

import re
import uuid

import pytest
import yaml

from tests.support import fleet, shipped
from tests.support.kube import condition, config_map, open_crd
from tests.support.operator import Operator
from tests.support.templates import copier, source

ACCOUNT = "system:serviceaccount:watchbill-system:watchbill"


@pytest.mark.parametrize(
    "action",
    [
        "create clusterrolebindings",
        "create rolebindings",
        "escalate roles",
        "impersonate users",
        "impersonate groups",
        "create pods",
        "create pods --subresource=exec",
        "create serviceaccounts --subresource=token",
        "get nodes",
        "update leases",
    ],
)
def test_the_operator_may_not(kube, as_shipped, action):
    assert kube.kubectl("auth", "can-i", *action.split(), f"--as={ACCOUNT}", check=False).stdout.startswith("no")


def test_a_kind_that_it_may_not_read_or_watch_names_the_rule_to_add(kube, operator):
    group = f"{uuid.uuid4().hex[:8]}.ungranted.watchbill.dev"
    kube.install_crd(open_crd(group, "Dial"))
    kube.apply({"apiVersion": f"{group}/v1", "kind": "Dial", "metadata": {"name": "dial"}, "data": {"value": "1"}})
    template = kube.apply(copier("copy", source("dial", kind="Dial", api_version=f"{group}/v1")))

    def rule_in(message):
        return yaml.safe_load(re.search(r"the rule (\{.*?\})", message)[1])

    rule = rule_in(kube.wait_unready(template))
    assert (rule["apiGroups"], rule["resources"]) == ([group], ["dials"])
    shipped.grant(kube.client, group, [rule | {"verbs": ["get"]}])
    kube.wait_ready(template)
    unwatched = kube.wait_condition(template, "Watched", "False", "MissingPermission")
    role = shipped.grant(kube.client, group, [rule_in(condition(unwatched, "Watched")["message"])])
    assert condition(kube.reconcile(template), "Watched") == {}
    kube.delete(role)


def test_a_single_namespace_install_serves_every_kind_with_no_rights_outside(kube, sandbox, own_process, tmp_path):
    kubeconfig = shipped.install_account(sandbox, tmp_path, namespace=kube.namespace, single_namespace=True)
    binding = kube.get(f"ClusterRoleBinding/watchbill:{kube.namespace}:cluster-facts")
    try:
        own = own_process(Operator, {"KUBECONFIG": str(kubeconfig)})
        pingdom, resources = fleet.pingdom_account(kube), fleet.resources(kube)
        for manifest in [kube.apply(manifest) for manifest in resources.values()]:
            assert condition(kube.wait_ready(manifest, timeout=120), "Watched") == {}
        fleet.assert_converged(kube, pingdom)
        assert "forbidden" not in own.log()
        reading = ("get", "secrets", f"--as=system:serviceaccount:{kube.namespace}:watchbill")
        assert "forbidden" in kube.kubectl(*reading, "--namespace=default", check=False).stderr
    finally:
        kube.delete(binding)


def test_a_default_account_is_compulsory_and_guards_the_operators_namespace(kube, start_operator):
    kube.apply(config_map("origin", {"value": "one"}))
    template = kube.apply(copier("copy", source("origin")))
    at_home = {"WATCHBILL_OPERATOR_NAMESPACE": kube.namespace}
    first = start_operator(env=at_home)
    assert "spec.serviceAccountName" in kube.wait_unready(template, "AccountRequired")
    first.stop()
    start_operator(env=at_home | {"WATCHBILL_DEFAULT_SERVICE_ACCOUNT": "tenant"})
    kube.wait(template, lambda obj: ':tenant" cannot get' in condition(obj)["message"])
    assert kube.get("ConfigMap/copy") is None
