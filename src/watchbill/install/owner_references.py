"""Finds the owner references that point from objects to Watchbill's resources."""

from collections.abc import Callable, Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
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
    uids = set(map(uid_of, resources))
    owned = {
        uid_of(obj): obj
        for scope in _kinds(cluster, resources, warn)
        for page, _ in cluster.pages(scope, metadata_only=True)
        for obj in page
        if any(owner["uid"] in uids for owner in owners_of(obj))
    }
    controller = {uid: dig(controller_of(obj), "uid") for uid, obj in owned.items()}
    found = []
    for uid, obj in owned.items():
        owners = {owner["uid"] for owner in owners_of(obj)}
        siblings = {other for other in owners if controller[uid] in uids and controller.get(other) == controller[uid]}
        found.append((obj, owners & uids | siblings))
    return found


def _kinds(cluster: Cluster, resources: list[Obj], warn: Callable[[str], None]) -> Iterator[Scope]:
    """Each kind that can be listed, in one of its versions."""
    inventories = (dig(resource, "status", "inventory", default=[]) for resource in resources)
    in_use = {group_of(entry["apiVersion"]) for inventory in inventories for entry in inventory}
    groups = cluster.transport.request("GET", "/apis", "list the API groups")["groups"]
    seen = set()
    for api_version in ("v1", *(version["groupVersion"] for group in groups for version in group["versions"])):
        group = group_of(api_version)
        try:
            path = f"/apis/{api_version}" if group else "/api/v1"
            entries = cluster.transport.request("GET", path, f"discover {api_version}").get("resources") or []
        except ApiError as error:
            if group in in_use or not group:
                raise UserError(
                    f"{error}. Resources have outputs in that API group, so make it available first"
                ) from error
            warn(f"{api_version} is unavailable and was not searched. No resource's status.inventory lists it")
            continue
        for entry in entries:
            searchable = "/" not in entry["name"] and {"list", "patch"} <= set(entry.get("verbs") or ())
            if searchable and entry["kind"] != "Event" and (group, entry["kind"]) not in seen:
                seen.add((group, entry["kind"]))
                yield Scope(api_version, entry["kind"])
