"""Whether a template has caused an object to exist: as its output, through owners, or through another template."""

from __future__ import annotations

from ..kube.errors import ReconcileError
from ..kube.ledger import origin
from ..kube.names import MEMBER
from ..kube.objects import Obj, Ref, annotation, controller_of, dig, uid_of
from ..kube.reader import Reader


class Lineage:
    def __init__(self, template: Obj, reader: Reader) -> None:
        self._uid, self._home = uid_of(template), dig(template, "metadata", "namespace", default="")
        self._template, self._reader = template, reader
        self._read_before: dict[Ref, Obj | None] = {}

    def leads_to_template(self, obj: Obj) -> bool:
        """An object is caused by its controller, and a fleet's output by its member too."""
        seen, pending = set[str](), [obj] if self._uid else []
        while pending:
            current = pending.pop()
            # A backup brings an output back without its controller.
            if origin.mark_on(current) == origin.mark(self._template, Ref.of(current)) and not controller_of(current):
                return True
            if (named := controller_of(current)) is None or uid_of(current) in seen:
                continue
            if named["uid"] == self._uid:
                return True
            seen.add(uid_of(current))
            controller = self._read(named, Ref.of(current).namespace, named["name"])
            namespace, _, name = (annotation(current, MEMBER) or "").rpartition("/")
            kind = dig(controller, "spec", "forEach")
            member = self._read(kind, namespace, name) if name and isinstance(kind, dict) else None
            pending += filter(None, [controller, member])
        return False

    def _read(self, kind: Obj, namespace: str, name: str) -> Obj | None:
        ref = Ref(str(kind.get("apiVersion")), str(kind.get("kind")), namespace, name)
        if ref not in self._read_before and self._home in ("", namespace or self._home):
            self._read_before[ref] = self._fetch(ref)
        return self._read_before.get(ref)

    def _fetch(self, ref: Ref) -> Obj | None:
        """As the operator, since nothing comes of it but a yes or a no. The trail ends at what that may not read."""
        source = self._reader.acting_as(None).unwatched("what has caused an object to exist does not change")
        try:
            found = source.get(ref)
        except ReconcileError as error:
            if error.problem.reason == "ApiError":
                raise
            return None
        kept = ("apiVersion", "kind", "metadata")
        return found and {key: found[key] for key in kept} | {"spec": {"forEach": dig(found, "spec", "forEach")}}
