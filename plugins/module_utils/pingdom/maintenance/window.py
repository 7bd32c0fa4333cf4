"""A maintenance window and its occurrences. Times are Unix seconds, and repeats are counted in UTC."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple, NotRequired, TypedDict

from ...kube.objects import Obj, format_time, parse_time

ONCE, MONTH = "none", "month"
_SECONDS = {"day": 86400, "week": 7 * 86400}
RECURRENCES = (*_SECONDS, MONTH)
_LAST_DAY_OF_EVERY_MONTH = 28
MOST_REPEAT_EVERY = 365


class Recurrence(TypedDict):
    type: str
    every: NotRequired[int | None]
    until: str


class Occurrence(NamedTuple):
    start: int
    end: int


@dataclass
class Window:
    description: str
    # The first occurrence.
    start: int
    end: int
    # No occurrence ends later. Without recurrence, the same as `end`.
    until: int
    recurrence: str = ONCE
    every: int = 0
    checks: list[int] = field(default_factory=list)
    transactions: list[int] = field(default_factory=list)
    # Pingdom's, once the window exists.
    id: int = field(default=0, compare=False)
    # Pingdom repeats this monthly window on other days than its date, or does not say when.
    strays: bool = field(default=False, compare=False)

    @property
    def repeats(self) -> bool:
        return self.recurrence != ONCE

    def around(self, moment: float) -> tuple[Occurrence | None, Occurrence | None]:
        """The occurrence in progress at that moment, and the next one."""
        started = self._started_by(moment)
        last, upcoming = self._occurrence(started - 1), self._occurrence(started)
        return last if last and last.end > moment else None, upcoming

    def starts_at(self, moment: int) -> bool:
        current, _ = self.around(moment)
        return current is not None and current.start == moment

    def only(self, occurrence: Occurrence) -> Window:
        return replace(self, start=occurrence.start, end=occurrence.end, until=occurrence.end, recurrence=ONCE, every=0)

    def shown(self) -> Obj:
        """In the words of the options and of the spec."""
        shown: Obj = {"description": self.description, "from": format_time(self.start), "to": format_time(self.end)}
        if self.repeats:
            shown["recurrence"] = {"type": self.recurrence, "every": self.every, "until": format_time(self.until)}
        return shown | {"check_ids": self.checks, "transaction_ids": self.transactions}

    def _started_by(self, moment: float) -> int:
        """How many occurrences start at or before that moment, if `until` is disregarded."""
        if moment < self.start or not self.repeats:
            return int(moment >= self.start)
        if self.recurrence in _SECONDS:
            return int((moment - self.start) // (_SECONDS[self.recurrence] * self.every)) + 1
        first, then = datetime.fromtimestamp(self.start, UTC), datetime.fromtimestamp(moment, UTC)
        number = ((then.year - first.year) * 12 + then.month - first.month) // self.every
        return number + (self._start_of(number) <= moment)

    def _occurrence(self, number: int) -> Occurrence | None:
        if number < 0 or (number and not self.repeats):
            return None
        start = self._start_of(number)
        end = start + self.end - self.start
        return Occurrence(start, end) if end <= self.until else None

    def _start_of(self, number: int) -> int:
        if self.recurrence != MONTH:
            return self.start + number * self.every * _SECONDS.get(self.recurrence, 0)
        first = datetime.fromtimestamp(self.start, UTC)
        years, month = divmod(first.month - 1 + number * self.every, 12)
        return int(first.replace(year=first.year + years, month=month + 1).timestamp())


def place_in_month(moment: int) -> tuple[int, ...]:
    """The day, hour, minute and second."""
    return datetime.fromtimestamp(moment, UTC).timetuple()[2:6]


class BadField(ValueError):
    def __init__(self, field: str, text: str) -> None:
        super().__init__(f"{field} {text}")
        self.field = field


def parse(description: str, start: str, end: str, recurrence: Recurrence | None) -> Window:
    """A window as a user writes it. Raises BadField."""
    window = Window(description, read_time("from", start), read_time("to", end), read_time("to", end))
    if window.end <= window.start:
        raise BadField("to", f"is {end}, which is not after from ({start})")
    if not recurrence:
        return window
    kind, until = recurrence["type"], read_time("recurrence.until", recurrence["until"])
    every = 1 if (given := recurrence.get("every")) is None else given
    if not 1 <= every <= MOST_REPEAT_EVERY:
        raise BadField("recurrence.every", f"is {every}: it must be from 1 to {MOST_REPEAT_EVERY}")
    if until < window.end:
        raise BadField("recurrence.until", f"is {recurrence['until']}, which is before to ({end})")
    if window.end - window.start > every * _SECONDS.get(kind, _LAST_DAY_OF_EVERY_MONTH * 86400):
        raise BadField("to", "is later than the start of the next repeat: from and to describe only the first one")
    if kind == "month" and datetime.fromtimestamp(window.start, UTC).day > _LAST_DAY_OF_EVERY_MONTH:
        raise BadField("from", "is on a day that not every month has: choose one up to the 28th, in UTC")
    return replace(window, until=until, recurrence=kind, every=every)


def read_time(name: str, text: str) -> int:
    try:
        seconds = int(parse_time(text.upper()))
    except ValueError:
        raise BadField(name, f"is {text!r}: write a time with its zone, such as 2030-01-31T22:00:00Z") from None
    if not 0 <= seconds < parse_time("3000-01-01T00:00:00Z"):
        raise BadField(name, f"is {text}: its year must be from 1970 to 2999")
    return seconds
