"""What the stages hand to each other. All of it is JSON, so that it can travel in the run."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from ...kube.objects import Obj, dig, digest
from . import releases
from .catalog import SERVICES
from .documents import decoded, readable_documents, spring_value

# Raise this when a default changes, and apply the new one only from the new revision on. An install keeps the revision
# of its first deploy, so that upgrading Watchbill restarts nothing.
# 2: an S3 endpoint implies a region, and Deck knows of a login that a profile turns on.
# 3: Redis has a claim, and the name of a required OAuth2 claim is put in brackets if it has a dot.
DEFAULTS_REVISION = 3


@dataclass
class Install:
    """A checked copy of the resource's spec, with all that was read from the cluster for it."""

    namespace: str
    uid: str
    config: Obj
    profiles: Obj
    settings: Obj
    # Base64 content by relative path.
    files: dict[str, str]
    expose: Obj
    kustomize: Obj
    uses_accounts: bool
    has_own_bom: bool
    redis_volume: Obj = field(default_factory=dict)
    # Defaults that were changed later apply only to installs with a revision that has them.
    defaults_revision: int = DEFAULTS_REVISION
    # The keys of `profiles` that the user wrote. Transformers add more.
    written_profiles: list[str] = field(default_factory=list)

    # Clouddriver's entry for each enabled SpinnakerAccount.
    accounts: list[Obj] = field(default_factory=list)
    # The `uid` of each referenced Secret, and its `data` as far as it is used.
    secrets: dict[str, Obj] = field(default_factory=dict)
    # By service, for those that are deployed.
    images: dict[str, str] = field(default_factory=dict)
    live_services: dict[str, Obj] = field(default_factory=dict)
    live_redis: Obj | None = None
    # The type of each Service of a Halyard install that is about to be adopted, by service.
    halyard_service_types: dict[str, str] = field(default_factory=dict)
    ingresses: list[Obj] = field(default_factory=list)
    # These four are read only if Gate has no login, and hold the names of Services. The first has an Ingress for each.
    ingress_names: dict[str, str] = field(default_factory=dict)
    already_public: list[str] = field(default_factory=list)
    already_on_nodes: list[str] = field(default_factory=list)
    limited_by_others: list[str] = field(default_factory=list)
    # Whether the last successful deploy was of this very configuration, exposure and patches.
    is_as_deployed: bool = False
    # Whether it has never been deployed, by Watchbill or by anything else.
    is_new: bool = False
    # Set when an Ingress serves Gate below a path.
    gate_path: str = ""

    @property
    def version(self) -> str:
        return str(self.config.get("version", ""))

    @property
    def release(self) -> releases.Release:
        return releases.of(self.version)

    def at(self, path: str, default: Any = None) -> Any:
        """A field of `config`."""
        return dig(self.config, *path.split("."), default=default)

    def profile_value(self, service: str, path: str) -> Any:
        """A Spring property as the user's profiles set it for a service."""
        for name in dict.fromkeys((service, SERVICES[service].base, "spinnaker")):
            content = self.files.get(f"profiles/{name}-local.yml")
            in_file = readable_documents(decoded(content)) if content else []
            for document in reversed([self.profiles.get(name), *in_file]):
                if (found := spring_value(document, path)) is not None:
                    return found
        return None


@dataclass
class Workload:
    """The objects of one service."""

    name: str
    deployment: Obj
    services: list[Obj]
    # For each Secret: its `manifest` without data, its `directory`, and its `files` by name. A file is a map until
    # it is written as YAML, or else base64.
    folders: list[Obj]
    # The name and key of each value that its pods take from the user's Secrets.
    consumed: list[list[str]] = field(default_factory=list)

    @property
    def pod(self) -> Obj:
        pod: Obj = self.deployment["spec"]["template"]["spec"]
        return pod

    def container(self, name: str) -> Obj | None:
        return next((each for each in self.pod["containers"] if each.get("name") == name), None)

    @property
    def main(self) -> Obj:
        """The service's own container. It is found by name, since a strategic merge puts a new container first."""
        container: Obj = self.container(self.name) or self.pod["containers"][0]
        return container

    def files_in(self, directory: str) -> Obj:
        return next((folder["files"] for folder in self.folders if folder["directory"] == directory), {})


def volume_name(wanted: str) -> str:
    """A valid volume name for a Secret, whose own name may be too long or hold dots."""
    if re.fullmatch(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", wanted):
        return wanted
    return f"{re.sub('[^a-z0-9]+', '-', wanted.lower())[:54]}-{digest(wanted)[:8]}".lstrip("-")
