"""The dynamic cache: one watch for each kind in use, and a call to each owner whose read set has gone stale.

A watch can be behind a read set as well as ahead of it, because an owner's own write is stored before its event
arrives. So a difference only makes an entry suspect, and the API server confirms it before the owner is told.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ..client.cluster import Cluster
from ..errors import ReconcileError
from ..objects import Obj, Ref, Scope
from . import read_set
from .discovery import Discovery
from .index import Bucket, Index, Place, bucket_of
from .list_watch import POLL_SECONDS, ListWatch, State
from .read_set import Member, ReadEntry

log = logging.getLogger("watchbill.watch")

# Each watch has a thread and a connection. A kind beyond this many is polled until a watch is free.
MAX_WATCHES = 500
_RETRY_SECONDS = 2.0
# Each kind takes at most one of them, so an aggregated API that hangs delays no other kind.
_CONFIRMING_THREADS = 4


def _place_of(obj: Obj) -> Place:
    return obj["metadata"].get("namespace", ""), obj["metadata"]["name"]


class _Subscription:
    """One entry of one owner's read set."""

    __slots__ = ("bucket", "digest", "entry", "kind", "last_changed", "owner", "version", "was_current")

    def __init__(self, owner: Hashable, entry: ReadEntry, kind: _Kind) -> None:
        self.owner, self.entry, self.kind = owner, entry, kind
        self.bucket = None if "name" in entry else bucket_of(entry)
        # The latest version that is known to have the entry's fields as they were read, and a digest of those.
        self.version, self.digest = entry["version"], entry.get("digest")
        # The watch has agreed with the entry, so it is not behind, and a later difference is a real change.
        self.was_current = False
        self.last_changed: Place | None = None

    @property
    def place(self) -> Place | Bucket:
        return self.bucket or (self.entry.get("namespace", ""), self.entry["name"])

    @property
    def lacks_digest(self) -> bool:
        """Status has none of a Secret's fields, so it is taken from the Secret while that has the entry's version."""
        return "fields" in self.entry and self.digest is None

    @property
    def subject(self) -> str:
        scope = Scope.from_fields(self.entry)
        place = self.last_changed or ("name" in self.entry and (scope.namespace, self.entry["name"]))
        return str(Ref(scope.api_version, scope.kind, *place) if place else scope)

    def has_member(self, namespace: str, *states: Member | None) -> bool:
        try:
            is_member = read_set.membership(self.entry)
        except ValueError:
            return True
        return any(is_member(namespace, state) for state in states if state)

    def stands(self, version: str, digests: dict[str, str]) -> bool:
        """Whether what the owner read is still so, given what the server has now."""
        digest = digests.get(repr(self.entry.get("fields")))
        if version != self.version and (digest is None or digest != self.digest):
            return False
        self.version, self.digest = version, digest
        return True


_Suspect = Callable[[Iterable[_Subscription]], None]


class _Suspects:
    """The subscriptions to one kind that may be stale.

    Those about the same object are confirmed by one request, and namespaces take turns. So an object with thousands
    of readers does not delay a change in another namespace.
    """

    def __init__(self) -> None:
        self._by_namespace: dict[str, dict[tuple[str, bool], dict[_Subscription, None]]] = {}

    def __bool__(self) -> bool:
        return bool(self._by_namespace)

    def add(self, subscription: _Subscription) -> None:
        entry = subscription.entry
        question = read_set.key_of(entry), entry["version"] == read_set.NOT_SERVED
        self._by_namespace.setdefault(subscription.place[0], {}).setdefault(question, {})[subscription] = None

    def take(self) -> list[_Subscription]:
        """Some may have been released since they were added."""
        namespace = next(iter(self._by_namespace))
        questions = self._by_namespace.pop(namespace)
        taken = questions.pop(next(iter(questions)))
        if questions:
            self._by_namespace[namespace] = questions
        return list(taken)


