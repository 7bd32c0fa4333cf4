"""One deployed JVM service, as the checks see it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..spec.catalog import SERVICES
from ..spec.findings import PROFILES, Findings
from ..spec.model import Workload
from ..spec.properties import Properties
from ..transformers import final_properties


@dataclass
class Configured:
    workload: Workload
    properties: Properties
    findings: Findings

    @property
    def base(self) -> str:
        return SERVICES[self.workload.name].base

    def require(self, name: str, field: str = "", why: str = "") -> None:
        """Refuses a missing property. `field` is the one of `config` that sets it, if there is one."""
        profile = f"{PROFILES}.{self.base}"
        path, cure = (field, f"set it, or {name} in {profile}") if field else (f"{profile}.{name}", "set it")
        if not self.properties.has(name):
            complaint = f"is missing{why and f', and {why}'}: {cure}"
            if final_properties.has_unreadable_sources(self.workload, self.properties):
                self.findings.warn(path, f"{complaint}, unless a config server, envFrom or a volume supplies it")
            else:
                self.findings.fault(path, complaint)
        elif unresolved := re.search(r"\$\{([-\w.]+)\}", str(self.properties.get(name))):
            self.findings.warn(path, f"uses the property {unresolved[1]}, which is not set: set it in {profile}")


# By service name.
Configurations = dict[str, Configured]
