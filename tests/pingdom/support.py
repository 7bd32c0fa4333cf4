"""An account of the stand-in as a test sees it, and manifests that use it."""

import uuid

import requests

from tests.support.kube import secret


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

    def requests(self, *methods):
        logged = self.control("GET", "/requests")["requests"]
        return [request for request in logged if not methods or request["method"] in methods]

    def writes(self):
        return self.requests("POST", "PUT", "DELETE")

    def token_secret(self):
        return secret("pingdom", {"token": self.token})


def checks(name="shop", kind="http", spec=None, **fields):
    """A resource that takes its token from the Secret `pingdom`. A field that is None is left out."""
    check = {"name": "Shop", "hostname": "shop.example.com", "resolution": 5} | fields
    whole = {"tokenSecretRef": {"name": "pingdom", "key": "token"}, kind: _given(check)} | (spec or {})
    return {"apiVersion": "pingdom.k8s/v1alpha1", "kind": "Checks", "metadata": {"name": name}, "spec": _given(whole)}


def _given(fields):
    return {key: value for key, value in fields.items() if value is not None}
