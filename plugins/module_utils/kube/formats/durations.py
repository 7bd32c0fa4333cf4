"""Go's durations: `90s`, `1h30m`, `1.5h`."""

from __future__ import annotations

import re

_UNITS = {
    "ns": 1e-9,
    "us": 1e-6,
    "\u00b5s": 1e-6,
    "\u03bcs": 1e-6,
    "ms": 1e-3,
    "s": 1.0,
    "m": 60.0,
    "h": 3600.0,
}
_TERM = re.compile(rf"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)({'|'.join(_UNITS)})")
_LONGEST = 2**63 / 1e9


def parse_duration(text: str) -> float:
    """Seconds. Raises ValueError for what Go would refuse."""
    body = text[1:] if text[:1] in ("+", "-") else text
    if body == "0":
        return 0.0
    seconds, position = 0.0, 0
    while term := _TERM.match(body, position):
        seconds += float(term[1]) * _UNITS[term[2]]
        position = term.end()
    if not body or position < len(body) or seconds > _LONGEST:
        raise ValueError(f"{text!r} is not a duration such as 90s or 1h30m (units: ns, us, ms, s, m, h)")
    return -seconds if text[0] == "-" else seconds


def format_duration(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".") + "s"
