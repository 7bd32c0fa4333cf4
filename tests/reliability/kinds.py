"""What the campaign knows of each kind: a life of five steps, and the fields that an edit can change."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.pingdom.support import checks
from tests.spinnaker.support import account, install, only
from tests.support.kube import config_map, deployment, secret
from tests.support.templates import making, object_template, source

# Stands for the namespace of the lane that a resource is applied in.
LANE = "the-lane"


@dataclass(frozen=True)
class Kind:
    name: str
    # Makes the resource from the fields that are set.
    build: Callable
    # The values that each field can take, besides being left out.
    fields: dict
    # Each step's fields, on top of those before it. Deletion follows the last.
    steps: dict
    # Fields with which the resource is admitted, and cannot become Ready.
    mistakes: tuple

    def life(self):
        """Each step's name and resource. None stands for deletion."""
        fields = {}
        for step, changes in self.steps.items():
            fields |= changes
            yield step, self.build(**fields)
        yield "delete", None


def inputs(namespace):
    """What the resources read. Each namespace has a Pingdom account of its own."""
    return [
        config_map("input", {"value": "1", "other": "2"}),
        secret("pingdom", {"token": f"sandbox-{namespace}", "password": "open-sesame"}),
    ]


def _given(**fields):
    return {name: value for name, value in fields.items() if value is not None}


def _with_spec(resource, **fields):
    return resource | {"spec": resource["spec"] | _given(**fields)}


def _template(name="main", output="out", key="value", labels=None, extra=None, text="a", policy=None, engine=None):
    value = "{{ config.value }}" if engine == "jinja2" else "{{ .config.value }}"
    outputs = [config_map(f"{name}-{output}", {"value": value, "text": text}, **_given(labels=labels))]
    outputs += [secret(f"{name}-{extra}", {"text": text})] if extra else []
    resource = object_template(name, outputs, [source("input", f".data.{key}")])
    return _with_spec(resource, deletionPolicy=policy, engine=engine)


def _cluster_template(output="out", key="value", labels=None, extra=None, text="a", policy=None):
    data = {"value": "{{ .config.value }}", "text": text}
    outputs = [config_map(output, data, namespace=LANE, **_given(labels=labels))]
    outputs += [secret(extra, {"text": text}, namespace=LANE)] if extra else []
    sources = [source("input", f".data.{key}", namespace=LANE)]
    return _with_spec(making(LANE, *outputs, kind="ClusterObjectTemplate", sources=sources), deletionPolicy=policy)


def _bundle(name="main", output="out", key="value", labels=None, extra=None, text="a", policy=None, workload=None):
    read = {"name": "value", "resource": "input", "path": f"data.{key}"}
    first = config_map(f"{name}-{output}", {"value": "!{value}", "text": text}, **_given(labels=labels))
    entries = [
        {"name": "input", "spec": {"reference": {"apiVersion": "v1", "kind": "ConfigMap", "name": "input"}}},
        {"name": "first", "references": [read], "spec": {"object": first}},
    ]
    later = [secret(f"{name}-second", {"text": text})]
    later += [config_map(f"{name}-{extra}")] if extra else []
    later += [deployment(f"{name}-app", replicas=workload)] if workload else []
    entries += [
        {"name": obj["metadata"]["name"], "references": [{"resource": "first"}], "spec": {"object": obj}}
        for obj in later
    ]
    spec = _given(resources=entries, deletionPolicy=policy)
    return {"apiVersion": "smith.atlassian.com/v1", "kind": "Bundle", "metadata": {"name": name}, "spec": spec}


def _check(name="main", title="Shop", login=None, policy=None, **fields):
    credentials = {"username": "probe", "passwordSecretRef": {"name": "pingdom", "key": login}} if login else {}
    resource = checks(name, spec={"deletionPolicy": policy}, **credentials, **fields)
    resource["spec"]["http"]["name"] = title
    return resource


def _spinnaker(services=("gate",), timezone=None, profile=None, env=None, patch=None, policy=None, **spec):
    return install(
        _given(timezone=timezone),
        profiles={"gate.server.maxThreads": profile} if profile else None,
        settings=only(*services) | ({"gate.env": env} if env else {}),
        **_given(kustomize=patch and {"gate": {"deployment": {"patches": [patch]}}}, deletionPolicy=policy),
        **spec,
    )


