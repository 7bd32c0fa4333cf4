import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import hung_webhooks
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.transport import Transport
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from tests.kube.client.webhooks import silent_webhook
from tests.support.kube import config_map, eventually


@pytest.fixture
def webhook(kube):
    with silent_webhook(kube, timeout=1):
        yield


def test_a_silent_webhook_is_waited_for_once_and_blocks_only_what_it_selects(kube, webhook, monkeypatch):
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
