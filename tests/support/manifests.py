"""ObjectTemplates that render given manifests as they are, for testing what all kinds share."""

import json

TEMPLATE_API = "package-operator.run/v1alpha1"


def making(name, *manifests, kind="ObjectTemplate", **spec):
    template = "\n---\n".join(json.dumps(manifest, ensure_ascii=False, indent=1) for manifest in manifests)
    spec = {"sources": [], "template": template} | spec
    return {"apiVersion": TEMPLATE_API, "kind": kind, "metadata": {"name": name}, "spec": spec}


def source(kind, name, key=".data.value"):
    """Gives the template `.config.value`."""
    return {"apiVersion": "v1", "kind": kind, "name": name, "items": [{"key": key, "destination": ".value"}]}
