"""A mutating admission webhook on loopback, for one namespace."""

import base64
import copy
import json
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.kube import config_map, eventually

MIRROR = "mirror.invalid/"
_PROBE = "is-the-webhook-called"


def mirror_images(obj):
    for container in obj.get("spec", {}).get("template", {}).get("spec", {}).get("containers", []):
        container["image"] = MIRROR + container["image"]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = review.pop("request")
        changed = copy.deepcopy(request["object"])
        if request["name"] == _PROBE:
            changed["data"] = {"called": "yes"}
        elif request["operation"] in self.server.operations:
            self.server.mutate(changed)
        patch = [{"op": "add", "path": f"/{key}", "value": value} for key, value in changed.items()]
        encoded = base64.b64encode(json.dumps(patch).encode()).decode()
        response = {"uid": request["uid"], "allowed": True, "patchType": "JSONPatch", "patch": encoded}
        body = json.dumps(review | {"response": response}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def mutating_webhook(kube, mutate=mirror_images, operations=("CREATE",)):
    """`mutate` changes in place each Job, CronJob, Pod, Deployment, ConfigMap, Secret and ServiceAccount."""
    directory = kube.sandbox.directory
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(directory / "serving.crt", directory / "serving.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.mutate, server.operations = mutate, operations
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        resources = ["jobs", "deployments", "configmaps", "secrets", "serviceaccounts", "pods", "cronjobs"]
        rule = {"apiGroups": ["", "apps", "batch"], "apiVersions": ["v1"], "resources": resources}
        webhook = {
            "name": "mutating.example.invalid",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            # The API server goes on calling it for a moment after it has been removed.
            "failurePolicy": "Ignore",
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": kube.namespace}},
            "clientConfig": {
                "url": f"https://127.0.0.1:{server.server_address[1]}/",
                "caBundle": base64.b64encode((directory / "ca.crt").read_bytes()).decode(),
            },
            "rules": [rule | {"operations": sorted({"CREATE", *operations})}],
        }
        kind = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration"}
        registered = kube.apply(kind | {"metadata": {"name": kube.namespace}, "webhooks": [webhook]})
        probe = config_map(_PROBE) | {"metadata": {"name": _PROBE, "namespace": kube.namespace}}
        try:
            eventually(lambda: kube.cluster.create(probe, dry_run=True).get("data"))
            yield
        finally:
            kube.delete(registered)
            server.shutdown()
