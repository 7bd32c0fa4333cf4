"""The shared steps on a kind that no operator serves, so that a test decides exactly when each run happens."""

from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from tests.support.kube import eventually
from tests.support.playbooks import call_module

API_VERSION = "tests.watchbill.dev/v1"


class Widget:
    def __init__(self, kube, name, spec):
        self.kube, self.manifests = kube, []
        self.stored = kube.apply(
            {"apiVersion": API_VERSION, "kind": "Widget", "metadata": {"name": name}, "spec": spec}
        )

    def run(self, *manifests, preview=False):
        """One run, with these manifests or else the last ones. Returns the report, with the run as `run`."""
        self.manifests = list(manifests) or self.manifests
        return self._run(self.manifests, preview)

    def run_empty(self):
        return self.run({"apiVersion": "v1", "kind": "List", "items": []})

    def _run(self, manifests, preview):
        modes = {"check_mode": preview, "diff_mode": preview}
        run = call_module(
            "reconcile_begin",
            kubeconfig=str(self.kube.sandbox.kubeconfig),
            api_version=API_VERSION,
            kind="Widget",
            resource=self.stored["metadata"],
            finalizer="tests.watchbill.dev/cleanup",
            allow_rbac=True,
            **modes,
        )["run"]
        run = call_module("k8s_preflight", run=run, definitions=manifests, **modes)["run"]
        for stage in ("k8s_changes", "k8s_apply", "reconcile_readiness", "k8s_prune", "dynamic_watch"):
            run = call_module(stage, run=run, **modes)["run"]
        return call_module("reconcile_report", run=run, **modes) | {"run": Run.decode(run)}

    def apply(self, *manifests, preview=False):
        """Runs again after each conflict with the cluster's own controllers, as an operator would."""

        def attempt():
            report = self.run(*manifests, preview=preview)
            assert report["reason"] not in ("Conflict", "Recreating", "Terminating"), report["msg"]
            return report

        return eventually(attempt, 30)

    def converge(self, *manifests):
        def attempt():
            report = self.run(*manifests)
            assert report["outcome"] == "ok", report["msg"]
            return report

        return eventually(attempt, 30)

    def delete(self, propagation="Background"):
        self.kube.delete(self.stored, propagation)
        eventually(lambda: self.run() and self.kube.get(self.stored) is None)

    @property
    def status(self):
        return self.kube.get(self.stored)["status"]

    def events(self, reason):
        return [event["message"] for event in self.kube.events(self.stored) if event["reason"] == reason]


def uid(obj):
    return obj["metadata"]["uid"]


def annotated(manifest, annotations):
    return manifest | {"metadata": manifest["metadata"] | {"annotations": annotations}}


def container_of(workload):
    return workload["spec"]["template"]["spec"]["containers"][0]


def workload(kind="Deployment", container=None, pod=None, **spec):
    """Named `app`. It has no replicas unless they are given, which spares the sandbox its Pods."""
    pod = {"containers": [{"name": "main", "image": "example.invalid/app:1"} | (container or {})]} | (pod or {})
    template = {"metadata": {"labels": {"app": "app"}}, "spec": pod}
    spec = {"selector": {"matchLabels": {"app": "app"}}, "template": template} | spec
    spec = (
        spec if kind == "DaemonSet" else {key: value for key, value in ({"replicas": 0} | spec).items() if value != ...}
    )
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": "app"}, "spec": spec}


def service(**spec):
    return {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": "app"},
        "spec": {"ports": [{"port": 80}]} | spec,
    }


def job(image="example.invalid/migrate:1", name="migrate", **spec):
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": image}]}
    spec = {"backoffLimit": 0, "template": {"spec": pod}} | spec
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": spec}
