"""What an install carries over from its last deploy: its defaults, and the version that it is upgraded from."""

from __future__ import annotations

from ...kube.objects import Obj, dig
from . import releases, versions
from .findings import CONFIG, Findings
from .model import DEFAULTS_REVISION, Install


def defaults_revision(status: Obj) -> int:
    """An install that was deployed before status had this field has the first."""
    return int(status.get("defaultsRevision") or (1 if dig(status, "lastDeployed", "config") else DEFAULTS_REVISION))


def upgraded_from(resource: Obj, install: Install) -> str | None:
    """Kept until the spec is next edited, so that the upgrade's warnings outlast the run that deploys it."""
    status = dig(resource, "status", default={})
    if status.get("version") not in (None, "", install.version):
        return str(status["version"])
    is_unedited = status.get("observedGeneration") == dig(resource, "metadata", "generation")
    return status.get("upgradedFrom") if is_unedited else None


def check(previous: str | None, install: Install, findings: Findings) -> None:
    path = f"{CONFIG}.version"
    year, minor, _ = releases.NEWEST_CHECKED
    # A patch release changes nothing in the table of releases, so only a newer minor release counts.
    if versions.is_calendar(install.version) and versions.is_at_least(install.version, (year, minor + 1, 0)):
        newest = ".".join(map(str, releases.NEWEST_CHECKED))
        findings.warn(path, f"is newer than {newest}, the last release that Watchbill knows: check its release notes")
    for step in releases.upgrade_steps(previous, install.version) if previous else ():
        findings.warn(path, f"went from {previous} to {install.version}, which needs a step from you: {step}")
