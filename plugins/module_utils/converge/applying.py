"""Applies the objects from users' files, as `kubectl apply --server-side` would, after a dry run of them all."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from ..kube.access import cluster_of
from ..kube.cache import read_set
from ..kube.cache.waiting import until_stale
from ..kube.client import connection
from ..kube.errors import ApiError, Outcome, ReconcileError, Terminal
from ..kube.objects import Obj, Ref, dig, is_deleting, secret_values
from ..kube.plan import Action, Progress
from ..kube.readiness import judging, results
from ..kube.report import masking
from ..kube.report.diffs import comparable
from ..kube.rules import preflight
from ..kube.run import Output
from ..kube.stage import Stage
from . import files
from .kinds import Kinds

# It differs from the field manager of outputs, so that a resource's fields and its user's fields stay apart.
FIELD_MANAGER = "watchbill-converge"
_DEFINITION = "CustomResourceDefinition"

OPTIONS: dict[str, Obj] = {
    "manifests": {"type": "list", "elements": "str", "default": []},
    "namespace": {"type": "str"},
    "watches": {"type": "path"},
    "timeout": {"type": "float", "default": 300},
}


@dataclass
class Change:
    document: files.Document
    ref: Ref
    body: Obj
    live: Obj | None
    # The object as it would be afterwards.
    result: Obj

    @property
    def action(self) -> Action:
        if self.live is None or is_deleting(self.live):
            return Action.CREATE
        # Status can move between the read and the dry run.
        before, after = (comparable(obj) | {"status": None} for obj in (self.live, self.result))
        moved = dig(self.live, "metadata", "resourceVersion") != dig(self.result, "metadata", "resourceVersion")
        has_same_status = moved or self.live.get("status") == self.result.get("status")
        return Action.NONE if before == after and has_same_status else Action.UPDATE


def plan(stage: Stage, kinds: Kinds) -> list[Change]:
    """What applying the files would do, in the order to do it. Raises Terminal with every error."""
    documents = files.read(stage.params["manifests"])
    if not documents:
        raise Terminal("InvalidManifest", f"there is no manifest in {', '.join(stage.params['manifests'])}")
    documents.sort(key=lambda document: preflight.apply_order(Output(document.manifest)))
    namespace = stage.params["namespace"] or connection.default_namespace(stage.run.connection)
    changes: dict[tuple[str, ...], Change] = {}
    errors = []
    for document in documents:
        try:
            change = _dry_run(document, namespace, list(changes.values()), stage, kinds)
        except ReconcileError as error:
            if error.problem.outcome == Outcome.RETRY and not error.problem.slow:
                raise
            errors.append(f"{document.place}: {error}")
            continue
        if (first := changes.setdefault(change.ref.identity, change)) is not change:
            errors.append(f"{document.place}: {change.ref} is also defined at {first.document.place}: keep one")
    if errors:
        raise Terminal("InvalidManifest", "; ".join(errors))
    return list(changes.values())


def apply(changes: list[Change], stage: Stage, kinds: Kinds) -> None:
    deadline = time.time() + stage.params["timeout"]
    for change in changes:
        if change.action == Action.NONE:
            continue
        before = None if change.action == Action.CREATE else change.live
        pair = masking.masked_spec_pair if change.ref in kinds else masking.masked_pair
        stage.add_diff(str(change.ref), *pair(before, change.result))
        if not stage.check_mode:
            try:
                _write(change, stage, deadline)
            except ReconcileError as error:
                raise Terminal("InvalidManifest", f"{change.document.place}: {error}") from error
        stage.changed = True


def _dry_run(document: files.Document, namespace: str, earlier: list[Change], stage: Stage, kinds: Kinds) -> Change:
    manifest, cluster = document.manifest, cluster_of(stage.run)
    coming = _scope_in_files(manifest, earlier)
    if coming and not cluster.resource(str(manifest["apiVersion"]), str(manifest["kind"])):
        if not isinstance(dig(manifest, "metadata", "name"), str):
            raise Terminal(preflight.REASON, "metadata.name is missing")
        body = _in_namespace(manifest, namespace if coming == "Namespaced" else "", stage)
        return Change(document, Ref.of(body), body, None, body)
    body = _checked(manifest, namespace, stage)
    ref = Ref.of(body)
    if ref in kinds:
        body.pop("status", None)
        stage.run.keep_secret(*masking.likely_credentials(body.get("spec")))
    live = cluster.get(ref)
    stage.run.keep_secret(*secret_values(live or {}))
    if live and is_deleting(live):
        return Change(document, ref, body, live, body)
    try:
        return Change(document, ref, body, live, cluster.apply(body, dry_run=True, manager=FIELD_MANAGER))
    except ApiError as error:
        if not any(_is_prerequisite(change, ref, error) for change in earlier if change.action != Action.NONE):
            raise
    return Change(document, ref, body, live, body)


def _scope_in_files(manifest: Obj, earlier: list[Change]) -> str | None:
    """Whether the manifest's kind is Namespaced or Cluster, if a CRD in the files defines it."""
    for spec in (change.body["spec"] for change in earlier if change.ref.kind == _DEFINITION):
        versions = [f"{spec['group']}/{version['name']}" for version in spec["versions"]]
        if manifest["kind"] == spec["names"]["kind"] and manifest["apiVersion"] in versions:
            return str(spec["scope"])
    return None


