"""Leader election on a Lease. The client's own has no timeouts, and can leave two leaders.

No clocks are compared. A follower takes over once it has seen the Lease unchanged for its whole duration, and a
leader gives up well before that, counting from before it sent its last successful renewal.
"""

import logging
import math
import socket
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig

log = logging.getLogger("watchbill")


class Lease:
    def __init__(self, cluster: Cluster, namespace: str, name: str, *, duration: float, renew_deadline: float) -> None:
        self.name = name
        self.identity = f"{socket.gethostname()}_{uuid.uuid4()}"
        # The last error in reading or writing the Lease. None while that works.
        self.error: str | None = None
        self._transport = cluster.transport
        self._collection = f"/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases"
        self._subject = f"Lease {namespace}/{name}"
        self._duration = duration
        self._renew_deadline = renew_deadline
        self._retry = renew_deadline / 10
        self._seen: tuple[Obj, float] | None = None
        self._renewed_at: float | None = None
        self._released = threading.Event()
        self._updating = threading.Lock()

    @property
    def held(self) -> bool:
        return self._renewed_at is not None and time.monotonic() - self._renewed_at < self._renew_deadline

    def acquire(self, stopping: threading.Event, on_lost: Callable[[], None]) -> bool:
        """Blocks until it is held, or False once `stopping` is set. `on_lost` must stop all writes."""
        log.info("waiting for the lease", extra={"fields": {"lease": self._subject, "identity": self.identity}})
        while not self._try():
            if stopping.wait(self._retry):
                return False
        log.info("leading", extra={"fields": {"lease": self._subject}})
        # Two threads, so that a renewal that hangs cannot delay stepping down.
        threading.Thread(target=self._renew, name="lease renewal", daemon=True).start()
        threading.Thread(target=self._guard, args=(on_lost,), name="lease deadline", daemon=True).start()
        return True

    def release(self) -> None:
        """Lets a follower take over at once. Call it only when nothing more will be written."""
        was_held = self.held
        self._released.set()
        with self._updating, suppress(ApiError):
            if was_held and (lease := self._read()) and dig(lease, "spec", "holderIdentity") == self.identity:
                self._write(lease, lease["spec"] | {"holderIdentity": ""})
        self._renewed_at = None

    def _renew(self) -> None:
        while not self._released.wait(2 * self._retry) and self.held:
            with self._updating:
                if not self._released.is_set():
                    self._try()

    def _guard(self, on_lost: Callable[[], None]) -> None:
        while not self._released.wait(0.1):
            if not self.held:
                on_lost()
                return

    def _try(self) -> bool:
        started = time.monotonic()
        try:
            lease = self._read()
            spec = dig(lease, "spec", default={})
            self.error = None
            if spec.get("holderIdentity") not in (None, "", self.identity) and not self._has_expired(spec):
                self._renewed_at = None
                return False
            self._write(lease, self._claimed(spec))
        except ApiError as error:
            if not error.problem.is_conflict and self.error != str(error):
                self.error = str(error)
                log.warning("cannot hold the lease", extra={"fields": {"error": self.error}})
            return False
        self._renewed_at = started
        return True

    def _has_expired(self, spec: Obj) -> bool:
        if self._seen is None or self._seen[0] != spec:
            self._seen = (spec, time.monotonic())
        return bool(time.monotonic() - self._seen[1] > spec.get("leaseDurationSeconds", self._duration))

    def _claimed(self, spec: Obj) -> Obj:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        if spec.get("holderIdentity") != self.identity:
            spec = {
                "holderIdentity": self.identity,
                "acquireTime": now,
                "leaseTransitions": spec.get("leaseTransitions", -1) + 1,
            }
        return spec | {"renewTime": now, "leaseDurationSeconds": math.ceil(self._duration)}

    def _read(self) -> Obj | None:
        try:
            return self._request("GET", f"/{self.name}", "read")
        except ApiError as error:
            if error.code == 404:
                return None
            raise

    def _write(self, lease: Obj | None, spec: Obj) -> None:
        """The Lease's resourceVersion makes this fail if anyone else wrote first."""
        if lease:
            self._request("PUT", f"/{self.name}", "update", lease | {"spec": spec})
        else:
            new = {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": self.name}}
            self._request("POST", "", "create", new | {"spec": spec})

    def _request(self, method: str, suffix: str, verb: str, body: Obj | None = None) -> Obj:
        doing, timeout = f"{verb} {self._subject}", self._renew_deadline / 3
        return self._transport.request(method, self._collection + suffix, doing, body=body, timeout=timeout)
