"""Records a release: `python -m tests.release.record CHECKOUT`, where `make setup` has been run in the checkout.

It runs the release's own sandbox and operator on the files in scenario/, and writes recorded/VERSION/. Record each
release once, and never edit a recording.
"""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import yaml

from tests.pingdom.support import Pingdom
from tests.release import state, surface
from tests.support.kube import OUR_KINDS, Kube, condition, eventually
from tests.support.operator import Operator
from watchbill.sandbox.control import Sandbox, without_settings

SCENARIO = Path(__file__).with_name("scenario")
ACCOUNTS = ("operator", "team")
NEVER_READY = ("ObjectTemplate/observed", "Bundle/failed")


def documents(path, namespace=""):
    text = path.read_text().replace("$NAMESPACE", namespace)
    return [obj for obj in yaml.safe_load_all(text) if obj["kind"] != "Namespace"]


def production_spinnaker(checkout):
    """The release's own example, with SpinnakerAccounts turned on."""
    objects = documents(checkout / "examples/spinnaker-production.yaml")
    for obj in objects:
        del obj["metadata"]["namespace"]
        if obj["kind"] == "SpinnakerService":
            obj["spec"]["accounts"] = {"enabled": True}
    return objects


def play(kube, checkout, pingdom_url):
    """Applies the scenario, then does what users do later: edits, deletions, scaling and tampering."""
    files = ("existing", "templates", "fleets", "bundles", "held", "checks", "accounts")
    objects = [obj for name in files for obj in documents(SCENARIO / f"{name}.yaml", kube.namespace)]
    objects += production_spinnaker(checkout)
    for obj in objects:
        if state.name_of(obj) == "Checks/adopted":
            obj["spec"]["adoptCheckID"] = Pingdom(pingdom_url, "sandbox-team").add(type="tcp", port=5432)
        kube.apply(obj, manager="kubectl")
    for obj in objects:
        if obj["kind"] in OUR_KINDS and state.name_of(obj) not in NEVER_READY:
            kube.wait_ready(obj, timeout=300)

    # Smith leaves a Deployment without this checksum. The Bundle then stores a baseline, and does not roll it.
    without_checksum = {"metadata": {"annotations": {"watchbill.dev/mount-hash": None}}}
    kube.patch("Deployment/legacy", {"spec": {"template": without_checksum}})
    Pingdom(pingdom_url, "sandbox-operator").disturb(state.ONE_FAILED_READ)
    kube.reconcile("Checks/admin")
    kube.wait_ready("Checks/admin")
    kube.patch("Deployment/shop", {"spec": {"replicas": 3}})
    kube.patch("Bundle/reports", [{"op": "remove", "path": "/spec/resources/0"}])
    kube.patch("Bundle/vault", [{"op": "remove", "path": "/spec/resources/0"}])
    kube.patch("ConfigMap/vault-settings", {"data": {"sealed": "no"}})
    kube.delete("Bundle/leaving")
    kube.delete("Checks/orphaned")
    kube.patch("ObjectTemplate/broken", {"spec": {"template": "{{ nonsense"}})
    second_edition = kube.get("ObjectTemplate/suspended")["spec"]["template"].replace("first", "second")
    kube.patch("ObjectTemplate/suspended", {"spec": {"suspend": True, "template": second_edition}})
    kube.patch("ConfigMap/facts", {"data": {"port": "1"}})
    first_output = kube.get("ObjectTemplate/shrinking")["spec"]["template"].partition("---")[0]
    kube.patch("ObjectTemplate/shrinking", {"spec": {"template": first_output}})
    kube.delete("ConfigMap/team-blue")
    kube.patch("ConfigMap/team-green", {"data": {"size": None}})

    kube.wait("ConfigMap/facts", lambda obj: obj["data"]["port"] == "5432")
    kube.wait_gone("Checks/orphaned")
    kube.wait_unready("ObjectTemplate/broken")
    kube.wait_unready("Bundle/leaving", "Deleting")
    kube.wait("ObjectTemplate/suspended", lambda obj: condition(obj, "Suspended"))
    kube.wait("ObjectTemplate/observed", lambda obj: condition(obj, "ObserveOnly"))
    kube.wait("Deployment/shop", lambda obj: obj["status"].get("availableReplicas") == 3)
    kube.wait("Deployment/legacy", lambda obj: "watchbill.dev/mount-baseline" in obj["metadata"]["annotations"])
    for name in ("ConfigMap/unwanted", "ConfigMap/team-blue-quota"):
        kube.wait(name, lambda obj: state.UNWANTED_SINCE in obj["metadata"].get("annotations", {}))
    kube.wait_unready("ClusterObjectTemplate/upgrade-teams", "MembersFailed")
    kube.wait_unready("Bundle/failed")
    kube.wait("Bundle/vault", lambda obj: condition(obj, "Held"))
    eventually(lambda: kube.names("Job") == {"shop-migrate", "store-seed"})
    kube.wait_ready("Bundle/legacy")
    kube.wait_ready("Bundle/reports")
    kube.wait_ready(kube.reconcile("Bundle/shop"))


def run_release(checkout, sandbox, scratch, namespace):
    """What the release stores, and its metrics."""
    kube, pingdom_url = Kube(sandbox, namespace), sandbox.environment()["PINGDOM_BASE_URL"]
    programs = checkout / ".venv/bin"
    environment = state.settings(pingdom_url) | {"PATH": f"{programs}{os.pathsep}{os.defpath}"}
    election = ["--leader-elect", f"--leader-election-namespace={namespace}"]
    operator = Operator(sandbox, scratch, election, environment, program=programs / "watchbill").start()
    try:
        play(kube, checkout, pingdom_url)
        operator.settle()
        metrics = surface.metrics(operator.samples())
    finally:
        operator.stop()
    accounts = {name: Pingdom(pingdom_url, f"sandbox-{name}") for name in ACCOUNTS}
    stored = {
        "clusterID": kube.get("Namespace/kube-system")["metadata"]["uid"],
        "pingdom": {name: list(account.checks().values()) for name, account in accounts.items()},
        "transactions": {name: list(account.transactions().values()) for name, account in accounts.items()},
        "windows": {name: list(account.windows().values()) for name, account in accounts.items()},
        **state.packed(state.objects_in(kube).values()),
    }
    return stored, metrics


def main(checkout):
    # The checkout is only read.
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"

    def run(program, *arguments):
        command = [checkout / ".venv/bin" / program, *arguments]
        return subprocess.check_output(command, env=without_settings(os.environ), text=True)

    folder = state.RECORDINGS / tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["version"]
    if folder.exists():
        sys.exit(f"{folder} exists. A release is recorded only once.")
    # A namespace of its own, so that the test of one release need not wait until another's has been deleted.
    namespace = f"upgrade-{folder.name.replace('.', '-')}"
    names = set(run("python", "-I", "-B", surface.__file__, checkout).splitlines())
    with tempfile.TemporaryDirectory(prefix="watchbill-record-") as scratch:
        sandbox = Sandbox(Path(scratch, "sandbox"))
        run("watchbill", "sandbox", "up", "--dir", sandbox.directory)
        try:
            stored, metrics = run_release(checkout, sandbox, Path(scratch), namespace)
        finally:
            run("watchbill", "sandbox", "down", "--dir", sandbox.directory)
    folder.mkdir(parents=True)
    (folder / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(names | metrics)))
    (folder / "stored.json").write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n")
    print(f"Recorded {len(names | metrics)} names and {len(stored['objects'])} objects in {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
