"""A new version reconciles every resource once, because the fingerprint differs, and changes nothing that runs.

tests/release covers what earlier releases stored.
"""

import shutil

from tests.migration.support import converge, workloads
from tests.support.kube import eventually
from watchbill import collection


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
