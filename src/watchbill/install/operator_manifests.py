"""The operator's own manifests: an overlay of config/, adjusted to the options of one install."""

import copy
import hashlib
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from watchbill import collection
from watchbill.errors import UserError

DEFAULT_NAMESPACE = "watchbill-system"
# Every object of an install has both labels. Users often put the first on objects of their own, which must be kept.
SELECTOR = "app.kubernetes.io/name=watchbill,app.kubernetes.io/component=operator"
SETTINGS = "watchbill-settings"
SHARD_LABEL = "watchbill.dev/shard"

_LABEL_SELECTOR = "WATCHBILL_LABEL_SELECTOR"
_LEASE_FLAG = "--leader-election-id="
_DNS_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?")


@dataclass(frozen=True)
class Choices:
    image: str
    namespace: str = DEFAULT_NAMESPACE
    runtime: str = "stock"
    single_namespace: bool = False
    replicas: int = 1
    shards: tuple[str, ...] = ()
    monitoring: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\S+", self.image):
            raise UserError(f"{self.image!r} is not an image: use REGISTRY/NAME:TAG")
        # A shard's name has to fit in a label, after "watchbill-".
        for noun, name, limit in (("namespace", self.namespace, 63), *(("shard", each, 53) for each in self.shards)):
            if not _DNS_LABEL.fullmatch(name) or len(name) > limit:
                raise UserError(f"{name!r} cannot name a {noun}: use up to {limit} lower-case letters, digits and -")
        if "PINGDOM_API_TOKEN" in self.settings:
            raise UserError("settings are kept in a ConfigMap: put the token in the Secret watchbill-pingdom instead")


def manifests(choices: Choices) -> list[Obj]:
    """Everything but the CRDs, in the order to apply it."""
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
    return objects


def kustomize(directory: str) -> list[Obj]:
    kubectl = shutil.which("kubectl")
    if kubectl is None:
        raise UserError("kubectl is not on PATH, and its kustomize builds the manifests. --crds-only works without it")
    path = (collection.root() / "config" / directory).resolve()
    done = subprocess.run([kubectl, "kustomize", path], capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"kubectl kustomize failed (it must be 1.27 or later): {done.stderr.strip()}")
    return list(yaml.load_all(done.stdout, yaml.CSafeLoader))


def _set_namespace(obj: Obj, namespace: str) -> None:
    metadata = obj["metadata"]
    metadata["name"] = metadata["name"].replace(DEFAULT_NAMESPACE, namespace)
    for located in (metadata, *obj.get("subjects", ())):
        if "namespace" in located:
            located["namespace"] = namespace


def _deployment(base: Obj, shard: str, choices: Choices, settings: Mapping[str, str]) -> Obj:
    """The Deployment of one shard. The one for the empty name serves the resources that are in no shard."""
    deployment = copy.deepcopy(base)
    spec, pod = deployment["spec"], deployment["spec"]["template"]
    plain = base["metadata"]["name"]
    name = deployment["metadata"]["name"] = f"{plain}-{shard}" if shard else plain
    spec["replicas"] = choices.replicas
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
