"""The stand-in's HTTP server, on loopback.

Any token `sandbox-NAME` or `sandbox-NAME.SUFFIX` opens the account NAME. The API is under /api/3.1, and the
same token reaches that account's controls under /stand-in.
"""

import base64
import json
import re
import threading
import time
from collections import defaultdict
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from watchbill.sandbox.pingdom.parameters import Json, Refusal
from watchbill.sandbox.pingdom.tenant import BAD_TOKEN, Fault, Request, Tenant

_API, _CONTROLS = "/api/3.1", "/stand-in"
_TOKEN = re.compile(r"sandbox-([\w-]+)(\.[\w-]+)?")


class StandIn(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.tenants: defaultdict[str, Tenant] = defaultdict(Tenant)
        self.lock = threading.Lock()

    @property
    def base_url(self) -> str:
        return f"http://127.0.0.1:{self.server_address[1]}{_API}"

    def server_bind(self) -> None:
        # HTTPServer's own would ask DNS for this machine's name.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def start(self) -> "StandIn":
        threading.Thread(target=self.serve_forever, args=(0.1,), name="pingdom", daemon=True).start()
        return self

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: StandIn
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        fault, headers = None, {}
        try:
            root, request = self._read()
            if not (named := _TOKEN.fullmatch(request.token)):
                raise Refusal(401, BAD_TOKEN)
            with self.server.lock:
                tenant = self.server.tenants[named[1]]
                try:
                    fault = tenant.receive(request) if root == _API else None
                    handle = tenant.answer if root == _API else tenant.control
                    status, body = 200, handle(request) if fault is None or fault.applied else {}
                except Refusal as refusal:
                    status, body = refusal.status, _error(refusal.status, str(refusal))
                finally:
                    headers = tenant.limit_headers()
                if root == _API and fault is None:
                    tenant.replied(request, status, body)
        except Refusal as refusal:
            status, body = refusal.status, _error(refusal.status, str(refusal))
        except (KeyError, TypeError, ValueError) as error:
            status, body = 400, _error(400, f"Malformed request: {error}")
        if fault:
            self._misbehave(fault)
        else:
            self._send(status, body, headers)

    do_POST = do_PUT = do_DELETE = do_GET

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are in each account's own log."""

    def _read(self) -> tuple[str, Request]:
        url = urlsplit(self.path)
        content = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        root = next((root for root in (_API, _CONTROLS) if url.path.startswith(f"{root}/")), None)
        if root is None:
            raise Refusal(404, "No such resource")
        is_json = self.headers.get_content_type() == "application/json"
        query = dict(parse_qsl(url.query if is_json else f"{url.query}&{content}", keep_blank_values=True))
        body = dict(json.loads(content)) if is_json and content else {}
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        if scheme == "Basic":
            token = base64.b64decode(token).decode().removesuffix(":")
        agent = self.headers.get("User-Agent", "")
        return root, Request(self.command, url.path.removeprefix(root), query, body, token, agent)

    def _misbehave(self, fault: Fault) -> None:
        time.sleep(fault.delay)
        if not fault.status:
            self.close_connection = True
            return
        body = _error(fault.status, "A fault that was asked for") if fault.body is None else fault.body
        self._send(fault.status, body, fault.headers)

    def _send(self, status: int, body: Any, headers: dict[str, str]) -> None:
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        kind = "text/html" if isinstance(body, str) else "application/json"
        self.send_response(status)
        for name, value in (headers | {"content-type": kind, "content-length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


def _error(status: int, message: str) -> Json:
    return {"error": {"statuscode": status, "statusdesc": HTTPStatus(status).phrase, "errormessage": message}}
