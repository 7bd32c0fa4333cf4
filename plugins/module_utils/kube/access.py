"""Clients for a run's identities. Controllers may not import this: they read through `stage.reader`."""

from __future__ import annotations

from .client.cluster import Cluster
from .client.file_cluster import FileCluster
from .plan import Output
from .run import Run
from .settings import FILES_SCHEME


def is_offline(run: Run) -> bool:
    return str(run.connection.get("host")).startswith(FILES_SCHEME)


def operator_of(run: Run) -> Cluster:
    """The operator's own identity: only for the resource's status, finalizer, markers and Events."""
    return (FileCluster if is_offline(run) else Cluster)(run.connection)


def cluster_of(run: Run, output: Output | None = None) -> Cluster:
    """The identity that the resource acts as, or that this output of it is read and written as."""
    return operator_of(run).acting_as(user_of(run, output))


def user_of(run: Run, output: Output | None) -> str | None:
    if output and output.account and output.ref:
        return f"system:serviceaccount:{output.ref.namespace}:{output.account}"
    return run.user
