"""A member is a group: it is known by its UID, is skipped only while nothing bears on it, and holds up no other."""

import json
import threading
from itertools import count

import pytest

from tests.kube.sync.support import job
from tests.object_template.fleets import FLEET, fleet, team, wait_members, workers
from tests.support.kube import condition, config_map, eventually, open_crd
from tests.support.templates import making

pytestmark = pytest.mark.usefixtures("operator")


def job_runs(kube):
    created = (each for each in kube.requests() if each["responseStatus"]["code"] == 201)
    return sum("/jobs/" in each["requestURI"] and "dryRun" not in each["requestURI"] for each in created)


@pytest.mark.parametrize("spec", [{"ttlSecondsAfterFinished": 0}, {}], ids=["ttl", "no ttl"])
def test_a_member_that_is_made_again_runs_its_own_job(kube, spec):
    kube.apply(team("red"))
    kube.wait_ready(kube.apply(fleet(json.dumps(job(**spec), indent=1))))
    kube.patch(FLEET, {"spec": {"suspend": True}})
    kube.wait(FLEET, lambda obj: condition(obj, "Suspended"))
    kube.delete("ConfigMap/red")
    kube.apply(team("red"))
    assert job_runs(kube) == 1
    kube.patch(FLEET, {"spec": {"suspend": False}})
    eventually(lambda: job_runs(kube) == 2)
    kube.wait_ready(FLEET)
    kube.reconcile(FLEET)
    assert job_runs(kube) == 2


def test_a_changed_readiness_rule_judges_the_members_again(kube):
    crd = open_crd(f"{kube.namespace}.example", "Gadget")
    kube.install_crd(crd)
    kube.apply(team("red"))
    gadget = {"apiVersion": f"{kube.namespace}.example/v1", "kind": "Gadget", "metadata": {"name": "g"}}
    kube.wait_ready(kube.apply(fleet(json.dumps(gadget, indent=1))))
    kube.apply(team("blue", other="1") | {"metadata": {"name": "unrelated"}})
    rule = {"CrReadyWhenFieldPath": "{$.status.phase}", "CrReadyWhenFieldValue": "Up"}
    kube.patch(crd, {"metadata": {"annotations": {f"smith.atlassian.com/{key}": text for key, text in rule.items()}}})
    wait_members(kube, progressing=1)


def test_a_template_that_selects_itself_settles(kube, operator):
    for_each = {"apiVersion": "package-operator.run/v1alpha1", "kind": "ObjectTemplate"}
    index = kube.wait_ready(kube.apply(making("index", config_map("about"), forEach=for_each)))
    operator.settle()
    settled = kube.get(index)
    operator.settle()
    assert (kube.get(index), kube.names("ConfigMap")) == (settled, {"about"})


def test_an_output_that_someone_keeps_touching_holds_up_nothing(kube):
    for name in ("red", "blue"):
        kube.apply(team(name, workers="1"))
    kube.wait_ready(kube.apply(fleet()))
    stop = threading.Event()

    def touch():
        for number in count():
            kube.patch("ConfigMap/red-app", {"metadata": {"annotations": {"beat": str(number)}}})
            if stop.wait(0.05):
                return

    (toucher := threading.Thread(target=touch)).start()
    try:
        for name in ("red", "blue", "new"):
            kube.apply(team(name, workers="2"))
        eventually(lambda: workers(kube) == {"red-app": "2", "blue-app": "2", "new-app": "2"})
        wait_members(kube, total=3)
    finally:
        stop.set()
        toucher.join()
