"""Settings that reach a pod and still do nothing there, and pods that cannot pull their images."""

from __future__ import annotations

from ..spec import files, listeners
from ..spec.catalog import CONFIG_DIRECTORY
from ..spec.findings import CONFIG, PROFILES, SETTINGS, Findings
from ..spec.images import REDIS_IMAGE
from ..spec.model import Install, Workload
from ..spec.properties import EXTENSIONS, is_false
from ..spec.releases import PUBLIC_REGISTRIES
from ..transformers import final_properties
from .service import Configurations


def check_tls(services: Configurations, install: Install, findings: Findings) -> None:
    for name, service in services.items():
        properties = service.properties
        in_config = name == "gate" and install.at("security.apiSecurity.ssl")
        path = f"{CONFIG}.security.apiSecurity.ssl" if in_config else f"{PROFILES}.{service.base}.server.ssl"
        if listeners.main(properties).tls:
            if not listeners.has_key(properties, "server.ssl"):
                findings.warn(path, "turns TLS on with no key, so the service cannot start: set keyStore")
            continue
        switch = properties.find("server.ssl.enabled")
        # Gate's generated file turns TLS off unless `config` turns it on.
        is_default = switch is None or (
            switch.source == "gate.yml" and not is_false(install.at("security.apiSecurity.ssl.enabled"))
        )
        needs_certificate = str(properties.get("server.ssl.client-auth")).lower() == "need"
        if is_default and needs_certificate:
            findings.fault(path, "asks for client certificates, but TLS is off: set enabled to true")
        elif is_default and listeners.has_key(properties, "server.ssl"):
            findings.warn(path, "has a key, but TLS is off: set enabled to true")


def check_active_profiles(services: Configurations, install: Install, findings: Findings) -> None:
    """Spring reads `<service>-<name>.yml` only if <name> is an active profile."""
    given = {f"{key}-local.yml": f"{PROFILES}.{key}" for key in install.written_profiles}
    given |= {path.removeprefix("profiles/"): files.entry_field(path) for path in install.files if "profiles/" in path}
    for name, field in given.items():
        mounting = [each for each in services.values() if name in each.workload.files_in(CONFIG_DIRECTORY)]
        is_for_spring = name.endswith(EXTENSIONS) and not name.startswith("spinnakerconfig")
        may_be_read = any(
            name in each.properties.files_read
            or final_properties.has_unreadable_sources(each.workload, each.properties)
            for each in mounting
        )
        if is_for_spring and mounting and not may_be_read:
            profile = name.rpartition(".")[0].partition("-")[2]
            cure = f"add {profile} to SPRING_PROFILES_ACTIVE" if profile else "name it <service>-local.yml"
            findings.warn(field, f"is mounted, but Spring does not read it: {cure}")


def check_images(workloads: list[Workload], install: Install, findings: Findings) -> None:
    def registry(workload: Workload) -> str:
        return str(workload.main.get("image", "")).rpartition("/")[0]

    private = [workload for workload in workloads if registry(workload) not in (*PUBLIC_REGISTRIES, "")]
    with_secret = {registry(workload) for workload in private if workload.pod.get("imagePullSecrets")}
    for workload in private:
        # A service account may bring its own pull secrets.
        has_access = workload.pod.get("imagePullSecrets") or workload.pod.get("serviceAccountName")
        if registry(workload) in with_secret and not has_access:
            findings.warn(
                f"{SETTINGS}.{workload.name}.kubernetes.imagePullSecrets",
                f"is missing, although other pods need one for {registry(workload)}: set it",
            )
    from_bom = [each for each in private if not install.settings.get(each.name, {}).get("artifactId")]
    if install.has_own_bom and from_bom and any(each.main.get("image") == REDIS_IMAGE for each in workloads):
        findings.warn(
            "spec.bomRef",
            f"takes the images from {registry(from_bom[0])}, but Redis is {REDIS_IMAGE} from Docker Hub: set "
            "spec.imageRegistry, or service-settings.redis.artifactId",
        )
