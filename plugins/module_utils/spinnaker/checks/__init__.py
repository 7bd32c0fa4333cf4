"""Checks on what the services will really get: after profiles, files, variables and patches have been merged."""

from __future__ import annotations

from ..spec.findings import Findings
from ..spec.model import Install, Workload
from . import mounts


def check(workloads: list[Workload], install: Install, findings: Findings) -> None:
    mounts.check(workloads, install, findings)
