"""What each stage of the Checks controller passes to the next. A stage gets it with `run.state(CheckState)`."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...kube.run import Run
from ..api.client import Client
from ..api.wire import Check
from ..spec import Wanted


@dataclass
class CheckState:
    wanted: Wanted | None = None
    # The spec or one of its sources is at fault. An existing check is still read and can be paused, but is not changed.
    render_failed: bool = False
    # The resource is being deleted, and its check is to stay.
    orphaning: bool = False

    client: Client | None = None
    # The token is the operator's, not the resource's own.
    shared_token: bool = False
    # The resource may take over a check that has no owner.
    may_adopt: bool = False
    owner_tag: str = ""

    # In a periodic run, the age in seconds up to which a cached list will do.
    list_age: float = 0
    # The list has shown that only one check has the owner tag.
    known_unique: bool = False
    # `check` is an item of the list. It matches the spec as far as the list shows, and is not read in this run.
    from_list: bool = False

    # Whether `check` and `duplicates` say what Pingdom has.
    searched: bool = False
    check: Check | None = None
    duplicates: list[Check] = field(default_factory=list)
    # Status did not lead to the check, so it may not name the resource's maintenance windows either.
    found_by_tag: bool = False

    def connected(self) -> Client:
        if self.client is None:
            raise ValueError("pingdom_account has to run first")
        return self.client

    def is_halted(self, run: Run) -> bool:
        """For the stages that only read: whether an earlier problem is to stop them."""
        can_go_on = self.render_failed and len(run.problems) == 1 and run.last_status.get("ID")
        return bool(run.problems) and not can_go_on
