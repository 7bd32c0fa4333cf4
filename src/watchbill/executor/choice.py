"""Makes the executor that was asked for."""

import logging
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from watchbill.executor.base import NO_HIDDEN_EVENTS, Executor, Job, Result
from watchbill.executor.warm import releases
from watchbill.executor.warm.pool import WarmExecutor
from watchbill.executor.warm.probe import Unusable

log = logging.getLogger("watchbill")


class _WarmIfPossible:
    """Runs wait for the first worker's probe. If that fails, each gets a new ansible-playbook."""

    def __init__(
        self, warm: Callable[[], WarmExecutor], cold: Callable[[], Executor], on_fallback: Callable[[], None]
    ) -> None:
        self._cold, self._on_fallback = cold, on_fallback
        self._decided = threading.Event()
        self._fell_back = False
        self._executor: Executor
        if objection := releases.objection(releases.installed()):
            self._fall_back(objection)
            self._decided.set()
        else:
            self._executor = workers = warm()
            threading.Thread(target=self._probe, args=(workers,), name="probe", daemon=True).start()

    def _probe(self, workers: WarmExecutor) -> None:
        try:
            workers.probe()
        except Unusable as error:
            workers.close()
            self._fall_back(str(error))
        finally:
            self._decided.set()

    def _fall_back(self, why: str) -> None:
        log.warning(releases.FALLING_BACK, extra={"fields": {"why": why}})
        self._executor, self._fell_back = self._cold(), True

    def run(self, job: Job) -> Result:
        self._decided.wait()
        if self._fell_back:
            self._on_fallback()
        return self._executor.run(job)

    def close(self) -> None:
        # That ends the probe, which could still be making the other executor in a directory that is about to go.
        self._executor.close()
        self._decided.wait()
        self._executor.close()


def make_executor(
    wanted: str,
    directory: Path,
    environment: dict[str, str],
    *,
    workers: int,
    playbooks: list[Path],
    memory: int,
    on_fallback: Callable[[], None] = lambda: None,
) -> Executor:
    # Roles talk to an API and not to hosts, so facts are gathered only where a play asks.
    environment = {"ANSIBLE_GATHERING": "explicit"} | environment
    # kubernetes.core and Ansible leave files in these. In `directory`, they are removed when the operator stops.
    scratch = {name: str(directory) for name in ("TMPDIR", "ANSIBLE_LOCAL_TEMP", "ANSIBLE_REMOTE_TEMP")}
    environment |= scratch | {"ANSIBLE_NOCOLOR": "1", NO_HIDDEN_EVENTS: "1"}
    # Ansible refuses to start in any other encoding, and CI machines often have none set.
    environment["LC_ALL"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"

    def warm() -> WarmExecutor:
        return WarmExecutor(directory, environment, workers=workers, playbooks=playbooks, memory_limit=memory)

    def cold() -> Executor:
        from watchbill.executor.runner import RunnerExecutor  # Slow to import, and seldom needed.

        return RunnerExecutor(directory, environment, memory_limit=memory)

    return _WarmIfPossible(warm, cold, on_fallback) if wanted == "warm" else cold()
