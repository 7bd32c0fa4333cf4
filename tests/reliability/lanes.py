"""A lane is a namespace and a Pingdom account in which one history is played, to be compared with another's."""

import base64
import json
import os
import re
import uuid

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger import storage
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig, is_deleting, owners_of, uid_of
from tests.pingdom.support import Pingdom
from tests.reliability.kinds import LANE, inputs
from tests.reliability.pingdom_kinds import windows_and_transactions
from tests.support.kube import Kube, condition, config_map, eventually

# `make chaos` runs everything, and `make test` and `make test-long` a seeded part of it.
FULL = os.environ.get("WATCHBILL_TEST_CAMPAIGN") == "full"
PATIENCE = 300 if FULL else 120

# After an unanswered create, a Checks waits for as long as a request may take. Without its token, for the grace.
SHORT_WAITS = {"WATCHBILL_PINGDOM_TIMEOUT": "3s", "WATCHBILL_PINGDOM_DELETION_GRACE": "20s"}

CLAIM = "PersistentVolumeClaim"
_OUTPUT_KINDS = ("ConfigMap", "Secret", "Service", "Deployment", "StatefulSet", "Job")
# UIDs, digests, addresses and ids differ between two undisturbed runs too.
_ARBITRARY = re.compile(r"[0-9a-f]{8}-[-0-9a-f]{27}|\b[0-9a-f]{8,}\b|\b10\.96\.\d+\.\d+|\b\d{7}\b|(?<=nodePort.: )\d+")
_ROLLOUTS = "deployment.kubernetes.io/revision"


def only_in_full(test):
    test.__test__ = FULL
    return test


class Lane(Kube):
    def __init__(self, sandbox):
        super().__init__(sandbox, f"lane-{uuid.uuid4().hex[:10]}")
        self.pingdom = Pingdom(sandbox.environment()["PINGDOM_BASE_URL"], f"sandbox-{self.namespace}")
        self.resource = None
        for obj in inputs(self.namespace):
            self.apply(obj)
        self.create_as("kubectl-create", config_map("by-kubectl", {"stays": "1", "goes": "when adopted"}))

    def ref(self, target):
        return super().ref(self._placed(target))

    def apply(self, manifest, manager="test"):
        return super().apply(self._placed(manifest), manager)

    def _placed(self, target):
        return json.loads(json.dumps(target).replace(LANE, self.namespace)) if isinstance(target, dict) else target

    def move_to(self, resource):
        """None deletes it."""
        if resource is None:
            self.delete(self.resource)
        else:
            self.resource = resource
            self.apply(resource)

    def masked(self, text):
        return _ARBITRARY.sub("*", text.replace(self.namespace, "lane"))

    def state(self, *, history=True):
        """All that the resource has led to, as text. With `history`, the number of rollouts counts too."""
        objects = [obj for kind in _OUTPUT_KINDS for obj in self.list(kind)]
        parts = [_essence(obj, history) for obj in objects if obj["metadata"]["name"] != "kube-root-ca.crt"]
        parts += [_verdict(obj) for obj in [self.get(self.resource)] if obj]
        parts += [_settings(check) for check in self.pingdom.checks().values()]
        parts += windows_and_transactions(self.pingdom)
        return "\n".join(sorted(self.masked(json.dumps(part, indent=1, sort_keys=True)) for part in parts))

    def comes_to(self, expected, why="", **options):
        def same():
            assert self.state(**options) == expected, f"{why} in {self.namespace}\n{yaml.dump(self.get(self.resource))}"
            return True

        eventually(same, PATIENCE)

    def delete_held_claims(self, wanted=()):
        """No edit deletes data, so a claim that an earlier spec wanted is held until a person deletes it."""
        for name in self.names(CLAIM).difference(wanted):
            self.wait(self.resource, lambda obj, name=name: name in condition(obj, "Held").get("message", ""), PATIENCE)
            self.delete(f"{CLAIM}/{name}")

    def at_rest(self, operator, *, gone=False, **options):
        """The state, once the operator and the garbage collector have nothing more to do."""
        if gone:
            self.wait_gone(self.resource, PATIENCE)
        else:
            self.wait_ready(self.resource, PATIENCE)
        operator.settle()
        eventually(self._is_collected, PATIENCE)
        operator.settle()
        return self.state(**options)

    def _is_collected(self):
        objects = [obj for kind in (*_OUTPUT_KINDS, self.resource["kind"]) for obj in self.list(kind)]
        owners = {owner["uid"] for obj in objects for owner in owners_of(obj)}
        # The campaign's Jobs have a TTL of 0.
        return not self.list("Job") and owners <= set(map(uid_of, objects)) and not any(map(is_deleting, objects))


def _essence(obj, history):
    meta, data = obj["metadata"], obj.get("data", {})
    if obj["kind"] == "Secret":
        data = {key: base64.b64decode(value).decode(errors="replace") for key, value in data.items()}
    return {
        "object": f"{obj['kind']}/{meta['name']}",
        "labels": meta.get("labels", {}),
        "annotations": {k: v for k, v in meta.get("annotations", {}).items() if history or k != _ROLLOUTS},
        "owners": sorted(f"{owner['kind']}/{owner['name']}" for owner in owners_of(obj)),
        "finalizers": meta.get("finalizers", []),
        "content": obj.get("spec", data),
    }


def _verdict(resource):
    status = resource.get("status", {})
    return {
        "current": status.get("observedGeneration") == resource["metadata"]["generation"],
        "finalizers": resource["metadata"].get("finalizers"),
        "conditions": {
            each["type"]: [each["status"], each.get("reason"), each.get("message")]
            for each in dig(status, "conditions", default=[])
        },
        "warnings": status.get("warnings"),
        "outcome": status.get("outcome"),
        "inventory": status.get("inventory"),
        "jobs": [[job["name"], job["outcome"]] for job in status.get("jobs", [])],
        "recreating": [
            entry.replicas for entry in storage.load(resource).entries.values() if entry.replicas is not None
        ],
    }


def _settings(check):
    tags = sorted(re.sub(r"(?<=^watchbill-)(orphan\w*-)?.*", r"\1*", tag) for tag in check["tags"])
    # A setting that was cleared is stored as empty, and means the same as one that was never made.
    given = {key: value for key, value in check.items() if value not in ("", {}) and key not in ("id", "created")}
    return given | {"tags": tags}
