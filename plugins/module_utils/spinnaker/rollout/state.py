"""What the stages of the spinnaker_service role leave for each other in the run."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from ...kube.objects import Obj
from ..spec.model import Install, Workload


class ServiceSummary(TypedDict):
    """An entry of status.services."""

    name: str
    image: str
    replicas: NotRequired[int]
    readyReplicas: NotRequired[int]


class DeployedStatus(TypedDict):
    """The fields that status gets once the deploy has succeeded. None removes a field."""

    version: str
    images: dict[str, str]
    apiUrl: str
    uiUrl: str
    accountCount: int | None
    upgradedFrom: str | None


@dataclass
class SpinnakerState:
    # None until the inputs have been read, and when nothing is generated: status then keeps its warnings.
    warnings: list[str] | None = None
    # These two are dropped once the manifests are finished, to keep the run small.
    install: Install | None = None
    workloads: list[Workload] = field(default_factory=list)
    deployed_status: DeployedStatus | None = None
    # A digest of each input, by its key in status.lastDeployed.
    hashes: dict[str, str] = field(default_factory=dict)
    # Why each change detector fired, by its name.
    changes: dict[str, str] = field(default_factory=dict)
    # A digest of all that the manifests are made from.
    inputs_digest: str | None = None
    # The finished manifests that have not been handed to `sync` yet.
    manifests: list[Obj] = field(default_factory=list)
    # Names of the Deployments and Services that are no longer generated, but must not be pruned.
    unmanaged: list[str] = field(default_factory=list)
    # Another tool's Deployments that wait for their turn to be taken over.
    awaiting_takeover: list[ServiceSummary] = field(default_factory=list)
