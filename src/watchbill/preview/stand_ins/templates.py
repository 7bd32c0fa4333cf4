"""Stand-ins for a template's sources.

A source that is not in the files becomes optional, and one more source puts a stand-in at each of its destinations.
"""

import re
from collections.abc import Mapping
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Missing
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.selectors import Selector
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, dig
from ansible_collections.watchbill.operator.plugins.module_utils.template.sources import path_of
from watchbill.preview.stand_ins import values
from watchbill.preview.stand_ins.values import StandIns

# In Go and in Jinja2: config.a.b, config.a["b"], and index .config.a "b".
_USE = re.compile(r"""\bconfig((?:\.\w+|\[["'][^"']+["']\])*)""")
_INDEXED_USE = re.compile(r"""\bindex\s+\$?\.config((?:\.\w+)*(?:\s+"[^"]+")+)""")
_STEP = re.compile(r"""\.(\w+)|["']([^"']+)["']""")


def add(stand_ins: StandIns, known: Mapping[Ref, Obj]) -> None:
    spec = stand_ins.resource["spec"]
    uses, replaced = _uses(spec.get("template", "")), []
    for index, source in enumerate(spec.get("sources", [])):
        found = _objects_of(source, Ref.of(stand_ins.resource).namespace, known)
        if not found and source.get("optional"):
            continue
        if not found:
            source["optional"] = True
            missing = Missing(source["kind"], source.get("name", ""))
            stand_ins.unknowns.append((("spec", "sources", index), values.absence(missing)))
        for position, item in enumerate(source["items"]):
            path = path_of(item["key"])
            if found:
                lacking = [obj for obj in found if values.is_set_in_cluster(path) and values.lacks(obj, path)]
                if not lacking or "default" in item:
                    continue
                item["key"] = ".kind"
                field = ("spec", "sources", index, "items", position)
                stand_ins.unknowns.append((field, f"{Ref.of(lacking[0])} has no {path} in the files"))
            value = _value(source, path, item["destination"], uses, found)
            replaced.append({"key": f".{stand_ins.hold(value)}", "destination": item["destination"]})
    if replaced:
        spec["sources"].append(stand_ins.holder.fields() | {"items": replaced})


def is_never_filled(key: str, template: Obj) -> bool:
    """Whether the template reads that key of `config` where no source puts one, so that real values would not help."""
    items = (
        item for source in dig(template, "spec", "sources", default=[]) for item in dig(source, "items", default=[])
    )
    destinations = [_steps_of(str(dig(item, "destination"))) for item in items]
    for use in _uses(str(dig(template, "spec", "template"))):
        if key in use:
            wanted = use[: use.index(key) + 1]
            if not any(each[: len(wanted)] == wanted[: len(each)] for each in destinations):
                return True
    return False


def _objects_of(source: Obj, home: str, known: Mapping[Ref, Obj]) -> list[Obj]:
    scope = Scope(source["apiVersion"], source["kind"], source.get("namespace") or home)
    selector = Selector(source.get("selector"))
    return [
        obj
        for ref, obj in known.items()
        if ref[:2] == scope[:2] and scope.namespace in ("", ref.namespace) and source.get("name", ref.name) == ref.name
        if selector.matches(dig(obj, "metadata", "labels"))
    ]


def _value(source: Obj, path: str, destination: str, uses: list[tuple[str, ...]], found: list[Obj]) -> Any:
    """Shaped as the template uses it: with the keys that it reads below the destination."""
    place, encoded = _steps_of(destination), values.is_encoded(source["kind"], path)
    value = values.value_for(place[-1], path, encoded=encoded)
    if "name" not in source or "namespaceSelector" in source:
        names = [obj["metadata"]["name"] for obj in found] or [values.text_for(source["kind"])]
        prefix = f"{values.text_for('namespace')}/" if "namespaceSelector" in source else ""
        value = {prefix + name: value for name in names}
    below = [use[len(place) :] for use in uses if use[: len(place)] == place and len(use) > len(place)]
    return _map_with(below, encoded) if below else value


def _map_with(paths: list[tuple[str, ...]], encoded: bool) -> Obj:
    deeper = {path[0]: [other[1:] for other in paths if other[0] == path[0] and other[1:]] for path in paths}
    return {
        key: _map_with(rest, encoded) if rest else values.text_for(key, encoded=encoded) for key, rest in deeper.items()
    }


def _steps_of(destination: str) -> tuple[str, ...]:
    return tuple(destination.removeprefix(".").split("."))


def _uses(template: str) -> list[tuple[str, ...]]:
    """The paths below `config` that the template spells out."""
    uses = []
    for use in (*_USE.finditer(template), *_INDEXED_USE.finditer(template)):
        steps = tuple(word or quoted for word, quoted in _STEP.findall(use[1]))
        is_method_call = template.startswith("(", use.end())
        uses.append(steps[:-1] if is_method_call else steps)
    return uses
