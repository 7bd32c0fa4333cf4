"""Each login method that is on has the settings without which nobody can log in."""

from __future__ import annotations

import re

from ..generate.deck import is_told_of_login
from ..generate.login import SAML_REGISTRATION
from ..generate.oauth2 import BUILT_IN_PROVIDERS
from ..spec import listeners, login_methods
from ..spec.findings import CONFIG, PROFILES
from ..spec.login_methods import LEGACY_OAUTH2, PROVIDER, REGISTRATION
from ..spec.model import Install
from .service import Configured

_AUTHN = f"{CONFIG}.security.authn"
# Fields of `security.authn.oauth2`, with their legacy and their Spring properties.
_ENDPOINTS = (
    ("client.userAuthorizationUri", "client.user-authorization-uri", "authorization-uri"),
    ("client.accessTokenUri", "client.access-token-uri", "token-uri"),
    ("resource.userInfoUri", "resource.user-info-uri", "user-info-uri"),
)


def check(methods: list[str], gate: Configured, install: Install) -> None:
    for method in methods:
        if rule := {"oauth2": _oauth2, "saml": _saml, "ldap": _ldap, "x509": _x509}.get(method):
            rule(gate, install)
        elif method == "iap":
            gate.require("google.iap.audience", _field("iap", "audience", install))
        elif method == "basicform":
            gate.require("spring.security.user.password")
    has_api_port = listeners.port(gate.properties, "default.api-port") and listeners.main(gate.properties).tls
    if has_api_port and methods and "x509" not in methods:
        gate.findings.warn(
            f"{PROFILES}.gate.default.apiPort",
            f"opens a port on which {methods[0]} login is not asked for, so every trusted certificate gets in "
            f"anonymously: enable {_AUTHN}.x509, or remove the port",
        )
    if {"oauth2", "saml", "ldap", "basicform"} & set(methods) and not is_told_of_login(install):
        gate.findings.warn(
            f"{PROFILES}.gate",
            "turns login on, but Deck will not send users to it: set window.spinnakerSettings.authEnabled = true "
            f"in {PROFILES}.deck.settings-local.js",
        )


def _field(method: str, name: str, install: Install) -> str:
    """The field of `config`, if the method is configured there and not in a profile."""
    return f"{_AUTHN}.{method}.{name}" if install.at(f"security.authn.{method}.enabled") else ""


def _oauth2(gate: Configured, install: Install) -> None:
    _required_claims(gate, install)
    if install.release.oauth2 == "spring":
        for name in login_methods.registrations(gate.properties):
            _registration(name, gate, install)
    # Gate's image has the profiles googleOAuth, githubOAuth and azureOAuth, which set the endpoints.
    elif not any(profile.endswith("OAuth") for profile in gate.properties.profiles):
        has_token_check = any(
            gate.properties.has(f"{LEGACY_OAUTH2}.resource.{name}") for name in ("token-info-uri", "jwt", "jwk")
        )
        for field, name, _ in _ENDPOINTS[:2] if has_token_check else _ENDPOINTS:
            gate.require(f"{LEGACY_OAUTH2}.{name}", _field("oauth2", field, install))
        _warn_without_secret(f"{LEGACY_OAUTH2}.client.client-secret", gate, install)


def _required_claims(gate: Configured, install: Install) -> None:
    """Gate reads them as a map of strings, and compares each with the claim's value without converting either."""
    prefix = REGISTRATION if install.release.oauth2 == "spring" else LEGACY_OAUTH2
    for claim, each in gate.properties.under(f"{prefix}.user-info-requirements").items():
        in_config = each.source == "gate.yml" and _field("oauth2", f"userInfoRequirements.{claim}", install)
        path = in_config or f"{PROFILES}.gate.{each.name}"
        if login_methods.loses_characters(login_methods.claim_in(each.name)):
            gate.findings.fault(path, f"would lose characters of the claim's name: write [{claim}] in {each.source}")
        elif isinstance(each.value, list) and each.value:
            gate.findings.fault(path, "is a list, which no user can match: give one value, or a pattern such as /a|b/")
        elif isinstance(each.value, int | float):
            text = str(each.value).lower()
            gate.findings.warn(path, f'matches only the text "{text}": write /{text}/ to match a JSON value as well')


