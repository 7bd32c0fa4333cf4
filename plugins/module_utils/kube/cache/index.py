"""One kind's objects, indexed so that neither an event nor a check of a group has to go through all the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..objects import dig
from .read_set import Member, ReadEntry

# A namespace and a name.
Place = tuple[str, str]
# A namespace, or none for all, and labels that every member of a group has. The empty key stands for the controller.
Bucket = tuple[str, tuple[tuple[str, str], ...]]
# Whether a bucket has a namespace, and the keys of its labels.
_Shape = tuple[bool, tuple[str, ...]]


def bucket_of(group: ReadEntry) -> Bucket:
    given = dig(group, "selector", "matchLabels")
    labels = {key: str(value) for key, value in given.items()} if isinstance(given, dict) else {}
    labels |= {"": group["controller"]} if "controller" in group else {}
    return group.get("namespace", ""), tuple(sorted(labels.items()))


def _shape_of(bucket: Bucket) -> _Shape:
    return bool(bucket[0]), tuple(key for key, _ in bucket[1])


def _bucket_for(shape: _Shape, place: Place, member: Member) -> Bucket | None:
    labels = (member.labels or {}) | ({"": member.controller_uid} if member.controller_uid else {})
    if not all(key in labels for key in shape[1]):
        return None
    return place[0] if shape[0] else "", tuple((key, labels[key]) for key in shape[1])


class Index:
    def __init__(self) -> None:
        self.objects: dict[Place, Member] = {}
        self._users: Counter[_Shape] = Counter()
        self._buckets: dict[_Shape, dict[Bucket, set[Place]]] = {}

    def use(self, bucket: Bucket) -> None:
        self._users[shape := _shape_of(bucket)] += 1
        if shape not in self._buckets:
            self._build(shape)

    def release(self, bucket: Bucket) -> None:
        self._users[shape := _shape_of(bucket)] -= 1
        if not self._users[shape]:
            del self._users[shape], self._buckets[shape]

    def members(self, bucket: Bucket) -> Iterator[tuple[str, Member]]:
        """Each with its namespace. The bucket must be in use."""
        return ((place[0], self.objects[place]) for place in self._buckets[_shape_of(bucket)].get(bucket, ()))

    def replace_all(self, objects: dict[Place, Member]) -> None:
        self.objects = objects
        for shape in self._users:
            self._build(shape)

    def replace(self, place: Place, after: Member | None) -> set[Bucket]:
        """Returns the buckets that the object was or is in."""
        before, touched = self.objects.pop(place, None), set()
        for shape, buckets in self._buckets.items():
            if before and (bucket := _bucket_for(shape, place, before)):
                touched.add(bucket)
                buckets[bucket].remove(place)
                if not buckets[bucket]:
                    del buckets[bucket]
            if after and (bucket := _bucket_for(shape, place, after)):
                touched.add(bucket)
                buckets.setdefault(bucket, set()).add(place)
        if after:
            self.objects[place] = after
        return touched

    def _build(self, shape: _Shape) -> None:
        buckets = self._buckets[shape] = {}
        for place, member in self.objects.items():
            if bucket := _bucket_for(shape, place, member):
                buckets.setdefault(bucket, set()).add(place)
