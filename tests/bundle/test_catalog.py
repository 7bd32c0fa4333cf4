"""Service Catalog's kinds, served by small CRDs. The tests play its controller."""

import pytest

from tests.bundle.support import (
    BUNDLE,
    SMITH,
    annotations,
    bundle,
    controller,
    entry,
    manifest,
    map_entry,
    message,
    object_writes,
    plugin_entry,
    read_entry,
    value,
    wait_states,
)
from tests.support.kube import open_crd, secret

GROUP = "servicecatalog.k8s.io"
API = f"{GROUP}/v1beta1"
CHECKSUM = f"{SMITH}secretParametersChecksum"
INSTANCE, BINDING = "ServiceInstance/instance", "ServiceBinding/binding"
FROM_SECRET = [{"secretKeyRef": {"name": "input", "key": "k"}}]


@pytest.fixture(autouse=True)
def catalog(kube, operator):
    for kind in ("ServiceInstance", "ServiceBinding", "ClusterServiceClass", "ClusterServicePlan"):
        scope = "Cluster" if kind.startswith("Cluster") else "Namespaced"
        crd = open_crd(GROUP, kind, version="v1beta1", scope=scope)
        crd["metadata"]["annotations"]["api-approved.kubernetes.io"] = "unapproved, for tests"
        kube.install_crd(crd, keep=True)
    schema = {"type": "object", "properties": {"size": {"type": "integer"}}}
    plan = {"externalName": "small", "clusterServiceClassRef": {"name": "c1"}, "instanceCreateParameterSchema": schema}
    kube.apply(manifest(API, "ClusterServiceClass", "c1", spec={"externalName": "database"}))
    kube.apply(manifest(API, "ClusterServicePlan", "p1", spec=plan))


def instance(name="instance", **spec):
    plan = {"clusterServiceClassExternalName": "database", "clusterServicePlanExternalName": "small"}
    return manifest(API, "ServiceInstance", name, spec=plan | spec)


def report(kube, target, kind="Ready", status="True", reason="Done"):
    kube.wait(target)
    kube.set_status(target, {"conditions": [{"type": kind, "status": status, "reason": reason, "message": "so it is"}]})


def test_a_bindings_secret_reaches_references_and_plugins_and_is_followed(kube):
    binding = manifest(
        API, "ServiceBinding", "binding", spec={"instanceRef": {"name": "instance"}, "secretName": "out"}
    )
    read = [value(name, "binding", f"{name}.user", modifier="bindsecret") for name in ("data", "Data")]
    reshaped = plugin_entry("reshaped", "reshape-secret", {"sources": [{"resource": "binding"}]}, "binding")
    user = map_entry("user", *read, data={"lower": "!{data}", "upper": "!{Data}"})
    kube.apply(bundle(entry(instance()), entry(binding, "instance"), user, reshaped))

    report(kube, INSTANCE, status="False", reason="ProvisionCallFailed")
    failing = wait_states(kube, instance="RetriableError", binding="Blocked")
    assert message(failing, "instance") == "ProvisionCallFailed: so it is"
    report(kube, INSTANCE)
    report(kube, BINDING)
    assert "its Secret out does not exist" in message(wait_states(kube, binding="TerminalError"), "binding")

    kube.apply(secret("out", {"user": "zoë"}))
    kube.wait_ready(BUNDLE)
    assert kube.get("ConfigMap/user")["data"] == {"lower": "zoë", "upper": "zoë"}
    assert kube.get("Secret/reshaped")["data"] == kube.get("Secret/out")["data"]
    kube.apply(secret("out", {"user": b"\xff"}))
    assert "is not UTF-8" in message(wait_states(kube, user="TerminalError", reshaped="Ready"), "user")


def test_a_changed_parameter_secret_asks_for_one_update(kube):
    kube.apply(secret("input", {"k": "one", "other": "1"}))
    kube.apply(bundle(entry(instance(parametersFrom=FROM_SECRET))))
    created = kube.wait(INSTANCE)
    assert "updateRequests" not in created["spec"]
    kube.apply(secret("input", {"k": "one", "other": "2"}))
    kube.reconcile(BUNDLE)
    assert kube.get(INSTANCE) == created

    kube.apply(secret("input", {"k": "two"}))
    kube.wait(INSTANCE, lambda obj: annotations(obj)[CHECKSUM] != annotations(created)[CHECKSUM])
    kube.reconcile(BUNDLE)
    assert kube.get(INSTANCE)["spec"]["updateRequests"] == 1


def test_fields_that_the_catalog_fills_cause_no_write(kube):
    kube.apply(bundle(entry(instance())))
    filled = {"externalID": "e1", "userInfo": {"username": "u"}, "clusterServicePlanRef": {"name": "p1"}}
    kube.patch(kube.wait(INSTANCE), {"spec": filled})
    kube.reconcile(BUNDLE)
    assert object_writes(kube) == ["patch serviceinstances/instance"]

    kube.apply(bundle(entry(instance(externalID="e2"))))
    kube.wait(INSTANCE, lambda obj: obj["spec"] == instance(**filled | {"externalID": "e2"})["spec"])


def test_filled_fields_survive_a_takeover(kube):
    app = kube.apply(bundle(entry(instance()), suspend=True))
    left = instance(externalID="e1", updateRequests=3)
    empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    left["metadata"] |= {"ownerReferences": [controller(app)], "annotations": {CHECKSUM: empty}}
    kube.create_as("smith", left)
    kube.apply(bundle(entry(instance())))
    wait_states(kube, instance="InProgress")
    kube.reconcile(BUNDLE)
    assert kube.get(INSTANCE)["spec"] == left["spec"]


def test_parameters_are_held_to_the_plans_schema_before_dependencies_are_ready(kube):
    def sized(name, **example):
        return entry(instance(name, parameters={"size": "!{size}"}), value("size", "gate", "data.size", **example))

    entries = [entry(instance("direct", parameters={"size": "big"})), sized("early", example="big"), sized("late")]
    entries += [sized("fine", example=3), entry(instance("lost", clusterServicePlanExternalName="huge"))]
    kube.apply(bundle(read_entry("gate", "ConfigMap"), *entries))
    failed = wait_states(
        kube, direct="TerminalError", early="TerminalError", late="Blocked", fine="Blocked", lost="TerminalError"
    )
    assert "spec.parameters.size: 'big' is not of type 'integer'" in message(failed, "early")
    assert 'none matches "huge"' in message(failed, "lost")
    assert object_writes(kube) == []
