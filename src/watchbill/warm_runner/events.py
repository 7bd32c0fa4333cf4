"""What is sent to the runtime: a run's events, and a count of the runs that were not warm."""

import json
import socket
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from watchbill.executor.releases import FALLBACK_METRIC

_HEADERS = {"Content-Type": "application/json"}
# Where operator_sdk.util.osdk_metric sends a role's metrics. The runtime serves them with its own.
_METRICS_API = ("localhost", 5050)
_RUNTIME_SOCKETS = b'"/tmp/ansibleoperator-'


class EventSender(HTTPConnection):
    def __init__(self, socket_path: str, url_path: str) -> None:
        super().__init__("localhost")
        self._socket_path, self._url_path = socket_path, url_path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(self._socket_path)

    def send_event(self, event: dict[str, Any]) -> bool:
        """True tells ansible-runner to keep the event among the artifacts. As there, a lost event stops no run."""
        try:
            self.request("POST", self._url_path, json.dumps(event).encode(), _HEADERS)
            self.getresponse().read()
        except (OSError, HTTPException):
            self.close()
        return True


def count_fallback(run_directory: Path) -> None:
    """Only if the run is the runtime's, since under any other command that port is not ours to call."""
    name, description = FALLBACK_METRIC
    body = json.dumps({"name": name, "description": description, "counter": {"increment": True}})
    with suppress(OSError, HTTPException), closing(HTTPConnection(*_METRICS_API, timeout=2)) as connection:
        if _RUNTIME_SOCKETS in (run_directory / "env/settings").read_bytes():
            connection.request("POST", "/metrics", body, _HEADERS)
            connection.getresponse()
