"""The contract tests run on the stand-in, or with WATCHBILL_TEST_PINGDOM=account on the account of PINGDOM_API_TOKEN.

They make only paused checks, which alert nobody and have a tag of their own, and remove them afterwards.
"""

import os
import time
import uuid
from contextlib import ExitStack

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import access
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client import Client
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.maintenance import client as maintenance
from tests.support.playbooks import call_module

TARGET = os.environ.get("WATCHBILL_TEST_PINGDOM")


def pytest_configure():
    if TARGET not in (None, "", "account"):
        raise pytest.UsageError("WATCHBILL_TEST_PINGDOM must be `account`, or unset for the stand-in")
    if TARGET and not access.own_token():
        raise pytest.UsageError("Nothing was tested: set PINGDOM_API_TOKEN or PINGDOM_API_TOKEN_FILE to a token")


class Subject:
    """An account, and the label of all that one test makes in it."""

    def __init__(self, base_url, token):
        self.client = Client(base_url, token, timeout=60)
        self.label = f"contract-test-{uuid.uuid4().hex[:12]}"

    def call(self, module, /, **options):
        return call_module(module, api_token=self.client.token, base_url=self.client.base_url, **options)

    def check(self, **options):
        return self.call("pingdom_check", identity_tag=self.label, name=self.label, paused=True, **options)

    def transaction(self, **options):
        return self.call("pingdom_transaction", identity_tag=self.label, name=self.label, paused=True, **options)

    def window(self, **options):
        return self.call("pingdom_maintenance", description=self.label, **options)

    def clean_up(self, kinds):
        """Finds things by the label, since a failed test may not have learnt their ids. Each step is tried."""
        with ExitStack() as steps:
            for kind in kinds:
                steps.callback(self._remove_checks, self.client.for_type(kind))
            steps.callback(self._remove_windows)

    def _remove_checks(self, client):
        for check in client.search([self.label]):
            if self.label in check.tags:
                client.delete(check.id)

    def _remove_windows(self):
        for window in maintenance.list_windows(self.client):
            if window.description == self.label and window.until > time.time():
                maintenance.remove(self.client, window)


@pytest.fixture
def subject(request):
    if TARGET:
        made = Subject(access.own_root(), access.own_token())
    else:
        account = request.getfixturevalue("account")
        made = Subject(account.base_url, account.token)
    yield made
    # Not every plan has transaction checks.
    made.clean_up(["http", "transaction"] if "transaction" in request.node.name else ["http"])
