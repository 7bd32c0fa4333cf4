"""Carries out planned changes to windows, for the controller and for playbooks alike."""

from __future__ import annotations

import time

from ...kube.errors import Terminal
from ...kube.stage import Stage
from ..api.transport import Transport
from . import client
from .plan import Change

# Only once a monthly window exists does it show whether Pingdom keeps to its date.
ROUNDS = 2


def apply(stage: Stage, api: Transport, change: Change) -> str:
    """Makes the change unless in check mode, and says what it was."""
    before, after = change.before, change.after
    header = f"Pingdom maintenance window {before.id if before else after and after.description}"
    stage.add_diff(header, before and before.shown(), after and after.shown())
    done = ""
    if stage.check_mode:
        pass
    elif before and after:
        client.update(api, before, after)
        done = f"changed maintenance window {before.id}"
    elif after:
        done = f"created maintenance window {client.create(api, after)}"
    elif before:
        done = f"{'deleted' if before.start > time.time() else 'ended'} maintenance window {before.id}"
        client.remove(api, before)
    stage.changed = True
    return done


def require_applied(remaining: list[Change]) -> None:
    """`remaining` is what is still to do after the windows have been written and read back."""
    for change in remaining:
        window = change.after or change.before
        raise Terminal(
            "NotApplied",
            f"Pingdom accepted the maintenance window {window and window.description!r}, but has it with other times "
            "or checks: see that every check exists, and compare the window in Pingdom",
        )
