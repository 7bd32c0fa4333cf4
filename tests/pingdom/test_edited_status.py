"""Status can be edited, so no id in it lets a resource change or delete what is not its own."""

import pytest

from tests.pingdom.support import SHOP, Pingdom, checks, event, left_by_upstream, settled, tag_of, transaction, window

pytestmark = pytest.mark.usefixtures("operator")
SHARED = {"tokenSecretRef": None}


@pytest.fixture
def operators(sandbox):
    """The account of the operator's own token."""
    environment = sandbox.environment()
    account = Pingdom(environment["PINGDOM_BASE_URL"], environment["PINGDOM_API_TOKEN"])
    before = account.checks()
    yield account
    for check_id in account.checks().keys() - before.keys():
        account.remove(check_id)


def test_an_id_in_status_takes_nothing_from_the_operators_account(kube, operators):
    check_id, transaction_id = operators.add(), operators.add_transaction()
    before = operators.checks()[check_id], operators.transactions()[transaction_id]
    claims = {
        "upstream": (checks, {"ID": check_id}),
        "tagged": (checks, {"ID": check_id, "ownerTag": tag_of(kube, "tagged"), "signature": "é" * 32}),
        "adopted": (checks, {"ID": check_id, "adoptedCheckID": check_id}),
        "transaction": (transaction, {"ID": transaction_id, "type": "transaction"}),
    }
    for name, (build, status) in claims.items():
        policy = "Orphan" if name == "tagged" else None
        spec = SHARED | {"adoptCheckID": status.get("adoptedCheckID"), "deletionPolicy": policy}
        left_by_upstream(kube, build(name, spec=spec), status)
        assert f"add the tag {tag_of(kube, name)}" in kube.wait_unready(f"Checks/{name}", "AdoptionNotAllowed")
    kube.kubectl("delete", "checks", "--all", "--timeout=60s")
    assert (operators.checks()[check_id], operators.transactions()[transaction_id]) == before
    assert "is kept" in event(kube, "NotOwned", "Checks/upstream")


def test_the_administrator_hands_over_upstreams_check_by_adding_the_owner_tag(kube, operators):
    check_id = operators.add()
    left_by_upstream(kube, checks(spec=SHARED), {"ID": check_id})
    assert "WATCHBILL_PINGDOM_ALLOW_ADOPTION" in kube.wait_unready(SHOP, "AdoptionNotAllowed")
    operators.edit(check_id, tags=[tag_of(kube)])
    kube.reconcile(SHOP)
    assert kube.wait_ready(SHOP)["status"]["ID"] == check_id


def test_an_owner_tag_that_was_removed_in_pingdom_is_put_back(kube, operators):
    check_id = settled(kube, checks(spec=SHARED))
    operators.edit(check_id, tags=[])
    assert kube.reconcile(SHOP)["status"]["ID"] == check_id
    assert operators.checks()[check_id]["tags"] == [tag_of(kube)]


def test_a_resource_goes_back_to_its_own_check_and_windows(kube, pingdom):
    theirs = pingdom.add(name="Made by hand")
    their_window = pingdom.add_window("backup", theirs)
    before = pingdom.checks(), pingdom.windows()
    own = settled(kube, checks(spec={"maintenance": [window("backup", 3600, 7200)]}))
    forged = [{"name": name, "state": "Scheduled", "IDs": [their_window]} for name in ("backup", "dropped")]
    forgery = {"ID": theirs, "duplicateIDs": [theirs], "maintenance": forged, "signature": None}
    kube.set_status(SHOP, forgery)
    assert kube.reconcile(SHOP)["status"]["ID"] == own

    kube.patch(SHOP, {"spec": {"suspend": True}})
    kube.wait(SHOP, lambda obj: obj["status"]["outcome"] == "suspended")
    kube.set_status(SHOP, forgery)
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert (pingdom.checks(), pingdom.windows()) == before
