"""Spinnaker's release numbers: 1.x until 2025, and the year since."""

from __future__ import annotations

import re

Number = tuple[int, int, int]
_NUMBER = re.compile(r"(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?")


def bare(version: str) -> str:
    """The version without the prefix `local:`, by which Halyard marked a BOM on its own disk."""
    return version.removeprefix("local:")


def is_at_least(version: str, release: Number) -> bool:
    """A version with no number in it, such as main-latest, counts as the newest."""
    match = _NUMBER.search(version)
    return match is None or tuple(int(part or 0) for part in match.groups()) >= release


def is_calendar(version: str) -> bool:
    return bool(re.fullmatch(r"20\d\d\.\d{1,3}\.\d{1,3}", bare(version))) and is_at_least(version, (2025, 0, 0))


def as_label(version: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "", version)[:63].strip("_.-") or "unknown"
