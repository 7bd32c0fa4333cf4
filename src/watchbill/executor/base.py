"""What a host asks of the executor, and what it gets back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

HANDOVER = "watchbill_handover"
_REPORTED = ("outcome", "reason", "msg", "changes", "traceback", "watchbill_counters", "resource_version")


class Unusable(Exception):
    """A faster way to run cannot be used, for this reason, so the next slower one has to."""


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, Unusable) else f"{type(error).__name__}: {error}"


class Role(NamedTuple):
    # A directory, or the full name of a collection's role.
    name: str
    # A preview runs in check mode with diffs, and hands over its run.
    is_preview: bool = False


@dataclass(frozen=True)
class Job:
    # A role, or a playbook.
    target: Role | Path
    # Extra variables as JSON, the form in which Ansible would read them from a file.
    variables: str
    deadline_seconds: float
    # The resource, if the host knows it to be current. A compiled role then does not read it again.
    resource: dict[str, Any] | None = None


@dataclass
class Result:
    """As under the stock runtime, any failed task that is not ignored fails the run, rescued or not."""

    failures: list[str] = field(default_factory=list)
    # The result of the role's reporting task, if the run got that far.
    report: dict[str, Any] | None = None
    # What the play set the fact HANDOVER to.
    handed: str | None = None
    # The least seconds before a failed run is tried again.
    retry_after: float = 0.0

    def note_task(self, result: dict[str, Any], *, failed: bool) -> None:
        if "outcome" in result and "reason" in result:
            self.report = {key: result.get(key) for key in _REPORTED}
        self.handed = (result.get("ansible_facts") or {}).get(HANDOVER, self.handed)
        if failed:
            self.failures.append(str(result.get("msg") or "a task failed, and no_log hides why"))

    def note_event(self, event: dict[str, Any]) -> bool:
        """Takes one of ansible-runner's events. False tells it to keep the event off the disk."""
        kind, data = event.get("event"), event.get("event_data", {})
        if kind in ("runner_on_ok", "runner_on_failed", "runner_on_unreachable"):
            self.note_task(data.get("res") or {}, failed=kind != "runner_on_ok" and not data.get("ignore_errors"))
        # From the callback `hidden_cause`.
        elif self.failures and event.get("stdout", "").startswith("a task of the role failed: "):
            self.failures[-1] = event["stdout"].strip()
        return False
