import pytest

from tests.pingdom import openapi
from tests.pingdom.support import Pingdom
from watchbill.sandbox.pingdom.server import StandIn


@pytest.fixture(scope="session")
def second_server():
    """A stand-in that is not the sandbox's."""
    server = StandIn().start()
    yield server
    server.stop()


@pytest.fixture
def account(second_server):
    """An account for a test that needs no cluster."""
    yield from openapi.validated(Pingdom(second_server.base_url))


@pytest.fixture
def pingdom(sandbox, kube):
    """An account of the sandbox's stand-in, whose token is in the Secret `pingdom`."""
    own = Pingdom(sandbox.environment()["PINGDOM_BASE_URL"])
    kube.apply(own.token_secret())
    yield from openapi.validated(own)
    # Without an id, these would reach every check of the account.
    assert not [request for request in own.requests("PUT", "DELETE") if request["path"].rstrip("/") == "/checks"]
