"""The command itself. It starts the server and then becomes COMMAND, whose exit status and signals are thus its own."""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

DIRECTORY_PREFIX = "watchbill-warm-"
WORKER_MEMORY_MIB = 512


def become(
    command: Sequence[str], environment: dict[str, str], memory_mib: int = WORKER_MEMORY_MIB, roles: Sequence[str] = ()
) -> NoReturn:
    """Raises FileNotFoundError if the command or ansible-runner is not on the environment's PATH.

    With `roles`, any role that can be is compiled, and those ahead of their first run. A compiled run makes few events.
    """
    path = environment.get("PATH", os.defpath)
    program, real = (_find(name, path) for name in (command[0], "ansible-runner"))
    directory = Path(tempfile.mkdtemp(prefix=DIRECTORY_PREFIX))
    (directory / "real").symlink_to(real)
    client = _write_client(directory / "bin")
    # It listens before the command starts, so that no run can come too early.
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(directory / "socket"))
        listener.listen(socket.SOMAXCONN)
        arguments = (listener.fileno(), os.getpid(), directory, memory_mib, *roles)
        subprocess.Popen(
            [sys.executable, "-P", "-m", "watchbill.warm_runner.server", *map(str, arguments)],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            # Ctrl-C is for the command, which lets runs finish first.
            start_new_session=True,
        )
    os.execve(program, list(command), environment | {"PATH": f"{client.parent}{os.pathsep}{path}"})


def _find(name: str, path: str) -> str:
    if not (found := shutil.which(name, path=path)):
        raise FileNotFoundError(f"{name} is not on PATH")
    return str(Path(found).absolute())


def _write_client(directory: Path) -> Path:
    directory.mkdir()
    script = directory / "ansible-runner"
    script.write_text(f"#!{sys.executable} -IS\n{Path(__file__).with_name('client.py').read_text()}")
    script.chmod(0o700)
    return script


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="watchbill-warm",
        usage="%(prog)s [--worker-memory MIB] COMMAND...",
        description="Run a command, such as `ansible-operator run`, with warm Ansible workers behind ansible-runner.",
    )
    parser.add_argument(
        "--worker-memory",
        type=_positive,
        default=WORKER_MEMORY_MIB,
        metavar="MIB",
        help="a worker that has grown past this is replaced after its run (default: %(default)s)",
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="the command and its arguments")
    given = parser.parse_args()
    command = given.command[1:] if given.command[:1] == ["--"] else given.command
    if not command:
        parser.error("give a command to run, such as: ansible-operator run")
    try:
        become(command, dict(os.environ), given.worker_memory)
    except OSError as error:
        parser.exit(127, f"watchbill-warm: {error}\n")
