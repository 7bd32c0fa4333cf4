"""Adopting an install that Halyard deployed with `kubectl apply`."""

import json

from tests.spinnaker.support import install, live, only, settled

TARGET = "SpinnakerService/main"
LABELS = {"app": "spin", "cluster": "spin-gate"}
DEPLOYMENT = {
    "apiVersion": "apps/v1",
    "kind": "Deployment",
    "metadata": {"name": "spin-gate", "labels": LABELS | {"app.kubernetes.io/managed-by": "halyard"}},
    "spec": {
        "selector": {"matchLabels": LABELS},
        "template": {
            "metadata": {"labels": LABELS},
            "spec": {
                "nodeSelector": {"pool": "retired"},
                "containers": [{"name": "gate", "image": "gate:1", "env": [{"name": "OLD_PROXY", "value": "a"}]}],
            },
        },
    },
}
SERVICE = {
    "apiVersion": "v1",
    "kind": "Service",
    "metadata": {"name": "spin-gate", "labels": LABELS, "annotations": {"old": "1"}},
    "spec": {"type": "NodePort", "selector": LABELS, "ports": [{"port": 8084}]},
}


def apply_with_kubectl(kube, manifest):
    kube.kubectl("apply", "--filename=-", stdin=json.dumps(manifest))


def test_halyards_fields_go_and_a_published_service_stays_published(kube, operator):
    for manifest in (DEPLOYMENT, SERVICE):
        apply_with_kubectl(kube, manifest)
    before = live(kube)
    kube.apply(install(settings=only("gate"), adopt=True))
    assert "spin-gate, which is a NodePort now" in kube.wait_unready(TARGET, "InvalidConfiguration")
    assert live(kube).changed_since(before) == set()

    kube.apply(install(settings=only("gate") | {"gate.kubernetes.serviceType": "NodePort"}, adopt=True))
    settled(kube, TARGET, operator)
    after = live(kube)
    assert after.deployment("gate")["metadata"]["uid"] == before.deployment("gate")["metadata"]["uid"]
    assert ("nodeSelector" in after.pod("gate"), "OLD_PROXY" in after.env("gate")) == (False, False)
    assert "old" not in after.service("gate")["metadata"].get("annotations", {})
    assert (
        after.service("gate")["spec"]["ports"][0]["nodePort"] == before.service("gate")["spec"]["ports"][0]["nodePort"]
    )

    # From now on, what someone adds with kubectl is theirs.
    apply_with_kubectl(kube, SERVICE | {"metadata": {"name": "spin-gate", "annotations": {"new": "1"}}})
    kube.reconcile(TARGET)
    assert live(kube).service("gate")["metadata"]["annotations"]["new"] == "1"


def test_a_refused_adoption_goes_ahead_once_the_service_is_unpublished(kube, operator):
    for manifest in (DEPLOYMENT, SERVICE):
        apply_with_kubectl(kube, manifest)
    kube.wait_unready(kube.apply(install(settings=only("gate"), adopt=True)), "InvalidConfiguration")
    operator.settle()
    kube.patch("Service/spin-gate", {"spec": {"type": "ClusterIP"}})
    assert kube.wait_ready(TARGET)["status"]["status"] == "OK"
