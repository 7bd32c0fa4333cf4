"""What every install gets without asking."""

from __future__ import annotations

from ..spec.catalog import CONFIG_DIRECTORY, JVM_BASES, SERVICES
from ..spec.documents import merged, nested
from ..spec.findings import Findings
from ..spec.model import Install, Workload

_POLLING = "archaius.fixedDelayPollingScheduler"
_NEVER = 2**31 - 1
# With no version number in it, so that upgrading the operator does not roll Echo.
_DEPLOYMENT_METHOD = {"type": "kubernetes_operator", "version": "watchbill"}


def label_as_managed(workload: Workload, _install: Install, _findings: Findings) -> None:
    """The value is that of Armory's operator, since dashboards select by it. Preflight adds the owner reference."""
    for metadata in (workload.deployment["metadata"], workload.deployment["spec"]["template"]["metadata"]):
        metadata.setdefault("labels", {})["app.kubernetes.io/managed-by"] = "spinnaker-operator"


def target_namespace(install: Install) -> None:
    install.config.setdefault("deploymentEnvironment", {}).update(location=install.namespace, type="Operator")


def report_deployment_method(workload: Workload, _install: Install, _findings: Findings) -> None:
    if SERVICES[workload.name].base == "echo":
        for name, document in workload.files_in(CONFIG_DIRECTORY).items():
            if name in ("echo.yml", f"{workload.name}.yml") and isinstance(document, dict):
                document["stats"]["deploymentMethod"] = dict(_DEPLOYMENT_METHOD)


def stop_archaius_polling(install: Install) -> None:
    for name in JVM_BASES:
        if install.profile_value(name, _POLLING) is None:
            never = nested(_POLLING, {"delayMills": _NEVER, "initialDelayMills": _NEVER})
            install.profiles[name] = merged(never, install.profiles.get(name, {}))
