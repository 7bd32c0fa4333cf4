"""The steps around generation. Some change the configuration before it, and the others the manifests after it."""

from __future__ import annotations

from ..spec.findings import Findings
from ..spec.model import Install, Workload
from ..spec.services import with_global_settings
from . import accounts, defaults, expose, oauth2, patching, ports, probes, secrets, spring_forms


def transform_config(install: Install) -> None:
    defaults.target_namespace(install)
    expose.use_load_balancer_urls(install)
    expose.use_ingress_urls(install)
    secrets.prepare_references(install)
    defaults.stop_archaius_polling(install)
    install.settings = with_global_settings(install.settings)


def transform_manifests(workloads: list[Workload], install: Install, findings: Findings) -> None:
    # Users' patches are first, so they see what was generated, and the other steps see their result.
    for step in (
        patching.apply_patches,
        oauth2.translate,
        defaults.report_deployment_method,
        secrets.resolve_references,
        spring_forms.rewrite,
        accounts.add_accounts,
        expose.add_x509_service,
        ports.follow_server_port,
        expose.probe_below_path,
        expose.publish_service,
        probes.follow_health_endpoint,
        ports.name_first_port,
        defaults.label_as_managed,
    ):
        for workload in workloads:
            step(workload, install, findings)
