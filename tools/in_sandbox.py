"""Runs a command beside a sandbox, so that pytest and molecule can share one: `python tools/in_sandbox.py COMMAND`.

The sandbox is the one in WATCHBILL_TEST_SANDBOX, else a temporary one.
"""

import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

from watchbill.errors import UserError
from watchbill.sandbox import control


def main(command: list[str]) -> int:
    given = os.environ.get("WATCHBILL_TEST_SANDBOX")
    with nullcontext(control.Sandbox.at(Path(given))) if given else control.temporary() as sandbox:
        sandbox.up()
        environment = sandbox.confined_environment() | {"WATCHBILL_TEST_SANDBOX": str(sandbox.directory)}
        return subprocess.run(command, env=environment).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except UserError as error:
        sys.exit(f"Error: {error}")
