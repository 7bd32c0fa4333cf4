"""Kubernetes' own kinds that run no pods."""

from __future__ import annotations

import json

from ..conditions import find_or_empty
from ..objects import Obj, annotation, dig, parse_time
from ..plan import Readiness
from .lookups import Lookups
from .results import READY, RetriableFailure, explain, failed, in_progress, is_false, is_true

# The first metrics of new pods take a few minutes to arrive.
AUTOSCALER_GRACE_SECONDS = 300.0


def claim(obj: Obj, lookups: Lookups) -> Readiness:
    phase = dig(obj, "status", "phase", default="Pending")
    if phase == "Lost":
        return failed("its volume is lost")
    if phase == "Bound" or _waits_for_a_pod(obj, lookups):
        return READY
    return in_progress("it is not bound to a volume yet")


def _waits_for_a_pod(obj: Obj, lookups: Lookups) -> bool:
    """Such a claim binds only once a pod uses it, so that pod's workload must not wait for it."""
    class_name = dig(obj, "spec", "storageClassName")
    # A claim that names its volume binds at once, whatever its class.
    if not class_name or dig(obj, "spec", "volumeName"):
        return False
    return bool(dig(lookups.storage_class(class_name), "volumeBindingMode") == "WaitForFirstConsumer")


def autoscaler(obj: Obj, lookups: Lookups) -> Readiness:
    # autoscaling/v1 has no field for conditions.
    if encoded := annotation(obj, "autoscaling.alpha.kubernetes.io/conditions"):
        obj = obj | {"status": {"conditions": json.loads(encoded)}}
    if is_false(obj, "AbleToScale"):
        raise RetriableFailure(obj, "AbleToScale")
    active = find_or_empty(obj, "ScalingActive")
    # Someone has scaled the target to zero, and the autoscaler rightly leaves it there.
    if active.get("reason") == "ScalingDisabled":
        return READY
    if is_false(obj, "ScalingActive") and (since := active.get("lastTransitionTime")):
        deadline = parse_time(since) + AUTOSCALER_GRACE_SECONDS
        if lookups.now >= deadline:
            raise RetriableFailure(obj, "ScalingActive")
        lookups.recheck_by(deadline)
    unmet = next((name for name in ("AbleToScale", "ScalingActive") if not is_true(obj, name)), None)
    return in_progress(explain(obj, unmet)) if unmet else READY


def service(obj: Obj) -> Readiness:
    waiting = dig(obj, "spec", "type") == "LoadBalancer" and not dig(obj, "spec", "clusterIP")
    return in_progress("it has no cluster IP yet") if waiting else READY


def definition(obj: Obj) -> Readiness:
    if is_false(obj, "NamesAccepted"):
        return failed(explain(obj, "NamesAccepted"))
    if is_false(obj, "Established") and find_or_empty(obj, "Established").get("reason") != "Installing":
        return failed(explain(obj, "Established"))
    return READY if is_true(obj, "Established") else in_progress("it is not established yet")


def api_service(obj: Obj) -> Readiness:
    return READY if is_true(obj, "Available") else in_progress(explain(obj, "Available"))
