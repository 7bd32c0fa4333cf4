"""Starts ansible-runner as operator-sdk's runtime does, and takes its events on a Unix socket."""

import itertools
import json
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingUnixStreamServer

from tests.support.kube import eventually

HERE = Path(__file__).parent
INVENTORY = "localhost ansible_connection=local ansible_python_interpreter={{ansible_playbook_python}}"


class _Receiver(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        # The runtime drops ansible-runner's reports of its own state, which have no UUID.
        if event.get("uuid") and (self.path, self.headers["Content-Type"]) == ("/events/", "application/json"):
            self.server.events.append(event)
        self.send_response_only(204)
        self.end_headers()


@dataclass
class Run:
    status: int
    output: str
    sent: list
    artifacts: Path

    @property
    def kept(self):
        return sorted((json.loads(path.read_text()) for path in self.artifacts.glob("job_events/*")), key=_counter)

    @property
    def failures(self):
        failed = (event["event_data"] for event in self.kept if event["event"] == "runner_on_failed")
        return [data["res"].get("msg") for data in failed if not data["ignore_errors"]]

    @property
    def pid(self):
        """Of the process that ran the playbook. Two runs that share it were warm."""
        return next(event["pid"] for event in self.sent if event["event"] == "playbook_on_start")


def _counter(event):
    return event["counter"]


class Runtime:
    def __init__(self, directory, environment, log=None):
        self.directory, self.environment, self._log = directory, environment, log
        self._idents = itertools.count(1)

    def records(self):
        return [json.loads(line) for line in self._log.read_text().splitlines()]

    def run(self, *arguments, **options):
        with self.start(*arguments, **options) as (_, finish):
            return finish()

    @contextmanager
    def start(self, target, variables=None, *flags, resource="thing", files=None, env=None):
        """`target` is a playbook or a role's directory. Gives the process, and a function that waits for the Run."""
        directory, ident = self.directory / resource, str(next(self._idents))
        with tempfile.TemporaryDirectory() as short, ThreadingUnixStreamServer(f"{short}/events", _Receiver) as server:
            server.events, server.daemon_threads = [], True
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            inputs = {
                "env/extravars": json.dumps(variables or {}),
                "env/envvars": json.dumps(env or {}),
                "env/settings": json.dumps({"runner_http_url": f"{short}/events", "runner_http_path": "/events/"}),
                "env/cmdline": "",
                "inventory/hosts": INVENTORY,
            }
            for name, text in (inputs | (files or {})).items():
                (directory / name).parent.mkdir(parents=True, exist_ok=True)
                (directory / name).write_text(text)
            (directory / "project").mkdir(exist_ok=True)
            role = ["--role", target.name, "--roles-path", f"{target.parent}/", "--hosts", "localhost"]
            what = [*role, "--role-skip-facts"] if target.is_dir() else ["-p", target]
            command = ["ansible-runner", "run", directory, *what, "-i", ident, *flags]
            process = subprocess.Popen(
                command, env=self.environment | (env or {}), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )

            def finish():
                output, _ = process.communicate()
                return Run(process.returncode, output, server.events, directory / "artifacts" / ident)

            try:
                yield process, finish
            finally:
                with process:
                    process.kill()
                server.shutdown()


@contextmanager
def warm_runtime(directory, environment, *options):
    """Its command only reports the PATH that it was given, and then waits."""
    command = ["watchbill-warm", *options, "sh", "-c", 'echo "$PATH"; exec cat']
    log = directory / "log"
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        path = process.stdout.readline().strip()
        assert path, log.read_text()
        runtime = Runtime(directory, environment | {"PATH": path}, log)
        runtime.process, runtime.own_directory = process, Path(path.partition(":")[0]).parent
        yield runtime
    eventually(lambda: not runtime.own_directory.exists())
