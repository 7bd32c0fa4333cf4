import json
from pathlib import Path

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.converge import files
from watchbill.importing.manifests.bundles import Choices, convert

ADD_ON = Path(__file__).parents[2] / "examples/add-on/greeter.yaml"


def add_on(name="greeter", version="1.0"):
    text = ADD_ON.read_text().replace("greeter:1.0", f"greeter:{version}").replace("greeter", name)
    return list(yaml.safe_load_all(text))


def imported(objects, name="app", **choices):
    return convert(files.parse(json.dumps(objects).encode(), "given"), Choices(name, **choices))


def job(name, annotations=None, **pod):
    pod = {"restartPolicy": "Never", "containers": [{"name": "job", "image": "example.invalid/job:1"}]} | pod
    metadata = {"name": name, "annotations": annotations or {}}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": {"template": {"spec": pod}}}


def hook(events, weight=None):
    return {"helm.sh/hook": events} | ({} if weight is None else {"helm.sh/hook-weight": str(weight)})


def of_kind(objects, kind):
    return next(obj for obj in objects if obj["kind"] == kind)
