"""`watchbill run` as a process that a test can start, read and stop."""

import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import psutil
from prometheus_client.parser import text_string_to_metric_families

from tests.support.kube import eventually

BIN = Path(sys.executable).parent


def sandbox_environment(sandbox, **variables):
    """An environment in which nothing can reach past the sandbox."""
    own = {"KUBECONFIG": str(sandbox.operator_kubeconfig), "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    return sandbox.confined_environment() | own | variables


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Operator:
    def __init__(self, sandbox, directory, arguments=(), env=None, command="run", program=BIN / "watchbill"):
        self.log_path = directory / "operator.log"
        self._environment = sandbox_environment(sandbox, **(env or {}))
        listeners = ["--metrics-bind-address=127.0.0.1:0", "--health-probe-bind-address=127.0.0.1:0"]
        self._command = [program, command, "--log-format=json", *listeners, *arguments]
        self.process = None

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def start(self, until="ready"):
        """Returns once it has logged that message. Its log starts afresh."""
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen(self._command, env=self._environment, stdout=log, stderr=log)
        self._records, self._read = [], 0
        eventually(lambda: self.records(until) or not self.running, timeout=120)
        assert self.running, self.log()
        return self

    def stop(self):
        """Its exit status."""
        if self.running:
            self.process.terminate()
        return self.process.wait(60) if self.process else None

    def kill(self):
        """Returns once all that it started has ended too, which nothing tells to."""
        started = psutil.Process(self.process.pid).children(recursive=True)
        self.process.kill()
        self.process.wait()
        eventually(lambda: all(map(has_ended, started)))

    def log(self):
        return self.log_path.read_text()

    def records(self, message, **fields):
        """The log's records with that message and those fields."""
        with self.log_path.open("rb") as log:
            log.seek(self._read)
            for line in log:
                if line.endswith(b"\n"):
                    self._read += len(line)
                    self._records += [json.loads(line)] if line.startswith(b"{") else []
        return [record for record in self._records if (fields | {"msg": message}).items() <= record.items()]

    def runs(self, namespace, name=None):
        """The finished runs of one resource, or of all in a namespace."""
        return self.records("run finished", namespace=namespace, **({"name": name} if name else {}))

    def url(self, listener):
        return f"http://{self.records('listening', listener=listener)[0]['address']}"

    def samples(self, *prefixes):
        """All, or those whose names have one of the prefixes. Parsing all takes far longer than the request."""
        with urllib.request.urlopen(f"{self.url('metrics')}/metrics", timeout=30) as reply:
            lines = [line for line in reply.read().decode().splitlines() if line.startswith(prefixes or "")]
        return [sample for family in text_string_to_metric_families("\n".join(lines)) for sample in family.samples]

    def metric(self, metric, /, **labels):
        """The sum of the metric's series that have these labels. None if there is no such series."""
        values = [s.value for s in self.samples(metric) if s.name == metric and labels.items() <= s.labels.items()]
        return sum(values) if values else None

    def settle(self):
        """Waits until nothing is running or queued, and several looks in a row have found no new run."""
        seen = []

        def idle():
            totals = dict.fromkeys(("workqueue_depth", "controller_runtime_active_workers", "workqueue_adds_total"), 0)
            for sample in self.samples(*totals):
                if sample.name in totals:
                    totals[sample.name] += sample.value
            seen.append(tuple(totals.values()))
            return seen[-1][:2] == (0, 0) and seen[-4:] == [seen[-1]] * 4

        eventually(idle)
