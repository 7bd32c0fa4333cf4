"""Checks on what the services will really get: after profiles, files, variables and patches have been merged."""

from __future__ import annotations

from ..spec.catalog import SERVICES
from ..spec.findings import Findings
from ..spec.model import Install, Workload
from ..transformers import final_properties
from . import access, adoption, anonymous, mounts, pods, stores
from .service import Configured


def check(workloads: list[Workload], install: Install, findings: Findings) -> None:
    services = {
        workload.name: Configured(workload, final_properties.of(workload), findings)
        for workload in workloads
        if SERVICES[workload.name].jvm
    }
    for rule in (access.check, stores.check, pods.check_tls, pods.check_active_profiles):
        rule(services, install, findings)
    for workload_rule in (pods.check_images, mounts.check, adoption.check, anonymous.check):
        workload_rule(workloads, install, findings)
