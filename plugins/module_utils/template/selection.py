"""Where a source or `forEach` looks for objects: one namespace, those that `namespaceSelector` matches, or none."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

from ..kube.cache import read_set
from ..kube.errors import NotServed
from ..kube.objects import Obj, Ref, Scope, dig, is_controlled_by
from ..kube.reader import OutOfScope, Reader
from .lineage import Lineage

NAMESPACES = Scope("v1", "Namespace")


class Selection:
    """Made from a source's or `forEach`'s fields. Raises NotServed or OutOfScope, and reads no object yet."""

    def __init__(self, fields: Obj, template: Obj, reader: Reader) -> None:
        self._fields, self._template, self._reader = fields, template, reader
        self._lineage = Lineage(template, reader)
        self.scope = self._locate()
        # With reportStatus, the version of each object that the last list returned. The read set has their digest.
        self.versions_seen: dict[str, str] = {}

    @property
    def spans_namespaces(self) -> bool:
        return "namespaceSelector" in self._fields

    @property
    def entry(self) -> read_set.ReadEntry:
        """The read set's entry for the objects that a selector matches, without a version."""
        return read_set.unfinished_entry(self.scope, self._fields.get("selector"), self._chosen)

    def objects(
        self,
        *,
        used: read_set.Fields | None = None,
        metadata_only: bool = False,
        is_known: Callable[[Obj], bool] | None = None,
    ) -> Iterator[Obj]:
        """One at a time, in no order. Raises ValueError for a malformed selector.

        `used` has the only fields that matter. `is_known` tells the objects that an earlier run selected, whose lineage
        need not be followed again.
        """
        reader, selector = self._reader, self._fields.get("selector")
        if "name" in self._fields:
            namespaces = sorted(self._namespaces) if self.spans_namespaces else [self.scope.namespace]
            refs = (self.scope._replace(namespace=namespace).named(self._fields["name"]) for namespace in namespaces)
            yield from filter(None, (reader.read_once(ref, used) for ref in refs))
            return
        self.versions_seen = {}
        for obj in reader.scan(self.scope, selector, namespaces=self._chosen, fields=used, metadata_only=metadata_only):
            if self._fields.get("reportStatus"):
                self.versions_seen[Ref.of(obj).full_name] = read_set.version_of(obj)
            # A template that selected what it causes to exist would make more of that on every run.
            is_checked = is_known and is_known(obj) and not is_controlled_by(obj, self._template)
            if is_checked or not self._lineage.leads_to_template(obj):
                self._reader.use_as_source(obj)
                yield obj

    @property
    def _chosen(self) -> set[str] | None:
        """None stands for all namespaces."""
        return self._namespaces if self._fields.get("namespaceSelector") else None

    @cached_property
    def _namespaces(self) -> set[str]:
        found = self._reader.scan(NAMESPACES, self._fields["namespaceSelector"], fields=[["metadata", "name"]])
        return {obj["metadata"]["name"] for obj in found}

    def _locate(self) -> Scope:
        api_version, kind, namespace = self._fields["apiVersion"], self._fields["kind"], self._fields.get("namespace")
        is_confined = bool(dig(self._template, "metadata", "namespace"))
        resource = self._reader.resource(api_version, kind)
        if resource is None:
            raise NotServed(Scope(api_version, kind))
        if not self.spans_namespaces:
            if resource.namespaced and not namespace and not is_confined:
                raise OutOfScope(f"{kind} is namespaced, so it needs a namespace or a namespaceSelector", kind)
            return self._reader.locate(api_version, kind, namespace)
        if is_confined:
            raise OutOfScope("namespaceSelector reaches other namespaces, so only a ClusterObjectTemplate may use it")
        if namespace:
            raise OutOfScope("it has both namespace and namespaceSelector: remove one")
        if not resource.namespaced and self._fields["namespaceSelector"]:
            raise OutOfScope(f"{kind} is cluster-scoped, so namespaceSelector would have no effect: use selector")
        return Scope(api_version, kind)
