"""The dynamic cache: one watch per kind in use, and a call to each owner whose record has gone stale.

Watches only raise suspicion. A watch can be behind the record as well as ahead of it (an owner's own write is
recorded before its event arrives), so the API server confirms each difference before an owner is told.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from ..client.cluster import Cluster
from ..errors import ReconcileError
from ..objects import Obj, Scope, controller_of, dig, uid_of
from . import read_set
from .list_watch import ListWatch, State
from .read_set import ReadEntry

log = logging.getLogger("watchbill.watch")

_RETRY_SECONDS = 2.0
# Each kind takes at most one of them, so an aggregated API that hangs holds up no other.
_CONFIRMING_THREADS = 4


class _Seen(NamedTuple):
    """All that is kept of an object. Annotations can hold a whole Secret, so they never are."""

    version: str
    labels: dict[str, str] | None
    controller_uid: str | None


_Name = tuple[str, str]


def _name_of(obj: Obj) -> _Name:
    return obj["metadata"].get("namespace", ""), obj["metadata"]["name"]


def _seen(obj: Obj) -> _Seen:
    meta = obj["metadata"]
    version = read_set.stored_version(uid_of(obj), meta.get("resourceVersion", ""))
    return _Seen(version, meta.get("labels"), dig(controller_of(obj), "uid"))


class _Interest:
    """One entry of one owner's record."""

    __slots__ = ("entry", "kind", "owner")

    def __init__(self, owner: Hashable, entry: ReadEntry, kind: _Kind) -> None:
        self.owner, self.entry, self.kind = owner, entry, kind

    @property
    def place(self) -> _Name:
        """A group has no name."""
        return self.entry.get("namespace", ""), self.entry.get("name", "")

    def has_member(self, *states: _Seen | None) -> bool:
        try:
            is_member = read_set.membership(self.entry)
        except ValueError:
            return True
        return any(is_member(seen.labels, seen.controller_uid) for seen in states if seen)


class _Kind:
    """The watch on one kind, and who is interested in which of its objects."""

    def __init__(self, scope: Scope, cluster: Cluster, lock: threading.Condition, suspect: _Suspect) -> None:
        self.watch = ListWatch(cluster, scope, self, metadata_only=True)
        self.interests: dict[_Name, set[_Interest]] = {}
        self.objects: dict[str, dict[str, _Seen]] | None = None
        self.suspects: dict[_Interest, None] = {}
        self.confirming = False
        self.unserved = False
        self.polled = False
        self._lock = lock
        self._suspect = suspect

    def casts_doubt_on(self, entry: ReadEntry) -> bool:
        try:
            return self.polled or self._version_for(entry) not in (None, entry["version"])
        except ValueError:
            return True

    def _version_for(self, entry: ReadEntry) -> str | None:
        """The entry's version as far as the watch knows."""
        if self.unserved:
            return read_set.NOT_SERVED
        if self.objects is None:
            return None
        namespace = entry.get("namespace", "")
        if "name" in entry:
            seen = self.objects.get(namespace, {}).get(entry["name"])
            return seen.version if seen else read_set.ABSENT
        spaces = [self.objects.get(namespace, {})] if namespace else self.objects.values()
        is_member = read_set.membership(entry)
        return read_set.group_version(
            seen.version for space in spaces for seen in space.values() if is_member(seen.labels, seen.controller_uid)
        )

    def listed(self, objects: Iterator[Obj]) -> None:
        fresh: dict[str, dict[str, _Seen]] = {}
        for obj in objects:
            namespace, name = _name_of(obj)
            fresh.setdefault(namespace, {})[name] = _seen(obj)
        with self._lock:
            self.objects, self.unserved, self.polled = fresh, False, False
            self._suspect_all()

    def changed(self, obj: Obj, *, deleted: bool) -> None:
        namespace, name = _name_of(obj)
        with self._lock:
            if self.objects is None:
                return
            space = self.objects.setdefault(namespace, {})
            before, after = space.pop(name, None), _seen(obj)
            if not deleted:
                space[name] = after
            elif not space:
                del self.objects[namespace]
            self._suspect(self.interests.get((namespace, name), set()))
            for place in {(namespace, ""), ("", "")}:
                self._suspect({group for group in self.interests.get(place, ()) if group.has_member(before, after)})

    def unavailable(self, state: State) -> None:
        with self._lock:
            was_unserved = self.unserved
            self.objects, self.unserved, self.polled = (
                None,
                state == State.NOT_SERVED,
                state == State.FORBIDDEN,
            )
            if not (was_unserved and self.unserved):
                self._suspect_all()

    def _suspect_all(self) -> None:
        for interests in self.interests.values():
            self._suspect(interests)


_Suspect = Callable[[set[_Interest]], None]


class WatchStats(NamedTuple):
    scope: Scope
    state: State
    objects: int