def _registration(name: str, gate: Configured, install: Install) -> None:
    properties, client = gate.properties, f"{REGISTRATION}.{name}"
    provider_name = str(properties.get(f"{client}.provider") or name).lower()
    provider = f"{PROVIDER}.{provider_name}"
    gate.require(f"{client}.client-id", _field("oauth2", "client.clientId", install))
    if properties.get(f"{client}.client-authentication-method") != "none":
        _warn_without_secret(f"{client}.client-secret", gate, install)
    is_login = properties.get(f"{client}.authorization-grant-type") in (None, "authorization_code")
    if not is_login or provider_name in (*BUILT_IN_PROVIDERS, "facebook") or properties.has(f"{provider}.issuer-uri"):
        return
    is_openid = bool(re.search(r"\bopenid\b", str(properties.get(f"{client}.scope"))))
    needs_user_info = install.release.openid_needs_user_info or not is_openid
    for field, _, key in _ENDPOINTS if needs_user_info else _ENDPOINTS[:2]:
        gate.require(f"{provider}.{key}", _field("oauth2", field, install))
    if provider_name != "okta":
        gate.require(f"{client}.authorization-grant-type")
        gate.require(f"{client}.redirect-uri")
        if properties.has(f"{provider}.user-info-uri"):
            gate.require(f"{provider}.user-name-attribute")
    if is_openid and not properties.has(f"{provider}.jwk-set-uri"):
        in_config = "issuerUri or jwkSetUri in security.authn.oauth2, or " if _field("oauth2", "", install) else ""
        gate.findings.warn(
            _field("oauth2", "client.scope", install) or f"{PROFILES}.gate",
            f"has the scope openid, so every login fails without the provider's keys: set {in_config}"
            f"{provider}.jwk-set-uri or .issuer-uri in profiles.gate",
        )


def _warn_without_secret(name: str, gate: Configured, install: Install) -> None:
    if not gate.properties.has(name):
        path = _field("oauth2", "client.clientSecret", install) or f"{PROFILES}.gate.{name}"
        gate.findings.warn(path, "is missing, so login works only if the provider treats Gate as a public client")


def _saml(gate: Configured, install: Install) -> None:
    properties, form = gate.properties, install.release.saml
    metadata = _field("saml", "metadataRemote", install)
    if form == "spring":
        # A registration may give the provider's addresses one by one, in place of its metadata.
        if not any("assertingparty" in name.lower() for name in properties.under(SAML_REGISTRATION)):
            gate.require(f"{SAML_REGISTRATION}.SSO.assertingparty.metadata-uri", metadata, "so is metadataLocal")
        return
    gate.require("saml.metadata-url", metadata, metadata and "so is metadataLocal")
    if form == "legacy":
        gate.require("saml.issuer-id", _field("saml", "issuerId", install))
        if field := _field("saml", "serviceAddress", install):
            gate.require("saml.redirect-hostname", field)
    elif properties.is_on("saml.sign-requests"):
        gate.require("saml.signing-credentials", _field("saml", "signingCredentials", install), "signRequests is true")


def _ldap(gate: Configured, install: Install) -> None:
    gate.require("ldap.url", _field("ldap", "url", install))
    if not any(gate.properties.has(f"ldap.{name}") for name in ("user-dn-pattern", "user-search-filter")):
        path = _field("ldap", "userDnPattern", install) or f"{PROFILES}.gate.ldap.userDnPattern"
        gate.findings.warn(path, "is missing, and so is userSearchFilter: set one, or Gate cannot find any user")


def _x509(gate: Configured, install: Install) -> None:
    properties = gate.properties
    asks_for_one = str(properties.get("server.ssl.client-auth")).lower() in ("need", "want")
    has_own_port = properties.has("default.api-port") and properties.get("default.api-port") not in (-1, "-1", 0, "0")
    others = [name for name in login_methods.enabled(properties, install.release) if name != "x509"]
    path = _field("x509", "enabled", install) or f"{PROFILES}.gate.x509.enabled"
    if not (listeners.main(properties).tls and (asks_for_one or has_own_port)):
        (gate.findings.warn if others else gate.findings.fault)(
            path,
            "is true, but Gate never asks for a client certificate: in security.apiSecurity.ssl, set enabled, and "
            "set clientAuth to WANT or NEED",
        )
    elif others and not has_own_port:
        gate.findings.warn(
            path,
            f"is true, but {others[0]} login takes every request on Gate's port, so no certificate logs anyone in: "
            f"set default.apiPort, such as 8085, in {PROFILES}.gate, and send certificates to that port",
        )
