"""The crash campaign for a template with `forEach`, and for generated passwords."""

import json
import re

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope, dig
from tests.bundle.support import bundle, plugin_entry
from tests.object_template.fleets import fleet
from tests.reliability import test_crash_points as campaign
from tests.reliability.kinds import Kind
from tests.reliability.lanes import FULL, PATIENCE, Lane, only_in_full
from tests.reliability.proxy import DROP, LOSE_REPLY
from tests.support.kube import condition, eventually, open_crd

pytestmark = pytest.mark.timeout(1800)

GADGETS = {"apiVersion": "fleets.example.test/v1", "kind": "Gadget"}
TEXT = """
{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ item.spec.output | to_json }} }, data: {text: TEXT}}
"""


def _fleet(members, text="a", delay=None):
    """The template, with each member's output name under `members`. A member without one cannot be rendered."""
    for_each = GADGETS | {"selector": {}, "reportStatus": True}
    spec = {"pruneDelay": delay} if delay else {}
    return fleet(TEXT.replace("TEXT", text), for_each=for_each, **spec) | {"members": members}


# Each step changes either the template or one member, so that it takes one run.
FLEET = Kind(
    "forEach",
    _fleet,
    {},
    {
        "create": {"members": {"red": "red-app", "blue": "blue-app"}},
        "break a member": {"members": {"red": "red-app", "blue": None}},
        "update": {"text": "b"},
        "rename": {"members": {"red": "renamed", "blue": None}},
        "prune": {"members": {"red": "renamed"}},
    }
    | ({"set a delay": {"delay": "1h", "text": "c"}, "delay": {"members": {}}} if FULL else {}),
    (),
)


class FleetLane(Lane):
    def __init__(self, sandbox):
        super().__init__(sandbox)
        self.members = {}

    def move_to(self, resource):
        if resource is not None:
            resource = dict(resource)
            wanted = resource.pop("members")
            for name, output in wanted.items():
                self.apply(GADGETS | {"metadata": {"name": name}, "spec": {"output": output} if output else {}})
            for name in self.members.keys() - wanted.keys():
                self.delete(GADGETS | {"metadata": {"name": name}})
            self.members = wanted
        super().move_to(resource)

    def masked(self, text):
        return re.sub(r"\d{4}-\d\d-\d\dT[\d:]+Z", "*", super().masked(text))

    def state(self, **options):
        reported = {obj["metadata"]["name"]: obj.get("status") for obj in self._gadgets()}
        counts = dig(self.get(self.resource), "status", "members")
        return super().state(**options) + self.masked(json.dumps([reported, counts], indent=1, sort_keys=True))

    def wait_ready(self, target, timeout=PATIENCE):
        """Until every member has been reported on, since one of them is meant to fail."""

        def is_reported(obj):
            is_current = dig(obj, "status", "observedGeneration") == obj["metadata"]["generation"]
            return is_current and condition(obj)

        eventually(lambda: all(map(is_reported, self._gadgets())), timeout)
        self.wait(target, lambda obj: is_reported(obj) and obj["status"]["members"]["total"] == len(self.members))

    def _gadgets(self):
        return self.client.list(Scope(GADGETS["apiVersion"], "Gadget", self.namespace))


@pytest.fixture
def new_fleet_lane(sandbox, kube):
    # Kept, since the next test could not tell it from the one that is still being deleted.
    kube.install_crd(open_crd(GADGETS["apiVersion"].split("/")[0], "Gadget"), keep=True)
    lanes = []

    def make():
        lanes.append(FleetLane(sandbox))
        return lanes[-1]

    yield make
    for lane in lanes:
        lane.clean_up()


@pytest.mark.parametrize("recovery", ["kill", "retry"] if FULL else ["retry"])
def test_a_fleets_run_cut_at_any_write_ends_as_an_undisturbed_one(recovery, new_fleet_lane, proxy, proxied, tally):
    struck = campaign.cut_at_each_write(FLEET, recovery, new_fleet_lane, proxy, proxied)
    tally(f"{FLEET.name}: {struck} crash points, ended by a {recovery}")


@only_in_full
def test_a_generated_value_that_was_stored_survives_a_crash_at_any_write(new_lane, proxy, proxied, tally):
    key = {"length": 20}
    steps = [({"a": key}, "a"), ({"a": key, "b": key}, "b"), ({"a": key | {"rotate": 1}, "b": key}, "a")]
    cuts = [campaign.Cut(new_lane(), at, how) for at in range(1, 6) for how in (DROP, LOSE_REPLY)]
    proxy.rules[:] = cuts

    def values(cut):
        return dig(cut.lane.get("Secret/login"), "data", default={})

    def is_ready(lane):
        resource = lane.get(lane.resource)
        is_current = resource["status"]["observedGeneration"] == resource["metadata"]["generation"]
        return is_current and condition(resource).get("status") == "True"

    struck = stored_before_crash = 0
    for keys, changed in steps:
        before = list(map(values, cuts))
        for cut in cuts:
            cut.arm()
            cut.lane.move_to(bundle(plugin_entry("login", "generate-secret", {"keys": keys})))
        eventually(lambda: all(cut.struck or is_ready(cut.lane) for cut in cuts), PATIENCE)
        proxied.kill()
        at_crash = list(map(values, cuts))
        for cut in cuts:
            cut.heal()
        proxied.start()
        for cut, old, crashed in zip(cuts, before, at_crash, strict=True):
            cut.lane.wait_ready(cut.lane.resource, PATIENCE)
            new = values(cut)
            assert {name for name in keys if new[name] != old.get(name)} == {changed}, cut
            assert crashed in (old, new), cut
            struck += bool(cut.struck)
            stored_before_crash += bool(cut.struck) and crashed == new
    assert stored_before_crash >= len(steps)
    tally(f"generate-secret: {struck} crash points, ended by a kill")