_OUTPUT_FIELDS = {
    "output": ["renamed", "third"],
    "key": ["other"],
    "labels": [{"tier": "web"}, {"team": "a"}],
    "extra": ["extra", "spare"],
    "text": ["b", "010"],
    "policy": ["Orphan", "Delete"],
}
_OUTPUT_STEPS = {
    "create": {"extra": "extra"},
    "update": {"text": "b"},
    "rename": {"output": "renamed"},
    "prune": {"extra": None},
}
_TEMPLATE_MISTAKES = ({"key": "absent"}, {"output": "Not_A_Name"}, {"labels": {"tier": "not a label"}})

TEMPLATE = Kind("ObjectTemplate", _template, _OUTPUT_FIELDS | {"engine": ["jinja2"]}, _OUTPUT_STEPS, _TEMPLATE_MISTAKES)
BUNDLE = Kind(
    "Bundle", _bundle, _OUTPUT_FIELDS | {"workload": [1, 2]}, _OUTPUT_STEPS, ({"key": "absent"}, {"workload": -1})
)
CHECKS = Kind(
    "Checks",
    _check,
    {
        "title": ["Store"],
        "hostname": ["www.example.com"],
        "resolution": [1, 60],
        "url": ["/health", "/"],
        "encryption": [True, False],
        "port": [8080],
        "login": ["password"],
        "shouldcontain": ["ok"],
        "postdata": ["a=b"],
        "requestheaders": [{"X-Probe": "1"}, {"X-Other": "2"}],
        "tags": ["web", "web,shop"],
        "teams": [["On-call"]],
        "notifyagainevery": [3],
        "probe_filters": ["region:EU"],
    },
    {"create": {"tags": "web"}, "update": {"resolution": 1}, "rename": {"title": "Store"}, "prune": {"tags": None}},
    ({"login": "absent"}, {"teams": ["Nobody"]}),
)
SPINNAKER = Kind(
    "SpinnakerService",
    _spinnaker,
    {
        "services": [("gate", "redis"), ("gate", "deck")],
        "timezone": ["Europe/Paris"],
        "profile": [10, 20],
        "env": [{"A": "1"}, {"B": "encrypted:k8s!n:pingdom!k:password"}],
        "patch": ["metadata: {labels: {tier: web}}", "spec: {minReadySeconds: 1}"],
        "imageRegistry": ["registry.example.invalid/mirror"],
    },
    {
        "create": {"services": ("gate", "redis")},
        "update": {"env": {"A": "1"}},
        # Its objects' names are fixed, but for those of its Secrets, which follow their content.
        "rename": {"profile": 10},
        "prune": {"services": ("gate",)},
    },
    ({"patch": "[not, a, map]"}, {"env": {"B": "encrypted:k8s!n:absent!k:key"}}),
)
CLUSTER_TEMPLATE = Kind("ClusterObjectTemplate", _cluster_template, _OUTPUT_FIELDS, _OUTPUT_STEPS, _TEMPLATE_MISTAKES)
# An account makes nothing, so it has nothing to rename or prune.
ACCOUNT = Kind(
    "SpinnakerAccount",
    lambda **spec: account("main", **spec),
    {
        "enabled": [False],
        "permissions": [{"READ": ["developers"]}],
        "settings": [{"namespaces": ["shop"]}, {"unheardOf": 1}],
        "kubernetes": [{"kubeconfigFile": "/etc/kubeconfig"}],
    },
    {"create": {}, "update": {"enabled": False}},
    ({"permissions": {"FLY": ["pilots"]}}, {"kubernetes": {"kubeconfigSecret": {"name": "absent", "key": "a"}}}),
)
# One of each controller's kinds, and all of them.
KINDS = (TEMPLATE, BUNDLE, CHECKS, SPINNAKER)
EVERY_KIND = (*KINDS, CLUSTER_TEMPLATE, ACCOUNT)
# Deletion takes another path when what the resource made is to stay.
ORPHANING = tuple(
    Kind(f"orphaning {kind.name}", kind.build, {}, {"create": kind.steps["create"] | {"policy": "Orphan"}}, ())
    for kind in KINDS
)
