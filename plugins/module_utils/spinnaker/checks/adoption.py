"""Adopting a Halyard install must not take Gate or Deck off the network."""

from __future__ import annotations

from ...kube.objects import dig
from ..spec.findings import Findings
from ..spec.model import Install, Workload


def check(workloads: list[Workload], install: Install, findings: Findings) -> None:
    """Halyard never updated a Service, so many were published by hand, and its configuration does not say so."""
    for workload in workloads:
        live = install.halyard_service_types.get(workload.name, "ClusterIP")
        is_chosen = install.expose["type"] == "service" or dig(
            install.settings, workload.name, "kubernetes", "serviceType"
        )
        if live != "ClusterIP" and workload.services[0]["spec"].get("type") == "ClusterIP" and not is_chosen:
            findings.fault(
                "spec.expose",
                f"does not publish spin-{workload.name}, which is a {live} now and would lose its address: set type: "
                f"service, with the Service's type, port and annotations, or with the type ClusterIP to unpublish it",
            )
