"""When an entry's object is ready: the entry's own tests, then Smith's rules for its kinds, then the shared ones."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Protocol

from ..kube.conditions import find, find_or_empty
from ..kube.errors import Retry, Terminal
from ..kube.formats import jsonpath
from ..kube.objects import Obj, annotation, dig, is_deleting, parse_time
from ..kube.run import Progress, Readiness
from ..kube.sync import readiness as shared
from ..kube.sync.readiness import READY, explain, failed, in_progress, is_behind, is_true
from . import catalog
from .entries import Entry, Target
from .names import BINDING, DEPLOYMENT, INSTANCE, READY_PATH, READY_VALUE
from .shapes import kind_of, maps_at, text_at

AUTOSCALER_GRACE = 300.0
_TESTS = ("failedWhen", "readyWhen")
_INSTANCE_AT_WORK = (
    "Provisioning",
    "UpdatingInstance",
    "Deprovisioning",
    "ProvisionRequestInFlight",
    "UpdateInstanceRequestInFlight",
    "DeprovisionRequestInFlight",
    "StartingInstanceOrphanMitigation",
)
_BEHIND = in_progress("its controller has not seen the latest change yet")


class Surroundings(Protocol):
    """What a rule may ask about, besides the object."""

    now: float

    def read(self, target: Target) -> Obj | None: ...
    def definition_of(self, obj: Obj) -> Obj | None: ...
    def storage_class(self, name: str) -> Obj | None: ...
    def recheck_by(self, moment: float) -> None: ...


def check_tests(entry: Entry) -> None:
    for field in _TESTS:
        if expression := text_at(entry.fields, field):
            from . import cel

            cel.compiled(field, expression)


def judge(obj: Obj, entry: Entry, around: Surroundings) -> Readiness:
    """Raises Retry for a failure that may pass, and Terminal for a rule that cannot be applied."""
    if is_deleting(obj):
        return in_progress("it is being deleted")
    if not any(text_at(entry.fields, field) for field in _TESTS):
        return _by_kind(obj, around)
    if is_behind(obj) or _is_stale(obj, "Ready"):
        return _BEHIND
    if (expression := text_at(entry.fields, "failedWhen")) and not _unmet("failedWhen", expression, obj):
        return failed(f"failedWhen is true: {expression}")
    if not (expression := text_at(entry.fields, "readyWhen")):
        return _by_kind(obj, around)
    if not (unmet := _unmet("readyWhen", expression, obj)):
        return READY
    usual = shared.judge(obj)
    return usual if usual.progress == Progress.FAILED else in_progress(unmet)


def _unmet(field: str, expression: str, obj: Obj) -> str | None:
    from . import cel

    try:
        return None if cel.holds(field, expression, obj) else f"{field} is false: {expression}"
    except cel.Undecided as reason:
        return f"{field} cannot be decided, as {reason}: {expression}"


def _by_kind(obj: Obj, around: Surroundings) -> Readiness:
    return _RULES.get(kind_of(obj), _by_definition)(obj, around)


def _is_stale(obj: Obj, condition_type: str) -> bool:
    observed = dig(find(obj, condition_type), "observedGeneration")
    return isinstance(observed, int) and observed < dig(obj, "metadata", "generation", default=observed)


def _exists(_obj: Obj, _around: Surroundings) -> Readiness:
    return READY


def _deployment(obj: Obj, _around: Surroundings) -> Readiness:
    observed, total, updated, available = (
        dig(obj, "status", field, default=0)
        for field in ("observedGeneration", "replicas", "updatedReplicas", "availableReplicas")
    )
    wanted = dig(obj, "spec", "replicas", default=1)
    if dig(obj, "metadata", "generation", default=0) > observed:
        return _BEHIND
    if dig(find(obj, "Progressing"), "reason") == "ProgressDeadlineExceeded":
        return failed(explain(obj, "Progressing"))
    if updated < wanted:
        return in_progress(f"{updated} of {wanted} replicas are up to date")
    if total > updated:
        return in_progress(f"{total - updated} of {total} replicas are old and have yet to stop")
    return in_progress(f"{available} of {updated} replicas are available") if available < updated else READY


def _autoscaler(obj: Obj, around: Surroundings) -> Readiness:
    if is_behind(obj):
        return _BEHIND
    # autoscaling/v1 has no field for conditions.
    if encoded := annotation(obj, "autoscaling.alpha.kubernetes.io/conditions"):
        obj = obj | {"status": {"conditions": json.loads(encoded)}}
    able, active = (find_or_empty(obj, name) for name in ("AbleToScale", "ScalingActive"))
    if able.get("status") == "False":
        raise _passing_failure(obj, "AbleToScale")
    if active.get("status") == "False" and (since := active.get("lastTransitionTime")):
        deadline = parse_time(since) + AUTOSCALER_GRACE
        if around.now >= deadline:
            raise _passing_failure(obj, "ScalingActive")
        around.recheck_by(deadline)
    unmet = next((name for name in ("AbleToScale", "ScalingActive") if not is_true(obj, name)), None)
    return in_progress(explain(obj, unmet)) if unmet else READY


def _passing_failure(obj: Obj, condition_type: str) -> Retry:
    return Retry("OutputFailed", explain(obj, condition_type), slow=True)


def _catalog_object(obj: Obj, around: Surroundings) -> Readiness:
    ready = find(obj, "Ready")
    if is_behind(obj):
        return _BEHIND
    if is_true(obj, "Failed"):
        return failed(explain(obj, "Failed"))
    if ready is None:
        return in_progress("Service Catalog has not reported on it yet")
    if ready.get("status") == "True":
        if kind_of(obj) == BINDING:
            catalog.secret_of(obj, around.read)
        return READY
    if ready.get("status") != "False":
        return failed(explain(obj, "Ready"))
    if kind_of(obj) == INSTANCE and ready.get("reason") not in _INSTANCE_AT_WORK:
        raise _passing_failure(obj, "Ready")
    return in_progress(explain(obj, "Ready"))


def _claim(obj: Obj, around: Surroundings) -> Readiness:
    """A claim that binds only once a pod uses it cannot be waited for by that pod's workload."""
    usual, class_name = shared.judge(obj), text_at(obj, "spec", "storageClassName")
    if usual.progress != Progress.IN_PROGRESS or not class_name:
        return usual
    return READY if dig(around.storage_class(class_name), "volumeBindingMode") == "WaitForFirstConsumer" else usual


