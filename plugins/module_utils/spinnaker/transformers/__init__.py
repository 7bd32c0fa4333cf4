"""The steps around generation. Config steps run in this order before it, and manifest steps in reverse after it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..spec.findings import Findings
from ..spec.model import Install, Workload
from . import accounts, defaults, expose, oauth2, patches, ports, probes, secrets, spring_forms


class Transformer(NamedTuple):
    name: str
    config: Callable[[Install], None] | None = None
    manifest: Callable[[Workload, Install, Findings], None] | None = None


# Users' patches are the first manifest step, so they see what was generated, and the other steps see their result.
TRANSFORMERS = (
    Transformer("owner", manifest=defaults.label_as_managed),
    Transformer("named ports", manifest=ports.name_first_port),
    Transformer("probes", manifest=probes.follow_health_endpoint),
    Transformer("target", config=defaults.target_namespace),
    Transformer("expose as Service", expose.use_load_balancer_urls, expose.publish_service),
    Transformer("expose as Ingress", expose.use_ingress_urls, expose.probe_below_path),
    Transformer("server port", manifest=ports.follow_server_port),
    Transformer("x509", manifest=expose.add_x509_service),
    Transformer("accounts", manifest=accounts.add_accounts),
    Transformer("spring forms", manifest=spring_forms.rewrite),
    Transformer("secrets", secrets.prepare_references, secrets.resolve_references),
    Transformer("stats", manifest=defaults.report_deployment_method),
    Transformer("oauth2", manifest=oauth2.translate),
    Transformer("patches", manifest=patches.apply_patches),
    Transformer("defaults", config=defaults.stop_archaius_polling),
    Transformer("global settings", config=defaults.spread_global_settings),
)


def transform_config(install: Install) -> None:
    for transformer in TRANSFORMERS:
        if transformer.config:
            transformer.config(install)


def transform_manifests(workloads: list[Workload], install: Install, findings: Findings) -> None:
    for transformer in reversed(TRANSFORMERS):
        for workload in workloads:
            if transformer.manifest:
                transformer.manifest(workload, install, findings)
