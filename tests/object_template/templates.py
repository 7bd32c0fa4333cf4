"""Templates and sources for tests."""

import json

from tests.support.kube import condition, eventually

INVALID = "package-operator.run/Invalid"


def source(name, kind="ConfigMap", items=None, api_version="v1", **fields):
    """`items` maps each destination to its key. By default all of .data goes to .config.data."""
    listed = [{"key": key, "destination": place} for place, key in (items or {".data": ".data"}).items()]
    return {"apiVersion": api_version, "kind": kind, "items": listed} | ({"name": name} if name else {}) | fields


def template(text, *sources, name="sample", kind="ObjectTemplate", **spec):
    return {
        "apiVersion": "package-operator.run/v1alpha1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": {"template": text, "sources": list(sources)} | spec,
    }


def manifest(body, name="out", kind="ConfigMap", api_version="v1", **metadata):
    return f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {json.dumps({'name': name} | metadata)}\n{body}\n"


COPY = manifest("data: {{ toJson .config.data }}")


def wait_invalid(kube, target, reason):
    """The Invalid condition's message. Ready and the phase must agree with it."""
    found = kube.wait_condition(target, INVALID, "True", reason)
    assert (condition(found)["status"], found["status"]["phase"]) == ("False", "Error")
    assert condition(found, INVALID)["observedGeneration"] == found["metadata"]["generation"]
    return condition(found, INVALID)["message"]


def wait_announced(kube, target, message):
    eventually(lambda: ("Warning", message) in [(event["type"], event["message"]) for event in kube.events(target)])


def wait_data(kube, target, data):
    return kube.wait(target, lambda obj: obj.get("data") == data)
