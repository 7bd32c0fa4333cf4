"""The operator's own manifests: an overlay of config/, adjusted to the options of one install."""

import copy
import hashlib
import json
import shutil
import subprocess
from collections.abc import Mapping

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import TEMPLATE_GROUPS
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from watchbill import collection
from watchbill.errors import UserError
from watchbill.install.choices import (
    ADMISSION_POLICY,
    DEFAULT_ACCOUNT,
    DEFAULT_NAMESPACE,
    DISABLED_KINDS,
    SETTINGS,
    TEMPLATE_GROUP,
    Choices,
)

ADMISSION = "admissionregistration.k8s.io/v1"
# Every object of an install has both labels. Users often put the first on objects of their own, which must be kept.
SELECTOR = "app.kubernetes.io/name=watchbill,app.kubernetes.io/component=operator"
SHARD_LABEL = "watchbill.dev/shard"

_LABEL_SELECTOR = "WATCHBILL_LABEL_SELECTOR"
_NAME_LABEL = "kubernetes.io/metadata.name"
_LEASE_FLAG = "--leader-election-id="


def manifests(choices: Choices) -> list[Obj]:
    """Everything but the CRDs, in the order to apply it."""
    choices.check()
    objects = kustomize(f"overlays/{choices.runtime}" + ("-single-namespace" if choices.single_namespace else ""))
    objects += kustomize("prometheus") if choices.monitoring else []
    for obj in objects:
        _set_namespace(obj, choices.namespace)
    [settings] = (obj for obj in objects if obj["kind"] == "ConfigMap")
    settings["metadata"]["name"] = SETTINGS
    settings["data"] |= choices.settings
    [base] = (obj for obj in objects if obj["kind"] == "Deployment")
    position = objects.index(base)
    shards = ("", *dict.fromkeys(choices.shards))
    objects[position : position + 1] = [_deployment(base, shard, choices, settings["data"]) for shard in shards]
    if choices.settings.get(ADMISSION_POLICY) == "false":
        return [obj for obj in objects if obj["apiVersion"] != ADMISSION]
    policy, binding = (obj for obj in objects if obj["apiVersion"] == ADMISSION)
    _limit_to_what_is_served(policy["spec"], binding["spec"], choices)
    return objects


def crds(choices: Choices) -> list[Obj]:
    """The CRDs that the install serves."""
    group = choices.settings.get(TEMPLATE_GROUP) or TEMPLATE_GROUPS[0]
    if group not in TEMPLATE_GROUPS:
        raise UserError(f"{TEMPLATE_GROUP} must be {' or '.join(TEMPLATE_GROUPS)}")
    by_kind = {crd["spec"]["names"]["kind"]: crd for crd in collection.crds(group)}
    disabled = set(choices.listed(DISABLED_KINDS))
    if unknown := sorted(disabled - by_kind.keys()):
        raise UserError(f"cannot disable {unknown[0]}: the kinds are {', '.join(sorted(by_kind))}")
    if disabled == by_kind.keys():
        raise UserError("every kind is disabled, which leaves nothing to install")
    return [crd for kind, crd in by_kind.items() if kind not in disabled]


def kustomize(directory: str) -> list[Obj]:
    kubectl = shutil.which("kubectl")
    if kubectl is None:
        raise UserError("kubectl is not on PATH, and its kustomize builds the manifests. --crds-only works without it")
    path = (collection.root() / "config" / directory).resolve()
    done = subprocess.run([kubectl, "kustomize", path], capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"kubectl kustomize failed (it must be 1.27 or later): {done.stderr.strip()}")
    objects = list(yaml.load_all(done.stdout, yaml.CSafeLoader))
    # kustomize does not know that these kinds are cluster-scoped.
    for obj in (obj for obj in objects if obj["apiVersion"] == ADMISSION):
        obj["metadata"].pop("namespace", None)
    return objects


def _set_namespace(obj: Obj, namespace: str) -> None:
    metadata = obj["metadata"]
    metadata["name"] = metadata["name"].replace(DEFAULT_NAMESPACE, namespace)
    for located in (metadata, *obj.get("subjects", ())):
        if "namespace" in located:
            located["namespace"] = namespace


def _limit_to_what_is_served(policy: Obj, binding: Obj, choices: Choices) -> None:
    """Other kinds and namespaces may belong to another controller, or to another install."""
    served = [([crd["spec"]["group"]], [crd["spec"]["names"]["plural"]]) for crd in crds(choices)]
    rules = policy["matchConstraints"]["resourceRules"]
    rules[:] = [rule for rule in rules if (rule["apiGroups"], rule["resources"]) in served]
    policy["variables"][0]["expression"] = json.dumps(choices.settings.get(DEFAULT_ACCOUNT, ""))
    binding["policyName"] = binding["policyName"].replace(DEFAULT_NAMESPACE, choices.namespace)
    if choices.single_namespace:
        binding["matchResources"]["namespaceSelector"]["matchLabels"][_NAME_LABEL] = choices.namespace
    elif namespaces := choices.listed("WATCH_NAMESPACE"):
        among = {"key": _NAME_LABEL, "operator": "In", "values": namespaces}
        binding["matchResources"] = {"namespaceSelector": {"matchExpressions": [among]}}


def _deployment(base: Obj, shard: str, choices: Choices, settings: Mapping[str, str]) -> Obj:
    """The Deployment of one shard. The one for the empty name serves the resources that are in no shard."""
    deployment = copy.deepcopy(base)
    spec, pod = deployment["spec"], deployment["spec"]["template"]
    plain = base["metadata"]["name"]
    name = deployment["metadata"]["name"] = f"{plain}-{shard}" if shard else plain
    spec["replicas"] = choices.shard_replicas.get(shard, choices.replicas)
    for labels in (spec["selector"]["matchLabels"], pod["metadata"]["labels"]):
        labels["app.kubernetes.io/instance"] = name
    # Pods read their settings once, so a change has to replace them.
    lines = "".join(f"{key}={value}\n" for key, value in sorted(settings.items()))
    pod["metadata"]["annotations"]["watchbill.dev/settings"] = hashlib.sha256(lines.encode()).hexdigest()
    for container in pod["spec"]["containers"]:
        container["image"] = choices.image
        container["envFrom"] = [{"configMapRef": {"name": SETTINGS}}]
        container["args"] = [arg.replace(_LEASE_FLAG + plain, _LEASE_FLAG + name) for arg in container["args"]]
        if choices.shards:
            terms = (settings.get(_LABEL_SELECTOR), f"{SHARD_LABEL}={shard}" if shard else f"!{SHARD_LABEL}")
            container.setdefault("env", []).append({"name": _LABEL_SELECTOR, "value": ",".join(filter(None, terms))})
    return deployment
