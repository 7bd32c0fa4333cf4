"""What rendering a fleet leaves for the stage that prunes and reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from ...kube.objects import Obj, Ref, Scope


class MemberState(StrEnum):
    """In the order in which status lists members."""

    FAILED = "Failed"
    PROGRESSING = "Progressing"
    READY = "Ready"


@dataclass
class Member:
    """A member that this run rendered, or tried to."""

    ref: Ref
    version: str
    # How many outputs were handed to `sync`. Each has the member's key as its label.
    output_count: int = 0
    # The member itself, only when its status is to be written.
    obj: Obj | None = None


@dataclass
class UnreadyMember:
    """One entry of `status.members.unready`."""

    name: str
    state: MemberState
    reason: str
    message: str


@dataclass
class Fleet:
    """Members are known by their keys (`namespace/name`), and outputs by `object_key`.

    Every stage encodes and decodes this, so it holds only short strings for members that did not change.
    """

    # A digest of the inputs that all members share.
    shared_digest: str = ""
    rendered: dict[str, Member] = field(default_factory=dict)
    # The entries of status.memberDigests that still hold, and what status said of those members.
    unchanged: list[str] = field(default_factory=list)
    still_unready: list[UnreadyMember] = field(default_factory=list)
    # How many members changed but did not fit into this run.
    postponed: int = 0
    # Whether a failed member that was due for another attempt did not fit into this run.
    retry_postponed: bool = False

    # Set when members' statuses are to be written.
    member_scope: Scope | None = None
    # The version of each object in the list of members, by key, so that the read set can include those writes.
    member_versions: dict[str, str] = field(default_factory=dict)

    # Each kind of output, in all namespaces that the template can reach.
    output_scopes: list[Scope] = field(default_factory=list)
    # Kinds whose list failed, and why. Nothing of those kinds is pruned.
    unlisted: list[tuple[Scope, str]] = field(default_factory=list)
    # The version of each object that has the template's label.
    output_versions: dict[str, str] = field(default_factory=dict)
    # Each object that the template controls, with its member's key.
    output_members: dict[str, str] = field(default_factory=dict)
    # Metadata of the controlled objects that no member is known to want.
    unwanted: list[Obj] = field(default_factory=list)


def object_key(ref: Ref) -> str:
    """Equal for two API versions of one object."""
    return "|".join(ref.identity)
