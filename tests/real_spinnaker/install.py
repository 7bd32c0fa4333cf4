"""The first example as it runs under test, and the changes that tests make to it."""

import copy
import re
import subprocess
from pathlib import Path

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import compact, dig, is_deleting
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.documents import merged
from tests.pod.pods import name_of, restarts
from tests.real_spinnaker.gate import Gate
from tests.spinnaker.support import account, tree
from tests.support.kube import condition, eventually

*BESIDE, EXAMPLE = yaml.safe_load_all((Path(__file__).parents[2] / "examples/spinnaker-minimal.yaml").read_text())
NAMESPACE = EXAMPLE["metadata"]["namespace"]
VERSION = EXAMPLE["spec"]["spinnakerConfig"]["config"]["version"]
TARGET = f"SpinnakerService/{name_of(EXAMPLE)}"
START_SECONDS = 1200

_ENV = {
    # Small, and quick to start.
    "JAVA_OPTS": "-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none",
    # No service may call anything outside the cluster.
    "STATS_ENABLED": "false",
    "SPINNAKER_EXTENSIBILITY_ENABLEDEFAULTREPOSITORIES": "false",
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_GCE_CHECK": "true",
}
_SETTINGS = {"spinnaker": {"env": _ENV}, "deck": {"skipLifeCycleManagement": True}}
HA_SETTINGS = {
    name: {"env": _ENV}
    for name in ("clouddriver-caching", "clouddriver-ro", "clouddriver-rw", "echo-scheduler", "echo-worker")
}


def kubernetes_account(name, **spec):
    settings = {"namespaces": [NAMESPACE], "kinds": ["pod"], "checkPermissionsOnStartup": False}
    return account(name, settings=settings, **spec)


