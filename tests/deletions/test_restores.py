"""A namespace is backed up with no UIDs, owners or status, and restored in any order."""

import pytest

from tests.bundle.support import BUNDLE, bundle, converge, entry, map_entry, message, wait_states
from tests.deletions.support import DATA, backed_up, claim, held, late_binding, password, told, uid_at
from tests.kube.sync.support import job
from tests.support.kube import condition, eventually

pytestmark = pytest.mark.usefixtures("operator")
LOGIN, SETTINGS = "Secret/login", "ConfigMap/settings"
JOBS = [entry(job(ttlSecondsAfterFinished=0), "login"), entry(job(name="seed"), "login")]


@pytest.fixture
def backup(kube):
    """The Bundle and its objects as a backup has them, once all are deleted. It leaves finished Jobs out."""
    late_binding(kube)
    converge(kube, password(), entry(claim()), map_entry("settings"), *JOBS)
    kube.wait_gone("Job/migrate")
    saved = {target: backed_up(kube.get(target)) for target in (BUNDLE, LOGIN, DATA, SETTINGS)}
    kube.delete(BUNDLE)
    for target in saved:
        kube.wait_gone(target)
    return saved


def job_creations(kube):
    return sum(each["responseStatus"]["code"] == 201 for each in kube.requests() if "/jobs/" in each["requestURI"])


@pytest.mark.parametrize("bundle_first", [False, True])
def test_a_bundle_takes_its_objects_back_and_runs_no_job_again(kube, backup, bundle_first):
    ran = job_creations(kube)
    if bundle_first:
        kube.create_as("velero", backup.pop(BUNDLE))
        assert "restored from a backup" in message(wait_states(kube, login="InProgress", data="InProgress"), "login")
        del backup[SETTINGS]
    restored = {target: kube.create_as("velero", saved) for target, saved in reversed(backup.items())}
    kube.wait_ready(BUNDLE)
    assert {target: uid_at(kube, target) for target in restored} == {
        target: obj["metadata"]["uid"] for target, obj in restored.items()
    }
    assert (kube.get(LOGIN)["data"], job_creations(kube)) == (backup[LOGIN]["data"], ran)
    assert "/login" in held(converge(kube, map_entry("settings")))


def test_a_password_that_was_not_restored_is_not_replaced_beside_its_claim(kube, backup):
    for target in (DATA, BUNDLE):
        kube.create_as("velero", backup[target])
    wait_states(kube, login="InProgress", data="Ready")
    kube.reconcile(BUNDLE)
    assert "change the key's `rotate`" in message(wait_states(kube, login="TerminalError"), "login")
    assert kube.get(LOGIN) is None
    converge(kube, password(rotate=1), entry(claim()))
    assert kube.get(LOGIN)["data"] != backup[LOGIN]["data"]


@pytest.mark.parametrize("loss", [None, {"data": {"password": None}}], ids=["secret", "key"])
def test_a_lost_password_with_no_claim_is_replaced_with_a_warning(kube, loss):
    converge(kube, password())
    old = kube.get(LOGIN)["data"]
    kube.patch(LOGIN, loss) if loss else kube.delete(LOGIN)
    assert eventually(lambda: told(kube, BUNDLE, "PasswordLost")) == [
        f"the generated value of password in Secret {kube.namespace}/login has been lost, so a new one was made"
    ]
    assert kube.get(LOGIN)["data"].keys() == old.keys()


def test_a_copy_of_a_resource_under_another_name_starts_afresh(kube):
    original = converge(kube, password())
    copy = bundle(password("other"), name="copy")
    copy["metadata"]["annotations"] = original["metadata"]["annotations"]
    assert condition(kube.wait_ready(kube.apply(copy)))["status"] == "True"
    assert kube.get("Secret/other")["data"] != kube.get(LOGIN)["data"]


def test_a_resource_that_waits_for_its_data_can_be_deleted(kube, backup):
    kube.create_as("velero", backup[BUNDLE])
    wait_states(kube, data="InProgress")
    kube.delete(BUNDLE)
    kube.wait_gone(BUNDLE)
