"""The first example grows up: it is split for high availability, and gets Fiat and a Gate behind Deck's proxy.

Each of these restarts every service, so they come in one change.
"""

import pytest

from tests.real_spinnaker.identities import LDAP
from tests.real_spinnaker.install import HA_SETTINGS, kubernetes_account
from tests.spinnaker.support import HA
from tests.support.kube import eventually


@pytest.fixture(scope="module")
def users(spinnaker, application, ldap):
    """A client for a deployer, for a viewer and for a user of another team."""
    config = HA | {
        "deploymentEnvironment.haServices.clouddriver.disableClouddriverRoDeck": True,
        "security.apiSecurity.overrideBaseUrl": "/gate",
        "security.authn.ldap": LDAP,
        "security.authz.enabled": True,
    }
    # READ is refused until Fiat is on, so nothing restarts for the account alone.
    spinnaker.kube.apply(
        kubernetes_account("guarded", permissions={"READ": ["deployers", "viewers"], "WRITE": ["deployers"]})
    )
    spinnaker.deploy(config, settings=HA_SETTINGS | {"rosco.enabled": False})
    return [spinnaker.gate(auth=(name, f"{name}-password")) for name in ("alice", "bob", "carol")]


def test_the_first_pipeline_survives_the_split_and_still_deploys(spinnaker, application, users):
    assert set(spinnaker.pods()) == {*HA_SETTINGS, "fiat", "front50", "gate", "orca", "redis"}
    eventually(lambda: users[0].pipelines(application) == ["deploy"], 120, 2)
    spinnaker.assert_deploys(users[0], application)


def test_fiat_denies_an_account_to_a_user_who_may_only_read_and_hides_it_from_others(spinnaker, users):
    alice, bob, carol = users
    spinnaker.assert_only_the_first_deploys(alice, bob)
    eventually(lambda: {each["name"] for each in bob.call("GET", "/credentials")} == {"guarded", "home"}, 120, 2)
    assert {each["name"] for each in carol.call("GET", "/credentials")} == {"home"}
    assert spinnaker.gate().is_refused()
