"""A recording of what a release stored in a cluster and in Pingdom: how to take one, and how to restore it."""

import base64
import copy
import json
from pathlib import Path

import psutil
import urllib3

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope
from tests.support.kube import OUR_KINDS

RECORDINGS = Path(__file__).with_name("recorded")
# Checksums and Pingdom's owner tags depend on the namespace, so a recording is restored under the same name.
NAMESPACE = "upgrade"
# ReplicaSets and Pods are left out, since Kubernetes makes them again.
KINDS = [*OUR_KINDS, "ConfigMap", "Deployment", "Ingress", "Job", "Role", "RoleBinding", "Secret", "Service"]
KINDS += ["ServiceAccount", "StatefulSet"]
# Causes one retry, without which the operator does not show its metric of retries.
ONE_FAILED_READ = {"method": "GET", "status": 500}

_ETCD_FOLDERS = {"Ingress": "ingress", "Service": "services/specs"}


def releases():
    return sorted(path.name for path in RECORDINGS.iterdir())


def surface_of(release):
    return set((RECORDINGS / release / "surface.txt").read_text().splitlines())


def stored_by(release):
    return json.loads((RECORDINGS / release / "stored.json").read_text())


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
    """Writes the objects into the sandbox's etcd in one transaction, as restoring a backup would.

    An API server would give them new UIDs and generations, and checksums, names and status depend on those.
    """
    puts = []
    for obj in copy.deepcopy(objects):
        del obj["metadata"]["resourceVersion"]
        if obj["kind"] in ("Deployment", "StatefulSet"):
            del obj["status"]
        key, value = (base64.b64encode(text.encode()).decode() for text in (_key(kube, obj), json.dumps(obj)))
        puts.append({"requestPut": {"key": key, "value": value}})
    reply = urllib3.request("POST", f"{_etcd_url(kube.sandbox)}/v3/kv/txn", json={"success": puts}, timeout=60)
    assert reply.status == 200, reply.data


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
        if resource["metadata"]["name"].startswith(NAMESPACE):
            kube.remove(resource)
    kube.clean_up()
    kube.delete(f"Namespace/{NAMESPACE}")
