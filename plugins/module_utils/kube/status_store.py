"""Writes a resource's status."""

from __future__ import annotations

from .errors import ApiError, Retry
from .objects import Obj, uid_of
from .stage import Stage


def write_status(stage: Stage, status: Obj) -> None:
    """Replaces status whole, and only on the very resource that the run read.

    The run keeps the spec and generation that it read, so an edit in mid-run is never claimed as processed.
    """
    run = stage.run
    patch: list[Obj] = [
        {"op": "test", "path": "/metadata/uid", "value": uid_of(run.resource)},
        {"op": "add", "path": "/status", "value": status},
    ]
    try:
        stage.operator.patch(run.ref, patch, subresource="status")
    except ApiError as error:
        if error.code in (404, 422) and uid_of(stage.operator.get(run.ref) or {}) != uid_of(run.resource):
            raise Retry("Conflict", f"{run.ref} was deleted or replaced during the run") from error
        raise Retry("StatusNotWritten", error.problem.message) from error
    run.resource["status"] = status
