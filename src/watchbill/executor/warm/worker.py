"""A worker process: `python -m watchbill.executor.warm.worker CHANNEL_FD INVENTORY PLAYBOOK...`."""

import gc
import json
import os
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from watchbill.executor.process_tree import kill_tree
from watchbill.executor.warm import probe

if TYPE_CHECKING:
    from watchbill.executor.warm.plays import PlaybookRunner


def _exit_with_parent(parent: int) -> None:
    """A run must not go on writing after its operator was killed."""
    while os.getppid() == parent:
        time.sleep(0.2)
    kill_tree(dict(os.environ))
    os._exit(1)


def _start(inventory: str, playbooks: tuple[str, ...]) -> "PlaybookRunner":
    """Raises if this ansible-core is not as the workers expect, which can show as early as an import."""
    from watchbill.executor.warm import kubernetes_client, replacements
    from watchbill.executor.warm.plays import PlaybookRunner

    replacements.install()
    runner = PlaybookRunner(inventory)
    # A preview names no playbooks. It has one run, and someone is waiting for it.
    if playbooks:
        result = runner.run(str(probe.PLAYBOOK), "{}")
        probe.check(result.failures, result.handed)
        kubernetes_client.preload()
    for playbook in playbooks:
        runner.prepare(playbook)
    return runner


def main(descriptor: str, inventory: str, *playbooks: str) -> None:
    gc.disable()
    channel = Connection(int(descriptor))
    os.set_inheritable(channel.fileno(), False)
    # A task that held the channel open would hide this worker's death.
    os.register_at_fork(after_in_child=channel.close)
    threading.Thread(target=_exit_with_parent, args=(os.getppid(),), daemon=True).start()

    with suppress(EOFError, ConnectionError):
        try:
            runner = _start(inventory, playbooks)
        except Exception as error:
            channel.send_bytes(probe.describe(error).encode())
            return
        from watchbill.executor.warm.session import settle

        clean_up = settle()
        channel.send_bytes(b"")
        while True:
            result = runner.run(*json.loads(channel.recv_bytes()))
            channel.send_bytes(json.dumps(vars(result)).encode())
            clean_up()


if __name__ == "__main__":
    main(*sys.argv[1:])
