"""The operator's image in a pod, from its install to its removal, with an application that really runs.

The tests share one installation, and the last one removes it. The application runs the operator's image too, for its
shell, so a cluster has to pull only one.
"""

import uuid

import pytest

from tests.bundle.support import bundle, entry, read_entry
from tests.pingdom.support import Pingdom, checks
from tests.pod.installation import Installation, crd_names
from tests.pod.pods import (
    TIMEOUT,
    UNTIL_STOPPED,
    enforce_restricted,
    name_of,
    pod_template,
    ready_pods,
    restarts,
    shell,
)
from tests.support.kube import Kube, condition, config_map, deployment, eventually, secret
from tests.support.templates import object_template, source
from watchbill.executor import releases
from watchbill.executor.compiled.workers import ON_THE_ENGINE
from watchbill.runtime import stock_cleanup

RUN_DIRECTORIES = stock_cleanup.TMP / stock_cleanup.RUN_DIRECTORIES


@pytest.fixture(scope="module", params=["run-install", "run-helm", "stock-install", "stock-helm"])
def installation(request, sandbox, images_for):
    runtime, method = request.param.split("-")
    images = images_for(runtime) or pytest.skip("the stock runtime needs ansible-operator on PATH, or in IMAGE")
    made = Installation(sandbox, method, runtime, images, replicas=2)
    try:
        made.install(images.first)
        yield made
    finally:
        made.remove()


@pytest.fixture(autouse=True)
def operator_logs(installation):
    """pytest shows them if the test fails."""
    yield
    print(installation.logs())


class Application:
    """A Deployment that reads a Secret, which an ObjectTemplate renders from a ConfigMap."""

    def __init__(self, kube, image):
        self.kube = kube
        self._set_host("first")
        rendered = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "database"}}
        rendered["stringData"] = {"URL": "postgres://{{ .config.value }}/shop"}
        template = pod_template("web", image, UNTIL_STOPPED, envFrom=[{"secretRef": {"name": "database"}}])
        self.resources = [
            kube.apply(object_template("database", rendered, [source("database-host")])),
            kube.apply(
                bundle(read_entry("database", "Secret"), entry(deployment("web", template=template), "database"))
            ),
        ]
        self._wait_until_it_reads("first")

    def pod(self):
        return ready_pods(self.kube, "app=web")[0]

    def assert_rolls_when_its_source_changes(self):
        before, host = self.pod(), uuid.uuid4().hex
        self._set_host(host)
        self._wait_until_it_reads(host)
        assert name_of(self.pod()) != name_of(before)

    def assert_untouched(self, before):
        assert (name_of(self.pod()), restarts(self.pod())) == (name_of(before), 0)
        assert shell(self.kube, before, "echo $URL").startswith("postgres://")

    def _set_host(self, host):
        self.kube.apply(config_map("database-host", {"value": host}))

    def _wait_until_it_reads(self, host):
        wanted = f"postgres://{host}/shop"
        eventually(lambda: shell(self.kube, self.pod(), "echo $URL", check=False) == wanted, TIMEOUT)
        for resource in self.resources:
            self.kube.wait_ready(resource, TIMEOUT)


@pytest.fixture(scope="module")
def kube(installation):
    """The application's namespace."""
    made = Kube(installation.cluster, f"{installation.home.namespace}-app")
    enforce_restricted(made)
    yield made
    made.delete(f"Namespace/{made.namespace}")


@pytest.fixture(scope="module")
def application(installation, kube):
    return Application(kube, installation.images.upgraded)


def test_the_operator_runs_confined_under_pod_security_restricted(installation):
    home, pods = installation.home, installation.pods()
    unconfined = home.kubectl("run", "unconfined", "--image=unused", "--dry-run=server", check=False)
    assert 'violates PodSecurity "restricted' in unconfined.stderr
    assert [restarts(pod) for pod in pods] == [0, 0]
    assert shell(home, pods[0], "id -u; grep -E 'CapEff|NoNewPrivs|Seccomp:' /proc/1/status").split() == [
        *("1001", "CapEff:", "0" * 16, "NoNewPrivs:", "1", "Seccomp:", "2")
    ]
    assert "Read-only file system" in shell(home, pods[0], "touch /var/tmp/file", check=False)


def test_an_application_reads_a_templated_secret_and_rolls_when_its_source_changes(application):
    application.assert_rolls_when_its_source_changes()


def test_runs_are_warm(installation, application):
    assert "run finished" in installation.logs() or "warm workers are ready" in installation.logs()
    assert ON_THE_ENGINE not in installation.logs()
    assert releases.FALLING_BACK not in installation.logs()


