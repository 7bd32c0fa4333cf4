"""Whether an object has reached what its spec asks for. Every controller and module uses these rules.

docs/reference/readiness.md lists them, with each difference from kstatus and Argo CD.
"""

from __future__ import annotations

from collections.abc import Callable

from ..objects import Obj, is_deleting, kind_of
from ..plan import Readiness
from . import built_in, custom, workloads
from .lookups import Lookups
from .results import BEHIND, READY, RetriableFailure, in_progress, is_behind

__all__ = ["READY", "judge", "judge_or_raise"]

_RULES: dict[tuple[str, str], Callable[[Obj], Readiness]] = {
    ("", "Pod"): workloads.pod,
    ("", "ReplicationController"): workloads.replica_set,
    ("", "Service"): built_in.service,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): built_in.definition,
    ("apiregistration.k8s.io", "APIService"): built_in.api_service,
    ("apps", "DaemonSet"): workloads.daemon_set,
    ("apps", "Deployment"): workloads.deployment,
    ("apps", "ReplicaSet"): workloads.replica_set,
    ("apps", "StatefulSet"): workloads.stateful_set,
    ("batch", "Job"): workloads.job,
    ("servicecatalog.k8s.io", "ServiceInstance"): custom.service_catalog_object,
}
_RULES_WITH_LOOKUPS: dict[tuple[str, str], Callable[[Obj, Lookups], Readiness]] = {
    ("", "PersistentVolumeClaim"): built_in.claim,
    ("autoscaling", "HorizontalPodAutoscaler"): built_in.autoscaler,
    ("servicecatalog.k8s.io", "ServiceBinding"): custom.service_binding,
}


def judge_or_raise(obj: Obj, lookups: Lookups) -> Readiness:
    """Raises RetriableFailure for a failure that may pass, and Terminal for a CRD's rule that cannot be applied."""
    if is_deleting(obj):
        return in_progress("it is being deleted")
    if is_behind(obj):
        return BEHIND
    kind = kind_of(obj)
    if kind in _RULES:
        return _RULES[kind](obj)
    return _RULES_WITH_LOOKUPS.get(kind, custom.by_conditions)(obj, lookups)


def judge(obj: Obj, lookups: Lookups | None = None) -> Readiness:
    """For a caller that does not retry: a failure that may pass counts as in progress."""
    try:
        return judge_or_raise(obj, lookups or Lookups())
    except RetriableFailure as failure:
        return in_progress(str(failure))
