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


def object_template(name, manifests, sources=()):
    documents = manifests if isinstance(manifests, list) else [manifests]
    text = "\n---\n".join(json.dumps(document, indent=1, ensure_ascii=False) for document in documents)
    spec = {"template": text, "sources": list(sources)}
    return {
        "apiVersion": "package-operator.run/v1alpha1",
        "kind": "ObjectTemplate",
        "metadata": {"name": name},
        "spec": spec,
    }


def copier(name, from_source):
    """Copies one value into a ConfigMap of its own name."""
    return object_template(name, config_map(name, {"value": "{{ .config.value }}"}), [from_source])
