"""What the child process that renders templates does with a request."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, TypedDict

from ..kube.limited import child
from . import limits
from .errors import RenderError

ENGINES = ("go", "jinja2")
_FRAMES_PER_CALL = 25


class Request(TypedDict):
    template: str
    engine: str
    context: dict[str, Any] | None
    may_be_empty: bool
    field: str


class Result(TypedDict, total=False):
    documents: list[dict[str, Any]]
    error: str
    field: str
    line: int
    missing_key: str


def serve() -> None:
    sys.setrecursionlimit(limits.NESTED_CALLS * _FRAMES_PER_CALL)
    child.serve(_prepare, limits.MEMORY_BYTES)


def _prepare(request: Request) -> child.Work:
    render = _engine(request["engine"])

    def work() -> Result:
        try:
            text = render(request["template"], request["context"], request["field"])
            return Result(documents=[] if request["context"] is None else parse(text, request["may_be_empty"]))
        except RenderError as error:
            return Result(error=str(error), field=error.field, line=error.line, missing_key=error.missing_key)
        except RecursionError:
            return Result(error="the template, or a value that it builds, is nested too deep")

    return work


def _engine(name: str) -> Callable[[str, dict[str, Any] | None, str], str]:
    """Imports only the engine that is wanted, and only in the child."""
    if name == "jinja2":
        from . import jinja_engine

        return jinja_engine.render
    from . import go_engine

    return go_engine.render


def parse(text: str, may_be_empty: bool = False) -> list[dict[str, Any]]:
    from ..kube.formats import yaml_dialect

    try:
        documents = [(line, value) for line, value in yaml_dialect.documents(text) if value is not None]
    except yaml_dialect.YamlError as error:
        raise RenderError(f"the rendered text is not valid YAML: {error}") from None
    if not documents and not may_be_empty:
        raise RenderError("the template rendered nothing: to have no outputs, render {kind: List, items: []}")
    for line, value in documents:
        if not isinstance(value, dict):
            raise RenderError(f"the document at line {line} of the rendered text is not a map, as a manifest must be")
    return [value for _, value in documents]
