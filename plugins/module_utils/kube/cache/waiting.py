"""Blocks until something in a read set changes."""

from __future__ import annotations

import threading
import time

from ..client.cluster import Cluster
from .engine import Engine
from .read_set import ReadEntry


def until_stale(cluster: Cluster, entries: list[ReadEntry], deadline: float) -> bool:
    """Whether anything in the read set changed before that Unix time."""
    stale = threading.Event()
    # Watching namespace by namespace needs no rights over the whole cluster.
    engine = Engine(cluster, lambda _: stale.set(), per_namespace=True)
    try:
        engine.track("playbook", entries)
        return stale.wait(max(0.0, deadline - time.time()))
    finally:
        engine.stop()
