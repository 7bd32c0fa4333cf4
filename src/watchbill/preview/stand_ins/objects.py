"""Stand-ins for whole objects that a resource reads, such as a Secret that something else creates."""

import re
from collections.abc import Iterator
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Missing, Problem
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.template.errors import SOURCE_ERROR
from watchbill.preview.stand_ins.values import stand_in_object, text_for

_REPLACEABLE = ("ConfigMap", "Ingress", "Secret")
_SPINNAKER_REFERENCE = re.compile(r"encrypted(?:File)?:k8s((?:![a-z]+:[-\w.]+)+)")


def missing_in(run: Run) -> Iterator[tuple[Ref, Problem]]:
    """Each absent object that stopped the run. A template's sources get their stand-ins in another way."""
    faults = (fault for problem in run.all_problems for fault in problem.faults if fault.reason != SOURCE_ERROR)
    by_missing = {fault.missing: fault for fault in faults}
    for entry in run.snapshot.reads.values():
        if entry["version"] == read_set.ABSENT and entry["kind"] in _REPLACEABLE and not entry.get("output"):
            ref = Ref.from_fields(entry)
            if problem := by_missing.get(Missing(ref.kind, ref.name)):
                yield ref, problem


def stand_in(ref: Ref, users: list[Obj], more_keys: tuple[str, ...] = ()) -> Obj:
    """A Secret or ConfigMap gets each key that `users` ask it for."""
    if ref.kind == "Ingress":
        return stand_in_object(ref, {"spec": {"rules": [{"host": f"{text_for(ref.name)}.example.com"}]}})
    if (ref.api_version, ref.kind) not in (("v1", "ConfigMap"), ("v1", "Secret")):
        return stand_in_object(ref, {})
    keys = [*_keys_wanted(users, ref.name), *more_keys] or [text_for(ref.name)]
    return stand_in_object(ref, {"data": {key: text_for(key, encoded=ref.kind == "Secret") for key in keys}})


def _keys_wanted(value: Any, name: str) -> Iterator[str]:
    """From `{name, key}`, from a volume's `items`, and from Spinnaker's `encrypted:k8s!n:NAME!k:KEY`."""
    if isinstance(value, str):
        for parts in _SPINNAKER_REFERENCE.findall(value):
            fields = dict(part.split(":") for part in parts.split("!")[1:])
            yield from [fields["k"]] if fields.get("n") == name and "k" in fields else []
    elif isinstance(value, dict):
        if name in (value.get("name"), value.get("secretName")):
            items = value["items"] if isinstance(value.get("items"), list) else []
            yield from (key for each in (value, *items) if isinstance(key := dig(each, "key"), str))
        yield from _keys_wanted(list(value.values()), name)
    elif isinstance(value, list):
        for item in value:
            yield from _keys_wanted(item, name)
