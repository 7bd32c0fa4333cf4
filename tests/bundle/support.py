"""Shorthand for writing Bundles and reading their status."""

from tests.support.kube import config_map

SMITH = "smith.atlassian.com/"
FINALIZER = f"{SMITH}deleteResources"
BUNDLE = "Bundle/app"


def bundle(*entries, name="app", **spec):
    metadata = {"name": name}
    spec = {"resources": list(entries)} | spec
    return {"apiVersion": "smith.atlassian.com/v1", "kind": "Bundle", "metadata": metadata, "spec": spec}


def _entry(name, spec, references, fields):
    listed = [{"resource": each} if isinstance(each, str) else each for each in references]
    return {"name": name, "spec": spec} | ({"references": listed} if listed else {}) | fields


def entry(manifest, *references, **fields):
    """Named after its object. A reference that is only a name orders."""
    return _entry(manifest["metadata"]["name"], {"object": manifest}, references, fields)


def map_entry(name, *references, data=None, **metadata):
    return entry(config_map(name, data, **metadata), *references)


def plugin_entry(name, plugin, spec, *references):
    return _entry(name, {"plugin": {"name": plugin, "objectName": name, "spec": spec}}, references, {})


def read_entry(name, kind, *references, api_version="v1", **fields):
    return _entry(name, {"reference": {"apiVersion": api_version, "kind": kind, "name": name}}, references, fields)


def value(name, resource, path, **fields):
    return {"name": name, "resource": resource, "path": path} | fields


def manifest(api_version, kind, name, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}} | fields


def true_conditions(holder):
    return {each["type"]: each for each in holder.get("conditions", []) if each["status"] == "True"}


def _status_of(obj, name):
    return next((each for each in obj.get("status", {}).get("resourceStatuses", []) if each["name"] == name), {})


def _state(holder):
    holding = true_conditions(holder)
    return holding["Error"]["reason"] if "Error" in holding else "+".join(holding)


def states(obj):
    """Each entry as Blocked, InProgress, Ready, RetriableError or TerminalError."""
    return {each["name"]: _state(each) for each in obj.get("status", {}).get("resourceStatuses", [])}


def message(obj, name):
    return "".join(each.get("message", "") for each in true_conditions(_status_of(obj, name)).values())


def wait_states(kube, target=BUNDLE, /, **wanted):
    def holds(obj):
        current = obj["status"]["observedGeneration"] == obj["metadata"]["generation"]
        return current and wanted.items() <= states(obj).items()

    return kube.wait(target, holds)


def converge(kube, *entries, **spec):
    return kube.wait_ready(kube.apply(bundle(*entries, **spec)))


def controller(owner):
    identity = {key: owner[key] for key in ("apiVersion", "kind")}
    return identity | {key: owner["metadata"][key] for key in ("name", "uid")} | {"controller": True}


def uid(obj):
    return obj["metadata"]["uid"]


def annotations(obj):
    return obj["metadata"].get("annotations", {})


def pod_annotations(workload):
    return annotations(workload["spec"]["template"])


def to_delete(obj):
    return [each["name"] for each in obj["status"].get("objectsToDelete", [])]


def object_writes(kube):
    return [write for write in kube.writes() if " bundles/" not in write and " events" not in write]
