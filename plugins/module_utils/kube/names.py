"""Names that Watchbill stores in clusters, or that users write. None may change once released."""

from __future__ import annotations

from .objects import Obj, annotation, dig

# Outputs are applied as FIELD_MANAGER. Everything else is patched as BOOKKEEPER, so no apply removes it.
FIELD_MANAGER = "watchbill"
BOOKKEEPER = "watchbill-bookkeeping"

SUSPEND = "watchbill.dev/suspend"
RECONCILE_AT = "watchbill.dev/reconcile-at"
WAKE = "watchbill.dev/wake"
OBSERVE_ONLY = "watchbill.dev/observe-only"
RECREATE = "watchbill.dev/recreate"
DELETION_POLICY = "watchbill.dev/deletion-policy"
# The annotations that keep an output, each with the value that says so.
KEEP_MARKS = {DELETION_POLICY: "Orphan", "helm.sh/resource-policy": "keep"}

# Values of status.outcome besides those of errors.Outcome.
OUTCOME_SUSPENDED = "suspended"
OUTCOME_OBSERVING = "observing"
OBSERVE_ONLY_CONDITION = "ObserveOnly"

# The template kinds' usual group, and the one for clusters where package-operator still serves that.
TEMPLATE_GROUPS = ("package-operator.run", "watchbill.dev")

# Each annotation that asks for a run, and the status field that acknowledges it.
ACKNOWLEDGEMENTS = {RECONCILE_AT: "lastHandledReconcileAt", WAKE: "lastHandledWake"}

# The CRD category of every kind whose controller is built on the `reconcile` role.
CATEGORY = "watchbill"

# Our own namespaced kinds, which have spec.serviceAccountName, by group and kind.
KINDS_WITH_ACCOUNT = frozenset(
    {
        *((group, "ObjectTemplate") for group in TEMPLATE_GROUPS),
        ("pingdom.k8s", "Checks"),
        ("smith.atlassian.com", "Bundle"),
        ("spinnaker.io", "SpinnakerAccount"),
        ("spinnaker.io", "SpinnakerService"),
    }
)


def is_suspended(resource: Obj) -> bool:
    return dig(resource, "spec", "suspend") is True or (annotation(resource, SUSPEND) or "").lower() == "true"
