"""What a user does through Gate's API."""

import uuid

import requests

from tests.support.kube import eventually
from tools.images import servers

SECONDS = 240
_ENDED = ("SUCCEEDED", "TERMINAL", "CANCELED", "STOPPED")


def new_name():
    return f"shop{uuid.uuid4().hex[:8]}"


def _creation(name):
    job = {"type": "createApplication", "application": {"name": name, "email": "shop@example.com"}}
    return {"application": name, "description": f"Create {name}", "job": [job]}


class Gate:
    def __init__(self, find_url, **session):
        self._find_url = find_url
        self.session = requests.Session()
        self.session.trust_env = False
        for key, value in session.items():
            setattr(self.session, key, value)

    @property
    def url(self):
        return self._find_url()

    def request(self, method, path, **options):
        return self.session.request(method, self.url + path, allow_redirects=False, timeout=120, **options)

    def call(self, method, path, **options):
        reply = self.request(method, path, **options)
        assert reply.status_code in (200, 202), f"{method} {path}: {reply.status_code} {reply.text[:2000]}"
        return reply.json() if reply.content else None

    def save_application(self):
        """Returns its name."""
        name = new_name()
        task = self._ended(self._posted("/tasks", _creation(name))["ref"])
        assert task["status"] == "SUCCEEDED", task
        eventually(lambda: self.call("GET", f"/applications/{name}?expand=false"), SECONDS, 2)
        return name

    def is_refused(self):
        """Whether Gate turns an attempt to save an application away, or sends it to log in."""
        reply = self.request("POST", "/tasks", json=_creation(new_name()))
        assert reply.status_code in (200, 302, 401, 403), f"{reply.status_code} {reply.text[:2000]}"
        return reply.status_code != 200

    def user(self):
        return self.call("GET", "/auth/user")["username"]

    def save_pipeline(self, application, account="home"):
        """The pipeline `deploy`, which deploys a pod that has the application's name."""
        container = {"name": "shop", "image": servers.PYTHON, "command": ["sleep", "3600"]}
        spec = {"containers": [container], "terminationGracePeriodSeconds": 0}
        metadata = {"name": application, "namespace": "spinnaker-trial"}
        metadata["annotations"] = {"strategy.spinnaker.io/versioned": "false"}
        stage = {
            "refId": "1",
            "type": "deployManifest",
            "name": "Deploy",
            "account": account,
            "cloudProvider": "kubernetes",
            "moniker": {"app": application},
            "source": "text",
            "manifests": [{"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}],
        }
        self._posted("/pipelines", {"application": application, "name": "deploy", "stages": [stage]})
        eventually(lambda: self.pipelines(application) == ["deploy"], SECONDS, 2)

    def pipelines(self, application):
        return [each["name"] for each in self.call("GET", f"/applications/{application}/pipelineConfigs") or []]

    def run_pipeline(self, application):
        """The execution, once it has ended."""
        return self._ended(self._posted(f"/pipelines/{application}/deploy", {"type": "manual"})["ref"])

    def _posted(self, path, body):
        """A service fails for a moment after Redis has restarted, and Fiat takes one to learn of an application."""
        return eventually(lambda: self.call("POST", path, json=body) or True, 60, 5)

    def _ended(self, path):
        def probe():
            found = self.call("GET", path)
            assert found and found["status"] in _ENDED, found
            return found

        return eventually(probe, SECONDS, 1)
