"""Runs the resources in a user's files with no cluster."""

import json
from collections.abc import Sequence
from dataclasses import replace

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.read_set import ABSENT
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import RELEASE_FILE, as_stored
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from watchbill.inspection import graph
from watchbill.kinds import Kinds
from watchbill.preview import findings, workers
from watchbill.preview.chain import Chain, Preview
from watchbill.preview.stand_ins import bundles, objects, templates
from watchbill.preview.stand_ins.values import StandIns, is_stand_in
from watchbill.validation import schemas
from watchbill.validation.documents import Finding, Input
from watchbill.validation.releases import Release

# A run stops at an entry's first missing object, so it is repeated after each round of stand-ins.
_MAX_ROUNDS = 30


def preview(given: Input, worker: workers.Worker, release: Release) -> tuple[list[Preview], list[Finding]]:
    """Every finding, those of reading the files included, in the order of the files."""
    resources = {written.ref: written.manifest for written in given.resources}
    crds = [kind.crd for kind in given.kinds.added if kind.schema]
    stored = [*crds, *(written.manifest for written in given.objects.values())]
    previews: list[Preview] = []
    if resources:
        (worker.directory / RELEASE_FILE).write_text(json.dumps(release.fields()))
        (worker.directory / workers.OBJECTS_FILE).write_text(json.dumps([as_stored(obj) for obj in stored]))
        previews = _OfflineChain(worker, given.kinds, stored).preview(resources.values())
    for each in previews:
        # Kept as secrets, stand-ins would be masked wherever they appear, and nobody could recognise them.
        each.run.secrets = [value for value in each.run.secrets if not is_stand_in(value)]
        each.credentials = [value for value in each.credentials if not is_stand_in(value)]
    return previews, findings.collect(given, previews, release)


class _OfflineChain(Chain):
    """Once the resources have made all that they can, runs the incomplete ones again with stand-ins."""

    def __init__(self, worker: workers.Worker, kinds: Kinds, stored: Sequence[Obj]) -> None:
        super().__init__(worker, kinds)
        self._stored = {Ref.of(obj): as_stored(obj) for obj in stored}
        self._uses_stand_ins = False
        self._last_runs: dict[Ref, tuple[tuple[Obj, list[Obj]], Run]] = {}

    def _settle(self) -> None:
        super()._settle()
        self._uses_stand_ins = True
        for each in self._previews.values():
            if not _is_complete(each.run):
                each.inputs_digest = None
                self._queue.append(each.ref)
        super()._settle()

    def _run(self, preview: Preview, assumed: list[Obj]) -> Run:
        run = self._run_as_written(preview, assumed)
        if _is_complete(run) or not (self._uses_stand_ins and preview.kind.is_packaged):
            preview.stand_ins = None
            return run
        stand_ins = preview.stand_ins = self._stand_ins_for(preview, run, assumed)
        rewritten = replace(preview, resource=stand_ins.resource, is_stored=False)
        if stand_ins.assumed or stand_ins.resource != preview.resource:
            run = super()._run(rewritten, [*assumed, *stand_ins.assumed])
        for _ in range(_MAX_ROUNDS):
            if not _add_missing_objects(stand_ins, run):
                break
            run = super()._run(rewritten, [*assumed, *stand_ins.assumed])
        # All that is rendered from a Secret is masked. A stand-in for one is no secret, and must stay visible.
        replaced = set(map(Ref.of, stand_ins.objects))
        for entry in run.snapshot.reads.values():
            if Ref.from_fields(entry) in replaced:
                entry["version"] = ABSENT
        return run

    def _run_as_written(self, preview: Preview, assumed: list[Obj]) -> Run:
        """It shows what is missing. It is not repeated when stand-ins are turned on and nothing else has changed."""
        inputs, run = self._last_runs.get(preview.ref, (None, preview.run))
        if inputs != (preview.resource, assumed):
            run = super()._run(preview, assumed)
            self._last_runs[preview.ref] = ((preview.resource, assumed), run)
        return run

    def _stand_ins_for(self, preview: Preview, run: Run, assumed: list[Obj]) -> StandIns:
        stand_ins = StandIns.for_resource(preview.resource)
        known = self._stored | {Ref.of(obj): obj for obj in assumed}
        if "spec" not in preview.resource or not schemas.is_well_formed(preview.resource, preview.kind):
            return stand_ins
        if graph.is_bundle(preview.resource):
            bundles.Rewriter(stand_ins, known, run).add_stand_ins()
        elif preview.kind.name.endswith("ObjectTemplate"):
            try:
                templates.add(stand_ins, known)
            except ValueError:
                return StandIns.for_resource(preview.resource)  # A selector is malformed, which the role reports.
        return stand_ins


def _is_complete(run: Run) -> bool:
    return not (run.all_problems or run.is_waiting)


def _add_missing_objects(stand_ins: StandIns, run: Run) -> bool:
    """Whether there were any."""
    users = [run.resource, *run.snapshot.all_current()]
    missing = dict(objects.missing_in(run))
    for ref, problem in missing.items():
        stand_ins.objects.append(objects.stand_in(ref, users))
        field = findings.field_of(run.resource, problem.field, problem.subject)
        stand_ins.unknowns.append((field, f"{ref.kind} {ref.name} is not in the files"))
    return bool(missing)
