"""The changes that bring the windows in Pingdom to one wanted window.

Pingdom takes no time in the past, and deletes only a window that has not started. So:

- a wanted window that has started is created from now, and one that is over is not created at all;
- a recurring window is created from its next occurrence, with a second window for the rest of one in progress;
- a window that has started keeps its start, and is ended early instead of being deleted;
- a window that is over is history, and is never changed.

Where Pingdom does not repeat a monthly window on its date, each of its next occurrences gets a window of its own.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from .window import MONTH, Occurrence, Window

# A time this near would be in the past when the request arrives, so it counts as now.
MARGIN = 5
# How far Pingdom's clock may be ahead of ours. A window that was created "from now" starts by that clock.
CLOCK_SKEW = 60
# How many occurrences of a monthly window are made ahead, if they are made singly.
MOST_SINGLES = 24


@dataclass
class Change:
    """Without `before` it creates a window, and without `after` it removes one."""

    before: Window | None
    after: Window | None


def not_over(windows: list[Window], now: float) -> list[Window]:
    return sorted((window for window in windows if window.until > now + MARGIN), key=lambda window: window.id)


def changes(wanted: Window | None, live: list[Window], now: float) -> list[Change]:
    """`live` has the windows that stand for this one. Removals come last, so that a replacement leaves no gap."""
    spare = not_over(live, now)
    found = _matched(wanted, spare, now) if wanted else []
    kept = {change.before.id for change in found if change.before}
    found += [Change(window, None) for window in spare if window.id not in kept]
    return [change for change in found if change.before != change.after]


def _matched(wanted: Window, live: list[Window], now: float) -> list[Change]:
    soon = now + MARGIN
    current, upcoming = wanted.around(soon)
    found: list[Change] = []
    singles = {window.start: window for window in live if not window.repeats and window.start > soon}
    if wanted.recurrence == MONTH and (any(window.strays for window in live) or any(map(wanted.starts_at, singles))):
        while upcoming and len(found) < MOST_SINGLES:
            found.append(Change(singles.get(upcoming.start), wanted.only(upcoming)))
            _, upcoming = wanted.around(upcoming.start)
    elif series := next((window for window in live if _is_same_series(window, wanted, current, upcoming)), None):
        found.append(Change(series, replace(wanted, start=series.start, end=series.end)))
        current = None if series.start <= soon else current
    elif upcoming:
        future = replace(wanted, start=upcoming.start, end=upcoming.end)
        found.append(Change(_closest([window for window in live if window.start > soon], future), future))
    if current:
        taken = {change.before.id for change in found if change.before}
        started = [w for w in live if not w.repeats and w.start <= now + CLOCK_SKEW and w.id not in taken]
        running = started[0] if started else None
        rest = wanted.only(Occurrence(running.start if running else int(now), current.end))
        found.insert(0, Change(running, rest))
    return found


def _is_same_series(live: Window, wanted: Window, current: Occurrence | None, upcoming: Occurrence | None) -> bool:
    """Whether the live window repeats at the wanted times, and misses none that is still to come."""
    return (
        wanted.repeats
        and (live.recurrence, live.every) == (wanted.recurrence, wanted.every)
        and live.end - live.start == wanted.end - wanted.start
        and wanted.starts_at(live.start)
        and (live.start <= upcoming.start if upcoming else current is not None or live.until == wanted.until)
    )


def _closest(candidates: list[Window], wanted: Window) -> Window | None:
    return min(candidates, key=lambda window: window != wanted, default=None)
