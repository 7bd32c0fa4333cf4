"""What a release stored opens in every later one, and a new version alone changes nothing that runs.

Each file in stored/ is the status that one release wrote for `one_of_each`. Add one for a release that stores
anything new, and never edit an old one.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.migration.support import converge, workloads
from tests.support.kube import eventually
from watchbill import collection

STORED = sorted(Path(__file__).with_name("stored").glob("*.json"))


def test_a_new_version_of_the_operator_restarts_no_pod(kube, start_operator, pingdom, one_of_each, tmp_path):
    resources, operator = one_of_each(), start_operator()
    converge(kube, operator, resources)
    operator.stop()
    before, writes, requests = workloads(kube), len(kube.writes()), pingdom.writes()

    # Another version of the collection, with other code, goes ahead of the installed one.
    newer = tmp_path / "ansible_collections/watchbill/operator"
    shutil.copytree(collection.root(), newer)
    galaxy = newer / "galaxy.yml"
    galaxy.write_text(galaxy.read_text().replace("\nversion: ", "\nversion: 9"))
    (newer / "plugins/module_utils/kube/novelty.py").write_text("NEW = True\n")
    operator = start_operator(env={"PYTHONPATH": str(tmp_path), "ANSIBLE_COLLECTIONS_PATH": str(tmp_path)})
    eventually(lambda: len(operator.records("run finished", trigger="operator changed")) == len(resources))
    operator.settle()

    assert {run["outcome"] for run in operator.runs(kube.namespace)} == {"ok"}
    assert (workloads(kube), pingdom.writes()) == (before, requests)
    assert all(write.endswith("/status") for write in kube.writes()[writes:])


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_status_from_an_earlier_release_is_kept_whole_and_understood(kube, start_operator, one_of_each, path):
    stored, resources = json.loads(path.read_text().replace("NAMESPACE", kube.namespace)), one_of_each()
    for resource in resources:
        status = stored[resource["kind"]]
        assert kube.set_status(kube.apply(resource), status)["status"] == status

    operator = start_operator()
    eventually(lambda: {run["kind"] for run in operator.records("run finished", outcome="ok")} == stored.keys())
    assert kube.names("Deployment") == {"rendered", "bundled", "spin-gate", "spin-redis"}
