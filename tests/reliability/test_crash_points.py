"""A run that is cut at any write ends as an undisturbed one does.

Lane N is cut at the Nth write of every step, and from then on gets no request through. All lanes take a step together,
so one kill of the operator is a crash at each of its writes.
"""

import random
from collections import Counter

import pytest

from tests.reliability.kinds import CHECKS, EVERY_KIND, ORPHANING, TEMPLATE
from tests.reliability.lanes import FULL, PATIENCE
from tests.reliability.pingdom_kinds import PINGDOM_KINDS
from tests.reliability.proxy import DROP, LOSE_REPLY
from tests.reliability.workload_kinds import WORKLOAD_KINDS
from tests.support.kube import eventually

pytestmark = pytest.mark.timeout(1800)


class Cut:
    def __init__(self, lane, at=None, how=None, afterwards=DROP):
        self.lane, self.at, self.how, self.afterwards = lane, at, how, afterwards
        self.arm()

    def arm(self):
        self.writes, self.struck, self.armed = [], None, True

    def heal(self):
        self.armed = False

    def __call__(self, request):
        if not self.armed or request.namespace != self.lane.namespace:
            return None
        if self.struck:
            return self.afterwards
        # Nothing depends on an Event, so a row of them counts as one write.
        if not request.is_write or (request.is_event and self.writes and self.writes[-1].is_event):
            return None
        self.writes.append(request)
        if len(self.writes) != self.at:
            return None
        self.struck = request
        return self.how

    def __str__(self):
        return f"{self.struck.method} {self.struck.path} {self.how}" if self.struck else "no cut"


def effects(proxy, lane):
    """How often each object was made, and which were deleted."""
    made = Counter(map(lane.masked, proxy.created[lane.namespace].elements()))
    # The garbage collector may get to a deleted member's marker first.
    deleted = (path for path in proxy.deleted[lane.namespace] if "/controllerrevisions/" not in path)
    return made, sorted(map(lane.masked, deleted))


def undisturbed(kind, lane, proxy, operator):
    """The state and the effects after each step, and the most writes in one."""
    proxy.rules.append(counter := Cut(lane))
    expected, most = [], 0
    for _, resource in kind.life():
        counter.arm()
        lane.move_to(resource)
        expected.append((lane.at_rest(operator, gone=resource is None), effects(proxy, lane)))
        most = max(most, len(counter.writes))
    assert len({state for state, _ in expected}) == len(expected), "a step changes nothing"
    return expected, most


@pytest.mark.parametrize(
    "kind",
    EVERY_KIND + PINGDOM_KINDS + WORKLOAD_KINDS + ORPHANING if FULL else (TEMPLATE, CHECKS),
    ids=lambda kind: kind.name,
)
@pytest.mark.parametrize("recovery", ["kill", "retry"] if FULL else ["retry"])
def test_a_run_cut_at_any_write_ends_as_an_undisturbed_one(kind, recovery, new_lane, proxy, proxied, tally):
    struck = cut_at_each_write(kind, recovery, new_lane, proxy, proxied)
    tally(f"{kind.name}: {struck} crash points, ended by a {recovery}")


def cut_at_each_write(kind, recovery, new_lane, proxy, proxied, afterwards=DROP):
    """Returns how many cuts struck."""
    expected, most = undisturbed(kind, new_lane(), proxy, proxied)
    points = [(at, how) for at in range(1, most + 1) for how in (DROP, LOSE_REPLY)]
    chosen = points if FULL else [random.Random(kind.name).choice(points[2:6])]
    cuts, struck = [Cut(new_lane(), *point, afterwards) for point in chosen], 0
    proxy.rules[:] = cuts
    for (step, resource), (state, done) in zip(kind.life(), expected, strict=True):
        for cut in cuts:
            cut.arm()
            cut.lane.move_to(resource)
        for cut in cuts:
            eventually(lambda cut=cut, state=state: cut.struck or cut.lane.state() == state, PATIENCE)
        if recovery == "kill":
            proxied.kill()
        else:
            # A run that was cut goes on until it has found that nothing gets through.
            eventually(lambda: proxied.metric("controller_runtime_active_workers") == 0, PATIENCE)
        for cut in cuts:
            cut.heal()
        if recovery == "kill":
            proxied.start()
        for cut in cuts:
            cut.lane.comes_to(state, f"{step}: {cut}")
            assert effects(proxy, cut.lane) == done, f"{step}: {cut}"
        struck += sum(bool(cut.struck) for cut in cuts)
    assert struck >= len(cuts) // 2 + 1
    return struck
