"""Makes the resources to print: a Bundle or a ClusterBundle, its parts, and its account."""

import json
from typing import NamedTuple

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import planning
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.entries import entries_of
from ansible_collections.watchbill.operator.plugins.module_utils.converge.files import Document
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, compact, digest, is_secret
from watchbill.errors import UserError
from watchbill.importing.manifests import account, entries, order
from watchbill.importing.manifests import items as reading
from watchbill.importing.manifests.items import Item
from watchbill.importing.manifests.software import Software

LABEL = "watchbill.dev/import"
# etcd stores 1.5 MiB of a resource. The rest is for metadata and for status, which grows with the entries.
_FULL, _LARGEST_OBJECT, _STATUS_OF_AN_ENTRY = 1_300_000, 1_500_000, 800
_MOST_PARTS = 20


class Choices(NamedTuple):
    name: str
    namespace: str | None = None
    cluster_scoped: bool = False
    adopt: bool = False
    with_account: bool = False
    account_namespace: str = "kube-system"


class Imported(NamedTuple):
    # In the order to apply them. The last is the Bundle.
    manifests: list[Obj]
    notes: list[str]
    objects: int


def convert(documents: list[Document], choices: Choices) -> Imported:
    notes: list[str] = []
    items = reading.items_of(documents, notes)
    if not items:
        raise UserError("; ".join(["there is no object to import", *notes]))
    if len(items) > planning.MAX_ENTRIES_WITH_PARTS:
        raise UserError(f"there are {len(items)} objects, and the limit is {planning.MAX_ENTRIES_WITH_PARTS}")
    # A set that names no namespace can be applied to any, as it could before.
    if choices.cluster_scoped or choices.namespace or any(i.ref.namespace or not i.is_namespaced for i in items):
        reading.place(items, choices.namespace, notes)
    items = reading.without_repeats(items)
    namespaces = {item.ref.namespace for item in items}
    is_confined = len(namespaces) == 1 and all(item.is_namespaced for item in items) and not choices.cluster_scoped
    home = items[0].ref.namespace if is_confined else None

    software = Software(items)
    order.Order(software).arrange(notes)
    metadata = compact({"name": choices.name, "namespace": home or None, "labels": {LABEL: choices.name}})
    shared: Obj = {}
    rights = []
    if choices.with_account:
        named = {"name": f"{choices.name}-installer"} | (
            {} if is_confined else {"namespace": choices.account_namespace}
        )
        shared = {"serviceAccountName": named["name"]} if is_confined else {"serviceAccount": named}
        rights = account.manifests(items, metadata | named, home)
    kind = ("smith.atlassian.com/v1", "Bundle") if is_confined else ("watchbill.dev/v1alpha1", "ClusterBundle")
    resources = _resources(entries.entries_for(software), kind, metadata, shared)
    if choices.adopt:
        resources[-1]["spec"]["adopt"] = True
    return Imported([*rights, *resources], notes + _advice(items, choices, is_confined), len(items))


def _resources(listed: list[Obj], kind: tuple[str, str], metadata: Obj, shared: Obj) -> list[Obj]:
    parsed = entries_of({"resources": listed})
    planning.plan(parsed, planning.targets_of(parsed, {}), planning.MAX_ENTRIES_WITH_PARTS)
    own, *others = _split(listed)
    names = [f"{metadata['name']}-part-{number}" for number in range(2, len(others) + 2)]
    shared = shared | ({"revision": digest(listed)[:12]} if others else {})
    specs = {name: {"partOf": metadata["name"], "resources": held} for name, held in zip(names, others, strict=True)}
    specs[metadata["name"]] = compact({"parts": names or None, "resources": own})
    return [
        {"apiVersion": kind[0], "kind": kind[1], "metadata": metadata | {"name": name}, "spec": shared | spec}
        for name, spec in specs.items()
    ]


def _split(listed: list[Obj]) -> list[list[Obj]]:
    """The Bundle's own entries, and then each part's. CRDs are the first to leave, since most of the bulk is theirs."""
    sizes = {entry["name"]: _stored_size(entry) for entry in listed}
    room = _FULL - _STATUS_OF_AN_ENTRY * min(len(listed), planning.MAX_ENTRIES)
    if sum(sizes.values()) <= room and len(listed) <= planning.MAX_ENTRIES:
        return [listed]
    parts: list[list[Obj]] = [[]]
    for entry in sorted(listed, key=_is_definition):
        if (size := sizes[entry["name"]]) > _LARGEST_OBJECT:
            raise UserError(f"{entry['name']} has {size:,} bytes as JSON, and a Bundle can hold {_LARGEST_OBJECT:,}")
        if size > room or len(parts[-1]) == planning.MAX_ENTRIES or (len(parts) == 1 and _is_definition(entry)):
            parts.append([])
            room = _FULL
        parts[-1].append(entry)
        room -= size
    if len(parts) > _MOST_PARTS + 1:
        raise UserError(
            f"the objects need {len(parts) - 1} parts, and the limit is {_MOST_PARTS}: import fewer at once"
        )
    return parts


def _is_definition(entry: Obj) -> bool:
    return bool(entry["spec"]["object"]["kind"] == "CustomResourceDefinition")


def _stored_size(entry: Obj) -> int:
    """Go's JSON spells each of <, > and & with six characters."""
    text = json.dumps(entry, ensure_ascii=False, separators=(",", ":"))
    return len(text.encode()) + 5 * sum(map(text.count, "<>&"))


def _advice(items: list[Item], choices: Choices, is_confined: bool) -> list[str]:
    advice = []
    made = {item.ref.name for item in items if item.kind == "Namespace"}
    if absent := sorted({item.ref.namespace for item in items} - made - {"", "default", "kube-system"}):
        advice.append(f"these namespaces must exist, and are not among the objects: {', '.join(absent)}")
    if guessed := sorted({item.ref.kind for item in items if not (item.kind or item.known_plural)}):
        cure = ": if one is cluster-scoped, add --cluster-scoped" if is_confined else ""
        advice.append(f"the CRDs of {', '.join(guessed)} are not among the objects, and must be installed{cure}")
    if not choices.with_account and (not is_confined or any(item.ref.group == account.RBAC for item in items)):
        advice.append("by default the operator may not make RBAC or cluster-scoped objects: add --service-account")
    if choices.adopt:
        advice.append(
            "if Helm made the install, delete its release's Secrets: `helm uninstall` would delete the objects"
        )
    secrets = [
        i.ref.name for i in items if is_secret(i.manifest) and (i.manifest.get("data") or i.manifest.get("stringData"))
    ]
    if secrets:
        advice.append(
            f"the output holds the values of these Secrets, so do not commit it as it is: {', '.join(secrets)}"
        )
        advice.append(
            "to keep a chart's passwords at an upgrade, give `helm template` --dry-run=server --take-ownership"
        )
    return advice
