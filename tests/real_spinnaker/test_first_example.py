"""examples/spinnaker-minimal.yaml saves and runs a pipeline, and keeps it when its stores change."""

import re
import subprocess
import uuid
from pathlib import Path

from tests.pod.pods import ready_pods, shell
from tests.real_spinnaker.install import NAMESPACE, TARGET
from tests.support.kube import eventually, secret


def test_a_saved_pipeline_deploys_a_pod_through_a_spinnaker_account(spinnaker, application):
    assert set(spinnaker.pods()) == {"clouddriver", "echo", "front50", "gate", "orca", "redis", "rosco"}
    spinnaker.assert_deploys(spinnaker.gate(), application)


def test_the_history_of_executions_survives_redis_pod(spinnaker, application):
    assert_survives_a_new_redis(spinnaker, spinnaker.assert_deploys(spinnaker.gate(), application))


def assert_survives_a_new_redis(spinnaker, execution):
    before = spinnaker.pods()["redis"]
    spinnaker.kube.delete(f"Pod/{before}")
    spinnaker.kube.wait_gone(f"Pod/{before}")
    spinnaker.settle()
    # Gate gives an empty answer while Orca reconnects.
    assert eventually(lambda: spinnaker.gate().call("GET", f"/pipelines/{execution}"), 120, 2)["status"] == "SUCCEEDED"


def test_the_manuals_steps_move_the_history_from_a_redis_with_no_volume(spinnaker, application, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/spinnaker.md").read_text()
    steps = re.search(r"### Moving Redis to a volume.*?```sh\n(.*?)```", manual, re.DOTALL)[1]
    cluster = spinnaker.kube.sandbox
    in_namespace = f"kubectl() {{ '{cluster.kubectl}' --kubeconfig='{cluster.kubeconfig}' -n {NAMESPACE} \"$@\"; }}"

    spinnaker.kube.patch(TARGET, {"spec": {"redisVolume": {"enabled": False}}})
    spinnaker.settle()
    # The claim is kept, with its data, until someone deletes it.
    spinnaker.kube.delete("PersistentVolumeClaim/spin-redis-data")
    spinnaker.kube.wait_gone("PersistentVolumeClaim/spin-redis-data")
    eventually(lambda: spinnaker.gate().call("GET", f"/applications/{application}/pipelines") == [], 120, 2)
    execution = spinnaker.assert_deploys(spinnaker.gate(), application)
    for part in re.split(r"(?m)^# Wait.*", steps):
        subprocess.run(["sh", "-ec", f"{in_namespace}\n{part}"], cwd=tmp_path, check=True, timeout=180)
        spinnaker.settle()
    assert_survives_a_new_redis(spinnaker, execution)


def test_the_pipeline_survives_a_new_database_password_which_restarts_only_front50(spinnaker, application):
    kube, before, password = spinnaker.kube, spinnaker.pods(), uuid.uuid4().hex
    [database] = ready_pods(kube, "app=database")
    login = 'mariadb --host=127.0.0.1 --user=spinnaker --password="$MARIADB_PASSWORD"'
    shell(kube, database, f"""{login} --execute="SET PASSWORD = PASSWORD('{password}')" """)
    kube.patch("Secret/database", {"data": secret("database", {"password": password})["data"]})
    spinnaker.settle()
    assert {name for name, pod in spinnaker.pods().items() if pod != before[name]} == {"front50"}
    eventually(lambda: spinnaker.gate().pipelines(application) == ["deploy"], 120, 2)
    spinnaker.gate().save_application()