def _is_prerequisite(change: Change, ref: Ref, error: ApiError) -> bool:
    """Whether the server refused only because an earlier change has not been made yet."""
    if change.ref.kind == _DEFINITION:
        return (change.body["spec"]["group"], change.body["spec"]["names"]["kind"]) == (ref.group, ref.kind)
    if change.ref.kind == "Namespace":
        return change.action == Action.CREATE and change.ref.name == ref.namespace and error.code in (403, 404)
    kind, name = re.escape(change.ref.kind.lower()), re.escape(change.ref.name)
    return bool(re.search(rf'\b{kind}(e?s)?(\.[\w.]+)? "{name}" not found', error.detail))


def _checked(manifest: Obj, namespace: str, stage: Stage) -> Obj:
    resource = cluster_of(stage.run).resource(str(manifest["apiVersion"]), str(manifest["kind"]))
    stage.run.plan.outputs = []
    stage.run.start_batch(
        [Output(_in_namespace(manifest, namespace if resource and resource.namespaced else "", stage))]
    )
    preflight.check_batch(stage.run, stage.reader)
    output = stage.run.outputs.pop()
    if output.problem:
        raise ReconcileError(output.problem)
    return output.manifest


def _in_namespace(manifest: Obj, namespace: str, stage: Stage) -> Obj:
    """Puts a manifest that names no namespace into `namespace`, which is empty for a cluster-scoped kind."""
    metadata, chosen = manifest.get("metadata"), stage.params["namespace"]
    if not namespace or not isinstance(metadata, dict):
        return manifest
    own = metadata.get("namespace") or namespace
    if chosen and own != chosen:
        raise Terminal(preflight.REASON, f"it is in the namespace {own}, and only {chosen} is being converged")
    return manifest | {"metadata": metadata | {"namespace": own}}


def _write(change: Change, stage: Stage, deadline: float) -> None:
    if change.live and is_deleting(change.live):
        _wait(change.ref, lambda obj: not (obj and is_deleting(obj)), "is still being deleted", stage, deadline)
    if cluster_of(stage.run).resource(change.ref.api_version, change.ref.kind) is None:
        # Discovery can be a moment behind a CRD that is established.
        until_stale(cluster_of(stage.run), [read_set.unserved_entry(change.ref.scope)], deadline)
    body = _checked(change.body, change.ref.namespace, stage)
    cluster_of(stage.run).apply(body, manager=FIELD_MANAGER)
    if change.ref.kind == _DEFINITION:
        _wait(change.ref, _is_established, "is not established", stage, deadline)


def _is_established(definition: Obj | None) -> bool:
    judged = judging.judge(definition) if definition else results.failed("it has been deleted")
    if judged.progress == Progress.FAILED:
        raise Terminal("OutputFailed", judged.message)
    return judged.progress == Progress.READY


def _wait(ref: Ref, holds: Callable[[Obj | None], bool], otherwise: str, stage: Stage, deadline: float) -> None:
    while not holds(obj := cluster_of(stage.run).get(ref)):
        if not until_stale(cluster_of(stage.run), [read_set.object_entry(ref, obj)], deadline):
            raise Terminal("Timeout", f"{ref} {otherwise} after {stage.params['timeout']:g} s")
