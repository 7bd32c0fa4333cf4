"""What the stages of a template's run hand to each other."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..kube.objects import Obj
from .fleet.state import Fleet


@dataclass
class TemplateState:
    # The values copied from the sources.
    config: Obj = field(default_factory=dict)
    # Facts about the cluster.
    environment: Obj = field(default_factory=dict)
    # Set once the members of `spec.forEach` have been rendered.
    fleet: Fleet | None = None

    def variables(self) -> Obj:
        """What the template sees at its root."""
        return {"config": self.config, "environment": self.environment}

    def forget_variables(self) -> None:
        """Call this once nothing more will be rendered. Every later stage would otherwise encode them again."""
        self.config, self.environment = {}, {}
