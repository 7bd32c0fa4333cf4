"""Outputs that are written as a service account of their own, as those of a template's members can be."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..client.cluster import Cluster
from ..reader import Reader
from ..run import Output
from ..stage import Stage


def cluster_for(output: Output, stage: Stage) -> Cluster:
    """A new client for the identity that reads and writes this output."""
    own = f"system:serviceaccount:{output.ref.namespace}:{output.account}" if output.account and output.ref else None
    return stage.operator.acting_as(own or stage.run.user)


@contextmanager
def acting_for(output: Output, stage: Stage) -> Iterator[None]:
    """Within the block, the stage's `cluster` and `reader` use the output's account, if it has one."""
    before = stage.cluster, stage.reader
    if output.account:
        stage.cluster = cluster_for(output, stage)
        stage.reader = Reader(stage.run, stage.cluster)
    try:
        yield
    finally:
        stage.cluster, stage.reader = before
