"""While Pingdom is known to be slow, an operator's runs do not wait for it."""

import threading
from contextlib import suppress

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client import Client
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.errors import Postponed, Unanswered
from tests.pingdom.support import Pingdom
from tests.support.kube import eventually

TIMEOUT = 2


@pytest.mark.slow
def test_after_a_timeout_requests_wait_and_then_only_one_at_a_time_is_sent(account):
    client = Client(account.base_url, account.token, TIMEOUT, use_circuit_breaker=True)
    account.disturb({"delay": TIMEOUT + 1, "times": 2})
    with pytest.raises(Unanswered):
        client.search()
    with pytest.raises(Postponed, match=f"did not answer within {TIMEOUT}s: requests wait until"):
        client.search()
    assert len(account.requests()) == 1
    assert Client(account.base_url, Pingdom(account.base_url).token, 30, use_circuit_breaker=True).search() == []

    def is_sent():
        with suppress(Postponed):
            with suppress(Unanswered):
                client.search()
            return True
        return False

    trial = threading.Thread(target=eventually, args=(is_sent,))
    trial.start()
    eventually(lambda: len(account.requests()) == 2)
    assert not is_sent()
    trial.join()
    assert len(account.requests()) == 2

    # A playbook or a command is not held back, and a quick reply ends the pauses.
    assert Client(account.base_url, account.token, 30).search() == []
    eventually(is_sent)
    assert client.search() == []
