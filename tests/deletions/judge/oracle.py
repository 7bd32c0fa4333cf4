"""Compares the cluster, Pingdom and the audit log with the model."""

import json
import time
from collections import Counter

from tests.deletions.judge.manifests import KINDS
from tests.deletions.judge.model import RESOURCES

PATIENCE = 60
# What Kubernetes or the operator keeps for itself, and Spinnaker's Secrets, whose names cannot be foretold.
_UNJUDGED_NAMES = ("kube-root-ca.crt", "checks-", "spin-deck-files-", "spin-rosco-files-")
_UNJUDGED_PLURALS = ("controllerrevisions", "events", "leases")


class Oracle:
    def __init__(self, world):
        self.world, self.model = world, world.model
        self._audit = world.kube.sandbox.audit_log
        self._audit_read = self._audit.stat().st_size
        self._writes = []
        self._job_runs = Counter()
        self._strangers = set()
        self.deletions = 0

    def judge(self, *, crashed=False):
        """Waits until all that should happen has. Harm is a failure at once, since waiting cannot undo it."""
        self.model.converge()
        deadline = time.monotonic() + PATIENCE
        while True:
            self.world.operator.settle()
            live = self.world.snapshot()
            harm = [*self._losses(live), *self._forbidden_writes()]
            assert not harm, "\n".join(harm)
            # A crash may come between a deletion and its Event.
            undone = [*self._differences(live)] or [*self._wrong_reports(live), *([] if crashed else self._silences())]
            if not undone:
                break
            assert time.monotonic() < deadline, "\n".join([f"after {PATIENCE} s:", *undone])
            time.sleep(0.2)
        for thing in self.model.all():
            obj = live[_place(thing.spec)]
            thing.uid, thing.password = obj["metadata"]["uid"], _password(obj)
        self.deletions += sum(verb == "delete" for verb, _ in self._writes)
        self._strangers = {thing for thing in self.model.all() if not thing.origin or thing.released}
        self.model.gone, self.model.events, self._writes = [], [], []

    def writes(self):
        """The operator's successful writes since the last verdict, as (verb, place)."""
        with self._audit.open("rb") as log:
            # The log is rotated when it grows large.
            log.seek(self._audit_read if self._audit_read <= self._audit.stat().st_size else 0)
            self._audit_read = log.tell()
            lines = [line for line in log if line.endswith(b"\n")]
        self._audit_read += sum(map(len, lines))
        for entry in (json.loads(line) for line in lines if self.world.home.encode() in line):
            target, code = entry.get("objectRef", {}), entry.get("responseStatus", {}).get("code", 500)
            if entry["verb"] in ("get", "list", "watch") or "dryRun" in entry["requestURI"] or code >= 300:
                continue
            plural, name = target["resource"], target.get("name", "")
            if plural not in _UNJUDGED_PLURALS and not name.startswith(_UNJUDGED_NAMES):
                self._writes.append((entry["verb"], (plural, name)))
                self._job_runs[name] += plural == "jobs" and code == 201
        return self._writes

    def _losses(self, live):
        for thing in self.model.all():
            obj = live.get(_place(thing.spec))
            if thing.uid and (not obj or obj["metadata"]["uid"] != thing.uid):
                yield f"{thing} was {'replaced' if obj else 'deleted'}, and nobody asked for that"
            elif thing.uid and "deletionTimestamp" in obj["metadata"] and not thing.deleted:
                yield f"{thing} is being deleted, and nobody asked for that"
            elif obj and thing.password and _password(obj) != thing.password:
                yield f"{thing} has a new password"

    def _forbidden_writes(self):
        may_go = {_place(thing.spec) for thing in self.model.gone + [t for t in self.model.all() if t.deleted]}
        # A resource gets its status, and a token its finalizer, whoever made them.
        untouchable = {
            _place(thing.spec)
            for thing in self._strangers
            if not thing.owner and thing.spec.kind not in {*RESOURCES, "Token"}
        }
        for verb, place in self.writes():
            if verb.startswith("delete") and place not in may_go:
                yield f"the operator deleted {'/'.join(place)}, and nobody asked for that"
            elif place in untouchable:
                yield f"the operator wrote ({verb}) to {'/'.join(place)}, which is not its own"
        yield from (f"the finished Job {name} ran again" for name, runs in self._job_runs.items() if runs > 1)

    def _differences(self, live):
        expected = {_place(thing.spec): thing for thing in self.model.all()}
        gone = {thing.uid for thing in self.model.gone}
        for place, obj in live.items():
            if obj["metadata"]["uid"] in gone or not (place in expected or place[1].startswith(_UNJUDGED_NAMES)):
                yield f"{'/'.join(place)} should have gone, or never been made"
        for place, thing in expected.items():
            if place not in live:
                yield f"{thing} should have been made{self._why(thing.owner, live)}"
            elif thing.deleted and "deletionTimestamp" not in live[place]["metadata"]:
                yield f"{thing} should be in deletion"
            elif thing.owner and self.model.is_protected(thing):
                owners = {each["uid"] for each in live[place]["metadata"].get("ownerReferences", [])}
                if live.get(_place(thing.owner.spec), {}).get("metadata", {}).get("uid") in owners:
                    yield f"{thing} would go in a foreground deletion of {thing.owner}"

    def _wrong_reports(self, live):
        for resource in self.model.all(*RESOURCES):
            obj = live[_place(resource.spec)]
            true = {each["type"] for each in _conditions(obj) if each["status"] == "True"}
            if resource.suspended and not resource.deleted:
                should = {"be Suspended": "Suspended" in true}
            elif resource.observing:
                should = {"report that it observes": any(each["type"] == "ObserveOnly" for each in _conditions(obj))}
            elif resource.deleted:
                should = {"be Held": "Held" in true or not resource.held}
            else:
                current = obj.get("status", {}).get("observedGeneration") == obj["metadata"]["generation"]
                should = {"have seen its spec": current}
                if resource.spec.typo or resource.refused:
                    should["be refused"] = "Ready" not in true
                else:
                    should["be Ready"] = "Ready" in true or any(each.deleted for each in self.model.outputs(resource))
                    should["be Held" if resource.held else "not be Held"] = ("Held" in true) == bool(resource.held)
            yield from (f"{resource} should {what}{self._why(resource, live)}" for what, so in should.items() if not so)

    def _silences(self):
        # In other cascades the garbage collector acts, and it raises no Event.
        owed = [each for each in self.model.events if not each[0].deleted or self._ends_by_itself(each[0])]
        events = self.world.events() if owed else []
        for resource, reason, output in owed:
            told = [e for e in events if (e["involvedObject"].get("uid"), e["reason"]) == (resource.uid, reason)]
            is_one_of_many = sum(each[:2] == (resource, reason) for each in owed) > 1
            name = str(output.uid) if output.spec.kind == "PingdomCheck" else output.spec.name
            if not any(is_one_of_many or name in event["message"] for event in told):
                yield f"{resource} should have an Event {reason} about {output}"

    def _ends_by_itself(self, resource):
        return resource.deleted == "Background" and not resource.origin

    def _why(self, resource, live):
        said = _conditions(live.get(_place(resource.spec), {})) if resource else []
        return "".join(f" ({c.get('reason')}: {c.get('message')})" for c in said if c["type"] in ("Ready", "Held"))


def _place(spec):
    """Names are unique in a run, so the namespace is left out."""
    return KINDS[spec.kind][2] if spec.kind in KINDS else "pingdom", spec.name


def _conditions(obj):
    return obj.get("status", {}).get("conditions", [])


def _password(obj):
    return obj.get("data", {}).get("password", "")
