"""A compiled role may find that it needs the engine only after it has written. The engine then finds nothing to do."""

import shutil

from tests.own_controller.test_example import CRD, EXAMPLE, web_app
from tests.support.kube import eventually
from tests.support.operator import sandbox_environment
from watchbill.runtime import watches
from watchbill.runtime.jobs import job_for


def test_a_repair_is_told_and_counted_once(no_operator, kube, sandbox, executor, tmp_path):
    home = shutil.copytree(EXAMPLE, tmp_path / "example")
    (home / "roles/webapp/templates/status.yaml.j2").write_text("address: {{ 3 | ansible.builtin.human_readable }}")
    [watch] = watches.load(home / "watches.yaml")
    kube.install_crd(CRD, keep=True)
    shop = kube.apply(web_app(env={"A": "b"}))
    with executor("warm", sandbox_environment(sandbox)) as warm:

        def run():
            return warm.run(job_for(watch, kube.get(shop), "same", 120))

        assert run().failures == []
        kube.delete("ConfigMap/shop")
        assert run().failures == []
        status, events = kube.get(shop)["status"], kube.list("Event")
        kube.delete(shop)
        eventually(lambda: not (kube.get(shop) and run()))
    told = [event["message"] for event in events if event["reason"] == "DriftUndone"]
    assert (told, status.get("repairCount")) == (
        [f"restored ConfigMap {kube.namespace}/shop, which had been deleted"],
        1,
    )
    assert status["address"] == "3.00 Bytes"
