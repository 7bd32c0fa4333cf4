"""Turns one of Halyard's deployments into a SpinnakerService, with its Secrets and its BOM."""

import base64
import re
from dataclasses import dataclass, field
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import yaml_dialect
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec import (
    files,
    unused_settings,
    validation,
    versions,
)
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.catalog import (
    API_VERSION,
    SECURITY_SECTIONS,
    SERVICES,
)
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.documents import texts
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.findings import CONFIG, Findings
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.unused_settings import says_nothing
from watchbill.errors import UserError
from watchbill.importing.halyard_directory import (
    Deployment,
    Unreadable,
    read_bytes,
    read_documents,
    read_map,
    read_text,
)
from watchbill.importing.halyard_secrets import CREDENTIAL_IN_TEXT, Secrets

# Halyard writes a section for everything that it knows in these, used or not.
_LISTINGS = (
    "artifacts",
    "ci",
    "metricStores",
    "notifications",
    "persistentStorage",
    "providers",
    "pubsub",
    "repository",
    "security.authn",
    "deploymentEnvironment",
)
_LEFTOVER = re.compile(r"(^|/)\.|(~|\.bak|\.orig|\.old|\.swp)$")
_BOOTSTRAP = "is for Halyard's bootstrap services, which Watchbill does not need"


@dataclass
class Imported:
    manifests: list[Obj]
    # Each is a sentence about something that was left out, or that the user has to look at.
    notes: list[str]


def convert(deployment: Deployment, name: str, namespace: str | None, *, adopt: bool, bom: Path | None) -> Imported:
    location = str(dig(deployment.config, "deploymentEnvironment", "location") or "spinnaker")
    importer = _Importer(deployment, Secrets(name, namespace or location))
    is_in_cluster = str(dig(deployment.config, "deploymentEnvironment", "type", default="Distributed")) == "Distributed"
    if not is_in_cluster:
        importer.notes.append("The install is not in a cluster, so nothing is adopted and its Redis data stays behind.")
    elif adopt and namespace not in (None, location):
        importer.notes.append(
            f"Halyard deployed to the namespace {location}, so there is nothing to adopt in {namespace}."
        )

    sections = {"config": importer.config(), "service-settings": importer.service_settings()}
    sections["profiles"], sections["files"] = importer.profiles()
    spec: Obj = {"spinnakerConfig": {key: section for key, section in sections.items() if section}}
    spec |= {"adopt": True} if adopt and is_in_cluster else {}
    manifests = importer.secrets.manifests()
    metadata = {"name": name, "namespace": namespace or location}
    if text := importer.bom(bom):
        spec["bomRef"] = {"name": f"{name}-bom"}
        key = re.sub(r"[^-._a-zA-Z0-9]", "-", f"{importer.version}.yml")
        manifests.append(
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata | spec["bomRef"], "data": {key: text}}
        )
    resource = {"apiVersion": API_VERSION, "kind": "SpinnakerService", "metadata": metadata, "spec": spec}
    return Imported([*manifests, resource], importer.notes + _remaining_findings(resource))


def _remaining_findings(resource: Obj) -> list[str]:
    """The settings that were carried over, but that Watchbill does not know or will not use."""
    findings = Findings()
    install = validation.read_spec(resource, findings)
    unused_settings.check(resource["spec"], install, findings)
    notes = [text if text.endswith("?") else f"{text}." for text in (*findings.faults, *findings.warnings)]
    if any(install.at(f"security.{section}.overrideBaseUrl") for section in SECURITY_SECTIONS.values()):
        notes.append("If you changed the Services spin-gate or spin-deck by hand, repeat that in spec.expose.")
    if any(dig(provider, "bakeryDefaults", "baseImages") for provider in install.at("providers", {}).values()):
        notes.append("Your baseImages replace Rosco's stock ones, which Halyard added: copy those that you use.")
    return notes


