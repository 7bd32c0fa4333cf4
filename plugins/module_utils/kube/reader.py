"""The one way for a stage to read.

The first read of an object fixes its version for the run, and puts that version in the read set. So a run cannot make
its result from one version and record another.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from .cache import read_set
from .cache.read_set import Fields, ReadEntry
from .client.cluster import Items, Resource
from .errors import ApiError, NotServed, ReconcileError, Retry, Terminal, suppress_codes
from .formats.selectors import Selector
from .ledger.model import key_of
from .objects import Obj, Ref, Scope, dig, is_controlled_by, is_secret, secret_values, uid_of
from .run import Mode, Run
from .snapshot import Versions

# From this many objects of one kind and namespace, one list is usually cheaper than a request for each.
_WORTH_A_LIST = 20
# Such a list is abandoned once it has returned this many times as many objects as are wanted.
_MOST_LISTED_PER_WANTED = 4
_LONGEST_PAGE = 500

_MIB = 2**20
# Limits on the data of ConfigMaps and Secrets, for one run. What is kept is encoded again by every stage.
MOST_KEPT_BYTES = 32 * _MIB
MOST_READ_BYTES = 512 * _MIB
_LONGEST_BINARY_SECRET = 4096


class Source(Protocol):
    """What a reader reads from: a cluster, or files that stand for one."""

    def resource(self, api_version: str, kind: str, *, fresh: bool = False) -> Resource | None: ...
    def served_version(self, group: str, kind: str) -> str | None: ...
    def all_resources(self) -> Iterator[tuple[Scope, Resource]]: ...
    def version(self) -> str: ...
    def acting_as(self, user: str | None) -> Source: ...
    def get(self, ref: Ref) -> Obj | None: ...
    def list(self, scope: Scope, *, selector: str = "", metadata_only: bool = False) -> Items: ...
    def pages(
        self, scope: Scope, *, selector: str = "", metadata_only: bool = False, page_size: int = ...
    ) -> Iterator[tuple[Items, str]]: ...


class OutOfScope(Terminal):
    def __init__(self, message: str, unplaced_kind: str = "") -> None:
        super().__init__("OutOfScope", message, unplaced_kind=unplaced_kind)


@dataclass
class ReaderUsage:
    """What the readers of one run have used of its limits."""

    kinds: list[str] = field(default_factory=list)
    kept_bytes: int = 0
    read_bytes: int = 0


class Reader:
    """Objects that it returns are shared between stages: copy one before changing it."""

    def __init__(self, run: Run, source: Source) -> None:
        self._run, self._snapshot, self._source = run, run.snapshot, source

    def acting_as(self, user: str | None) -> Reader:
        """None is the operator, for facts about the cluster that a tenant's account could not read."""
        return Reader(self._run, self._source.acting_as(user))

    def unwatched(self, reason: str) -> Source:
        """Reads that join neither the snapshot nor the read set. `reason` says why no change to them is missed."""
        return self._source

    def served_version(self, group: str, kind: str) -> str | None:
        return self._source.served_version(group, kind)

    def resource(self, api_version: str, kind: str) -> Resource | None:
        """How a kind is served. If it is not, the resource is requeued once it is."""
        self._count_kind(f"{api_version} {kind}")
        resource = self._source.resource(api_version, kind)
        if resource is None:
            self._record(read_set.unserved_entry(Scope(api_version, kind)))
        return resource

    def locate(self, api_version: str, kind: str, namespace: str | None = None) -> Scope:
        """Where the resource may look for, or put, such an object. Raises Terminal, such as NotServed or OutOfScope."""
        resource, home = self.resource(api_version, kind), self._run.namespace
        if resource is None:
            raise NotServed(Scope(api_version, kind))
        if not resource.namespaced:
            if home:
                raise OutOfScope(f"{kind} is cluster-scoped, and a {self._owner_kind} may only use namespaced kinds")
            return Scope(api_version, kind)
        namespace = namespace or self._run.policy.default_namespace
        if home and namespace and namespace != home:
            raise OutOfScope(f"it is in the namespace {namespace}, and this {self._owner_kind} may only use {home}")
        if not home and not namespace:
            raise OutOfScope(f"{kind} is namespaced, so it needs a namespace", kind)
        return Scope(api_version, kind, home or namespace or "")

    def get(self, ref: Ref) -> Obj | None:
        """Reads a source and keeps it for later stages. A change to it, or its creation, requeues the resource."""
        return self._as_source(self.follow(ref))

    def follow(self, ref: Ref, abridge: Callable[[Obj], Obj] | None = None) -> Obj | None:
        """As `get`, for an object that is no source, so that the resource may also adopt or prune it."""
        obj = self._load(ref, abridge)
        # Observe-only mode stores its read set, where a version that was only pretended would never match.
        is_pretended = self._run.observe_only and ref.key in self._snapshot.pretended
        self._record(read_set.object_entry(ref, self._snapshot.objects.get(ref.key) if is_pretended else obj))
        return obj

    def read_once(self, ref: Ref, fields: Fields | None = None) -> Obj | None:
        """As `get`, but the object is not kept. Pass whatever is copied from it to `keep_secrets_in`.

        With `fields`, which are all that the caller may use, a change to the rest of the object requeues nothing.
        """
        obj = self._snapshot.current(ref) if self._snapshot.has(ref) else self._fetch(ref)
        entry = read_set.object_entry(ref, obj)
        if obj and (fields := self._all_fields(entry, fields)) is not None:
            entry = read_set.narrowed(entry, fields, [read_set.part_of(obj, fields)])
        self._record(entry)
        return self._as_source(obj)

    def own(self, ref: Ref) -> Obj | None:
        """Reads an object that the resource writes. That write requeues nothing, so use `follow` if it must."""
        obj = self._load(ref)
        if ref.key not in self._snapshot.pretended:
            self.watch_output(ref, obj)
        return obj

    def select(self, scope: Scope, selector: Obj | None = None) -> list[Obj]:
        """Reads a group of inputs, sorted by name. Raises ValueError for a malformed selector."""
        members = []
        for obj in self.scan(scope, selector):
            self._count_kept(obj)
            self._run.keep_secret(*_secrets_of(obj))
            members.append(obj)
            # What the resource has made is an output, even if the selector matches it.
            if not is_controlled_by(obj, self._run.resource):
                self.use_as_source(obj)
        return sorted(members, key=Ref.of)

    def use_as_source(self, obj: Obj) -> None:
        """For an object that `scan` gave, and that the resource's outputs are made from."""
        self._snapshot.sources.add(uid_of(obj))

    def scan(
        self,
        scope: Scope,
        selector: Obj | None = None,
        *,
        namespaces: Collection[str] | None = None,
        fields: Fields | None = None,
        metadata_only: bool = False,
    ) -> Iterator[Obj]:
        """As `select`, but in no order and with one page in memory at a time.

        If the iterator is not exhausted, the group joins the read set as it is at the end of the run, so pass the
        object that was the reason to stop to `watch`. Pass whatever is copied from an object to `keep_secrets_in`. With
        `metadata_only`, objects may still be whole. `fields` is as for `read_once`.
        """
        entry, versions, parts = read_set.unfinished_entry(scope, selector, namespaces), [], []
        fields = self._all_fields(entry, fields)
        metadata_only = metadata_only and fields is None and not read_set.needs_whole_objects(scope)
        self._record(entry)
        for obj in self._matching(scope, Selector(selector), metadata_only):
            is_wanted = namespaces is None or Ref.of(obj).namespace in namespaces
            if is_wanted or "namespaces" not in entry:
                versions.append(read_set.version_of(obj))
                parts += [] if fields is None else [read_set.part_of(obj, fields)]
            if is_wanted:
                yield obj
        entry = entry | {"version": read_set.group_version(versions)}
        self._record(entry if fields is None else read_set.narrowed(entry, fields, parts))

    def _matching(self, scope: Scope, selector: Selector, metadata_only: bool) -> Iterator[Obj]:
        assumed = self._snapshot.assumed
        with self._reading():
            for page, _ in self._source.pages(scope, selector=str(selector), metadata_only=metadata_only):
                for obj in page:
                    if not (assumed and Ref.of(obj).key in assumed):
                        self._count_read(obj)
                        yield obj
        for obj in assumed.values():
            place = Ref.of(obj).scope
            if scope in (place, place._replace(namespace="")) and selector.matches(obj["metadata"].get("labels")):
                yield obj

    def prefetch(self, refs: Iterable[Ref]) -> None:
        """Makes reading many objects cheaper. It changes no result."""
        self.preload(read_in_bulk(self._source, [ref for ref in refs if not self._snapshot.has(ref)]))

    def preload(self, listed: Iterable[tuple[Ref, Obj | None]]) -> None:
        """Takes objects from a list, as if each had been read. They join the read set when they are used."""
        # Reading the object reports the limit, for the one that passes it.
        with suppress(Terminal):
            for ref, obj in listed:
                if not self._snapshot.has(ref) and ref.key not in self._snapshot.assumed:
                    self._keep(ref, obj)

    def keep_secrets_in(self, copied: Any, origin: Obj) -> None:
        """Marks as secret those values of `origin`, if it is a Secret, that occur in a value copied from it."""
        if not is_secret(origin):
            return
        text = json.dumps(copied)
        for key, stored in dig(origin, "data", default={}).items():
            # The annotation that `kubectl apply` leaves can hold the decoded form, a quarter shorter.
            if len(str(stored)) // 2 <= len(text):
                forms = _secrets_of({"apiVersion": "v1", "kind": "Secret", "data": {key: stored}})
                if any(json.dumps(form)[1:-1] in text for form in forms):
                    self._run.keep_secret(*forms)

    def watch(self, ref: Ref, seen: Obj | None) -> None:
        """Adds an input to the read set, in the version that the run saw."""
        self._record(read_set.object_entry(ref, seen))

    def watch_output(self, ref: Ref, seen: Obj | None) -> None:
        """Adds an output to the read set. Its latest version counts, since the run's own write is no news."""
        labels, is_ours = self._run.plan.labels, seen and is_controlled_by(seen, self._run.resource)
        if seen and labels and labels.items() <= dig(seen, "metadata", "labels", default={}).items():
            self._snapshot.labelled[key_of(ref)] = Versions.of(seen)
        elif labels:
            self._snapshot.labelled.pop(key_of(ref), None)
        self._record(read_set.output_entry(ref, seen, uid_of(self._run.resource) if is_ours else None))

    def forget_output(self, ref: Ref) -> None:
        """For an object that has gone or is no longer the resource's, so that no change to it is of interest."""
        self._snapshot.reads.pop(read_set.key_of(read_set.output_entry(ref, None)), None)
        self._snapshot.labelled.pop(key_of(ref), None)

    def note_write(self, ref: Ref, reply: Obj | None, *, is_pretended: bool = False) -> None:
        """For `commit`: later stages see the object as this write left it."""
        self._run.keep_secret(*_secrets_of(reply or {}))
        (self._snapshot.pretended if is_pretended else self._snapshot.written)[ref.key] = reply
        if not is_pretended:
            self.watch_output(ref, reply)

    def _all_fields(self, entry: ReadEntry, fields: Fields | None) -> Fields | None:
        """Those fields, and the ones that the run has used of the same objects before. None for the whole."""
        earlier = self._snapshot.reads.get(read_set.key_of(entry))
        if fields is None or (earlier and "fields" not in earlier):
            return None
        paths = sorted(set(map(tuple, fields + (earlier["fields"] if earlier else []))))
        return [list(path) for path in paths] if all(paths) and len(paths) <= read_set.MAX_FIELDS else None

    def _record(self, entry: ReadEntry) -> None:
        key = read_set.key_of(entry)
        earlier = self._snapshot.reads.get(key)
        if entry.get("output") or earlier is None or earlier["version"] in (read_set.UNFINISHED, entry["version"]):
            self._snapshot.reads[key] = entry
        else:
            # The first version of an input counts: if the run then changes that input, it has to run again.
            self._snapshot.reads[key] = read_set.widened(earlier)

    def _as_source(self, obj: Obj | None) -> Obj | None:
        if obj:
            self.use_as_source(obj)
        return obj

    def _load(self, ref: Ref, abridge: Callable[[Obj], Obj] | None = None) -> Obj | None:
        if not self._snapshot.has(ref):
            obj = self._fetch(ref)
            self._keep(ref, abridge(obj) if abridge and obj else obj)
        return self._snapshot.current(ref)

    def _keep(self, ref: Ref, obj: Obj | None) -> None:
        self._count_kept(obj)
        self._snapshot.objects[ref.key] = obj
        self._run.keep_secret(*_secrets_of(obj or {}))

    def _fetch(self, ref: Ref) -> Obj | None:
        self._count_read(None)
        with self._reading():
            obj = self._snapshot.assumed.get(ref.key) or self._source.get(ref)
        self._count_read(obj)
        return obj

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except NotServed as error:
            self._record(read_set.unserved_entry(error.scope._replace(namespace="")))
            raise
        except ApiError as error:
            # A list's continue token has expired, which is no fault of the resource.
            if error.code == 410:
                raise Retry("ApiError", error.problem.message) from error
            raise

    @property
    def _usage(self) -> ReaderUsage:
        """The limits are for a resource's author. They hold neither a playbook's own task nor a deletion."""
        is_limited = uid_of(self._run.resource) and self._run.mode == Mode.RECONCILE
        return self._run.state(ReaderUsage) if is_limited else ReaderUsage()

    def _count_kind(self, name: str) -> None:
        kinds = self._usage.kinds
        if name not in kinds:
            if len(kinds) >= read_set.MAX_KINDS:
                raise Terminal("TooLarge", f"a {self._owner_kind} may use {read_set.MAX_KINDS} kinds at most: split it")
            kinds.append(name)

    def _count_kept(self, obj: Obj | None) -> None:
        usage, size = self._usage, _data_size(obj)
        if size and usage.kept_bytes + size > MOST_KEPT_BYTES:
            raise self._too_much_data("use", MOST_KEPT_BYTES, obj)
        usage.kept_bytes += size

    def _count_read(self, obj: Obj | None) -> None:
        usage = self._usage
        usage.read_bytes += _data_size(obj)
        if usage.read_bytes > MOST_READ_BYTES:
            raise self._too_much_data("read", MOST_READ_BYTES, obj)

    def _too_much_data(self, verb: str, limit: int, last_read: Obj | None) -> Terminal:
        if last_read:
            self._record(read_set.object_entry(Ref.of(last_read), last_read))
        limited = f"{limit // _MIB} MiB of data in ConfigMaps and Secrets"
        return Terminal("TooLarge", f"a {self._owner_kind} may {verb} {limited} at most: split it")

    @property
    def _owner_kind(self) -> str:
        return str(self._run.resource.get("kind", "resource"))


