"""What rendering a fleet leaves for the stage that reports. The members themselves are the plan's groups."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...kube.cache.read_set import ReadEntry
from ...kube.objects import Obj
from ...kube.plan import Progress

# In the order in which status lists members.
STATE_NAMES = {Progress.FAILED: "Failed", Progress.IN_PROGRESS: "Progressing", Progress.READY: "Ready"}


@dataclass
class UnreadyMember:
    """One entry of `status.members.unready`."""

    name: str
    state: str
    reason: str
    message: str


@dataclass
class Fleet:
    # A digest of the inputs that all members share.
    shared_inputs: str = ""
    # The state of each member that was skipped, and what status said of those that are not ready.
    skipped: list[Progress] = field(default_factory=list)
    still_unready: list[UnreadyMember] = field(default_factory=list)

    # With `reportStatus`: each member that was rendered, by its group's key.
    objects: dict[str, Obj] = field(default_factory=dict)
    # Also the list of members, and the version of each object in it, so that the read set can include those writes.
    selection: ReadEntry | None = None
    versions: dict[str, str] = field(default_factory=dict)
