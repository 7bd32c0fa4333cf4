"""Previews resources against a cluster, as they and their sources would be once the files were applied."""

import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import as_stored
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import FIELD_MANAGER
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    Ref,
    annotation,
    dig,
    secret_values,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.diffs import LAST_APPLIED, comparable
from watchbill.errors import UserError
from watchbill.inspection import operators
from watchbill.inspection.live import ResourceFinder
from watchbill.preview import workers
from watchbill.preview.chain import Chain, Preview
from watchbill.target import role_environment
from watchbill.validation.documents import Input


def _worker_for(cluster: Cluster) -> AbstractContextManager[workers.Worker]:
    """The user's own environment overrides the operator's settings."""
    return workers.started(operators.settings(cluster) | role_environment(cluster))


def of_stored(resources: Sequence[Obj], finder: ResourceFinder) -> list[Preview]:
    if not resources:
        return []
    with _worker_for(finder.cluster) as worker:
        return Chain(worker, finder.kinds).preview(resources)


def of_files(given: Input, finder: ResourceFinder) -> list[Preview]:
    """The files' own resources, and those in the cluster that read something that the files change."""
    cluster = finder.cluster
    for kind in filter(None, (given.kinds.of(written.manifest) for written in given.resources)):
        if cluster.resource(kind.api_version, kind.name) is None:
            advice = "run `watchbill install --crds-only`" if kind.is_packaged else "apply its CRD"
            raise UserError(f"the cluster does not serve {kind.name}: {advice} first")
    with _worker_for(cluster) as worker:
        assumed, replaced_secrets = [], []
        for ref, written in given.objects.items():
            if cluster.resource(ref.api_version, ref.kind):
                live = cluster.get(ref)
                if given.kinds.of(written.manifest):
                    # The file has all of a resource's spec, whoever owns its fields now.
                    applied = (live or as_stored(written.manifest)) | {"spec": written.manifest.get("spec", {})}
                else:
                    applied = _as_applied(written.manifest, live, cluster)
                if live is None or comparable(applied) != comparable(live):
                    assumed.append(applied)
                    replaced_secrets += secret_values(live or {})
        namespaces = {Ref.of(obj).namespace for obj in assumed}
        readers = {Ref.of(each): each for name in sorted(namespaces) for each in finder.possible_readers(name)[0]}
        chain = Chain(worker, given.kinds, assumed, list(readers.values()))
        previews = chain.preview((written.manifest for written in given.resources), are_stored=False)
    for preview in previews:
        # An output may still hold the value that a Secret had.
        preview.run.keep_secret(*replaced_secrets)
    return previews


def _as_applied(manifest: Obj, live: Obj | None, cluster: Cluster) -> Obj:
    try:
        applied = cluster.apply(manifest, dry_run=True, manager=_manager(live))
    except ApiError:
        # Its namespace may not exist yet, or the user may only read. Only the server's defaults are then missing.
        return as_stored(manifest) | ({"metadata": live["metadata"] | manifest["metadata"]} if live else {})
    try:
        previous = json.loads(annotation(live, LAST_APPLIED) or "{}")
    except ValueError:
        return applied
    if isinstance(dig(previous, "stringData"), dict):
        previous["data"] = dig(previous, "data", default={}) | previous.pop("stringData")
    kept: Obj = _without_dropped(applied, previous, manifest)
    return kept


def _manager(live: Obj | None) -> str:
    """The field manager that applied it before. A dry run as any other would keep fields that the file has dropped."""
    entries = dig(live, "metadata", "managedFields", default=[])
    theirs = [each for each in entries if each["operation"] == "Apply" and each["manager"] != FIELD_MANAGER]
    return str(max(theirs, key=lambda each: len(str(each.get("fieldsV1"))))["manager"]) if theirs else "kubectl"


def _without_dropped(value: Any, previous: Any, wanted: Any) -> Any:
    """Removes the fields that `kubectl apply` would: those that it applied last time and that are no longer wanted."""
    if not (isinstance(value, dict) and isinstance(previous, dict)):
        return value
    wanted = wanted if isinstance(wanted, dict) else {}
    return {
        key: _without_dropped(item, previous.get(key), wanted.get(key))
        for key, item in value.items()
        if key in wanted or key not in previous or isinstance(item, dict)
    }
