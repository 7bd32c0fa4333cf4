"""Translates OAuth2 properties that the release would not read, and without which Gate would let everyone in."""

from __future__ import annotations

from ...kube.objects import Obj, dig
from ..generate import oauth2
from ..spec import login_methods
from ..spec.documents import merged, nested
from ..spec.findings import PROFILES, Findings
from ..spec.login_methods import LEGACY_CLIENT_ID, LEGACY_OAUTH2, REGISTRATION
from ..spec.model import Install, Workload
from ..spec.properties import Properties, Property, flattened, relaxed
from . import final_properties

# Each legacy property that can be translated, and its place in the layout of `security.authn.oauth2`.
_FIELDS = {
    "client.client-id": "client.clientId",
    "client.client-secret": "client.clientSecret",
    "client.scope": "client.scope",
    "client.access-token-uri": "client.accessTokenUri",
    "client.user-authorization-uri": "client.userAuthorizationUri",
    "client.pre-established-redirect-uri": "client.preEstablishedRedirectUri",
    "resource.user-info-uri": "resource.userInfoUri",
    "resource.jwk.key-set-uri": "jwkSetUri",
    "provider-requirements.organization": "providerRequirements.organization",
}
_MAPS = {"user-info-mapping": "userInfoMapping", "user-info-requirements": "userInfoRequirements"}
# These need no counterpart, or Gate still reads them under the old name.
_HARMLESS = ("enabled", "provider", "client.use-current-uri", "provider-requirements.type")
_STILL_READ = "external-auth-token-filter"
_SCHEME = "client.client-authentication-scheme"
_ESSENTIAL = ("clientsecret", "userinforequirements", "providerrequirements")


def translate(workload: Workload, install: Install, findings: Findings) -> None:
    if workload.name != "gate":
        return
    gate = final_properties.of(workload)
    if install.release.oauth2 == "spring":
        added = merged(_exact_client_ids(gate, install), _from_legacy(gate, install, findings))
    elif login_methods.has_legacy_client(gate) and not login_methods.has_oauth2(gate, install.release):
        added = nested(LEGACY_CLIENT_ID, _value(gate.find(f"{LEGACY_OAUTH2}.client.client-id")))
    else:
        return
    if added:
        final_properties.add(workload, added)


def _value(found: Property | None) -> object:
    return found and found.reference


def _exact_client_ids(gate: Properties, install: Install) -> Obj:
    if login_methods.has_oauth2(gate, install.release):
        return {}
    names = (f"{REGISTRATION}.{name}.client-id" for name in login_methods.clients(gate))
    return merged(*(nested(name, _value(gate.find(name))) for name in names))


def _from_legacy(gate: Properties, install: Install, findings: Findings) -> Obj:
    legacy, untranslated = _read_legacy(gate)
    if not (legacy or untranslated):
        return {}
    path, clients = f"{PROFILES}.gate.{LEGACY_OAUTH2}", login_methods.clients(gate)
    if clients:
        # Login works already. Only what is missing from it, and would weaken it, is carried over.
        translated = list(flattened(oauth2.in_spring_form(legacy, clients[0]), ""))
        missing = [each for each in translated if any(word in each.key for word in _ESSENTIAL)]
        findings.warn(
            path,
            f"is not read by Gate {install.version}, and only its restrictions and client secret are translated: "
            f"move the rest to {REGISTRATION}.{clients[0]}",
        )
        return merged(*(nested(each.name, each.value) for each in missing if not gate.has(each.name)))
    if not dig(legacy, "client", "clientId"):
        return {}  # The login checks refuse what this leaves open.
    for name in untranslated:
        findings.fault(f"{path}.{name}", f"cannot be translated for Gate {install.version}: remove it")
    name = _registration_name(legacy, gate)
    findings.warn(
        path,
        f"is not read by Gate {install.version}, so it is translated to {REGISTRATION}.{name}: "
        f"allow the redirect URI <Gate's URL>/login/oauth2/code/{name} at your provider",
    )
    if name.upper() in oauth2.PRESETS and f"{name}OAuth" in gate.profiles:
        legacy = merged(oauth2.PRESETS[name.upper()], legacy)
    translated_form = oauth2.in_spring_form(legacy, name)
    if name in login_methods.registrations(gate):
        _drop_defaults(translated_form, legacy, name)
    return translated_form


def _drop_defaults(translated: Obj, legacy: Obj, name: str) -> None:
    """The registration from `config` has its own values for what the legacy block does not set."""
    client = dig(translated, "spring", "security", "oauth2", "client")
    if not dig(legacy, "client", "preEstablishedRedirectUri"):
        client["registration"][name].pop("redirect-uri", None)
    if not any(dig(legacy, "userInfoMapping", key) for key in ("username", "email")):
        client["provider"][name].pop("user-name-attribute", None)


def _read_legacy(gate: Properties) -> tuple[Obj, list[str]]:
    """The block in the layout of `security.authn.oauth2`, and the names of its properties that have no place there."""
    layers, used = [], [gate.find(f"{LEGACY_OAUTH2}.{name}") for name in (*_HARMLESS, _SCHEME)]
    for name, field in _FIELDS.items():
        used.append(found := gate.find(f"{LEGACY_OAUTH2}.{name}"))
        value = _value(found)
        if value not in (None, ""):
            layers.append(nested(field, " ".join(map(str, value)) if isinstance(value, list) else str(value)))
    for name, field in _MAPS.items():
        entries = gate.under(f"{LEGACY_OAUTH2}.{name}")
        used += entries.values()
        for key, entry in entries.items():
            # Spring keeps a key's special characters, such as those of a URL, only within brackets.
            needs_brackets = entry.name.endswith("]") or login_methods.loses_characters(key)
            layers.append({field: {f"[{key}]" if needs_brackets else key: _value(entry)}})
    if str(gate.get(f"{LEGACY_OAUTH2}.{_SCHEME}")).lower() in ("form", "query"):
        layers.append(nested("client.clientAuthenticationMethod", "client_secret_post"))
    rest = gate.under(LEGACY_OAUTH2).items()
    return merged(*layers), [
        name for name, found in rest if found not in used and not relaxed(name).startswith(relaxed(_STILL_READ))
    ]


def _registration_name(legacy: Obj, gate: Properties) -> str:
    if from_config := login_methods.registrations(gate):
        return from_config[0]
    # Gate limits login to an organization only for the registration named github.
    if "providerRequirements" in legacy and str(gate.get(f"{LEGACY_OAUTH2}.provider-requirements.type")) == "github":
        return "github"
    named = [str(gate.get(f"{LEGACY_OAUTH2}.provider")), *(each.removesuffix("OAuth") for each in gate.profiles)]
    return next((name.lower() for name in named if name.upper() in oauth2.PRESETS), "other")
