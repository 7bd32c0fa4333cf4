"""The crash campaign under the real ansible-operator, with warm workers and the sidecar.

The runtime's own writes, which add and remove the finalizer, are crash points too.
"""

import pytest

from tests.reliability.kinds import EVERY_KIND, TEMPLATE
from tests.reliability.lanes import FULL, SHORT_WAITS
from tests.reliability.proxy import refusal
from tests.reliability.test_crash_points import cut_at_each_write
from tests.support.stock import StockPod

pytestmark = [pytest.mark.stock_runtime, pytest.mark.timeout(1800)]


@pytest.fixture
def pod(no_operator, sandbox, proxy, tmp_path):
    proxy.tokenless = ("ansible-operator/",)
    started = StockPod(sandbox, tmp_path, proxy.environment() | SHORT_WAITS)
    yield started.start()
    started.stop()


@pytest.mark.parametrize("kind", EVERY_KIND if FULL else [TEMPLATE], ids=lambda kind: kind.name)
def test_a_run_cut_at_any_write_ends_as_an_undisturbed_one(kind, new_lane, proxy, pod, tally):
    # client-go would repeat a dropped read for 10 s, in a worker that the other lanes are waiting for.
    struck = cut_at_each_write(kind, "kill", new_lane, proxy, pod, afterwards=refusal(503))
    assert pod.runtime.records("warm workers are ready")
    tally(f"{kind.name}: {struck} crash points under ansible-operator, ended by a kill")
