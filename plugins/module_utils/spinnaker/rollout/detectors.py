"""Change detection: why an install has to be deployed again."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from ...kube.formats import go_text
from ...kube.objects import Obj, dig, digest
from ...kube.plan import Action
from ...kube.run import Output
from ..spec import exposure
from ..spec.catalog import SECURITY_SECTIONS, X509
from ..spec.model import Install
from ..transformers.assembly import secret_digest

URL_FIELDS = {"gate": "apiUrl", "deck": "uiUrl"}
# What each key of status.lastDeployed stands for, by its part before any hyphen.
_SUBJECTS = {
    "account": "SpinnakerAccount",
    "accounts": "spec.accounts",
    "config": "spec.spinnakerConfig",
    "expose": "spec.expose",
    "images": "the set of images",
    "kustomize": "spec.kustomize",
    "secret": "Secret",
}


def hashes(spec: Obj, install: Install) -> dict[str, str]:
    """`config` and `kustomize` are computed as Armory's operator does, so a takeover shows no change."""
    given, kustomize = spec.get("spinnakerConfig") or {}, spec.get("kustomize")
    config = {key: _sorted(given[key]) for key in ("files", "service-settings", "profiles", "config") if given.get(key)}
    patches = kustomize and {name: _kustomization(kustomize[name] or {}) for name in sorted(kustomize)}
    found = {"config": _go_md5(config), "kustomize": _go_md5(patches), "images": digest(install.images)}
    found |= {"expose": digest(install.expose)} if install.expose["type"] else {}
    found |= {"accounts": digest(True)} if install.uses_accounts else {}
    found |= {f"account-{entry['name']}": digest([install.uid, entry]) for entry in install.accounts}
    return found | {
        f"secret-{name}": secret_digest(install, name, list(s["data"])) for name, s in install.secrets.items()
    }


def is_as_deployed(spec: Obj, install: Install, status: Obj) -> bool:
    """Whether the last successful deploy had this configuration, exposure and patches."""
    current = hashes(spec, install)
    return all(
        current.get(key) == dig(status, "lastDeployed", key, "hash") for key in ("config", "expose", "kustomize")
    )


def _kustomization(given: Obj) -> Obj:
    kinds = ("patchesStrategicMerge", "patchesJson6902", "patches")
    targets = (target for target in ("service", "deployment") if given.get(target) is not None)
    return {target: {kind: given[target][kind] for kind in kinds if given[target].get(kind)} for target in targets}


def _sorted(value: Any) -> Any:
    return json.loads(json.dumps(value, sort_keys=True))


def _go_md5(value: Any) -> str:
    return hashlib.md5(go_text.json_text(value, sort_keys=False).encode(), usedforsecurity=False).hexdigest()


def _changed_inputs(current: dict[str, str], status: Obj) -> Iterator[tuple[str, str]]:
    stored = {key: dig(entry, "hash") for key, entry in status.get("lastDeployed", {}).items()}
    if "images" not in stored:
        # Armory's operator stored only these two hashes, and some keys for its webhook.
        current, stored = ({key: each.get(key, "") for key in ("config", "kustomize")} for each in (current, stored))
    for key in sorted(current | stored):
        if current.get(key) != stored.get(key):
            kind, _, name = key.partition("-")
            verb = "is no longer used" if key not in current else "has changed" if key in stored else "is now used"
            yield kind, f"{_SUBJECTS.get(kind, kind)} {name}".strip() + f" {verb}"


def _changed_exposure(install: Install, status: Obj) -> Iterator[str]:
    for name in SECURITY_SECTIONS if install.expose["type"] else ():
        if (url := exposure.public_url(name, install)) != status.get(URL_FIELDS[name], ""):
            yield f"the URL of {name} is now {url or 'unknown'}"
        if install.expose["type"] == "service" and name in install.images:
            yield from _changed_service(name, install)


def _changed_x509_service(install: Install) -> Iterator[str]:
    target = exposure.x509_target_port(install) if "gate" in install.images else None
    if target:
        yield from _changed_service(X509, install)
    if X509 in install.live_services and exposure.live_port(X509, install).get("targetPort") != target:
        yield f"Service spin-{X509} " + (f"does not lead to port {target}" if target else "is no longer wanted")


def _changed_service(name: str, install: Install) -> Iterator[str]:
    live, port = install.live_services.get(name), exposure.public_port(name, install)
    if live is None:
        yield f"Service spin-{name} is missing"
        return
    if (wanted := exposure.service_type(name, install)) not in (None, live["spec"].get("type")):
        yield f"Service spin-{name} is not of type {wanted}"
    if exposure.live_port(name, install).get("port") != port and not exposure.is_patched(name, install):
        yield f"Service spin-{name} is not on port {port}"
    # Annotations that other controllers add are not drift.
    if not exposure.service_annotations(name, install).items() <= live["annotations"].items():
        yield f"Service spin-{name} lacks an annotation of spec.expose"


def detect(current: dict[str, str], install: Install, status: Obj) -> dict[str, str]:
    """Why each detector that has found a change fired, by its name."""
    if not dig(status, "lastDeployed", "config"):
        return {"config": "it has not been deployed yet"}
    reasons: dict[str, list[str]] = {}
    for kind, reason in _changed_inputs(current, status):
        reasons.setdefault({"account": "accounts", "secret": "secrets"}.get(kind, kind), []).append(reason)
    reasons[f"expose-{install.expose['type']}"] = list(_changed_exposure(install, status))
    reasons["x509"] = list(_changed_x509_service(install))
    return {name: "; ".join(found) for name, found in reasons.items() if found}


def drift(outputs: list[Output]) -> str:
    """Drift comes from the server's dry run, which can tell an edit from a default or another manager's field."""
    verbs = {Action.CREATE: "was missing", Action.UPDATE: "differed from its manifest"}
    return "; ".join(
        f"{output.ref.kind} {output.ref.name} {verbs[output.action]}"
        for output in outputs
        if output.ref and output.action in verbs
    )
