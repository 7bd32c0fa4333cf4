"""Applies `spec.kustomize`."""

from __future__ import annotations

from ...kube.objects import dig
from ..spec.findings import Findings
from ..spec.model import Install, Workload
from . import patching


def apply_patches(workload: Workload, install: Install, findings: Findings) -> None:
    path = f"spec.kustomize.{workload.name}"
    deployment, service = (dig(install.kustomize, workload.name, key, default={}) for key in ("deployment", "service"))
    workload.deployment = patching.apply_all(workload.deployment, deployment, f"{path}.deployment", findings)
    workload.services[0] = patching.apply_all(workload.services[0], service, f"{path}.service", findings)
