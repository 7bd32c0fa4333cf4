"""What is on PATH as `ansible-runner`. It hands its command to the server, or else to the real one.

Python starts for it on every run, so it is copied out as a script, runs without `site`, and imports next to nothing.
"""

import _socket
import marshal
import os
import sys


def ask(address: str) -> bytes:
    """The server's reply, which is empty if it died. Raises OSError if it was never reached."""
    connection = _socket.socket(_socket.AF_UNIX)
    connection.connect(address)
    request = marshal.dumps((sys.argv[1:], dict(os.environ), os.getcwd()))  # noqa: PTH109
    connection.sendall(len(request).to_bytes(4) + request)

    import signal

    # To the server, the end of what is sent means that the run is cancelled.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: connection.shutdown(_socket.SHUT_WR))
    try:
        return b"".join(iter(lambda: connection.recv(1 << 16), b""))
    except ConnectionError:
        return b""


def main() -> int:
    here = __file__.rpartition("/")[0].rpartition("/")[0]
    try:
        reply = ask(f"{here}/socket")
    except OSError as error:
        print(f"watchbill-warm's server cannot be reached, so the real ansible-runner runs: {error}", flush=True)
        reply = marshal.dumps(None)
    if not reply:
        print("watchbill-warm's server ended during the run")
        return 1
    if (result := marshal.loads(reply)) is None:
        real = os.readlink(f"{here}/real")  # noqa: PTH115
        os.execv(real, [real, *sys.argv[1:]])
    status, output = result
    sys.stdout.buffer.write(output)
    return int(status)


if __name__ == "__main__":
    sys.exit(main())
