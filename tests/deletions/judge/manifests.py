"""The manifest of each kind of `Spec`."""

import json

from tests.deletions.judge.model import TEMPLATES

STORAGE_CLASS = {
    "apiVersion": "storage.k8s.io/v1",
    "kind": "StorageClass",
    "metadata": {"name": "judge"},
    "provisioner": "example.invalid/none",
    # A claim of this class is ready with no volume.
    "volumeBindingMode": "WaitForFirstConsumer",
}
# The model's kind: its API version, its kind in the cluster, and its plural.
KINDS = {
    "Bundle": ("smith.atlassian.com/v1", "Bundle", "bundles"),
    "Checks": ("pingdom.k8s/v1alpha1", "Checks", "checks"),
    "Claim": ("v1", "PersistentVolumeClaim", "persistentvolumeclaims"),
    "ClusterObjectTemplate": ("package-operator.run/v1alpha1", "ClusterObjectTemplate", "clusterobjecttemplates"),
    "ConfigMap": ("v1", "ConfigMap", "configmaps"),
    "CRD": ("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions"),
    "DeletingStatefulSet": ("apps/v1", "StatefulSet", "statefulsets"),
    "Deployment": ("apps/v1", "Deployment", "deployments"),
    "Job": ("batch/v1", "Job", "jobs"),
    "Namespace": ("v1", "Namespace", "namespaces"),
    "ObjectTemplate": ("package-operator.run/v1alpha1", "ObjectTemplate", "objecttemplates"),
    "Password": ("v1", "Secret", "secrets"),
    "Secret": ("v1", "Secret", "secrets"),
    "Service": ("v1", "Service", "services"),
    "SpinnakerService": ("spinnaker.io/v1alpha2", "SpinnakerService", "spinnakerservices"),
    "StatefulSet": ("apps/v1", "StatefulSet", "statefulsets"),
    "Token": ("v1", "Secret", "secrets"),
    "Volume": ("v1", "PersistentVolume", "persistentvolumes"),
    "Widget": ("", "Widget", "widgets"),
}
SPINNAKER_SERVICES = ("deck", "rosco")
_POD = {"containers": [{"name": "main", "image": "example.invalid/main:1"}]}
_SIZE = {"storage": "1Gi"}


def address(spec):
    """As much of a manifest as names the object."""
    api_version, kind, _ = KINDS[spec.kind]
    metadata = {"name": spec.name} | ({"namespace": spec.namespace} if spec.namespace else {})
    return {"apiVersion": api_version or f"{_api_group(spec.group)}/v1", "kind": kind, "metadata": metadata}


def manifest(spec, home):
    made = address(spec) | _content(spec, home)
    if spec.revision:
        made["metadata"]["annotations"] = {"watchbill.dev/recreate": "true"}
    return made


def _content(spec, home):
    controls = {"adopt": spec.adopt, "deletionPolicy": spec.policy}
    match spec.kind:
        case "Secret":
            return {"type": f"example.com/revision-{spec.revision}"}
        case "Token":
            return {"stringData": {"token": f"sandbox-{home}"}}
        case "Claim":
            modes = ["ReadWriteMany" if spec.revision % 2 else "ReadWriteOnce"]
            return {"spec": {"accessModes": modes, "storageClassName": "judge", "resources": {"requests": _SIZE}}}
        case "Volume":
            driver = {"driver": "example.invalid", "volumeHandle": spec.name}
            return {"spec": {"accessModes": ["ReadWriteOnce"], "capacity": _SIZE, "csi": driver}}
        case "StatefulSet" | "DeletingStatefulSet":
            labels, claims = {"app": spec.name}, {"whenDeleted": "Retain" if spec.kind == "StatefulSet" else "Delete"}
            pods = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": _POD}}
            return {"spec": pods | {"replicas": 0, "persistentVolumeClaimRetentionPolicy": claims}}
        case "Job":
            return {"spec": {"ttlSecondsAfterFinished": 0, "template": {"spec": _POD | {"restartPolicy": "Never"}}}}
        case "CRD":
            version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
            names = {"group": _api_group(spec.name), "names": {"kind": "Widget", "plural": "widgets"}}
            return {"spec": names | {"scope": "Namespaced", "versions": [version]}}
        case "Checks":
            http = {"name": spec.name, "hostname": "shop.example.com", "resolution": 5}
            return {"spec": {"tokenSecretRef": {"name": f"{spec.name}-token", "key": "token"}, "http": http}}
        case "Bundle":
            return {"spec": controls | {"resources": _entries(spec, home)}}
        case "SpinnakerService":
            return {"spec": controls | {"spinnakerConfig": _spinnaker(spec)}}
    return {"spec": controls | _template(spec, home)} if spec.kind in TEMPLATES else {}


def _api_group(crd_name):
    return crd_name.removeprefix("widgets.")


def _entries(bundle, home):
    entries = []
    for part in bundle.parts:
        keys = {"password": {"length": 16, "rotate": part.rotate}}
        plugin = {"name": "generate-secret", "objectName": part.name, "spec": {"keys": keys}}
        content = {"plugin": plugin} if part.kind == "Password" else {"object": manifest(part, home)}
        # An object is also owned by those that it depends on, which is one more way for it to be collected.
        first = bundle.parts[0]
        references = [{"resource": first.name}] if entries and first.kind == "ConfigMap" else []
        entries.append({"name": part.name, "references": references, "spec": content})
    if bundle.typo:
        misspelt = {"name": "typo", "references": [{"resource": "nothing"}]}
        entries = [misspelt | {"spec": {"object": {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "t"}}}}]
    return entries


def _template(spec, home):
    parts = [part.for_member("{{ .item.metadata.name }}") if spec.for_each else part for part in spec.parts]
    text = json.dumps({"apiVersion": "v1", "kind": "List", "items": [manifest(part, home) for part in parts]})
    mistaken = {
        "renders nothing": "{{ if index .config `sise` }}" + text + "{{ end }}",
        "does not parse": "{{ if }}" + text,
        "misspells a kind": text.replace('"kind": "', '"kind": "X').replace("XList", "List", 1),
    }
    source = {"apiVersion": "v1", "kind": "ConfigMap", "namespace": home, "name": spec.source}
    sources = [source | {"items": [{"key": ".metadata.name", "destination": ".name"}]}] if spec.source else []
    members = {"apiVersion": "v1", "kind": "ConfigMap", "selector": {"matchLabels": {"fleet": spec.for_each}}}
    for_each = {"forEach": members | ({} if spec.namespace else {"namespace": home})} if spec.for_each else {}
    return {"template": mistaken.get(spec.typo, text), "sources": sources} | for_each


def _spinnaker(spec):
    """An install that deploys two services at most."""
    others = ("gate", "orca", "front50", "redis", "clouddriver", "echo")
    settings = {name: {"skipLifeCycleManagement": True} for name in others}
    settings |= {name: {"enabled": any(part.group == name for part in spec.parts)} for name in SPINNAKER_SERVICES}
    sql = {"jdbcUrl": "jdbc:mysql://database:3306/front50", "dialect": "MYSQL", "user": "spinnaker", "password": "none"}
    store = {"persistentStoreType": "sqll" if spec.typo else "sql", "sql": sql}
    return {"config": {"version": "2026.2.3", "persistentStorage": store}, "service-settings": settings}
