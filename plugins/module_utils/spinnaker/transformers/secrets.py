"""Turns references to Kubernetes Secrets into variables and volumes, so that no generated object holds the values."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from ...kube.objects import Obj, dig, digest
from ..spec import aws, files, references
from ..spec.catalog import DEPENDENCIES_DIRECTORY, MONITOR, MONITOR_DIRECTORY, SERVICES
from ..spec.documents import decoded, encoded, texts
from ..spec.findings import Findings
from ..spec.model import Install, Workload, volume_name
from ..spec.references import Reference


def prepare_references(install: Install) -> None:
    for _, holder, key in files.file_fields(install.config):
        # A file field needs a path, whichever prefix was written.
        holder[key] = re.sub("^encrypted:k8s!", "encryptedFile:k8s!", holder[key])
    for base in ("clouddriver", "front50", "kayenta"):
        section = aws.section_in_use(base, install)
        key_id = references.parse(section.get("accessKeyId"))
        # A literal secret key stays out of the Deployment. It goes in the credentials file, so its ID must too.
        if key_id and not references.engine_of(section["secretAccessKey"]):
            section["accessKeyId"] = decoded(install.secrets[key_id.name]["data"][key_id.key]).strip()


def resolve_references(workload: Workload, install: Install, findings: Findings) -> None:
    resolver = Resolver(workload, findings)
    if pair := aws.referenced_pair(workload.name, SERVICES[workload.name].base, install):
        _add_variable(workload.main, {"name": "AWS_ACCESS_KEY_ID", "value": str(pair[1])})
        _add_variable(workload.main, {"name": "AWS_SECRET_ACCESS_KEY", "value": pair[2]})
    for container in [*workload.pod["containers"], *workload.pod.get("initContainers", [])]:
        resolver.rewrite_variables(container)

    containers = [workload.main, *filter(None, [workload.container(MONITOR)])]
    for folder in workload.folders:
        if folder["directory"] == DEPENDENCIES_DIRECTORY:
            continue  # Programs such as kubectl read these files, and do not resolve placeholders.
        readers = containers[1:] if folder["directory"].startswith(MONITOR_DIRECTORY) else containers[:1]
        for name, content in folder["files"].items():
            if isinstance(content, dict):
                resolver.rewrite_document(content, readers)
            elif files.is_yaml(name):
                folder["files"][name] = resolver.rewrite_text(content, readers)


def _add_variable(container: Obj, variable: Obj) -> None:
    """A variable of that name that the user has set is kept."""
    env = container.setdefault("env", [])
    if all(other.get("name") != variable["name"] for other in env):
        env.append(variable)


def _from_secret(reference: Reference) -> Obj:
    return {"secretKeyRef": {"name": reference.name, "key": reference.key}}


@dataclass
class Resolver:
    workload: Workload
    findings: Findings

    def rewrite_document(self, document: Any, readers: list[Obj]) -> None:
        for _, holder, key in texts(document):
            holder[key] = self._replacement(holder[key], readers)

    def rewrite_text(self, content: str, readers: list[Obj]) -> str:
        """Changes only the references in a file that the user wrote."""
        text = decoded(content)
        found = references.in_yaml_text(text)
        for value, start, end in reversed(found):
            text = text[:start] + json.dumps(self._replacement(value, readers)) + text[end:]
        return encoded(text) if found else content

    def rewrite_variables(self, container: Obj) -> None:
        for variable in container.get("env", []):
            reference = self._use(variable.get("value"))
            if reference and reference.is_file:
                variable["value"] = self._mount(reference, [container])
            elif reference:
                del variable["value"]
                variable["valueFrom"] = _from_secret(reference)

    def _use(self, value: Any) -> Reference | None:
        try:
            reference = references.parse(value)
        except ValueError as error:
            self.findings.fault(f"a reference for {self.workload.name}", str(error))
            return None
        if reference and [reference.name, reference.key] not in self.workload.consumed:
            self.workload.consumed.append([reference.name, reference.key])
        return reference

    def _replacement(self, text: str, readers: list[Obj]) -> str:
        # SAML takes its files as URLs.
        scheme = "file:" if text.startswith("file:encryptedFile:") else ""
        reference = self._use(text.removeprefix(scheme))
        if reference is None:
            return text
        return scheme + self._mount(reference, readers) if reference.is_file else self._variable(reference, readers)

    def _variable(self, reference: Reference, readers: list[Obj]) -> str:
        name = re.sub("[-. ]", "_", f"{self.workload.name}_{reference.name}_{reference.key}").upper()
        source = _from_secret(reference)
        taken = (v for reader in readers for v in reader.get("env", []) if v.get("name") == name)
        if any(variable.get("valueFrom") != source for variable in taken):
            name += f"_{digest(source)[:6].upper()}"  # The keys a.b and a-b would share a name.
        for reader in readers:
            _add_variable(reader, {"name": name, "valueFrom": source})
        return f"${{{name}}}"

    def _mount(self, reference: Reference, readers: list[Obj]) -> str:
        name, directory = volume_name(f"volume-{reference.name}"), f"/opt/{self.workload.name}/secrets/{reference.name}"
        volumes = self.workload.pod.setdefault("volumes", [])
        if all(volume.get("name") != name for volume in volumes):
            volumes.append({"name": name, "secret": {"secretName": reference.name, "items": []}})
        items = dig(next(volume for volume in volumes if volume.get("name") == name), "secret", "items")
        if isinstance(items, list) and (item := {"key": reference.key, "path": reference.key}) not in items:
            items.append(item)
        for reader in readers:
            mounts = reader.setdefault("volumeMounts", [])
            if all(mount.get("mountPath") != directory for mount in mounts):
                mounts.append({"name": name, "mountPath": directory})
        return f"{directory}/{reference.key}"
