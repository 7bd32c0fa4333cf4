"""Serves objects from files as if they were a cluster, so that the roles run with no server."""

from __future__ import annotations

import builtins
import copy
import json
import uuid
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ..errors import Terminal
from ..formats.selectors import Selector, parse_selector
from ..names import FIELD_MANAGER
from ..objects import Obj, Ref, Scope, dig, group_of
from ..settings import FILES_SCHEME
from . import built_in_kinds
from .cluster import Cluster, Items, Resource

# From the range that is reserved for documentation.
SERVICE_ADDRESS = "192.0.2.1"
# Beside the objects, it describes a release of Kubernetes.
RELEASE_FILE = "release.json"
# Templates ask for these to learn what platform they are on, so they count as served only if the files have one.
_PLATFORM_GROUPS = ("config.openshift.io", "hypershift.openshift.io")


class Discovery:
    """What a cluster that holds these objects would serve. For a kind that has no CRD there, it guesses."""

    def __init__(self, objects: list[Obj], release: Obj | None = None) -> None:
        """`release` has a `version`, and `kinds`: an apiVersion, a kind and whether it is namespaced, for each."""
        self.version: str = release["version"] if release else built_in_kinds.VERSION
        self._present = {(obj["apiVersion"], obj["kind"]) for obj in objects}
        self._known = (
            {(api, kind): scoped for api, kind, scoped in release["kinds"]} if release else dict(built_in_kinds.KINDS)
        )
        # The kinds whose CRD has the category `watchbill`.
        self.watchbill_kinds: set[tuple[str, str]] = set()
        lists = (dig(obj, "spec", "resources") for obj in objects if obj["kind"] == "ClusterBundle")
        bundled = [dig(entry, "spec", "object") for each in lists if isinstance(each, list) for entry in each]
        for spec in (dig(obj, "spec") for obj in objects + bundled if dig(obj, "kind") == "CustomResourceDefinition"):
            versions, categories = dig(spec, "versions"), dig(spec, "names", "categories")
            for version in versions if isinstance(versions, list) else []:
                defined = (f"{dig(spec, 'group')}/{dig(version, 'name')}", str(dig(spec, "names", "kind")))
                self._known[defined] = dig(spec, "scope") != "Cluster"
                if isinstance(categories, list) and "watchbill" in categories:
                    self.watchbill_kinds.add(defined)

    def is_namespaced(self, api_version: str, kind: str) -> bool | None:
        """None if the kind is not served."""
        group = group_of(api_version)
        if (api_version, kind) in self._known or group in built_in_kinds.GROUPS:
            return self._known.get((api_version, kind))
        if group in _PLATFORM_GROUPS and (api_version, kind) not in self._present:
            return None
        return not (kind.startswith("Cluster") or group == _PLATFORM_GROUPS[0])

    def served_version(self, group: str, kind: str) -> str | None:
        return next((version for version, each in self._known if (group_of(version), each) == (group, kind)), None)


def stand_in_uid(ref: Ref) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "/".join(ref.identity)))


def as_stored(manifest: Obj) -> Obj:
    """With what a server adds and a role relies on. It is the same every time, and so is what is rendered."""
    uid = stand_in_uid(Ref.of(manifest))
    stored = manifest | {"metadata": manifest["metadata"] | {"uid": uid, "resourceVersion": "2", "generation": 1}}
    spec = stored.get("spec")
    if Ref.of(stored)[:2] == ("v1", "Service") and isinstance(spec, dict) and spec.get("type") != "ExternalName":
        stored["spec"] = {"clusterIP": SERVICE_ADDRESS} | spec
    return stored


@lru_cache(maxsize=1)
def _load(path: str) -> tuple[Discovery, dict[Ref, Obj]]:
    objects = json.loads(Path(path).read_bytes())
    release = Path(path).with_name(RELEASE_FILE)
    return Discovery(objects, json.loads(release.read_bytes()) if release.exists() else None), {
        Ref.of(obj): obj for obj in objects
    }


class FileCluster(Cluster):
    """It answers reads and dry runs, for every identity alike."""

    def __init__(self, options: Obj) -> None:
        super().__init__(options)
        self._kinds, self._objects = _load(options["host"].removeprefix(FILES_SCHEME))

    def acting_as(self, user: str | None) -> Cluster:
        return self

    def resource(self, api_version: str, kind: str, *, fresh: bool = False) -> Resource | None:
        namespaced = self._kinds.is_namespaced(api_version, kind)
        if namespaced is None:
            return None
        is_watchbill = (api_version, kind) in self._kinds.watchbill_kinds
        return Resource(f"{kind.lower()}s", namespaced, frozenset(), scales=False, is_watchbill=is_watchbill)

    def served_version(self, group: str, kind: str) -> str | None:
        return self._kinds.served_version(group, kind)

    def version(self) -> str:
        return self._kinds.version

    def get(self, ref: Ref) -> Obj | None:
        self._path(ref.scope, ref.name)
        return copy.deepcopy(self._objects.get(ref))

    def list(self, scope: Scope, *, selector: str = "", metadata_only: bool = False) -> builtins.list[Obj]:
        self._path(scope)
        chosen = Selector(parse_selector(selector))
        return [
            copy.deepcopy(obj)
            for ref, obj in self._objects.items()
            if ref[:2] == scope[:2] and scope.namespace in ("", ref.namespace)
            if chosen.matches(dig(obj, "metadata", "labels"))
        ]

    def pages(
        self, scope: Scope, *, selector: str = "", metadata_only: bool = False, page_size: int = 0
    ) -> Iterator[tuple[Items, str]]:
        yield self.list(scope, selector=selector), ""

    def apply(self, obj: Obj, *, dry_run: bool = False, manager: str = FIELD_MANAGER, subresource: str = "") -> Obj:
        if not dry_run:
            raise Terminal("Offline", f"cannot apply {Ref.of(obj)}: files can replace the cluster only in check mode")
        self._path(Ref.of(obj).scope, Ref.of(obj).name)
        return as_stored(obj)
