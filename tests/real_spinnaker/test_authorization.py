"""An account's permissions decide who may deploy with it, and who sees it."""

import pytest

from tests.real_spinnaker.identities import LDAP
from tests.real_spinnaker.install import BEHIND_DECK, WITHOUT_ROSCO, kubernetes_account


@pytest.fixture
def guarded(spinnaker, ldap):
    """Deploys with LDAP and the account `guarded`, and returns a client for each user."""

    def deploy(permissions, config):
        spinnaker.kube.apply(kubernetes_account("guarded", permissions=permissions))
        spinnaker.deploy(BEHIND_DECK | {"security.authn.ldap": LDAP} | config, settings=WITHOUT_ROSCO)
        return [spinnaker.gate(auth=(name, f"{name}-password")) for name in ("alice", "bob", "carol")]

    return deploy


def assert_only_the_first_deploys(spinnaker, permitted, denied):
    application = permitted.save_application()
    permitted.save_pipeline(application, "guarded")
    refused = denied.run_pipeline(application)
    assert refused["status"] == "TERMINAL"
    assert "denied" in str(refused["stages"][0]["context"]["exception"]).lower()
    assert spinnaker.kube.get(f"Pod/{application}") is None
    execution = permitted.run_pipeline(application)
    assert execution["status"] == "SUCCEEDED", execution
    spinnaker.assert_deployed(application)


def test_without_fiat_clouddriver_denies_an_account_to_a_user_who_may_not_write(spinnaker, guarded):
    alice, bob, _ = guarded({"WRITE": ["deployers"]}, {})
    assert_only_the_first_deploys(spinnaker, alice, bob)


def test_fiat_denies_an_account_to_a_user_who_may_only_read_and_hides_it_from_others(spinnaker, guarded):
    alice, bob, carol = guarded(
        {"READ": ["deployers", "viewers"], "WRITE": ["deployers"]}, {"security.authz.enabled": True}
    )
    assert_only_the_first_deploys(spinnaker, alice, bob)
    assert {each["name"] for each in bob.call("GET", "/credentials")} == {"guarded", "home"}
    assert {each["name"] for each in carol.call("GET", "/credentials")} == {"home"}
    assert spinnaker.gate().is_refused()
