"""What a Checks resource asks for."""

from __future__ import annotations

import base64
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from ..kube.errors import Missing, Terminal, Waiting
from ..kube.objects import Obj, Ref, dig
from . import fields
from .maintenance import window
from .maintenance.window import Window
from .sync import RECIPIENTS

# The annotation that pauses a check until an RFC 3339 time, and the name of the maintenance window that it makes.
PAUSED_UNTIL = "watchbill.dev/paused-until"
PAUSE = "watchbill pause"
_TYPES = (*fields.TYPES, fields.TRANSACTION)
# People set these in Pingdom, so they are left alone until the spec names them, and reset when it stops.
OPTIONAL = ("custom_message", "ipv6", "paused", "ssl_down_days_before", "verify_certificate")
# Pingdom's own default is true, but existing manifests rely on false.
_OMITTED = {"notifywhenbackup": False}
_ZERO_IS_OMITTED = ("port", "responsetime_threshold", "sendnotificationwhendown", "url")


class Objects(Protocol):
    """Where Secrets and Ingresses are read from: a run's reader, or a map."""

    def get(self, ref: Ref, /) -> Obj | None: ...


@dataclass
class Wanted:
    type: str
    settings: Obj
    # Contacts and teams, by name.
    names: dict[str, list[str]]
    # The optional settings that the spec names.
    optional: list[str]
    # The description of each is the name of its entry.
    maintenance: list[Window] = field(default_factory=list)


def render(spec: Obj, namespace: str, named_before: list[str], reader: Objects) -> Wanted:
    kind = _type_of(spec)
    given = {name: value for name, value in spec[kind].items() if value is not None}
    unresolved = settings_of(kind, given | _steps(given, lambda _place, _reference: "from a Secret"), [])
    _refuse(kind, _clashes(kind, given) + list(fields.complaints(kind, unresolved)))
    maintenance = _maintenance(spec.get("maintenance") or [])
    resolved = given | _from_references(f"spec.{kind}", given, namespace, reader)
    settings = settings_of(kind, resolved, named_before)
    _refuse(kind, list(fields.complaints(kind, settings)))
    names = {group: given.get(group, []) for group in RECIPIENTS}
    optional = [name for name in OPTIONAL if name in settings_of(kind, resolved, [])]
    return Wanted(kind, settings, names, optional, maintenance)


def named_type(spec: Obj) -> str:
    """The type of check, even of an invalid spec. Empty if it names none."""
    return next((kind for kind in _TYPES if spec.get(kind) is not None), "")


def settings_of(kind: str, given: Obj, named_before: list[str]) -> Obj:
    """Every setting that the resource decides, with defaults for those that it omits."""
    zero_is_omitted = () if fields.is_transaction(kind) else _ZERO_IS_OMITTED
    stated = {name: value for name, value in given.items() if value or name not in zero_is_omitted}
    stated |= {name: given[name].split(",") for name in ("tags", "probe_filters") if name in given}
    if given.get("username"):
        stated["auth"] = f"{given['username']}:{given.get('password', '')}"
    decided = (
        name for name in fields.names_for(kind) if name in stated or name in named_before or name not in OPTIONAL
    )
    omitted = _OMITTED | stated
    return fields.normalised({name: omitted.get(name, fields.default(kind, name, stated)) for name in decided})


def written_secrets(spec: Obj) -> list[str]:
    passwords = [dig(spec, kind, "password") for kind in fields.TYPES]
    return [value for value in (spec.get("password"), spec.get("key"), *passwords) if isinstance(value, str)]


def secret_value(place: str, reference: Obj, namespace: str, reader: Objects) -> str:
    """Without the line break that an editor or `echo` leaves at the end."""
    ref, key = Ref("v1", "Secret", namespace, reference["name"]), reference["key"]
    if (secret := reader.get(ref)) is None:
        raise _absent(place, ref)
    if (stored := dig(secret, "data", key)) is None:
        message = f"{place}: {ref} has no key {key!r}: add it, or correct {place}.key"
        raise Waiting("SecretMissing", message, field=place, missing=Missing(ref.kind, ref.name, f"data.{key}"))
    try:
        return base64.b64decode(stored).decode().rstrip("\r\n")
    except UnicodeDecodeError:
        raise Terminal(
            "InvalidSecret", f"{place}: the key {key!r} of {ref} must hold UTF-8 text", field=place
        ) from None


def _absent(place: str, ref: Ref) -> Waiting:
    message = f"{place}: {ref} does not exist: create it"
    return Waiting(f"{ref.kind}Missing", message, field=place, missing=Missing(ref.kind, ref.name))


