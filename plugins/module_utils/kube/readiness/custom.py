"""Custom resources, and every other kind that has no rule of its own."""

from __future__ import annotations

import re

from ..conditions import find
from ..errors import Terminal
from ..formats import jsonpath
from ..names import OUTCOME_SUSPENDED
from ..objects import Obj, Ref, annotation, dig
from ..plan import Readiness
from .lookups import READY_PATH, READY_VALUE, Lookups
from .results import READY, RetriableFailure, explain, failed, in_progress, is_false, is_stale, is_true

# The first of these that an object has decides.
_SUMMARIES = ("Ready", "Available")
_COLUMN = re.compile(r"""\.status\.conditions\[\?\(@\.type *== *["'](\w+)["']""")
_INSTANCE_AT_WORK = (
    "Provisioning",
    "UpdatingInstance",
    "Deprovisioning",
    "ProvisionRequestInFlight",
    "UpdateInstanceRequestInFlight",
    "DeprovisionRequestInFlight",
    "StartingInstanceOrphanMitigation",
)


def by_conditions(obj: Obj, lookups: Lookups) -> Readiness:
    if dig(obj, "status", "outcome") == OUTCOME_SUSPENDED and not find(obj, "Ready"):
        return in_progress("it is suspended")
    summary = next((name for name in _SUMMARIES if find(obj, name)), None)
    if summary and is_stale(obj, summary):
        return in_progress(f"its {summary} condition is about an earlier generation")
    for name in ("Stalled", "Failed"):
        if is_true(obj, name) and not is_stale(obj, name):
            return failed(explain(obj, name))
    definition = lookups.definition_of(obj)
    if definition and (by_field := _by_annotated_field(obj, definition)):
        return by_field
    if summary and not is_true(obj, summary):
        # Watchbill's own kinds say whether waiting will help.
        return (failed if dig(obj, "status", "outcome") == "terminal" else in_progress)(explain(obj, summary))
    if is_true(obj, "Reconciling"):
        return in_progress(explain(obj, "Reconciling"))
    if is_false(obj, "Available") and not is_stale(obj, "Available"):
        return in_progress(explain(obj, "Available"))
    if not summary and (promised := _summary_in_columns(definition)):
        return in_progress(f"it has no {promised} condition yet")
    return READY


def _by_annotated_field(obj: Obj, definition: Obj) -> Readiness | None:
    path, wanted = annotation(definition, READY_PATH), annotation(definition, READY_VALUE)
    if not (path and wanted):
        return None
    try:
        found = jsonpath.render(path, obj)
    except jsonpath.JsonPathError as error:
        message = f"the annotation {READY_PATH} of {Ref.of(definition)} cannot be used: {error}"
        raise Terminal("InvalidDefinition", message) from None
    return READY if found == wanted else in_progress(f'{path} is "{found}", not "{wanted}"')


def _summary_in_columns(definition: Obj | None) -> str | None:
    """The condition that `kubectl get` shows for the kind. A new object has none until its controller has seen it."""
    shown = {
        found[1]
        for version in dig(definition, "spec", "versions", default=[])
        for column in dig(version, "additionalPrinterColumns", default=[])
        if (found := _COLUMN.match(dig(column, "jsonPath", default="")))
    }
    return next((name for name in _SUMMARIES if name in shown), None)


def service_catalog_object(obj: Obj) -> Readiness:
    ready = find(obj, "Ready")
    if is_true(obj, "Failed"):
        return failed(explain(obj, "Failed"))
    if ready is None:
        return in_progress("Service Catalog has not reported on it yet")
    if is_true(obj, "Ready"):
        return READY
    if not is_false(obj, "Ready"):
        return failed(explain(obj, "Ready"))
    if obj["kind"] == "ServiceInstance" and ready.get("reason") not in _INSTANCE_AT_WORK:
        raise RetriableFailure(obj, "Ready")
    return in_progress(explain(obj, "Ready"))


def service_binding(binding: Obj, lookups: Lookups) -> Readiness:
    """Whatever depends on a binding reads its Secret."""
    judged, ref = service_catalog_object(binding), Ref.of(binding)
    name = str(dig(binding, "spec", "secretName") or ref.name)
    if judged == READY and not lookups.has_secret(ref.namespace, name):
        raise Terminal("SourceMissing", f"ServiceBinding {ref.name} is ready, but its Secret {name} does not exist")
    return judged
