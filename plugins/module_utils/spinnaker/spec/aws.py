"""Static AWS keys. The SDK takes them from a credentials file or from variables, not from Spring's properties."""

from __future__ import annotations

from typing import Any

from ...kube.objects import Obj, dig
from .documents import spring_value
from .model import Install
from .references import engine_of

CREDENTIALS_FILES = ("/root/.aws/credentials", "/home/spinnaker/.aws/credentials")


def sections_with_keys(base: str, install: Install) -> list[Obj]:
    sections = []
    if base == "clouddriver" and install.at("providers.aws.enabled"):
        sections = [install.at("providers.aws")]
    elif base == "front50" and install.at("persistentStorage.persistentStoreType") == "s3":
        sections = [install.at("persistentStorage.s3", {})]
    elif base == "kayenta":
        integrations = install.at("canary.serviceIntegrations", [])
        sections = [
            account
            for integration in integrations
            if integration.get("name") == "aws" and integration.get("s3Enabled")
            for account in integration.get("accounts", [])
        ]
    return [section for section in sections if section.get("secretAccessKey")]


def section_in_use(base: str, install: Install) -> Obj:
    """The section whose accessKeyId and secretAccessKey are a service's default identity. Empty if there is none."""
    return next(iter(sections_with_keys(base, install)), {})


def credentials_file(base: str, install: Install) -> str | None:
    """Kayenta asks for an account's profileName, and everything else for the profile `default`."""
    sections = sections_with_keys(base, install)
    profiles = {"default": sections[0]} if sections else {}
    if base == "kayenta":
        profiles |= {str(each["profileName"]): each for each in reversed(sections) if each.get("profileName")}
    entries = [
        f"[{name}]\naws_access_key_id = {keys['accessKeyId']}\naws_secret_access_key = {keys['secretAccessKey']}\n"
        for name, keys in profiles.items()
        if keys.get("accessKeyId") and not is_referenced(keys)
    ]
    return "".join(entries) or None


def is_referenced(section: Obj) -> bool:
    return any(engine_of(section.get(key)) for key in ("accessKeyId", "secretAccessKey"))


def canary_account(account: Obj) -> Obj:
    """With a profileName Kayenta ignores variables, so keys from a Secret have to reach it as properties."""
    if not (account.get("profileName") and is_referenced(account)) or "explicitCredentials" in account:
        return account
    keys = {"accessKey": account.get("accessKeyId"), "secretKey": account.get("secretAccessKey")}
    return account | {"explicitCredentials": keys}


def referenced_pair(service: str, base: str, install: Install) -> tuple[str, Any, str] | None:
    """The key ID's field, its value and the secret key, if that is a reference to a Kubernetes Secret."""

    def setting(path: str) -> Any:
        return install.profile_value(service, path) or install.at(path)

    section = {"clouddriver": "providers.aws", "front50": "persistentStorage.s3"}.get(base)
    if section:
        pairs = [(f"{section}.accessKeyId", setting(f"{section}.accessKeyId"), setting(f"{section}.secretAccessKey"))]
    else:
        account = section_in_use(base, install)
        field = "canary.serviceIntegrations[aws].accounts[].accessKeyId"
        pairs = [(field, dig(account, "accessKeyId"), dig(account, "secretAccessKey"))]
    if base == "clouddriver" and isinstance(accounts := setting("artifacts.s3.accounts"), list):
        pairs += [
            (
                f"artifacts.s3.accounts[{index}].awsAccessKeyId",
                spring_value(account, "awsAccessKeyId"),
                spring_value(account, "awsSecretAccessKey"),
            )
            for index, account in enumerate(accounts)
        ]
    return next((pair for pair in reversed(pairs) if engine_of(pair[2]) == "k8s"), None)
