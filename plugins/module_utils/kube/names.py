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
SHARD = "watchbill.dev/shard"
RECREATE = "watchbill.dev/recreate"
DELETION_POLICY = "watchbill.dev/deletion-policy"
# The annotations that keep an output, each with the value that says so.
KEEP_MARKS = {DELETION_POLICY: "Orphan", "helm.sh/resource-policy": "keep"}
# The annotations that stop Flux and Argo CD from pruning an object that leaves Git.
FLUX_PRUNE = "kustomize.toolkit.fluxcd.io/prune"
ARGO_SYNC_OPTIONS = "argocd.argoproj.io/sync-options"
# package-operator watches the objects that have this label.
CACHE_LABEL = "package-operator.run/cache"
# On every output: which resource made it, in a form that survives a backup.
ORIGIN = "watchbill.dev/origin"
# On an output: the paths that others may change, and digests of the values that we last gave such fields.
SHARED_FIELDS = "watchbill.dev/shared-fields"
WRITTEN_VALUES = "watchbill.dev/written-values"
# On a custom resource that is an output: the service account that made it, which it may not get round.
PARENT_ACCOUNT = "watchbill.dev/parent-account"
# On a resource: the part of its ledger that must survive a backup.
RESTORE_RECORD = "watchbill.dev/restore-record"
# When an output was first found to be unwanted. A delay counts from then.
UNWANTED_SINCE = "watchbill.dev/unwanted-since"
# The member that an output was rendered for, as namespace/name, or as its name if it is cluster-scoped.
MEMBER = "watchbill.dev/member"
# On a generated Secret: a JSON map from each key to the `rotate` that its value was made for.
ROTATIONS = "watchbill.dev/rotations"

# On the Secret of a Checks resource's token.
TOKEN_FINALIZER = "watchbill.dev/pingdom-token"

# Never stored. The key of a manifest that stands for a role's failure to evaluate its manifests.
FAILED_MANIFESTS = "watchbill.dev/failed-manifests"

# Values of status.outcome besides those of errors.Outcome.
OUTCOME_SUSPENDED = "suspended"
OUTCOME_OBSERVING = "observing"
OBSERVE_ONLY_CONDITION = "ObserveOnly"
HELD_CONDITION = "Held"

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

# The cluster-scoped ones, which have spec.serviceAccount.
CLUSTER_KINDS = frozenset(
    {("watchbill.dev", "ClusterBundle"), *((g, "ClusterObjectTemplate") for g in TEMPLATE_GROUPS)}
)

# Kinds that left their group, by their old group and kind.
MOVED_GROUPS = {
    ("extensions", "DaemonSet"): "apps",
    ("extensions", "Deployment"): "apps",
    ("extensions", "Ingress"): "networking.k8s.io",
    ("extensions", "NetworkPolicy"): "networking.k8s.io",
    ("extensions", "ReplicaSet"): "apps",
}

_TOOLS = (
    *("kubectl", "helm", "before-first-apply"),
    *("kustomize-controller", "helm-controller"),  # Flux
    *("argocd-controller", "argocd-application-controller"),
)


def is_suspended(resource: Obj) -> bool:
    return dig(resource, "spec", "suspend") is True or (annotation(resource, SUSPEND) or "").lower() == "true"


def keeps_all(resource: Obj) -> bool:
    """The only reading of `spec.deletionPolicy`. `rules.keeping.is_kept` says what follows for one object."""
    return bool(dig(resource, "spec", "deletionPolicy") == "Orphan")


def asks_for_run(resource: Obj, key: str = RECONCILE_AT) -> bool:
    """Whether one of the ACKNOWLEDGEMENTS' annotations has a value that no run has answered."""
    return annotation(resource, key) not in (None, "", dig(resource, "status", ACKNOWLEDGEMENTS[key]))


def is_tool(managed_fields_entry: Obj) -> bool:
    """Whether a field manager only delivers people's manifests. Any other may be a live controller."""
    manager = str(managed_fields_entry.get("manager"))
    is_named_so = manager in _TOOLS or manager.startswith("kubectl-")
    return is_named_so and not managed_fields_entry.get("subresource")
