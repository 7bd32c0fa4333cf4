"""Finds what CEL's type checker lets through in a Bundle's expressions, because `self` has no type there.

It reads the text, and takes the types of fields from the kind's schema where that is known.
"""

import re
from collections.abc import Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.entries import Entry, Target
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness import cel
from watchbill.validation.fields import Path, items_at
from watchbill.validation.outputs import OutputSchemas

_STRING = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_FIELD = r"(?<![\w.)\]])([a-z]\w*(?:\.\w+|\[[^\]]*\])+)"
_CONVERSION = re.compile(rf"\b(?:duration|timestamp|int|uint|double|bool)\(\s*{_STRING}\s*\)")
_HAS_ASKED_IF_FALSE = re.compile(rf"![\s(]*has\({_FIELD}\)|has\({_FIELD}\)\s*(?:\?|[=!]=)")
# Each use of a field, the types with which it fails, and what to write then.
_USES = (
    (rf"{_FIELD}\.contains\(", {"array", "object"}, "a list or a map has no contains(): write x in {}"),
    (rf"{_FIELD}\s*[-+*]\s*(?:\d+(?![\d.])|self\b)", {"number"}, "a fraction needs double() or .0 on the other side"),
    (rf"\bsize\({_FIELD}\)\s*(?:==\s*0|<)", {"null"}, "null has no size: test for {} == null first"),
)


def pitfalls(bundle: Obj, outputs: OutputSchemas) -> Iterator[tuple[Path, str, bool]]:
    """Each one's field, its message, and whether it is certain to fail."""
    for place, fields in items_at(bundle, "spec", "resources"):
        for name in ("failedWhen", "readyWhen"):
            if isinstance(expression := dig(fields, name), str) and len(expression) <= cel.MAX_LENGTH:
                schema = outputs.schema_of(*Target.of(Entry(fields).body)[:2])
                path, code = (*place, name), re.sub(_STRING, "''", expression)
                yield from ((path, f"{name}: {fault}", True) for fault in _faults(expression, code))
                yield from ((path, f"{name}: {doubt}", False) for doubt in _doubts(code, schema))


def _faults(expression: str, code: str) -> Iterator[str]:
    if re.search(r"[\w)\]]\[\s*-\s*\d+\s*\]", code):
        yield "a list has no negative index: write list[size(list) - 1] for the last item"
    for call in _CONVERSION.findall(expression):
        try:
            cel.holds("", f"{call} != null", {"metadata": {}})
        except (ReconcileError, cel.Undecided):
            yield f"{call} cannot be converted. A duration is like 24h30m, and a timestamp like 2030-01-31T12:00:00Z"


def _doubts(code: str, schema: Obj) -> Iterator[str]:
    for field in map("".join, _HAS_ASKED_IF_FALSE.findall(code)):
        parent = field.rpartition(".")[0]
        if (
            re.search(r"[.\[]", parent)
            and parent not in ("self.metadata", "self.spec")
            and f"has({parent})" not in code
        ):
            optional = re.sub(r"[.\[]", r"\g<0>?", field)
            yield f"has({field}) waits, and is not false, while {parent} is absent: write {optional}.hasValue()"
    for pattern, failing, advice in _USES:
        for field in re.findall(pattern, code):
            types = _types_of(field, schema)
            if types & failing:
                yield f"it can fail on {field}, because {advice.format(field)}"
            elif not types and not (failing == {"number"} and "$defs" in schema):
                yield f"the type of {field} is not known without its CRD, and {advice.format(field)}"


def _types_of(field: str, root: Obj) -> set[str]:
    """Empty if the schema does not say."""
    start, *steps = re.findall(r"\[[^\]]*\]|\w+", field)
    schema = root if start == "self" else {}
    for step in steps:
        found = dig(schema, "properties", step) or schema.get("items") or schema.get("additionalProperties")
        schema = found if isinstance(found, dict) else {}
        schema = dig(root, "$defs", schema.get("$ref", "").rpartition("/")[2], default=schema)
    types = schema.get("type", [])
    # Kubernetes' own kinds leave a field out where their schemas allow null.
    return {types} if isinstance(types, str) else set(types) - ({"null"} if "$defs" in root else set())