class Engine:
    """`on_stale` is called on one of the engine's threads, once for each record that is tracked."""

    def __init__(self, cluster: Cluster, on_stale: Callable[[Hashable], None], *, per_namespace: bool) -> None:
        self._cluster = cluster
        self._on_stale = on_stale
        self._per_namespace = per_namespace
        self._lock = threading.Condition()
        self._kinds: dict[Scope, _Kind] = {}
        self._owners: dict[Hashable, list[_Interest]] = {}
        # Owners that need no telling: they have been told, or are running now.
        self._muted: set[Hashable] = set()
        self._unconfirmed: set[_Interest] = set()
        self._retry_at = 0.0
        self._stopped = False
        for _ in range(_CONFIRMING_THREADS):
            threading.Thread(target=self._confirm_suspects, name="dynamic cache", daemon=True).start()

    def track(self, owner: Hashable, record: list[ReadEntry]) -> None:
        """Replaces the owner's record. A change since the record was made counts, however long ago."""
        with self._lock:
            interests = [self._subscribe(owner, entry) for entry in record]
            self.release(owner)
            if interests:
                self._owners[owner] = interests
                self._suspect(set(interests))

    def mute(self, owner: Hashable) -> None:
        """Keeps the owner's watches, and says nothing more until its next record."""
        with self._lock:
            if owner in self._owners:
                self._muted.add(owner)

    def release(self, owner: Hashable) -> None:
        with self._lock:
            self._muted.discard(owner)
            for interest in self._owners.pop(owner, []):
                kind = interest.kind
                kind.suspects.pop(interest, None)
                self._unconfirmed.discard(interest)
                kind.interests[interest.place].discard(interest)
                if not kind.interests[interest.place]:
                    del kind.interests[interest.place]
                if not kind.interests:
                    self._kinds.pop(kind.watch.scope).watch.stop()
                    log.info("watch", extra={"fields": kind.watch.scope.fields() | {"state": "stopped"}})

    def stats(self) -> list[WatchStats]:
        with self._lock:
            return [
                WatchStats(scope, kind.watch.state, sum(map(len, (kind.objects or {}).values())))
                for scope, kind in self._kinds.items()
            ]

    def caught_up(self) -> bool:
        """Every record has been compared with the cluster."""
        with self._lock:
            return not any(kind.suspects or kind.watch.state == State.STARTING for kind in self._kinds.values())

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for owner in list(self._owners):
                self.release(owner)
            self._lock.notify_all()

    def _subscribe(self, owner: Hashable, entry: ReadEntry) -> _Interest:
        scope = read_set.watch_scope(Scope.from_fields(entry), self._per_namespace)
        kind = self._kinds.get(scope)
        if kind is None:
            kind = self._kinds[scope] = _Kind(scope, self._cluster, self._lock, self._suspect)
            kind.watch.start()
        interest = _Interest(owner, entry, kind)
        kind.interests.setdefault(interest.place, set()).add(interest)
        return interest

    def _suspect(self, interests: set[_Interest]) -> None:
        for interest in interests:
            if interest.owner not in self._muted:
                interest.kind.suspects[interest] = None
                self._lock.notify()

    def _confirm_suspects(self) -> None:
        while interest := self._next_suspect():
            stale = self._is_stale(interest)
            with self._lock:
                interest.kind.confirming = False
                self._lock.notify()
                if not stale or not self._is_current(interest):
                    continue
                self._muted.add(interest.owner)
            self._on_stale(interest.owner)

    def _next_suspect(self) -> _Interest | None:
        """Waits for a suspect of a kind that no other thread is busy with. None once the engine has stopped."""
        with self._lock:
            while not self._stopped:
                if self._unconfirmed and time.monotonic() >= self._retry_at:
                    self._suspect(self._unconfirmed)
                    self._unconfirmed = set()
                kind = next((kind for kind in self._kinds.values() if kind.suspects and not kind.confirming), None)
                if kind is None:
                    self._lock.wait(self._retry_at - time.monotonic() if self._unconfirmed else None)
                    continue
                interest = next(iter(kind.suspects))
                del kind.suspects[interest]
                if interest.owner not in self._muted and kind.casts_doubt_on(interest.entry):
                    kind.confirming = True
                    # It goes to the back of the line.
                    self._kinds[kind.watch.scope] = self._kinds.pop(kind.watch.scope)
                    return interest
            return None

    def _is_stale(self, interest: _Interest) -> bool:
        try:
            return bool(read_set.look_again(interest.entry, self._cluster) != interest.entry["version"])
        except ReconcileError as error:
            self._could_not_confirm(interest, error)
            return False
        except Exception as error:
            # Anyone who may write a status can spoil its record. A run writes a sound one.
            log.warning("cannot follow an entry of status.observed", extra={"fields": {"error": str(error)}})
            return True

    def _could_not_confirm(self, interest: _Interest, error: ReconcileError) -> None:
        log.debug("cannot confirm a change", extra={"fields": {"error": str(error)}})
        with self._lock:
            if self._is_current(interest) and not interest.kind.polled:
                if not self._unconfirmed:
                    self._retry_at = time.monotonic() + _RETRY_SECONDS
                self._unconfirmed.add(interest)

    def _is_current(self, interest: _Interest) -> bool:
        return interest.owner not in self._muted and interest in interest.kind.interests.get(interest.place, ())
