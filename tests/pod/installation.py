"""The operator in a cluster, put there by `watchbill install` or by Helm."""

import json
import os
import shutil
import subprocess
import uuid
from typing import NamedTuple

from tests.install.support import CHART, CRDS_CHART
from tests.pod.pods import TIMEOUT, enforce_restricted, name_of, ready_pods
from tests.support import helm
from tests.support.kube import Kube, eventually
from tests.support.shipped import watchbill
from watchbill.install import installer
from watchbill.sandbox.real_node.network import NODE_ADDRESS, PINGDOM_PORT

PINGDOM_IN_PODS = f"http://{NODE_ADDRESS}:{PINGDOM_PORT}/api/3.1"
PODS = "app.kubernetes.io/name=watchbill"


class Images(NamedTuple):
    first: str
    upgraded: str


def crd_names():
    return [name_of(crd) for crd in installer.crds()]


class Installation:
    """`home` is the operator's namespace, which enforces Pod Security `restricted`."""

    def __init__(self, cluster, method, runtime, images, replicas):
        self.cluster, self.method, self.runtime, self.images, self.replicas = cluster, method, runtime, images, replicas
        self.home = Kube(cluster, f"watchbill-test-{uuid.uuid4().hex[:8]}")
        enforce_restricted(self.home)
        # Never the default, which is the real Pingdom.
        pingdom = PINGDOM_IN_PODS if cluster.node == "real" else "http://127.0.0.1:1/api/3.1"
        self._settings = {"PINGDOM_BASE_URL": pingdom}

    def install(self, image, **settings):
        """Installs or upgrades, and returns the operator's pods once the rollout is complete."""
        settings = self._settings | settings
        if self.method == "helm":
            values = {"image": image, "runtime": self.runtime, "replicas": self.replicas, "settings": settings}
            self._helm("upgrade", "--install", "watchbill-crds", CRDS_CHART, "--wait")
            self._helm("upgrade", "--install", "watchbill", CHART, "--values=-", stdin=json.dumps(values))
        else:
            options = [f"--image={image}", f"--runtime={self.runtime}", f"--replicas={self.replicas}"]
            self.watchbill("install", *options, *(f"--set={name}={value}" for name, value in settings.items()))
        self.home.kubectl("rollout", "status", "deployment/watchbill", f"--timeout={TIMEOUT}s")
        return self.pods()

    def pods(self):
        return ready_pods(self.home, PODS, self.replicas)

    def leader(self):
        """The pod that holds the Lease. The stock runtime's Lease can name a deleted pod until it expires."""

        def probe():
            holder = self.home.kubectl("get", "lease/watchbill", "-o=jsonpath={.spec.holderIdentity}", check=False)
            return next((pod for pod in self.pods() if holder.stdout.startswith(name_of(pod))), None)

        return eventually(probe, TIMEOUT)

    def logs(self):
        return self.home.kubectl(
            "logs", f"--selector={PODS}", "--all-containers", "--prefix", "--tail=60", check=False
        ).stdout

    def uninstall_operator(self):
        """Returns once its pods are gone."""
        if self.method == "helm":
            self._helm("uninstall", "watchbill", "watchbill-crds", "--ignore-not-found", "--wait")
            eventually(lambda: not self.home.list("Pod", PODS), TIMEOUT)
        else:
            self.watchbill("uninstall")

    def remove(self):
        """Removes all of it, whatever state a failed test has left it in."""
        self.uninstall_operator()
        self.watchbill("uninstall", "--crds", "--yes")
        self.home.delete(f"Namespace/{self.home.namespace}")

    def watchbill(self, *arguments):
        return watchbill(self.cluster, *arguments, f"--namespace={self.home.namespace}")

    def _helm(self, *arguments, stdin=None):
        # The user's own environment, since their kubeconfig may run a credential plugin.
        environment = os.environ | {"HELM_CACHE_HOME": str(self.cluster.directory / "helm")}
        target = [f"--kubeconfig={self.cluster.kubeconfig}", f"--namespace={self.home.namespace}"]
        command = [shutil.which("helm") or helm.program(), *arguments, *target]
        done = subprocess.run(command, input=stdin, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
