"""A default StorageClass, as kind has. Each claim gets a directory, which is deleted with the sandbox."""

import logging
from collections.abc import Iterator
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import ListWatch, State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Scope, dig, uid_of

log = logging.getLogger(__name__)

STORAGE_CLASS = "standard"


class VolumeProvisioner:
    def __init__(self, cluster: Cluster, directory: Path) -> None:
        self._cluster, self._directory = cluster, directory

    def start(self) -> None:
        metadata = {"name": STORAGE_CLASS, "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}
        storage_class = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": metadata}
        self._cluster.apply(storage_class | {"provisioner": "sandbox.watchbill.dev/directory"})
        ListWatch(self._cluster, Scope("v1", "PersistentVolumeClaim"), self, metadata_only=False).start()

    def listed(self, objects: Iterator[Obj]) -> None:
        for claim in objects:
            self.changed(claim, deleted=False)

    def changed(self, obj: Obj, *, deleted: bool) -> None:
        if deleted or dig(obj, "spec", "volumeName") or dig(obj, "spec", "storageClassName") != STORAGE_CLASS:
            return
        try:
            self._provision(obj)
        except ReconcileError as error:
            log.warning("cannot make a volume for the claim %s: %s", obj["metadata"]["name"], error)

    def unavailable(self, state: State) -> None:
        log.warning("cannot watch PersistentVolumeClaims: %s", state)

    def _provision(self, claim: Obj) -> None:
        name = f"pvc-{uid_of(claim)}"
        directory = self._directory / name
        directory.mkdir(parents=True, exist_ok=True)
        # The pod may run as any user.
        directory.chmod(0o777)
        spec = {
            "storageClassName": STORAGE_CLASS,
            "accessModes": claim["spec"]["accessModes"],
            "capacity": {"storage": claim["spec"]["resources"]["requests"]["storage"]},
            "claimRef": {key: claim["metadata"][key] for key in ("namespace", "name", "uid")},
            "hostPath": {"path": str(directory), "type": "Directory"},
        }
        self._cluster.apply({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name}, "spec": spec})
