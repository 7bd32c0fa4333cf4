"""Writes a resource's status."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator

from ..client.cluster import Cluster
from ..conditions import condition, conditions_of, stamped
from ..errors import ApiError, Outcome, Retry
from ..ledger import storage
from ..objects import Obj, compact, uid_of
from ..run import Run

# The API server passes on etcd's own complaints with the code 500.
_TOO_LARGE = ("request is too large", "message larger than max")
_NEEDED = ("conditions", "inventory", "ledger", "observed")
_BULKY_CHARACTERS = 10_000
_CURE = "the server stores at most 1.5 MiB of a resource: make the spec smaller, or split it"


def write_status(run: Run, cluster: Cluster, status: Obj) -> str:
    """Replaces status whole, if the resource still has the UID that the run read. Returns its new resourceVersion.

    The run keeps the spec and generation that it read, so an edit in mid-run is never claimed as processed.
    """
    for attempt in _ever_smaller(status, run):
        if stored := _store(run, cluster, attempt):
            if (missing := sorted(status.keys() - attempt.keys())) and attempt != run.last_status:
                run.add_event("TooLarge", f"status has no room for {', '.join(missing)}, since {_CURE}", warning=True)
            run.resource["status"] = attempt
            return str(stored["metadata"]["resourceVersion"])
    raise Retry("TooLarge", f"{run.ref} has no room for any status, since {_CURE}", slow=True)


def _ever_smaller(status: Obj, run: Run) -> Iterator[Obj]:
    """Status complete, without details, without the ledger's digests, and then without names and the read set."""
    resource = run.resource
    yield status
    brief = {
        key: value for key, value in status.items() if key in _NEEDED or len(json.dumps(value)) < _BULKY_CHARACTERS
    }
    if brief != status:
        yield brief
    if "ledger" in status and run.ledger.entries:
        brief = brief | {"ledger": storage.as_status(run.ledger, status, brief=True)["ledger"]}
        yield brief
    scopes = [{key: value for key, value in entry.items() if key != "names"} for entry in status.get("inventory", [])]
    ready = condition("Ready", False, "TooLarge", f"changes to the resource's inputs cannot be watched, since {_CURE}")
    ready["observedGeneration"] = resource["metadata"]["generation"]
    conditions = stamped([ready, ready | {"type": "Stalled", "status": "True"}], conditions_of(resource), time.time())
    outcome = Outcome.TERMINAL.value
    yield compact(brief | {"observed": None, "inventory": scopes or None, "conditions": conditions, "outcome": outcome})


def _store(run: Run, cluster: Cluster, status: Obj) -> Obj | None:
    """The stored resource, or None if the server refuses the status as too large."""
    patch: list[Obj] = [
        {"op": "test", "path": "/metadata/uid", "value": uid_of(run.resource)},
        {"op": "add", "path": "/status", "value": status},
    ]
    try:
        return cluster.patch(run.ref, patch, subresource="status")
    except ApiError as error:
        if error.code == 413 or any(words in error.detail for words in _TOO_LARGE):
            return None
        if error.code in (404, 422) and uid_of(cluster.get(run.ref) or {}) != uid_of(run.resource):
            raise Retry("Conflict", f"{run.ref} was deleted or replaced during the run") from error
        raise Retry("StatusNotWritten", error.problem.message) from error