class _Kind:
    """The watch on one kind, and the subscriptions to its objects."""

    def __init__(
        self, scope: Scope, cluster: Cluster, discovery: Discovery, lock: threading.Condition, suspect: _Suspect
    ) -> None:
        self.watch = ListWatch(cluster, scope, self, metadata_only=True, discovery=discovery)
        self.subscriptions: dict[Place | Bucket, set[_Subscription]] = {}
        self.index = Index()
        self.is_listed = False
        self.suspects = _Suspects()
        self.confirming = False
        self.unserved = False
        self.polled = False
        self._lock = lock
        self._suspect = suspect

    def differing(self, subscriptions: list[_Subscription]) -> list[_Subscription]:
        """Of subscriptions to the same object or group, those that the server has to be asked about."""
        try:
            version = self._version_for(subscriptions[0])
        except ValueError:
            return subscriptions
        for each in subscriptions:
            each.was_current |= version == each.version
        if self.polled:
            return subscriptions
        return [each for each in subscriptions if version and (version != each.version or each.lacks_digest)]

    def _version_for(self, subscription: _Subscription) -> str | None:
        """As far as the watch knows."""
        entry = subscription.entry
        if self.unserved:
            return read_set.NOT_SERVED
        if not self.is_listed:
            return None
        if subscription.bucket is None:
            known = self.index.objects.get((entry.get("namespace", ""), entry["name"]))
            return known.version if known else read_set.ABSENT
        is_member, candidates = read_set.membership(entry), self.index.members(subscription.bucket)
        return read_set.group_version(each.version for namespace, each in candidates if is_member(namespace, each))

    def listed(self, objects: Iterator[Obj]) -> None:
        fresh = {_place_of(obj): Member.of(obj) for obj in objects}
        with self._lock:
            self.index.replace_all(fresh)
            self.is_listed, self.unserved, self.polled = True, False, False
            self.suspect_all()

    def changed(self, obj: Obj, *, deleted: bool) -> None:
        place, after = _place_of(obj), None if deleted else Member.of(obj)
        with self._lock:
            before = self.index.objects.get(place)
            if not self.is_listed or after == before:
                return
            groups = (each for key in self.index.replace(place, after) for each in self.subscriptions.get(key, ()))
            touched = [each for each in groups if each.has_member(place[0], before, after)]
            for each in touched:
                each.last_changed = place
            self._suspect([*self.subscriptions.get(place, ()), *touched])

    def unavailable(self, state: State) -> None:
        with self._lock:
            was_unserved = self.unserved
            self.index.replace_all({})
            self.is_listed, self.unserved, self.polled = False, state == State.NOT_SERVED, state != State.NOT_SERVED
            if not (was_unserved and self.unserved):
                self.suspect_all()

    def suspect_all(self) -> None:
        for subscriptions in self.subscriptions.values():
            # A new list may be older than what the watch had seen.
            for each in subscriptions:
                each.was_current, each.last_changed = False, None
            self._suspect(subscriptions)


class WatchStats(NamedTuple):
    scope: Scope
    state: State
    objects: int


