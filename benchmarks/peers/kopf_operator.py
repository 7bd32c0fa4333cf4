"""The reference job in plain Python, under kopf."""

import logging

import kopf
from kubernetes import client, config

KIND = ("package-operator.run", "v1alpha1", "objecttemplates")


@kopf.on.startup()
def configure(settings, memo, **_):
    settings.posting.level = logging.WARNING
    settings.persistence.progress_storage = kopf.AnnotationsProgressStorage()
    config.load_kube_config()
    memo.core = client.CoreV1Api()


@kopf.on.login()
def login(**arguments):
    return kopf.login_with_kubeconfig(**arguments)


@kopf.on.create(*KIND)
@kopf.on.update(*KIND)
@kopf.on.resume(*KIND)
def reconcile(spec, name, namespace, meta, patch, memo, **_):
    value = memo.core.read_namespaced_config_map(spec["sources"][0]["name"], namespace).data["value"]
    output = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}}
    output["data"] = {"value": f"{value}-{meta['generation']}"}
    memo.core.patch_namespaced_config_map(
        name, namespace, output, field_manager="kopf", force=True, _content_type="application/apply-patch+yaml"
    )
    patch.status.update(observedGeneration=meta["generation"], conditions=[{"type": "Ready", "status": "True"}])
    print("handled", name, flush=True)
