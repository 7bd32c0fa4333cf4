"""An operator that knows nothing of Watchbill, under the real ansible-operator, with and without `watchbill-warm`."""

from pathlib import Path

import pytest

from tests.executor.support import with_an_internal_renamed
from tests.support.kube import condition, config_map, eventually, open_crd
from tests.support.stock import OtherOperator

pytestmark = [pytest.mark.stock_runtime, pytest.mark.timeout(900)]

HOME = Path(__file__).parent / "conventional"
FALLBACKS = "watchbill_warm_fallbacks_total"


def site(name, *titles):
    spec = {"pageTitles": list(titles)}
    return {"apiVersion": "conventional.example/v1", "kind": "Site", "metadata": {"name": name}, "spec": spec}


@pytest.fixture
def start(own_process, kube, sandbox):
    kube.install_crd(open_crd("conventional.example", "Site"), keep=True)
    kube.apply(config_map("theme", {"colour": "navy"}))

    def start(*, warm=True, env=None):
        as_administrator = {"KUBECONFIG": str(sandbox.kubeconfig)}
        return own_process(OtherOperator, as_administrator | (env or {}), home=HOME, warm=warm)

    return start


def succeeded(obj):
    return condition(obj, "Successful").get("status") == "True"


def owners(kube):
    made = [obj["metadata"] for kind in ("ConfigMap", "Secret") for obj in kube.list(kind)]
    return {
        meta["name"]: [each["name"] for each in meta["ownerReferences"]] for meta in made if "ownerReferences" in meta
    }


def test_each_object_gets_the_owner_of_the_run_that_made_it(kube, start):
    runtime = start()
    names = [f"site{number}" for number in range(8)]
    for made in [kube.apply(site(name, "home", "about")) for name in names]:
        kube.wait(made, succeeded)
    assert owners(kube) == {f"{name}-{part}": [name] for name in names for part in ("home", "about", "login")}
    assert runtime.metric(FALLBACKS) is None
    kept = [path.read_text() for top in runtime.run_directories() for path in top.rglob("*") if path.is_file()]
    assert any("navy" in text for text in kept)
    assert not any("swordfish" in text for text in [*kept, runtime.log()])


def live_a_life(kube, runtime):
    """Creates, edits, repairs, fails and deletes. Returns the conditions, objects and task names after each."""
    seen = []

    def note():
        runtime.settle()
        conditions = [
            (each["type"], each["status"], each["reason"], each["message"], each.get("ansibleResult", {}).get("ok"))
            for each in kube.get("Site/shop")["status"]["conditions"]
        ]
        seen.append((sorted(conditions, key=str), owners(kube)))

    kube.wait(kube.apply(site("shop", "home", "about")), succeeded)
    note()
    kube.apply(site("shop", "home", "contact"))
    kube.wait_gone("ConfigMap/shop-about")
    note()
    kube.delete("ConfigMap/shop-home")
    assert kube.wait("ConfigMap/shop-home")["data"] == {"title": "home", "colour": "navy"}
    note()
    failed = kube.wait(kube.apply(site("shop")), lambda obj: condition(obj, "Failure").get("status") == "True")
    assert "shop has no pages" in condition(failed, "Failure")["message"]
    kube.delete(failed)
    kube.wait_gone(failed)
    assert kube.get("ConfigMap/theme")["data"]["shop"] == "left"
    kube.patch("ConfigMap/theme", {"data": {"shop": None}})
    eventually(lambda: owners(kube) == {})
    tasks = {line for line in runtime.log().splitlines() if line.startswith("TASK [")}
    runtime.stop()
    return seen, tasks


def test_it_leaves_the_same_objects_status_and_log_warm_as_cold(kube, start):
    states, tasks = live_a_life(kube, start(warm=False))
    assert any("Make the pages" in line for line in tasks)
    assert live_a_life(kube, start()) == (states, tasks)


def test_when_the_probe_fails_runs_are_cold_and_counted(kube, start, tmp_path):
    runtime = start(env=with_an_internal_renamed(tmp_path))
    kube.wait(kube.apply(site("shop", "home")), succeeded, timeout=120)
    assert owners(kube) == {"shop-home": ["shop"], "shop-login": ["shop"]}
    assert runtime.metric(FALLBACKS) >= 1
    assert "_early_needs_tmp_path" in runtime.log()