class Engine:
    """`on_stale` is called on one of the engine's threads, at most once for each read set that is tracked."""

    def __init__(self, cluster: Cluster, on_stale: Callable[[Hashable], None], *, per_namespace: bool) -> None:
        self.discovery = Discovery(cluster)
        self._cluster = cluster
        self._on_stale = on_stale
        self._per_namespace = per_namespace
        self._lock = threading.Condition()
        self._kinds: dict[Scope, _Kind] = {}
        # The kinds that have suspects, the one that has waited longest first.
        self._with_suspects: dict[_Kind, None] = {}
        self._over_limit: dict[_Kind, None] = {}
        self._owners: dict[Hashable, list[_Subscription]] = {}
        # Owners that have been told already, each with what had changed, and those that are running now.
        self._muted: dict[Hashable, str] = {}
        # Suspects that the server could not be asked about.
        self._unconfirmed: set[_Subscription] = set()
        self._retry_at = 0.0
        self._poll_at = 0.0
        self._stopped = False
        for _ in range(_CONFIRMING_THREADS):
            threading.Thread(target=self._confirm_suspects, name="dynamic cache", daemon=True).start()

    def track(self, owner: Hashable, entries: list[ReadEntry]) -> None:
        """Replaces the owner's read set. A change since the entries were read counts, however long ago."""
        with self._lock:
            subscriptions = [self._subscribe(owner, entry) for entry in entries]
            learnt = {repr(each.entry): each for each in self._owners.get(owner, ()) if each.digest}
            for each in subscriptions if learnt else ():
                if earlier := learnt.get(repr(each.entry)):
                    each.version, each.digest = earlier.version, earlier.digest
            self.release(owner)
            if subscriptions:
                self._owners[owner] = subscriptions
                self._suspect(subscriptions)

    def mute(self, owner: Hashable) -> None:
        """Keeps the owner's watches, but does not call `on_stale` for it until its next read set is tracked."""
        with self._lock:
            if owner in self._owners:
                self._muted.setdefault(owner, "")

    def changed_input(self, owner: Hashable) -> str:
        """The object or group that made the owner's read set stale. Empty if none has."""
        return self._muted.get(owner, "")

    def release(self, owner: Hashable) -> None:
        with self._lock:
            self._muted.pop(owner, None)
            for subscription in self._owners.pop(owner, []):
                kind = subscription.kind
                self._unconfirmed.discard(subscription)
                kind.subscriptions[subscription.place].discard(subscription)
                if not kind.subscriptions[subscription.place]:
                    del kind.subscriptions[subscription.place]
                if subscription.bucket:
                    kind.index.release(subscription.bucket)
                if not kind.subscriptions:
                    self._kinds.pop(kind.watch.scope).watch.stop()
                    self._over_limit.pop(kind, None)
                    log.info("watch", extra={"fields": kind.watch.scope.fields() | {"state": "stopped"}})

    def stats(self) -> list[WatchStats]:
        with self._lock:
            return [WatchStats(scope, kind.watch.state, len(kind.index.objects)) for scope, kind in self._kinds.items()]

    def caught_up(self) -> bool:
        """Whether every read set has been compared with the cluster."""
        with self._lock:
            kinds = self._kinds.values()
            return not any(kind.suspects or kind.confirming or kind.watch.state == State.STARTING for kind in kinds)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for owner in list(self._owners):
                self.release(owner)
            self._lock.notify_all()

    def _subscribe(self, owner: Hashable, entry: ReadEntry) -> _Subscription:
        scope = read_set.watch_scope(Scope.from_fields(entry), self._per_namespace)
        kind = self._kinds.get(scope)
        if kind is None:
            kind = _Kind(scope, self._cluster, self.discovery, self._lock, self._suspect)
            kind.watch.on_served = partial(self._start, kind)
            if entry["version"] == read_set.NOT_SERVED:
                kind.watch.start_once_served()
            else:
                self._start(kind)
            self._kinds[scope] = kind
        subscription = _Subscription(owner, entry, kind)
        kind.subscriptions.setdefault(subscription.place, set()).add(subscription)
        if subscription.bucket:
            kind.index.use(subscription.bucket)
        return subscription

    def _start(self, kind: _Kind) -> None:
        with self._lock:
            if self._free_watches() > 0:
                kind.watch.start()
            else:
                kind.watch.hold_back()
                self._over_limit[kind] = None

    def _free_watches(self) -> int:
        idle = (State.NOT_SERVED, State.OVER_LIMIT)
        return MAX_WATCHES - sum(kind.watch.state not in idle for kind in self._kinds.values())

    def _suspect(self, subscriptions: Iterable[_Subscription]) -> None:
        for subscription in subscriptions:
            if subscription.owner not in self._muted:
                subscription.kind.suspects.add(subscription)
                self._with_suspects[subscription.kind] = None
                self._lock.notify()

    def _confirm_suspects(self) -> None:
        while suspects := self._next_suspects():
            stale = self._stale_among(suspects)
            with self._lock:
                suspects[0].kind.confirming = False
                self._lock.notify()
                owners = {each.owner: each.subject for each in stale if self._is_current(each)}
                self._muted.update(owners)
            for owner in owners:
                self._on_stale(owner)

    def _next_suspects(self) -> list[_Subscription]:
        """Waits for suspects of a kind that no other thread is confirming. Empty once the engine has stopped."""
        with self._lock:
            while not self._stopped:
                until_next = self._fire_timers()
                kind = next((kind for kind in self._with_suspects if not kind.confirming), None)
                if kind is None:
                    self._lock.wait(until_next)
                    continue
                current = list(filter(self._is_current, kind.suspects.take()))
                del self._with_suspects[kind]
                if kind.suspects:
                    self._with_suspects[kind] = None
                if current and (differing := kind.differing(current)):
                    kind.confirming = True
                    return differing
            return []

    def _fire_timers(self) -> float | None:
        """Returns the seconds until the next one."""
        now = time.monotonic()
        if self._unconfirmed and now >= self._retry_at:
            self._suspect(self._unconfirmed)
            self._unconfirmed = set()
        if self._over_limit and now >= self._poll_at:
            self._poll_at = now + POLL_SECONDS
            for kind in list(self._over_limit)[: max(0, self._free_watches())]:
                del self._over_limit[kind]
                kind.watch.start()
            for kind in self._over_limit:
                kind.suspect_all()
        timers = ((self._unconfirmed, self._retry_at), (self._over_limit, self._poll_at))
        return min((moment - now for waiting, moment in timers if waiting), default=None)

    def _stale_among(self, suspects: list[_Subscription]) -> list[_Subscription]:
        selections = [each.entry["fields"] for each in suspects if "fields" in each.entry]
        # Listing a large group again would delay its owner.
        if suspects[0].bucket and not selections and all(each.was_current for each in suspects):
            return suspects
        try:
            version, digests = read_set.look(suspects[0].entry, self._cluster, selections)
        except ReconcileError as error:
            if error.problem.reason == "InvalidName":
                return suspects
            self._could_not_confirm(suspects, error)
            return []
        except Exception as error:
            # Anyone who may edit status can make an entry malformed. The next run rewrites it.
            log.warning("cannot follow an entry of status.observed", extra={"fields": {"error": str(error)}})
            return suspects
        return [each for each in suspects if not each.stands(version, digests)]

    def _could_not_confirm(self, suspects: list[_Subscription], error: ReconcileError) -> None:
        log.debug("cannot confirm a change", extra={"fields": {"error": str(error)}})
        with self._lock:
            # A polled kind is asked about again anyway.
            if not suspects[0].kind.polled:
                if not self._unconfirmed:
                    self._retry_at = time.monotonic() + _RETRY_SECONDS
                self._unconfirmed.update(filter(self._is_current, suspects))

    def _is_current(self, subscription: _Subscription) -> bool:
        subscribed = subscription.kind.subscriptions.get(subscription.place, ())
        return subscription.owner not in self._muted and subscription in subscribed
