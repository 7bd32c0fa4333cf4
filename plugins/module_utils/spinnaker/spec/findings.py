"""What is wrong with a resource, gathered so that it can all be reported at once."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...kube.conditions import shortened
from ...kube.errors import Terminal

INVALID = "InvalidConfiguration"
CONFIG = "spec.spinnakerConfig.config"
PROFILES = "spec.spinnakerConfig.profiles"
SETTINGS = "spec.spinnakerConfig.service-settings"
FILES = "spec.spinnakerConfig.files"
_MOST_WARNINGS = 50


@dataclass
class Findings:
    """Each finding is a sentence that starts with the field's path. None quotes a value that could be secret."""

    # Each fault's sentence, with its reason for status.
    faults: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    _rejected: set[str] = field(default_factory=set)

    def fault(self, path: str, text: str, reason: str = INVALID) -> None:
        # A value of the wrong type is dropped, and must not then be reported as missing too.
        if not any(path == earlier or path.startswith(f"{earlier}.") for earlier in self._rejected):
            self.faults[f"{path} {text}"] = reason

    def reject(self, path: str, text: str) -> None:
        """Reports a fault, and suppresses later faults for this field and the fields within it."""
        self.fault(path, text)
        self._rejected.add(path)

    def warn(self, path: str, text: str) -> None:
        if (warning := f"{path} {text}") not in self.warnings:
            self.warnings.append(warning)

    def raise_faults(self, kind: str = "SpinnakerService") -> None:
        if self.faults:
            reasons = set(self.faults.values())
            reason = reasons.pop() if len(reasons) == 1 else INVALID
            raise Terminal(reason, f"{kind} validation failed: {'; '.join(self.faults)}")


def capped(warnings: list[str]) -> list[str]:
    """As many as status has room for."""
    more = len(warnings) - _MOST_WARNINGS
    return [shortened(text, 512) for text in warnings[:_MOST_WARNINGS]] + ([f"and {more} more"] if more > 0 else [])
