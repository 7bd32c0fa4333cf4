"""Watches every resource of the operator's kinds, and queues one when it is due for a reconcile.

It keeps a few digests for each resource, and the resource itself only during its run.
"""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, cast

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import settled
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.engine import Engine
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import ListWatch, State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import conditions_of, find
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.durations import parse_duration
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    Ref,
    Scope,
    annotation,
    dig,
    digest,
    finalizers_of,
    is_deleting,
    uid_of,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.settings import is_observed_only
from watchbill.runtime.cache.pacing import RequeueLimiter, backoff
from watchbill.runtime.resource_metrics import Sample, samples_of
from watchbill.runtime.watches import Watch
from watchbill.runtime.workqueue import Request, WorkQueue

log = logging.getLogger("watchbill")

PERIOD_ANNOTATION = "ansible.sdk.operatorframework.io/reconcile-period"
# Neither that annotation nor status.recheckEvery can ask for reconciles more often than this.
SHORTEST_PERIOD = 1.0
INPUT_CHANGED, THROTTLED, TIMER, MOVED_IN = "input changed", "input keeps changing", "timer", "moved in"
# Status can be edited, and these are kept in memory for every resource.
_MOST_CONDITIONS = 100
# Stands for the digest of a status that a run wrote, and that was replaced before it could be read back.
_NEVER_SEEN = "never seen"
# How many edits are kept as their events showed them, and for how long, to save their runs a read.
_MOST_EDITS, _EDIT_SECONDS = 8, 1.0
_BY_A_PERSON = ("new", "edited", "deleted", "asked", "suspension changed")


class Key(NamedTuple):
    watch: Watch
    namespace: str
    name: str

    @property
    def ref(self) -> Ref:
        return Ref(self.watch.scope.api_version, self.watch.scope.kind, self.namespace, self.name)

    def fields(self) -> Obj:
        return {"kind": self.watch.scope.kind, "namespace": self.namespace, "name": self.name}


class _Triggers(NamedTuple):
    """The parts of a resource whose change asks for a run."""

    uid: str
    # Kinds with no generation, such as ConfigMap, count every change.
    generation: int | str
    annotations: str
    deleting: bool
    has_finalizer: bool

    @classmethod
    def of(cls, resource: Obj, watch: Watch) -> "_Triggers":
        meta = resource["metadata"]
        return cls(
            uid_of(resource),
            meta.get("generation") or meta["resourceVersion"],
            digest(meta.get("annotations")) if watch.watch_annotations else "",
            is_deleting(resource),
            watch.finalizer in finalizers_of(resource),
        )

    def since(self, before: "_Triggers") -> Request | None:
        changes = (
            (self.deleting != before.deleting, Request("deleted", urgent=True)),
            (self.annotations != before.annotations, Request("annotated", urgent=True, forced=True)),
            (self.generation != before.generation, Request("edited", urgent=True)),
            (before.has_finalizer and not self.has_finalizer and not self.deleting, Request("finalizer missing")),
        )
        return next((request for changed, request in changes if changed), None)


def period_of(resource: Obj, default: float) -> float:
    """The seconds between periodic reconciles, or 0 for none. A resource's own annotation has a floor."""
    own = annotation(resource, PERIOD_ANNOTATION)
    if own is None:
        return default
    try:
        period = parse_duration(own)
    except ValueError as error:
        named = {key: dig(resource, "metadata", key, default="") for key in ("namespace", "name")}
        fields = {"kind": resource["kind"]} | named | {"error": str(error)}
        log.warning(f"ignoring {PERIOD_ANNOTATION}", extra={"fields": fields})
        return default
    return max(period, SHORTEST_PERIOD) if period > 0 else 0.0


def _status_digest(resource: Obj) -> str:
    """Empty for a status that no role of ours wrote."""
    return digest(resource["status"]) if dig(resource, "status", "outcome") else ""


def _current_conditions(resource: Obj) -> dict[str, bool]:
    """The conditions that are True or False. None while no run keeps them up to date."""
    if dig(resource, "status", "outcome") in ("suspended", "observing"):
        return {}
    known = (each for each in conditions_of(resource)[:_MOST_CONDITIONS] if each.get("status") in ("True", "False"))
    return {str(each.get("type")): each["status"] == "True" for each in known}


