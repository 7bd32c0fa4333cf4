"""The objects to import, each with its namespace, and with its place among hooks and sync waves."""

import copy
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import hooks
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.shapes import maps_at, text_at
from ansible_collections.watchbill.operator.plugins.module_utils.converge.files import Document
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import built_in_kinds
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import Discovery
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    Ref,
    annotation,
    dig,
    is_secret,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules import preflight
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.repeated_keys import POD_SPECS
from watchbill.errors import UserError

BEFORE, MAIN, AFTER = -1, 0, 1
_WAVE, _WEIGHT = "argocd.argoproj.io/sync-wave", "helm.sh/hook-weight"
_OF_HOOKS = (hooks.HELM_HOOK, hooks.ARGO_HOOK)


class Turn(NamedTuple):
    """An object waits for those of all earlier turns."""

    phase: int
    wave: int = 0
    # Helm runs the Jobs of one weight one by one, in the order of their names.
    step: int = 0
    job: str = ""


@dataclass(eq=False)
class Item:
    manifest: Obj
    place: str
    events: set[str]
    turn: Turn
    is_namespaced: bool = True
    # As its CRD says, if that is among the objects.
    known_plural: str = ""
    # What it comes after, and whether that must be ready or only applied.
    after: dict["Item", bool] = field(default_factory=dict)

    @property
    def ref(self) -> Ref:
        return Ref.of(self.manifest)

    @property
    def kind(self) -> str:
        """Empty for a custom kind, whose name may be that of a built-in one."""
        return self.ref.kind if self.ref.group in built_in_kinds.GROUPS else ""

    @property
    def plural(self) -> str:
        return self.known_plural or guess_plural(self.ref.kind)

    @property
    def pod(self) -> Obj | None:
        """The spec of the pods that it runs."""
        path = POD_SPECS.get(self.ref.identity[:2])
        return dig(self.manifest, *path) if path else None

    @property
    def account(self) -> tuple[str, str]:
        named = text_at(self.pod, "serviceAccountName") or text_at(self.pod, "serviceAccount")
        return self.ref.namespace, named or "default"


def guess_plural(kind: str) -> str:
    word = "endpoint" if kind == "Endpoints" else kind.lower()
    if word.endswith("y") and not word.endswith(("ay", "ey", "oy")):
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def items_of(documents: list[Document], notes: list[str]) -> list[Item]:
    generated = Counter[str]()
    items = [item for document in documents if (item := _item(document, generated, notes))]
    discovery = Discovery([item.manifest for item in items])
    definitions = [dig(item.manifest, "spec") for item in items if item.kind == "CustomResourceDefinition"]
    plurals = {(text_at(d, "group"), text_at(d, "names", "kind")): text_at(d, "names", "plural") for d in definitions}
    for item in items:
        item.known_plural = plurals.get(item.ref.identity[:2], "")
        item.is_namespaced = discovery.is_namespaced(*item.ref[:2]) is not False
        if not item.is_namespaced and (item.kind or item.known_plural):
            item.manifest["metadata"].pop("namespace", None)
        item.is_namespaced |= bool(item.ref.namespace)
    return items


def _item(document: Document, generated: Counter[str], notes: list[str]) -> Item | None:
    manifest = copy.deepcopy({key: value for key, value in document.manifest.items() if key != "status"})
    if not text_at(manifest, "metadata", "name") and (prefix := text_at(manifest, "metadata", "generateName")):
        # An object that is kept up to date needs a name that stays.
        stem = f"{manifest['kind']} {prefix}"
        generated[stem] += 1
        manifest["metadata"]["name"] = prefix.rstrip("-.") + (f"-{generated[stem]}" if generated[stem] > 1 else "")
        del manifest["metadata"]["generateName"]
        notes.append(f"{Ref.of(manifest)} has that name in place of a generated one")
    try:
        preflight.check_shape(manifest)
    except ReconcileError as error:
        raise UserError(f"{document.place}: {error}") from None
    if occasion := hooks.other_occasion(manifest):
        notes.append(f"left out {Ref.of(manifest)}, which is a {occasion} hook")
        return None
    if any(owner.get("controller") for owner in maps_at(manifest, "metadata", "ownerReferences")):
        notes.append(f"left out {Ref.of(manifest)}, which another object controls")
        return None
    events = hooks.events_of(manifest)
    if events.intersection(hooks.BEFORE) and events.intersection(hooks.AFTER) and manifest["kind"] in ("Job", "Pod"):
        notes.append(f"{Ref.of(manifest)} is both a pre and a post hook, and runs only before the other objects")
    if events and Ref.of(manifest)[:2] == ("v1", "Pod") and isinstance(manifest.get("spec"), dict):
        manifest = _as_job(manifest)
    item = Item(manifest, document.place, events, _turn_of(manifest, events, document.place))
    metadata = manifest["metadata"]
    # This mark makes the Bundle keep the values that the Secret was first given.
    marks = () if is_secret(manifest) and hooks.is_for_install_only(manifest) else _OF_HOOKS
    for key in (*marks, _WEIGHT, *(f"{hook}-delete-policy" for hook in _OF_HOOKS)):
        dig(metadata, "annotations", default={}).pop(key, None)
    for key in ("labels", "annotations"):
        metadata[key] = {name: "" if text is None else text for name, text in dig(metadata, key, default={}).items()}
    manifest["metadata"] = {
        key: value for key, value in metadata.items() if value and key not in preflight.SET_BY_SERVER
    }
    return item


