"""The demo on a cluster that is not its own. The tests' sandbox stands for that cluster."""

import subprocess
import sys

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope
from tests.support.kube import config_map, open_crd
from tests.support.operator import sandbox_environment
from tests.support.templates import making
from tools import generate
from tools.demo import clusters
from watchbill.install import installer
from watchbill.sandbox.credentials import CONTEXT


def demo(sandbox, *arguments):
    command = [sys.executable, "-m", "tools.demo", *arguments]
    return subprocess.run(command, cwd=generate.ROOT, env=sandbox_environment(sandbox), capture_output=True, text=True)


@pytest.mark.usefixtures("no_operator")
def test_it_keeps_to_its_own_namespace_and_removes_it(kube):
    bystanders = [
        kube.apply(making(kube.namespace, config_map("c"), kind=k)) for k in ("ObjectTemplate", "ClusterObjectTemplate")
    ]
    in_default = kube.client.list(Scope("v1", "ConfigMap", "default"))
    done = demo(kube.sandbox, f"--context={CONTEXT}", "--only=ObjectTemplate")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Pingdom is a stand-in" in done.stdout and "@replica.default.svc" in done.stdout
    assert [kube.get(resource) for resource in bystanders] == bystanders
    assert not [ns for ns in kube.client.list(Scope("v1", "Namespace")) if "demo" in ns["metadata"]["name"]]
    assert kube.client.list(Scope("v1", "ConfigMap", "default")) == in_default


def test_it_leaves_another_controllers_crd_and_removes_only_its_own(kube, monkeypatch):
    theirs, ours = (open_crd(f"{kube.namespace}.example.com", kind) for kind in ("Their", "Our"))
    kube.install_crd(theirs)
    before = kube.get(theirs)["spec"]
    monkeypatch.setattr(installer, "crds", lambda: [theirs, ours])
    monkeypatch.setenv("WATCHBILL_KUBECONFIG", str(kube.sandbox.kubeconfig))
    monkeypatch.setenv("PINGDOM_API_TOKEN_FILE", "/the/users/own")
    with clusters.borrowed(CONTEXT, print) as venue:
        assert venue.kinds == {"Our"} and "another controller's CRD" in venue.left_alone["Their"]
        assert venue.environment["PINGDOM_BASE_URL"].startswith("http://127.0.0.1:")
        assert "PINGDOM_API_TOKEN_FILE" not in venue.environment
    kube.wait_gone(ours)
    kube.wait_gone(f"Namespace/{venue.namespace}")
    assert kube.get(theirs)["spec"] == before


def test_an_unknown_context_fails_with_a_message(sandbox):
    done = demo(sandbox, "--context=nowhere")
    assert done.returncode == 1 and "nowhere" in done.stdout and "Traceback" not in done.stderr