@dataclass(slots=True)
class _Known:
    triggers: _Triggers
    # None for a suspended resource that has no Ready, which is no cause for an alert.
    ready: bool | None = False
    conditions: dict[str, bool] = field(default_factory=dict)
    samples: tuple[Sample, ...] = ()
    # A digest of the status that the watches and timers were last set from.
    status_digest: str = ""
    # A digest of the read set that is being watched.
    read_set: str = ""
    # A digest of the read set that last went stale. A failing role may be unable to replace it.
    stale_read_set: str = ""
    failures: int = 0
    running: bool = False
    # What the last event showed, if that came during the run in progress and the run has not taken it.
    latest: Obj | None = None
    # The resourceVersion of a resource that needs its first finalizer, until anything changes.
    new_version: str = ""
    # As they were when it was last found settled.
    followed: _Triggers | None = None
    # It may have come to match the selector by a change of labels, which ansible-operator takes for no event.
    has_moved_in: bool = False
    limiter: RequeueLimiter = field(default_factory=RequeueLimiter)


class Fingerprints(Protocol):
    def __call__(self, watch: Watch) -> str | None: ...


class Tracker:
    def __init__(
        self,
        cluster: Cluster,
        watches: list[Watch],
        queue: WorkQueue[Key],
        *,
        namespaces: list[str],
        period: float,
        fingerprint: Fingerprints,
        notices_moves: bool = False,
    ) -> None:
        """With `notices_moves` it watches past the selectors, to tell a new resource from one that has moved in."""
        self.notices_moves = notices_moves
        self._queue = queue
        self._period = period
        self._fingerprint = fingerprint
        self.on_gone: list[Callable[[Key], None]] = []
        self._lock = threading.RLock()
        self._known: dict[Key, _Known] = {}
        self._edits: dict[Key, tuple[float, Obj]] = {}
        self.engine = Engine(cluster, self._stale, per_namespace=bool(namespaces))
        self._listeners = [
            _Listener(self, cluster, watch, namespace) for watch in watches for namespace in namespaces or [""]
        ]

    def start(self) -> None:
        for listener in self._listeners:
            listener.source.start()

    def stop(self) -> None:
        for listener in self._listeners:
            listener.source.stop()
        self.engine.stop()

    def states(self) -> dict[Scope, State]:
        return {listener.source.scope: listener.source.state for listener in self._listeners}

    def readiness(self) -> dict[Key, bool]:
        with self._lock:
            return {key: known.ready for key, known in self._known.items() if known.ready is not None}

    def conditions(self) -> dict[Key, dict[str, bool]]:
        with self._lock:
            return {key: known.conditions for key, known in self._known.items()}

    def samples(self) -> dict[Key, tuple[Sample, ...]]:
        with self._lock:
            return {key: known.samples for key, known in self._known.items()}

    def is_known(self, key: Key) -> bool:
        return key in self._known

    def note_speed(self, key: Key, *, slow: bool) -> None:
        with self._lock:
            if key in self._known:
                self._queue.note_speed(key, slow=slow)

    def why_unsettled(self, key: Key, resource: Obj) -> str | None:
        return settled.why_unsettled(resource, key.watch.finalizer, self._fingerprint(key.watch))

    def has_stale_read_set(self, key: Key) -> bool:
        known = self._known.get(key)
        return known is not None and bool(known.stale_read_set)

    def is_as_followed(self, key: Key, resource: Obj) -> bool:
        """Whether nothing that asks for a run has changed since the resource was last settled."""
        known = self._known.get(key)
        return known is not None and known.followed == _Triggers.of(resource, key.watch)

    def has_moved_in(self, key: Key) -> bool:
        known = self._known.get(key)
        return known is not None and known.has_moved_in

    def note_woken(self, key: Key) -> None:
        if known := self._known.get(key):
            known.has_moved_in, known.failures = False, 0

    def has_foreign_status(self, key: Key, resource: Obj) -> bool:
        """Whether its status is no longer what the last run left."""
        known = self._known.get(key)
        return known is not None and known.status_digest not in ("", _status_digest(resource))

    def recheck_all(self, reason: str) -> None:
        for key in self.readiness():
            self.requeue(key, reason)

    def requeue(self, key: Key, reason: str) -> None:
        self._queue.add(key, Request(reason))

    @contextmanager
    def running(self, key: Key) -> Iterator[None]:
        """A run's own writes must not requeue it. Any other change meanwhile makes its new read set stale."""
        self.engine.mute(key)
        known = self._known.get(key)
        if known:
            known.running = True
        try:
            yield
        finally:
            with self._lock:
                if known:
                    latest, known.running, known.latest = known.latest, False, None
                    if latest and self._status_was_rewritten(key, known, latest):
                        self._queue.add(key, Request("status changed"))

    def seen_in_run(self, key: Key, version: str | None) -> Obj | None:
        """The running resource, if the last event showed it at this resourceVersion."""
        with self._lock:
            if not (known := self._known.get(key)):
                return None
            latest, known.latest = known.latest, None
        return latest if latest and latest["metadata"]["resourceVersion"] == version else None

    def note_replaced_status(self, key: Key) -> None:
        """Another writer replaced the status before its run had ended, which counts as it would afterwards."""
        with self._lock:
            if known := self._known.get(key):
                known.failures, known.status_digest = 0, _NEVER_SEEN
                self._queue.add(key, Request("status changed"))

    def take_new(self, key: Key) -> Obj | None:
        """The guards for giving a new resource its first finalizer, without reading it. They are given only once."""
        with self._lock:
            if not ((known := self._known.get(key)) and known.new_version):
                return None
            version, known.new_version = known.new_version, ""
            return {"uid": known.triggers.uid, "resourceVersion": version}

    def take_edited(self, key: Key) -> Obj | None:
        """The resource from the event of an edit, if that is recent and has all that the last run wrote."""
        with self._lock:
            seen_at, resource = self._edits.pop(key, (0.0, {}))
            known = self._known.get(key)
            is_whole = known and not known.failures and "" != known.status_digest == _status_digest(resource)
            return resource if is_whole and time.monotonic() - seen_at < _EDIT_SECONDS else None

    def follow(self, key: Key, resource: Obj) -> None:
        """Sets the watches and timers of a resource that has just run well, or has no need to."""
        with self._lock:
            if known := self._known.get(key):
                known.failures, known.followed = 0, _Triggers.of(resource, key.watch)
                self._track(key, known, resource)
                now = time.time()
                if (moment := settled.next_recheck(resource, now, shortest_period=SHORTEST_PERIOD)) is not None:
                    # A time that is past already may stay there, if the role does not rewrite it.
                    seconds = moment - now if moment > now else known.limiter.pause(time.monotonic())
                    self._queue.add_after(key, Request(TIMER, forced=True), seconds)
                if (period := period_of(resource, key.watch.period or self._period)) > 0:
                    self._queue.add_after(key, Request("period"), period)

    def retry(self, key: Key, resource: Obj | None, *, status_is_new: bool, at_least: float = 0.0) -> float:
        """Arranges the next attempt after a failure, and returns the seconds until it."""
        with self._lock:
            known = self._known.get(key)
            if known is None:
                return 0.0
            known.failures += 1
            delay = max(backoff(known.failures), at_least)
            if resource is None:
                # A run may have written a status that was never seen here, and that must not count as another writer's.
                known.status_digest = ""
            else:
                known.status_digest = _status_digest(resource)
                if digest(settled.watched_read_set(resource)) != known.stale_read_set:
                    self._track(key, known, resource)
                asked = settled.deadline_of(resource)
                if asked and (status_is_new or asked > time.time()):
                    waits_for_it = status_is_new and dig(resource, "status", "outcome") == "retry"
                    delay = max(asked - time.time(), 0.05) if waits_for_it else min(delay, max(asked - time.time(), 1))
            self._queue.add_after(key, Request("retry", forced=True), delay)
            return delay

    def forget(self, key: Key) -> None:
        with self._lock:
            if self._known.pop(key, None):
                self.engine.release(key)
                self._queue.forget(key)
                for tell in self.on_gone:
                    tell(key)

    def saw(self, key: Key, resource: Obj, *, listed: bool, was_outside: bool = False) -> None:
        triggers = _Triggers.of(resource, key.watch)
        with self._lock:
            known = self._known.get(key)
            if known and known.triggers.uid != triggers.uid:
                self.forget(key)
                known = None
            self._edits.pop(key, None)
            if known:
                known.new_version, known.latest = "", resource if known.running else None
            if known is None:
                known = self._known[key] = _Known(triggers)
                self._on_first_sight(key, resource, listed, was_outside)
            elif request := triggers.since(known.triggers):
                if not (listed or known.running):
                    self._edits = dict(list(self._edits.items())[1 - _MOST_EDITS :]) | {
                        key: (time.monotonic(), resource)
                    }
                self._queue.add(key, request)
            elif self._status_was_rewritten(key, known, resource):
                # Another host has run it, or someone has edited its status. Or this is a late event of our own.
                self._queue.add(key, Request("status changed"))
            ready = dig(find(resource, "Ready"), "status") == "True"
            known.triggers, known.ready = triggers, ready or (None if find(resource, "Suspended") else False)
            known.conditions, known.samples = _current_conditions(resource), samples_of(resource)

    def forget_others(self, watch: Watch, namespace: str, present: set[Key]) -> None:
        with self._lock:
            for key in [key for key in self._known if key.watch is watch and namespace in ("", key.namespace)]:
                if key not in present:
                    self.forget(key)

    def _on_first_sight(self, key: Key, resource: Obj, listed: bool, was_outside: bool) -> None:
        reason = self.why_unsettled(key, resource)
        if was_outside or (self.notices_moves and key.watch.selector and listed and reason):
            self._known[key].has_moved_in = True
            self._queue.add(key, Request(MOVED_IN))
        elif reason is None:
            self.follow(key, resource)
        elif reason == "retry" and (settled.deadline_of(resource) or 0) > time.time():
            # A restart must not cut short a wait that a rate limit asked for.
            self.retry(key, resource, status_is_new=True)
        else:
            if reason == "new" and not (finalizers_of(resource) or is_observed_only(resource)):
                self._known[key].new_version = resource["metadata"]["resourceVersion"]
            # At start-up, every resource of a role that stores no status looks new.
            urgent = reason in _BY_A_PERSON and not (listed and reason == "new")
            self._queue.add(key, Request(reason, urgent=urgent))

    def _status_was_rewritten(self, key: Key, known: _Known, resource: Obj) -> bool:
        return not known.failures and not known.running and _status_digest(resource) != known.status_digest

    def _track(self, key: Key, known: _Known, resource: Obj) -> None:
        entries, known.status_digest = settled.watched_read_set(resource), _status_digest(resource)
        known.read_set, known.stale_read_set = digest(entries), ""
        self.engine.track(key, entries)

    def _stale(self, owner: Hashable) -> None:
        key = cast(Key, owner)
        with self._lock:
            if known := self._known.get(key):
                known.stale_read_set = known.read_set
                now = time.monotonic()
                pause = known.limiter.pause(now)
                reason = THROTTLED if pause and known.limiter.should_report(now) else INPUT_CHANGED
                self._queue.add_after(key, Request(reason, forced=True), pause)


