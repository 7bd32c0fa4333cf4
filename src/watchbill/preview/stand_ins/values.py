"""What a stand-in looks like, and the stand-ins of one resource."""

import base64
import copy
import re
from dataclasses import dataclass, field
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import as_stored
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Missing
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import jsonpath
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref
from watchbill.validation.fields import Path, value_at

# Every stand-in starts with this. Its length is a multiple of 3, so its base64 is a fixed prefix too.
MARK = "watchbill-unknown-"
_MARK_IN_BASE64 = base64.b64encode(MARK.encode()).decode()
# The name of the object that a rewritten resource reads its stand-in values from.
HOLDER = f"{MARK}values"
_MAPS = re.compile(r"(^|\.)(data|binaryData|labels|annotations|matchLabels|selector|metadata|spec|status)$")
_LISTS = re.compile(r"\[\*\]|\.(ingress|ports|conditions|addresses|rules)$")
_SET_IN_CLUSTER = re.compile(r"(status|spec)\b|metadata\.(?!name\b|namespace\b)")


@dataclass
class StandIns:
    # The copy that is run in place of the user's resource.
    resource: Obj
    objects: list[Obj] = field(default_factory=list)
    # Changed copies of objects that are in the files.
    replacements: list[Obj] = field(default_factory=list)
    # For each thing that is not in the files: the field that needs it, and a message.
    unknowns: list[tuple[Path, str]] = field(default_factory=list)
    _values: Obj = field(default_factory=dict)

    @classmethod
    def for_resource(cls, resource: Obj) -> "StandIns":
        return cls(copy.deepcopy(resource))

    @property
    def holder(self) -> Ref:
        return Ref("v1", "ConfigMap", Ref.of(self.resource).namespace or "default", HOLDER)

    @property
    def assumed(self) -> list[Obj]:
        holder = [stand_in_object(self.holder, {"values": self._values})] if self._values else []
        return [*self.objects, *self.replacements, *holder]

    def hold(self, value: Any) -> str:
        """Puts a value in the holder, and returns its JSONPath there."""
        name = f"v{len(self._values)}"
        self._values[name] = value
        return f"values.{name}"

    def is_named_by(self, field_value: Any) -> bool:
        """Whether a field is a reference to a stand-in object: `{name: NAME}`, or Spinnaker's `...!n:NAME!...`."""
        names = [obj["metadata"]["name"] for obj in self.objects]
        if isinstance(field_value, str):
            return any(f"!n:{name}!" in f"{field_value}!" for name in names)
        return isinstance(field_value, dict) and field_value.get("name") in names

    def feeds_entry(self, path: Path) -> bool:
        """Whether that entry of a Bundle has a dependency or a value that is a stand-in."""
        unknown = {HOLDER, *(value_at((*place[:3], "name"), self.resource) for place, _ in self.unknowns)}
        return any(each["resource"] in unknown for each in value_at((*path, "references"), self.resource) or [])


def absence(missing: Missing) -> str:
    if missing.field:
        return f"{missing.kind} {missing.name} has no {missing.field} in the files"
    if missing.name:
        return f"{missing.kind} {missing.name} is not in the files"
    return f"no {missing.kind} in the files matches the selector"


def stand_in_object(ref: Ref, fields: Obj) -> Obj:
    metadata = {"name": ref.name} | ({"namespace": ref.namespace} if ref.namespace else {})
    return as_stored({"apiVersion": ref.api_version, "kind": ref.kind, "metadata": metadata} | fields)


def text_for(name: str, *, encoded: bool = False) -> str:
    """Also valid as a name, a label's value and a host, so that it passes wherever the real value would."""
    text = f"{MARK}{re.sub('[^a-z0-9]+', '-', name.lower())[:40].strip('-') or 'value'}"
    return base64.b64encode(text.encode()).decode() if encoded else text


def value_for(name: str, path: str, *, encoded: bool) -> Any:
    """Text, unless the JSONPath is one that usually gives a map or a list."""
    text = text_for(name, encoded=encoded)
    if _MAPS.search(path):
        return {text_for(name): text}
    return [text] if _LISTS.search(path) else text


def is_encoded(kind: str, path: str) -> bool:
    return bool(re.match(r"data\b" if kind == "Secret" else r"binaryData\b", path))


def holds_stand_in(text: str) -> bool:
    return MARK in text or _MARK_IN_BASE64 in text


def is_stand_in(text: str) -> bool:
    return bool(re.fullmatch(rf"{MARK}[-a-z0-9]+|{_MARK_IN_BASE64}[\w+/=]+", text))


def is_set_in_cluster(path: str) -> bool:
    """Whether the API server or a controller may fill in that field. Any other absent field is the user's mistake."""
    return bool(_SET_IN_CLUSTER.match(path))


def lacks(obj: Obj, path: str) -> bool:
    """False for a malformed path, which the role reports."""
    try:
        return not any(match is not None for match in jsonpath.find(f".{path}", obj))
    except (jsonpath.FieldNotFound, jsonpath.OutOfRange):
        return True
    except jsonpath.JsonPathError:
        return False
