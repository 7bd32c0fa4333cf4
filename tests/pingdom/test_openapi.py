"""The check against Pingdom's OpenAPI description can fail, and corrects the description no more than it must."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client import Client
from tests.pingdom import openapi

pytestmark = pytest.mark.skipif(not openapi.DESCRIPTION, reason="needs PINGDOM_OPENAPI: see docs/checks-testing.md")


@pytest.fixture
def exchanges(account):
    client = Client(account.base_url, account.token, 60)
    common = {"name": "Shop", "hostname": "shop.example.com", "tags": ["shop"]}
    http = ("http", common | {"requestheaders": {"A": "1", "B": "2"}})
    for kind, settings in (http, http, ("ping", common)):
        client.get(client.create(kind, settings))
    return account.exchanges()


@pytest.mark.parametrize("correction", openapi.CORRECTIONS, ids=lambda correction: correction.__name__)
def test_each_correction_is_needed(exchanges, correction):
    others = tuple(each for each in openapi.CORRECTIONS if each is not correction)
    assert [fault for exchange in exchanges for fault in openapi.faults(exchange, others)]


def test_a_wrong_request_or_reply_is_found(exchanges):
    create, read, *_ = exchanges
    wrong = [create | {"body": create["body"] | each} for each in ({"hostname": "a"}, {"port": "80"}, {"userids": [1]})]
    wrong += [read | {"query": {"include_teams": "maybe"}}, read | {"path": "/check/1"}]
    for each in ({"status": "fine"}, {"type": {"http": {"port": "80"}}}):
        wrong.append(read | {"reply": {"check": read["reply"]["check"] | each}})
    assert [exchange for exchange in wrong if not openapi.faults(exchange)] == []
