from watchbill.runtime.workqueue import Request, WorkQueue

EDIT, RESYNC = Request("edited", urgent=True), Request("period")


def drain(queue, count):
    taken = []
    for _ in range(count):
        taken.append(queue.take()[0])
        queue.done(taken[-1])
    return taken


def test_requests_for_one_key_become_one_that_keeps_the_most_of_each():
    queue = WorkQueue()
    for request in (Request("input changed", forced=True), EDIT, RESYNC):
        queue.add("a", request)
    assert queue.waiting() == ["a"]
    assert queue.take()[:2] == ("a", Request("edited", urgent=True, forced=True))


def test_a_key_is_not_handed_out_again_until_it_is_done():
    queue = WorkQueue()
    queue.add("a", EDIT)
    queue.take()
    queue.add("a", EDIT)
    queue.add("a", EDIT)
    assert queue.waiting() == []
    queue.done("a")
    assert queue.waiting() == ["a"]


def test_an_edit_goes_ahead_of_background_work():
    queue = WorkQueue()
    for key in range(100):
        queue.add(key, RESYNC)
    queue.add(99, EDIT)
    assert drain(queue, 2) == [99, 0]


def test_a_key_that_keeps_changing_starves_no_other():
    queue = WorkQueue()
    for key, request in (("busy", EDIT), ("edited", EDIT), ("background", RESYNC)):
        queue.add(key, request)
    taken = []
    for _ in range(5):
        taken.append(queue.take()[0])
        queue.add("busy", EDIT)
        queue.done(taken[-1])
    assert taken == ["busy", "edited", "busy", "busy", "background"]


def test_timers_fire_in_order_and_taking_a_key_cancels_its_own():
    queue = WorkQueue()
    queue.add_after("cancelled", RESYNC, 0.2)
    queue.add("cancelled", EDIT)
    assert drain(queue, 1) == ["cancelled"]
    queue.add_after("later", RESYNC, 0.4)
    queue.add_after("sooner", RESYNC, 0.01)
    assert drain(queue, 2) == ["sooner", "later"]


def test_replaced_timers_do_not_pile_up():
    queue = WorkQueue()
    for _ in range(5000):
        queue.add_after("a", RESYNC, 3600)
    assert len(queue._deadlines) < 200


def test_a_closed_queue_hands_out_nothing():
    queue = WorkQueue()
    queue.add("a", EDIT)
    queue.close()
    assert queue.take() is None
