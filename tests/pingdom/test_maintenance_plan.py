"""Which windows Pingdom ends up with, on the stand-in's rules and a clock that the test moves."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import format_time, parse_time
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import spec
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.maintenance import client, plan
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.maintenance.window import Window, parse
from tests.pingdom.support import checks
from watchbill.sandbox.pingdom.maintenance import Windows

HOUR, DAY = 3600, 86400
START = int(parse_time("2030-01-10T00:00:00Z"))


class Account:
    """Stands for both the transport and the `time` module of the client."""

    def __init__(self):
        self.now = START
        self.stored = Windows({1, 2}, set(), self.time)

    def time(self):
        return self.now

    def request(self, method, path, doing, parse, body=None):
        ids = [int(part) for part in path.split("/")[2:]]
        action = {
            "POST": self.stored.create,
            "PUT": self.stored.update,
            "DELETE": self.stored.delete,
            "GET": self.stored.detail,
        }[method]
        return parse(action(*ids, *([body] if body else [])))

    def live(self):
        return [client.read(each) for each in self.stored.page({})["maintenance"]]

    def converge(self, wanted):
        """Returns the number of writes."""
        changes = plan.changes(wanted, self.live(), self.now)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(client, "time", self)
            for change in changes:
                if change.before and change.after:
                    client.update(self, change.before, change.after)
                else:
                    (client.remove if change.before else client.create)(self, change.before or change.after)
        return len(changes)

    def is_silent(self, moment):
        return any(is_within(window, moment) for window in self.live())


def is_within(window, moment):
    step = {"none": 10**10, "day": DAY, "week": 7 * DAY}[window.recurrence] * max(window.every, 1)
    length = window.end - window.start
    return any(start <= moment < start + length for start in range(window.start, window.until - length + 1, step))


def hours(start, end, recurrence="none", until=None, check=1):
    times = (START + each * HOUR for each in (start, end, end if recurrence == "none" else until))
    return Window("backup", *times, recurrence, int(recurrence != "none"), [check])


windows = st.builds(
    lambda start, length, recurrence, extra, check: hours(
        start, start + length, recurrence, start + length + extra, check
    ),
    st.sampled_from([-49, -25, -2, -1, 0, 1, 23, 47]),
    st.sampled_from([1, 3]),
    st.sampled_from(["none", "day", "week"]),
    st.sampled_from([0, 30, 200]),
    st.sampled_from([1, 2]),
)


@pytest.mark.slow
@given(
    st.lists(st.tuples(st.none() | windows, st.sampled_from([0, HOUR // 2, HOUR, DAY])), min_size=1, max_size=4),
    st.sampled_from(["accept", "refuse", "ignore"]),
)
def test_after_any_edits_the_check_is_silent_at_just_the_wanted_times_and_time_causes_no_write(edits, start_changes):
    account = Account()
    account.stored.start_changes = start_changes
    for wanted, seconds in edits:
        account.now += seconds
        account.converge(wanted)
        assert account.converge(wanted) == 0
    for moment in range(account.now + 60, START + 260 * HOUR, HOUR // 2):
        account.now = moment
        assert account.is_silent(moment) == bool(wanted and is_within(wanted, moment))
        assert account.converge(wanted) == 0


def test_a_window_that_is_over_is_never_created():
    assert Account().converge(hours(-3, -1)) == Account().converge(hours(-50, -49, "day", -2)) == 0


def test_a_running_window_is_extended_in_place():
    account = Account()
    account.converge(hours(-1, 1))
    [before] = account.live()
    account.now += 600
    assert account.converge(hours(-1, 2)) == 1
    [after] = account.live()
    assert (after.id, after.start, after.end) == (before.id, START, START + 2 * HOUR)


def test_ending_a_series_does_not_stretch_its_first_occurrence():
    account = Account()
    account.converge(hours(1, 2, "day", 500))
    account.now += 5 * DAY
    account.converge(None)
    assert account.live() == [replace(hours(1, 2, "day", 500), until=account.now)]


def test_a_duplicate_is_removed():
    account = Account()
    for _ in range(2):
        account.stored.create(client.parameters(hours(1, 2)))
    oldest = min(account.stored.windows)
    assert account.converge(hours(1, 2)) == 1
    assert list(account.stored.windows) == [oldest]


def test_months_follow_the_calendar():
    recurrence = {"type": "month", "every": 2, "until": "2031-06-01T00:00:00Z"}
    monthly = parse("patching", "2030-10-28T23:00:00Z", "2030-10-29T02:00:00+01:00", recurrence)
    current, upcoming = monthly.around(parse_time("2030-12-29T00:30:00Z"))
    assert (format_time(current.end), format_time(upcoming.start)) == ("2030-12-29T01:00:00Z", "2031-02-28T23:00:00Z")
    assert monthly.around(parse_time("2031-05-01T00:00:00Z")) == (None, None)


UNTIL = {"until": "2031-01-01T00:00:00Z"}


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ({"from": "2030-01-29 22:00"}, "[1].from is '2030-01-29 22:00': write a time with its zone"),
        ({"to": "2030-01-29T22:00:00Z"}, "[1].to is 2030-01-29T22:00:00Z, which is not after from"),
        ({"to": "9999-12-31T23:59:59Z"}, "its year must be from 1970 to 2999"),
        ({"name": "first "}, "[1].name is 'first', which is empty, reserved or used twice"),
        ({"name": spec.PAUSE}, "reserved"),
        ({"recurrence": {"type": "day", "until": "2030-01-01T00:00:00Z"}}, "recurrence.until is 2030-01-01"),
        ({"recurrence": {"type": "month"} | UNTIL}, "from is on a day that not every month has"),
        ({"to": "2030-02-28T00:00:00Z", "recurrence": {"type": "week"} | UNTIL}, "describe only the first one"),
    ],
)
def test_a_bad_window_names_its_field(written, complaint):
    good = {"name": "first", "from": "2030-01-29T22:00:00Z", "to": "2030-01-29t23:00:00.5z"}
    resource = checks(spec={"maintenance": [good, good | {"name": "second"} | written]})
    with pytest.raises(ReconcileError, match=re.escape(complaint)):
        spec.render(resource["spec"], "shop", [], {})