def _by_definition(obj: Obj, around: Surroundings) -> Readiness:
    definition = around.definition_of(obj)
    if definition is None:
        return shared.judge(obj)
    if is_behind(obj) or _is_stale(obj, "Ready"):
        return _BEHIND
    for name in ("Failed", "Stalled"):
        if is_true(obj, name) and not _is_stale(obj, name):
            return failed(explain(obj, name))
    path, wanted = annotation(definition, READY_PATH), annotation(definition, READY_VALUE)
    if path and wanted:
        try:
            found = jsonpath.render(path, obj)
        except jsonpath.JsonPathError as error:
            message = f"the annotation {READY_PATH} of {Target.of(definition)} cannot be used: {error}"
            raise Terminal("InvalidDefinition", message) from None
        return READY if found == wanted else in_progress(f'{path} is "{found}", not "{wanted}"')
    if find(obj, "Ready") is None and _promises_ready(definition):
        return in_progress("it has no Ready condition yet")
    return shared.judge(obj)


def _promises_ready(definition: Obj) -> bool:
    """Whether `kubectl get` shows a Ready condition for the kind. A new object has none until it is first seen."""
    return any(
        text_at(column, "jsonPath")
        .replace("'", '"')
        .replace(" ", "")
        .startswith('.status.conditions[?(@.type=="Ready"')
        for version in maps_at(definition, "spec", "versions")
        for column in maps_at(version, "additionalPrinterColumns")
    )


_RULES: dict[tuple[str, str], Callable[[Obj, Surroundings], Readiness]] = {
    ("", "PersistentVolumeClaim"): _claim,
    ("", "Service"): _exists,
    ("autoscaling", "HorizontalPodAutoscaler"): _autoscaler,
    ("networking.k8s.io", "Ingress"): _exists,
    ("policy", "PodDisruptionBudget"): _exists,
    DEPLOYMENT: _deployment,
    INSTANCE: _catalog_object,
    BINDING: _catalog_object,
}
