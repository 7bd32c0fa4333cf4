import socket
from contextlib import contextmanager

SELECTED = {"checked": "yes"}


@contextmanager
def silent_webhook(kube, timeout):
    """A listener on loopback that never answers about this namespace's ConfigMaps with the labels SELECTED."""
    with socket.create_server(("127.0.0.1", 0), backlog=50) as listener:
        webhook = {
            "name": "silent.example.invalid",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": timeout,
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": kube.namespace}},
            "objectSelector": {"matchLabels": SELECTED},
            "clientConfig": {"url": f"https://127.0.0.1:{listener.getsockname()[1]}/"},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["*"]}],
        }
        kind = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration"}
        kube.apply(kind | {"metadata": {"name": kube.namespace}, "webhooks": [webhook]})
        yield
