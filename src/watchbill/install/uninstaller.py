"""Removes Watchbill from a cluster, and leaves its outputs running. Any step can be repeated after a failure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from ansible_collections.watchbill.operator.plugins.module_utils.kube import watches
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.commit.lifecycle import (
    set_finalizer,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError, ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger import inventory
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import BOOKKEEPER, TOKEN_FINALIZER
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    CONTROLLER,
    Obj,
    Ref,
    Scope,
    annotation,
    controller_of,
    dig,
    finalizers_of,
    is_controlled_by,
    is_deleting,
    owners_of,
    uid_of,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules import markers
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.keeping import keeps_all, orphans_outputs
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller import token_guard
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller.marker import marker_of
from watchbill.errors import UserError
from watchbill.install import conditions, installed, owner_references
from watchbill.waiting import wait_for

_DEFINITIONS = Scope("apiextensions.k8s.io/v1", "CustomResourceDefinition")
# The stock runtime adds finalizers under its own name.
_MANAGERS = (BOOKKEEPER, "ansible-operator")


@dataclass(frozen=True)
class Step:
    """Reads as "would <verb> <target>"."""

    verb: str
    target: Ref
    take: Callable[[], object]


class Uninstaller:
    def __init__(self, cluster: Cluster, namespace: str, *, with_crds: bool, warn: Callable[[str], None]) -> None:
        self._cluster, self._namespace, self._with_crds, self._warn = cluster, namespace, with_crds, warn
        self._finalizers = {entry.scope.kind: entry.finalizer for entry in watches.read_all() if entry.finalizer}
        self._objects = installed.objects_in(cluster, namespace)
        self._other_installs = installed.installs(cluster)
        self._other_installs.pop(namespace, None)
        if self._other_installs and (with_crds or not self._objects):
            raise UserError(
                f"Watchbill is installed in {', '.join(sorted(self._other_installs))}: "
                + ("uninstall it there before removing the CRDs" if with_crds else "name that with --namespace")
            )
        installed.refuse_if_managed(self._objects, "remove the operator with {} first, then run this again")

    def steps(self) -> Iterator[Step]:
        """Lazy: resources are listed after the Deployments are deleted, so that no operator adds a finalizer back."""
        deployments = [obj for obj in self._objects if obj["kind"] == "Deployment"]
        yield from self._deletions(deployments)
        definitions = [crd for crd in self._cluster.list(_DEFINITIONS) if self._is_ours(crd)]
        resources = [resource for crd in definitions for resource in self._cluster.list(_scope_of(crd))]
        served = resources if self._with_crds else list(filter(self._was_served, resources))
        for member in (member for each in served for member in conditions.members_told_by(self._cluster, each)):
            yield Step("remove Ready from", member, partial(conditions.remove_from_member, self._cluster, member))
        if self._with_crds:
            yield from self._releases(resources, set(map(marker_of, resources)))
            for resource in resources:
                yield Step("delete", Ref.of(resource), partial(self._delete_keeping_outputs, resource))
        else:
            for ref in (Ref.of(resource) for resource in served if dig(resource, "status", "outcome")):
                remove = partial(conditions.remove_from_resource, self._cluster, ref)
                yield Step("remove the conditions of", ref, remove)
            yield from self._remove_finalizers(served)
        yield from self._deletions([obj for obj in self._objects if obj not in deployments])
        roles = [] if self._other_installs else installed.cluster_roles(self._cluster)
        yield from self._deletions(roles)
        yield from self._deletions(definitions if self._with_crds else [])
        # If the role's rules changed just before it was deleted, a late write may still have created it again.
        if roles:
            yield from self._deletions([r for r in installed.recreated_role(self._cluster) if r not in roles])

    def _remove_finalizers(self, resources: list[Obj]) -> Iterator[Step]:
        # Without its finalizer a terminating resource is deleted, and the garbage collector ignores deletionPolicy.
        yield from self._releases([each for each in resources if is_deleting(each) and orphans_outputs(each)])
        for resource in resources:
            if keeps_all(resource) and not is_deleting(resource) and self._owns_an_output(resource):
                self._warn(
                    f"with no operator, deleting {Ref.of(resource)} deletes its outputs despite "
                    "deletionPolicy: Orphan. Use kubectl delete --cascade=orphan to keep them"
                )
            if self._finalizers[resource["kind"]] in finalizers_of(resource):
                yield Step("remove the finalizer of", Ref.of(resource), partial(self._remove_finalizer, resource))

    def _owns_an_output(self, resource: Obj) -> bool:
        """Kept outputs have no owner reference, unless the operator has not yet reconciled them as kept."""
        scopes = inventory.stored(dig(resource, "status", default={}))
        pages = (page for scope in scopes for page, _ in self._cluster.pages(scope, metadata_only=True))
        try:
            return any(owner["uid"] == uid_of(resource) for page in pages for obj in page for owner in owners_of(obj))
        except ReconcileError:
            return True

    def _releases(self, resources: list[Obj], except_for: set[Ref] | None = None) -> Iterator[Step]:
        """Steps that remove owner references, so that the garbage collector keeps the resources' outputs."""
        for obj, owners in owner_references.owned_by(self._cluster, resources, self._warn):
            if Ref.of(obj) not in (except_for or ()) and obj["kind"] != markers.KIND:
                attempt = partial(self._release, obj, owners)
                awaited = f"other writers to stop changing {Ref.of(obj)}"
                yield Step("release", Ref.of(obj), partial(wait_for, attempt, awaited, 30))

    def _deletions(self, objects: list[Obj]) -> Iterator[Step]:
        return (Step("delete", Ref.of(obj), partial(installed.remove, self._cluster, obj)) for obj in objects)

    def _is_ours(self, crd: Obj) -> bool:
        """A CRD that an upstream controller installed has the same name, but not the category."""
        names = crd["spec"]["names"]
        return "watchbill" in names.get("categories", ()) and names["kind"] in self._finalizers

    def _was_served(self, resource: Obj) -> bool:
        """Whether this install reconciled the resource. The replaced controllers use the same finalizer names."""
        if any(
            cluster_wide or name == Ref.of(resource).namespace for name, cluster_wide in self._other_installs.items()
        ):
            return False
        return any(
            entry.get("manager") in _MANAGERS for entry in dig(resource, "metadata", "managedFields", default=[])
        )

    def _release(self, obj: Obj, owners: set[str]) -> bool:
        """Returns False after a write conflict, to be tried again."""
        live = self._cluster.get(Ref.of(obj))
        try:
            if live is not None:
                kept = [owner for owner in owners_of(live) if owner["uid"] not in owners]
                patch: Obj = {"ownerReferences": kept}
                if annotation(live, CONTROLLER) and dig(controller_of(live), "uid") in owners:
                    patch["annotations"] = {CONTROLLER: None}
                self._cluster.patch_metadata(live, patch)
        except ApiError as error:
            if error.code == 404 or error.problem.is_conflict:
                return False
            raise
        return True

    def _remove_finalizer(self, resource: Obj) -> None:
        if live := self._cluster.get(Ref.of(resource)):
            set_finalizer(self._cluster, live, self._finalizers[live["kind"]], present=False)
            token = dig(live, "status", token_guard.FIELD)
            if token and (secret := self._cluster.get(Ref("v1", "Secret", Ref.of(live).namespace, token))):
                set_finalizer(self._cluster, secret, TOKEN_FINALIZER, present=False)

    def _delete_keeping_outputs(self, resource: Obj) -> None:
        """Removes the finalizer first, so that no controller cleans up. Orphan also keeps an output made meanwhile."""
        marker = self._cluster.get(marker_of(resource)) if Ref.of(resource).namespace else None
        self._remove_finalizer(resource)
        self._cluster.delete(Ref.of(resource), uid_of(resource), propagation="Orphan")
        self._remove_finalizer(resource)
        installed.wait_until_gone(self._cluster, resource)
        if marker and is_controlled_by(marker, resource):
            self._cluster.delete(Ref.of(marker), uid_of(marker))
        for each in markers.of_resource(resource, self._cluster):
            self._cluster.delete(Ref.of(each), uid_of(each))


def _scope_of(crd: Obj) -> Scope:
    spec = crd["spec"]
    version = next(version["name"] for version in spec["versions"] if version["storage"])
    return Scope(f"{spec['group']}/{version}", spec["names"]["kind"])
