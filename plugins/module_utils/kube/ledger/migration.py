"""Reads the facts that releases 0.1 and 0.2 kept in fields of status of their own."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ..objects import Obj, Ref, dig, parse_time
from .model import FinishedJob, Ledger

# Removed from status when the ledger is first stored.
REPLACED_FIELDS = ("deployDigest", "memberDigests", "recreating", "repairs")


def from_separate_fields(ledger: Ledger, status: Obj) -> None:
    """Call it once the inventory's names have their entries. Those have no UID until a run has seen the object."""
    ledger.search(ledger.unnamed)
    for job in _items(status, "jobs", namespace=str, name=str, uid=str, manifest=str, outcome=str):
        finished = FinishedJob(job["manifest"], job["outcome"], True, job["uid"])
        finished.reason, finished.message = str(job.get("reason", "")), str(job.get("message", ""))
        ledger.enter(Ref("batch/v1", "Job", job["namespace"], job["name"])).job = finished
    by_title = {str(ref): ref for ref in ledger.names.values()}
    for workload in _items(status, "recreating", object=str, replicas=int):
        if ref := by_title.get(workload["object"]):
            ledger.enter(ref).replicas = workload["replicas"]
    for repair in _items(status, "repairs", object=str, count=int, lastAt=str):
        if ref := by_title.get(repair["object"]):
            with suppress(ValueError):
                entry = ledger.enter(ref)
                entry.repaired_at, entry.repairs = int(parse_time(repair["lastAt"])), repair["count"]
    # An output that was read and never applied was another's. That is how a resource asked to adopt it.
    for read in _items(status, "observed", apiVersion=str, kind=str, name=str, output=bool):
        ref = Ref.from_fields(read)
        if "manifest" not in read and "/" in str(read.get("version")) and not ledger.get(ref):
            ledger.enter(ref).awaits_adoption = True


def _items(status: Obj, name: str, /, **types: type) -> list[Any]:
    listed = dig(status, name)
    items = listed if isinstance(listed, list) else []
    return [item for item in items if all(isinstance(dig(item, key), kind) for key, kind in types.items())]