class _Listener:
    """Passes one kind's resources, in one namespace or all, to the tracker."""

    def __init__(self, tracker: Tracker, cluster: Cluster, watch: Watch, namespace: str) -> None:
        self._tracker, self._watch, self._namespace = tracker, watch, namespace
        scope = watch.scope._replace(namespace=namespace)
        discovery = tracker.engine.discovery
        selector = "" if tracker.notices_moves else watch.selector
        self.source = ListWatch(cluster, scope, self, metadata_only=False, selector=selector, discovery=discovery)
        self._outside: set[Key] = set()

    def listed(self, objects: Iterator[Obj]) -> None:
        present = set()
        for resource in objects:
            if key := self._key(resource):
                present.add(key)
                self._pass_on(key, resource, listed=True)
        self._outside &= present
        self._tracker.forget_others(self._watch, self._namespace, present)

    def changed(self, obj: Obj, *, deleted: bool) -> None:
        if (key := self._key(obj)) and deleted:
            self._outside.discard(key)
            self._tracker.forget(key)
        elif key:
            self._pass_on(key, obj, listed=False)

    def unavailable(self, state: State) -> None:
        if state == State.NOT_SERVED:
            self._tracker.forget_others(self._watch, self._namespace, set())

    def _pass_on(self, key: Key, resource: Obj, *, listed: bool) -> None:
        """One malformed resource must not end the list or the watch that all resources of its kind depend on."""
        if not self._watch.serves(resource):
            self._outside.add(key)
            self._tracker.forget(key)
            return
        try:
            self._tracker.saw(key, resource, listed=listed, was_outside=key in self._outside)
            self._outside.discard(key)
        except Exception as error:
            log.error("cannot read a resource's status", extra={"fields": key.fields()}, exc_info=error)
            self._tracker.requeue(key, "status changed")

    def _key(self, resource: Obj) -> Key | None:
        """None for a cluster-scoped resource while the operator is confined to namespaces."""
        namespace = resource["metadata"].get("namespace", "")
        return Key(self._watch, namespace, resource["metadata"]["name"]) if self._namespace in ("", namespace) else None
