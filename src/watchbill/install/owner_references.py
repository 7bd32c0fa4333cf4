"""Finds the owner references that point from objects to Watchbill's resources."""

from collections.abc import Callable, Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    Ref,
    Scope,
    controller_of,
    dig,
    group_of,
    owners_of,
    uid_of,
)
from watchbill.errors import UserError


def owned_by(cluster: Cluster, resources: list[Obj], warn: Callable[[str], None]) -> list[tuple[Obj, set[str]]]:
    """Each object that the resources own, with the UIDs of the owners to remove from it.

    Every kind is searched, since no inventory names what an upstream controller made. References between the outputs
    of one resource count too.
    """
    if not resources:
        return []
    namespaces = {uid_of(resource): Ref.of(resource).namespace for resource in resources}

    def owning_resources(obj: Obj) -> set[str]:
        """As for the garbage collector, a reference to an owner in another namespace does not count."""
        # A kept output has no owner reference, and names its controller in an annotation.
        uids = {owner["uid"] for owner in (*owners_of(obj), controller_of(obj)) if owner}
        return {uid for uid in uids if namespaces.get(uid) in ("", Ref.of(obj).namespace)}

    owned = {
        uid_of(obj): obj
        for scope in _kinds(cluster, resources, warn)
        for page, _ in cluster.pages(scope, metadata_only=True)
        for obj in page
        if owning_resources(obj)
    }
    controller = {uid: dig(controller_of(obj), "uid") for uid, obj in owned.items()}
    found = []
    for uid, obj in owned.items():
        owners = {owner["uid"] for owner in owners_of(obj)}
        ours = owning_resources(obj)
        siblings = {other for other in owners if controller[uid] in ours and controller.get(other) == controller[uid]}
        found.append((obj, ours | siblings))
    return found


def _kinds(cluster: Cluster, resources: list[Obj], warn: Callable[[str], None]) -> Iterator[Scope]:
    """Each kind that can be listed, in one of its versions."""
    groups = cluster.transport.request("GET", "/apis", "list the API groups")["groups"]
    seen = set()
    for api_version in ("v1", *(version["groupVersion"] for group in groups for version in group["versions"])):
        group = group_of(api_version)
        try:
            path = f"/apis/{api_version}" if group else "/api/v1"
            entries = cluster.transport.request("GET", path, f"discover {api_version}").get("resources") or []
        except ApiError as error:
            if not group:
                raise
            if users := [str(Ref.of(resource)) for resource in resources if _lists_outputs_in(resource, group)]:
                raise UserError(
                    f"{error}. Make that API group available first, since the status.inventory of "
                    f"{', '.join(users[:5])}{' and others' if users[5:] else ''} lists outputs in it"
                ) from error
            warn(f"{api_version} is unavailable and was not searched. No resource's status.inventory lists it")
            continue
        for entry in entries:
            searchable = "/" not in entry["name"] and {"list", "patch"} <= set(entry.get("verbs") or ())
            if searchable and entry["kind"] != "Event" and (group, entry["kind"]) not in seen:
                seen.add((group, entry["kind"]))
                yield Scope(api_version, entry["kind"])


def _lists_outputs_in(resource: Obj, group: str) -> bool:
    """Whoever can edit status can write any entry, so one outside the resource's own namespace is ignored."""
    namespace = Ref.of(resource).namespace
    return any(
        group_of(entry.get("apiVersion", "")) == group and namespace in ("", entry.get("namespace"))
        for entry in dig(resource, "status", "inventory", default=[])
    )