def test_a_job_gates_a_deployment(installation, kube):
    image = installation.images.upgraded
    migration = pod_template("migration", image, "trap exit TERM; until [ -e /tmp/finish ]; do sleep 0.2; done")
    migration["spec"]["restartPolicy"] = "Never"
    job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "migration"}, "spec": {"template": migration}}
    worker = deployment("worker", template=pod_template("worker", image, UNTIL_STOPPED))
    gated = kube.apply(bundle(entry(job), entry(worker, "migration"), name="gated"))

    [running] = ready_pods(kube, "app=migration")
    assert condition(kube.reconcile(gated))["status"] == "False"
    assert kube.get(worker) is None
    # The container may exit before the command's own status is reported.
    shell(kube, running, "touch /tmp/finish", check=False)
    kube.wait_ready(gated, TIMEOUT)
    assert kube.get(job)["status"]["succeeded"] == 1
    ready_pods(kube, "app=worker")
    kube.delete(gated)
    kube.wait_gone(worker, TIMEOUT)


def test_a_check_reaches_the_pingdom_stand_in(real_node, kube):
    pingdom = Pingdom(real_node.environment()["PINGDOM_BASE_URL"])
    kube.apply(secret("pingdom", {"token": pingdom.token}))
    resource = kube.wait_ready(kube.apply(checks()), TIMEOUT)
    assert pingdom.only_check()["id"] == resource["status"]["ID"]
    kube.delete(resource)
    kube.wait_gone(resource, TIMEOUT)
    assert pingdom.api("GET", "/checks").json()["checks"] == []


def test_another_pod_takes_over_when_the_leaders_is_deleted(installation, application):
    leader, before = installation.leader(), application.pod()
    installation.home.delete(leader)
    assert name_of(installation.leader()) != name_of(leader)
    application.kube.reconcile("Bundle/app")
    application.assert_untouched(before)
    application.assert_rolls_when_its_source_changes()


def test_an_upgrade_replaces_the_operators_pods_and_no_others(installation, application):
    old, before = installation.pods(), application.pod()
    new = installation.install(installation.images.upgraded, WATCHBILL_CLUSTER_ID="upgraded")
    assert set(map(name_of, new)).isdisjoint(map(name_of, old))
    leader = installation.leader()
    assert {container["image"] for container in leader["spec"]["containers"]} == {installation.images.upgraded}
    assert shell(installation.home, leader, "echo $WATCHBILL_CLUSTER_ID") == "upgraded"
    for resource in application.resources:
        assert condition(application.kube.reconcile(resource))["status"] == "True"
    application.assert_untouched(before)
    application.assert_rolls_when_its_source_changes()


def test_tmp_is_bounded_and_the_stock_runtime_recovers_when_it_is_full(installation, application):
    home, leader = installation.home, installation.leader()
    assert shell(home, leader, "df --block-size=1M --output=fstype,size /tmp").split()[2:] == ["tmpfs", "512"]
    if installation.runtime == "run":
        return

    # The run directory of a resource that has been deleted, as large as hundreds of real ones.
    kind = f"{RUN_DIRECTORIES}/smith.atlassian.com/v1/Bundle"
    assert shell(home, leader, f"ls {kind}/{application.kube.namespace}/app/env/extravars")
    gone = f"{kind}/gone/deleted"
    shell(home, leader, f"mkdir -p {gone}/env && head -c 100M /dev/zero > {gone}/env/extravars")
    eventually(lambda: "gone" not in shell(home, leader, f"ls {kind}").split(), TIMEOUT)

    # Full, where the sweeper does not look. Then the container ends, and its volume stays.
    assert "No space left" in shell(home, leader, f"cat /dev/zero > {RUN_DIRECTORIES}/filler", check=False)
    shell(home, leader, "kill 1", check=False)
    home.wait(leader, lambda pod: restarts(pod) == 1 and condition(pod)["status"] == "True", TIMEOUT)
    assert int(shell(home, leader, "df --block-size=1M --output=used /tmp").split()[1]) < 64
    application.assert_rolls_when_its_source_changes()


def test_uninstalling_leaves_the_application_running_and_nothing_of_the_operator(installation, application):
    home, kube, before = installation.home, application.kube, application.pod()
    installation.uninstall_operator()
    assert home.kubectl("get", "all,roles,rolebindings", "--output=name").stdout == ""
    assert "watchbill" not in home.kubectl("get", "clusterroles,clusterrolebindings", "--output=name").stdout
    assert all(kube.get(resource) for resource in application.resources)
    application.assert_untouched(before)

    installation.watchbill("uninstall", "--crds", "--yes")
    assert home.kubectl("get", "crds", *crd_names(), "--ignore-not-found").stdout == ""
    for output in ("Deployment/web", "Secret/database"):
        assert not {"ownerReferences", "deletionTimestamp"} & set(kube.get(output)["metadata"])
    application.assert_untouched(before)
