"""Requests to the API server: encoding, timeouts, and errors with their real status codes."""

from __future__ import annotations

import json
import re
import time
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import msgspec

from ..errors import ApiError
from ..objects import Obj, compact, dig
from .connection import Connection, connect

# It is imported for the first request, which a command that has no cluster never makes.
if TYPE_CHECKING:
    import urllib3

JSON = "application/json"
_CONNECT_TIMEOUT = 10.0
_READ_TIMEOUT = 30.0
# A busy server asks for a pause with Retry-After. Once the pauses add up to this many seconds, the request fails.
_MOST_PAUSED = 10.0
# The server reads an apply as YAML, which refuses both surrogate pairs and raw control characters.
_NEEDS_ESCAPE = re.compile("[\x7f-\uffff]")
# RFC 7234: a code, an agent and a quoted text. Kubernetes uses only the code 299.
_WARNING = re.compile(r'\b299 \S+ "((?:[^"\\]|\\.)*)"')
_MOST_WARNINGS = 100


def encode(body: Any) -> bytes:
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode()


def _decode(body: bytes | bytearray) -> Any:
    """msgspec takes half the time, but refuses some JSON, such as a lone surrogate."""
    try:
        return msgspec.json.decode(body)
    except msgspec.DecodeError:
        return json.loads(body)


class ReplyTooLarge(Exception):
    """A reply was longer than the caller's `most_bytes`, and the rest of it was not read."""


class Transport:
    _writes_forbidden = False

    @classmethod
    def forbid_writes(cls) -> None:
        """Refuses every later write. For a process that has lost leader election but still has runs in progress."""
        cls._writes_forbidden = True

    def __init__(self, options: Obj, user: str | None) -> None:
        """`user` is a service account to act as, in place of the user that the options or the kubeconfig give."""
        self._options = options
        self._user = user
        self._warnings: dict[str, None] = {}

    def take_warnings(self) -> list[str]:
        """The server's `Warning` headers since the last call, each text once. They can quote secret values."""
        taken, self._warnings = self._warnings, {}
        return list(taken)

    @property
    def connection(self) -> Connection:
        return connect(self._options)

    def impersonation(self) -> list[tuple[str, str]]:
        """The headers that say whom a request is made as."""
        connection = self.connection
        if not self._user:
            return connection.impersonation
        if connection.impersonation and not connection.learnt.get(("impersonate", self._user)):
            self._check_may_impersonate(self._user, dict(connection.impersonation)["Impersonate-User"])
            connection.learnt["impersonate", self._user] = True
        return [("Impersonate-User", self._user)]

    def _check_may_impersonate(self, account: str, chosen: str) -> None:
        """Impersonation does not nest: the server would ask only whether the underlying credentials may do it."""
        *_, namespace, name = ["", *account.split(":")]
        attributes = {"verb": "impersonate", "resource": "serviceaccounts", "namespace": namespace, "name": name}
        if not Transport(self._options, None).may(attributes, doing := f"act as {account}"):
            refusal = f'User "{chosen}" cannot impersonate resource "serviceaccounts" in API group ""'
            raise ApiError(403, f'{refusal} in the namespace "{namespace}"', doing)

    def may(self, attributes: Obj, doing: str, subject: Obj | None = None) -> bool:
        """Whether RBAC allows these `resourceAttributes` to this identity, or to a `subject` with user and groups."""
        kind = "SubjectAccessReview" if subject else "SelfSubjectAccessReview"
        spec = {"resourceAttributes": attributes} | (subject or {})
        review = {"apiVersion": "authorization.k8s.io/v1", "kind": kind, "spec": spec}
        reply = self.request("POST", f"/apis/authorization.k8s.io/v1/{kind.lower()}s", doing, body=review)
        return bool(dig(reply, "status", "allowed"))

    def request(self, method: str, path: str, doing: str, *, most_bytes: int | None = None, **details: Any) -> Obj:
        """The reply's JSON. `doing` completes "cannot ..." in the error."""
        response = self.open(method, path, doing, stream=most_bytes is not None, **details)
        try:
            reply = _decode(response.data if most_bytes is None else _read_at_most(response, most_bytes, doing))
        except ValueError:
            reply = None
        # Any other JSON would read as an empty answer.
        if not isinstance(reply, dict) or not reply.keys() & {"kind", "resources", "gitVersion"}:
            raise ApiError(0, "the reply did not come from a Kubernetes API server", doing)
        return reply

    def open(
        self,
        method: str,
        path: str,
        doing: str,
        *,
        query: Obj | None = None,
        body: Any = None,
        content_type: str = JSON,
        accept: str = JSON,
        timeout: float = _READ_TIMEOUT,
        stream: bool = False,
    ) -> urllib3.BaseHTTPResponse:
        import urllib3

        target = f"{path}?{urlencode(compact(query))}" if query else path
        connection, reloaded, patience = self.connection, False, min(timeout, _MOST_PAUSED)
        headers = urllib3.HTTPHeaderDict({"Accept": accept, "Content-Type": content_type, "User-Agent": "watchbill"})
        headers.extend(self.impersonation())
        while True:
            if self._writes_forbidden and method != "GET":
                raise ApiError(0, "this process is no longer the leader", doing)
            try:
                response = connection.pool.urlopen(
                    method,
                    connection.configuration.host + target,
                    body=None if body is None else encode(body),
                    headers=headers | connection.headers(),
                    timeout=urllib3.Timeout(connect=min(timeout, _CONNECT_TIMEOUT), read=timeout),
                    retries=False,
                    redirect=False,
                    preload_content=not stream,
                )
                # A long-lived caller may never take them.
                if len(self._warnings) < _MOST_WARNINGS:
                    self._warnings |= dict.fromkeys(_warnings_of(response))
                if response.status < 300:
                    return response
                error = _refusal(response, doing)
            except (urllib3.exceptions.HTTPError, OSError) as failure:
                raise _no_answer(failure, doing) from failure
            if error.code == 401 and not reloaded:
                # An expired token is worth one more try, with credentials read afresh.
                connection, reloaded = connect(self._options, refused=connection), True
            elif error.code == 429 and 0 < (pause := _pause_asked_by(response)) <= patience:
                patience -= pause
                time.sleep(pause)
            else:
                raise error


