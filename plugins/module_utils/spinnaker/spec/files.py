"""The entries of `files` and `profiles`, and where each is mounted. No path is ever opened on the operator's disk."""

from __future__ import annotations

import base64
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ...kube.objects import Obj, dig, digest
from .catalog import CONFIG_DIRECTORY, DEPENDENCIES_DIRECTORY, MONITOR, MONITOR_DIRECTORY, SERVICES, STORES
from .documents import as_spring_yaml, decoded, encoded, texts
from .findings import CONFIG, FILES, Findings
from .model import Install
from .shapes import suggestion

BASE_IMAGES_FILE = "profiles/images-local.yml"
_FILE_FIELDS = frozenset(
    {
        "caCertFile",
        "certificateLocation",
        "credentialPath",
        "credentials_path",
        "dockerconfigFile",
        "jsonKey",
        "jsonPath",
        "keyStore",
        "kubeconfigFile",
        "metadataLocal",
        "oAuthServiceAccount",
        "passwordFile",
        "privateKeyLocation",
        "privateKeyPath",
        "serviceKeyFile",
        "sshKnownHostsFilePath",
        "sshPrivateKeyFilePath",
        "sslCACertificateFile",
        "sslCertificateFile",
        "sslCertificateKeyFile",
        "templatePath",
        "tokenFile",
        "trustStore",
        "userDataFile",
        "usernamePasswordFile",
    }
)
# Plugin and pod settings may have keys with these names that are not files.
_WITHOUT_FILE_FIELDS = ("deploymentEnvironment", "spinnaker")
# A secret reference, a config server, a URL or a placeholder: Spinnaker finds these itself.
_RESOLVED_LATER = re.compile(r"[A-Za-z]+:|\$\{|$")
_SECRET_KEY = re.compile(r"(?!\.)[-._a-zA-Z0-9]{1,200}")
# A keystore is longer than this, and a token or password is shorter.
_SHORTEST_BINARY = 128
_MONITOR_ROUTES = {
    "spinnaker-monitoring-local.yml": f"{MONITOR_DIRECTORY}/config/spinnaker-monitoring-local.yml",
    f"{MONITOR}/filters/default.yml": f"{MONITOR_DIRECTORY}/filters/default.yml",
}


def read_entries(entries: dict[str, str], findings: Findings) -> dict[str, str]:
    files = {}
    for key, value in entries.items():
        path = posixpath.normpath(key.replace("__", "/"))
        if path.startswith("/") or path == "." or ".." in key.replace("__", "/").split("/"):
            findings.fault(f"{FILES}.{key}", "leaves its directory: use a relative path without .., with __ for /")
        elif path in files:
            findings.fault(f"{FILES}.{key}", f"is a second entry for {path}: remove one")
        else:
            files[path] = _content(value)
    return files


def _content(value: str) -> str:
    """Decides whether a value is base64 or text. A word such as `password` is valid base64, but means itself."""
    packed = value.replace("\r", "").replace("\n", "")
    try:
        raw = base64.b64decode(packed, validate=True)
    except ValueError:
        return encoded(value)
    text = raw.decode(errors="replace")
    is_text = "\ufffd" not in text and "".join(text.split()).isprintable() and (text.isascii() or len(raw) >= 12)
    is_long_enough = len(raw) >= 6 or packed.endswith("=")
    is_binary = len(raw) >= _SHORTEST_BINARY and not re.fullmatch("[0-9a-fA-F]+", packed)
    return base64.b64encode(raw).decode() if (is_text and is_long_enough) or is_binary else encoded(value)


def file_fields(config: Obj) -> Iterator[tuple[str, Any, Any]]:
    """Each field of `config` that names a file, as `texts` gives it."""
    sections = {name: section for name, section in config.items() if name not in _WITHOUT_FILE_FIELDS}
    for path, holder, key in texts(sections, CONFIG):
        if key in _FILE_FIELDS or path.endswith(".groupMembership.file.path"):
            yield path, holder, key


def is_local_path(value: str) -> bool:
    return not _RESOLVED_LATER.match(value)


