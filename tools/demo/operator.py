"""`watchbill run`, for as long as the demo lasts."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from tools.demo.clusters import DemoCluster
from watchbill import collection
from watchbill.errors import UserError


@contextmanager
def running(demo: DemoCluster) -> Iterator[Callable[[], None]]:
    """Yields a function that raises an error with the end of the operator's log if the operator has stopped."""
    with tempfile.TemporaryDirectory(prefix="watchbill-demo-") as scratch:
        watches, log = Path(scratch, "watches.yaml"), Path(scratch, "operator.log")
        entries = yaml.safe_load(collection.watches_file().read_text())
        watches.write_text(yaml.safe_dump([entry for entry in entries if entry["kind"] in demo.kinds]))
        command = [
            str(Path(sys.executable).with_name("watchbill")),
            "run",
            f"--context={demo.context}",
            f"--watches-file={watches}",
            "--metrics-bind-address=0",
            "--health-probe-bind-address=0",
            "--log-format=text",
        ]
        with log.open("wb") as output:
            # In its own session, the operator does not get the Ctrl-C, and can finalize what the demo made.
            process = subprocess.Popen(
                command, env=demo.environment, stdout=output, stderr=output, start_new_session=True
            )

        def check() -> None:
            if process.poll() is not None:
                raise UserError("\n".join(["the operator has stopped:", *log.read_text().splitlines()[-10:]]))

        try:
            yield check
        finally:
            process.terminate()
            process.wait()
