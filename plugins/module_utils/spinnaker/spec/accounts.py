"""From a SpinnakerAccount to its entry in Clouddriver's list."""

from __future__ import annotations

from ...kube.conditions import condition, shortened
from ...kube.formats.yaml_dialect import dump
from ...kube.objects import Obj, dig, format_time
from ...kube.run import Run
from . import provider_checks
from .documents import decoded, texts
from .findings import Findings, capped
from .references import Reference, is_well_named
from .schema import KUBERNETES_ACCOUNT
from .shapes import conform
from .user_secrets import UserSecrets

_CREDENTIALS = ("kubeconfigFile", "kubeconfig", "kubeconfigSecret", "useServiceAccount")
_AUTHORIZATIONS = ("READ", "WRITE", "EXECUTE", "CREATE")


def entry_for(account: Obj, prefix: str, secrets: UserSecrets, findings: Findings) -> Obj:
    """`prefix` is how findings spell the account's spec."""
    spec = dig(account, "spec", default={})
    if spec.get("type") != "Kubernetes":
        findings.reject(f"{prefix}.type", "must be Kubernetes, the only type that is implemented")
        return {"name": account["metadata"]["name"]}
    settings = conform(spec.get("settings"), KUBERNETES_ACCOUNT, f"{prefix}.settings", findings) or {}
    credentials = _credentials(spec.get("kubernetes") or {}, f"{prefix}.kubernetes", secrets, findings)
    entry = {"name": account["metadata"]["name"]} | settings | {"providerVersion": "V2"} | credentials

    if permissions := {key: roles for key, roles in (spec.get("permissions") or {}).items() if roles}:
        entry["permissions"] = permissions
    given = [key for key in _CREDENTIALS if dig(spec, "kubernetes", key)]
    for key in given[1:]:
        findings.warn(f"{prefix}.kubernetes.{key}", f"has no effect: {given[0]} is used in its place")
    if dig(spec, "validation", "frequencySeconds"):
        findings.warn(f"{prefix}.validation.frequencySeconds", "has no effect: the checks are part of every run")
    for key in permissions:
        if key not in _AUTHORIZATIONS:
            findings.fault(f"{prefix}.permissions.{key}", f"is not known: use {', '.join(_AUTHORIZATIONS)}")
    for path, holder, key in texts({name: spec.get(name) for name in ("settings", "kubernetes")}, prefix):
        secrets.check(path, holder[key])
    if credentials and dig(spec, "validation", "enabled", default=True):
        report = findings.fault if dig(spec, "validation", "failOnError", default=True) else findings.warn
        for field, text in provider_checks.kubernetes_account(entry):
            report(f"{prefix}.settings{field}", text)
    return entry


def _credentials(given: Obj, path: str, secrets: UserSecrets, findings: Findings) -> Obj:
    if given.get("kubeconfigFile"):
        return {"kubeconfigFile": given["kubeconfigFile"]}
    if given.get("kubeconfig"):
        return {"kubeconfigContents": dump({"apiVersion": "v1", "kind": "Config"} | given["kubeconfig"])}
    if source := given.get("kubeconfigSecret"):
        reference = Reference(source.get("name", ""), source.get("key", ""))
        if not is_well_named(reference):
            findings.fault(f"{path}.kubeconfigSecret", "needs the name of a Secret and of its key")
            return {}
        content = secrets.read(f"{path}.kubeconfigSecret", reference)
        return {} if content is None else {"kubeconfigContents": decoded(content)}
    if given.get("useServiceAccount"):
        return {"serviceAccount": True}
    findings.fault(path, "has no credentials: set kubeconfigFile, kubeconfig, kubeconfigSecret or useServiceAccount")
    return {}


def report(run: Run, findings: Findings, now: float) -> None:
    """lastValidatedAt changes only with the spec or the result, so that an unchanged account causes no write."""
    last, reason = run.last_status, shortened("; ".join(findings.faults))
    run.status |= {"invalidReason": reason, "warnings": capped(findings.warnings) or None}
    if reason != last.get("invalidReason") or last.get("observedGeneration") != run.resource["metadata"]["generation"]:
        run.status |= {"lastValidatedAt": {"seconds": int(now), "nanos": 0}, "lastValidatedTime": format_time(now)}
    if not reason:
        message = "the account is valid" + ("" if run.spec.get("enabled") else ", but not enabled")
        run.conditions = [condition("Ready", True, "Reconciled", message)]
