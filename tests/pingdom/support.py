"""An account of the stand-in as a test sees it, and manifests that use it."""

import time
import uuid
from pathlib import Path

import requests
import yaml
from click.testing import CliRunner

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import format_time
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.tags import owner_tag
from tests.support.kube import eventually, secret
from watchbill import cli

EXAMPLES = Path(__file__).parents[2] / "examples"
SHOP = "Checks/shop"
GO_TO = {"fn": "go_to", "args": {"url": "https://shop.example.com/login"}}
FINALIZER = "cleanup.pingdom"


class Pingdom:
    def __init__(self, base_url, token=None):
        self.base_url = base_url
        self.token = token or f"sandbox-{uuid.uuid4().hex}"
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {self.token}"

    def api(self, method, path, **arguments):
        return self.session.request(method, self.base_url + path, timeout=60, **arguments)

    def control(self, method, path, body=None):
        reply = self.session.request(method, self.base_url.replace("/api/3.1", "/stand-in") + path, json=body)
        assert reply.ok, reply.text
        return reply.json()

    def add(self, **parameters):
        """Makes a check behind the operator's back, and returns its id."""
        body = {"type": "http", "name": "Shop", "host": "shop.example.com"} | parameters
        return self.control("POST", "/checks", body)["check"]["id"]

    def edit(self, check_id, **stored):
        self.control("PUT", f"/checks/{check_id}", stored)

    def remove(self, check_id):
        self.control("DELETE", f"/checks/{check_id}")

    def configure(self, **settings):
        self.control("PUT", "/account", settings)

    def disturb(self, *faults):
        """Replaces the faults. With none, all is well again."""
        self.control("PUT", "/faults", {"faults": faults})

    def checks(self):
        """As stored, by id."""
        return {check["id"]: check for check in self.control("GET", "/checks")["checks"]}

    def only_check(self):
        checks = list(self.checks().values())
        assert len(checks) == 1, checks
        return checks[0]

    def add_transaction(self, **parameters):
        body = {"name": "Login", "steps": [GO_TO]} | parameters
        return self.control("POST", "/transactions", body)["id"]

    def edit_transaction(self, check_id, **stored):
        self.control("PUT", f"/transactions/{check_id}", stored)

    def transactions(self):
        return {check["id"]: check for check in self.control("GET", "/transactions")["items"]}

    def add_window(self, description, check_id, start=3600, end=7200):
        """Times are seconds from now. Returns its id."""
        now = int(time.time())
        body = {"description": description, "from": now + start if start else 1, "to": now + end}
        return self.control("POST", "/maintenance", body | {"uptimeids": [check_id]})["maintenance"]["id"]

    def windows(self):
        return {window["id"]: window for window in self.control("GET", "/maintenance")["items"]}

    def open_windows(self):
        """Those that are not over."""
        return [window for window in self.windows().values() if window["effectiveto"] > time.time()]

    def requests(self, *methods):
        logged = self.control("GET", "/requests")["requests"]
        return [request for request in logged if not methods or request["method"] in methods]

    def exchanges(self):
        """Requests with their replies, if `record_exchanges` is on."""
        return self.control("GET", "/exchanges")["exchanges"]

    def writes(self):
        return self.requests("POST", "PUT", "DELETE")

    def token_secret(self):
        return secret("pingdom", {"token": self.token})


def checks(name="shop", kind="http", spec=None, **fields):
    """A resource that takes its token from the Secret `pingdom`. A field that is None is left out."""
    check = {"name": "Shop", "hostname": "shop.example.com", "resolution": 5} | fields
    whole = {"tokenSecretRef": {"name": "pingdom", "key": "token"}, kind: _given(check)} | (spec or {})
    return {"apiVersion": "pingdom.k8s/v1alpha1", "kind": "Checks", "metadata": {"name": name}, "spec": _given(whole)}


def transaction(name="shop", spec=None, **fields):
    return checks(name, "transaction", spec, **{"hostname": None, "resolution": None, "steps": [GO_TO]} | fields)


def at(seconds):
    """That many seconds from now, as a spec has it."""
    return format_time(time.time() + seconds)


def window(name, start, end, **recurrence):
    return _given({"name": name, "from": at(start), "to": at(end), "recurrence": recurrence or None})


def _given(fields):
    return {key: value for key, value in fields.items() if value is not None}


def example(name):
    """The documents of an example, with the token taken from the Secret `pingdom`."""
    documents = list(yaml.safe_load_all((EXAMPLES / f"checks-{name}.yaml").read_text()))
    documents[-1]["spec"]["tokenSecretRef"] = checks()["spec"]["tokenSecretRef"]
    return documents


def settled(kube, manifest):
    """Applies a resource, and returns its check's id once it is Ready."""
    return kube.wait_ready(kube.apply(manifest))["status"]["ID"]


def periodic_run(kube, target=SHOP):
    """Runs a resource as its timer does under the sidecar. Unlike `kube.reconcile`, that forces no full read."""
    value = uuid.uuid4().hex
    kube.patch(target, {"metadata": {"annotations": {"watchbill.dev/wake": value}}})
    return kube.wait(target, lambda obj: obj["status"].get("lastHandledWake") == value)


def left_by_upstream(kube, manifest, status):
    """A resource that has this status before the operator first works on it."""
    kube.apply(manifest | {"spec": manifest["spec"] | {"suspend": True}})
    kube.wait(manifest, lambda obj: obj["status"].get("outcome") == "suspended")
    kube.client.patch(kube.ref(manifest), [{"op": "add", "path": "/status", "value": status}], subresource="status")
    return kube.apply(manifest)


def tag_of(kube, name="shop"):
    return owner_tag(kube.get("Namespace/kube-system")["metadata"]["uid"], kube.namespace, name)


def event(kube, reason, target=SHOP):
    """The message of the latest Event with that reason, once there is one."""
    return eventually(lambda: [e["message"] for e in kube.events(target) if e["reason"] == reason])[-1]


def watchbill(kube, *arguments):
    """Runs a command in this process, on the test's namespace."""
    where = [f"--kubeconfig={kube.sandbox.kubeconfig}", f"--namespace={kube.namespace}"]
    return CliRunner().invoke(cli.watchbill, [*arguments, *where])
