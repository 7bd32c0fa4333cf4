"""What `kubectl create` or `kubectl replace` would accept is applied, in place."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules import control_plane_fields, repeated_keys
from tests.kube.sync.support import annotated, container_of, service, uid, workload
from tests.support.playbooks import call_module

ON_DELETE = {"updateStrategy": {"type": "OnDelete"}}
FROM_FIELD = {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}
NODE_PORT = {"type": "NodePort", "externalTrafficPolicy": "Local"}


def with_volume(**source):
    return workload(pod={"volumes": [{"name": "v"} | source]})


def autoscaler(target):
    spec = {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "app"}, "maxReplicas": 2}
    spec |= {"metrics": [{"type": "Resource", "resource": {"name": "cpu", "target": target}}]} if target else {}
    return {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": "app"},
        "spec": spec,
    }


CHOICES = {
    "deployment strategy": (workload(), workload(strategy={"type": "Recreate"})),
    "deployment strategy with a null": (workload(), workload(strategy={"type": "Recreate", "rollingUpdate": None})),
    "half-given strategy": (
        workload(strategy={"rollingUpdate": {"maxSurge": 1}}),
        workload(strategy={"type": "Recreate"}),
    ),
    "stateful set strategy": (workload("StatefulSet"), workload("StatefulSet", **ON_DELETE)),
    "daemon set surge": (
        workload("DaemonSet"),
        workload("DaemonSet", updateStrategy={"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}),
    ),
    "probe handler": (
        workload(container={"livenessProbe": {"httpGet": {"port": 80}}}),
        workload(container={"livenessProbe": {"tcpSocket": {"port": 80}}}),
    ),
    "volume source": (with_volume(configMap={"name": "a"}), with_volume(secret={"secretName": "a"})),
    "defaulted volume source": (with_volume(), with_volume(hostPath={"path": "/a"})),
    "variable source": (
        workload(container={"env": [{"name": "A"} | FROM_FIELD]}),
        workload(container={"env": [{"name": "A", "value": "1"}]}),
    ),
    "node port": (service(**NODE_PORT), service()),
    "load balancer": (service(type="LoadBalancer", externalTrafficPolicy="Local"), service(type="ClusterIP")),
    "external name": (service(), service(type="ExternalName", externalName="example.com")),
    "session affinity": (service(sessionAffinity="ClientIP"), service()),
    "autoscaler metric": (autoscaler(None), autoscaler({"type": "AverageValue", "averageValue": "1"})),
}


@pytest.mark.parametrize(("one", "other"), CHOICES.values(), ids=CHOICES)
def test_switching_a_choice_both_ways_ends_as_a_replace_does(kube, widget, one, other):
    widget.apply(one)
    created = kube.get(one)
    for wanted in (other, one):
        report = widget.apply(wanted)
        assert report["outcome"] in ("ok", "waiting"), report["msg"]
        live = kube.get(wanted)
        assert uid(live) == uid(created)
        replaced = kube.cluster.patch(
            kube.ref(live), [{"op": "add", "path": "/spec", "value": wanted["spec"]}], dry_run=True
        )
        # A default that is valid beside the new choice stays, as any field does that the manifest never had.
        assert {key: live["spec"][key] for key in wanted["spec"]} == {
            key: replaced["spec"][key] for key in wanted["spec"]
        }


def test_switching_a_choice_leaves_what_others_have_set_elsewhere(kube, widget):
    widget.apply(workload())
    theirs = {"minReadySeconds": 7, "strategy": {"rollingUpdate": {"maxSurge": 3}}}
    kube.patch("Deployment/app", {"spec": theirs | {"template": {"metadata": {"annotations": {"theirs": "1"}}}}})
    [diff] = widget.apply(workload(strategy={"type": "Recreate"}), preview=True)["diff"]
    assert diff["after"]["spec"]["strategy"] == {"type": "Recreate"}
    assert diff["after"]["spec"]["minReadySeconds"] == 7
    widget.apply()
    spec = kube.get("Deployment/app")["spec"]
    assert (spec["strategy"], spec["minReadySeconds"]) == ({"type": "Recreate"}, 7)
    assert spec["template"]["metadata"]["annotations"] == {"theirs": "1"}


def test_repeated_variables_and_ports_are_applied_with_a_warning_and_then_left_alone(kube, widget):
    env = [{"name": "MODE", "value": "usual"}, {"name": "MODE", "value": "override"}]
    ports = [{"name": name, "containerPort": 80} for name in ("http", "metrics", "admin")]
    widget.converge(workload(container={"env": env, "ports": ports}))
    live = container_of(kube.get("Deployment/app"))
    assert live["env"] == env[1:]
    assert live["ports"] == [port | {"protocol": "TCP"} for port in ports]
    [warning] = widget.events("ManifestWarning")
    assert "the container main sets the variable MODE more than once: the last value wins" in warning
    assert "lists the port 80/TCP more than once" in warning
    kube.patch("Deployment/app", {"metadata": {"labels": {"touched": "yes"}}})
    assert [output.action for output in widget.apply()["run"].outputs] == ["none"]


def as_the_kubelet_sees(env):
    values = {}
    for each in env:
        text = each.get("value", "<from>")
        values[each["name"]] = re.sub(r"\$\$|\$\((\w+)\)", lambda m: values.get(m[1], m[0]) if m[1] else "$", text)
    return {name: value for name, value in values.items() if not name.startswith("WATCHBILL_")}


NAMES = st.sampled_from("ABC")
VALUES = st.lists(st.sampled_from(["x", "y", "$(A)", "$(B)", "$(C)", "$$(A)"]), max_size=3).map("".join)


@given(st.lists(st.fixed_dictionaries({"name": NAMES}, optional={"value": VALUES}), max_size=6))
def test_resolved_variables_mean_what_the_repeated_ones_did(env):
    env = [each if "value" in each else each | FROM_FIELD for each in env]
    manifest = workload(container={"env": env})
    repeated_keys.resolve(manifest)
    resolved = container_of(manifest)["env"]
    assert len({each["name"] for each in resolved}) == len(resolved)
    assert as_the_kubelet_sees(resolved) == as_the_kubelet_sees(env)


def test_other_repeats_are_merged_and_a_port_name_that_is_lost_is_replaced_in_probes():
    ports = [{"name": name, "containerPort": 53, "protocol": "UDP"} for name in ("dns", "dns", "other")]
    aliases = [{"ip": "192.0.2.1", "hostnames": [name]} for name in "ab"]
    manifest = workload(
        container={"ports": ports, "readinessProbe": {"tcpSocket": {"port": "other"}}},
        pod={"hostAliases": aliases, "imagePullSecrets": [{"name": "a"}] * 2},
    )
    assert len(repeated_keys.resolve(manifest)) == 4
    pod = manifest["spec"]["template"]["spec"]
    assert pod["hostAliases"] == [{"ip": "192.0.2.1", "hostnames": ["a", "b"]}]
    assert pod["imagePullSecrets"] == [{"name": "a"}]
    assert container_of(manifest)["ports"] == ports[:1]
    assert container_of(manifest)["readinessProbe"] == {"tcpSocket": {"port": 53}}


def test_the_rules_of_an_aggregated_role_are_left_to_the_control_plane(kube):
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"}
    rules = [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get"]}]
    kube.apply(
        role | {"metadata": {"name": f"{kube.namespace}-part", "labels": {"of": kube.namespace}}, "rules": rules}
    )
    whole = role | {"metadata": {"name": kube.namespace}}
    whole |= {"aggregationRule": {"clusterRoleSelectors": [{"matchLabels": {"of": kube.namespace}}]}}
    kube.wait(kube.apply(whole), lambda live: live.get("rules") == rules)
    options = {"kubeconfig": str(kube.sandbox.kubeconfig), "definitions": [whole | {"rules": []}]}
    assert not call_module("k8s_changes", **options)["changed"]


@pytest.mark.parametrize(
    ("bundle", "annotations", "stays"),
    [
        ("", {}, False),
        ("Cg==", {}, False),
        ("b2xk", {}, False),
        ("b2xk" * 100, {"cert-manager.io/inject-ca-from": "a/b"}, False),
        ("b2xk" * 100, {}, True),
    ],
)
def test_a_ca_bundle_that_is_injected_is_not_applied(bundle, annotations, stays):
    manifest = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration"}
    manifest = annotated(manifest | {"metadata": {}, "webhooks": [{"clientConfig": {"caBundle": bundle}}]}, annotations)
    control_plane_fields.leave_out(manifest)
    assert ("caBundle" in manifest["webhooks"][0]["clientConfig"]) == stays
