"""Decides between members that render the same object, so that they never overwrite each other."""

from __future__ import annotations

from collections.abc import Collection, Mapping

CLAIMED = "ClaimedByOtherMember"


def lost_claims(
    wanted: Mapping[str, Collection[str]], current: Mapping[str, str], members: Collection[str]
) -> dict[str, tuple[str, str]]:
    """For each member that cannot have all that it wants: one such object, and the member that has it.

    `wanted` has the objects of each member that was rendered, oldest member first. `current` has the member of each
    live object. That member keeps the object until it goes or stops wanting it. A free object goes to the oldest
    member that can have all of its objects.
    """
    holders = {
        obj: member
        for obj, member in current.items()
        if member in members and (member not in wanted or obj in wanted[member])
    }
    lost = {}
    for member, objects in wanted.items():
        if taken := sorted(obj for obj in objects if holders.get(obj, member) != member):
            lost[member] = (taken[0], holders[taken[0]])
        else:
            holders |= dict.fromkeys(objects, member)
    return lost
