"""The HTTP listeners for metrics and health."""

import logging
import socket
import threading
from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from watchbill.errors import UserError

log = logging.getLogger("watchbill")

# Each path's status code and text.
Routes = Mapping[str, Callable[[], tuple[int, bytes]]]


def parse_address(address: str, *, in_pod: bool) -> tuple[str, int] | None:
    """None for "0", which turns a listener off. With no host, it is all of a pod's addresses, or else loopback."""
    if address == "0":
        return None
    host, colon, port = address.rpartition(":")
    if not (colon and port.isascii() and port.isdigit() and int(port) < 2**16):
        raise UserError(f"{address!r} is not an address to listen on: use HOST:PORT, :PORT, or 0 for none")
    return host.strip("[]") or ("" if in_pod else "127.0.0.1"), int(port)


def listen(name: str, address: tuple[str, int], routes: Routes) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        timeout = 30

        def do_GET(self) -> None:
            route = routes.get(self.path.partition("?")[0])
            code, body = route() if route else (404, b"not found\n")
            self.send_response(code)
            self.send_header("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            """Probes come every few seconds, and are not worth logging."""

    class Server(ThreadingHTTPServer):
        both_families = not address[0] and socket.has_dualstack_ipv6()
        address_family = socket.AF_INET6 if both_families or ":" in address[0] else socket.AF_INET

    try:
        server = Server(address, Handler)
    except OSError as error:
        flag = f"--{name}-bind-address"
        raise UserError(f"cannot listen on {address[0]}:{address[1]} ({error.strerror}): change {flag}") from error
    threading.Thread(target=server.serve_forever, args=(0.1,), name=f"{name} listener", daemon=True).start()
    host, port = server.socket.getsockname()[:2]
    log.info("listening", extra={"fields": {"listener": name, "address": f"{host}:{port}"}})
    return server
