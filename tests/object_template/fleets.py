"""Templates with `forEach`, and their members, for tests."""

from tests.object_template.templates import template
from tests.support.kube import Kube, config_map

OFFER = {"offer": "app"}
TEAMS = {"apiVersion": "v1", "kind": "ConfigMap", "selector": {"matchLabels": OFFER}}
# A member names its outputs in `makes`, and gives them the value `workers`.
APPS = """
{% for name in item.data.get('makes', item.metadata.name ~ '-app').split() %}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ name | to_json }} }
data: {workers: {{ item.data.workers | to_json }} }
{% endfor %}
"""
FLEET = "ObjectTemplate/sample"


def fleet(text=APPS, *sources, for_each=None, **spec):
    return template(text, *sources, engine="jinja2", forEach=TEAMS | (for_each or {}), **spec)


def team(name, **data):
    return config_map(name, data, labels=OFFER)


def namespaces(kube, *names):
    """More namespaces, each with a label that only this test uses. Also returns the selector for that label."""
    labels = {"fleet": kube.namespace}
    made = [Kube(kube.sandbox, f"{kube.namespace}-{name}") for name in names]
    for each in made:
        each.patch(f"Namespace/{each.namespace}", {"metadata": {"labels": labels}})
    return {"matchLabels": labels}, made


def wait_members(kube, target=FLEET, /, **counts):
    """The reason for each member that is not ready, once status has these counts."""

    def holds(obj):
        status = obj["status"]
        current = status["observedGeneration"] == obj["metadata"]["generation"]
        return current and counts.items() <= status.get("members", {}).items()

    unready = kube.wait(target, holds)["status"]["members"].get("unready", [])
    return {each["name"].rpartition("/")[2]: f"{each['reason']}: {each['message']}" for each in unready}


def workers(kube):
    """The value in each output."""
    outputs = kube.list("ConfigMap", "watchbill.dev/template")
    return {obj["metadata"]["name"]: obj["data"]["workers"] for obj in outputs}
