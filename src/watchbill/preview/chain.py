"""Previews resources together.

What one resource would make can be read by the others. If it makes another resource, that one is previewed too.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.read_set import ReadEntry
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import OBSERVE_ONLY, SUSPEND, is_suspended
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig, digest
from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Action
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.diffs import comparable
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import (
    Scrubber,
    likely_credentials,
    pass_secrets_on,
    scrubber_for,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from watchbill.inspection.live import read_set_of, reads
from watchbill.kinds import Kind, Kinds
from watchbill.preview import roles
from watchbill.preview.stand_ins.values import StandIns
from watchbill.preview.workers import Worker
from watchbill.validation import schemas

# Resources that read each other's outputs in a cycle may never settle.
_MAX_RUNS = 20
_MAX_NESTING = 10


@dataclass
class Preview:
    resource: Obj
    kind: Kind
    # False when the role is to use `resource` in place of what is stored.
    is_stored: bool = True
    # The resources that make this one, outermost first. The first was given by the user.
    parents: tuple[Ref, ...] = ()
    run: Run = field(default_factory=lambda: Run({}, {}))
    runs: int = 0
    # A digest of the other resources' outputs that its last run could read.
    inputs_digest: str | None = None
    # Credentials that are written into Spinnaker's config, or into a resource that the run makes.
    credentials: list[str] = field(default_factory=list)
    # What its last run was given in place of things that only a cluster has.
    stand_ins: StandIns | None = None

    @property
    def ref(self) -> Ref:
        return Ref.of(self.resource)

    @property
    def read_set(self) -> list[ReadEntry]:
        return list(self.run.snapshot.reads.values())

    def scrubber(self) -> Scrubber:
        self.run.keep_secret(*self.credentials)
        return scrubber_for(self.run)

    def changed_outputs(self) -> list[Obj]:
        """Its outputs that would change, as they would then be."""
        changed = (output for output in self.run.outputs if output.applied and output.action != Action.NONE)
        return [obj for output in changed if (obj := self.run.live(output))]


class Chain:
    def __init__(
        self, worker: Worker, kinds: Kinds, assumed: Sequence[Obj] = (), neighbours: Sequence[Obj] = ()
    ) -> None:
        """`assumed` objects are taken as stored. A neighbour is previewed only if something that it reads changes."""
        self._worker, self._kinds, self._assumed, self._neighbours = worker, kinds, list(assumed), list(neighbours)
        self._previews: dict[Ref, Preview] = {}
        self._outputs: dict[Ref, list[Obj]] = {}
        self._queue: deque[Ref] = deque()

    def preview(self, resources: Iterable[Obj], *, are_stored: bool = True) -> list[Preview]:
        for resource in resources:
            self._add(resource, is_stored=are_stored)
        self._queue_readers(self._assumed)
        self._settle()
        self._share_secrets()
        return list(self._previews.values())

    def _settle(self) -> None:
        while self._queue:
            if preview := self._previews.get(self._queue.popleft()):
                self._advance(preview)

    def _run(self, preview: Preview, assumed: list[Obj]) -> Run:
        resource = _active(preview.resource)
        is_stored = preview.is_stored and resource is preview.resource
        return roles.run(self._worker, preview.kind, resource, assumed, is_stored=is_stored)

    def _add(self, resource: Obj, *, is_stored: bool = True, parents: tuple[Ref, ...] = (), runs: int = 0) -> None:
        if kind := self._kinds.of(resource):
            self._previews[Ref.of(resource)] = Preview(resource, kind, is_stored, parents, runs=runs)
            self._queue.append(Ref.of(resource))

    def _advance(self, preview: Preview) -> None:
        ref = preview.ref
        others = (obj for owner, outputs in self._outputs.items() if owner != ref for obj in outputs)
        upstream = [obj for obj in others if _could_read(ref, obj) and reads(preview.read_set, obj)]
        inputs_digest = digest([comparable(obj) for obj in upstream])
        if inputs_digest == preview.inputs_digest or preview.runs >= _MAX_RUNS:
            return
        assumed = [obj for obj in self._assumed if _could_read(ref, obj) and Ref.of(obj) != ref]
        preview.run = self._run(preview, [*assumed, *upstream])
        preview.inputs_digest, preview.runs = inputs_digest, preview.runs + 1
        preview.credentials = self._credentials_in(preview.run)
        outputs = preview.changed_outputs()
        dropped = self._replace_outputs(ref, outputs)
        # It may have tried to read something that another resource makes.
        self._queue.append(ref)
        for child in outputs:
            if (kind := self._kinds.of(child)) and len(preview.parents) < _MAX_NESTING:
                self._add_child(schemas.defaulted(child, schemas.json_schema(kind)), preview)
        self._queue_readers([*outputs, *dropped])

    def _replace_outputs(self, owner: Ref, outputs: list[Obj]) -> list[Obj]:
        """Forgets what only an earlier run made, at any depth, and returns it."""
        kept = set(map(Ref.of, outputs))
        dropped = [obj for obj in self._outputs.get(owner, []) if Ref.of(obj) not in kept]
        self._outputs[owner] = outputs
        for ref in list(map(Ref.of, dropped)):
            if ref in self._previews and self._previews[ref].parents[-1:] == (owner,):
                del self._previews[ref]
                dropped += self._replace_outputs(ref, [])
        return dropped

    def _add_child(self, child: Obj, parent: Preview) -> None:
        known = self._previews.get(Ref.of(child))
        if Ref.of(child) not in parent.parents and (known is None or comparable(known.resource) != comparable(child)):
            self._add(child, is_stored=False, parents=(*parent.parents, parent.ref), runs=known.runs if known else 0)

    def _queue_readers(self, changed: list[Obj]) -> None:
        self._queue += (ref for ref, each in self._previews.items() if any(reads(each.read_set, o) for o in changed))
        for resource in self._neighbours:
            read_set = read_set_of(resource)
            if Ref.of(resource) not in self._previews and any(reads(read_set, obj) for obj in changed):
                self._add(resource)

    def _credentials_in(self, run: Run) -> list[str]:
        sides = (side for diff in run.diffs for side in (diff["before"], diff["after"]))
        specs = [side.get("spec") for side in sides if dig(side, "apiVersion") and self._kinds.of(side)]
        return list(likely_credentials([run.spec.get("spinnakerConfig"), *specs]))

    def _share_secrets(self) -> None:
        """A value stays secret when it reaches a resource through another one's ConfigMap."""
        previews = self._previews
        for _ in range(_MAX_NESTING):
            before = sum(len(each.run.secrets) for each in previews.values())
            for owner in (each for each in previews.values() if each.run.secrets):
                outputs = self._outputs.get(owner.ref, [])
                for other in previews.values():
                    if owner.ref in other.parents or any(reads(other.read_set, obj) for obj in outputs):
                        pass_secrets_on(owner.run, other.run)
            if before == sum(len(each.run.secrets) for each in previews.values()):
                return


def _could_read(reader: Ref, obj: Obj) -> bool:
    return not reader.namespace or Ref.of(obj).namespace in ("", reader.namespace)


def _active(resource: Obj) -> Obj:
    """A resource that is suspended, or in observe-only mode, is previewed as it will run once that has ended."""
    annotations = dig(resource, "metadata", "annotations", default={})
    if not (OBSERVE_ONLY in annotations or is_suspended(resource)) and "uid" in resource["metadata"]:
        return resource
    # Null also takes an annotation off the stored resource.
    metadata = resource["metadata"] | {"annotations": annotations | dict.fromkeys((OBSERVE_ONLY, SUSPEND))}
    resumed = {"spec": resource["spec"] | {"suspend": False}} if dig(resource, "spec", "suspend") is True else {}
    return resource | resumed | {"metadata": metadata}
