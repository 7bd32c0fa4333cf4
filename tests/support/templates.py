"""ObjectTemplates, for tests that need any resource at all."""

import json

from tests.support.kube import config_map


def source(name, key=".data.value", destination=".value", *, kind="ConfigMap", api_version="v1", **fields):
    return {
        "apiVersion": api_version,
        "kind": kind,
        "name": name,
        "items": [{"key": key, "destination": destination}],
    } | fields


def making(name, *manifests, kind="ObjectTemplate", **spec):
    """A template that renders these manifests as they are."""
    template = "\n---\n".join(json.dumps(manifest, ensure_ascii=False, indent=1) for manifest in manifests)
    spec = {"sources": [], "template": template} | spec
    return {"apiVersion": "package-operator.run/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def object_template(name, manifests, sources=()):
    return making(name, *(manifests if isinstance(manifests, list) else [manifests]), sources=list(sources))


def copier(name, from_source):
    """Copies one value into a ConfigMap of its own name."""
    return object_template(name, config_map(name, {"value": "{{ .config.value }}"}), [from_source])
