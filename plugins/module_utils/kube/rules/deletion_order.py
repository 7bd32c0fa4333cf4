"""What an object needs for its own deletion goes after it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ..formats.selectors import Selector
from ..ledger.model import key_of
from ..objects import Obj, Ref, dig, finalizers_of, is_deleting, kind_of, owners_of, uid_of
from ..run import Mode, Run
from . import containers, keeping

_NAMED_IN_SPECS = (("", "ConfigMap"), ("", "Secret"), ("", "ServiceAccount"))
_RBAC = "rbac.authorization.k8s.io"


def still_needed(going: list[Obj], staying: list[Obj], run: Run) -> set[str]:
    """The UIDs of those that another of them needs."""
    needed, uids = _used_by_finalizers(going, staying), set(map(uid_of, going))
    if run.mode == Mode.FINALIZE and run.plan.pruning.is_ordered:
        owners = {owner["uid"] for obj in going for owner in owners_of(obj)} & uids
        # A spec that was never applied can hold a cycle, or contradict the owner references. Something has to go first.
        choices = (needed | owners | _by_plan(going, run), owners, set[str]())
        needed = next(each for each in choices if len(each) < len(uids) or not each)
    return needed - _awaited_members(going)


def _awaited_members(going: list[Obj]) -> set[str]:
    """A template that is being deleted holds its members' data until those have gone, so they cannot wait for it."""
    awaited = set()
    for for_each in filter(None, (dig(obj, "spec", "forEach") for obj in going if is_deleting(obj))):
        with suppress(ValueError):
            selector = Selector(dig(for_each, "selector"))
            of_kind = (obj for obj in going if obj["kind"] == dig(for_each, "kind"))
            awaited |= {uid_of(obj) for obj in of_kind if selector.matches(dig(obj, "metadata", "labels"))}
    return awaited


def _used_by_finalizers(going: list[Obj], staying: list[Obj]) -> set[str]:
    """A custom resource's finalizer may use what its spec names, its account's rights, and its own controller."""
    custom = [obj for obj in going if _is_custom(obj) and finalizers_of(obj)]
    if not custom:
        return set()
    definitions = [obj for obj in [*going, *staying] if kind_of(obj) == keeping.DEFINITION]
    if any(containers.holds(definition, obj) for definition in definitions for obj in custom):
        return {uid_of(obj) for obj in going if not _is_custom(obj)}
    words: dict[str, set[str]] = {}
    for obj in custom:
        words.setdefault(Ref.of(obj).namespace, set()).update(re.findall(r"[\w.-]+", json.dumps(obj.get("spec"))))
    with_account = {Ref.of(obj).namespace for obj in custom if dig(obj, "spec", "serviceAccountName")}

    def is_used(ref: Ref) -> bool:
        if ref.group == _RBAC:
            return ref.namespace in with_account or (bool(with_account) and not ref.namespace)
        is_named = any(ref.name in words.get(namespace, ()) for namespace in (ref.namespace, ""))
        return is_named and ref.identity[:2] in _NAMED_IN_SPECS

    return {uid_of(obj) for obj in going if is_used(Ref.of(obj))}


def _is_custom(obj: Obj) -> bool:
    group = Ref.of(obj).group
    return "." in group and not group.endswith(".k8s.io")


def _by_plan(going: list[Obj], run: Run) -> set[str]:
    """Directly or not, so also through an object that has gone already."""
    edges: dict[str, set[str]] = {}
    for dependent, needed in run.plan.pruning.needs:
        edges.setdefault(key_of(dependent), set()).add(key_of(needed))
    present = {key_of(Ref.of(obj)): uid_of(obj) for obj in going}
    return {present[key] for key in needed_by(edges, present) & present.keys()}


def needed_by(edges: Mapping[str, Iterable[str]], nodes: Iterable[str]) -> set[str]:
    """All that these nodes depend on, directly or not. Cycles and unknown names are tolerated."""
    found: set[str] = set()
    pending = list(nodes)
    while pending:
        fresh = set(edges.get(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
    return found
