"""Describes an existing Pingdom check as a Checks resource that would change nothing in it."""

import base64
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, compact
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import fields, spec, steps, sync, tags
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import wire
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.wire import Check

_LONGEST_NAME = 63
# The name and id of each of the account's contacts and teams, by group.
Recipients = Mapping[str, Sequence[tuple[str, int]]]


class NotImportable(Exception):
    """No resource describes the check exactly. The message says why."""


@dataclass(frozen=True)
class Destination:
    namespace: str | None = None
    # The name and key of the Secret that has the token.
    token_secret: tuple[str, str] | None = None


@dataclass
class _Secret:
    name: str
    values: dict[str, str] = field(default_factory=dict)

    def store(self, key: str, value: str) -> dict[str, str]:
        """Returns the reference to the value."""
        key = re.sub(r"[^-\w]", "-", key, flags=re.ASCII)
        while key in self.values:
            key += "_"
        self.values[key] = value
        return {"name": self.name, "key": key}


def resource_names(checks: Sequence[Check]) -> list[str]:
    """A distinct DNS label for each check. Where several would have the same, each gains its id."""
    labels = [_label(check.settings["name"]) for check in checks]
    uses = Counter(labels)
    taken = {label for label in labels if label and uses[label] == 1}
    names = []
    for check, label in zip(checks, labels, strict=True):
        name, suffix = label, f"-{check.id}"
        if not label or uses[label] > 1:
            while (name := (label or "check")[: _LONGEST_NAME - len(suffix)].rstrip("-") + suffix) in taken:
                suffix += "x"
            taken.add(name)
        names.append(name)
    return names


def manifests(check: Check, name: str, recipients: Recipients, destination: Destination) -> list[Obj]:
    """The resource, after a Secret if the check has credentials. Raises NotImportable."""
    if check.type == fields.RECORDING:
        raise NotImportable("it was made with Pingdom's recorder, and only scripted transactions can be managed")
    if check.type not in (*fields.TYPES, fields.TRANSACTION):
        raise NotImportable(f"its type, {check.type!r}, is not supported")
    secret = _Secret(f"{name}-pingdom-probe")
    body: Obj = {"adoptCheckID": check.id, "deletionPolicy": "Orphan", check.type: _fields(check, recipients, secret)}
    _require_no_change(check, body, secret, recipients)
    if destination.token_secret:
        body["tokenSecretRef"] = dict(zip(("name", "key"), destination.token_secret, strict=True))
    metadata = compact({"name": name, "namespace": destination.namespace})
    resource = {"apiVersion": "pingdom.k8s/v1alpha1", "kind": "Checks", "metadata": metadata, "spec": body}
    stored = {"apiVersion": "v1", "kind": "Secret", "metadata": metadata | {"name": secret.name}}
    return [stored | {"stringData": secret.values}, resource] if secret.values else [resource]


def _label(name: str) -> str:
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return re.sub("[^a-z0-9]+", "-", unaccented.casefold()).strip("-")[:_LONGEST_NAME].rstrip("-")


def _fields(check: Check, recipients: Recipients, secret: _Secret) -> Obj:
    """Only what is required, or differs from what a resource means by leaving it out."""
    settings: Obj = check.settings | {"tags": tags.unreserved(check.tags)}
    if "requestheaders" in settings:
        settings["requestheaders"] = wire.own_headers(settings["requestheaders"])
    omitted = spec.settings_of(check.type, {"encryption": settings.get("encryption", False)}, list(spec.OPTIONAL))
    omitted["encryption"] = False
    required = ("resolution", *fields.missing(check.type, {}))
    written = {name: value for name, value in settings.items() if name in required or value != omitted.get(name)}
    written |= {name: ",".join(written[name]) for name in ("tags", "probe_filters") if name in written}
    for group, ids_field in sync.RECIPIENTS.items():
        names, ids = _by_name(written.pop(ids_field, []), recipients[group])
        written |= compact({group: names or None, ids_field: ids or None})
    _move_credentials(written, secret)
    return written


def _by_name(ids: list[int], known: Sequence[tuple[str, int]]) -> tuple[list[str], list[int]]:
    """The names that stand for one recipient only, and the ids of the rest."""
    uses = Counter(name for name, _ in known)
    names = {number: name for name, number in known if uses[name] == 1}
    return sorted(names[each] for each in ids if each in names), [each for each in ids if each not in names]


def _move_credentials(written: Obj, secret: _Secret) -> None:
    if auth := written.pop("auth", ""):
        written["username"], _, password = auth.partition(":")
        if password:
            written["passwordSecretRef"] = secret.store("password", password)
    if fields.SECRET_WORD.search(written.get("postdata", "")):
        written["postdataSecretRef"] = secret.store("postdata", written.pop("postdata"))
    for header, value in sorted(written.pop("requestheaders", {}).items()):
        if fields.SECRET_WORD.search(header):
            written.setdefault("requestheaderSecretRefs", {})[header] = secret.store(f"header-{header}", value)
        else:
            written.setdefault("requestheaders", {})[header] = value
    if "steps" in written:
        written["steps"] = [_step(number, step, secret) for number, step in enumerate(written["steps"], 1)]


def _step(number: int, step: steps.Step, secret: _Secret) -> Obj:
    private = steps.private_arguments(step)
    references = {name: secret.store(f"step-{number}-{name}", step["args"][name]) for name in private}
    plain = {name: value for name, value in step["args"].items() if name not in private}
    return compact({"fn": step["fn"], "args": plain or None, "argSecretRefs": references or None})


def _require_no_change(check: Check, body: Obj, secret: _Secret, recipients: Recipients) -> None:
    """Renders the spec as the operator will, and compares that with the check."""
    data = {key: base64.b64encode(value.encode(errors="replace")).decode() for key, value in secret.values.items()}
    try:
        wanted = spec.render(body, "", [], {Ref("v1", "Secret", "", secret.name): {"data": data}})
    except ReconcileError as error:
        raise NotImportable(f"a resource cannot have its settings ({error}): correct them in Pingdom") from None
    ids = {group: {name: dict(recipients[group])[name] for name in names} for group, names in wanted.names.items()}
    live = check.settings | {"tags": tags.unreserved(check.tags)}
    if changed := wire.differences(sync.with_recipients(wanted.settings, ids), live):
        raise NotImportable(f"a resource would change its {sync.listed(changed)}: correct that in Pingdom")
