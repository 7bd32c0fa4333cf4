"""The kinds that the commands know, and the names that kubectl would take for them."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.converge import files
from ansible_collections.watchbill.operator.plugins.module_utils.kube import watches
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import TEMPLATE_GROUPS
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Scope, dig, group_of
from watchbill import collection
from watchbill.errors import UserError

_CRDS = Scope("apiextensions.k8s.io/v1", "CustomResourceDefinition")
# Where operator-sdk, and this project, keep CRDs in relation to watches.yaml.
CRD_FOLDER = "config/crd/bases"
# Armory's commercial operator serves the Spinnaker kinds in this group, which Watchbill does not.
ARMORY_GROUP = "spinnaker.armory.io"
ARMORY_ADVICE = (
    "delete the old resource with --cascade=orphan and set spec.adopt on the new one "
    '(see "From Armory\'s commercial operator" in docs/migrating-from-spinnaker-operator.md)'
)


@dataclass(frozen=True, eq=False)
class Kind:
    # For a kind of the user's whose CRD was not found, only what is known: its scope and its plural.
    crd: Obj
    entry: watches.Entry
    is_packaged: bool = True

    @property
    def name(self) -> str:
        return self.entry.scope.kind

    @property
    def group(self) -> str:
        return self.entry.scope.group

    @property
    def api_version(self) -> str:
        return self.entry.scope.api_version

    @property
    def namespaced(self) -> bool:
        return bool(dig(self.crd, "spec", "scope") != "Cluster")

    @property
    def schema(self) -> Obj:
        """Empty if the CRD was not found."""
        return schema_in(self.crd, self.api_version, self.name) or {}

    @property
    def spellings(self) -> list[str]:
        names = dig(self.crd, "spec", "names", default={})
        spellings = [self.name.lower(), names.get("singular"), names.get("plural"), *(names.get("shortNames") or [])]
        return [spelling for spelling in spellings if isinstance(spelling, str)]

    def within(self, namespace: str) -> Scope:
        return Scope(self.api_version, self.name, namespace if self.namespaced else "")


class Kinds:
    """Watchbill's own kinds, and those of a user's watches file. An entry there for one of ours replaces our entry."""

    def __init__(self, watches_file: Path | None = None) -> None:
        entries = watches.read_all(watches_file) if watches_file else []
        self._overrides = {entry.scope.kind: entry for entry in entries if _packaged(entry.scope)}
        self._overridden: dict[Kind, Kind] = {}
        self.added = [Kind({}, entry, is_packaged=False) for entry in entries if not _packaged(entry.scope)]
        if watches_file and self.added and (folder := watches_file.parent / CRD_FOLDER).is_dir():
            self.use_crds(document.manifest for document in files.read([str(folder)]))

    def use_crds(self, objects: Iterable[Obj]) -> None:
        """Describes the user's kinds by the CRDs among these objects."""
        for crd in objects:
            self.added = [
                replace(kind, crd=crd) if schema_in(crd, kind.api_version, kind.name) else kind for kind in self.added
            ]

    def use_cluster(self, cluster: Cluster) -> None:
        """Describes the user's kinds by the installed CRDs, or by discovery if the user may not read those."""
        for position, kind in enumerate(self.added):
            if served := cluster.resource(kind.api_version, kind.name):
                readable = kind.group and cluster.may("get", _CRDS)
                installed = cluster.get(_CRDS.named(f"{served.plural}.{kind.group}")) if readable else None
                scope = "Namespaced" if served.namespaced else "Cluster"
                discovered = {"spec": {"scope": scope, "names": {"plural": served.plural}}}
                self.added[position] = replace(kind, crd=installed or kind.crd or discovered)

    def others_in(self, cluster: Cluster) -> list[Kind]:
        """The kinds of users' controllers that the cluster serves and that no watches file has given a role."""
        none = watches.Handler(None, None, {})
        return [
            Kind({"spec": spec}, watches.Entry(scope, none, None, none, {}, location=""), is_packaged=False)
            for scope, spec in cluster.watchbill_kinds()
            if not self.of(scope.fields())
        ]

    def in_group(self, template_group: str = TEMPLATE_GROUPS[0]) -> list[Kind]:
        return [*map(self._with_override, in_group(template_group)), *self.added]

    def of(self, obj: Obj) -> Kind | None:
        """An object's kind if it is one of these, whatever its version."""
        scope = Scope(str(obj["apiVersion"]), obj["kind"])
        if packaged := _packaged(scope):
            return self._with_override(packaged)
        matching = [kind for kind in self.added if (kind.group, kind.name) == (scope.group, scope.kind)]
        return max(matching, key=lambda kind: kind.api_version == scope.api_version, default=None)

    def _with_override(self, kind: Kind) -> Kind:
        if kind.name not in self._overrides:
            return kind
        entry = replace(self._overrides[kind.name], scope=kind.entry.scope)
        return self._overridden.setdefault(kind, replace(kind, entry=entry))


@cache
def in_group(template_group: str) -> list[Kind]:
    """Each of Watchbill's own kinds, with the template kinds in that group."""
    entries, found = {entry.scope.kind: entry for entry in watches.read_all()}, []
    for crd in collection.crds(template_group):
        spec = crd["spec"]
        scope = Scope(f"{spec['group']}/{spec['versions'][0]['name']}", spec["names"]["kind"])
        found.append(Kind(crd, replace(entries[scope.kind], scope=scope)))
    return sorted(found, key=lambda kind: kind.name)


def usual() -> list[Kind]:
    return in_group(TEMPLATE_GROUPS[0])


def _packaged(scope: Scope) -> Kind | None:
    among = in_group(scope.group) if scope.group in TEMPLATE_GROUPS else usual()
    return next((kind for kind in among if (kind.group, kind.name) == (scope.group, scope.kind)), None)


def schema_in(crd: Obj, api_version: str, kind: str) -> Obj | None:
    """The schema that an object gives that kind, if it is its CRD. The object may be malformed."""
    defined = (crd.get("kind"), dig(crd, "spec", "group"), dig(crd, "spec", "names", "kind"))
    versions = dig(crd, "spec", "versions")
    if defined != (_CRDS.kind, group_of(api_version), kind) or not isinstance(versions, list):
        return None
    matching = (version for version in versions if dig(version, "name") == api_version.rpartition("/")[2])
    schema = dig(next(matching, None), "schema", "openAPIV3Schema")
    return schema if isinstance(schema, dict) else None


def find(word: str, among: Iterable[Kind]) -> Kind | None:
    """Takes `Bundle`, `bundles`, `ot` and `bundles.smith.atlassian.com`."""
    name, _, group = word.lower().partition(".")
    # Under the group watchbill.dev, the template kinds' CRDs have no short names.
    aliases = {spelling: kind.name for kind in usual() for spelling in kind.spellings}
    named = (kind for kind in among if name in kind.spellings or (kind.is_packaged and kind.name == aliases.get(name)))
    return next((kind for kind in named if kind.group.startswith(group)), None)


def require(word: str, among: list[Kind]) -> Kind:
    if kind := find(word, among):
        return kind
    hint = suggestion(word, [spelling for kind in among for spelling in kind.spellings])
    listing = f"use {', '.join(kind.name for kind in among)}, or name your own controller's kinds with --watches-file"
    raise UserError(f"Watchbill has no kind {word}: {hint or listing}")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Empty when nothing is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, 1, 0.7)
    return f"did you mean {by_lower[close[0]]}?" if close else ""
