"""Objects and steps for the tests of what may be deleted."""

from tests.bundle.support import plugin_entry
from tests.support.kube import condition

DELETE = {"watchbill.dev/deletion-policy": "Delete"}
ORPHAN = {"watchbill.dev/deletion-policy": "Orphan"}
DATA = "PersistentVolumeClaim/data"


def claim(name="data", **metadata):
    spec = {"accessModes": ["ReadWriteOnce"], "storageClassName": "late", "resources": {"requests": {"storage": "1Gi"}}}
    return {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name} | metadata, "spec": spec}


def late_binding(kube):
    """A claim of this class is ready with no volume."""
    fields = {"provisioner": "example.invalid/none", "volumeBindingMode": "WaitForFirstConsumer"}
    storage_class = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "late"}}
    kube.cluster.apply(storage_class | fields)


def password(name="login", **key):
    return plugin_entry(name, "generate-secret", {"keys": {"password": {"length": 16} | key}})


def uid_at(kube, target):
    """None for an object that is absent or on its way out."""
    found = kube.get(target)
    return found["metadata"]["uid"] if found and "deletionTimestamp" not in found["metadata"] else None


def held(resource):
    return condition(resource, "Held").get("message", "")


def told(kube, resource, reason):
    return [event["message"] for event in kube.events(resource) if event["reason"] == reason]


def backed_up(obj):
    """As Velero keeps it: with no UID, version, owners or status."""
    metadata = {key: value for key, value in obj["metadata"].items() if key in ("name", "labels", "annotations")}
    return {key: value for key, value in obj.items() if key != "status"} | {"metadata": metadata}
