"""Gives every Clouddriver the SpinnakerAccounts, as one more Spring profile."""

from __future__ import annotations

import copy
from typing import Any

from ...kube.objects import Obj, compact
from ..spec.catalog import CONFIG_DIRECTORY, SERVICES
from ..spec.documents import decoded, readable_documents, spring_value
from ..spec.findings import SETTINGS, Findings
from ..spec.model import Install, Workload
from .secrets import Resolver

_PROFILE = "accounts"
_ACTIVE = "SPRING_PROFILES_ACTIVE"
_LIST = "kubernetes.accounts"


def add_accounts(workload: Workload, install: Install, findings: Findings) -> None:
    if not install.uses_accounts or SERVICES[workload.name].base != "clouddriver":
        return
    files = workload.files_in(CONFIG_DIRECTORY)
    # Spring replaces a list instead of extending it, so the profile repeats the configured accounts.
    listed = _configured(workload, files, install)
    names = [spring_value(account, "name") for account in listed]
    accounts = copy.deepcopy(listed + [account for account in install.accounts if account["name"] not in names])
    Resolver(workload, findings).rewrite_document(accounts, [workload.main])
    turned_off = False in (
        install.at("providers.kubernetes.enabled"),
        install.profile_value(workload.name, "kubernetes.enabled"),
    )
    enabled = True if install.accounts and not turned_off else None
    files[f"clouddriver-{_PROFILE}.yml"] = {"kubernetes": compact({"enabled": enabled, "accounts": accounts})}

    env = workload.main.setdefault("env", [])
    active = next((variable for variable in env if variable.get("name") == _ACTIVE), None)
    if active is None:
        env.append({"name": _ACTIVE, "value": f"local,{_PROFILE}"})
    elif "valueFrom" in active:
        findings.fault(f"{SETTINGS}.{workload.name}.env.{_ACTIVE}", "must be plain text while spec.accounts is enabled")
    else:
        active["value"] = ",".join(dict.fromkeys(filter(None, [*str(active.get("value", "")).split(","), _PROFILE])))


def _configured(workload: Workload, files: Obj, install: Install) -> list[Any]:
    content = files[f"{workload.name}.yml"]
    documents = [content] if isinstance(content, dict) else readable_documents(decoded(content))
    layers = [install.profile_value(workload.name, _LIST), *(spring_value(each, _LIST) for each in reversed(documents))]
    return next((layer for layer in layers if isinstance(layer, list)), [])
