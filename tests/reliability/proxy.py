"""An HTTP proxy on loopback between the operator and a sandbox, which misbehaves on request.

It forwards only to that sandbox's API server and Pingdom stand-in.
"""

import http.client
import json
import re
import socket
import ssl
import threading
import uuid
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.kubeconfig import kubeconfig_for

PINGDOM_ROOT = "/api/3.1"
# What a rule may answer with, besides a Reply. None lets the request through.
DROP, LOSE_REPLY = "dropped before it is applied", "applied, and its reply lost"
_HOP_BY_HOP = ("connection", "content-length", "transfer-encoding", "host", "accept-encoding")
_SILENCE_SECONDS = 120
_NAMESPACE = re.compile(r"(?<=/namespaces/)[^/]+(?=/)|(?<=/clusterobjecttemplates/)[^/]+")


@dataclass
class Reply:
    status: int
    body: bytes
    headers: tuple = (("Content-Type", "application/json"),)


def refusal(code):
    status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "message": "a test's fault"}
    return Reply(code, json.dumps(status).encode())


@dataclass
class Request:
    method: str
    path: str
    query: str
    # A Pingdom account, or a cluster-scoped template, belongs to the namespace that it is named after.
    namespace: str

    @property
    def is_watch(self):
        return "watch=true" in self.query

    @property
    def is_write(self):
        return self.method != "GET" and "dryRun" not in self.query and bool(self.namespace)

    @property
    def is_for_pingdom(self):
        return self.path.startswith(PINGDOM_ROOT)

    @property
    def is_event(self):
        return self.path.endswith("/events")


class Proxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, sandbox, directory):
        super().__init__(("127.0.0.1", 0), _Handler)
        config = json.loads(sandbox.operator_kubeconfig.read_text())
        self.api_port = urlsplit(config["clusters"][0]["cluster"]["server"]).port
        self.api_token = config["users"][0]["user"]["token"]
        self.pingdom_port = urlsplit(sandbox.environment()["PINGDOM_BASE_URL"]).port
        self.tls = ssl.create_default_context(cafile=sandbox.directory / "ca.crt")
        # Each is called with every request, on that request's thread, until one gives a verdict.
        self.rules = []
        # User agents that need no token. client-go sends none over plain HTTP.
        self.tokenless = ()
        # By namespace, what the operator has made and deleted.
        self.created, self.deleted = defaultdict(Counter), defaultdict(set)
        # Each open watch's two sockets, and those watches that pass nothing on.
        self.watches, self.stalled = {}, set()
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self._token_file, self.kubeconfig = directory / "token", directory / "kubeconfig"
        self.expire_token()
        user = {"tokenFile": str(self._token_file)}
        self.kubeconfig.write_text(json.dumps(kubeconfig_for("proxy", {"server": self.url}, user)))
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def server_bind(self):
        # HTTPServer's own would ask DNS for this machine's name.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def environment(self):
        return {"KUBECONFIG": str(self.kubeconfig), "PINGDOM_BASE_URL": self.url + PINGDOM_ROOT}

    def expire_token(self):
        """Refuses the token in use from now on, and puts a new one in its file, as a kubelet would."""
        self.token = uuid.uuid4().hex
        draft = self._token_file.with_suffix(".new")
        draft.write_text(self.token)
        draft.rename(self._token_file)

    def drop_watches(self):
        for pair in list(self.watches.values()):
            for end in pair:
                with suppress(OSError):
                    socket.socket.shutdown(end, socket.SHUT_RDWR)

    def stall_watches(self):
        """Those that are open stay open, and fall silent."""
        self.stalled |= set(self.watches)

    def note(self, request, status):
        if request.is_write and not request.is_event and status < 300:
            if request.method == "DELETE":
                self.deleted[request.namespace].add(request.path)
            elif status == 201 or request.method == "POST":
                self.created[request.namespace][request.path] += 1

    def __exit__(self, *_):
        self.shutdown()
        self.drop_watches()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = _SILENCE_SECONDS

    def handle(self):
        proxy = self.server
        self.api = http.client.HTTPSConnection("127.0.0.1", proxy.api_port, timeout=self.timeout, context=proxy.tls)
        self.pingdom = http.client.HTTPConnection("127.0.0.1", proxy.pingdom_port, timeout=self.timeout)
        with suppress(OSError, http.client.HTTPException):
            super().handle()
        self.api.close()
        self.pingdom.close()

    def do_GET(self):
        url, token = urlsplit(self.path), self.headers.get("Authorization", "").removeprefix("Bearer ")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items() if name.lower() not in _HOP_BY_HOP}
        if url.path.startswith(PINGDOM_ROOT):
            upstream, namespace = self.pingdom, token.removeprefix("sandbox-")
        elif token == self.server.token or self.headers.get("User-Agent", "").startswith(self.server.tokenless):
            upstream, namespace = self.api, "".join(_NAMESPACE.findall(url.path))
            headers["authorization"] = f"Bearer {self.server.api_token}"
        else:
            self._send(refusal(401))
            return
        request = Request(self.command, url.path, url.query, namespace)
        verdict = next(filter(None, (rule(request) for rule in list(self.server.rules))), None)
        if isinstance(verdict, Reply):
            self._send(verdict)
            return
        if verdict == DROP:
            raise ConnectionAbortedError
        upstream.request(self.command, self.path, body or None, headers)
        response = upstream.getresponse()
        self.server.note(request, response.status)
        if verdict == LOSE_REPLY:
            raise ConnectionAbortedError
        if request.is_watch and response.status == 200:
            self._stream(response)
        else:
            self._send(Reply(response.status, response.read(), response.getheaders()))

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        """The sandbox's audit log has them."""

    def _send(self, reply):
        self.send_response_only(reply.status)
        for name, value in reply.headers:
            if name.lower() not in _HOP_BY_HOP:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        self.wfile.write(reply.body)

    def _stream(self, response):
        self.server.watches[self] = (self.connection, self.api.sock)
        try:
            self.send_response_only(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            while data := response.read1():
                if self not in self.server.stalled:
                    self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
            if self not in self.server.stalled:
                self.wfile.write(b"0\r\n\r\n")
        finally:
            del self.server.watches[self]
            self.server.stalled.discard(self)
