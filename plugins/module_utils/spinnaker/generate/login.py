"""From `security.authn` to Gate's properties."""

from __future__ import annotations

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from ...kube.objects import Obj, compact, dig
from ..spec.catalog import is_on
from ..spec.documents import merged, nested, picked
from ..spec.model import Install
from ..spec.references import engine_of
from ..spec.versions import is_at_least

OAUTH2_BY_SPRING_SINCE = (2025, 2, 0)
SAML_BY_SPRING_SINCE = (2026, 3, 0)


def _preset(token: str, authorize: str, user_info: str, scope: str, mapping: Obj, **client: str) -> Obj:
    return {
        "client": {"accessTokenUri": token, "userAuthorizationUri": authorize, "scope": scope, **client},
        "resource": {"userInfoUri": user_info},
        "userInfoMapping": mapping,
    }


_AZURE = "https://login.microsoftonline.com/${azureTenantId}/oauth2"
_ORACLE = "https://idcs-${idcsTenantId}.identity.oraclecloud.com/oauth2/v1"
_PRESETS = {
    "GOOGLE": _preset(
        "https://www.googleapis.com/oauth2/v4/token",
        "https://accounts.google.com/o/oauth2/v2/auth",
        "https://www.googleapis.com/oauth2/v3/userinfo",
        "profile email",
        {"email": "email", "firstName": "given_name", "lastName": "family_name"},
    ),
    "GITHUB": _preset(
        "https://github.com/login/oauth/access_token",
        "https://github.com/login/oauth/authorize",
        "https://api.github.com/user",
        "user:email",
        {"email": "email", "firstName": "", "lastName": "name", "username": "login"},
    ),
    "AZURE": _preset(
        f"{_AZURE}/token",
        f"{_AZURE}/authorize?resource=https://graph.windows.net",
        "https://graph.windows.net/me?api-version=1.6",
        "profile",
        {"email": "userPrincipalName", "firstName": "givenName", "lastName": "surname"},
        clientAuthenticationScheme="query",
    ),
    "ORACLE": _preset(
        f"{_ORACLE}/token",
        f"{_ORACLE}/authorize",
        f"{_ORACLE}/userinfo",
        "openid urn:opc:idm:__myscopes__",
        {"email": "", "firstName": "given_name", "lastName": "family_name", "username": "preferred_username"},
    ),
}


def _oauth2(given: Obj, version: str) -> Obj:
    oauth2 = merged(_PRESETS.get(given.get("provider", ""), {}), given)
    if not is_at_least(version, OAUTH2_BY_SPRING_SINCE):
        return nested("security.oauth2", oauth2)

    name, client, mapping = (
        oauth2.get("provider", "OTHER").lower(),
        oauth2.get("client", {}),
        oauth2.get("userInfoMapping"),
    )
    callback = f"/login/oauth2/code/{name}"
    registration = {
        "client-id": client.get("clientId"),
        "client-secret": client.get("clientSecret"),
        "scope": ",".join(client.get("scope", "").replace(",", " ").split()) or None,
        "clientAuthenticationScheme": client.get("clientAuthenticationScheme"),
        # Gate no longer takes the provider's answer at /login.
        "redirect-uri": re.sub("/login/?$", callback, client.get("preEstablishedRedirectUri", "")) or None,
    }
    provider = {
        "token-uri": client.get("accessTokenUri"),
        "authorization-uri": client.get("userAuthorizationUri"),
        "user-info-uri": dig(oauth2, "resource", "userInfoUri"),
    }
    if name not in ("github", "google"):
        # Spring has these built in for two providers, and for any other does not work without them.
        registration["authorization-grant-type"] = "authorization_code"
        registration["redirect-uri"] = registration["redirect-uri"] or "{baseUrl}" + callback
        provider["user-name-attribute"] = dig(mapping, "username") or dig(mapping, "email") or "email"
    registrations = {name: compact(registration)} | picked(oauth2, "userInfoMapping userInfoRequirements")
    return nested(
        "spring.security.oauth2.client", {"registration": registrations, "provider": {name: compact(provider)}}
    )


def _resource(location: str | None) -> str | None:
    is_path = location and (location.startswith("/") or engine_of(location) == "k8s")
    return f"file:{location}" if is_path else location


def _saml(saml: Obj, version: str) -> Obj:
    metadata = saml.get("metadataRemote") or _resource(saml.get("metadataLocal"))
    if is_at_least(version, SAML_BY_SPRING_SINCE):
        party = merged(
            nested("entity-id", saml.get("issuerId")),
            nested("assertingparty.metadata-uri", metadata),
            # The address that identity providers already know. Spring's default is another.
            nested("acs.location", f"{saml['serviceAddress'].rstrip('/')}/saml/SSO"),
        )
        kept = {"saml": picked(saml, "enabled userAttributeMapping")}
        return kept | nested("spring.security.saml2.relyingparty.registration.SSO", party)
    address = urlsplit(saml["serviceAddress"])
    derived = {
        "metadataUrl": metadata,
        "keyStore": _resource(saml.get("keyStore")),
        "redirectProtocol": address.scheme,
        "redirectHostname": address.netloc,
        "redirectBasePath": address.path or None,
    }
    copied = picked(saml, "enabled issuerId keyStorePassword keyStoreAliasName signatureDigest userAttributeMapping")
    return {"saml": copied | compact(derived)}


def _copied(target: str, names: str) -> Callable[[Obj, str], Obj]:
    return lambda section, _version: nested(target, picked(section, f"enabled {names}"))


# Gate takes the first of these that is enabled. Client certificates work beside any of them.
_EXCLUSIVE: dict[str, Callable[[Obj, str], Obj]] = {
    "oauth2": _oauth2,
    "saml": _saml,
    "ldap": _copied("ldap", "url userDnPattern userSearchBase userSearchFilter managerDn managerPassword"),
    "iap": _copied("google.iap", "audience jwtHeader issuerId iapVerifyKeyUrl"),
}
_METHODS = _EXCLUSIVE | {"x509": _copied("x509", "roleOid subjectPrincipalRegex")}


def methods_in_use(install: Install) -> list[str]:
    enabled = [name for name in _METHODS if is_on(install.config, f"security.authn.{name}")]
    return [name for position, name in enumerate(enabled) if position == 0 or name not in _EXCLUSIVE]


def properties(install: Install) -> Obj:
    authn = install.at("security.authn")
    return merged(*(_METHODS[name](authn[name], install.version) for name in methods_in_use(install)))
