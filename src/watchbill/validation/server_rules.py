"""The commonest rules that the API server enforces for its own kinds, and that their published schemas leave out."""

from collections.abc import Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from watchbill.validation import schemas
from watchbill.validation.fields import Path, items_at, spelling, value_at
from watchbill.validation.schemas import ANNOTATIONS, DNS_LABEL, DNS_NAME, LABELS, Violation, matching


def _one_of(choices: str) -> Obj:
    """The server takes empty text as left out."""
    return matching(f"^({choices.replace(' ', '|')})?$", f"must be one of {choices.replace(' ', ', ')}")


_PORT = {"minimum": 1, "maximum": 65535}
_PROTOCOL = _one_of("TCP UDP SCTP")
_KEYS = {"propertyNames": matching("^[-._a-zA-Z0-9]{1,253}$", "may have only letters, digits and -._ in its keys")}
_QUANTITY = r"^\s*[+-]?[0-9]*\.?[0-9]*([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?\s*$"
_ACCESS_MODE = _one_of("ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod")
# By the name of a definition, and then of its field.
_FIELDS: dict[str, Obj] = {
    "ConfigMap": {"data": _KEYS, "binaryData": _KEYS},
    "Container": {"name": DNS_LABEL, "imagePullPolicy": _one_of("Always IfNotPresent Never")},
    "ContainerPort": {"containerPort": _PORT, "protocol": _PROTOCOL},
    "CronJobSpec": {"concurrencyPolicy": _one_of("Allow Forbid Replace")},
    "DeploymentSpec": {"replicas": {"minimum": 0}},
    "DeploymentStrategy": {"type": _one_of("Recreate RollingUpdate")},
    "HTTPIngressPath": {"pathType": _one_of("Exact Prefix ImplementationSpecific")},
    "LabelSelector": {"matchLabels": LABELS},
    "ObjectMeta": {"labels": LABELS, "annotations": ANNOTATIONS},
    "PersistentVolumeClaimSpec": {"accessModes": {"items": _ACCESS_MODE}},
    "PodSpec": {"containers": {"minItems": 1}},
    "Secret": {"data": _KEYS},
    "ServicePort": {"port": _PORT, "protocol": _PROTOCOL},
    "ServiceSpec": {"selector": LABELS, "type": _one_of("ClusterIP NodePort LoadBalancer ExternalName")},
    "StatefulSetSpec": {"replicas": {"minimum": 0}},
    "Volume": {"name": DNS_LABEL},
}
_ALSO_REQUIRED = dict.fromkeys(("CronJob", "DaemonSet", "Deployment", "Job", "Pod", "Service", "StatefulSet"), "spec")
_ALSO_REQUIRED |= {"Container": "image", "JobTemplateSpec": "spec"}
# Some releases' schemas require these, and the server has a default for them or does without.
_NOT_REQUIRED = """
    APIServiceSpec.groupPriorityMinimum CSIDriver.spec CSINodeSpec.drivers ControllerRevision.revision
    CustomResourceConversion.strategy CustomResourceDefinitionVersion.served CustomResourceDefinitionVersion.storage
    EndpointSlice.endpoints GRPCAction.service HTTPHeader.value LimitRangeSpec.limits
    PodFailurePolicyOnPodConditionsPattern.status PreferredSchedulingTerm.preference PriorityClass.value
    ProjectedVolumeSource.sources RoleRef.apiGroup SleepAction.seconds StatefulSetSpec.serviceName Sysctl.value
    TokenRequest.audience
""".split()  # noqa: SIM905
_WORKLOADS = ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet")
_POD_SPECS: dict[str, Path] = dict.fromkeys((*_WORKLOADS, "Job"), ("spec", "template", "spec"))
_POD_SPECS |= {"Pod": ("spec",), "CronJob": ("spec", "jobTemplate", "spec", "template", "spec")}
_WITH_DNS_NAMES = "ConfigMap HorizontalPodAutoscaler Ingress NetworkPolicy PersistentVolumeClaim Secret ServiceAccount"
_NAMES = dict.fromkeys((*_POD_SPECS, *_WITH_DNS_NAMES.split()), DNS_NAME)
_NAMES |= {"Namespace": DNS_LABEL, "Service": DNS_LABEL, "CronJob": DNS_NAME | {"maxLength": 52}}


def add_to(definitions: Obj) -> None:
    for full_name, schema in definitions.items():
        name = full_name.rpartition(".")[2]
        if name == "Quantity":
            schema |= matching(_QUANTITY, "must be a quantity, such as 500m, 2 or 512Mi")
        for field, rules in _FIELDS.get(name, {}).items():
            schema["properties"][field]["allOf"] = [rules]
        if name in _NAMES:
            schema["allOf"] = [{"properties": {"metadata": {"properties": {"name": _NAMES[name]}}}}]
        required = [*schema.get("required", []), *filter(None, [_ALSO_REQUIRED.get(name)])]
        schema["required"] = [field for field in required if f"{name}.{field}" not in _NOT_REQUIRED]


def between_fields(manifest: Obj) -> list[Violation]:
    """The manifest may have fields of any type."""
    found = _of_service(manifest) if manifest["kind"] == "Service" else _of_pods(manifest)
    return [(path, f"{spelling(path)} {text}") for path, text in found]


def _of_service(service: Obj) -> Iterator[Violation]:
    spec, ports = dig(service, "spec"), items_at(service, "spec", "ports")
    if spec and not (dig(spec, "ports") or dig(spec, "type") == "ExternalName" or dig(spec, "clusterIP") == "None"):
        yield ("spec", "ports"), schemas.MISSING
    for path, port in ports if len(ports) > 1 else ():
        if not dig(port, "name"):
            yield (*path, "name"), schemas.MISSING


def _of_pods(manifest: Obj) -> Iterator[Violation]:
    kind = manifest["kind"]
    if not isinstance(pod := value_at(place := _POD_SPECS.get(kind, ("",)), manifest), dict):
        return
    policies = ["Always"] if kind in _WORKLOADS else ["OnFailure", "Never"] + ["Always"] * (kind == "Pod")
    if (pod.get("restartPolicy") or "Always") not in policies:
        yield (*place, "restartPolicy"), f"must be {' or '.join(policies)}"
    selector = dig(manifest, "spec", "selector", "matchLabels") if kind in _WORKLOADS else None
    for key, value in selector.items() if isinstance(selector, dict) else ():
        if dig(manifest, "spec", "template", "metadata", "labels", key) != value:
            yield ("spec", "selector", "matchLabels", key), "must also be in spec.template.metadata.labels"
    volumes = [dig(each, "name") for _, each in items_at(pod, "volumes")]
    # A StatefulSet's claims count as volumes too, and older releases do not check its mounts at all.
    for path, container in (
        () if kind == "StatefulSet" else (*items_at(pod, "containers"), *items_at(pod, "initContainers"))
    ):
        for inner, mount in items_at(container, "volumeMounts"):
            if dig(mount, "name") not in volumes:
                yield (*place, *path, *inner, "name"), "names none of the pod's volumes"
