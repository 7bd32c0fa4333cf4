"""What a ClusterBundle has that a Bundle lacks, and parts, which both have."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from tests.bundle.support import bundle, entry, map_entry, message, plugin_entry, read_entry, uid, value, wait_states
from tests.support.kube import config_map, deployment
from tests.support.templates import making

pytestmark = pytest.mark.usefixtures("operator")
MAPS = {"apiGroups": ["*"], "resources": ["configmaps", "objecttemplates"], "verbs": ["*"]}


def cluster_bundle(name, *entries, **spec):
    return bundle(*entries, name=name, **spec) | {"apiVersion": "watchbill.dev/v1alpha1", "kind": "ClusterBundle"}


def test_entries_of_every_form_have_a_namespace_of_their_own(kube):
    here, there = kube.namespace, f"{kube.namespace}-there"
    kube.apply(config_map("given", {"k": "v"}))
    given = read_entry("given", "ConfigMap")
    password = plugin_entry("password", "generate-secret", {"keys": {"password": {"length": 8}}})
    given["spec"]["reference"]["namespace"] = password["spec"]["plugin"]["namespace"] = here
    copies = [
        map_entry("copy", value("k", "given", "data.k"), data={"k": "!{k}"}, namespace=each) | {"name": each}
        for each in (here, there)
    ]
    made = kube.apply(cluster_bundle(here, given, password, *copies))
    waiting = wait_states(kube, made, **{there: "RetriableError", here: "Ready", "password": "Ready"})
    assert message(waiting, there).startswith(f"create the namespace {there}")
    kube.client.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": there}})
    assert kube.wait(Ref("v1", "ConfigMap", there, "copy"), timeout=20)["data"] == {"k": "v"}
    assert "password" in kube.get("Secret/password")["data"]


def test_a_bundle_still_reads_nothing_in_another_namespace(kube):
    abroad = read_entry("kube-root-ca.crt", "ConfigMap") | {"name": "abroad"}
    abroad["spec"]["reference"]["namespace"] = "kube-system"
    assert "may only use" in message(wait_states(kube, kube.apply(bundle(abroad)), abroad="TerminalError"), "abroad")


def test_a_cluster_scoped_resource_has_only_its_accounts_rights_and_hands_it_on(kube):
    kube.service_account("maps", [MAPS])
    account = {"namespace": kube.namespace, "name": "maps"}
    inside, outside = (config_map("made", namespace=each) for each in (kube.namespace, "default"))
    template = kube.apply(making(kube.namespace, outside, kind="ClusterObjectTemplate", serviceAccount=account))
    child = making("child", config_map("by-child"), serviceAccountName="stronger")
    child["metadata"]["namespace"] = kube.namespace
    entries = (entry(inside), entry(outside, name="outside"), entry(child))
    made = kube.apply(cluster_bundle(kube.namespace, *entries, serviceAccount=account))
    found = wait_states(kube, made, made="Ready", outside="RetriableError", child="TerminalError")
    assert message(found, "outside").startswith("give the account the rule")
    assert "it runs as its parent's account" in message(found, "child")
    assert f"{kube.namespace}:maps" in kube.wait_unready(template)
    assert kube.get(outside) is None


def test_an_entry_can_follow_one_that_is_applied_and_not_ready(kube):
    stuck = entry(deployment("web", "example.invalid/app:unready"))
    kube.apply(bundle(stuck, map_entry("eager", {"resource": "web", "ready": False}), map_entry("patient", "web")))
    wait_states(kube, web="InProgress", eager="Ready", patient="Blocked")


def test_nothing_is_applied_or_pruned_until_every_part_fits(kube):
    def part(*entries, **spec):
        return kube.apply(bundle(*entries, name="rest", partOf="app", **spec))

    part(map_entry("moving", "first"), revision="1")
    whole = kube.wait_ready(kube.apply(bundle(map_entry("first"), parts=["rest"], revision="1")))
    before = kube.get("ConfigMap/moving")
    part(revision="2")
    assert "apply all parts" in kube.wait_unready(whole, "Progressing")
    part(map_entry("smuggled"), revision="1", serviceAccountName="weak")
    assert "the same service account" in kube.wait_unready(whole, "TerminalError")

    part(revision="2")
    kube.wait_ready(kube.apply(bundle(map_entry("first"), map_entry("moving"), parts=["rest"], revision="2")))
    assert uid(kube.get("ConfigMap/moving")) == uid(before) and kube.names("ConfigMap") == {"first", "moving"}
