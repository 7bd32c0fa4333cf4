"""Renders fields for a status. One that cannot be rendered is left out, and does not take the others with it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from ..kube.errors import Terminal
from ..kube.objects import Obj, Ref, compact, is_secret
from ..kube.plan import Output
from ..kube.run import Run

# A line that is blank, or only a comment or a statement of Jinja2 or Go.
_PRINTS_NOTHING = re.compile(
    r"\s*(#.*|\{%.*%\}|\{#.*#\}|\{\{-?\s*((if|else|end|with|range|define)\b|\$\w+\s*:?=|/\*)[^{]*\}\})?\s*"
)
_KEY = re.compile(r"([\w\"']|\{\{).*:(\s|$)")


def as_item(obj: Obj) -> Obj:
    """An object as a template sees it: whole, but without managedFields."""
    return obj | {"metadata": {key: value for key, value in obj["metadata"].items() if key != "managedFields"}}


def public(found: Any) -> Any:
    """An object or a list of them, with only the name of a Secret. More people can read a status than a Secret."""
    if isinstance(found, list):
        return list(map(public, found))
    if found and is_secret(found):
        return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": Ref.of(found).name}}
    return found and as_item(found)


def live_outputs(outputs: list[Output], run: Run) -> dict[str, Obj]:
    """By kind, and then by name."""
    live: dict[str, Obj] = {}
    for obj in filter(None, map(run.live, outputs)):
        live.setdefault(obj["kind"], {})[Ref.of(obj).name] = public(obj)
    return live


def render(
    text: str, documents_of: Callable[[str], list[Obj]], compiles: Callable[[str], bool]
) -> tuple[Obj | None, list[Terminal]]:
    """The fields that can be rendered, and why the others cannot. None if an error lies in no field."""
    errors: list[Terminal] = []
    while True:
        try:
            return compact({key: value for each in documents_of(text) for key, value in each.items()}), errors
        except Terminal as error:
            errors.append(error)
            if (rest := _without_field_at(error.problem.line, text, compiles)) == text:
                return None, errors
            text = rest


def _without_field_at(number: int, text: str, compiles: Callable[[str], bool]) -> str:
    """Blanks the top-level field or statement that has this line, and as many more as share a block with it."""
    lines, starts, is_before_key = text.split("\n"), [], True
    for index, line in reversed(list(enumerate(lines))):
        is_before_key = is_before_key if _PRINTS_NOTHING.fullmatch(line) else bool(_KEY.match(line))
        starts += [index] * is_before_key
    for start in (index for index in starts if index < number):
        for end in (*(index for index in reversed(starts) if index >= number), len(lines)):
            if compiles(rest := "\n".join([*lines[:start], *[""] * (end - start), *lines[end:]])):
                return rest
    return text
