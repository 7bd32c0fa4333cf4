"""What the child process that renders templates does with a request."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypedDict

from ..kube.limited import child
from . import limits
from .errors import RenderError

if TYPE_CHECKING:
    from ..kube.formats.provenance import Rendered

ENGINES = ("go", "jinja2")
_FRAMES_PER_CALL = 25


class Request(TypedDict):
    template: str
    engine: str
    context: dict[str, Any] | None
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
    from . import documents

    render = _engine(request["engine"])

    def work() -> Result:
        try:
            text = render(request["template"], request["context"], request["field"])
            return Result(documents=documents.manifests(text, request["field"]))
        except RenderError as error:
            return Result(error=str(error), field=error.field, line=error.line, missing_key=error.missing_key)
        except RecursionError:
            return Result(error="the template, or a value that it builds, is nested too deep")

    return work


def _engine(name: str) -> Callable[[str, dict[str, Any] | None, str], Rendered]:
    """Imports only the engine that is wanted, and only in the child."""
    if name == "jinja2":
        from . import jinja_engine

        return jinja_engine.render
    from . import go_engine

    return go_engine.render
