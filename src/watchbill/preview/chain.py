"""Previews resources together: what one would make is there for the others to read, and is run if it is a resource."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.read_set import ReadEntry
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import OBSERVE_ONLY
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig, digest
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.diffs import comparable
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import (
    Scrubber,
    likely_credentials,
    scrubber_for,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Action, Run
from watchbill import kinds
from watchbill.inspection.live import reads
from watchbill.preview.roles import Roles
from watchbill.validation import schemas

# Resources that feed each other in a ring may never settle.
_MOST_RUNS = 20
_MOST_GENERATIONS = 10


@dataclass
class Preview:
    resource: Obj
    # False when the roles are to take `resource` in the place of what is stored.
    is_stored: bool = True
    # The resources that lead to this one, the first of them given by the user.
    makers: tuple[Ref, ...] = ()
    run: Run = field(default_factory=lambda: Run({}, {}))
    runs: int = 0
    # A digest of what its last run was given.
    given: str | None = None

    @property
    def ref(self) -> Ref:
        return Ref.of(self.resource)

    @property
    def record(self) -> list[ReadEntry]:
        return list(self.run.reads.values())

    def scrubber(self) -> Scrubber:
        """Also masks credentials that are written into Spinnaker's config, or into a resource that the run makes."""
        run = self.run
        run.keep_secret(*likely_credentials(run.spec.get("spinnakerConfig")))
        for diff in run.diffs:
            for side in (diff["before"], diff["after"]):
                if dig(side, "apiVersion") and kinds.of(side):
                    run.keep_secret(*likely_credentials(side.get("spec")))
        return scrubber_for(run)

    def made(self) -> list[Obj]:
        """Its outputs that would change, as they would then be."""
        changed = (output for output in self.run.outputs if output.applied and output.action != Action.NONE)
        return [obj for output in changed if (obj := self.run.live(output))]


class Chain:
    def __init__(self, roles: Roles, assumed: Sequence[Obj] = (), bystanders: Sequence[Obj] = ()) -> None:
        """`assumed` objects are taken as stored. A bystander is previewed only if something that it reads changes."""
        self._roles, self._assumed, self._bystanders = roles, list(assumed), list(bystanders)
        self._previews: dict[Ref, Preview] = {}
        self._made: dict[Ref, list[Obj]] = {}
        self._queue: deque[Ref] = deque()

    def preview(self, first: Iterable[Preview]) -> list[Preview]:
        for preview in first:
            self._enrol(preview)
        self._wake_readers(self._assumed)
        while self._queue:
            self._advance(self._previews[self._queue.popleft()])
        self._share_secrets()
        return list(self._previews.values())

    def _enrol(self, preview: Preview) -> None:
        self._previews[preview.ref] = preview
        self._queue.append(preview.ref)

    def _advance(self, preview: Preview) -> None:
        ref = preview.ref
        others = (obj for maker, made in self._made.items() if maker != ref for obj in made)
        upstream = [obj for obj in others if _could_read(ref, obj) and reads(preview.record, obj)]
        given = digest([comparable(obj) for obj in upstream])
        if given == preview.given or preview.runs >= _MOST_RUNS:
            return
        assumed = [obj for obj in self._assumed if _could_read(ref, obj) and Ref.of(obj) != ref]
        resource = _unobserved(preview.resource)
        is_stored = preview.is_stored and resource is preview.resource
        preview.run = self._roles.play(resource, [*assumed, *upstream], is_stored=is_stored)
        preview.given, preview.runs = given, preview.runs + 1
        made = self._made[ref] = preview.made()
        # It may have asked for something that another has made.
        self._queue.append(ref)
        for child in made:
            if (kind := kinds.of(child)) and len(preview.makers) < _MOST_GENERATIONS:
                self._enrol_child(schemas.defaulted(child, schemas.json_schema(kind)), preview)
        self._wake_readers(made)

    def _enrol_child(self, child: Obj, maker: Preview) -> None:
        known = self._previews.get(Ref.of(child))
        if Ref.of(child) not in maker.makers and (known is None or comparable(known.resource) != comparable(child)):
            self._enrol(Preview(child, False, (*maker.makers, maker.ref), runs=known.runs if known else 0))

    def _wake_readers(self, changed: list[Obj]) -> None:
        self._queue += (ref for ref, each in self._previews.items() if any(reads(each.record, obj) for obj in changed))
        for resource in self._bystanders:
            record = dig(resource, "status", "observed", default=[])
            if Ref.of(resource) not in self._previews and any(reads(record, obj) for obj in changed):
                self._enrol(Preview(resource))

    def _share_secrets(self) -> None:
        """A value stays secret when it reaches a resource through another one's ConfigMap."""
        previews = self._previews
        for _ in range(_MOST_GENERATIONS):
            before = sum(len(each.run.secrets) for each in previews.values())
            for maker in (each for each in previews.values() if each.run.secrets):
                made = self._made.get(maker.ref, [])
                for other in previews.values():
                    if maker.ref in other.makers or any(reads(other.record, obj) for obj in made):
                        other.run.keep_secret(*maker.run.secrets)
            if before == sum(len(each.run.secrets) for each in previews.values()):
                return


def _could_read(reader: Ref, obj: Obj) -> bool:
    return not reader.namespace or Ref.of(obj).namespace in ("", reader.namespace)


def _unobserved(resource: Obj) -> Obj:
    """A resource that is only observed is previewed as it will run once that ends."""
    annotations = dig(resource, "metadata", "annotations", default={})
    if OBSERVE_ONLY not in annotations and "uid" in resource["metadata"]:
        return resource
    return resource | {"metadata": resource["metadata"] | {"annotations": annotations | {OBSERVE_ONLY: "false"}}}