@dataclass
class _Importer:
    deployment: Deployment
    secrets: Secrets
    notes: list[str] = field(default_factory=list)

    @property
    def version(self) -> str:
        return versions.bare(str(self.deployment.config.get("version") or ""))

    def config(self) -> Obj:
        config = self.deployment.config
        self._drop_what_only_halyard_used(config)
        self._move_files(config)
        for key, section in config.items():
            if key != "deploymentEnvironment":
                self.secrets.move_credentials(section, key)
        # In the rest of deploymentEnvironment, nothing would resolve a reference.
        environment = dig(config, "deploymentEnvironment", default={})
        self.secrets.move_credentials(dig(environment, "haServices"), "haServices")
        for kind in ("sidecars", "initContainers"):
            for service, containers in _as_map(dig(environment, kind)).items():
                for container in containers if isinstance(containers, list) else ():
                    self.secrets.move_credentials(dig(container, "env"), f"{service}.{dig(container, 'name')}")
        return {key: section for key, section in config.items() if section not in (None, "", {}, [])}

    def _drop_what_only_halyard_used(self, config: Obj) -> None:
        if dig(config, "telemetry", "enabled") is False and "stats" not in config:
            config["stats"] = {"enabled": False}
        silent = ["name", "deploymentEnvironment.type", "deploymentEnvironment.location", "stats.spinnakerVersion"]
        silent += ["stats.deploymentMethod", *(f"{name}.enabled" for name in unused_settings.DERIVED_SWITCHES)]
        if not dig(config, "deploymentEnvironment", "bootstrapOnly"):
            silent.append("deploymentEnvironment.accountName")
        authn = _as_map(dig(config, "security", "authn"))
        if not authn.get("enabled") or any(dig(method, "enabled") for method in authn.values()):
            silent.append("security.authn.enabled")
        for path in silent:
            _pop(config, path)
        for path, unused in unused_settings.UNUSED_CONFIG.items():
            value = _pop(config, path)
            if not says_nothing(value) and value not in unused.defaults:
                self.notes.append(f"{path} is left out, since it has no effect here: {unused.advice}.")
        for path in _LISTINGS:
            listing = _as_map(dig(config, *path.split(".")))
            for key in [key for key, section in listing.items() if says_nothing(section)]:
                del listing[key]

    def _move_files(self, config: Obj) -> None:
        for path, holder, key in files.file_fields(config):
            if files.is_local_path(holder[key]):
                located = self.deployment.locate(holder[key])
                try:
                    holder[key] = self.secrets.add_file(located.name, read_bytes(located))
                except Unreadable as error:
                    field_name = path.removeprefix(f"{CONFIG}.")
                    self.notes.append(
                        f"The file of {field_name} is left out: {error}. Supply it in a Secret or a volume."
                    )

    def service_settings(self) -> Obj:
        found = {}
        for name, path in self.deployment.files_in("service-settings").items():
            service = name.removesuffix(".yml")
            if service == name or service not in SERVICES:
                self._leave_out(path, _BOOTSTRAP if "bootstrap" in name else "matches no service")
            elif settings := read_map(path):
                self.secrets.move_credentials(settings.get("env"), f"{service}.env")
                plain = {key: value for key, value in settings.items() if not isinstance(value, dict | list)}
                self.secrets.move_credentials(plain, service)
                found[service] = settings | plain
                for place, holder, key in texts(settings.get("env"), f"service-settings.{service}.env"):
                    if CREDENTIAL_IN_TEXT.search(holder[key]):
                        self.notes.append(
                            f"{place} seems to hold a credential, which stays in the resource: move it out."
                        )
        return found

    def profiles(self) -> tuple[Obj, dict[str, str]]:
        """The resource's `profiles` and `files`."""
        profiles, entries = {}, {}
        for name, path in self.deployment.files_in("profiles").items():
            key = name.removesuffix("-local.yml")
            if _LEFTOVER.search(name):
                self._leave_out(path, "looks like a backup or a hidden file")
            elif "-bootstrap" in name:
                self._leave_out(path, _BOOTSTRAP)
            elif f"profiles/{name}" != files.BASE_IMAGES_FILE and not any(files.route(name, each) for each in SERVICES):
                self._leave_out(path, "matches no service")
            elif name == "settings-local.js":
                profiles["deck"] = {name: read_text(path)}
            elif files.is_yaml(name) and "/" not in name:
                documents = read_documents(path)
                for document in documents:
                    self.secrets.move_credentials(document, key)
                if key in validation.PROFILE_KEYS and len(documents) == 1:
                    profiles[key] = documents[0]
                elif documents:
                    entries[f"profiles__{name}"] = "---\n".join(map(yaml_dialect.dump, documents))
            else:
                entries |= self._verbatim(name, path)
        return profiles, entries

    def _verbatim(self, name: str, path: Path) -> dict[str, str]:
        """The entry of `files` that gives exactly this file: its text if possible, or else base64."""
        key = f"profiles__{name.replace('/', '__')}"
        try:
            content = read_bytes(path)
        except Unreadable as error:
            self.notes.append(f"{error}, so it is left out.")
            return {}
        packed = base64.b64encode(content).decode()
        for value in (content.decode(errors="replace"), packed):
            if files.read_entries({key: value}, Findings()) == {f"profiles/{name}": packed} and "\0" not in value:
                if "/" not in name and not name.endswith(".js"):
                    self.notes.append(
                        f"{path} is copied into the resource as it is: check that it holds no credential."
                    )
                return {key: value}
        self._leave_out(path, "cannot be written as an entry of files")
        return {}

    def _leave_out(self, path: Path, why: str) -> None:
        self.notes.append(f"{path} is left out: it {why}.")

    def bom(self, given: Path | None) -> str | None:
        """The BOM that was named, else Halyard's local one, else the images of Halyard's last deploy."""
        boms = self.deployment.root / ".boms"
        local = boms / "bom" / f"{self.version}.yml"
        is_local = str(self.deployment.config.get("version")).startswith("local:")
        if path := given or (
            local if local.exists() and (is_local or not versions.is_calendar(self.version)) else None
        ):
            if not isinstance(read_map(path).get("services"), dict):
                raise UserError(f"{path} is not a BOM: it has no services")
            if is_local and any(each.name != "bom" for each in boms.glob("*/")):
                self.notes.append(
                    f"The service profiles in {boms} are left out: copy your changes to them into profiles."
                )
            return read_text(path)
        if versions.is_calendar(self.version) and not is_local:
            return None
        history = self.deployment.root / self.deployment.name / "history" / "service-settings.yml"
        if history.exists() and (services := _deployed_images(read_map(history))):
            self.notes.append(
                f"The images are those of Halyard's last deploy, from {history}. Use --bom to name others."
            )
            return yaml_dialect.dump({"version": self.version, "services": services})
        self.notes.append(
            f"There is no BOM for {self.version}. An adopted install keeps its images, but validate and a new install "
            f"need one: run `hal version bom {self.version} -q -o yaml > bom.yml`, and import again with --bom bom.yml."
        )
        return None


def _deployed_images(history: Obj) -> Obj:
    """The `services` of a BOM. Halyard spells their names in camel case, and adds the variant to each tag."""
    bases = {name.replace("-", ""): entry.base for name, entry in SERVICES.items() if name != "redis"}
    services = {}
    for name, settings in _as_map(history.get("services")).items():
        base = bases.get(re.sub("[-_]", "", name.lower()))
        pattern = rf"(.+)/{base}:(.+?)(-ubuntu|-java8|-ubuntu-java8)?"
        if base and (image := re.fullmatch(pattern, str(dig(settings, "artifactId")))):
            services[base] = {"version": image[2], "artifactSources": {"dockerRegistry": image[1]}}
    return services


def _as_map(value: object) -> Obj:
    return value if isinstance(value, dict) else {}


def _pop(config: Obj, path: str) -> object:
    *parents, key = path.split(".")
    return _as_map(dig(config, *parents)).pop(key, None)
