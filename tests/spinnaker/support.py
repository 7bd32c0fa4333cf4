"""Builds SpinnakerServices, and reads what is generated for them as a container would see it."""

import base64
import copy
from pathlib import Path

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Resource
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.reader import Reader
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.stage import Stage
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker import pipeline
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.rollout.state import SpinnakerState
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.documents import merged, nested

EXAMPLES = Path(__file__).parents[2] / "examples"
VERSION = "2026.2.3"
BASIC = ("clouddriver", "deck", "echo", "front50", "gate", "orca", "redis", "rosco")
JVM = ("clouddriver", "echo", "front50", "gate", "orca", "rosco")
HA = {f"deploymentEnvironment.haServices.{name}.enabled": True for name in ("clouddriver", "echo")}
ANY_IMAGE = {f"{name}.artifactId": "app:1" for name in (*BASIC, "igor", "fiat", "kayenta")}
# An OAuth2 provider's endpoints, in the layout of `security.authn.oauth2`.
ENDPOINTS = {
    "client": {"accessTokenUri": "https://idp/token", "userAuthorizationUri": "https://idp/authorize"},
    "resource": {"userInfoUri": "https://idp/me"},
}
OWNER = {
    "apiVersion": "spinnaker.io/v1alpha2",
    "kind": "SpinnakerService",
    "name": "main",
    "uid": "1",
    "controller": True,
}
_STORE = {"persistentStorage": {"persistentStoreType": "s3", "s3": {"bucket": "pipelines", "region": "eu-west-1"}}}


def tree(fields):
    """A map in which the top keys are dotted paths."""
    return merged(*({key: None} if value is None else nested(key, value) for key, value in (fields or {}).items()))


def install(config=None, profiles=None, settings=None, files=None, name="main", **spec):
    sections = {"profiles": tree(profiles), "service-settings": tree(settings), "files": files}
    given = {"config": merged({"version": VERSION}, _STORE, tree(config))} | {k: v for k, v in sections.items() if v}
    return {
        "apiVersion": "spinnaker.io/v1alpha2",
        "kind": "SpinnakerService",
        "metadata": {"name": name},
        "spec": {"spinnakerConfig": given, **spec},
    }


def account(name, **spec):
    spec = {"enabled": True, "type": "Kubernetes", "kubernetes": {"useServiceAccount": True}} | spec
    return {"apiVersion": "spinnaker.io/v1alpha2", "kind": "SpinnakerAccount", "metadata": {"name": name}, "spec": spec}


def ingress(*routes, tls=(), address=None, annotations=None):
    """Each route is a host, a path, a Service's name and its port."""
    rules = [
        {
            "host": host,
            "http": {
                "paths": [{"path": path, "pathType": "Prefix", "backend": {"service": {"name": to, "port": port}}}]
            },
        }
        for host, path, to, port in routes
    ]
    return {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "Ingress",
        "metadata": {"name": "front", "annotations": annotations or {}},
        "spec": {"rules": rules, "tls": [{"hosts": list(tls)}] if tls else []},
    } | ({"status": {"loadBalancer": {"ingress": [{"ip": address}]}}} if address else {})


