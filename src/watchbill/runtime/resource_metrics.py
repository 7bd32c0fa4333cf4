"""The metrics that come from a resource as it is stored, and so are the same under every host."""

from typing import NamedTuple

from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import find_or_empty
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import is_suspended
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig, is_deleting
from ansible_collections.watchbill.operator.plugins.module_utils.kube.settings import is_observed_only

SUSPENDED, OBSERVE_ONLY = "watchbill_resource_suspended", "watchbill_resource_observe_only"
DELETING, REPAIRS = "watchbill_resource_deleting", "watchbill_resource_repairs_total"
MEMBERS, UNREADY_MEMBER = "watchbill_fleet_members", "watchbill_fleet_member_unready"
# Each one's description, and its labels besides those that name the resource.
FAMILIES: dict[str, tuple[str, list[str]]] = {
    SUSPENDED: ("1 while the resource is suspended.", []),
    OBSERVE_ONLY: ("1 while the resource is only observed.", []),
    DELETING: ("1 while the resource's deletion has not ended.", []),
    REPAIRS: ("Changes by others that the resource has undone.", []),
    MEMBERS: ("A fleet's members, by state.", ["state"]),
    UNREADY_MEMBER: ("1 for each member that status lists as not ready.", ["member", "state"]),
}
# With any other reason for Ready, the template itself has failed, and status.members is out of date.
_ABOUT_MEMBERS = ("Reconciled", "Progressing", "MembersFailed")
_MOST_MEMBERS, _LONGEST_LABEL = 20, 320


class Sample(NamedTuple):
    family: str
    value: int
    labels: tuple[str, ...] = ()


def samples_of(resource: Obj) -> tuple[Sample, ...]:
    """Status can be edited, so nothing in it is taken to have the right type or size."""
    modes = {SUSPENDED: is_suspended, OBSERVE_ONLY: is_observed_only, DELETING: is_deleting}
    samples = [Sample(family, 1) for family, holds in modes.items() if holds(resource)]
    members = dig(resource, "status", "members")
    if not samples and isinstance(members, dict) and find_or_empty(resource, "Ready").get("reason") in _ABOUT_MEMBERS:
        samples += [
            Sample(MEMBERS, _count(members.get(state)), (state,)) for state in ("ready", "progressing", "failed")
        ]
        unready = members["unready"][:_MOST_MEMBERS] if isinstance(members.get("unready"), list) else []
        states = {str(dig(each, "name"))[:_LONGEST_LABEL]: dig(each, "state") == "Failed" for each in unready}
        samples += [
            Sample(UNREADY_MEMBER, 1, (name, "failed" if bad else "progressing")) for name, bad in states.items()
        ]
    # Also while it is 0, or Prometheus would not see the first repair as an increase.
    return (*samples, Sample(REPAIRS, _count(dig(resource, "status", "repairCount"))))


def _count(value: object) -> int:
    return value if type(value) is int and 0 <= value < 2**53 else 0
