"""A recording of what a release stored in a cluster and in Pingdom: how to take one, and how to restore it."""

import base64
import copy
import json
import re
from pathlib import Path

import psutil
import urllib3

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import ORIGIN
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Ref,
    Scope,
    annotation,
    owners_of,
    uid_of,
)
from tests.support.kube import OUR_KINDS

RECORDINGS = Path(__file__).with_name("recorded")
UNWANTED_SINCE = "watchbill.dev/unwanted-since"
# ReplicaSets and Pods are left out, since Kubernetes makes them again.
KINDS = [*OUR_KINDS, "ConfigMap", "Deployment", "Ingress", "Job", "Role", "RoleBinding", "Secret", "Service"]
KINDS += ["ControllerRevision", "PersistentVolumeClaim", "ServiceAccount", "StatefulSet"]
# Causes one retry, without which the operator does not show its metric of retries.
ONE_FAILED_READ = {"method": "GET", "status": 500}

_ETCD_FOLDERS = {"Ingress": "ingress", "Service": "services/specs"}
_ETCD_PUTS_AT_ONCE = 128


def releases():
    return sorted(path.name for path in RECORDINGS.iterdir())


def surface_of(release):
    return set((RECORDINGS / release / "surface.txt").read_text().splitlines())


def stored_by(release):
    recording = json.loads((RECORDINGS / release / "stored.json").read_text())
    first = next((obj for obj in recording["objects"] if name_of(obj) == "ConfigMap/part-0"), None)
    recording["objects"] += [_renamed(first, name, *ids.split()) for name, ids in recording.get("parts", {}).items()]
    return recording


def packed(objects):
    """The outputs of the template `many` are alike. So all but the first are stored as a name, a UID and an origin."""
    parts = {name_of(obj): obj for obj in objects if name_of(obj).startswith("ConfigMap/part-")}
    first = parts.pop("ConfigMap/part-0")
    ids = {part["metadata"]["name"]: f"{uid_of(part)} {annotation(part, ORIGIN)}" for part in parts.values()}
    for part, (name, own) in zip(parts.values(), ids.items(), strict=True):
        assert _timeless(part) == _timeless(_renamed(first, name, *own.split())), part
    return {"objects": [obj for obj in objects if name_of(obj) not in parts], "parts": ids}


def _renamed(obj, name, uid, origin=None):
    marks = {"annotations": {ORIGIN: origin}} if origin else {}
    return obj | {"metadata": obj["metadata"] | {"name": name, "uid": uid} | marks}


def _timeless(obj):
    return re.sub(r'"(resourceVersion|creationTimestamp|time)": "[^"]*"', "", json.dumps(obj, sort_keys=True))


def namespace_of(recording):
    """Checksums and Pingdom's owner tags depend on the namespace, so a recording is restored under the same name."""
    [namespace] = {Ref.of(obj).namespace for obj in recording["objects"]} - {""}
    return namespace


def settings(pingdom_url):
    """The operator's environment, the same for the release and for the version under test."""
    plugin = {"name": "address", "filter": "address", "apiVersion": "v1", "kind": "ConfigMap"}
    return {
        "WATCH_NAMESPACE": "",
        "PINGDOM_BASE_URL": pingdom_url,
        "PINGDOM_API_TOKEN": "sandbox-operator",
        "ANSIBLE_FILTER_PLUGINS": str(Path(__file__).with_name("filter_plugins")),
        "WATCHBILL_BUNDLE_PLUGINS": json.dumps([plugin]),
    }


def name_of(obj):
    return f"{obj['kind']}/{obj['metadata']['name']}"


def objects_in(kube):
    """By "Kind/name"."""
    # A StatefulSet's own revisions have this label, and Watchbill's markers do not.
    selectors = {"ControllerRevision": "!controller.kubernetes.io/hash"}
    listed = (obj for kind in KINDS for obj in kube.list(kind, selectors.get(kind, "")))
    made_by_kubernetes = ("ConfigMap/kube-root-ca.crt", "ServiceAccount/default")
    return {name_of(obj): obj for obj in listed if name_of(obj) not in made_by_kubernetes}


def restore(kube, objects):
    """Writes the objects into the sandbox's etcd, as restoring a backup would.

    An API server would give them new UIDs and generations, and checksums, names and status depend on those.
    """
    puts = []
    owners = {owner["uid"] for obj in objects for owner in owners_of(obj)}
    # Owners go in the first transaction. The garbage collector would delete an object that came before its owner.
    for obj in sorted(copy.deepcopy(objects), key=lambda obj: uid_of(obj) not in owners):
        del obj["metadata"]["resourceVersion"]
        if obj["kind"] in ("Deployment", "StatefulSet"):
            del obj["status"]
        elif obj["kind"] == "PersistentVolumeClaim":
            # Its volume is not in the recording, so it gets a new one.
            obj["status"], annotations = {"phase": "Pending"}, obj["metadata"].get("annotations", {})
            obj["metadata"]["annotations"] = {k: v for k, v in annotations.items() if ".kubernetes.io/" not in k}
            obj["spec"].pop("volumeName", None)
        key, value = (base64.b64encode(text.encode()).decode() for text in (_key(kube, obj), json.dumps(obj)))
        puts.append({"requestPut": {"key": key, "value": value}})
    url = f"{_etcd_url(kube.sandbox)}/v3/kv/txn"
    for start in range(0, len(puts), _ETCD_PUTS_AT_ONCE):
        reply = urllib3.request("POST", url, json={"success": puts[start : start + _ETCD_PUTS_AT_ONCE]}, timeout=60)
        assert reply.status == 200, reply.data


def restore_account(tenant, recording, name):
    """Into the Pingdom stand-in. Release 0.1.0 had only uptime checks."""
    parts = {"pingdom": tenant.account.checks, "transactions": tenant.transactions.checks}
    for part, stored in (parts | {"windows": tenant.windows.windows}).items():
        stored.update({item["id"]: item for item in recording.get(part, {}).get(name, [])})


def _key(kube, obj):
    ref = Ref.of(obj)
    plural = kube.client.resource(ref.api_version, ref.kind).name
    folder = f"{ref.group}/{plural}" if ref.kind in OUR_KINDS else _ETCD_FOLDERS.get(ref.kind, plural)
    return "/".join(filter(None, ["/registry", folder, ref.namespace, ref.name]))


def _etcd_url(sandbox):
    commands = (process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"]))
    [arguments] = (command for command in commands if f"--data-dir={sandbox.directory / 'etcd'}" in command)
    return dict(argument.partition("=")[::2] for argument in arguments)["--advertise-client-urls"]


def remove(kube):
    """Starts deleting the namespace. No operator may be running."""
    for kind in ("ClusterBundle", "ClusterObjectTemplate"):
        for resource in kube.client.list(Scope(OUR_KINDS[kind], kind)):
            if resource["metadata"]["name"].startswith("upgrade-"):
                kube.remove(resource)
    kube.clean_up()
    kube.delete(f"Namespace/{kube.namespace}")