def example(name):
    """An example's objects, with no namespace, and its SpinnakerService last."""
    objects = [
        obj
        for obj in yaml.safe_load_all((EXAMPLES / f"spinnaker-{name}.yaml").read_text())
        if obj["kind"] != "Namespace"
    ]
    for obj in objects:
        del obj["metadata"]["namespace"]
        if obj["kind"] == "Bundle":
            # Stands for the Secret that it generates.
            plugin = obj.pop("spec")["resources"][0]["spec"]["plugin"]
            obj |= {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": plugin["objectName"]}}
            obj["stringData"] = dict.fromkeys(plugin["spec"]["keys"], "generated")
        if "stringData" in obj:
            obj["data"] = {key: base64.b64encode(text.encode()).decode() for key, text in obj.pop("stringData").items()}
    return objects


class Manifests:
    def __init__(self, objects):
        self.objects = objects

    def named(self, kind):
        return {obj["metadata"]["name"]: obj for obj in self.objects if obj["kind"] == kind}

    @property
    def deployed(self):
        return {name.removeprefix("spin-") for name in self.named("Deployment")}

    def deployment(self, service):
        return self.named("Deployment")[f"spin-{service}"]

    def service(self, service):
        return self.named("Service")[f"spin-{service}"]

    def pod(self, service):
        return self.deployment(service)["spec"]["template"]["spec"]

    def container(self, service, name=None):
        return next(each for each in self.pod(service)["containers"] if each["name"] == (name or service))

    def env(self, service, name=None):
        return {
            each["name"]: each.get("value", each.get("valueFrom"))
            for each in self.container(service, name).get("env", [])
        }

    def files(self, service, name=None):
        """The bytes at each path that a generated Secret provides."""
        volumes = {
            volume["name"]: dig(volume, "secret", "secretName") for volume in self.pod(service).get("volumes", [])
        }
        found = {}
        for mount in self.container(service, name).get("volumeMounts", []):
            data = dig(self.named("Secret"), volumes[mount["name"]], "data", default={})
            if "subPath" in mount:
                found[mount["mountPath"]] = data[mount["subPath"]]
            else:
                found |= {f"{mount['mountPath']}/{key}": value for key, value in data.items()}
        return {path: base64.b64decode(value) for path, value in found.items()}

    def text(self, service, name):
        return self.files(service)[f"/opt/spinnaker/config/{name}"].decode()

    def config(self, service, name=None):
        return yaml.safe_load(self.text(service, name or f"{service}.yml"))

    def changed_since(self, earlier):
        """The services whose pods would be replaced."""
        both = self.deployed & earlier.deployed
        return {s for s in both if self.deployment(s)["spec"]["template"] != earlier.deployment(s)["spec"]["template"]}


class _Given:
    """Objects for the reader, as files give them to an offline render."""

    def __init__(self, objects):
        self._objects = [merged({"metadata": {"namespace": "cd", "uid": "2"}}, obj) for obj in objects]

    def resource(self, api_version, kind, fresh=False):
        return Resource(kind, True, frozenset(), False)

    def get(self, ref):
        return next((obj for obj in self._objects if Ref.of(obj) == ref), None)

    def list(self, scope, selector="", metadata_only=False):
        return [obj for obj in self._objects if Ref.of(obj).scope == scope]

    def pages(self, scope, **options):
        yield self.list(scope), ""


def staged(resource, objects=(), status=None, registry=""):
    run = Run(
        merged(copy.deepcopy(resource), {"metadata": {"namespace": "cd", "uid": "1"}, "status": status or {}}), {}
    )
    stage = Stage({"image_registry": registry}, run)
    stage.reader = Reader(run, _Given(objects))
    return stage


def render_resource(resource, objects=(), status=None, registry="", templates=None):
    stage = staged(resource, objects, status, registry)
    made = Manifests(pipeline.render(stage, templates))
    made.warnings, made.facts = pipeline.warnings_of(stage.run), stage.run.state(SpinnakerState).deployed_status
    return made


def render(*arguments, objects=(), status=None, registry="", **fields):
    return render_resource(install(*arguments, **fields), objects, status, registry)


def refusal(*arguments, **fields):
    with pytest.raises(Terminal) as raised:
        render(*arguments, **fields)
    return raised.value.problem


def live(kube):
    return Manifests([obj for kind in ("Secret", "Deployment", "Service") for obj in kube.list(kind, "app=spin")])


def settled(kube, resource, operator):
    """The resource, once it is ready and nothing is left for the operator to do."""
    kube.wait_ready(resource)
    operator.settle()
    return kube.wait_ready(resource)


def simulate(kube, container, state):
    kube.patch(
        f"Namespace/{kube.namespace}",
        {"metadata": {"annotations": {f"sandbox.watchbill.dev/state.{container}": state}}},
    )


def only(*services):
    """Settings that leave the other services out, which makes a live test cheaper."""
    return {f"{name}.enabled": False for name in BASIC if name not in services}


def reasons(kube, resource):
    return [event["reason"] for event in kube.events(resource)]


def messages(kube, resource, reason):
    return [event["message"] for event in kube.events(resource) if event["reason"] == reason]
