"""A TCP relay on loopback to the sandbox's API server, whose connections a test can cut."""

import json
import select
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, sandbox):
        super().__init__(("127.0.0.1", 0), _Pipe)
        self.kubeconfig = json.loads(sandbox.operator_kubeconfig.read_text())
        cluster = self.kubeconfig["clusters"][0]["cluster"]
        self.upstream = ("127.0.0.1", urlsplit(cluster["server"]).port)
        cluster["server"] = f"https://127.0.0.1:{self.server_address[1]}"
        self.open, self.clients = True, set()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def cut(self):
        """Drops every connection, and each new one until `open` is set again."""
        self.open = False
        for client in list(self.clients):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *_):
        self.cut()
        self.shutdown()
        self.server_close()


class _Pipe(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.clients.add(self.request)
        with suppress(OSError), socket.create_connection(self.server.upstream) as upstream:
            other = {self.request: upstream, upstream: self.request}
            while self.server.open:
                [ready, *_] = select.select(list(other), [], [])[0]
                if not (data := ready.recv(65536)):
                    break
                other[ready].sendall(data)
        self.server.clients.discard(self.request)
