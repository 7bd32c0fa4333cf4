import json
import threading
import urllib.request

import psutil
import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from tests.support.kube import TIMEOUT, config_map, eventually
from tests.support.operator import Operator
from tests.support.relay import Relay
from tests.support.templates import object_template
from watchbill.runtime.lease import Lease


@pytest.fixture
def replica(no_operator, sandbox, kube, tmp_path_factory):
    started = []

    def start(*arguments, until="ready", env=None):
        election = ["--leader-elect", f"--leader-election-namespace={kube.namespace}", "--max-concurrent-reconciles=1"]
        environment = {"WATCH_NAMESPACE": kube.namespace, "KUBECONFIG": str(sandbox.kubeconfig)} | (env or {})
        started.append(Operator(sandbox, tmp_path_factory.mktemp("replica"), [*election, *arguments], environment))
        return started[-1].start(until)

    yield start
    for operator in started:
        operator.stop()


def converges(kube, name, **labels):
    template = object_template(name, config_map(name))
    template["metadata"]["labels"] = labels
    kube.wait_ready(kube.apply(template))


def names_run(kube, operator):
    return {run["name"] for run in operator.runs(kube.namespace)}


def test_a_leader_that_is_cut_off_stops_before_its_follower_starts(kube, replica, tmp_path):
    quick = ["--leader-elect-lease-duration=6s", "--leader-elect-renew-deadline=4s"]
    with Relay(kube.sandbox) as relay:
        (tmp_path / "kubeconfig").write_text(json.dumps(relay.kubeconfig))
        leader = replica(*quick, env={"KUBECONFIG": str(tmp_path / "kubeconfig")})
        follower = replica(*quick, until="waiting for the lease")
        converges(kube, "first")
        eventually(lambda: names_run(kube, leader))
        assert [each.metric("leader_election_master_status") for each in (leader, follower)] == [1, 0]
        with urllib.request.urlopen(f"{follower.url('health-probe')}/readyz") as reply:
            assert reply.status == 200
        workers = psutil.Process(leader.process.pid).children(recursive=True)

        relay.cut()
        converges(kube, "second")
    assert leader.process.wait(TIMEOUT) == 2
    assert not psutil.wait_procs(workers, timeout=TIMEOUT)[1]
    assert leader.records("lost the lease")[0]["ts"] < follower.records("leading")[0]["ts"]
    eventually(lambda: (names_run(kube, leader), names_run(kube, follower)) == ({"first"}, {"second"}))


def test_each_shard_has_a_lease_and_resources_of_its_own(kube, replica):
    red, rest = replica("--watch-label-selector=shard=red"), replica(env={"WATCHBILL_LABEL_SELECTOR": "!shard"})
    converges(kube, "labelled", shard="red")
    converges(kube, "plain")
    eventually(lambda: (names_run(kube, red), names_run(kube, rest)) == ({"labelled"}, {"plain"}))
    leases = kube.client.list(Ref("coordination.k8s.io/v1", "Lease", kube.namespace, "").scope)
    assert len({lease["spec"]["holderIdentity"] for lease in leases}) == 2

    kube.wait_ready(kube.apply(object_template("plain", object_template("child", config_map("leaf")))))
    rest.settle()
    runs = rest.runs(kube.namespace)
    kube.patch("ObjectTemplate/plain", {"metadata": {"labels": {"shard": "red", "other": "label"}}})
    eventually(lambda: names_run(kube, red) == {"labelled", "plain", "child"})
    assert kube.get("ObjectTemplate/child")["metadata"]["labels"].keys() & {"shard", "other"} == {"shard"}
    assert "shard" not in kube.get("ConfigMap/leaf")["metadata"]["labels"]
    assert rest.runs(kube.namespace) == runs


def test_a_released_lease_passes_on_without_waiting_out_its_duration(kube):
    first, second = (Lease(kube.cluster, kube.namespace, "test", duration=3600, renew_deadline=30) for _ in range(2))
    at_once = threading.Event()
    at_once.set()
    assert first.acquire(at_once, on_lost=lambda: None)
    assert not second.acquire(at_once, on_lost=lambda: None)
    first.release()
    assert second.acquire(at_once, on_lost=lambda: None)
    assert (first.held, second.held) == (False, True)
    second.release()


def test_a_lease_that_may_not_be_read_says_why(kube):
    nobody = Cluster(kube.cluster.options, user="nobody")
    lease, at_once = Lease(nobody, kube.namespace, "test", duration=15, renew_deadline=10), threading.Event()
    at_once.set()
    assert not lease.acquire(at_once, on_lost=lambda: None)
    assert 'cannot get resource "leases"' in lease.error
