"""What each stage of the Checks controller passes to the next. A stage gets it with `run.state(CheckState)`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...kube.run import Run
from ..api.client import Client
from ..api.wire import Check
from ..spec import Wanted


@dataclass
class CheckState:
    wanted: Wanted | None = None
    # The resource is being deleted, and its check is to stay.
    orphaning: bool = False

    client: Client | None = None
    # The token is the operator's, not the resource's own.
    shared_token: bool = False
    may_adopt: bool = False
    owner_tag: str = ""

    # Whether `check` and `duplicates` say what Pingdom has.
    searched: bool = False
    check: Check | None = None
    duplicates: list[Check] = field(default_factory=list)

    def connected(self) -> Client:
        if self.client is None:
            raise ValueError("pingdom_account has to run first")
        return self.client


@contextmanager
def work_of(run: Run) -> Iterator[CheckState]:
    yield run.state(CheckState)
