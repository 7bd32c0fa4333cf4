"""Numbers and JSON, spelled as Go programs spell them."""

from __future__ import annotations

import json
from decimal import Decimal
from typing import Any

_INT64 = 2**63
_HTML_SAFE = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}


def float_text(value: float) -> str:
    """As `%v` prints it: 1000000 is 1e+06."""
    number = Decimal(repr(value)).normalize()
    if -4 <= number.adjusted() < 6:
        return f"{number:f}"
    return f"{number.scaleb(-number.adjusted()):f}e{number.adjusted():+03d}"


def whole(value: float) -> int | float:
    """What a float is after a trip through JSON, where 80.0 is written 80."""
    return int(Decimal(repr(value))) if value.is_integer() and -_INT64 <= value < _INT64 else value


def json_text(value: Any, *, sort_keys: bool = True) -> str:
    """Go sorts a map's keys, and writes a struct's fields in their order."""
    return json.dumps(value, sort_keys=sort_keys, separators=(",", ":"), ensure_ascii=False).translate(_HTML_SAFE)
