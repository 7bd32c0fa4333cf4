"""Every kind lives its life under one trouble after another, and ends each step as it does in calm."""

import threading
from collections import Counter

import psutil
import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from tests.reliability.kinds import KINDS, TEMPLATE
from tests.reliability.lanes import FULL, PATIENCE, only_in_full
from tests.reliability.proxy import refusal
from tests.reliability.test_crash_points import effects, undisturbed
from tests.reliability.weather import Weather
from tests.support.kube import eventually, open_crd
from tests.support.operator import has_ended
from tests.support.templates import copier, object_template, source

pytestmark = pytest.mark.timeout(1800)
CHOSEN = KINDS if FULL else [TEMPLATE]


def at_next_write(proxy, action):
    """Returns once the action has been taken in the middle of a run."""
    turn, done = threading.Lock(), threading.Event()

    def rule(request):
        if request.is_write and request.path.endswith("/status") and turn.acquire(blocking=False):
            action()
            done.set()

    proxy.rules.append(rule)
    return lambda: eventually(done.is_set, PATIENCE)


def answers(kube):
    try:
        kube.cluster.transport.open("GET", "/readyz", "ask whether it is ready", timeout=2)
    except ApiError:
        return False
    return True


# Each trouble begins before its `yield`, where the resources are changed, and is over when it returns.
def errors_and_lost_replies(proxy, operator, kube):
    proxy.rules.append(weather := Weather(0.2, seed=len(proxy.created)))
    proxy.drop_watches()
    yield
    eventually(lambda: proxy.drop_watches() or weather.counts.total() >= (25 if FULL else 6), PATIENCE)


def lost_events(proxy, operator, kube):
    """The watches pass nothing on, and are then told that it is too late to catch up."""
    eventually(lambda: proxy.watches)
    proxy.stall_watches()
    yield
    expired = set()

    def too_late(request):
        if request.is_watch and request.path not in expired:
            expired.add(request.path)
            return refusal(410)
        return None

    proxy.rules.append(too_late)
    proxy.drop_watches()
    eventually(lambda: expired)


def an_expiring_token(proxy, operator, kube):
    wait = at_next_write(proxy, proxy.expire_token)
    proxy.expire_token()
    yield
    wait()


def killed_workers(proxy, operator, kube):
    wait = at_next_write(
        proxy, lambda: [worker.kill() for worker in psutil.Process(operator.process.pid).children(recursive=True)]
    )
    yield
    wait()


def a_killed_operator(proxy, operator, kube):
    workers = psutil.Process(operator.process.pid).children(recursive=True)
    wait = at_next_write(proxy, operator.process.kill)
    yield
    wait()
    operator.process.wait()
    eventually(lambda: all(map(has_ended, workers)))
    operator.start()


def a_restarted_api_server(proxy, operator, kube):
    changed = threading.Event()

    def restart():
        changed.wait(PATIENCE)
        kube.sandbox.restart_api_server()
        eventually(lambda: not answers(kube))

    wait = at_next_write(proxy, restart)
    yield
    changed.set()
    wait()
    eventually(lambda: answers(kube), PATIENCE)


TROUBLES = [errors_and_lost_replies]
TROUBLES += [lost_events, an_expiring_token, killed_workers, a_killed_operator, a_restarted_api_server] if FULL else []


@pytest.fixture(scope="module")
def in_calm():
    """By kind, what each step comes to. The first test fills it."""
    return {}


@pytest.mark.parametrize("trouble", TROUBLES, ids=lambda trouble: trouble.__name__)
def test_everything_converges_with_no_help(trouble, in_calm, new_lane, proxy, proxied):
    for kind in CHOSEN:
        if kind.name not in in_calm:
            in_calm[kind.name], _ = undisturbed(kind, new_lane(), proxy, proxied)
    lanes = [new_lane() for _ in CHOSEN]
    for index, steps in enumerate(zip(*(kind.life() for kind in CHOSEN), strict=True)):
        proxy.rules.clear()
        # Deletion writes no status to wait for, and a restart is slow, so those troubles strike at some steps only.
        strikes = trouble in (errors_and_lost_replies, lost_events) or index in (0, 2)
        course = trouble(proxy, proxied, lanes[0]) if strikes else iter([None])
        next(course)
        for lane, (_, resource) in zip(lanes, steps, strict=True):
            lane.move_to(resource)
        next(course, None)
        proxy.rules[:] = [rule for rule in proxy.rules if not isinstance(rule, Weather)]
        for kind, lane, (step, _) in zip(CHOSEN, lanes, steps, strict=True):
            state, done = in_calm[kind.name][index]
            lane.comes_to(state, f"{kind.name}, {step}")
            made, deleted = effects(proxy, lane)
            if trouble is a_restarted_api_server:
                # The proxy cannot count a write whose reply died with the server. The state shows that it was done.
                made, deleted = made | done[0], sorted((Counter(deleted) | Counter(done[1])).elements())
            assert (made, deleted) == done, f"{kind.name}, {step}"


@only_in_full
def test_a_broken_aggregated_api_stops_only_those_who_use_it_and_nothing_is_taken_for_absent(lane, proxied):
    group = f"{lane.namespace}.example.com"
    lane.install_crd(open_crd(group, "Gadget"))
    gadget = {"apiVersion": f"{group}/v1", "kind": "Gadget", "metadata": {"name": "made"}}
    maker = lane.wait_ready(lane.apply(object_template("maker", gadget)))
    # No Service has this name, so the API server dials nothing.
    service = {"namespace": lane.namespace, "name": "absent"}
    spec = {"group": group, "version": "v2", "groupPriorityMinimum": 9, "versionPriority": 9, "service": service}
    api = {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": f"v2.{group}"}}
    lane.wait(lane.apply(api | {"spec": spec}), lambda obj: obj["status"].get("conditions"))

    optional = source("any", kind="Gadget", api_version=f"{group}/v2", optional=True)
    reader = lane.apply(object_template("reader", [], [optional]))
    assert "503" in lane.wait_unready(reader, "ApiError")
    lane.wait_ready(lane.apply(copier("bystander", source("input"))))
    assert lane.reconcile(maker)["status"]["inventory"] == maker["status"]["inventory"]
    assert lane.get(gadget)

    lane.delete(api)
    lane.wait(reader, lambda obj: obj["status"]["outcome"] != "retry", PATIENCE)
