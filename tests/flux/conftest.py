"""A real kustomize-controller. The tests stand in for source-controller, which only serves a commit as a tarball."""

import hashlib
import io
import subprocess
import tarfile
import threading
import uuid
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from tests.cli.conftest import pingdom, watchbill  # noqa: F401
from tests.support.kube import client_of, condition, open_crd
from tests.support.operator import sandbox_environment

SOURCES, KUSTOMIZE = "source.toolkit.fluxcd.io", "kustomize.toolkit.fluxcd.io"
KINDS = (
    (KUSTOMIZE, "Kustomization", "kustomizations"),
    (SOURCES, "Bucket", "buckets"),
    (SOURCES, "ExternalArtifact", "externalartifacts"),
    (SOURCES, "GitRepository", "gitrepositories"),
    (SOURCES, "OCIRepository", "ocirepositories"),
)


@pytest.fixture(scope="session")
def artifacts(tmp_path_factory):
    """A folder, and the URL that serves it."""
    folder = tmp_path_factory.mktemp("artifacts")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def kustomize_controller(sandbox, tmp_path_factory):
    for group, kind, plural in KINDS:
        crd = open_crd(group, kind)
        crd["metadata"]["name"], crd["spec"]["names"]["plural"] = f"{plural}.{group}", plural
        client_of(sandbox).install_crd(crd, manager="test")
    # By default it listens on every address.
    command = ["kustomize-controller", "--metrics-addr=0", "--health-addr=0", "--no-remote-bases"]
    environment = sandbox_environment(sandbox, KUBECONFIG=str(sandbox.kubeconfig))
    with (
        (tmp_path_factory.mktemp("flux") / "log").open("wb") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
    ):
        yield
        process.terminate()


class Flux:
    """One repository and its Kustomization, which prunes, waits, and does not try a failed commit again."""

    def __init__(self, kube, folder, url):
        self._kube, self._folder, self._url = kube, folder, url
        named = {"metadata": {"name": "app"}}
        self._repository = named | {"apiVersion": f"{SOURCES}/v1", "kind": "GitRepository"}
        kube.apply(self._repository | {"spec": {"url": url, "interval": "1h"}})
        spec = {"sourceRef": {"kind": "GitRepository", "name": "app"}, "targetNamespace": kube.namespace}
        spec |= {"interval": "1h", "timeout": "90s", "prune": True, "wait": True}
        self.kustomization = named | {"apiVersion": f"{KUSTOMIZE}/v1", "kind": "Kustomization", "spec": spec}

    def push(self, *manifests):
        self._revision = f"main@sha1:{uuid.uuid4().hex}"
        text, path = yaml.safe_dump_all(manifests).encode(), self._folder / f"{uuid.uuid4().hex}.tar.gz"
        with tarfile.open(path, "w:gz") as archive:
            file = tarfile.TarInfo("all.yaml")
            file.size = len(text)
            archive.addfile(file, io.BytesIO(text))
        artifact = {"url": f"{self._url}/{path.name}", "path": path.name, "revision": self._revision}
        artifact["digest"] = f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
        self._kube.set_status(self._repository, {"artifact": artifact | {"lastUpdateTime": "2026-01-01T00:00:00Z"}})
        self._kube.apply(self.kustomization)

    def result(self):
        """The Kustomization's Ready, once Flux has passed or failed the last push."""

        def has_ended(obj):
            is_current = obj.get("status", {}).get("lastAttemptedRevision") == self._revision
            if condition(obj).get("status") == "True":
                return obj["status"]["lastAppliedRevision"] == self._revision
            return is_current and condition(obj).get("status") == "False"

        return condition(self._kube.wait(self.kustomization, has_ended, timeout=120))

    def deliver(self, *manifests):
        self.push(*manifests)
        ready = self.result()
        assert ready["status"] == "True", ready["message"]


@pytest.fixture
def flux(kube, operator, kustomize_controller, artifacts):
    made = Flux(kube, *artifacts)
    yield made
    kube.remove(made.kustomization)
