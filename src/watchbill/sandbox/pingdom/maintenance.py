"""One account's maintenance windows. No time may be in the past, and only a future window can be deleted."""

import itertools
import time
from collections.abc import Callable, Container, Iterator
from datetime import UTC, datetime, timedelta

from watchbill.sandbox.pingdom import parameters
from watchbill.sandbox.pingdom.parameters import Json, Refusal, among, array, matching

_TIMES = ("from", "to", "effectiveto")
_NOW = 1
_READERS = {
    "description": matching(".+"),
    **dict.fromkeys(_TIMES, among(range(1, 2**40))),
    "recurrencetype": matching("none|day|week|month"),
    "repeatevery": among(range(2**31)),
    **dict.fromkeys(("uptimeids", "tmsids"), array(among(range(2**62)))),
}
_ids = itertools.count(9_000_001)


class Windows:
    def __init__(
        self, checks: Container[int], transactions: Container[int], clock: Callable[[], float] = time.time
    ) -> None:
        self.windows: dict[int, Json] = {}
        self._existing = {"uptimeids": checks, "tmsids": transactions}
        self._clock = clock
        # What is not known of Pingdom can be either way here. "accept", "refuse" or "ignore":
        self.start_changes = "accept"
        # "date" or "weekday":
        self.monthly_repeats = "date"

    def create(self, given: Json) -> Json:
        taken = self._read(given, required=("description", "from", "to"))
        defaults = {"recurrencetype": "none", "repeatevery": 0, "effectiveto": taken["to"]}
        window = self._store({"id": next(_ids), "uptimeids": [], "tmsids": []} | defaults | taken)
        return {"maintenance": {"id": window["id"]}}

    def update(self, window_id: int, given: Json) -> Json:
        if "from" in given and self.start_changes == "refuse":
            raise parameters.invalid("from")
        kept = {"from": self._stored(window_id)["from"]} if self.start_changes == "ignore" else {}
        self._store(self._stored(window_id) | self._read(given) | kept)
        return {"message": "Maintenance window successfully modified!"}

    def delete(self, window_id: int) -> Json:
        if self._stored(window_id)["from"] <= self._clock():
            raise Refusal(400, "Only future maintenance windows can be deleted")
        del self.windows[window_id]
        return {"message": "Maintenance window successfully deleted!"}

    def page(self, query: dict[str, str]) -> Json:
        windows = parameters.page(list(self.windows.values()), query, len(self.windows))
        return {"maintenance": list(map(self._shown, windows))}

    def detail(self, window_id: int) -> Json:
        return {"maintenance": self._shown(self._stored(window_id))}

    def occurrences(self, query: dict[str, str]) -> Json:
        window, since = self._stored(int(query["maintenanceid"])), int(query.get("from", self._clock()))
        length = window["to"] - window["from"]
        starts = itertools.takewhile(lambda start: start + length <= window["effectiveto"], self._starts(window))
        shown = itertools.islice((start for start in starts if start >= since), 1000)
        return {"occurrences": [{"maintenanceid": window["id"], "from": each, "to": each + length} for each in shown]}

    def _starts(self, window: Json) -> Iterator[int]:
        first, kind = datetime.fromtimestamp(window["from"], UTC), window["recurrencetype"]
        for number in [0] if kind == "none" else itertools.count(0, window["repeatevery"] or 1):
            if kind != "month":
                yield window["from"] + number * 86400 * (7 if kind == "week" else 1)
                continue
            years, month = divmod(first.month - 1 + number, 12)
            start, days = first.replace(first.year + years, month + 1, 1), first.day - 1
            if self.monthly_repeats == "weekday":
                days += (first.weekday() - start.weekday()) % 7 - days % 7
            yield int((start + timedelta(days)).timestamp())

    def _read(self, given: Json, required: tuple[str, ...] = ()) -> Json:
        taken, now = parameters.checked(given, _READERS, required), int(self._clock())
        for name in taken.keys() & _TIMES:
            if taken[name] == _NOW:
                taken[name] = now
            elif taken[name] < now:
                raise parameters.invalid(name)
        return taken

    def _store(self, window: Json) -> Json:
        for earlier, later in itertools.pairwise(_TIMES):
            if window[later] < window[earlier]:
                raise parameters.invalid(later)
        self.windows[window["id"]] = window
        return window

    def _stored(self, window_id: int) -> Json:
        if window_id not in self.windows:
            raise Refusal(404, "Maintenance window not found")
        return self.windows[window_id]

    def _shown(self, window: Json) -> Json:
        """A check that does not exist, or no longer does, is left out."""
        uptime, tms = ([each for each in window[name][::-1] if each in ids] for name, ids in self._existing.items())
        shown = {name: value for name, value in window.items() if name not in self._existing}
        return shown | {"checks": {"uptime": uptime, "tms": tms}}
