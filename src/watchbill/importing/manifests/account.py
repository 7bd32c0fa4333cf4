"""A service account with the rights that applying, judging and removing the imported objects needs."""

from collections import defaultdict

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.shapes import text_at
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.workloads import sources_of_pod
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import ARGO_SYNC_OPTIONS, FLUX_PRUNE
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, compact, digest
from watchbill.importing.manifests.items import Item, guess_plural

RBAC = "rbac.authorization.k8s.io"
_CHANGE = ("get", "patch", "delete")
# To say why a rollout is stuck, and to leave an autoscaler its count.
_BESIDE_WORKLOADS = (("", "events"), ("", "pods"), ("apps", "replicasets"), ("autoscaling", "horizontalpodautoscalers"))
# The next release's role does not cover what that release drops. This one must stay until those objects are pruned.
_NOT_PRUNED = {ARGO_SYNC_OPTIONS: "Prune=false", FLUX_PRUNE: "disabled"}


class _Rights:
    """A Role in each namespace that exists beforehand. All else is in a ClusterRole, and limited by name."""

    def __init__(self, items: list[Item], home: str | None) -> None:
        self._home = home
        self._made = {item.ref.name for item in items if item.kind == "Namespace"}
        self.by_namespace: dict[str | None, dict[tuple[str, str, tuple[str, ...]], set[str]]] = defaultdict(dict)

    def holder(self, item: Item) -> str | None:
        """None is the ClusterRole, which also has the kinds whose scope is only guessed."""
        if self._home is not None:
            return self._home
        is_sure = item.kind or item.known_plural
        return item.ref.namespace if is_sure and item.ref.namespace not in ("", *self._made) else None

    def add(self, holder: str | None, group: str, plural: str, verbs: tuple[str, ...], name: str = "") -> None:
        self.by_namespace[holder].setdefault((group, plural, verbs), set()).update(filter(None, [name]))


def manifests(items: list[Item], account: Obj, home: str | None) -> list[Obj]:
    """`account` is the account's metadata. `home` is a Bundle's namespace, which may be empty, or else None."""
    rights = _Rights(items, home)
    for item in items:
        _add(item, rights)
    found: list[Obj] = [{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": account}]
    subject = compact({"kind": "ServiceAccount", "name": account["name"], "namespace": account.get("namespace")})
    for namespace, granted in sorted(rights.by_namespace.items(), key=lambda each: each[0] or ""):
        rules = [
            compact(
                {
                    "apiGroups": [group],
                    "resources": [plural],
                    "verbs": list(verbs),
                    "resourceNames": sorted(names) or None,
                }
            )
            for (group, plural, verbs), names in sorted(granted.items())
        ]
        # The subject counts, so that an account in another namespace does not take this one's binding.
        name = f"{account['name']}-{digest([subject, rules])[:8]}"
        kind = "ClusterRole" if namespace is None else "Role"
        metadata = compact(account | {"name": name, "namespace": namespace or None, "annotations": _NOT_PRUNED})
        common = {"apiVersion": f"{RBAC}/v1", "metadata": metadata}
        role = {"apiGroup": RBAC, "kind": kind, "name": name}
        found += [
            common | {"kind": kind, "rules": rules},
            common | {"kind": f"{kind}Binding", "roleRef": role, "subjects": [subject]},
        ]
    return found


def _add(item: Item, rights: _Rights) -> None:
    holder, ref = rights.holder(item), item.ref
    if holder is None:
        # A request to create has no name to be limited by.
        rights.add(None, ref.group, item.plural, ("create",))
        rights.add(None, ref.group, item.plural, _CHANGE, ref.name)
    else:
        rights.add(holder, ref.group, item.plural, ("create", "list", *_CHANGE))
    if item.kind in ("Role", "ClusterRole"):
        rights.add(holder, RBAC, item.plural, ("escalate",), ref.name)
    elif item.kind in ("RoleBinding", "ClusterRoleBinding"):
        kind, name = (text_at(item.manifest, "roleRef", key) for key in ("kind", "name"))
        rights.add(holder, RBAC, guess_plural(kind), ("bind",), name or ref.name)
    elif item.kind == "CustomResourceDefinition":
        # A CRD is deleted only if it is seen to have no objects.
        plural, _, group = ref.name.partition(".")
        rights.add(None, group, plural, ("get", "list"))
    elif item.pod is not None:
        for source in sources_of_pod(item.pod):
            rights.add(holder, "", guess_plural(source.kind), ("get",), source.name)
        for group, plural in _BESIDE_WORKLOADS:
            rights.add(holder, group, plural, ("list",))
