"""A worker process: `python -m watchbill.executor.warm.worker CHANNEL_FD INVENTORY PLAYBOOK...`."""

import gc
import json
import os
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection

from watchbill.executor.process_tree import kill_tree
from watchbill.executor.warm import keywords, lookups, modules, tasks, templates
from watchbill.executor.warm.plays import PlaybookRunner

_CLEAN_UP_SECONDS = 60


def _exit_with_parent(parent: int) -> None:
    """A run must not go on writing after its operator was killed."""
    while os.getppid() == parent:
        time.sleep(0.2)
    kill_tree(dict(os.environ))
    os._exit(1)


def main(descriptor: str, inventory: str, *playbooks: str) -> None:
    channel = Connection(int(descriptor))
    os.set_inheritable(channel.fileno(), False)
    # A task that held the channel open would hide this worker's death.
    os.register_at_fork(after_in_child=channel.close)
    threading.Thread(target=_exit_with_parent, args=(os.getppid(),), daemon=True).start()

    runner = PlaybookRunner(inventory)
    for part in (tasks, modules, templates, keywords, lookups):
        part.install()
    for playbook in playbooks:
        runner.prepare(playbook)
    # What is loaded by now is never freed, so the garbage collector need not scan it again.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)

    with suppress(EOFError, ConnectionError):
        channel.send_bytes(b"ready")
        cleaned_up_at = time.monotonic()
        while True:
            result = runner.run(*json.loads(channel.recv_bytes()))
            channel.send_bytes(json.dumps(vars(result)).encode())
            if time.monotonic() - cleaned_up_at > _CLEAN_UP_SECONDS:
                modules.drop_clients()
                gc.collect()
                cleaned_up_at = time.monotonic()


if __name__ == "__main__":
    main(*sys.argv[1:])