def _read_at_most(response: urllib3.BaseHTTPResponse, most_bytes: int, doing: str) -> bytearray:
    import urllib3

    body = bytearray()
    try:
        for chunk in response.stream():
            body += chunk
            if len(body) > most_bytes:
                response.close()
                raise ReplyTooLarge
    except (urllib3.exceptions.HTTPError, OSError) as failure:
        raise _no_answer(failure, doing) from failure
    finally:
        response.release_conn()
    return body


def _warnings_of(response: urllib3.BaseHTTPResponse) -> list[str]:
    # The server sends UTF-8, and http.client reads headers as Latin-1.
    header = response.headers.get("Warning", "").encode("latin-1").decode(errors="replace")
    return [re.sub(r"\\(.)", r"\1", text) for text in _WARNING.findall(header)]


def _pause_asked_by(response: urllib3.BaseHTTPResponse) -> int:
    seconds = response.headers.get("Retry-After", "")
    return int(seconds) if re.fullmatch("[0-9]{1,9}", seconds) else 0


def _refusal(response: urllib3.BaseHTTPResponse, doing: str) -> ApiError:
    try:
        status = json.loads(response.data)
        causes = [cause.get("message", "") for cause in dig(status, "details", "causes", default=[])]
        if status["kind"] == "Status":
            return ApiError(response.status, str(status["message"]), doing, causes, dig(status, "details", "name"))
        text = ""
    except (ValueError, KeyError, TypeError):
        text = response.data.decode(errors="replace").strip()
    # Only the API server may say that something is absent, and not a proxy or load balancer before it.
    if response.status == 404 and text != "404 page not found":
        return ApiError(0, "something other than the API server answered 404", doing)
    return ApiError(response.status, f"HTTP {response.status} {text[:200]}", doing)


def _no_answer(failure: BaseException, doing: str) -> ApiError:
    """Quotes the innermost error, whose text has no object address and so is the same on every attempt."""
    while cause := failure.__cause__ or failure.__context__:
        failure = cause
    return ApiError(0, f"the API server did not answer ({str(failure) or type(failure).__name__})", doing)
