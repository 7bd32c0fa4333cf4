import socket

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import hung_webhooks
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.transport import Transport
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from tests.support.kube import config_map, eventually


@pytest.fixture
def silent_webhook(kube):
    """Never answers about the ConfigMaps in the test's namespace that have the label `checked`."""
    with socket.create_server(("127.0.0.1", 0), backlog=50) as listener:
        webhook = {
            "name": "silent.example.invalid",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 1,
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": kube.namespace}},
            "objectSelector": {"matchLabels": {"checked": "yes"}},
            "clientConfig": {"url": f"https://127.0.0.1:{listener.getsockname()[1]}/"},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["*"]}],
        }
        kind = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration"}
        kube.apply(kind | {"metadata": {"name": kube.namespace}, "webhooks": [webhook]})
        yield


def test_a_silent_webhook_is_waited_for_once_and_blocks_only_what_it_selects(kube, silent_webhook, monkeypatch):
    monkeypatch.setattr(hung_webhooks, "SLOW_SECONDS", 0.9)
    monkeypatch.setattr(hung_webhooks, "SHORT_TIMEOUT", "300ms")

    def refusal(name, checked):
        try:
            kube.cluster.apply(config_map(name, namespace=kube.namespace, labels={"checked": checked}), dry_run=True)
        except ApiError as error:
            return str(error)
        return None

    eventually(lambda: refusal("first", "yes"))
    timeouts, send = [], Transport.open

    def noting(self, *arguments, **details):
        timeouts.append(details["query"]["timeout"])
        return send(self, *arguments, **details)

    with monkeypatch.context() as patch:
        patch.setattr(Transport, "open", noting)
        assert refusal("unselected", "no") is None
        for number in range(50):
            assert "silent.example.invalid" in refusal(f"c{number}", "yes")
    assert timeouts == ["300ms"] * 5