def _as_job(pod: Obj) -> Obj:
    """A Pod that has ended is soon removed, and would then be made again."""
    spec = pod["spec"] | {"restartPolicy": "OnFailure" if pod["spec"].get("restartPolicy") == "OnFailure" else "Never"}
    annotations = {k: v for k, v in dig(pod, "metadata", "annotations", default={}).items() if "/hook" not in k}
    template = {"metadata": {"labels": dig(pod, "metadata", "labels", default={}), "annotations": annotations}}
    retries = {"backoffLimit": 0} if spec["restartPolicy"] == "Never" else {}
    return pod | {"apiVersion": "batch/v1", "kind": "Job", "spec": retries | {"template": template | {"spec": spec}}}


def _turn_of(manifest: Obj, events: set[str], place: str) -> Turn:
    phase = BEFORE if events.intersection(hooks.BEFORE) else AFTER if events.intersection(hooks.AFTER) else MAIN
    key = _WEIGHT if events and annotation(manifest, _WAVE) is None else _WAVE
    try:
        wave = int(str(annotation(manifest, key) or 0))
    except ValueError:
        raise UserError(f"{place}: the annotation {key} must be a whole number") from None
    is_helms_job = phase != MAIN and manifest["kind"] == "Job" and not annotation(manifest, hooks.ARGO_HOOK)
    return Turn(phase, wave, 1, manifest["metadata"]["name"]) if is_helms_job else Turn(phase, wave)


def place(items: list[Item], namespace: str | None, notes: list[str]) -> None:
    """Gives a namespace to each object that needs one."""
    unplaced = [item for item in items if item.is_namespaced and not item.ref.namespace]
    if unplaced and not namespace:
        namespace = _likely_namespace(items, unplaced)
        notes.append(f"objects that name no namespace are in {namespace}: choose another with --namespace")
    for item in unplaced:
        item.manifest["metadata"]["namespace"] = namespace


def _likely_namespace(items: list[Item], unplaced: list[Item]) -> str:
    accounts = {item.ref.name for item in unplaced if item.kind == "ServiceAccount"}
    subjects = (subject for item in items for subject in maps_at(item.manifest, "subjects"))
    bound = {text_at(each, "namespace") for each in subjects if text_at(each, "name") in accounts}
    named = {item.ref.name if item.kind == "Namespace" else item.ref.namespace for item in items}
    likely = sorted(bound - {""} or named - {"", "kube-system"}) or ["default"]
    if len(likely) > 1:
        first = unplaced[0]
        raise UserError(f"give --namespace: {first.ref} ({first.place}) has none, and others use {', '.join(likely)}")
    return likely[0]


def without_repeats(items: list[Item]) -> list[Item]:
    """A chart often has an account or a Secret twice: as a hook, for an early Job, and as an ordinary object."""
    first: dict[tuple[str, ...], Item] = {}
    for item in sorted(items, key=lambda item: bool(item.events)):
        kept = first.setdefault(item.ref.identity, item)
        is_early_copy = item.events and item.pod is None
        if kept.manifest != item.manifest and not is_early_copy:
            raise UserError(f"{item.ref} is at both {kept.place} and {item.place}, and they differ: keep one")
        kept.turn = min(kept.turn, item.turn)
    return list(first.values())
