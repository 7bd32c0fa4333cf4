"""Watchbill's kinds, and the names that kubectl would take for them."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import TEMPLATE_GROUPS
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Scope, group_of
from watchbill import collection
from watchbill.errors import UserError


@dataclass(frozen=True, eq=False)
class Kind:
    crd: Obj
    role: str

    @property
    def name(self) -> str:
        return str(self.crd["spec"]["names"]["kind"])

    @property
    def group(self) -> str:
        return str(self.crd["spec"]["group"])

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.crd['spec']['versions'][0]['name']}"

    @property
    def namespaced(self) -> bool:
        return bool(self.crd["spec"]["scope"] == "Namespaced")

    @property
    def schema(self) -> Obj:
        return dict(self.crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"])

    @property
    def spellings(self) -> list[str]:
        names = self.crd["spec"]["names"]
        return [self.name.lower(), names["singular"], names["plural"], *names.get("shortNames", [])]

    def within(self, namespace: str) -> Scope:
        return Scope(self.api_version, self.name, namespace if self.namespaced else "")


@cache
def in_group(template_group: str) -> list[Kind]:
    """Each kind once, with the template kinds in that group."""
    roles = {entry["kind"]: entry["role"] for entry in yaml.safe_load(collection.watches_file().read_text())}
    kinds = [Kind(crd, roles[crd["spec"]["names"]["kind"]]) for crd in collection.crds(template_group)]
    return sorted(kinds, key=lambda kind: kind.name)


def usual() -> list[Kind]:
    return in_group(TEMPLATE_GROUPS[0])


def of(obj: Obj) -> Kind | None:
    """An object's kind if it is one of Watchbill's, whatever its version."""
    group = group_of(str(obj["apiVersion"]))
    kinds = in_group(group) if group in TEMPLATE_GROUPS else usual()
    return next((kind for kind in kinds if (kind.group, kind.name) == (group, obj["kind"])), None)


def spelt(word: str, among: Iterable[Kind]) -> Kind | None:
    """Takes `Bundle`, `bundles`, `ot` and `bundles.smith.atlassian.com`."""
    name, _, group = word.lower().partition(".")
    spellings = {spelling: kind.name for kind in usual() for spelling in kind.spellings}
    named = (kind for kind in among if kind.name == spellings.get(name))
    return next((kind for kind in named if kind.group.startswith(group)), None)


def require(word: str, among: list[Kind]) -> Kind:
    if kind := spelt(word, among):
        return kind
    hint = suggestion(word, [spelling for kind in among for spelling in kind.spellings])
    raise UserError(f"Watchbill has no kind {word}: {hint or 'use ' + ', '.join(kind.name for kind in among)}")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Empty when nothing is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, 1, 0.7)
    return f"did you mean {by_lower[close[0]]}?" if close else ""
