"""The first example grows up: it is split for high availability, and gets Fiat and a Gate behind Deck's proxy.

Each of these restarts every service, so they come in one change.
"""

import pytest

from tests.real_spinnaker.identities import LDAP
from tests.real_spinnaker.install import HA_SETTINGS, NAMESPACE, kubernetes_account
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
    # A new Fiat learns of the applications at its next sync, which saving one brings about.
    users[0].save_application()
    eventually(lambda: users[0].pipelines(application) == ["deploy"], 120, 2)
    spinnaker.assert_deploys(users[0], application)


def test_fiat_denies_a_deploy_to_a_user_who_may_only_read_the_account(spinnaker, users):
    alice, bob, _ = users
    spinnaker.assert_only_the_first_deploys(alice, bob)
    assert spinnaker.gate().is_refused()


def test_fiat_hides_an_accounts_objects_from_a_user_who_may_not_read_it(spinnaker, application, users):
    _, bob, carol = users
    spinnaker.kube.patch("Pod/people", {"metadata": {"annotations": {"moniker.spinnaker.io/application": application}}})
    path = f"/manifests/guarded/{NAMESPACE}/pod people"
    eventually(lambda: bob.call("GET", path)["account"] == "guarded", 120, 2)
    assert carol.request("GET", path).status_code == 403