def host_of(ingress: Obj, rule: int | None) -> str | None:
    """That rule's host. With none named, the first that can be probed, else the load balancer's address."""
    hosts = [entry.get("host") for entry in dig(ingress, "spec", "rules", default=[])]
    if rule is not None:
        hosts = hosts[rule : rule + 1]
    elif not any(hosts):
        balancers = dig(ingress, "status", "loadBalancer", "ingress", default=[])
        hosts = [entry.get("hostname") or entry.get("ip") for entry in balancers]
    return next((host for host in hosts if host and "*" not in host), None)


def _type_of(spec: Obj) -> str:
    kinds = [kind for kind in _TYPES if spec.get(kind) is not None]
    if not kinds:
        others = ", ".join(_TYPES[1:])
        raise Terminal(
            "InvalidSpec",
            f"spec.http is missing: describe the check there, or under one of {others}",
            field="spec.http",
        )
    if len(kinds) > 1:
        both = " and ".join(f"spec.{kind}" for kind in kinds)
        raise Terminal(
            "InvalidSpec", f"{both} exclude each other: make a resource for each check", field=f"spec.{kinds[0]}"
        )
    return kinds[0]


def _clashes(kind: str, given: Obj) -> list[tuple[str, str]]:
    absent = fields.missing(kind, given | {"hostname": given.get("hostname") or given.get("ingressRef")})
    absent += [] if "resolution" in given or fields.is_transaction(kind) else ["resolution"]
    found = [(name, "is required") for name in absent]
    for position, step in enumerate(given.get("steps", [])):
        repeated = sorted((step.get("args") or {}).keys() & (step.get("argSecretRefs") or {}).keys())
        found += [(f"steps[{position}].args.{name}", "is in argSecretRefs too: remove one") for name in repeated]
    for one, other in (
        ("hostname", "ingressRef"),
        ("password", "passwordSecretRef"),
        ("postdata", "postdataSecretRef"),
    ):
        if given.get(one) and given.get(other):
            found.append((one, f"and {other} exclude each other: remove one"))
    if given.get("passwordSecretRef") and not given.get("username"):
        found.append(("username", "is required with passwordSecretRef"))
    referred = {name.lower() for name in given.get("requestheaderSecretRefs", {})}
    twice = [name for name in given.get("requestheaders", {}) if name.lower() in referred]
    return found + [(f"requestheaders.{name}", "is in requestheaderSecretRefs too: remove one") for name in twice]


def _refuse(kind: str, complaints: list[tuple[str, str]]) -> None:
    placed = ((f"spec.{kind}.{name}", text) for name, text in complaints)
    if parts := [Terminal("InvalidSpec", f"{place} {text}", field=place).problem for place, text in placed]:
        raise Terminal.of_all("InvalidSpec", parts)


def _maintenance(entries: list[Obj]) -> list[Window]:
    windows: dict[str, Window] = {}
    for position, entry in enumerate(entries):
        name = entry["name"].strip()
        try:
            if name in (*windows, PAUSE, ""):
                raise window.BadField("name", f"is {name!r}, which is empty, reserved or used twice: choose another")
            windows[name] = window.parse(name, entry["from"], entry["to"], entry.get("recurrence"))
        except window.BadField as error:
            place = f"spec.maintenance[{position}]"
            raise Terminal("InvalidSpec", f"{place}.{error}", field=f"{place}.{error.field}") from None
    return list(windows.values())


def _steps(given: Obj, value_of: Callable[[str, Obj], str]) -> Obj:
    """`steps`, if there are any, with a value for each argument that refers to a Secret."""
    resolved = []
    for position, step in enumerate(given.get("steps", [])):
        references = (step.get("argSecretRefs") or {}).items()
        values = {name: value_of(f"steps[{position}].argSecretRefs.{name}", each) for name, each in references}
        resolved.append(step | {"args": (step.get("args") or {}) | values})
    return {"steps": resolved} if resolved else {}


def _from_references(place: str, given: Obj, namespace: str, reader: Objects) -> Obj:
    found = _steps(given, lambda name, each: secret_value(f"{place}.{name}", each, namespace, reader))
    for name in ("password", "postdata"):
        if reference := given.get(f"{name}SecretRef"):
            found[name] = secret_value(f"{place}.{name}SecretRef", reference, namespace, reader)
    if references := given.get("requestheaderSecretRefs"):
        found["requestheaders"] = given.get("requestheaders", {}) | {
            name: secret_value(f"{place}.requestheaderSecretRefs.{name}", reference, namespace, reader)
            for name, reference in references.items()
        }
    if reference := given.get("ingressRef"):
        ref, rule = Ref("networking.k8s.io/v1", "Ingress", namespace, reference["name"]), reference.get("rule")
        if (ingress := reader.get(ref)) is None:
            raise _absent(f"{place}.ingressRef", ref)
        if (host := host_of(ingress, rule)) is None:
            where = ref if rule is None else f"rule {rule} of {ref}"
            message = f"{place}.ingressRef: {where} has no host without a wildcard: add one"
            raise Waiting("IngressMissing", message, field=f"{place}.ingressRef")
        found["hostname"] = host
    return found