def check_fields(install: Install, findings: Findings) -> None:
    for path, holder, key in file_fields(_in_use(install.config)):
        value = holder[key]
        if is_local_path(value) and not (value.startswith("/") or _entry_named(value, install)):
            hint = suggestion(value, install.files) or ": add one, or use an encryptedFile reference"
            hint = ": move files up, beside config" if "files" in install.config else hint
            findings.fault(path, f"names no entry of {FILES}{hint}")


def absolute_paths(config: Obj) -> dict[str, str]:
    """By field, the paths that a volume of the user's has to provide."""
    return {
        path: holder[key]
        for path, holder, key in file_fields(_in_use(config))
        if holder[key].startswith("/") and not holder[key].startswith(f"{DEPENDENCIES_DIRECTORY}/")
    }


def _in_use(config: Obj) -> Obj:
    storage = config.get("persistentStorage", {})
    chosen = {name: storage[name] for name in STORES if name in storage and name == storage.get("persistentStoreType")}
    in_use: Obj = _without_disabled(config | {"persistentStorage": chosen})
    return in_use


def _without_disabled(value: Any, key: str = "") -> Any:
    if isinstance(value, list):
        return [_without_disabled(item) for item in value]
    if not isinstance(value, dict):
        return value
    # These three switches are derived from the sections within them, whatever they say.
    if value.get("enabled") is False and key not in ("authn", "metricStores", "pubsub"):
        return {}
    return {name: _without_disabled(item, name) for name, item in value.items()}


def _entry_named(value: str, install: Install) -> str | None:
    path = posixpath.normpath(value.replace("__", "/"))
    return path if path in install.files else None


def named_entries(install: Install) -> set[str]:
    """The entries of `files` that a file field names."""
    return {entry for _, holder, key in file_fields(install.config) if (entry := _entry_named(holder[key], install))}


def entry_field(path: str) -> str:
    return f"{FILES}.{path.replace('/', '__')}"


def point_fields_at_mounts(install: Install) -> dict[str, str]:
    """Rewrites each field that names an entry of `files`. Returns the content by mounted path."""
    mounted = {}
    for _, holder, key in file_fields(install.config):
        if entry := _entry_named(holder[key], install):
            holder[key] = f"{DEPENDENCIES_DIRECTORY}/{secret_key(entry.replace('/', '__'))}"
            mounted[holder[key]] = install.files[entry]
    return mounted


def is_yaml(name: str) -> bool:
    return name.endswith((".yml", ".yaml"))


def secret_key(name: str) -> str:
    return name if _SECRET_KEY.fullmatch(name) else f"{digest(name)[:8]}-{re.sub('[^-.a-zA-Z0-9]', '_', name)[-190:]}"


def profile_files(install: Install) -> Obj:
    """The user's profile files by name, from both `profiles` and `files`."""
    found: Obj = {
        path.removeprefix("profiles/"): content
        for path, content in install.files.items()
        if path.startswith("profiles/")
    }
    for key, profile in install.profiles.items():
        name = f"{key}-local.yml"
        if key == "deck":
            if script := dig(profile, "settings-local.js"):
                found["settings-local.js"] = encoded(script)
        elif name in found:
            # Spring layers the documents of one file, so both count, and the file's text stays as it was typed.
            found[name] = encoded(f"{as_spring_yaml(profile)}---\n{decoded(found[name])}")
        else:
            found[name] = profile
    return found


def is_routed(name: str, services: list[str]) -> bool:
    return any(route(name, service) for service in services)


def route(name: str, service: str) -> str | None:
    """Where a service's container sees a profile file, if it does."""
    base = SERVICES[service].base
    if service == MONITOR:
        return _MONITOR_ROUTES.get(name)
    if service == "deck":
        return f"{CONFIG_DIRECTORY}/{name}" if name in ("settings.js", "settings-local.js") else None
    if base in ("clouddriver", "rosco") and name.startswith(f"{base}/"):
        return f"/opt/{base}/config/{name.removeprefix(f'{base}/')}"
    matches = name in (f"{service}.yml", f"{base}-local.yml") or name.startswith((f"{service}-", "spinnaker"))
    return f"{CONFIG_DIRECTORY}/{name}" if matches and SERVICES[service].jvm and "/" not in name else None