def list_if_allowed(source: Source, scope: Scope, *, metadata_only: bool = False) -> list[Obj]:
    """Empty if the kind is not served, or may not be listed."""
    with suppress(NotServed), suppress_codes(403):
        return source.list(scope, metadata_only=metadata_only)
    return []


def read_in_bulk(source: Source, refs: Iterable[Ref]) -> Iterator[tuple[Ref, Obj | None]]:
    """Those of the objects that a list finds cheaply, or shows to be absent. The caller gets the others one by one."""
    by_scope: dict[Scope, set[str]] = {}
    for ref in refs:
        by_scope.setdefault(ref.scope, set()).add(ref.name)
    for scope, names in by_scope.items():
        if len(names) >= _WORTH_A_LIST:
            # The account may be allowed to get what it cannot list.
            with suppress(ReconcileError):
                yield from _find_by_listing(source, scope, names)


def _find_by_listing(source: Source, scope: Scope, names: Collection[str]) -> Iterator[tuple[Ref, Obj | None]]:
    """A page has a limit in bytes, so a limit on pages ties the cost to `names` and not to the namespace."""
    most_objects = len(names) * _MOST_LISTED_PER_WANTED
    page_size, missing = min(most_objects, _LONGEST_PAGE), set(names)
    for number, (page, _) in enumerate(source.pages(scope, page_size=page_size)):
        for obj in page:
            if (name := obj["metadata"]["name"]) in missing:
                missing.remove(name)
                yield scope.named(name), obj
        if not missing or number >= math.ceil(most_objects / page_size):
            return
    yield from ((scope.named(name), None) for name in missing)


def _data_size(obj: Obj | None) -> int:
    if not obj or obj.get("apiVersion") != "v1":
        return 0
    sections = (obj.get(section) for section in ("data", "binaryData"))
    return sum(len(str(value)) for data in sections if isinstance(data, dict) for value in data.values())


def _secrets_of(obj: Obj) -> list[str]:
    """Leaves out the decoded form of a large binary value, which no message holds and JSON would make far longer."""
    return [value for value in secret_values(obj) if len(value) <= _LONGEST_BINARY_SECRET or "\ufffd" not in value]
