"""Finds resources in a cluster by what a user types, and says what state they are in."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.read_set import Member, ReadEntry
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import connection
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import find, find_or_empty
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import (
    HELD_CONDITION,
    OBSERVE_ONLY_CONDITION,
    OUTCOME_OBSERVING,
    TEMPLATE_GROUPS,
    is_suspended,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    Ref,
    Scope,
    dig,
    is_deleting,
)
from watchbill import kinds
from watchbill.errors import UserError
from watchbill.kinds import Kind, Kinds


@dataclass
class ResourceFinder:
    """Finds resources in the cluster and namespace that a command is about."""

    cluster: Cluster
    given_namespace: str | None = None
    all_namespaces: bool = False
    kinds: Kinds = field(default_factory=Kinds)

    @cached_property
    def namespace(self) -> str:
        return self.given_namespace or connection.default_namespace(self.cluster.options)

    @cached_property
    def known_kinds(self) -> list[Kind]:
        """If the template kinds are served in watchbill.dev, those in package-operator.run are not Watchbill's."""
        usual, own = TEMPLATE_GROUPS
        chosen = os.environ.get("WATCHBILL_TEMPLATE_GROUP")
        group = chosen or (own if self.cluster.served_version(own, "ObjectTemplate") else usual)
        return self.kinds.in_group(group)

    @cached_property
    def served(self) -> list[Kind]:
        if found := [kind for kind in self.known_kinds if self.cluster.resource(kind.api_version, kind.name)]:
            return found
        raise UserError("the cluster has none of Watchbill's CRDs: add them with `watchbill install --crds-only`")

    def select(self, words: Sequence[str], selector: str = "") -> list[Obj]:
        """Takes nothing, `KIND`, `KIND,KIND`, `KIND NAME...` or `KIND/NAME...`."""
        if names := targets(words):
            if self.all_namespaces or selector:
                raise UserError("a name cannot go with --all-namespaces or --selector: leave one out")
            return [self._one(kinds.require(word, self.known_kinds), name) for word, name in names]
        everything = not words or words[0] in ("all", "watchbill")
        wanted = self.served if everything else [kinds.require(word, self.known_kinds) for word in words[0].split(",")]
        # A namespace's listing has no cluster-scoped kind, unless that was asked for.
        wanted = [kind for kind in wanted if kind.namespaced or self.all_namespaces or not everything]
        namespace = "" if self.all_namespaces else self.namespace
        listed = self.list_or_warn if everything else self._list
        return [obj for kind in wanted for obj in listed(kind, namespace, selector)]

    def list_or_warn(self, kind: Kind, namespace: str, selector: str = "") -> list[Obj]:
        """Another team's kind, which may be forbidden or broken, must not keep the user from the rest."""
        try:
            return self._list(kind, namespace, selector)
        except ReconcileError as error:
            if kind.is_packaged:
                raise
            print(f"Warning: {kind.name} is left out: {error}", file=sys.stderr)
            return []

    def _list(self, kind: Kind, namespace: str, selector: str) -> list[Obj]:
        return self.cluster.list(kind.within(namespace), selector=selector)

    def one(self, words: Sequence[str]) -> Obj:
        if len(targets(words)) != 1:
            raise UserError("name one resource, as KIND/NAME")
        return self.select(words)[0]

    def possible_readers(self, namespace: str) -> tuple[list[Obj], list[str]]:
        """The resources that could read an object in that namespace, and the kinds that the user may not list."""
        found, hidden = [], []
        for kind in self.served:
            if self.cluster.may("list", kind.within(namespace)):
                found += self.list_or_warn(kind, namespace)
            else:
                hidden.append(kind.name)
        return found, hidden

    def _one(self, kind: Kind, name: str) -> Obj:
        ref = kind.within(self.namespace).named(name)
        if obj := self.cluster.get(ref):
            return obj
        listed = self.cluster.list(ref.scope, metadata_only=True) if self.cluster.may("list", ref.scope) else []
        hint = kinds.suggestion(name, (each["metadata"]["name"] for each in listed))
        raise UserError(f"there is no {ref}: {hint or 'see what there is with `watchbill get -A`'}")


def targets(words: Sequence[str]) -> list[tuple[str, str]]:
    """Each kind and name. Empty for a kind alone."""
    if not any("/" in word for word in words):
        return [(words[0], name) for name in words[1:]]
    pairs = [(word.partition("/")[0], word.partition("/")[2]) for word in words]
    if not all(kind and name and "/" not in name for kind, name in pairs):
        raise UserError("name each one as KIND/NAME, and give the namespace with --namespace")
    return pairs


def title(ref: Ref, beside: Ref | None = None) -> str:
    """With its namespace, if that differs from the one of the object that it is shown beside."""
    is_elsewhere = beside and ref.namespace not in ("", beside.namespace)
    return f"{ref.kind}/{ref.name}" + (f" in {ref.namespace}" if is_elsewhere else "")


def state_of(resource: Obj) -> tuple[str, str]:
    """One word for a resource's state, and why."""
    status, ready = dig(resource, "status", default={}), find_or_empty(resource, "Ready")
    message = str(ready.get("message", ""))
    if (held := find(resource, HELD_CONDITION)) and not is_deleting(resource):
        message = "; ".join(filter(None, [message, f"held: {held.get('message')}"]))
    if is_deleting(resource):
        return "Deleting", message if ready.get("status") == "False" else ""
    if is_suspended(resource):
        return "Suspended", message or str(find_or_empty(resource, "Suspended").get("message", ""))
    if status.get("outcome") == OUTCOME_OBSERVING:
        return "Observing", str(dig(find(resource, OBSERVE_ONLY_CONDITION), "message", default=""))
    if "outcome" not in status:
        return "Pending", "Watchbill has not reported on it yet"
    if status.get("observedGeneration") != resource["metadata"].get("generation"):
        return "Pending", "Watchbill has not reported on its last edit yet"
    if ready.get("status") == "True":
        return "Ready", message
    return "Failed" if status["outcome"] in ("retry", "terminal") else "Progressing", message


def state_with_uptime(resource: Obj) -> tuple[str, str]:
    """For `get`: a resource that has the condition Up also says whether what it monitors is up."""
    state, message = state_of(resource)
    if state not in ("Ready", "Failed", "Progressing") or not (up := find(resource, "Up")):
        return state, message
    is_down = state == "Ready" and up.get("status") == "False"
    return "Down" if is_down else state, "; ".join(filter(None, [up.get("message"), message]))


def is_own(resource: Obj, scope: Scope) -> bool:
    """Whether a resource may use that scope. Its status cannot be trusted to say, since a tenant may edit it."""
    return Ref.of(resource).namespace in ("", scope.namespace)


def read_set_of(resource: Obj) -> list[ReadEntry]:
    """What its last run read. A namespaced resource may read cluster-scoped objects, but no other namespace."""
    entries: list[ReadEntry] = dig(resource, "status", "observed", default=[])
    return [entry for entry in entries if not entry.get("namespace") or is_own(resource, Scope.from_fields(entry))]


def reads(entries: Sequence[ReadEntry], obj: Obj) -> bool:
    """Whether a read set has the object among its inputs."""
    ref = Ref.of(obj)
    for entry in entries:
        scope = Scope.from_fields(entry)
        if read_set.is_about_outputs(entry) or (scope.group, scope.kind) != (ref.group, ref.kind):
            continue
        if entry.get("name", ref.name) == ref.name and read_set.membership(entry)(ref.namespace, Member.of(obj)):
            return True
    return False
