"""The label and the annotation by which a fleet finds its outputs and knows each one's member."""

from __future__ import annotations

from ...kube.names import MEMBER
from ...kube.objects import Obj, Ref, Scope, annotation, dig, digest

# The template's name. A run lists only the objects that have it.
TEMPLATE_LABEL = "watchbill.dev/template"

_LONGEST_LABEL = 63


def label_value(template: Obj) -> str:
    name: str = template["metadata"]["name"]
    return name if len(name) <= _LONGEST_LABEL else f"{name[:42]}-{digest(name)}"


def output_labels(template: Obj) -> dict[str, str]:
    return {TEMPLATE_LABEL: label_value(template)}


def member_key(output: Obj) -> str:
    """Empty for an object that the template made before it had `forEach`."""
    return annotation(output, MEMBER) or ""


def member_ref(key: str, template: Obj) -> Ref | None:
    """The member that a key stands for, if the template has `forEach`."""
    for_each = dig(template, "spec", "forEach")
    return Scope.from_fields(for_each).at(key) if for_each and key else None
