"""The Events about resources and all that they made."""

import queue
import time
from collections.abc import Iterator, Sequence

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import ListWatch, State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.object_events import last_seen
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, uid_of
from watchbill.errors import UserError
from watchbill.inspection import live
from watchbill.inspection.tree import outputs_of

_Identity = tuple[str, str, str, str]
# While following, what the resources have made is looked up at most this often.
_PAUSE_SECONDS = 0.5


def subject_of(event: Obj) -> Ref:
    about = event["involvedObject"]
    return Ref(*(about.get(key, "") for key in ("apiVersion", "kind", "namespace", "name")))


class History:
    """Objects are known by name, so that the Events of one that has been deleted and made again are included."""

    def __init__(self, finder: live.ResourceFinder, words: Sequence[str]) -> None:
        self._finder, self._is_of_all = finder, not words
        self._named = [Ref.of(finder.one(words))] if words else []
        self.spans_namespaces = not self._named[0].namespace if words else finder.all_namespaces
        self._scope = Scope("v1", "Event", "" if self.spans_namespaces else finder.namespace)
        self._subjects: set[_Identity] = {ref.identity for ref in self._named}
        self._shown: set[tuple[str, str]] = set()
        self._arrived: queue.SimpleQueue[Obj | None] = queue.SimpleQueue()

    def so_far(self) -> list[Obj]:
        """Oldest first."""
        return self._news(self._finder.cluster.list(self._scope))

    def follow(self) -> Iterator[list[Obj]]:
        """The Events that have not been returned yet, as they come."""
        watch = ListWatch(self._finder.cluster, self._scope, self, metadata_only=False)
        watch.start()
        try:
            while True:
                batch = [self._arrived.get(), *(self._arrived.get() for _ in range(self._arrived.qsize()))]
                if None in batch:
                    raise UserError(f"you may not watch {self._scope}: leave out --follow")
                yield self._news(list(filter(None, batch)))
                time.sleep(_PAUSE_SECONDS)
        finally:
            watch.stop()

    def listed(self, objects: Iterator[Obj]) -> None:
        for event in objects:
            self._arrived.put(event)

    def changed(self, obj: Obj, *, deleted: bool) -> None:
        if not deleted:
            self._arrived.put(obj)

    def unavailable(self, state: State) -> None:
        self._arrived.put(None)

    def _news(self, events: list[Obj]) -> list[Obj]:
        fresh = {(uid_of(each), each["metadata"]["resourceVersion"]): each for each in events}
        fresh = {key: event for key, event in fresh.items() if key not in self._shown}
        self._shown |= fresh.keys()
        if not all(map(self._is_wanted, fresh.values())):
            self._find_subjects()
        # An Event's time is in whole seconds. Within one, the server's order counts.
        ordered = sorted(fresh, key=lambda key: (last_seen(fresh[key])[:19], len(key[1]), key[1]))
        return [fresh[key] for key in ordered if self._is_wanted(fresh[key])]

    def _is_wanted(self, event: Obj) -> bool:
        ref = subject_of(event)
        return ref.identity in self._subjects or (self._is_of_all and self._is_resource(ref))

    def _is_resource(self, ref: Ref) -> bool:
        return any((kind.group, kind.name) == (ref.group, ref.kind) for kind in self._finder.known_kinds)

    def _find_subjects(self) -> None:
        cluster, visited = self._finder.cluster, set(self._named)
        level = list(filter(None, map(cluster.get, self._named))) if self._named else self._finder.select([])
        while level:
            made = {ref for resource in level for ref in outputs_of(resource, cluster)} - visited
            visited |= made
            self._subjects |= {ref.identity for ref in made}
            # A fleet can make thousands of resources, so they are listed. A listing of all has them already.
            nested = {ref.scope for ref in made if self._named and self._is_resource(ref)}
            level = [obj for scope in nested for obj in cluster.list(scope) if Ref.of(obj) in made]
