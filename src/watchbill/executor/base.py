"""What the runtime asks of an executor."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

HANDOVER = "watchbill_handover"
# A host sets this variable if it has no use for the events of a task that has no_log and succeeds.
NO_HIDDEN_EVENTS = "_WATCHBILL_NO_HIDDEN_EVENTS"
_REPORTED = ("outcome", "reason", "msg", "traceback", "watchbill_counters", "resource_version")


@dataclass(frozen=True)
class Job:
    playbook: Path
    # Extra variables as JSON, the form in which Ansible would read them from a file.
    variables: str
    deadline_seconds: float


@dataclass
class Result:
    """As under the stock runtime, any failed task that is not ignored fails the run, rescued or not."""

    failures: list[str] = field(default_factory=list)
    # The result of the role's reporting task, if the run got that far.
    report: dict[str, Any] | None = None
    # What the play set the fact HANDOVER to. The operator's plays set none.
    handed: str | None = None
    # The least seconds before a failed run is tried again.
    retry_after: float = 0.0

    def note_task(self, result: dict[str, Any], *, failed: bool) -> None:
        if "outcome" in result and "reason" in result:
            self.report = {key: result.get(key) for key in _REPORTED}
        self.handed = (result.get("ansible_facts") or {}).get(HANDOVER, self.handed)
        if failed:
            self.failures.append(str(result.get("msg") or "a task failed, and no_log hides why"))


def past_deadline(job: Job) -> Result:
    return Result([f"the run was stopped at its deadline of {job.deadline_seconds:g} s (--run-timeout)"])


class Executor(Protocol):
    """`run` blocks. It is called from as many threads at once as the executor has workers."""

    def run(self, job: Job) -> Result: ...

    def close(self) -> None:
        """Ends any run that is still going."""


def write_inventory(directory: Path) -> Path:
    path = directory / "inventory.yml"
    host = f"{{ansible_connection: local, ansible_python_interpreter: {sys.executable!r}}}"
    path.write_text(f"all: {{hosts: {{localhost: {host}}}}}\n")
    return path
