"""A cluster of the user's own, in place of the sandbox."""

import json
import shutil
import subprocess

import pytest

from tests.pod.installation import crd_names
from tests.pod.pods import kubectl
from watchbill.sandbox import control


class UsersCluster(control.Sandbox):
    """A directory that the tests' helpers can use like a sandbox's."""

    def details(self):
        return {"server": json.loads(self.kubeconfig.read_text())["clusters"][0]["cluster"]["server"]}


def users_cluster(context, directory):
    """Its kubeconfig has only that context."""
    program = shutil.which("kubectl") or pytest.exit("kubectl is not on PATH", 2)
    command = [program, "config", "view", f"--context={context}", "--minify", "--flatten", "--output=json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        pytest.exit(done.stderr, 2)
    cluster = UsersCluster(directory)
    for path in (cluster.kubeconfig, cluster.operator_kubeconfig):
        path.touch(0o600)
        path.write_text(done.stdout)
    cluster.kubectl.parent.mkdir()
    cluster.kubectl.symlink_to(program)
    ours = [*(f"crd/{name}" for name in crd_names()), "clusterrole/watchbill-operator"]
    if found := kubectl(cluster, "get", *ours, "--ignore-not-found", "--output=name").split():
        pytest.exit(f"these tests install Watchbill and remove its CRDs, but {context} already has {found[0]}", 2)
    return cluster
