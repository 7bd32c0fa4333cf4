"""The sandbox as a test sees it: one namespace, and an administrator's rights."""

import base64
import json
import subprocess
import time
import uuid
from functools import cached_property

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import find
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import RECONCILE_AT
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope, dig
from tools import independent_client
from watchbill.install import installer

TIMEOUT = 60
OUR_KINDS = {
    crd["spec"]["names"]["kind"]: f"{crd['spec']['group']}/{crd['spec']['versions'][0]['name']}"
    for crd in installer.crds()
}
BUILT_IN = {
    "apiextensions.k8s.io/v1": "CustomResourceDefinition",
    "apps/v1": "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
    "autoscaling/v2": "HorizontalPodAutoscaler",
    "batch/v1": "CronJob Job",
    "networking.k8s.io/v1": "Ingress",
    "policy/v1": "PodDisruptionBudget",
    "rbac.authorization.k8s.io/v1": "ClusterRole ClusterRoleBinding Role RoleBinding",
}


def eventually(probe, timeout=TIMEOUT, longest_pause=0.2):
    """The probe's first true result. A probe may also assert: its last failure is then raised."""
    deadline, pause = time.monotonic() + timeout, 0.02
    while True:
        try:
            result = probe()
            assert result, f"still {result!r} after {timeout} s"
            return result
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(pause)
        pause = min(longest_pause, pause * 1.2)


def condition(obj, kind="Ready"):
    return find(obj, kind) or {}


def own_annotations(obj):
    """Without the one that every output has."""
    return {
        key: value for key, value in obj["metadata"].get("annotations", {}).items() if key != "watchbill.dev/origin"
    }


def config_map(name, data=None, **metadata):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, **metadata}, "data": data or {}}


def secret(name, data, **metadata):
    encoded = {k: base64.b64encode(v if isinstance(v, bytes) else v.encode()).decode() for k, v in data.items()}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, **metadata}, "data": encoded}


