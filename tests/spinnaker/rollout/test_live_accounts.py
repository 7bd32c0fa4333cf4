"""SpinnakerAccounts on a real API server."""

from tests.spinnaker.support import BASIC, account, example, install, live, settled
from tests.support.kube import condition, eventually, secret

TARGET = "SpinnakerService/main"


def test_clouddriver_rolls_as_accounts_come_and_go(kube, operator):
    permissions = {"WRITE": ["ops"]}
    kube.apply(account("a", permissions=permissions))
    kube.apply(account("b"))
    settings = {
        f"{name}.enabled": False for name in (*BASIC, "clouddriver-caching", "clouddriver-ro-deck") if name != "deck"
    }
    kube.apply(
        install(
            {"deploymentEnvironment.haServices.clouddriver.enabled": True},
            settings=settings,
            accounts={"enabled": True, "dynamic": True},
        )
    )
    assert settled(kube, TARGET, operator)["status"]["accountCount"] == 2
    before = live(kube)

    def listed():
        made = live(kube)
        # The Secrets are listed first, so one may be newer than that list.
        assert all(made.files(f"clouddriver-{name}") for name in ("ro", "rw"))
        lists = [
            made.config(f"clouddriver-{name}", "clouddriver-accounts.yml")["kubernetes"]["accounts"]
            for name in ("ro", "rw")
        ]
        assert lists[0] == lists[1]
        return [(entry["name"], entry.get("permissions")) for entry in lists[0]]

    kube.apply(account("c"))
    eventually(lambda: listed() == [("a", permissions), ("b", None), ("c", None)])
    kube.delete("SpinnakerAccount/b")
    eventually(lambda: listed() == [("a", permissions), ("c", None)])
    assert live(kube).changed_since(before) == {"clouddriver-ro", "clouddriver-rw"}
    kube.wait_gone("SpinnakerAccount/b")


def test_an_accounts_own_run_only_validates_it(kube, operator):
    created = kube.apply(account("a", kubernetes={"kubeconfigSecret": {"name": "kube", "key": "config"}}))
    assert "kubeconfigSecret refers to Secret" in kube.wait_unready(created, "SecretMissing")
    assert "does not exist" in kube.get(created)["status"]["invalidReason"]

    kube.apply(secret("kube", {"config": "kind: Config"}))
    valid = kube.wait_ready(created)
    assert (valid["status"]["invalidReason"], condition(valid)["message"]) == ("", "the account is valid")
    assert valid["status"]["lastValidatedAt"]["seconds"] > 0
    assert kube.reconcile(created)["status"]["lastValidatedAt"] == valid["status"]["lastValidatedAt"]
    assert {write.split()[1].split("/")[0] for write in kube.writes()} <= {"spinnakeraccounts", "events"}

    assert "must be Kubernetes" in kube.wait_unready(kube.apply(account("cloud", type="AWS")), "InvalidConfiguration")


def test_the_example_account_is_valid(kube, operator):
    assert "warnings" not in kube.wait_ready(kube.apply(example("accounts")[1]))["status"]
