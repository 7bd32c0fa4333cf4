"""A worker of `watchbill-warm`: `python -m watchbill.executor.warm.playbook_worker CHANNEL_FD`, on a terminal."""

import gc
import json
import os
import resource
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from watchbill.executor.warm import probe


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main(descriptor: str) -> None:
    gc.disable()
    # If `watchbill-warm` is killed, the terminal hangs up, and that ends a run which would otherwise go on writing.
    os.login_tty(os.dup(0))
    channel = Connection(int(descriptor))
    os.set_inheritable(channel.fileno(), False)
    # A task that held the channel open would hide this worker's death.
    os.register_at_fork(after_in_child=channel.close)

    with suppress(EOFError, ConnectionError):
        try:
            # If this ansible-core is not as the workers expect, that can show as early as an import.
            from watchbill.executor.warm import command_line, replacements, session

            replacements.install()
        except (Exception, SystemExit) as error:
            channel.send_bytes(json.dumps([probe.describe(error), ""]).encode())
            return
        clean_up = session.settle()
        channel.send_bytes(json.dumps(["", session.temporary_directory()]).encode())
        while True:
            status = command_line.run(*json.loads(channel.recv_bytes()))
            channel.send_bytes(json.dumps([status, _peak_bytes()]).encode())
            clean_up()


if __name__ == "__main__":
    main(*sys.argv[1:])
