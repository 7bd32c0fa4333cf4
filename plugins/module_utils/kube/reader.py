"""Every read of a run goes through here, which is how the read set is known."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol

from .cache import read_set
from .client.cluster import NotServed, Resource
from .errors import ReconcileError, Terminal
from .formats.selectors import Selector
from .objects import Obj, Ref, Scope, secret_values
from .run import Run

# From this many objects of one kind and namespace, one list is cheaper than a request for each.
_WORTH_A_LIST = 20


class Source(Protocol):
    """What a reader reads from: a cluster, or files that stand for one."""

    def resource(self, api_version: str, kind: str, *, fresh: bool = False) -> Resource | None: ...
    def served_version(self, group: str, kind: str) -> str | None: ...
    def version(self) -> str: ...
    def get(self, ref: Ref) -> Obj | None: ...
    def list(self, scope: Scope, *, selector: str = "", metadata_only: bool = False) -> list[Obj]: ...


class OutOfScope(Terminal):
    def __init__(self, message: str) -> None:
        super().__init__("OutOfScope", message)


class Reader:
    """Objects that it returns are shared between stages: copy one before changing it."""

    def __init__(self, run: Run, source: Source) -> None:
        self._run = run
        self.source = source

    def resource(self, api_version: str, kind: str) -> Resource | None:
        """How a kind is served. If it is not, the run is woken once it is."""
        resource = self.source.resource(api_version, kind)
        if resource is None:
            self.record(read_set.unserved_entry(Scope(api_version, kind)))
        return resource

    def locate(self, api_version: str, kind: str, namespace: str | None = None) -> Scope:
        """Where the resource may look for, or put, such an object. Raises NotServed or OutOfScope."""
        resource, home = self.resource(api_version, kind), self._run.namespace
        if resource is None:
            raise NotServed(Scope(api_version, kind))
        if not resource.namespaced:
            if home:
                raise OutOfScope(f"{kind} is cluster-scoped, and a {self._owner_kind} may only use namespaced kinds")
            return Scope(api_version, kind)
        if home and namespace and namespace != home:
            raise OutOfScope(f"it is in the namespace {namespace}, and this {self._owner_kind} may only use {home}")
        if not home and not namespace:
            raise OutOfScope(f"{kind} is namespaced, so it needs a namespace")
        return Scope(api_version, kind, home or namespace or "")

    def get(self, ref: Ref) -> Obj | None:
        """Reads an input: a change to it, or its appearance, wakes the resource."""
        obj = self.peek(ref)
        self.record(read_set.object_entry(ref, obj))
        return obj

    def peek(self, ref: Ref) -> Obj | None:
        """Reads without recording, for an object that this run goes on to `sync`."""
        if ref.key not in self._run.objects:
            with self._waking_when_served():
                self.remember(ref, self._run.assumed.get(ref.key) or self.source.get(ref))
        return self._run.objects[ref.key]

    def select(self, scope: Scope, selector: Obj | None = None) -> list[Obj]:
        """Reads a group of inputs, sorted by name. Raises ValueError for a malformed selector."""
        with self._waking_when_served():
            members = self.source.list(scope, selector=str(Selector(selector)))
        members = [obj for obj in members if Ref.of(obj).key not in self._run.assumed] + [
            obj
            for obj in self._run.assumed.values()
            if scope in (Ref.of(obj).scope, Ref.of(obj).scope._replace(namespace=""))
            and Selector(selector).matches(obj["metadata"].get("labels"))
        ]
        for obj in members:
            self._run.keep_secret(*secret_values(obj))
        self.record(read_set.selection_entry(scope, selector, members))
        return sorted(members, key=Ref.of)

    def prefetch(self, refs: Iterable[Ref]) -> None:
        """Makes reading many objects cheaper. It changes no result."""
        wanted: dict[Scope, list[Ref]] = {}
        for ref in refs:
            if ref.key not in self._run.objects and ref.key not in self._run.assumed:
                wanted.setdefault(ref.scope, []).append(ref)
        for scope, group in wanted.items():
            if len(group) < _WORTH_A_LIST:
                continue
            try:
                listed = {obj["metadata"]["name"]: obj for obj in self.source.list(scope)}
            except ReconcileError:
                continue  # The account may be allowed to get what it cannot list.
            for ref in group:
                self.remember(ref, listed.get(ref.name))

    def remember(self, ref: Ref, obj: Obj | None) -> None:
        self._run.objects[ref.key] = obj
        self._run.keep_secret(*secret_values(obj or {}))

    def record(self, entry: read_set.ReadEntry) -> None:
        key = read_set.key_of(entry)
        # The first look at an input counts: if the run then changes it, it has to run again.
        if entry.get("output") or key not in self._run.reads:
            self._run.reads[key] = entry

    @contextmanager
    def _waking_when_served(self) -> Iterator[None]:
        try:
            yield
        except NotServed as error:
            self.record(read_set.unserved_entry(error.scope._replace(namespace="")))
            raise

    @property
    def _owner_kind(self) -> str:
        return str(self._run.resource.get("kind", "resource"))