def deployment(name, image="example.invalid/app:1", **spec):
    """The image's tag can name a state of the simulated node, such as `unready`."""
    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": name, "image": image}]}}
    spec = {"selector": {"matchLabels": {"app": name}}, "template": pod} | spec
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def open_crd(group, kind, *, version="v1", scope="Namespaced", annotations=None):
    """A CRD that takes any content, with a status subresource."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    # The shipped RBAC names real kinds by their real plurals.
    plural = {"ClusterServiceClass": "clusterserviceclasses", "Proxy": "proxies"}.get(kind, f"{kind.lower()}s")
    served = {"name": version, "served": True, "storage": True, "subresources": {"status": {}}, "schema": schema}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}", "annotations": annotations or {}},
        "spec": {"group": group, "scope": scope, "names": {"kind": kind, "plural": plural}, "versions": [served]},
    }


def client_of(sandbox):
    return independent_client.shared(sandbox.kubeconfig, sandbox.details()["server"])


class Kube:
    """An object is named by itself (a dict), or as "Kind/name" in the test's namespace.

    Every helper uses `client`, which shares no request code with Watchbill.
    """

    def __init__(self, sandbox, namespace):
        self.sandbox = sandbox
        self.namespace = namespace
        self.client = client_of(sandbox)
        self._versions = OUR_KINDS | {kind: api for api, kinds in BUILT_IN.items() for kind in kinds.split()}
        self._cluster_scoped = set()
        self._audit_start = sandbox.audit_log.stat().st_size if sandbox.audit_log.exists() else 0
        self.client.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})

    @cached_property
    def cluster(self):
        """Watchbill's own adapter. Use it only to test it, or to pass it to the code under test."""
        return Cluster({"kubeconfig": str(self.sandbox.kubeconfig)})

    def ref(self, target):
        if isinstance(target, Ref):
            return target
        if isinstance(target, str):
            kind, _, name = target.partition("/")
            target = {"apiVersion": self._versions.get(kind, "v1"), "kind": kind, "metadata": {"name": name}}
        ref = Ref.of(target)
        namespaced = self.client.resource(ref.api_version, ref.kind).namespaced
        return ref._replace(namespace=(ref.namespace or self.namespace) if namespaced else "")

    def apply(self, manifest, manager="test"):
        """Applies a dict, or YAML text of any number of documents. Returns the last object."""
        for obj in filter(None, yaml.safe_load_all(manifest)) if isinstance(manifest, str) else [manifest]:
            ref = self.ref(obj)
            metadata = obj["metadata"] | ({"namespace": ref.namespace} if ref.namespace else {})
            applied = self.client.apply(obj | {"metadata": metadata}, manager=manager)
            if not ref.namespace:
                self._cluster_scoped.add(ref)
        return applied

    def create_as(self, manager, obj):
        """Creates an object as a Go controller would: by POST, under its own field manager."""
        ref = self.ref(obj)
        metadata = obj["metadata"] | ({"namespace": ref.namespace} if ref.namespace else {})
        return self.client.create(obj | {"metadata": metadata}, manager=manager)

    def install_crd(self, crd, *, keep=False):
        """Returns once the kind is served. Unless kept, it is removed after the test."""
        ref = self.client.install_crd(crd, manager=installer.MANAGER)
        spec = crd["spec"]
        self._versions[spec["names"]["kind"]] = f"{spec['group']}/{spec['versions'][0]['name']}"
        if not keep:
            self._cluster_scoped.add(ref)

    def get(self, target):
        return self.client.get(self.ref(target))

    def list(self, kind, selector=""):
        return self.client.list(Scope(self._versions.get(kind, "v1"), kind, self.namespace), selector=selector)

    def names(self, kind):
        return {obj["metadata"]["name"] for obj in self.list(kind)} - {"kube-root-ca.crt"}

    def patch(self, target, patch):
        """A dict is a merge patch, and a list is a JSON patch."""
        return self.client.patch(self.ref(target), patch)

    def set_status(self, target, status):
        return self.client.patch(self.ref(target), {"status": status}, subresource="status")

    def delete(self, target, propagation="Background"):
        return self.client.delete(self.ref(target), propagation=propagation)

    def wait(self, target, holds=bool, timeout=TIMEOUT):
        """The object, once it exists and `holds` is true of it."""
        last = None

        def probe():
            nonlocal last
            last = self.get(target)
            return last and holds(last) and last

        try:
            return eventually(probe, timeout)
        except AssertionError as error:
            # Only now, since dumping a large status takes ten times as long as reading it.
            shown = last and yaml.dump({key: last.get(key) for key in ("kind", "data", "status")})
            raise AssertionError(shown or f"{self.ref(target)} does not exist") from error

    def wait_gone(self, target, timeout=TIMEOUT):
        eventually(lambda: self.get(target) is None, timeout)

    def wait_condition(self, target, kind, status, reason=None, timeout=TIMEOUT):
        """The resource, once it has that condition for its current generation."""

        def holds(obj):
            found = condition(obj, kind)
            current = dig(obj, "status", "observedGeneration") == obj["metadata"]["generation"]
            return current and found.get("status") == status and reason in (None, found.get("reason"))

        return self.wait(target, holds, timeout)

    def wait_ready(self, target, timeout=TIMEOUT):
        return self.wait_condition(target, "Ready", "True", timeout=timeout)

    def wait_unready(self, target, reason=None):
        """The Ready condition's message, once it is False with that reason."""
        return condition(self.wait_condition(target, "Ready", "False", reason)).get("message", "")

    def reconcile(self, target):
        """Forces a run, and returns the resource once that run has reported."""
        token = uuid.uuid4().hex
        self.patch(target, {"metadata": {"annotations": {RECONCILE_AT: token}}})
        return self.wait(target, lambda obj: dig(obj, "status", "lastHandledReconcileAt") == token)

    def events(self, target):
        """Oldest first."""
        ref = self.ref(target)
        events = self.client.list(Scope("v1", "Event", ref.namespace or "default"))
        return [e for e in events if (e["involvedObject"]["kind"], e["involvedObject"]["name"]) == (ref.kind, ref.name)]

    def service_account(self, name, rules):
        """An account that has these RBAC rules in the test's namespace."""
        rbac = {"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": name}}
        self.apply({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name}})
        self.apply(rbac | {"kind": "Role", "rules": rules})
        role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": name}
        self.apply(
            rbac | {"kind": "RoleBinding", "roleRef": role, "subjects": [{"kind": "ServiceAccount", "name": name}]}
        )

    def kubectl(self, *arguments, stdin=None, check=True):
        command = [self.sandbox.kubectl, f"--kubeconfig={self.sandbox.kubeconfig}", f"--namespace={self.namespace}"]
        command.append(f"--cache-dir={self.sandbox.directory / 'kubectl-cache'}")
        done = subprocess.run([*command, *arguments], input=stdin, capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done

    def requests(self):
        """The operator's requests about this namespace so far, from the API server's audit log."""
        with self.sandbox.audit_log.open() as log:
            # The log is rotated when it grows large.
            log.seek(self._audit_start if self._audit_start <= self.sandbox.audit_log.stat().st_size else 0)
            entries = [json.loads(line) for line in log if self.namespace in line and line.endswith("\n")]
        return [entry for entry in entries if dig(entry, "objectRef", "namespace") == self.namespace]

    def writes(self):
        """The operator's writes here so far, dry runs aside, as "verb plural/name[/subresource]"."""
        return [
            f"{entry['verb']} "
            + "/".join(
                entry["objectRef"][key] for key in ("resource", "name", "subresource") if key in entry["objectRef"]
            )
            for entry in self.requests()
            if entry["verb"] not in ("get", "list", "watch") and "dryRun" not in entry["requestURI"]
        ]

    def clean_up(self):
        """Leaves nothing for an operator to do. The namespace stays, since deleting one is slow."""
        ours = [kind for kind in OUR_KINDS if self.client.resource(OUR_KINDS[kind], kind).namespaced]
        while remaining := [Ref.of(obj) for kind in ours for obj in self.list(kind)]:
            for ref in remaining:
                self.remove(ref)
        for ref in sorted(self._cluster_scoped, key=lambda ref: ref.kind == "CustomResourceDefinition"):
            self.remove(ref)

    def remove(self, target):
        """Deletes an object without waiting for its finalizers."""
        try:
            if self.delete(target) and self.ref(target).kind != "CustomResourceDefinition":
                self.patch(target, {"metadata": {"finalizers": None}})
        except ApiError as error:
            if error.code != 404:
                raise
