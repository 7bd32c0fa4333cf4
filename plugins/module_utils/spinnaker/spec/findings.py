"""What is wrong with a resource, gathered so that it can all be reported at once."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...kube.conditions import shortened
from ...kube.errors import Missing, Problem, Terminal

INVALID = "InvalidConfiguration"
CONFIG = "spec.spinnakerConfig.config"
PROFILES = "spec.spinnakerConfig.profiles"
SETTINGS = "spec.spinnakerConfig.service-settings"
FILES = "spec.spinnakerConfig.files"
_MOST_WARNINGS = 50
_LONGEST_WARNING = 512


@dataclass
class WarnedFields:
    """The field that each warning is about, by its text in status."""

    paths: dict[str, str] = field(default_factory=dict)


@dataclass
class Findings:
    """Each finding is a sentence that starts with the field's path. None quotes a value that could be secret."""

    # By their sentences.
    faults: dict[str, Problem] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    warned: WarnedFields = field(default_factory=WarnedFields)
    _rejected: set[str] = field(default_factory=set)

    def fault(self, path: str, text: str, reason: str = INVALID, missing: Missing | None = None) -> None:
        # A value of the wrong type is dropped, and must not then be reported as missing too.
        if not any(path == earlier or path.startswith(f"{earlier}.") for earlier in self._rejected):
            self.faults[f"{path} {text}"] = Terminal(reason, f"{path} {text}", field=path, missing=missing).problem

    def reject(self, path: str, text: str) -> None:
        """Reports a fault, and suppresses later faults for this field and the fields within it."""
        self.fault(path, text)
        self._rejected.add(path)

    def warn(self, path: str, text: str) -> None:
        if (warning := f"{path} {text}") not in self.warnings:
            self.warnings.append(warning)
            self.warned.paths[shortened(warning, _LONGEST_WARNING)] = path

    def raise_faults(self, kind: str = "SpinnakerService") -> None:
        if self.faults:
            reasons = {fault.reason for fault in self.faults.values()}
            reason = reasons.pop() if len(reasons) == 1 else INVALID
            raise Terminal.of_all(reason, list(self.faults.values()), f"{kind} validation failed: ")


def capped(warnings: list[str]) -> list[str]:
    """As many as status has room for."""
    more = len(warnings) - _MOST_WARNINGS
    return [shortened(text, _LONGEST_WARNING) for text in warnings[:_MOST_WARNINGS]] + (
        [f"and {more} more"] if more > 0 else []
    )
