"""From `security.authn.oauth2` to Gate's properties, in the form that the release reads."""

from __future__ import annotations

import re

from ...kube.objects import Obj, compact, dig
from ..spec import login_methods
from ..spec.documents import merged, nested, picked
from ..spec.model import Install
from ..spec.properties import Properties
from ..spec.user_properties import user_properties


def _preset(token: str, authorize: str, user_info: str, scope: str, mapping: Obj, **client: str) -> Obj:
    return {
        "client": {"accessTokenUri": token, "userAuthorizationUri": authorize, "scope": scope, **client},
        "resource": {"userInfoUri": user_info},
        "userInfoMapping": mapping,
    }


_AZURE = "https://login.microsoftonline.com/${azureTenantId}"
_ORACLE = "https://idcs-${idcsTenantId}.identity.oraclecloud.com/oauth2/v1"
PRESETS = {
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
        f"{_AZURE}/oauth2/v2.0/token",
        f"{_AZURE}/oauth2/v2.0/authorize",
        "https://graph.microsoft.com/oidc/userinfo",
        "openid profile email",
        {"email": "email", "firstName": "given_name", "lastName": "family_name", "username": "email"},
    )
    | {"jwkSetUri": f"{_AZURE}/discovery/v2.0/keys"},
    "ORACLE": _preset(
        f"{_ORACLE}/token",
        f"{_ORACLE}/authorize",
        f"{_ORACLE}/userinfo",
        "openid urn:opc:idm:__myscopes__",
        {"email": "", "firstName": "given_name", "lastName": "family_name", "username": "preferred_username"},
    ),
}
# Halyard's preset. Microsoft has retired graph.windows.net, so it works only with a userInfoUri of the user's own.
_HALYARD_AZURE = _preset(
    f"{_AZURE}/oauth2/token",
    f"{_AZURE}/oauth2/authorize?resource=https://graph.windows.net",
    "https://graph.windows.net/me?api-version=1.6",
    "profile",
    {"email": "userPrincipalName", "firstName": "givenName", "lastName": "surname"},
    clientAuthenticationScheme="query",
)
# Spring knows the endpoints, grant type and redirect URI of these.
BUILT_IN_PROVIDERS = ("github", "google")


def properties(given: Obj, install: Install) -> Obj:
    gate = user_properties("gate", install)
    oauth2 = _with_preset(given, gate)
    if install.release.oauth2 == "legacy":
        return nested(login_methods.LEGACY_OAUTH2, oauth2)
    name = oauth2.get("provider", "OTHER").lower()
    own = login_methods.clients(gate)
    # A registration without a client ID would stop Gate, so `config` adds to the one that the profile has.
    return in_spring_form(oauth2, own[0] if own and name not in own and not dig(oauth2, "client", "clientId") else name)


def _with_preset(given: Obj, gate: Properties) -> Obj:
    if given.get("provider") != "AZURE":
        return merged(PRESETS.get(given.get("provider", ""), {}), given)
    user_info = (
        gate.get(f"{login_methods.PROVIDER}.azure.user-info-uri")
        or gate.get(f"{login_methods.LEGACY_OAUTH2}.resource.user-info-uri")
        or dig(given, "resource", "userInfoUri")
    )
    if user_info and "//graph.windows.net" not in str(user_info):
        return merged(_HALYARD_AZURE, given)
    # Halyard copied its preset into the configuration, so these values are not the user's choice.
    chosen = {
        section: {key: value for key, value in given[section].items() if value != retired.get(key)}
        for section, retired in _HALYARD_AZURE.items()
        if section in given
    }
    return merged(PRESETS["AZURE"], given | chosen)


def in_spring_form(oauth2: Obj, name: str) -> Obj:
    """`oauth2` has the layout of `security.oauth2`, and `name` is the registration's."""
    client, mapping = oauth2.get("client", {}), oauth2.get("userInfoMapping")
    callback = f"/login/oauth2/code/{name}"
    registration = {
        "client-id": client.get("clientId"),
        "client-secret": client.get("clientSecret"),
        "scope": ",".join(client.get("scope", "").replace(",", " ").split()) or None,
        # Spring ignores this key. It stays because removing it would restart Gate.
        "clientAuthenticationScheme": client.get("clientAuthenticationScheme"),
        "client-authentication-method": client.get("clientAuthenticationMethod"),
        # Gate no longer takes the provider's answer at /login.
        "redirect-uri": re.sub("/login/?$", callback, client.get("preEstablishedRedirectUri", "")) or None,
        "provider-requirements": picked(oauth2.get("providerRequirements", {}), "organization") or None,
    }
    provider = {
        "token-uri": client.get("accessTokenUri"),
        "authorization-uri": client.get("userAuthorizationUri"),
        "user-info-uri": dig(oauth2, "resource", "userInfoUri"),
        "issuer-uri": oauth2.get("issuerUri"),
        "jwk-set-uri": oauth2.get("jwkSetUri"),
    }
    if name not in BUILT_IN_PROVIDERS:
        registration["authorization-grant-type"] = "authorization_code"
        registration["redirect-uri"] = registration["redirect-uri"] or "{baseUrl}" + callback
        provider["user-name-attribute"] = dig(mapping, "username") or dig(mapping, "email") or "email"
    registrations = {name: compact(registration)} | picked(oauth2, "userInfoMapping userInfoRequirements")
    return merged(
        nested(login_methods.REGISTRATION, registrations), nested(login_methods.PROVIDER, {name: compact(provider)})
    )
