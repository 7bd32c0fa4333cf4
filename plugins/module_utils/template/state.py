"""What the stages of a template's run hand to each other."""

from __future__ import annotations

from dataclasses import dataclass, field

import msgspec

from ..kube.objects import Obj
from .fleet.state import Fleet


@dataclass
class TemplateState:
    # The values copied from the sources.
    config: Obj = field(default_factory=dict)
    # Facts about the cluster.
    environment: Obj = field(default_factory=dict)
    # With `spec.forEach`, the Fleet as JSON. Only two stages use it, and the others pass text on much faster.
    packed_fleet: str = ""

    def put_fleet(self, fleet: Fleet) -> None:
        self.packed_fleet = msgspec.json.encode(fleet).decode()

    def take_fleet(self) -> Fleet | None:
        """None unless this run has rendered members."""
        packed, self.packed_fleet = self.packed_fleet, ""
        return msgspec.json.decode(packed, type=Fleet) if packed else None

    def variables(self) -> Obj:
        """What the template sees at its root."""
        return {"config": self.config, "environment": self.environment}

    def forget_variables(self) -> None:
        """Call this once nothing more will be rendered. Every later stage would otherwise encode them again."""
        self.config, self.environment = {}, {}
