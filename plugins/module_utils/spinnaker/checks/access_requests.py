"""Finds each place in a resource that asks for login, authorization or a restriction, however it is spelled.

The search is generous on purpose: it also finds what is misplaced, and would otherwise be dropped in silence.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..spec import files, properties, schema
from ..spec.catalog import SERVICES
from ..spec.findings import CONFIG, PROFILES, SETTINGS
from ..spec.model import Install
from ..spec.properties import Properties, Property, flattened, is_false
from .service import Configured

_METHODS = r"oauth2?|saml2?|ldap|iap|x509|basic\.?form"
# All patterns match names in their relaxed form.
_SWITCH = re.compile(
    rf"(?:^|\.)({_METHODS}|authn|(?<=security\.)basic)\.enabled$|^(header)\.enabled$|^features\.(auth)$"
)
_CLIENT = re.compile(
    r"(?:^|\.)(oauth2)\.client\.(?:registration\..+\.)?client\.?id$|(saml2)\.relyingparty\.registration"
)
# A method's main setting, which asks for the method unless that is turned off.
_MAIN_SETTING = re.compile(r"^(?:security\.authn\.|google\.)?(saml|ldap|iap)\.(?:metadata\.?\w+|url|audience)$")
_AUTHORIZATION = re.compile(r"(?:^|\.)(?:authz|services\.fiat)\.enabled$|^fiat\.enabled$|^features\.fiat$")
_RESTRICTION = re.compile(
    rf"(?:^|\.)(?P<method>{_METHODS}|authn)\.(?:.*\.)??"
    r"(?P<rest>(?:user\.?info\.?requir|provider\.?requir|required|requirement|allowed|restrict).*)$"
)
# The patterns take quadratic time, and no real property has a longer name.
_LONGEST_NAME = 500
_ELSEWHERE = ("management.", "logging.", "spinnaker.extensibility.", "auth.", "security.authz.groupmembership.")
# In the profile of another service than Gate, only these can be meant for Gate.
_GATES_OWN = ("saml.", "ldap.", "x509.", "google.iap.", "security.", "services.fiat.")
_ALIASES = {"oauth": "oauth2", "saml2": "saml", "basic": "basicform", "basic.form": "basicform", "auth": "authn"}


class Request(NamedTuple):
    kind: Literal["login", "authorization", "restriction"]
    # The login method, or `authn` for any.
    method: str
    # The field, for messages.
    path: str
    # Of a restriction: its relaxed name, from the word that marks it as one.
    restriction: str = ""


def find(gate: Configured, install: Install) -> list[Request]:
    found = [request for path, each in _written(gate, install) if (request := _request(path, each, gate, install))]
    settings = install.settings.get("gate", {})
    if settings.get("basicAuthEnabled", bool(settings.get("password"))):
        field = "basicAuthEnabled" if "basicAuthEnabled" in settings else "password"
        found.append(Request("login", "basicform", f"{SETTINGS}.gate.{field}"))
    authz = install.at("security.authz", {})
    if "enabled" not in authz and authz.get("groupMembership", {}).get("service", "EXTERNAL").upper() != "EXTERNAL":
        found.append(Request("authorization", "authn", f"{CONFIG}.security.authz.groupMembership"))
    return list(dict.fromkeys(found))


def _request(path: str, each: Property, gate: Configured, install: Install) -> Request | None:
    key, value = each.key[:_LONGEST_NAME], gate.properties.resolve(each.value)
    if key.startswith(_ELSEWHERE) or value in ("", []) or is_false(value):
        return None
    if _AUTHORIZATION.search(key):
        return Request("authorization", "authn", path)
    restriction = _RESTRICTION.search(key)
    match = restriction or _SWITCH.search(key) or _CLIENT.search(key) or _MAIN_SETTING.search(key)
    if match is None:
        return None
    word = next(filter(None, match.groups()))
    if restriction and (inner := re.findall(rf"(?:^|\.)({_METHODS})(?=\.)", key)):
        word = inner[0]
    method = _ALIASES.get(word, word)
    if not key.endswith("enabled") and _is_turned_off(method, each, gate.properties, install):
        return None
    return Request("restriction", method, path, restriction["rest"]) if restriction else Request("login", method, path)


def _is_turned_off(method: str, each: Property, gate: Properties, install: Install) -> bool:
    """Settings that are kept beside `enabled: false` ask for nothing. In a profile, OAuth2 has no such switch."""
    if each.source == CONFIG:
        return install.at(f"security.authn.{method}.enabled") is False
    return method != "oauth2" and is_false(gate.get(f"{'google.iap' if method == 'iap' else method}.enabled"))


def _written(gate: Configured, install: Install) -> Iterator[tuple[str, Property]]:
    """Every property that the user wrote, whether Gate reads it or not, with its field."""
    sections = {
        name: section
        for name, section in install.config.items()
        if name in ("security", "features") or name not in schema.CONFIG
    }
    yield from ((f"{CONFIG}.{each.name}", each) for each in flattened(sections, CONFIG))
    for name, profile in install.profiles.items():
        # A file's text is sometimes pasted below a key that is the file's name.
        pasted = {key: text for key, text in profile.items() if files.is_yaml(key) and isinstance(text, str)}
        documents = [list(flattened(profile, name))]
        documents += [list(each) for key, text in pasted.items() for each in properties.in_text(key, text)]
        found = (each for document in documents for each in document if _may_be_for_gate(name, each))
        yield from ((f"{PROFILES}.{name}.{each.name}", each) for each in found)
    dependencies = files.named_entries(install)
    for path, content in install.files.items():
        name = posixpath.basename(path)
        is_for_spring = path == f"profiles/{name}" or name.startswith(("gate", "spinnaker"))
        if name.endswith(properties.EXTENSIONS) and is_for_spring and path not in dependencies:
            owner = re.split(r"[-.]", name)[0]
            for document in properties.in_file(name, content):
                found = (each for each in document if _may_be_for_gate(owner, each))
                yield from ((f"{files.entry_field(path)}: {each.name}", each) for each in found)
    for name, settings in install.settings.items():
        unknown = {key: value for key, value in settings.items() if key not in schema.SERVICE_SETTINGS}
        yield from ((f"{SETTINGS}.{name}.{each.name}", each) for each in flattened(unknown, name))
    for each in properties.in_container("gate", gate.workload.main):
        # Generated variables start with the service's name, and only carry a Secret's value.
        if not (each.is_variable and each.name.startswith("GATE_")):
            yield f"{SETTINGS}.gate.env: {each.name}", each


def _may_be_for_gate(owner: str, each: Property) -> bool:
    is_other_service = owner in SERVICES and owner not in ("gate", "deck")
    return not is_other_service or each.key.startswith(_GATES_OWN)
