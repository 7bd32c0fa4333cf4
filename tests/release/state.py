"""A recording of what a release stored in a cluster and in Pingdom: how to take one, and how to restore it."""

import base64
import copy
import json
import re
from pathlib import Path

import psutil
import urllib3

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope, owners_of, uid_of
from tests.support.kube import OUR_KINDS

RECORDINGS = Path(__file__).with_name("recorded")
UNWANTED_SINCE = "watchbill.dev/unwanted-since"
# ReplicaSets and Pods are left out, since Kubernetes makes them again.
KINDS = [*OUR_KINDS, "ConfigMap", "Deployment", "Ingress", "Job", "Role", "RoleBinding", "Secret", "Service"]
KINDS += ["ServiceAccount", "StatefulSet"]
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
    recording["objects"] += [_renamed(first, name, uid) for name, uid in recording.get("parts", {}).items()]
    return recording


def packed(objects):
    """The outputs of the template `many` are alike. So all but the first are stored as a name and a UID."""
    parts = {name_of(obj): obj for obj in objects if name_of(obj).startswith("ConfigMap/part-")}
    first = parts.pop("ConfigMap/part-0")
    for part in parts.values():
        assert _timeless(part) == _timeless(_renamed(first, part["metadata"]["name"], uid_of(part))), part
    return {
        "objects": [obj for obj in objects if name_of(obj) not in parts],
        "parts": {part["metadata"]["name"]: uid_of(part) for part in parts.values()},
    }


def _renamed(obj, name, uid):
    return obj | {"metadata": obj["metadata"] | {"name": name, "uid": uid}}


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
    listed = (obj for kind in KINDS for obj in kube.list(kind))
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
    for resource in kube.client.list(Scope(OUR_KINDS["ClusterObjectTemplate"], "ClusterObjectTemplate")):
        if resource["metadata"]["name"].startswith("upgrade-"):
            kube.remove(resource)
    kube.clean_up()
    kube.delete(f"Namespace/{kube.namespace}")
