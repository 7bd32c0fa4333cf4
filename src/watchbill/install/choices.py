"""What describes an install, and how an upgrade reads that back from the install's own objects."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from watchbill.errors import UserError

DEFAULT_NAMESPACE = "watchbill-system"
SETTINGS = "watchbill-settings"
ADMISSION_POLICY = "WATCHBILL_ADMISSION_POLICY"
DEFAULT_ACCOUNT = "WATCHBILL_DEFAULT_SERVICE_ACCOUNT"
DISABLED_KINDS = "WATCHBILL_DISABLED_KINDS"
TEMPLATE_GROUP = "WATCHBILL_TEMPLATE_GROUP"

_DNS_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?")
# Settings that the manifests bring, and that nobody chose. Keeping the second would open a cluster-wide install.
_BUILT_IN = {"PINGDOM_API_TOKEN_FILE": "/var/run/secrets/watchbill/pingdom/token"}
_OF_SINGLE_NAMESPACE = {"WATCHBILL_ALLOW_OPERATOR_NAMESPACE": "true"}


@dataclass(frozen=True)
class Choices:
    # Empty until one is chosen.
    image: str = ""
    namespace: str = DEFAULT_NAMESPACE
    runtime: str = "stock"
    single_namespace: bool = False
    replicas: int = 1
    shards: tuple[str, ...] = ()
    monitoring: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)
    # For the shards that have been scaled by themselves.
    shard_replicas: Mapping[str, int] = field(default_factory=dict)

    def check(self) -> None:
        if not re.fullmatch(r"\S+", self.image):
            raise UserError(f"{self.image!r} is not an image: use REGISTRY/NAME:TAG")
        # A shard's name has to fit in a label, after "watchbill-".
        for noun, name, limit in (("namespace", self.namespace, 63), *(("shard", each, 53) for each in self.shards)):
            if not _DNS_LABEL.fullmatch(name) or len(name) > limit:
                raise UserError(f"{name!r} cannot name a {noun}: use up to {limit} lower-case letters, digits and -")
        if "PINGDOM_API_TOKEN" in self.settings:
            raise UserError("settings are kept in a ConfigMap: put the token in the Secret watchbill-pingdom instead")

    def listed(self, setting: str) -> list[str]:
        return [item.strip() for item in self.settings.get(setting, "").split(",") if item.strip()]

    def changes_from(self, earlier: "Choices") -> Iterator[str]:
        before, after = earlier._shown(), self._shown()
        for name in before | after:
            if before.get(name) != after.get(name):
                yield f"{name}: {before.get(name, '(not set)')} -> {after.get(name, '(not set)')}"

    def _shown(self) -> dict[str, object]:
        options = {
            "image": self.image,
            "runtime": self.runtime,
            "single-namespace": self.single_namespace,
            "replicas": self.replicas,
            "monitoring": self.monitoring,
        }
        shards = {f"replicas of shard {name}": self.shard_replicas.get(name, self.replicas) for name in self.shards}
        return {**options, **shards, **self.settings}


def of_install(objects: list[Obj], namespace: str) -> Choices:
    """From the live objects, so that it includes what was changed with kubectl. With none, the defaults."""
    named = {(obj["kind"], obj["metadata"]["name"]): obj for obj in objects}
    deployment = named.get(("Deployment", "watchbill"), {})
    [container, *_] = dig(deployment, "spec", "template", "spec", "containers", default=[{}])
    # kustomize adds a hash to the name.
    [source, *_] = container.get("envFrom") or [{}]
    data = dig(named.get(("ConfigMap", dig(source, "configMapRef", "name", default=SETTINGS))), "data", default={})
    single_namespace = ("RoleBinding", "watchbill-operator") in named
    implied = _BUILT_IN | (_OF_SINGLE_NAMESPACE if single_namespace else {})
    shards = {
        name.removeprefix("watchbill-"): obj["spec"]["replicas"]
        for (kind, name), obj in named.items()
        if kind == "Deployment" and name.startswith("watchbill-")
    }
    return Choices(
        image=container.get("image", ""),
        namespace=namespace,
        runtime="run" if "run" in container.get("command", ()) else "stock",
        single_namespace=single_namespace,
        replicas=dig(deployment, "spec", "replicas", default=1),
        shards=tuple(shards),
        monitoring=any(kind == "ServiceMonitor" for kind, _ in named),
        settings={name: value for name, value in data.items() if implied.get(name) != value},
        shard_replicas=shards,
    )
