"""Whether everything that would go with a Namespace or a CRD may go."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ..errors import ReconcileError
from ..objects import Obj, Ref, Scope, dig, is_deleting, kind_of, owners_of, uid_of
from ..reader import Source
from ..stage import Stage
from . import keeping, ownership

_RECHECK_SECONDS = 600.0
# What Kubernetes and OpenShift put in every namespace, by kind and name.
_IN_EVERY_NAMESPACE = {
    "ConfigMap": ("kube-root-ca.crt", "openshift-service-ca.crt"),
    "RoleBinding": ("system:deployers", "system:image-builders", "system:image-pullers"),
    "ServiceAccount": ("builder", "default", "deployer"),
}


def why_not_deletable(container: Obj, going: Collection[str], stage: Stage) -> str | None:
    """`going` has the UIDs of the resource's own objects that may go."""
    run, source = stage.run, stage.reader.unwatched("the object that is in the way is watched, and the rest is timed")
    try:
        inside = [obj for scope in _scopes_in(container, source) for obj in source.list(scope, metadata_only=True)]
        blocker = _first_blocker(inside, {*going, uid_of(container)}, stage)
    except ReconcileError as error:
        run.recheck_every = run.recheck_every or _RECHECK_SECONDS
        return f"what it holds cannot be told: {error}"
    if blocker is None:
        return None
    stage.reader.watch(Ref.of(blocker), source.get(Ref.of(blocker)))
    return f"it holds {Ref.of(blocker)}, which {'is kept' if keeping.is_marked(blocker) else 'would go with it'}"


def holds(container: Obj, obj: Obj) -> bool:
    ref = Ref.of(obj)
    if kind_of(container) == keeping.NAMESPACE:
        return bool(ref.namespace == container["metadata"]["name"])
    defined = (dig(container, "spec", "group"), dig(container, "spec", "names", "kind"))
    return kind_of(container) == keeping.DEFINITION and defined == ref.identity[:2]


def _scopes_in(container: Obj, source: Source) -> Iterator[Scope]:
    if kind_of(container) == keeping.NAMESPACE:
        for scope, resource in source.all_resources():
            if resource.namespaced and {"list", "delete"} <= resource.verbs and scope.kind != "Event":
                yield scope._replace(namespace=container["metadata"]["name"])
        return
    group, kind = container["spec"]["group"], container["spec"]["names"]["kind"]
    # A CRD that serves no version still has its objects. Listing that version then fails, as it should.
    yield Scope(source.served_version(group, kind) or f"{group}/{container['spec']['versions'][0]['name']}", kind)


def _first_blocker(inside: list[Obj], going: set[str], stage: Stage) -> Obj | None:
    """An object goes along with its owners, unless it is marked. So do the Endpoints of a Service that goes."""
    going |= {uid_of(obj) for obj in inside if is_deleting(obj) or _is_in_every_namespace(obj)}
    services = {obj["metadata"]["name"]: uid_of(obj) for obj in inside if kind_of(obj) == ("", "Service")}
    present = set(map(uid_of, inside))

    def is_going(owner: Obj, obj: Obj) -> bool:
        if owner["uid"] in going or owner["uid"] in present:
            return owner["uid"] in going
        return ownership.owner_of(owner, Ref.of(obj).namespace, stage.reader) is None

    def follows(obj: Obj) -> bool:
        if kind_of(obj) == ("", "Endpoints") and "kubernetes.io" in str(obj["metadata"].get("labels")):
            return services.get(obj["metadata"]["name"], "") in {*going, ""}
        return bool(owners_of(obj)) and not keeping.is_marked(obj) and all(is_going(o, obj) for o in owners_of(obj))

    staying = [obj for obj in inside if uid_of(obj) not in going]
    while followers := {uid_of(obj) for obj in staying if follows(obj)}:
        going |= followers
        staying = [obj for obj in staying if uid_of(obj) not in followers]
    return min(staying, key=lambda obj: (not keeping.is_marked(obj), Ref.of(obj)), default=None)


def _is_in_every_namespace(obj: Obj) -> bool:
    return obj["metadata"]["name"] in _IN_EVERY_NAMESPACE.get(obj["kind"], ()) and not keeping.is_marked(obj)
