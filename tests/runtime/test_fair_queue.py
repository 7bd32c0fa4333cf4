"""How the queue shares workers between tenants. A key is a tenant's letter and a number."""

import threading

from hypothesis import given
from hypothesis import strategies as st

from watchbill.runtime.cache.pacing import pause_after_failure
from watchbill.runtime.workqueue import Request, WorkQueue

EDIT, INPUT = Request("edited", urgent=True), Request("input changed", forced=True)
REQUESTS = st.sampled_from([EDIT, INPUT])


def queue_with(workers, **backlogs):
    queue = WorkQueue(workers=workers, tenant_of=lambda key: key[0])
    for tenant, (count, request) in backlogs.items():
        for number in range(count):
            queue.add(f"{tenant}{number}", request)
    return queue


def start_all(queue):
    return [key for key, _, _ in iter(lambda: queue.take(block=False), None)]


@given(st.integers(1, 4), REQUESTS, REQUESTS)
def test_a_tenant_waits_for_no_run_of_another_tenants_fan_out(workers, theirs, own):
    queue = queue_with(workers, a=(300, theirs))
    assert len(start_all(queue)) == workers
    queue.add("b0", own)
    assert start_all(queue) == ["b0"]


@given(REQUESTS, REQUESTS, REQUESTS, st.integers(0, 9))
def test_behind_two_fan_outs_a_tenant_waits_for_five_runs_at_most(first, second, own, warm_up):
    queue = queue_with(2, a=(300, first), b=(300, second))
    running = start_all(queue)
    for _ in range(warm_up):
        queue.done(running.pop(0))
        running += start_all(queue)
    queue.add("c0", own)
    finished = 0
    while "c0" not in (running := running + start_all(queue)):
        queue.done(running.pop(0))
        finished += 1
    assert finished <= 5


def test_tenants_are_served_in_rotation():
    queue, order = queue_with(1, a=(3, INPUT), b=(2, INPUT), c=(1, INPUT)), []
    while taken := queue.take(block=False):
        order.append(taken[0])
        queue.done(taken[0])
    assert order == ["a0", "b0", "c0", "a1", "b1", "a2"]


def test_an_edit_goes_ahead_of_other_tenants_background_work():
    queue = queue_with(1, **dict.fromkeys("abcdefgh", (1, INPUT)), z=(1, EDIT))
    assert queue.take()[0] == "z0"


def test_slow_tenants_together_leave_the_spare_worker_free():
    queue = queue_with(2, a=(4, EDIT), b=(4, EDIT), c=(4, EDIT))
    for key in ("a3", "b3", "c3"):
        queue.note_speed(key, slow=True)
    assert start_all(queue) == ["a0", "b0"]
    queue.add("d0", INPUT)
    assert start_all(queue) == ["d0"]


def test_a_slow_tenant_alone_uses_every_regular_worker():
    queue = queue_with(2, a=(4, EDIT))
    queue.note_speed("a0", slow=True)
    assert start_all(queue) == ["a0", "a1"]


def test_a_tenant_gets_the_spare_worker_again_after_a_quick_run():
    queue = queue_with(1, a=(1, EDIT), b=(1, EDIT))
    queue.note_speed("b0", slow=True)
    assert start_all(queue) == ["a0"]
    queue.note_speed("b0", slow=False)
    assert start_all(queue) == ["b0"]


def test_a_timer_centuries_away_does_not_end_a_worker_thread():
    queue = queue_with(1)
    queue.add_after("a0", INPUT, 8000 * 365 * 86400.0)
    threading.Timer(0.05, queue.add, ("b0", EDIT)).start()
    assert queue.take()[0] == "b0"


def test_only_a_slow_failure_delays_its_retry():
    assert [pause_after_failure(seconds) for seconds in (0.2, 41, 300)] == [0, 82, 300]