class Spinnaker:
    def __init__(self, kube):
        self.kube = kube
        self._forwards = {}
        for obj in BESIDE:
            kube.apply(obj)
        kube.apply(kubernetes_account("home"))
        kube.apply(kubernetes_account("guarded", permissions={"WRITE": ["deployers"]}))
        rbac = "rbac.authorization.k8s.io"
        role = {"apiGroup": rbac, "kind": "ClusterRole", "name": "edit"}
        binding = {"roleRef": role, "subjects": [{"kind": "ServiceAccount", "name": "default"}]}
        kube.apply({"apiVersion": f"{rbac}/v1", "kind": "RoleBinding", "metadata": {"name": "deployer"}} | binding)

    def deploy(self, config=None, profiles=None, settings=None):
        """The example with these fields, once only its pods run. Keys may be dotted paths."""
        resource = copy.deepcopy(EXAMPLE)
        changes = {
            "config": tree(config),
            "profiles": tree(profiles),
            "service-settings": merged(_SETTINGS, tree(settings)),
        }
        # The API server takes a map that an apply has emptied for null, and refuses it.
        changes = {key: value for key, value in changes.items() if value}
        resource["spec"] = merged(resource["spec"], {"spinnakerConfig": changes, "accounts": {"enabled": True}})
        storage = resource["spec"]["spinnakerConfig"]["config"]["persistentStorage"]
        storage["sql"] = compact(storage["sql"])
        self.kube.apply(resource)
        return self.settle()

    def settle(self):
        """Returns the resource. An Orca that is being replaced would still take work from the queue."""
        self.kube.reconcile(TARGET)

        def probe():
            resource, pods = self.kube.get(TARGET), self.kube.list("Pod", "app=spin")
            ready = condition(resource)
            if ready.get("reason") == "InvalidConfiguration":
                raise RuntimeError(ready["message"])
            for pod in pods:
                if dig(pod, "status", "containerStatuses") and restarts(pod) > 2 and not is_deleting(pod):
                    log = self.kube.kubectl("logs", name_of(pod), "--previous", "--tail=80", check=False).stdout
                    raise RuntimeError(f"{name_of(pod)} keeps ending:\n{log}")
            assert resource["status"].get("observedGeneration") == resource["metadata"]["generation"]
            assert ready.get("status") == "True", ready.get("message")
            assert len(pods) == resource["status"]["serviceCount"], list(map(name_of, pods))
            assert all(condition(pod).get("status") == "True" and not is_deleting(pod) for pod in pods)
            return resource

        return eventually(probe, START_SECONDS, longest_pause=2)

    def pods(self):
        """The name of each service's pod."""
        return {
            dig(pod, "metadata", "labels", "app.kubernetes.io/name"): name_of(pod)
            for pod in self.kube.list("Pod", "app=spin")
        }

    def gate(self, scheme="http", port=8084, **session):
        """A client with no cookies. `session` sets attributes of its `requests.Session`, such as `auth`."""
        pod = self.pods()["gate"]
        return Gate(lambda: f"{scheme}://localhost:{self._forwarded(pod, port)}", **session)

    def _forwarded(self, pod, port):
        """kubectl ends when the pod resets a connection, as a refused TLS handshake does."""
        process, local = self._forwards.get((pod, port), (None, None))
        if process is None or process.poll() is not None:
            cluster = self.kube.sandbox
            command = [
                cluster.kubectl,
                f"--kubeconfig={cluster.kubeconfig}",
                f"--namespace={NAMESPACE}",
                "port-forward",
            ]
            output = cluster.directory / f"{pod}-{port}.log"
            with output.open("w") as log:
                process = subprocess.Popen([*command, "--address=127.0.0.1", pod, f":{port}"], stdout=log, stderr=log)
            self._forwards[pod, port] = process, None
            local = eventually(lambda: re.search(r"from 127.0.0.1:(\d+)", output.read_text()))[1]
            self._forwards[pod, port] = process, local
        return local

    def close(self):
        for process, _ in self._forwards.values():
            process.terminate()
            process.wait()

    def run_server(self, name, port, files, directory, **container):
        """A pod and its Service, with these files in that directory. Returns the pod once it takes connections."""
        metadata = {"name": name, "labels": {"app": name}}
        self.kube.apply({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": files})
        container |= {
            "name": name,
            "readinessProbe": {"tcpSocket": {"port": port}, "periodSeconds": 2},
            "volumeMounts": [{"name": "files", "mountPath": directory}],
        }
        spec = {
            "containers": [container],
            "volumes": [{"name": "files", "configMap": {"name": name}}],
            "terminationGracePeriodSeconds": 1,
            # Their names, such as MYSQL_PORT, mean something else to the servers.
            "enableServiceLinks": False,
        }
        self.kube.delete(f"Pod/{name}")
        self.kube.wait_gone(f"Pod/{name}")
        self.kube.apply({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
        ports = {"selector": metadata["labels"], "ports": [{"port": port}]}
        self.kube.apply({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": ports})
        return self.kube.wait(f"Pod/{name}", lambda pod: condition(pod).get("status") == "True", 600)

    def assert_deploys(self, gate, application):
        """Runs the pipeline of `Gate.save_pipeline`, and deletes its pod again. Returns the execution's ID."""
        execution = gate.run_pipeline(application)
        assert execution["status"] == "SUCCEEDED", execution
        assert self.kube.get(f"Pod/{application}")["status"]["phase"] == "Running"
        self.kube.delete(f"Pod/{application}")
        self.kube.wait_gone(f"Pod/{application}")
        return execution["id"]

    def assert_only_the_first_deploys(self, permitted, denied):
        """With the account `guarded`."""
        application = permitted.save_application()
        permitted.save_pipeline(application, "guarded")

        def is_denied_the_account():
            """Until Fiat has synced, the user is denied the new application instead."""
            execution = denied.run_pipeline(application)
            if execution["status"] == "SUCCEEDED":
                raise RuntimeError("a user without the permission has deployed")
            errors = str([dig(stage, "context", "exception", "details") for stage in execution["stages"]])
            assert re.search(r"(denied|not authorized).*guarded", errors), execution
            return True

        eventually(is_denied_the_account, 120, 5)
        assert self.kube.get(f"Pod/{application}") is None
        self.assert_deploys(permitted, application)
