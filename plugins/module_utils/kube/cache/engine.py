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
from ..objects import Obj, Scope, controller_of, dig, uid_of
from . import read_set
from .discovery import Discovery
from .list_watch import POLL_SECONDS, ListWatch, State
from .read_set import Member, ReadEntry

log = logging.getLogger("watchbill.watch")

# Each watch has a thread and a connection. A kind beyond this many is polled until a watch is free.
MAX_WATCHES = 500
_RETRY_SECONDS = 2.0
# Each kind takes at most one of them, so an aggregated API that hangs delays no other kind.
_CONFIRMING_THREADS = 4

# A namespace and a name. A group has no name.
_Place = tuple[str, str]


def _place_of(obj: Obj) -> _Place:
    return obj["metadata"].get("namespace", ""), obj["metadata"]["name"]


def _as_member(obj: Obj) -> Member:
    meta = obj["metadata"]
    version = read_set.stored_version(uid_of(obj), meta.get("resourceVersion", ""))
    return Member(version, meta.get("labels"), dig(controller_of(obj), "uid"))


class _Subscription:
    """One entry of one owner's read set."""

    __slots__ = ("entry", "kind", "owner", "was_current")

    def __init__(self, owner: Hashable, entry: ReadEntry, kind: _Kind) -> None:
        self.owner, self.entry, self.kind = owner, entry, kind
        # The watch has agreed with the entry, so it is not behind, and a later difference is a real change.
        self.was_current = False

    @property
    def place(self) -> _Place:
        return self.entry.get("namespace", ""), self.entry.get("name", "")

    def has_member(self, *states: Member | None) -> bool:
        try:
            is_member = read_set.membership(self.entry)
        except ValueError:
            return True
        return any(is_member(state.labels, state.controller_uid) for state in states if state)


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
        self.subscriptions: dict[_Place, set[_Subscription]] = {}
        # By namespace and name. None until the kind has been listed.
        self.objects: dict[str, dict[str, Member]] | None = None
        self.suspects = _Suspects()
        self.confirming = False
        self.unserved = False
        self.polled = False
        self._lock = lock
        self._suspect = suspect

    def differing(self, subscriptions: list[_Subscription]) -> list[_Subscription]:
        """Of subscriptions to the same object or group, those that the watch does not show to be current."""
        try:
            version = self._version_for(subscriptions[0].entry)
        except ValueError:
            return subscriptions
        for each in subscriptions:
            each.was_current |= version == each.entry["version"]
        return [each for each in subscriptions if self.polled or version not in (None, each.entry["version"])]

    def _version_for(self, entry: ReadEntry) -> str | None:
        """The entry's version as far as the watch knows."""
        if self.unserved:
            return read_set.NOT_SERVED
        if self.objects is None:
            return None
        namespace = entry.get("namespace", "")
        if "name" in entry:
            known = self.objects.get(namespace, {}).get(entry["name"])
            return known.version if known else read_set.ABSENT
        spaces = [self.objects.get(namespace, {})] if namespace else self.objects.values()
        is_member = read_set.membership(entry)
        return read_set.group_version(
            each.version for space in spaces for each in space.values() if is_member(each.labels, each.controller_uid)
        )

    def listed(self, objects: Iterator[Obj]) -> None:
        fresh: dict[str, dict[str, Member]] = {}
        for obj in objects:
            namespace, name = _place_of(obj)
            fresh.setdefault(namespace, {})[name] = _as_member(obj)
        with self._lock:
            self.objects, self.unserved, self.polled = fresh, False, False
            self.suspect_all()

    def changed(self, obj: Obj, *, deleted: bool) -> None:
        namespace, name = _place_of(obj)
        with self._lock:
            if self.objects is None:
                return
            space = self.objects.setdefault(namespace, {})
            before, after = space.pop(name, None), _as_member(obj)
            if not deleted:
                space[name] = after
            elif not space:
                del self.objects[namespace]
            self._suspect(self.subscriptions.get((namespace, name), ()))
            for place in {(namespace, ""), ("", "")}:
                self._suspect([group for group in self.subscriptions.get(place, ()) if group.has_member(before, after)])

    def unavailable(self, state: State) -> None:
        with self._lock:
            was_unserved = self.unserved
            self.objects, self.unserved, self.polled = None, state == State.NOT_SERVED, state != State.NOT_SERVED
            if not (was_unserved and self.unserved):
                self.suspect_all()

    def suspect_all(self) -> None:
        for subscriptions in self.subscriptions.values():
            # A new list may be older than what the watch had seen.
            for each in subscriptions:
                each.was_current = False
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
        # Owners that have been told already, or are running now.
        self._muted: set[Hashable] = set()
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
            self.release(owner)
            if subscriptions:
                self._owners[owner] = subscriptions
                self._suspect(subscriptions)

    def mute(self, owner: Hashable) -> None:
        """Keeps the owner's watches, but does not call `on_stale` for it until its next read set is tracked."""
        with self._lock:
            if owner in self._owners:
                self._muted.add(owner)

    def release(self, owner: Hashable) -> None:
        with self._lock:
            self._muted.discard(owner)
            for subscription in self._owners.pop(owner, []):
                kind = subscription.kind
                self._unconfirmed.discard(subscription)
                kind.subscriptions[subscription.place].discard(subscription)
                if not kind.subscriptions[subscription.place]:
                    del kind.subscriptions[subscription.place]
                if not kind.subscriptions:
                    self._kinds.pop(kind.watch.scope).watch.stop()
                    self._over_limit.pop(kind, None)
                    log.info("watch", extra={"fields": kind.watch.scope.fields() | {"state": "stopped"}})

    def stats(self) -> list[WatchStats]:
        with self._lock:
            return [
                WatchStats(scope, kind.watch.state, sum(map(len, (kind.objects or {}).values())))
                for scope, kind in self._kinds.items()
            ]

    def caught_up(self) -> bool:
        """Whether every read set has been compared with the cluster."""
        with self._lock:
            return not any(kind.suspects or kind.watch.state == State.STARTING for kind in self._kinds.values())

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
                owners = dict.fromkeys(each.owner for each in stale if self._is_current(each))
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
        # Listing a large group again would delay its owner. Only the server knows the version of one of our own kinds.
        is_group, scope = "name" not in suspects[0].entry, suspects[0].kind.watch.scope
        if is_group and all(each.was_current for each in suspects) and not read_set.needs_whole_objects(scope):
            return suspects
        try:
            version = read_set.current_version(suspects[0].entry, self._cluster)
        except ReconcileError as error:
            if error.problem.reason == "InvalidName":
                return suspects
            self._could_not_confirm(suspects, error)
            return []
        except Exception as error:
            # Anyone who may edit status can make an entry malformed. The next run rewrites it.
            log.warning("cannot follow an entry of status.observed", extra={"fields": {"error": str(error)}})
            return suspects
        return [each for each in suspects if each.entry["version"] != version]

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
