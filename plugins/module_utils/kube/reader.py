"""Every read of a run goes through here, so that the run's read set is complete and its cost has a limit."""

from __future__ import annotations

import json
import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from .cache import read_set
from .client.cluster import Items, NotServed, Resource
from .errors import ApiError, ReconcileError, Retry, Terminal
from .formats.selectors import Selector
from .objects import Obj, Ref, Scope, dig, is_secret, secret_values, uid_of
from .run import Mode, Run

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
    def version(self) -> str: ...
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
        self._run = run
        self.source = source

    def resource(self, api_version: str, kind: str) -> Resource | None:
        """How a kind is served. If it is not, the resource is requeued once it is."""
        self._count_kind(f"{api_version} {kind}")
        resource = self.source.resource(api_version, kind)
        if resource is None:
            self.record(read_set.unserved_entry(Scope(api_version, kind)))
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
        if home and namespace and namespace != home:
            raise OutOfScope(f"it is in the namespace {namespace}, and this {self._owner_kind} may only use {home}")
        if not home and not namespace:
            raise OutOfScope(f"{kind} is namespaced, so it needs a namespace", kind)
        return Scope(api_version, kind, home or namespace or "")

    def get(self, ref: Ref) -> Obj | None:
        """Reads an input and keeps it for later stages. A change to it, or its creation, requeues the resource."""
        obj = self.peek(ref)
        self.record(read_set.object_entry(ref, obj))
        return obj

    def read_once(self, ref: Ref) -> Obj | None:
        """As `get`, but the object is not kept. Pass whatever is copied from it to `keep_secrets_in`."""
        obj = self._run.objects[ref.key] if ref.key in self._run.objects else self._fetch(ref)
        self.record(read_set.object_entry(ref, obj))
        return obj

    def get_output(self, ref: Ref) -> Obj | None:
        """As `get`, for an object that the resource writes. That write requeues nothing, so use `get` if it must."""
        obj = self.peek(ref)
        self.record(read_set.output_entry(ref, obj, None))
        return obj

    def peek(self, ref: Ref) -> Obj | None:
        """Reads without adding to the read set. No change to the object requeues the resource."""
        if ref.key not in self._run.objects:
            obj = self._fetch(ref)
            self._count_kept(obj)
            self.remember(ref, obj)
        return self._run.objects[ref.key]

    def select(self, scope: Scope, selector: Obj | None = None) -> list[Obj]:
        """Reads a group of inputs, sorted by name. Raises ValueError for a malformed selector."""
        members = []
        for obj in self.scan(scope, selector):
            self._count_kept(obj)
            self._run.keep_secret(*_secrets_of(obj))
            members.append(obj)
        return sorted(members, key=Ref.of)

    def scan(self, scope: Scope, selector: Obj | None = None, *, metadata_only: bool = False) -> Iterator[Obj]:
        """As `select`, but in no order and with one page in memory at a time.

        If the iterator is not exhausted, the group joins the read set as it is at the end of the run, so `record` the
        object that was the reason to stop. Pass whatever is copied from an object to `keep_secrets_in`. With
        `metadata_only`, objects may still be whole.
        """
        chosen, assumed, versions = Selector(selector), self._run.assumed, []
        metadata_only = metadata_only and not read_set.needs_whole_objects(scope)
        self.record(read_set.unfinished_entry(scope, selector))
        with self._reading():
            for page, _ in self.source.pages(scope, selector=str(chosen), metadata_only=metadata_only):
                for obj in page:
                    if not (assumed and Ref.of(obj).key in assumed):
                        self._count_read(obj)
                        versions.append(read_set.version_of(obj))
                        yield obj
        for obj in assumed.values():
            place = Ref.of(obj).scope
            if scope in (place, place._replace(namespace="")) and chosen.matches(obj["metadata"].get("labels")):
                versions.append(read_set.version_of(obj))
                yield obj
        self.record(read_set.group_entry(scope, selector, versions))

    def prefetch(self, refs: Iterable[Ref]) -> None:
        """Makes reading many objects cheaper. It changes no result."""
        wanted = [ref for ref in refs if ref.key not in self._run.objects and ref.key not in self._run.assumed]
        # `peek` reports the limit, for the object that passes it.
        with suppress(Terminal):
            for ref, obj in read_in_bulk(self.source, wanted):
                self._count_kept(obj)
                self.remember(ref, obj)

    def remember(self, ref: Ref, obj: Obj | None) -> None:
        self._run.objects[ref.key] = obj
        self._run.keep_secret(*_secrets_of(obj or {}))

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

    def record(self, entry: read_set.ReadEntry) -> None:
        """Adds an entry to the run's read set."""
        key = read_set.key_of(entry)
        earlier = self._run.reads.get(key)
        # The first version of an input counts: if the run then changes that input, it has to run again.
        if entry.get("output") or earlier is None or earlier["version"] == read_set.UNFINISHED:
            self._run.reads[key] = entry

    def _fetch(self, ref: Ref) -> Obj | None:
        self._count_read(None)
        with self._reading():
            obj = self._run.assumed.get(ref.key) or self.source.get(ref)
        self._count_read(obj)
        return obj

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except NotServed as error:
            self.record(read_set.unserved_entry(error.scope._replace(namespace="")))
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
            self.record(read_set.object_entry(Ref.of(last_read), last_read))
        limited = f"{limit // _MIB} MiB of data in ConfigMaps and Secrets"
        return Terminal("TooLarge", f"a {self._owner_kind} may {verb} {limited} at most: split it")

    @property
    def _owner_kind(self) -> str:
        return str(self._run.resource.get("kind", "resource"))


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
