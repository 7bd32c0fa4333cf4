"""Turns the ordered objects into a Bundle's entries."""

import re
from collections import Counter
from collections.abc import Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import placeholders
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.shapes import annotate, maps_at, put, text_at
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import SHARED_FIELDS
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    annotation,
    compact,
    digest,
    short,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.control_plane_fields import SHORTEST_CA
from watchbill.importing.manifests.items import Item
from watchbill.importing.manifests.software import WEBHOOK_KINDS, Software

# On the pods of a hook's Job, where a change makes the Job be created again.
RELEASE = "watchbill.dev/release"
# A change to one of these can only be made by replacing it, and that loses nothing.
_REPLACED = ("Job", "RoleBinding", "ClusterRoleBinding")
# Built-in kinds that run no pods are ready once they exist, but for these.
_READY_LATER = ("", "APIService", "CustomResourceDefinition", "HorizontalPodAutoscaler", "PersistentVolumeClaim")
# kustomize's hash of the content, or a version.
_CHANGING_SUFFIX = re.compile(r"-([245-9bcdfghkmt]{10}|v?\d+[-.]\d+[-.]\d+)$")


def entries_for(software: Software) -> list[Obj]:
    names = _names(software.items)
    items = sorted(software.items, key=lambda item: (item.turn, names[item]))
    release = digest([item.manifest for item in items])[:12]
    entries = []
    for item in items:
        if item.events and item.kind == "Job":
            put(item.manifest, release, "spec", "template", "metadata", "annotations", RELEASE)
        if shared := list(dict.fromkeys(_filled_in(item, software))):
            declared = filter(None, [annotation(item.manifest, SHARED_FIELDS), *shared])
            annotate(item.manifest, SHARED_FIELDS, ", ".join(map(str, declared)))
        references = [
            {"resource": names[other]}
            | ({"ready": False} if not ready and (other.pod is not None or other.kind in _READY_LATER) else {})
            for other, ready in sorted(item.after.items(), key=lambda edge: names[edge[0]])
        ]
        entry = {"name": names[item], "references": references or None, "recreate": item.kind in _REPLACED or None}
        entries.append(compact(entry) | {"spec": {"object": placeholders.as_literal(item.manifest)}})
    return entries


def _names(items: list[Item]) -> dict[Item, str]:
    """Kind and name, with as much more as it takes to tell two apart."""
    choices = {item: list(_spellings(item)) for item in items}
    counts = Counter(name for each in choices.values() for name in set(each))
    return {item: next(name for name in each if counts[name] == 1) for item, each in choices.items()}


def _spellings(item: Item) -> Iterator[str]:
    group, kind, namespace, name = item.ref.identity
    for words in ((_CHANGING_SUFFIX.sub("", name),), (name,), (name, namespace), (name, namespace, group)):
        plain = re.sub(r"[^a-z0-9.]+", "-", "-".join((kind.replace("CustomResourceDefinition", "crd"), *words)).lower())
        yield (spelt := re.sub(r"[-.]{2,}", "-", plain)[:240].strip("-."))
    yield f"{spelt}-{short(item.ref.key)}"


def _filled_in(item: Item, software: Software) -> Iterator[str]:
    """The fields that the manifest sets only until the software's own controller does."""
    if item.kind in ("Secret", "ConfigMap"):
        sections = (item.manifest.get(section) for section in ("data", "stringData"))
        empty = [key for each in sections if isinstance(each, dict) for key, value in each.items() if not value]
        yield from (f"data[{key}]" for key in empty if software.writers(item))
    elif item.kind in WEBHOOK_KINDS and (writers := software.writers(item)):
        configures_itself = any(server in writers for server in software.behind(software.services(item)))
        for hook in maps_at(item.manifest, "webhooks"):
            filled = {
                "clientConfig.caBundle": configures_itself
                and len(text_at(hook, "clientConfig", "caBundle")) >= SHORTEST_CA,
                "rules": hook.get("rules") == [],
                # It lets requests through until the server is up, and then closes.
                "failurePolicy": hook.get("failurePolicy") == "Ignore",
                "namespaceSelector": configures_itself and hook.get("namespaceSelector"),
            }
            yield from (f"webhooks[{hook.get('name')}].{field}" for field, is_filled in filled.items() if is_filled)
