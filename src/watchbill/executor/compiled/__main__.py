"""The parent of the workers: `python -m watchbill.executor.compiled ROLE...`, with a socket for its standard input."""

import gc
import os
import signal
import socket
import sys
import traceback
from contextlib import suppress
from typing import Any, NoReturn

from watchbill.executor import serving


def main(names: list[str]) -> None:
    gc.disable()
    from watchbill.executor.compiled import NeedsEngine, calls, roles

    for name in names:
        with suppress(NeedsEngine, ImportError):
            roles.compiled(name)
            calls.load_kubernetes_core()
    # A collection in a worker would write to every object, and so copy the pages that the workers share.
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=os.dup(0)) as requests, suppress(ConnectionError):
        while descriptors := socket.recv_fds(requests, 1, 2)[1]:
            if not (pid := os.fork()):
                requests.close()
                _be_worker(*descriptors)
            for descriptor in descriptors:
                os.close(descriptor)
            requests.sendall(pid.to_bytes(4))


def _be_worker(terminal: int, channel: int) -> NoReturn:
    def start() -> tuple[Any, str]:
        from watchbill.executor.compiled.roles import run

        # A credential plugin must not take the terminal for a person's.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        return run, ""

    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        serving.serve(terminal, channel, start)
    except BaseException:
        traceback.print_exc()
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1:])
