"""Generates each service's objects in the shape that Halyard gave them, which users' patches rely on."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, replace
from typing import Any

from ...kube.objects import Obj
from ..spec import aws, files, versions
from ..spec.catalog import CONFIG_DIRECTORY, MONITOR, MONITOR_DIRECTORY
from ..spec.documents import encoded, merged, texts
from ..spec.model import Install, Workload
from ..spec.services import Service, Services, is_monitored, resolve
from . import config_defaults, deck, mapping, pods, wiring
from .templating import Templates

# The images have files of their own here, which a directory mounted over them would hide.
_DIRECTORIES_WITH_IMAGE_FILES = ("/opt/clouddriver/config", "/opt/rosco/config")
_GRACE_SECONDS = {"clouddriver": 720}
_USUAL_GRACE_SECONDS = 60


def generate(install: Install, templates: Templates) -> list[Workload]:
    complete = replace(install, config=config_defaults.completed(install))
    dependencies = files.point_fields_at_mounts(complete)
    generator = _Generator(complete, resolve(complete), templates, files.profile_files(complete), dependencies)
    return [generator.workload(service) for service in generator.services.values() if service.deployed]


@dataclass
class _Generator:
    install: Install
    services: Services
    templates: Templates
    profile_files: Obj
    # The content of each entry of `files` that a field names, by mounted path.
    dependencies: dict[str, str]

    def workload(self, service: Service) -> Workload:
        install, sidecars = self.install, pods.sidecars(service, self.install)
        common = {"name": service.name, "namespace": install.namespace, "pod": service.settings.get("kubernetes", {})}
        members = [service, self.services[MONITOR]] if is_monitored(service, self.services) else [service]
        folders: list[Obj] = []
        containers = []
        for member in members:
            env = pods.variables(member, self.services, install)
            mounts = self._add_folders(self._files(member, service, env), folders, common)
            mounts += [mount for sidecar in sidecars for mount in sidecar["shared"]] if member is service else []
            containers.append(pods.container(member, service, env, mounts, install))

        names = [folder["manifest"]["metadata"]["name"] for folder in folders]
        volumes = [{"name": name, "secret": {"secretName": name}} for name in names]
        volumes += [volume for member in members for volume in pods.own_volumes(member)]
        volumes += [volume for sidecar in sidecars for volume in sidecar["volumes"]]
        deployment = self.templates.manifest(
            "deployment",
            **common,
            version=versions.as_label(install.version),
            replicas=pods.replicas(service, install),
            strategy=pods.strategy(service),
            grace_seconds=_GRACE_SECONDS.get(service.base, _USUAL_GRACE_SECONDS),
            placement={
                key: pods.placement(service, install, key)
                for key in ("initContainers", "hostAliases", "affinity", "tolerations")
            },
            containers=containers,
            sidecars=sidecars,
            volumes=[volume for position, volume in enumerate(volumes) if volume not in volumes[:position]],
        )
        exposed = self.templates.manifest("service", **common, port=service.port)
        return Workload(service.name, deployment, [exposed], folders)

    def _files(self, member: Service, within: Service, env: Obj) -> Obj:
        """All that one container is given, by path."""
        generated = self._generated_files(member, within)
        routed = {
            path: merged(content) if isinstance(content, dict) else content
            for name, content in self.profile_files.items()
            if (path := files.route(name, member.name))
        }
        named = {holder[key].removeprefix("file:") for _, holder, key in texts([generated, env])}
        return generated | routed | {path: content for path, content in self.dependencies.items() if path in named}

    def _generated_files(self, member: Service, within: Service) -> Obj:
        install, services = self.install, self.services
        if member.name == "deck":
            script = self.templates.text("settings.js", **deck.settings_values(services, install))
            return {f"{CONFIG_DIRECTORY}/settings.js": encoded(script)}
        if member.name == MONITOR:
            metrics = {"metrics_url": f"{within.local_url}/spectator/metrics"}
            return {
                f"{MONITOR_DIRECTORY}/config/spinnaker-monitoring.yml": mapping.monitoring_file(services, install),
                f"{MONITOR_DIRECTORY}/registry/{within.name}.yml": metrics,
            }
        if not member.jvm:
            return {}
        spring = wiring.spring_files(member, services, install)
        found: Obj = {f"{CONFIG_DIRECTORY}/{name}": document for name, document in spring.items()}
        if member.name == "orca":
            script = self.templates.text("shutdown.sh", url=member.local_url, seconds=_USUAL_GRACE_SECONDS // 2)
            found[pods.SHUTDOWN_SCRIPT] = encoded(script)
        if credentials := aws.credentials_file(member.base, install):
            found |= dict.fromkeys(aws.CREDENTIALS_FILES, encoded(credentials))
        return found

    def _add_folders(self, contents: Obj, folders: list[Obj], common: Obj) -> list[Obj]:
        """Adds a Secret for each directory, and returns the mounts. Its name is temporary, until assembly."""
        directories: dict[str, dict[str, Any]] = {}
        for path, content in contents.items():
            directories.setdefault(posixpath.dirname(path), {})[posixpath.basename(path)] = content
        mounts = []
        for directory, entries in directories.items():
            manifest = self.templates.manifest("secret", **common, number=len(folders))
            keyed = {files.secret_key(name): content for name, content in entries.items()}
            folders.append({"manifest": manifest, "directory": directory, "files": keyed})
            volume = {"name": manifest["metadata"]["name"]}
            if directory.startswith(_DIRECTORIES_WITH_IMAGE_FILES):
                mounts += [volume | {"mountPath": f"{directory}/{n}", "subPath": files.secret_key(n)} for n in entries]
            else:
                mounts.append(volume | {"mountPath": directory})
        return mounts
