"""From `security.authn` to Gate's properties."""

from __future__ import annotations

from collections.abc import Callable
from urllib.parse import urlsplit

from ...kube.objects import Obj, compact
from ..spec.catalog import is_on
from ..spec.documents import merged, nested, picked
from ..spec.model import Install
from ..spec.references import engine_of
from ..spec.user_properties import user_properties
from . import oauth2

SAML_REGISTRATION = "spring.security.saml2.relyingparty.registration"


def _resource(location: str | None) -> str | None:
    is_path = location and (location.startswith("/") or engine_of(location) == "k8s")
    return f"file:{location}" if is_path else location


def _saml(saml: Obj, install: Install) -> Obj:
    metadata = saml.get("metadataRemote") or _resource(saml.get("metadataLocal"))
    public_url = saml.get("serviceAddress", "")
    if install.release.saml == "spring":
        credentials = [
            {f"{part}-location": _resource(each.get(field)) for part, field in _CREDENTIAL_FIELDS.items()}
            for each in saml.get("signingCredentials", [])
        ]
        party = merged(
            nested("entity-id", saml.get("issuerId")),
            nested("assertingparty.metadata-uri", metadata),
            nested("assertingparty.singlesignon.sign-request", saml.get("signRequests")),
            nested("signing.credentials", credentials or None),
            # The address that identity providers already know. Spring's default is another.
            nested("acs.location", f"{public_url.rstrip('/') or '{baseUrl}'}/saml/SSO"),
        )
        kept = {"saml": picked(saml, "enabled requiredRoles userAttributeMapping")}
        return kept | nested(f"{SAML_REGISTRATION}.SSO", party)
    address = urlsplit(public_url)
    derived = {
        "metadataUrl": metadata,
        "keyStore": _resource(saml.get("keyStore")),
        "redirectProtocol": address.scheme or None,
        "redirectHostname": address.netloc or None,
        "redirectBasePath": address.path or None,
    }
    copied = picked(saml, "enabled issuerId keyStorePassword keyStoreAliasName signatureDigest userAttributeMapping")
    optional = _unless_in_profile("saml", picked(saml, "requiredRoles signRequests signingCredentials"), install)
    return {"saml": copied | optional | compact(derived)}


_CREDENTIAL_FIELDS = {"private-key": "privateKeyLocation", "certificate": "certificateLocation"}


def _unless_in_profile(target: str, settings: Obj, install: Install) -> Obj:
    """Where a profile sets the property too, it wins anyway, and adding ours would only restart Gate."""
    return {
        key: value for key, value in settings.items() if not user_properties("gate", install).has(f"{target}.{key}")
    }


def _copied(target: str, names: str, optional: str = "") -> Callable[[Obj, Install], Obj]:
    return lambda section, install: nested(
        target, picked(section, f"enabled {names}") | _unless_in_profile(target, picked(section, optional), install)
    )


# Gate gets the first of these that is enabled. Client certificates work beside any of them, on a port of their own.
_EXCLUSIVE: dict[str, Callable[[Obj, Install], Obj]] = {
    "oauth2": oauth2.properties,
    "saml": _saml,
    "ldap": _copied(
        "ldap", "url userDnPattern userSearchBase userSearchFilter managerDn managerPassword", "groupSearchBase"
    ),
    "iap": _copied("google.iap", "audience jwtHeader issuerId iapVerifyKeyUrl"),
}
_METHODS = _EXCLUSIVE | {"x509": _copied("x509", "roleOid subjectPrincipalRegex", "requiredRoles")}


def methods_in_use(install: Install) -> list[str]:
    enabled = [name for name in _METHODS if is_on(install.config, f"security.authn.{name}")]
    return [name for position, name in enumerate(enabled) if position == 0 or name not in _EXCLUSIVE]


def properties(install: Install) -> Obj:
    authn = install.at("security.authn")
    return merged(*(_METHODS[name](authn[name], install) for name in methods_in_use(install)))
