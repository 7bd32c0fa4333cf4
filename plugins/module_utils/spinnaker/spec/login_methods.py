"""Which login methods a Gate with given properties turns on. With none, it lets everyone in."""

from __future__ import annotations

import re

from .properties import Properties
from .releases import Release

LEGACY_OAUTH2 = "security.oauth2"
LEGACY_CLIENT_ID = f"{LEGACY_OAUTH2}.client.clientId"
REGISTRATION = "spring.security.oauth2.client.registration"
PROVIDER = "spring.security.oauth2.client.provider"
SWITCHES = {
    "saml": "saml.enabled",
    "ldap": "ldap.enabled",
    "iap": "google.iap.enabled",
    "x509": "x509.enabled",
    "basicform": "security.basicform.enabled",
    "header": "header.enabled",
}
# Gate keeps these two beside the registrations.
_NOT_A_REGISTRATION = re.compile(r"(?i)user[-_.]?info[-_.]?(mapping|requirements)")
_REQUIRED_CLAIM = re.compile(r"(?i)oauth2\.(?:client\.registration\.)?user[-_]?info[-_]?requirements\.([^\[].*)")
_SPRING_CLIENT_ID = re.compile(rf"{re.escape(REGISTRATION)}\..*\.client-id")


def enabled(gate: Properties, release: Release) -> list[str]:
    switched = [name for name, switch in SWITCHES.items() if gate.is_on(switch)]
    known = [name for name in switched if name != "header" or release.has_header_login]
    return ["oauth2", *known] if has_oauth2(gate, release) else known


def is_configured(gate: Properties, release: Release) -> bool:
    """As `enabled`, for properties whose OAuth2 client may not have been translated yet."""
    return bool(enabled(gate, release) or clients(gate) or has_legacy_client(gate))


def asks_for_proof(gate: Properties, release: Release) -> bool:
    """As `is_configured`, but not for header login, which takes the caller's word for who it is."""
    return bool(set(enabled(gate, release)) - {"header"} or clients(gate) or has_legacy_client(gate))


def claim_in(name: str) -> str:
    """The claim that a property of userInfoRequirements names, unless it is in brackets. Empty for other properties."""
    match = _REQUIRED_CLAIM.search(name)
    return match[1] if match else ""


def loses_characters(key: str) -> bool:
    """Whether Spring changes a map key that is not in brackets."""
    return bool(key) and not re.fullmatch(r"[\w-]+(\.[\w-]+)*", key, re.ASCII)


def has_oauth2(gate: Properties, release: Release) -> bool:
    """Gate looks for the client ID in one exact spelling, although Spring reads its value in any."""
    if release.oauth2 == "spring":
        return any(_SPRING_CLIENT_ID.fullmatch(each.name) and gate.has(each.name) for each in gate.all)
    spellings = (LEGACY_CLIENT_ID, LEGACY_CLIENT_ID.upper().replace(".", "_"))
    return gate.has(LEGACY_CLIENT_ID) and any(each.name in spellings for each in gate.all)


def registrations(gate: Properties) -> list[str]:
    """The names of the OAuth2 clients in Spring's own properties."""
    names = (rest.partition(".")[0] for rest in gate.under(REGISTRATION) if not _NOT_A_REGISTRATION.match(rest))
    return list(dict.fromkeys(names))


def clients(gate: Properties) -> list[str]:
    """The registrations that have a client ID."""
    return [name for name in registrations(gate) if gate.has(f"{REGISTRATION}.{name}.client-id")]


def has_legacy_client(gate: Properties) -> bool:
    return gate.has(f"{LEGACY_OAUTH2}.client.client-id")
