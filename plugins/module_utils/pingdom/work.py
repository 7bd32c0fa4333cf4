"""What each stage of the Checks controller leaves for the next."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from ..kube.run import Run
from .client import Client
from .spec import Wanted
from .wire import Check


@dataclass
class Work:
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
def work_of(run: Run) -> Iterator[Work]:
    """What the block has done is kept even if it raises."""
    work = Work(**run.data.get("pingdom", {}))
    stored = vars(work)
    for name, shape in (("wanted", Wanted), ("client", Client), ("check", Check)):
        stored[name] = stored[name] and shape(**stored[name])
    work.duplicates = [Check(**entry) for entry in stored["duplicates"]]
    try:
        yield work
    finally:
        run.data["pingdom"] = asdict(work)
